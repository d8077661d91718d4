"""The `cloudres` command. It calls only the public API, and shows what that gives."""

from cloudres_cdktf.cli.commands import main

__all__ = ["main"]
