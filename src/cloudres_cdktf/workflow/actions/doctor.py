"""Whether this machine and this project have what they need."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import metadata
from pathlib import Path

import attrs

from cloudres_cdktf.common.process import process_variables
from cloudres_cdktf.config.core_choice import choose
from cloudres_cdktf.config.project import FILE_NAME, Project, ProjectError
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import stale_bindings
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.workflow.app.synthesis import app_search_path

_OLDEST_NODE = (20, 0)
_OLDEST_TERRAFORM = (1, 5)
_PYTHON_PROBE = (
    "import importlib.util as u, platform; print(platform.python_version());"
    "print(*[name for name in ('cloudres_cdktf', 'cdktf', 'cdktn') if u.find_spec(name)])"
)


@attrs.frozen
class Finding:
    """The result of one of the checks of `cloudres doctor`."""

    subject: str
    ok: bool
    text: str


def examine(directory: Path | str = ".") -> Iterator[Finding]:
    """Checks this machine and the project in `directory`, and yields each finding as it is made."""
    root = Project.locate(directory)
    checks: dict[str, Callable[[], str]] = {
        "cloudres": partial(metadata.version, "cloudres-cdktf"),
        "Python": partial(_python, Project(root or directory)),
        "Core": partial(_core, directory),
        "Node": partial(_node, directory),
        "Terraform": _terraform,
        "Project": partial(_project, root),
    }
    if root:
        checks["Bindings"] = partial(_bindings, root)
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except CloudresError as error:
            yield Finding(subject, False, str(error))
            if subject == "Project":
                return


def _python(project: Project) -> str:
    """The one that an app's `python` means, which need not be ours."""
    search_path = app_search_path(project, process_variables())
    python = shutil.which("python", path=search_path) or shutil.which("python3", path=search_path)
    if python is None:
        raise CloudresError("There is no python on the PATH.")
    version, _, packages = _output(python, "-c", _PYTHON_PROBE).partition("\n")
    if not packages and re.match(r"python3?\s", project.app or "python "):
        raise CloudresError(f"{version} at {python} does not have cloudres-cdktf. Install it there.")
    return f"{version} at {python}"


def _core(directory: Path | str) -> str:
    with suppress(ProjectError):  # That is the project's finding.
        choice = choose(directory)
        return f"{choice.name}, because {choice.reason}"
    return f"Unknown until {FILE_NAME} can be read"


def _node(directory: Path | str) -> str:
    with suppress(CloudresError):
        if choose(directory).name == "python":
            return "Not needed on the python core"
    node = shutil.which(process_variables().get("JSII_NODE", "node"))
    if node is None:
        raise CloudresError(f"Not found. This core needs Node.js {_OLDEST_NODE[0]} or newer on the PATH.")
    return _at_least(_OLDEST_NODE, _output(node, "--version").removeprefix("v"), node)


def _terraform() -> str:
    terraform = Terraform.find()
    return _at_least(_OLDEST_TERRAFORM, terraform.version(), terraform.binary)


def _project(root: Path | None) -> str:
    if root is None:
        return f"There is no {FILE_NAME} here. `cloudres init` starts a project."
    project = Project.read(root)
    if not project.app:
        raise CloudresError(f'{project.file} names no app. Add "app": "python main.py".')
    return f"{project.file} runs `{project.app}`"


def _bindings(root: Path) -> str:
    project = Project.read(root)
    if stale := stale_bindings(project):
        raise CloudresError("Stale. Run `cloudres get`." + "".join(f"\n{reason}" for reason in stale))
    return "Up to date" if project.providers or project.modules or project.azure_types else "None to generate"


def _at_least(oldest: tuple[int, int], version: str, program: str) -> str:
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < oldest:
        raise CloudresError(f"{version} at {program} is too old. Install {oldest[0]}.{oldest[1]} or newer.")
    return f"{version} at {program}"


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise CloudresError(f"{command[0]} does not run: {getattr(error, 'stderr', None) or error}") from None
