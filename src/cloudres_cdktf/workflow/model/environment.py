"""An environment: all that tells one deployment of an app from another."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

import attrs

from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.options import Options


@attrs.frozen(kw_only=True)
class Environment:
    workspace: str | None = None
    """Terraform's. Without one, each stack has the one that is selected in its folder."""
    backend_config: tuple[str, ...] = attrs.field(default=(), repr=False)
    """Absolute paths and `KEY=VALUE` pairs. A later one wins."""
    var_files: tuple[Path, ...] = ()

    @classmethod
    def chosen(cls, options: Options, env: Mapping[str, str]) -> Environment:
        workspace = options.workspace if options.workspace is not None else env.get("TF_WORKSPACE") or None
        if workspace is not None and not re.fullmatch(r"(?!\.+$)[\w.~$&+=:@-]+", workspace, re.ASCII):
            raise WorkflowError(
                f"{workspace!r} cannot name a workspace. Use letters, digits, '-', '_' and '.'."
            )
        return cls(workspace=workspace, backend_config=options.backend_config, var_files=options.var_files)
