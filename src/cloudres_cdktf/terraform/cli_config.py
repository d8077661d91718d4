"""The user's own settings for Terraform and OpenTofu, as far as they concern the plugin cache."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

_NAMING_A_FILE = ("TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG")
_CACHE_SETTING = re.compile(r'^[\s{]*"?plugin_cache_dir"?\s*[=:]\s*"((?:[^"\\]|\\.)+)"', re.MULTILINE)


def configured_cache(env: Mapping[str, str]) -> Path | None:
    """The plugin cache that the user has chosen."""
    if env.get("TF_PLUGIN_CACHE_DIR"):
        return Path(env["TF_PLUGIN_CACHE_DIR"])
    for file in filter(os.path.isfile, _settings_files(env)):
        if setting := _CACHE_SETTING.search(file.read_text("utf-8-sig", "replace")):
            return Path(os.path.expandvars(setting[1].replace("\\\\", "\\")))
    return None


def default_cache(env: Mapping[str, str]) -> Path | None:
    """The `cdktf` CLI's, for a user who has no settings."""
    has_settings = {"TF_PLUGIN_CACHE_DIR", *_NAMING_A_FILE}.intersection(env)
    if has_settings or any(map(os.path.exists, _settings_files(env))):
        return None
    return Path.home() / ".terraform.d" / "plugin-cache"


def _settings_files(env: Mapping[str, str]) -> list[Path]:
    if named := [Path(env[variable]) for variable in _NAMING_A_FILE if env.get(variable)]:
        return named[:1]
    if sys.platform == "win32":
        return [Path(env.get("APPDATA", ""), name) for name in ("terraform.rc", "tofu.rc")]
    config_home = env.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return [Path.home() / ".terraformrc", Path.home() / ".tofurc", Path(config_home, "opentofu", "tofurc")]
