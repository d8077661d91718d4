"""Which of Terraform's workspaces a command is asked to use."""

from __future__ import annotations

import os
import re

from cloudres_cdktf.workflow.model.errors import WorkflowError


def selected_workspace(given: str | None) -> str | None:
    name = given if given is not None else os.environ.get("TF_WORKSPACE") or None
    if name is not None and not re.fullmatch(r"(?!\.+$)[\w.~$&+=:@-]+", name, re.ASCII):
        raise WorkflowError(f"{name!r} cannot name a workspace. Use letters, digits, '-', '_' and '.'.")
    return name
