"""The files of a new project."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Literal

import attrs

from cloudres_cdktf.config.app_command import RUNNER
from cloudres_cdktf.config.project import FILE_NAME, Project
from cloudres_cdktf.workflow.model.errors import WorkflowError

Tool = Literal["venv", "uv", "poetry"]

_DISTRIBUTION = "cloudres-cdktf"

_APP = """\
from cloudres_cdktf import App, Construct, DataResource, TerraformOutput, TerraformStack


class MainStack(TerraformStack):
    def __init__(self, scope: Construct, id: str, *, environment: str) -> None:
        super().__init__(scope, id)

        # Built into Terraform, so it needs no provider. `cloudres provider add NAME` brings real ones.
        greeting = DataResource(self, "greeting", input={"text": f"Hello from {environment}"})
        TerraformOutput(self, "greeting_id", value=greeting.id)


if __name__ == "__main__":
    app = App()
    MainStack(app, "dev", environment="dev")
    app.synth()
"""

_TEST = """\
from cloudres_cdktf import App
from cloudres_cdktf.testing import synthesize
from MODULE import MainStack


def test_the_greeting_names_the_environment():
    config = synthesize(MainStack(App(), "test", environment="staging"))
    config.assert_has("terraform_data", input={"text": "Hello from staging"})
"""

_PYPROJECT = """\
[project]
name = "{name}"
version = "0.1.0"
requires-python = ">=3.10,<4"
dependencies = [{requirement}]
"""
_TOOL_TABLES = {
    "uv": '\n[dependency-groups]\ndev = ["pytest"]\n',
    "poetry": '\n[tool.poetry]\npackage-mode = false\n\n[tool.poetry.group.dev.dependencies]\npytest = "*"\n',
}
_IGNORED = (
    "cdktf.out/",
    "imports/",
    "*.tfstate",
    "*.tfstate.*",
    ".terraform.*.lock.info",
    ".venv/",
    "__pycache__/",
)


@attrs.frozen
class Scaffold:
    """A new project, and the files that were written for it."""

    project: Project
    tool: Tool
    written: tuple[str, ...]
    left_to_do: tuple[str, ...]
    """What belongs in the files that were already there."""


def create_project(
    directory: Path, *, tool: Tool | None = None, core: str | None = None, providers: Sequence[str] = ()
) -> Scaffold:
    """Write the files that are missing, and never touch one that exists."""

    def taken(name: str) -> bool:
        return (directory / name).exists() or (directory / name).is_symlink()

    if taken(FILE_NAME):
        raise WorkflowError(
            f"{directory / FILE_NAME} exists, so this is a project already. Nothing was changed."
        )
    # `uv init` leaves a main.py of its own.
    module = next(
        (name for name in ("main", "infra") if not taken(f"{name}.py") and not taken(f"test_{name}.py")), None
    )
    if module is None:
        raise WorkflowError(
            f"The names main.py and infra.py, or their tests', are taken in {directory}. Use another folder."
        )
    tool = tool or _tool_in_use(directory)
    project = Project(
        directory,
        {
            "language": "python",
            "app": f"python {RUNNER} {module}.py",
            **({"core": core} if core else {}),
            "projectId": str(uuid.uuid4()),
            "sendCrashReports": "false",
            "codeMakerOutput": "imports",
            "terraformProviders": list(providers),
            "terraformModules": [],
            "context": {},
        },
    )
    dependencies_file, dependencies = _dependencies(
        directory, tool, _requirement("[cdktn]" if core == "cdktn" else "")
    )
    files = {
        f"{module}.py": _APP,
        f"test_{module}.py": _TEST.replace("MODULE", module),
        dependencies_file: dependencies,
        ".gitignore": "".join(f"{line}\n" for line in _IGNORED),
        FILE_NAME: json.dumps(project.settings, indent=2) + "\n",
    }
    needed = {dependencies_file: (_DISTRIBUTION, "pytest"), ".gitignore": _IGNORED[:4]}
    directory.mkdir(parents=True, exist_ok=True)
    written, left_to_do = [], []
    for name, text in files.items():
        if not taken(name):
            with (directory / name).open("x", encoding="utf-8") as file:
                file.write(text)
            written.append(name)
        elif missing := [
            item for item in needed[name] if item.encode() not in (directory / name).read_bytes()
        ]:
            left_to_do.append(f"{name} was kept as it is. Add to it: {' '.join(missing)}")
    return Scaffold(project, tool, tuple(written), tuple(left_to_do))


def _tool_in_use(directory: Path) -> Tool:
    settings = b"".join(file.read_bytes() for file in directory.glob("pyproject.toml"))
    if (directory / "poetry.lock").exists() or re.search(rb"\[tool\.poetry|poetry\.core", settings):
        return "poetry"
    return "uv" if (directory / "uv.lock").exists() or settings else "venv"


def _dependencies(directory: Path, tool: Tool, requirement: str) -> tuple[str, str]:
    if tool == "venv":
        return "requirements.txt", f"{requirement}\npytest\n"
    name = "-".join(re.findall(r"[a-z0-9]+", directory.resolve().name.lower())) or "infrastructure"
    return "pyproject.toml", _PYPROJECT.format(name=name, requirement=json.dumps(requirement)) + _TOOL_TABLES[
        tool
    ]


def _requirement(extras: str) -> str:
    """Names the place that this copy came from, where that was not an index."""
    distribution = metadata.distribution(_DISTRIBUTION)
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{_DISTRIBUTION}{extras} @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return (
        f"{_DISTRIBUTION}{extras} @ {origin['url']}"
        if origin
        else f"{_DISTRIBUTION}{extras}>={distribution.version}"
    )
