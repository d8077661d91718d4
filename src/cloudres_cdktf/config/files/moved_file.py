"""The file of `moved` blocks that `cloudres migrate` writes, and that the context names."""

from __future__ import annotations

import json
from pathlib import Path

from cloudres_cdktf.config.context import MOVED_FILE
from cloudres_cdktf.errors import SynthError

MovesByStack = dict[str, dict[str, str]]
"""For each stack's name, the new address of each old one."""


def read_moves(file: Path) -> MovesByStack:
    try:
        stacks = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise SynthError(f'Cannot read {file}, which "{MOVED_FILE}" in the context names: {error}') from None
    if not (isinstance(stacks, dict) and all(map(_is_of_addresses, stacks.values()))):
        raise SynthError(f'{file} must be like {{"STACK": {{"OLD ADDRESS": "NEW ADDRESS"}}}}.')
    return stacks


def _is_of_addresses(moves: object) -> bool:
    return isinstance(moves, dict) and all(isinstance(to, str) for to in moves.values())
