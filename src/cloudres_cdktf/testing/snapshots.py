"""A stack's JSON in a form that can be committed, and its comparison with the committed file."""

from __future__ import annotations

import difflib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT, LABEL_COUNTS, blocks
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.hosts import host
from cloudres_cdktf.tree.base.places import place_of
from cloudres_cdktf.tree.synth.json_text import as_json

UPDATE_SWITCH = "CLOUDRES_UPDATE_SNAPSHOTS"
MOST_LINES_SHOWN = 80


def snapshot_of(configuration: Mapping[str, Any], stack: Any) -> str:
    copy = json.loads(json.dumps(configuration))
    # The comments hold the core's version. Only a block has them: in a map, `//` is a key.
    for body in [copy, *(block.body for block in blocks(copy, *LABEL_COUNTS))]:
        body.pop(COMMENT, None)
    return _without_folders(as_json(copy), _machine_folders(stack)) + "\n"


def _machine_folders(stack: Any) -> dict[str, str]:
    """Default states lie where the process started, which depends on how the tests were run."""
    near = [host.start_folder(), os.getcwd(), Project.locate()]
    folders = {str(folder): "<project>" for folder in near if folder}
    if outdir := getattr(place_of(stack).app, "outdir", None):
        folders.setdefault(os.path.abspath(outdir), "<outdir>")
    return {folder: name for folder, name in folders.items() if folder != os.path.dirname(folder)}


def _without_folders(text: str, folders: Mapping[str, str]) -> str:
    for folder in sorted(folders, key=len, reverse=True):
        in_json = json.dumps(folder, ensure_ascii=False)[1:-1]
        text = re.sub(rf'(?<![\w./>-]){re.escape(in_json)}(?=[/"\\])', folders[folder], text)
    return text


def compare_with_file(snapshot: str, file: Path) -> None:
    __tracebackhide__ = True
    # Git may have changed the line endings, and an editor may have added a byte order mark.
    stored = file.read_text(encoding="utf-8-sig", errors="replace") if file.exists() else None
    if stored == snapshot:
        return
    if os.environ.get(UPDATE_SWITCH) in ("1", "true"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(snapshot.encode())
        return
    advice = f"Run the test with {UPDATE_SWITCH}=1 to write it."
    if stored is None:
        raise AssertionError(f"There is no snapshot {file}. {advice}")
    old, new = stored.split("\n"), snapshot.split("\n")
    lines = list(difflib.unified_diff(old, new, str(file), "synthesized", lineterm=""))
    if len(lines) > MOST_LINES_SHOWN:
        lines[MOST_LINES_SHOWN:] = [f"and {len(lines) - MOST_LINES_SHOWN} more lines"]
    raise AssertionError("\n".join([f"The stack differs from its snapshot. {advice}", *lines]))
