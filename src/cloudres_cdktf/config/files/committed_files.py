"""The JSON files that cloudres writes and a team commits, and so also merges."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from cloudres_cdktf.errors import CloudresError


def read_committed(file: Path, newest_format: int, advice: str) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CloudresError(f"{file} is not valid JSON: {error}. {advice}") from None
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise CloudresError(f'{file} has no "format". {advice}')
    if content["format"] > newest_format:
        raise CloudresError(f"A later release wrote {file}. Upgrade cloudres-cdktf.")
    return content
