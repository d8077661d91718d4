"""The `cdktf` CLI's default plugin cache, so that `get` and each stack share one download."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from cloudres_cdktf.terraform.runner import Terraform


def default_plugin_cache(terraform: Terraform) -> dict[str, str]:
    """Environment variables. There are none if the user has settings of their own."""
    configured = {"TF_PLUGIN_CACHE_DIR", "TF_CLI_CONFIG_FILE"} & {*os.environ, *terraform.env}
    with suppress(OSError, RuntimeError):
        if not (configured or any((Path.home() / name).exists() for name in (".terraformrc", ".tofurc"))):
            cache = Path.home() / ".terraform.d" / "plugin-cache"
            cache.mkdir(parents=True, exist_ok=True)
            return {"TF_PLUGIN_CACHE_DIR": str(cache)}
    return {}
