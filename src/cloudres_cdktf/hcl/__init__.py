"""Renders Terraform JSON as HCL. Needs neither Node nor Terraform."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cloudres_cdktf.hcl.renderer import render
else:
    # Every synthesis imports this package for its expressions, and few need the renderer.
    def __getattr__(name: str) -> Any:
        if name != "render":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cloudres_cdktf.hcl.renderer import render

        return render


__all__ = ["render"]
