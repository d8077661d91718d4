"""The base of constructs that write files into their stack's folder, and stand for no class of the core."""

from __future__ import annotations

from pathlib import Path

from cloudres_cdktf.config.context import FOLDER_DEPTH
from cloudres_cdktf.config.outdir import stack_folder
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import context, place_of, stack_of


class FileWriter(Construct):
    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)
        if not is_ours(place_of(scope).app):
            host.write_under_stock_app(self)

    def _write_files(self, stack_folder: Path) -> None:
        """Our App calls this with a new folder, which it publishes if all goes well."""
        raise NotImplementedError

    def _write_into_output(self, outdir: str) -> None:
        """A stock App calls this, and the stack's folder still holds what was written before."""
        self._write_files(stack_folder_in(Path(outdir), self))


def stack_folder_in(outdir: Path, construct: Construct) -> Path:
    return outdir / stack_folder(place_of(stack_of(construct)).name, folder_depth(construct))


def folder_depth(construct: Construct) -> int:
    """A stock App chooses its stacks' folders itself."""
    return max(context(stack_of(construct), FOLDER_DEPTH) or 0, 0) if is_ours(place_of(construct).app) else 0
