"""The values that Terraform gives about the run itself."""

from __future__ import annotations

from cloudres_cdktf.expressions.expressions import Formula
from cloudres_cdktf.expressions.strings import StringRef


def path_module() -> StringRef:
    """`path.module`: the stack's folder, as a relative path."""
    return StringRef(Formula("path.module"))


def path_root() -> StringRef:
    """`path.root`, which differs from `path.module` once the stack is exported as a module."""
    return StringRef(Formula("path.root"))


def terraform_workspace() -> StringRef:
    """`terraform.workspace`: the name of the selected workspace."""
    return StringRef(Formula("terraform.workspace"))
