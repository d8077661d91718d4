"""The folder that a configuration comes from, and what Terraform has left there."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

import attrs

from cloudres_cdktf.config.files.carried_files import SELECTED_WORKSPACE
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.hcl_syntax import read_text

STATE_FILE = "terraform.tfstate"
WORKSPACES = "terraform.tfstate.d"


@attrs.frozen
class Origin:
    """The folder that a configuration is converted from, and whether it has a state."""

    folder: Path
    """Where Terraform ran the configuration."""
    has_state: bool = True
    """Whether the state and the variable files in that folder are this configuration's."""

    @property
    def workspace(self) -> str:
        """The one that is selected there."""
        file = self.folder / SELECTED_WORKSPACE
        return (self.has_state and file.is_file() and read_text(file).strip()) or DEFAULT_WORKSPACE

    @property
    def initialized_state(self) -> str | None:
        """The local backend's `path` at the last `init`, which a backend file may have given."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            backend = json.loads((self.folder / ".terraform" / STATE_FILE).read_bytes())["backend"]
            if self.has_state and backend["type"] == "local" and backend["config"]["path"]:
                return str(backend["config"]["path"])
        return None
