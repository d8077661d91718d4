"""The files of definitions that one version of azapi embeds: downloaded once, or read from a folder."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from cloudres_cdktf.common.cache import cache_folder
from cloudres_cdktf.common.files import replace_text
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.scratch import without_secrets

VARIABLE = "CLOUDRES_AZURE_TYPES"

_PUBLISHED = "https://raw.githubusercontent.com/Azure/terraform-provider-azapi/v{}/internal/azure/generated"
_LARGEST_FILE = 64 * 2**20
_TIMEOUT_SECONDS = 60
_MALFORMED = (AttributeError, IndexError, KeyError, OverflowError, RecursionError, TypeError, ValueError)


class DefinitionFiles:
    def __init__(
        self, azapi_version: str, progress: Callable[[str], object], *, refresh: bool = False
    ) -> None:
        given = os.environ.get(VARIABLE, "")
        self._origin = given.removesuffix("/index.json").rstrip("/") or _PUBLISHED.format(azapi_version)
        self._is_remote = self._origin.lower().startswith(("http://", "https://"))
        is_file_url = self._origin.startswith("file://")
        self._folder = Path(unquote(self._origin.removeprefix("file://")) if is_file_url else self._origin)
        if self._is_remote:
            key = hashlib.sha256(self._origin.encode()).hexdigest()[:12]
            self._folder = cache_folder() / "azure" / f"{azapi_version}-{key}"
        self._progress, self._refresh = progress, refresh
        self._fresh: set[str] = set()

    @contextmanager
    def reading(self, name: str) -> Iterator[Any]:
        """Gives a file's JSON. Whatever the block cannot make sense of is that file's fault."""
        try:
            yield json.loads(self._text(name))
        except _MALFORMED as error:
            if self._is_remote:
                (self._folder / name).unlink(missing_ok=True)
            raise CloudresError(
                f"{self._shown(name)} is not a file of Azure's type definitions "
                f"({type(error).__name__}: {str(error)[:200]}). Nothing was changed."
            ) from None

    def _text(self, name: str) -> str:
        path = self._folder / name
        if self._is_remote and name not in self._fresh and (self._refresh or not path.is_file()):
            text = _decoded(self._download(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_text(path, text)
            self._fresh.add(name)
            return text
        try:
            with path.open("rb") as file:
                return _decoded(file.read(_LARGEST_FILE + 1))
        except OSError as error:
            raise self._unavailable(name, error.strerror) from None

    def _download(self, name: str) -> bytes:
        # These take a fifth of the time of a run that downloads nothing.
        from http.client import HTTPException
        from urllib.error import HTTPError, URLError
        from urllib.request import urlopen

        from cloudres_cdktf.fetch.azure.retries import patiently

        self._progress(f"Downloading {name}")
        try:
            with patiently(self._progress)(
                urlopen, f"{self._origin}/{quote(name)}", timeout=_TIMEOUT_SECONDS
            ) as response:
                content: bytes = response.read(_LARGEST_FILE + 1)
                if response.length and len(content) <= _LARGEST_FILE:
                    raise self._unavailable(name, "the connection ended early")
                return content
        except HTTPError as error:
            raise self._unavailable(name, f"the server answered {error.code}") from None
        except (OSError, HTTPException, ValueError) as error:
            reason = error.reason if isinstance(error, URLError) else error
            # Python quotes a password that it takes for a port.
            raise self._unavailable(name, "no usable address" if "@" in self._origin else reason) from None

    def _unavailable(self, name: str, reason: object) -> CloudresError:
        return CloudresError(
            f"Cannot {'download' if self._is_remote else 'read'} {self._shown(name)}: {reason}. Nothing was "
            f"changed. {VARIABLE} can name a folder or a URL that holds azapi's index.json and its files."
        )

    def _shown(self, name: str) -> str:
        return without_secrets(f"{self._origin}/{name}")


def _decoded(content: bytes) -> str:
    if len(content) > _LARGEST_FILE:
        raise ValueError(f"it is larger than {_LARGEST_FILE // 2**20} MiB")
    return content.decode("utf-8-sig")
