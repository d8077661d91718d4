"""A throwaway configuration, through which Terraform fetches a provider or a module for us."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.cache_sharing import KEEP_CACHED
from cloudres_cdktf.terraform.plugin_cache import default_plugin_cache
from cloudres_cdktf.terraform.runner import Terraform

_FILE = "cloudres-fetch.tf.json"
_NOISE = re.compile(
    rf"^  on {re.escape(_FILE)} line .*\n(?: +\d+:.*\n)*"
    r"|\A[\s\S]*?modules and providers need to be installed\.$"
    r"|^To see which modules are currently depending[\s\S]*? providers$",
    re.MULTILINE,
)
_URL_SECRET = re.compile(
    r"(?<=://)(?!git@)[^/\s@]+(?=@)|(?:(?<=key=)|(?<=secret=)|(?<=token=)|(?<=signature=)|(?<=sig=))[^&\s\"']+",
    re.IGNORECASE,
)


class FetchError(CloudresError):
    """Terraform could not fetch a provider or a module."""


@attrs.frozen
class Scratch:
    terraform: Terraform
    folder: Path
    subject: str
    cwd: Path
    wants_checksums: bool = False
    """Only a download brings the signed checksums of every platform."""

    def run(self, *arguments: str, enough: re.Pattern[str] | None = None) -> str:
        """Gives the output. A failure does not matter if the output has `enough`."""
        env = default_plugin_cache(self.terraform) | {
            "TF_DATA_DIR": str(self.folder / ".terraform"),
            "TF_WORKSPACE": "default",
            # With no lock file, Terraform would pass over the plugin cache. This one is thrown away.
            **({} if self.wants_checksums else KEEP_CACHED),
        }
        command = [f"-chdir={self.folder}", *arguments]
        # Flags come after the command's words, and before a file's name.
        command.insert(
            next((at for at, word in enumerate(arguments, 1) if word[0] == "-"), len(command)), "-no-color"
        )
        result = self.terraform.run(command, cwd=self.cwd, env=env, check=False)
        if self.terraform.interruption.requested:
            raise KeyboardInterrupt
        if result.returncode and not (enough and enough.search(result.stdout)):
            reason = re.sub(r"\n{3,}", "\n\n", _NOISE.sub("", result.stderr or result.stdout)).strip()
            raise FetchError(
                without_secrets(f"{self.terraform.name} could not fetch {self.subject}.\n\n{reason}".strip())
            )
        return result.stdout


@contextmanager
def scratch_configuration(
    terraform: Terraform,
    configuration: Mapping[str, Any],
    subject: str,
    cwd: Path | None,
    parent: Path | None = None,
) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="cloudres-", dir=parent, ignore_cleanup_errors=True) as folder:
        Path(folder, _FILE).write_text(json.dumps(configuration), encoding="utf-8")
        yield Scratch(terraform, Path(folder), subject, cwd or Path.cwd())


def without_secrets(text: str) -> str:
    """Hides the credentials that a module's address may hold."""
    return _URL_SECRET.sub("***", text)
