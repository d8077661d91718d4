"""Takes what Terraform writes in a stack's folder back to the folder that the configuration came from."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cloudres_cdktf.config.files.carried_files import is_reserved, matches, start_of

WRITTEN_RECORD = ".written-{}.json"
"""Has the folder of one `SourceFolder`, as a path from the stack's, and its `written` patterns."""

_Stamp = tuple[int, int]


@contextmanager
def written_back(folder: Path) -> Iterator[None]:
    """Each file that the block writes or deletes in a stack's folder is written or deleted at its origin."""
    records = [json.loads(file.read_bytes()) for file in sorted(folder.glob(WRITTEN_RECORD.format("*")))]
    before = [_stamps(folder, record["patterns"]) for record in records]
    try:
        yield
    finally:
        for record, earlier in zip(records, before, strict=True):
            origin = Path(os.path.normpath(folder.resolve() / record["origin"]))
            _repeat(folder, origin, earlier, _stamps(folder, record["patterns"]))


def _repeat(folder: Path, origin: Path, before: dict[str, _Stamp], after: dict[str, _Stamp]) -> None:
    for name in before.keys() - after.keys():
        # A copy has its original's stamp, so a file that someone has changed since stays.
        if (origin / name).is_file() and _stamp(origin / name) == before[name]:
            (origin / name).unlink()
    for name, _ in after.items() - before.items():
        (origin / name).parent.mkdir(parents=True, exist_ok=True)
        (origin / name).unlink(missing_ok=True)
        shutil.copy2(folder / name, origin / name)


def _stamps(folder: Path, patterns: Sequence[str]) -> dict[str, _Stamp]:
    found = {}
    for pattern in patterns:
        start = folder / start_of(pattern)
        for file in filter(Path.is_file, [start, *start.rglob("*")]):
            name = file.relative_to(folder).as_posix()
            leads_back = name.startswith("../") and file.resolve().is_relative_to(folder.resolve())
            if matches(name, pattern) and not (is_reserved(name) or leads_back):
                found[name] = _stamp(file)
    return found


def _stamp(file: Path) -> _Stamp:
    status = file.stat()
    return status.st_mtime_ns, status.st_size
