"""The `cdktf` CLI's default plugin cache, so that `get` and each stack share one download."""

from __future__ import annotations

from contextlib import suppress

from cloudres_cdktf.terraform.cli_config import default_cache
from cloudres_cdktf.terraform.runner import Terraform


def default_plugin_cache(terraform: Terraform) -> dict[str, str]:
    """Environment variables. There are none if the user has settings of their own."""
    with suppress(OSError, RuntimeError):
        if cache := default_cache(terraform.env):
            cache.mkdir(parents=True, exist_ok=True)
            return {"TF_PLUGIN_CACHE_DIR": str(cache)}
    return {}
