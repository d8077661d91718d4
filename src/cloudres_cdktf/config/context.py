"""Our own settings in an app's context. Each is read as its type, since `-c KEY=VALUE` gives text."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from cloudres_cdktf.errors import InputError

KEEP_FILE_NAME = "keepCdktfFileName"
"""Under it, a stack's JSON is `cdk.tf.json`."""
SHARED_STATE = "allowSharedState"
"""It lists stacks which share a state on purpose. `true` stands for all."""
MODULE_HASH = "cdktfStaticModuleAssetHash"
MOVED_FILE = "movedBlocksFile"
SKIP_BUNDLING = "skipBundling"
"""Under it, a `PythonAsset` builds no archive."""
FOLDER_DEPTH = "stackFolderDepth"
"""How many folders of its own lie above the one in which Terraform runs a stack."""
LOOKUPS = "lookups"
"""The values that a test gives to `lookup`, by construct path or by type."""

SETTINGS: dict[str, tuple[tuple[type, ...], str]] = {
    KEEP_FILE_NAME: ((bool,), "true or false"),
    SHARED_STATE: ((bool, list, tuple), "true, false or a list of stack names"),
    MODULE_HASH: ((str,), "text"),
    MOVED_FILE: ((str,), "a path"),
    SKIP_BUNDLING: ((bool,), "true or false"),
    FOLDER_DEPTH: ((int,), "a whole number"),
    LOOKUPS: ((dict,), "a dict of values by a data source's path or type"),
}


def read_setting(key: str, given: object) -> Any:
    """None where it is not set."""
    types, expected = SETTINGS[key]
    if isinstance(given, str) and str not in types:
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    if given is not None and not isinstance(given, types):
        raise InputError(f'"{key}" in the context must be {expected}.')
    return given
