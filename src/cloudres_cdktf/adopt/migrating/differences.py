"""What differs between the output of two programs, as the user is told it."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import attrs

from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.migrating import causes
from cloudres_cdktf.adopt.migrating.assets import AssetFile
from cloudres_cdktf.adopt.migrating.causes import Cause, cause_of
from cloudres_cdktf.adopt.migrating.comparing import ABSENT, Mismatch, mismatches
from cloudres_cdktf.adopt.migrating.results import ValueDifference, source_line
from cloudres_cdktf.adopt.migrating.trials import ProgramRun, StackSnapshot
from cloudres_cdktf.config.blocks import blocks

# These read a file that they are given the path of, in every plan.
_HASHING_TYPES = ("google_storage_bucket_object", "local_file", "local_sensitive_file")
_FILE_FUNCTION = re.compile(r"\bfile(base64\w*|md5|sha\d+)\(")


@attrs.frozen
class OutputComparison:
    root: Path
    bindings: Bindings
    rewritten: Collection[str] = ()
    """The digests that the rewritten files have now."""

    def differences(self, old: ProgramRun, new: ProgramRun) -> list[ValueDifference]:
        found: list[ValueDifference] = []
        stacks = (*old.stacks.values(), *new.stacks.values())
        hashes = {posixpath.basename(folder) for stack in stacks for folder in stack.assets}
        for name in dict.fromkeys([*old.stacks, *new.stacks]):
            if name in old.stacks and name in new.stacks:
                found += self._of_stack(old.stacks[name], new.stacks[name], hashes)
            else:
                shown = ["(a stack)" if name in run.stacks else None for run in (old, new)]
                found.append(ValueDifference(name, "", "", shown[0], shown[1], *causes.MISSING_STACK))
        return found

    def _of_stack(
        self, old: StackSnapshot, new: StackSnapshot, hashes: set[str]
    ) -> Iterator[ValueDifference]:
        unequal = list(mismatches(old.configuration, new.configuration, self.bindings))
        gone = {_kind(each) for each in unequal if each.new is ABSENT}
        come = {_kind(each) for each in unequal if each.old is ABSENT}
        for mismatch in unequal:
            is_unpaired = _kind(mismatch) in (gone & come) - {None}
            construct = new.constructs.get(mismatch.address) or old.constructs.get(mismatch.address)
            file, line = (construct.file, construct.line) if construct else (None, None)
            yield ValueDifference(
                construct.path if construct else new.path,
                mismatch.address,
                mismatch.attribute,
                *mismatch.shown(),
                *(causes.UNPAIRED if is_unpaired else cause_of(mismatch, hashes)),
                source_line(self.root, file, line) if file and line else None,
            )
        if set(old.dependencies) != set(new.dependencies):
            before, after = (json.dumps(sorted(stack.dependencies)) for stack in (old, new))
            yield ValueDifference(new.path, "", "dependencies", before, after, *causes.STACK_ORDER)
        by_id = {posixpath.dirname(folder): files for folder, files in old.assets.items()}
        for folder, files in new.assets.items():
            earlier = old.assets.get(folder, by_id.get(posixpath.dirname(folder)))
            if earlier is not None and (found := self._of_asset(earlier, files, _is_hashed(folder, new))):
                names, cause = found
                yield ValueDifference(new.path, folder, names, "(as before)", "(changed)", *cause)

    def _of_asset(
        self, old: Mapping[str, AssetFile], new: Mapping[str, AssetFile], is_hashed: bool
    ) -> tuple[str, Cause] | None:
        before, after = _contents(old), _contents(new)
        if changed := sorted({name for name, _ in before.items() ^ after.items()}):
            return changed[0], causes.ASSET_FILES if old else causes.NO_ARCHIVE
        if rewritten := [name for name, digest in after.items() if digest in self.rewritten]:
            return rewritten[0], causes.REWRITTEN_ASSET
        return (min(new), causes.ARCHIVE_BYTES) if is_hashed and old != new else None


def _kind(mismatch: Mismatch) -> str | None:
    """The type of a block that only one program makes."""
    is_whole = not mismatch.keys and ABSENT in (mismatch.old, mismatch.new) and " " not in mismatch.address
    return mismatch.address.rpartition(".")[0] if is_whole else None


def _contents(files: Mapping[str, AssetFile]) -> dict[str, str]:
    return {
        member: digest
        for name, file in files.items()
        for member, digest in ({name: file.digest} if file.members is None else file.members).items()
    }


def _is_hashed(folder: str, stack: StackSnapshot) -> bool:
    """Whether an archive's bytes can reach a plan. A module or a local may hand its path to anything."""
    for block in blocks(stack.configuration, "resource", "data", "module", "locals", "output"):
        text = json.dumps(block.body, ensure_ascii=False)
        is_reader = block.section in ("module", "locals") or block.labels[0] in _HASHING_TYPES
        if folder in text and (is_reader or _FILE_FUNCTION.search(text)):
            return True
    return False
