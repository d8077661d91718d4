"""Finds the files whose paths are not written where they are used, and notes what cannot be carried."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from cloudres_cdktf.adopt.convert.files import patterns
from cloudres_cdktf.adopt.convert.files.following import (
    ABSOLUTE,
    INPUT,
    Follower,
    ModuleValues,
    Possible,
    possible_of,
    texts_in,
)
from cloudres_cdktf.adopt.convert.files.patterns import ANY
from cloudres_cdktf.adopt.convert.source.modules import CALL_ARGUMENTS
from cloudres_cdktf.adopt.convert.source.verbatim import AtOrigin, traversal
from cloudres_cdktf.config.carried_files import is_never_searched, is_reserved
from cloudres_cdktf.config.module_files import configuration_files, is_local, read_json
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import constant, parse_file, syntax

ADVICE = "Make it absolute, or have a SourceFolder include the file."

# A file that these miss gives another value, where the rest give an error.
_NEVER_FAIL = ("fileset", "fileexists")
_CATCH_ERRORS = ("try", "can")
_AT_THE_TOP = ("main.tf", "main.tf.json", "metadata.json", "terraform.tfstate")
_READS_IN_TEMPLATE = re.compile(rb"[$%]\{[^}]*\b(file\w*|templatefile)\(")
_NO_FILES = ("terraform", "variable", "moved", "removed")


def root_values(blocks: Sequence[syntax.Block], folder: Path) -> ModuleValues:
    """Any variable file may be the one in use. One that cannot be read is left for Terraform to refuse."""
    inputs: dict[str, Possible] = {}
    for file in (*folder.glob("*.tfvars"), *folder.glob("*.tfvars.json")):
        with suppress(CloudresError):
            is_json = file.suffix == ".json"
            for name, value in (read_json(file) if is_json else parse_file(file).attributes).items():
                inputs.setdefault(name, []).extend(possible_of(value if is_json else constant(value.value)))
    return ModuleValues(blocks, ".", inputs, is_root=True)


def local_sources(call: syntax.Block, follower: Follower) -> list[str]:
    """The folders that a `module` block may call, as far as they are known."""
    source = call.attributes.get("source") if call.name == "module" else None
    texts = (text.replace(INPUT, "") for text in (follower.texts(source.value) if source else ()))
    return [re.sub(r"\[(.)\]", r"\1", text) for text in texts if is_local(text) and ANY not in text]


def native_blocks(folder: Path) -> list[syntax.Block]:
    files = (file for file in configuration_files(folder) if file.suffix != ".json")
    return [item for file in files for item in parse_file(file).items if isinstance(item, syntax.Block)]


def read_paths(block: syntax.Block) -> set[syntax.Node]:
    """The nodes in the paths that are given to functions such as `file`."""
    calls = (node for node in block.walk() if isinstance(node, syntax.FunctionCall) and node.operands)
    return {
        node
        for call in calls
        if patterns.READS_A_PATH.fullmatch(call.name)
        for node in call.operands[0].walk()
    }


class FollowedFiles:
    def __init__(self, folder: Path, modules_in_place: Collection[str]) -> None:
        self._folder = folder
        self._in_place = modules_in_place
        self._blocks: dict[str, list[syntax.Block]] = {}
        self._seen: set[str] = set()
        self.included: set[str] = set()
        self.written: set[str] = set()
        self.notes: list[str] = []

    def scan(self, module: ModuleValues, callers: Sequence[str] = (".",)) -> None:
        """`callers` has the folders of the modules from the root to this one."""
        for block in (block for block in module.blocks if block.name not in _NO_FILES):
            nodes = list(Follower(module).walk(block))
            calls = [node for node, _ in nodes if isinstance(node, syntax.FunctionCall) and node.operands]
            caught = {node for call in calls if call.name in _CATCH_ERRORS for node in call.walk()}
            for node, follower in nodes:
                if isinstance(node, syntax.FunctionCall) and patterns.READS_A_PATH.fullmatch(node.name):
                    self._read(node, follower, is_quiet=node.name in _NEVER_FAIL or node in caught)
                elif isinstance(node, syntax.Argument) and block.name not in ("locals", "module", "output"):
                    self._argument(node, block, follower)
            if block.name == "module":
                self._call(block, Follower(module).inside(block), callers)
            if not module.is_root:
                self._note_changed_paths(block, calls, is_in_place=module.folder == ABSOLUTE)

    def _call(self, call: syntax.Block, follower: Follower, callers: Sequence[str]) -> None:
        given = {name: a for name, a in call.attributes.items() if name not in CALL_ARGUMENTS}
        inputs = {name: follower.values(argument.value) for name, argument in given.items()}
        sources = local_sources(call, follower)
        paths = [posixpath.normpath(posixpath.join(callers[-1], s.replace("\\", "/"))) for s in sources]
        folders = [self._folder / path for path in paths if (self._folder / path).is_dir()]
        if not folders or any(file.suffix == ".json" for f in folders for file in configuration_files(f)):
            # What the module does with a text is not known, so any that names a file may be a path.
            for name, argument in given.items():
                self._carry(
                    argument, [text for text in texts_in(inputs[name]) if text.strip(f"./*{INPUT}")], follower
                )
        for source, path in zip(sources, paths, strict=True):
            module = follower.module
            is_in_place = source in self._in_place if module.is_root else module.folder == ABSOLUTE
            self._enter(path, ABSOLUTE if is_in_place else patterns.escape(path), inputs, callers)

    def _enter(self, path: str, folder: str, inputs: Mapping[str, Possible], callers: Sequence[str]) -> None:
        visit = repr((path, folder, {name: texts_in(values) for name, values in inputs.items()}))
        if visit not in self._seen and path not in callers and (self._folder / path).is_dir():
            self._seen.add(visit)
            if path not in self._blocks:
                self._blocks[path] = native_blocks(self._folder / path)
            self.scan(ModuleValues(self._blocks[path], folder, inputs), [*callers, path])

    def _read(self, call: syntax.FunctionCall, follower: Follower, *, is_quiet: bool) -> None:
        texts = follower.texts(call.operands[0]) if call.operands else []
        listed = follower.texts(call.operands[1]) if call.name == "fileset" and call.operands[1:] else [""]
        paths = [text.replace(INPUT, "") for text in texts]
        wanted = [patterns.listing_pattern(text.replace(INPUT, "")) for text in listed]
        known = [path for path in paths if patterns.is_relative(path) and path[0] != ANY]
        found = {patterns.join(path, below) for path in known for below in wanted}
        is_unknown = any(path.startswith(ANY) for path in paths)
        reached = {pattern for pattern in found if _is_in_reach(pattern, follower)}
        elsewhere = {
            pattern
            for pattern in found
            if pattern not in reached
            or (is_reserved(pattern) and is_quiet)
            or (call.name == "fileset" and any(fnmatchcase(name, pattern) for name in _AT_THE_TOP))
        }
        if elsewhere and follower.module.is_root:
            path, is_fixed = call.operands[0], len(known) == len(paths) and INPUT not in "".join(texts)
            call.operands[0] = AtOrigin(path.span, [path], may_be_absolute=not is_fixed)
            return
        if elsewhere:
            self._note(call, f"this reads {min(elsewhere)}, and Terraform will run elsewhere", ADVICE)
        self.included |= reached
        if is_unknown and is_quiet:
            self.included.add(ANY)
            advice = "Narrow `include`, and make the path absolute if it leads out of the folder."
            self._note(call, "only Terraform knows this path, so the whole folder is copied", advice)
        elif is_unknown:
            self._note(call, "only Terraform knows this path", ADVICE)
        elif is_quiet and INPUT in "".join(texts + listed):
            advice = "If a run gives it another relative path, add that to `include`."
            self._note(
                call, "a variable gives this path, and the files for its known values are copied", advice
            )
        for pattern in sorted(found - elsewhere):
            if call.name == "fileset" and any(ANY * 2 in text or ANY + "/" in text for text in listed):
                self._note_left_out(call, re.split(r"[*\[]", pattern)[0].rpartition("/")[0])
            elif call.name == "templatefile" and any(map(_reads_files, self._folder.glob(pattern))):
                self._note(call, "this template reads other files, whose paths are not followed", ADVICE)

    def _argument(self, argument: syntax.Argument, block: syntax.Block, follower: Follower) -> None:
        if not patterns.NAMES_A_PATH.search(argument.name):
            return
        texts = texts_in(follower.values(argument.value))
        if argument.name == "filename" and block.name == "resource" and block.labels[:1] in patterns.WRITERS:
            self.written |= {p for p in _inside(texts) if _is_in_reach(p, follower) and p != ANY}
            return
        self._carry(argument, texts, follower)
        if argument.name != "working_dir":
            for text in texts:
                if patterns.is_relative(path := text.replace(INPUT, "")) and ANY not in path:
                    self._note_left_out(argument, posixpath.normpath(path))

    def _carry(self, argument: syntax.Argument, texts: Sequence[str], follower: Follower) -> None:
        for pattern in _inside(texts):
            if pattern[0] != ANY and patterns.exists(self._folder, pattern):
                if not _is_in_reach(pattern, follower):
                    self._note(argument, "this path leads out of the folder", "Make it absolute.")
                else:
                    self.included.add(pattern)

    def _note_left_out(self, node: syntax.Node, path: str) -> None:
        """For a folder that is used as a whole."""
        if patterns.leaves(path) or not os.path.isdir(self._folder / path):
            return
        walked = (Path(parent) for parent, _, _ in os.walk(self._folder / path))
        left_out = next(filter(is_never_searched, walked), None)
        what = "its .tf files" if path == "." else left_out and left_out.relative_to(self._folder).as_posix()
        if what:
            problem = f"the copy of this folder lacks {what}, which the first plan may show as a change"
            self._note(node, problem, "To use the original, start the path with source_folder.origin.")

    def _note_changed_paths(
        self, block: syntax.Block, calls: Sequence[syntax.FunctionCall], *, is_in_place: bool
    ) -> None:
        """A module's files are not rewritten, so a value that holds its place may change."""
        read = read_paths(block)
        absolute = {node for call in calls if call.name == "abspath" for node in call.walk()}
        for node in block.walk():
            names = traversal(node) if isinstance(node, syntax.GetAttribute) else None
            if names == ("path", "module"):
                changes = node not in read and is_in_place != (node in absolute)
            else:
                changes = names == ("path", "cwd") or (names == ("path", "root") and node in absolute)
            if changes:
                problem = f"{node.span.text} gives another path here now, since Terraform will run elsewhere"
                self._note(node, problem, "The first plan may show that as a change.")

    def _note(self, node: syntax.Node, problem: str, advice: str) -> None:
        self.notes.append(f"{node.span.place}: {problem}. {advice}")


def _is_in_reach(pattern: str, follower: Follower) -> bool:
    return not patterns.is_out_of_reach(pattern, beside=patterns.leaves(follower.module.folder))


def _inside(texts: Sequence[str]) -> Iterator[str]:
    """The patterns of the texts that are known to be relative paths."""
    paths = (text.replace(INPUT, "") for text in texts)
    return (patterns.join("", path) for path in paths if patterns.is_relative(path) and path[0] != ANY)


def _reads_files(template: Path) -> bool:
    return template.is_file() and _READS_IN_TEMPLATE.search(template.read_bytes()) is not None
