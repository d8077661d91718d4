"""An environment: all that tells one deployment of an app from another."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import attrs

from cloudres_cdktf.common.digests import digest
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.options import Options

CREDENTIAL = re.compile(r"pass|secret|token|credentials|auth|conn_str|_key(_pem)?$", re.IGNORECASE)
"""Finds the name of a setting whose value is not to be shown."""


class EnvironmentId(NamedTuple):
    """Equal in every checkout. The workspace is not in it, since it is part of a state's location.

    A name stands for the settings that cdktf.json gives it, so it stays the same when they are edited.
    """

    name: str
    backend: str
    """A digest of the backend settings that flags have given."""
    inputs: Mapping[str, str]
    """Likewise for each context key, and under the empty key for the variable files."""


@attrs.frozen(kw_only=True)
class Environment:
    id: EnvironmentId
    workspace: str | None
    """Terraform's. Without one, each stack has the one that is selected in its folder."""
    backend_config: tuple[str, ...] = attrs.field(repr=False)
    """Absolute paths and `KEY=VALUE` pairs. A later one wins."""
    var_files: tuple[Path, ...]
    flags: tuple[str, ...]
    """Those that lead another command here, without credentials."""

    @classmethod
    def chosen(
        cls,
        project: Project,
        name: str | None,
        context: Mapping[str, object],
        options: Options,
        env: Mapping[str, str],
    ) -> Environment:
        """`context` is what the command has laid over the project's."""
        named, home = project.environments[name] if name else {}, project.directory
        own = named.get("workspace") or None
        workspace = (
            options.workspace if options.workspace is not None else own or env.get("TF_WORKSPACE") or None
        )
        if own and workspace != own:
            raise WorkflowError(f"The environment {name} has the workspace {own}, so leave out --workspace.")
        if workspace is not None and not re.fullmatch(r"(?!\.+$)[\w.~$&+=:@-]+", workspace, re.ASCII):
            raise WorkflowError(
                f"{workspace!r} cannot name a workspace. Use letters, digits, '-', '_' and '.'."
            )

        inputs = {key: digest(project.context[key])[:12] for key in context}
        if options.var_files:
            inputs[""] = digest([portable(file, home) for file in options.var_files])[:12]
        sources = [
            _shown(each) if "=" in each else portable(each, home)
            for each in (*_exported(env), *options.backend_config)
        ]
        flags = [
            *(("--env", name) if name else ()),
            *(("--workspace", workspace) if workspace and not own else ()),
            *(word for key, value in context.items() for word in ("-c", _shown(f"{key}={_text(value)}"))),
            *(word for each in options.backend_config for word in ("--backend-config", _shown(each))),
            *(word for file in options.var_files for word in ("--var-file", str(file))),
        ]
        listed = (_from_project(each, home) for each in named.get("backendConfig") or ())
        return cls(
            id=EnvironmentId(name or "", digest(sources)[:12] if sources else "", inputs),
            workspace=workspace,
            backend_config=(*listed, *options.backend_config),
            var_files=(*(home / file for file in named.get("varFiles") or ()), *options.var_files),
            flags=tuple(flags),
        )

    def command(self, *words: str) -> str:
        return shlex.join(["cloudres", *words, *self.flags])


def portable(path: Path | str, project: Path) -> str:
    """From the project's folder if it is in there, and so the same in every checkout."""
    real, home = Path(os.path.realpath(project / path)), project.resolve()
    return (real.relative_to(home) if real.is_relative_to(home) else real).as_posix()


def _from_project(source: str, project: Path) -> str:
    """Terraform would start a state's `../` at the stack's folder. Other paths are moved to the project."""
    key, equals, value = source.partition("=")
    if not equals:
        return os.path.abspath(project / source)
    leads_out = key in ("path", "workspace_dir") and value.startswith(("../", "..\\"))
    return f"{key}={os.path.abspath(project / value)}" if leads_out else source


def _exported(env: Mapping[str, str]) -> list[str]:
    if not env.get("TF_CLI_ARGS_init"):
        return []
    from cloudres_cdktf.terraform.cli_arguments import backend_sources  # A synthesis does without it.

    return backend_sources(env)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _shown(setting: str) -> str:
    key, _, value = setting.partition("=")
    return f"{key}=..." if value and (CREDENTIAL.search(key) or "@" in value.partition("://")[2]) else setting
