"""The `cloudres` command. `main` is its click group, which loads on first use."""

from typing import TYPE_CHECKING

from cloudres_cdktf.common.lazy_names import lazy_names

__all__ = ["main"]

if TYPE_CHECKING:
    from cloudres_cdktf.cli.commands import main
else:
    __getattr__, __dir__ = lazy_names(__name__, {"main": "commands"})
