"""What an asset leaves out of its folder: state, output, and what the user's patterns match."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from cloudres_cdktf.config.outdir import SAVED_PLANS
from cloudres_cdktf.config.project import DEFAULT_OUTPUT, PIN_FILE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.listing import Entry

# State with its backups, locks and workspaces, and saved plans, which hold it. `remote.tfstate.tf` is code.
_STATE_NAME = re.compile(r".*\.tfstate(?!.*\.(tf|tofu|py)(\.json)?$).*|\..*\.lock\.info|.*\.tfplan", re.S)
# A local backend's file can have any name. OpenTofu's encrypted state starts at `serial`.
_STATE_START = re.compile(
    rb'\s*\{\s*("version":\s*\d+,\s*"terraform_version":\s*"[^"]*",\s*)?"serial":\s*\d+,\s*"lineage":'
)


def is_state(entry: Entry) -> bool:
    if _STATE_NAME.fullmatch(entry.source.name):
        return True
    if entry.kind != "file":
        return False
    with entry.source.open("rb") as file:
        return bool(_STATE_START.match(file.read(200)))


def is_output(entry: Entry, outdirs: Collection[Path]) -> bool:
    """`outdirs` are real paths."""
    if entry.source.name in (".terraform", DEFAULT_OUTPUT, PIN_FILE):
        return True
    if entry.source.name == ".cloudres" and (entry.source / "deployed").is_dir():
        return True
    if entry.kind != "folder":
        return False
    return entry.source.resolve() in outdirs or os.path.exists(entry.source / SAVED_PLANS)


def matcher(patterns: Sequence[str]) -> Callable[[Entry], bool]:
    """Whether git would ignore an entry, with these lines in a `.gitignore` at the asset's top."""
    if not patterns:
        return lambda entry: False
    import gitmatch  # Few apps need it.

    for pattern in patterns:
        if pattern.lstrip("!").startswith(("./", "../")):
            raise CloudresError(f"{pattern!r} matches nothing. Start with / to name the top of the asset.")
        try:
            gitmatch.pattern2regex(gitmatch.chomp(pattern))
        except gitmatch.InvalidPatternError:
            raise CloudresError(f"{pattern!r} is not a gitignore pattern.") from None
    rules = gitmatch.compile(patterns)
    return lambda entry: bool(rules.match(entry.name, is_dir=entry.kind == "folder"))
