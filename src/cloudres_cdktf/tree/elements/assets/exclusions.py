"""What an asset leaves out of its folder: state, output, secrets and what the user's patterns match."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cloudres_cdktf.config.files.lookup_file import LOOKUP_FILE
from cloudres_cdktf.config.outdir import SAVED_PLANS, STATE_NAME, is_output_folder
from cloudres_cdktf.config.project import DEFAULT_OUTPUT, FILE_NAME, PIN_FILE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.tree.elements.assets.listing import Entry

if TYPE_CHECKING:
    from gitmatch import Gitignore

# A local backend's file can have any name. OpenTofu's encrypted state starts at `serial`.
_STATE_START = re.compile(
    rb'\s*\{\s*("version":\s*\d+,\s*"terraform_version":\s*"[^"]*",\s*)?"serial":\s*\d+,\s*"lineage":'
)
# Terraform's zip, what `show -json` prints, and OpenTofu's encrypted plan. Each can have any name.
_PLAN_START = re.compile(
    rb'PK\x03\x04.{22}\x06\x00..tfplan|\s*\{\s*"format_version":\s*"[\d.]+",\s*"terraform_version":'
    rb'|\{"meta":\{"key_provider\.',
    re.DOTALL,
)
_SECRET_NAME = re.compile(
    r"\.env(rc|\.(?!(.*\.)?(example|sample|template|dist)$).*)?|.*\.(env|tfvars|tfvars\.json|tfbackend)"
    r"|\.terraformrc|terraform\.rc|credentials\.tfrc\.json|\.netrc|\.pypirc|\.git-credentials"
    r"|id_(rsa|ecdsa|ed25519)",
    re.DOTALL | re.IGNORECASE,
)
_NEVER_SHIPPED = {
    ".git",
    ".terraform",
    DEFAULT_OUTPUT,
    "terraform.states",
    PIN_FILE,
    LOOKUP_FILE,
    SAVED_PLANS,
}
_MOST_NAMED = 10


def is_state(entry: Entry) -> bool:
    return any(map(STATE_NAME.fullmatch, _names(entry))) or bool(_STATE_START.match(_start(entry)))


def is_plan(entry: Entry) -> bool:
    return entry.source.name.endswith((".tfplan", SAVED_PLANS)) or bool(_PLAN_START.match(_start(entry)))


def is_output(entry: Entry, outdirs: Collection[Path]) -> bool:
    """What git, Terraform or a command has written. `outdirs` are real paths."""
    path = entry.source
    if _names(entry) & _NEVER_SHIPPED:
        return True
    if path.name == ".cloudres" and (path.with_name(FILE_NAME).exists() or (path / "deployed").is_dir()):
        return True
    return holds_output(path, outdirs) if entry.kind == "folder" else is_plan(entry)


def holds_output(folder: Path, outdirs: Collection[Path]) -> bool:
    return folder.resolve() in outdirs or os.path.exists(folder / SAVED_PLANS) or is_output_folder(folder)


def may_hold_secrets(entry: Entry) -> bool:
    return entry.kind == "file" and any(map(_SECRET_NAME.fullmatch, _names(entry)))


class Exclusions:
    """The lines of a `.gitignore` at the asset's top."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules = _compiled(patterns) if patterns else None

    def __call__(self, entry: Entry) -> bool:
        return bool(self._rules and self._rules.match(entry.name, is_dir=entry.kind == "folder"))

    def refuse_secrets(self, entries: Iterable[Entry]) -> None:
        names = [entry.name for entry in entries if may_hold_secrets(entry) and not self._takes_in(entry)]
        if names:
            more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
            pattern = json.dumps(names[0].rpartition("/")[2], ensure_ascii=False)
            raise CloudresError(
                f"the asset would ship {', '.join(names[:_MOST_NAMED])}{more}, which may hold secrets. Leave "
                f'each out, as with exclude=[{pattern}], or ship it with exclude=["!{pattern[1:]}].'
            )

    def _takes_in(self, entry: Entry) -> bool:
        """A pattern that takes in all of a folder says nothing of one file."""
        match = self._rules.match(entry.name) if self._rules else None
        return match is not None and bool(match.pattern.rpartition("/")[2].strip("!* "))


def _compiled(patterns: Sequence[str]) -> Gitignore[str]:
    import gitmatch  # Few apps need it.

    for pattern in patterns:
        if pattern.lstrip("!").startswith(("./", "../")):
            raise CloudresError(f"{pattern!r} matches nothing. Start with / to name the top of the asset.")
        try:
            gitmatch.pattern2regex(gitmatch.chomp(pattern))
        except gitmatch.InvalidPatternError:
            raise CloudresError(f"{pattern!r} is not a gitignore pattern.") from None
    return gitmatch.compile(patterns)


def _names(entry: Entry) -> set[str]:
    """A link that is followed counts as what it leads to as well."""
    is_followed = entry.kind != "link" and entry.source.is_symlink()
    return {entry.source.name, *([entry.source.resolve().name] if is_followed else [])}


def _start(entry: Entry) -> bytes:
    if entry.kind != "file":
        return b""
    with entry.source.open("rb") as file:
        return file.read(200)
