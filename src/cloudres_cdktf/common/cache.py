"""The user's cache. All that it holds can be made again."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("CLOUDRES_CACHE_DIR") or platformdirs.user_cache_dir("cloudres"))
