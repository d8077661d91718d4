"""Renders Terraform JSON as HCL. Needs neither Node nor Terraform."""

from typing import TYPE_CHECKING

from cloudres_cdktf.common.lazy_names import lazy_names

__all__ = ["render"]

if TYPE_CHECKING:
    from cloudres_cdktf.hcl.renderer import render
else:
    # Every synthesis imports this package for its expressions, and few need the renderer.
    __getattr__, __dir__ = lazy_names(__name__, {"render": "renderer"})
