"""Finds the files whose paths are not written where they are used, and notes what cannot be carried."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NoReturn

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
from cloudres_cdktf.adopt.convert.files.local_modules import called_path, module_blocks, without_links
from cloudres_cdktf.adopt.convert.files.patterns import ANY
from cloudres_cdktf.adopt.convert.files.planned import (
    PATH_MODULE,
    PlannedNode,
    attribute_name,
    is_own_name,
    planned_nodes,
)
from cloudres_cdktf.adopt.convert.source.modules import CALL_ARGUMENTS
from cloudres_cdktf.adopt.convert.source.verbatim import AtOrigin, traversal
from cloudres_cdktf.config.files.carried_files import is_never_searched, is_reserved
from cloudres_cdktf.config.files.module_files import is_local, read_json
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax import SourceError, constant, parse_file, syntax

ADVICE = "Make it absolute, or have a SourceFolder include the file."

# A file that these miss gives another value, where the rest give an error.
_NEVER_FAIL = ("fileset", "fileexists")
_CATCH_ERRORS = ("try", "can")
_AT_THE_TOP = ("main.tf", "main.tf.json", "metadata.json", "terraform.tfstate")
_READS_IN_TEMPLATE = re.compile(rb"[$%]\{[^}]*\b(file\w*|templatefile)\(")
_NO_FILES = ("terraform", "variable", "moved", "removed")
_RUNS_ELSEWHERE = (
    "Terraform will run in another folder. Give the module a variable for that absolute path, and set it "
    "in the configuration that you convert"
)
_HAS_NO_COPY = (
    "no copy of the module can have its path. In `source`, name its own folder and not a link, and give it "
    "the path of any state in a variable"
)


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


class FollowedFiles:
    def __init__(self, folder: Path, modules_in_place: Collection[str]) -> None:
        self._folder = folder
        self._in_place = modules_in_place
        self._blocks: dict[str, list[syntax.Block]] = {}
        self._seen: set[str] = set()
        self._planned: set[syntax.Node] = set()
        self.included: set[str] = set()
        self.written: set[str] = set()
        self.notes: list[str] = []

    def scan(self, module: ModuleValues, callers: Sequence[str] = (".",)) -> None:
        """`callers` has the folders of the modules from the root to this one."""
        planned = list(planned_nodes(module.blocks))
        followers: dict[syntax.Node, Follower] = {}
        self._planned |= {each.node for each in planned}
        for block in (block for block in module.blocks if block.name not in _NO_FILES):
            nodes = list(Follower(module).walk(block))
            followers.update(nodes)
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
            self._refuse_changed_paths(module, callers[-1], planned, followers)

    def _call(self, call: syntax.Block, follower: Follower, callers: Sequence[str]) -> None:
        given = {name: a for name, a in call.attributes.items() if name not in CALL_ARGUMENTS}
        inputs = {name: follower.values(argument.value) for name, argument in given.items()}
        sources = local_sources(call, follower)
        paths = [called_path(callers[-1], source) for source in sources]
        if not any((self._folder / path).is_dir() for path in paths):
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
                self._blocks[path] = module_blocks(self._folder / path)
            self.scan(ModuleValues(self._blocks[path], folder, inputs), [*callers, path])

    def _read(self, call: syntax.FunctionCall, follower: Follower, *, is_quiet: bool) -> None:
        texts = follower.texts(call.operands[0]) if call.operands else []
        listed = follower.texts(call.operands[1]) if call.name == "fileset" and call.operands[1:] else [""]
        paths = [text.replace(INPUT, "") for text in texts]
        wanted = [patterns.listing_pattern(text.replace(INPUT, "")) for text in listed]
        known = [path for path in paths if patterns.is_relative(path) and path[0] != ANY]
        found = {patterns.join(path, below) for path in known for below in wanted}
        is_unknown = any(path.startswith(ANY) for path in paths)
        reached = {pattern for pattern in found if not (patterns.leaves(pattern) and follower.module.is_root)}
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
            self.written |= {p for p in _inside(texts) if p != ANY}
            return
        self._carry(argument, texts, follower)
        if argument.name != "working_dir":
            for text in texts:
                if patterns.is_relative(path := text.replace(INPUT, "")) and ANY not in path:
                    self._note_left_out(argument, posixpath.normpath(path))

    def _carry(self, argument: syntax.Argument, texts: Sequence[str], follower: Follower) -> None:
        for pattern in _inside(texts):
            if pattern[0] != ANY and patterns.exists(self._folder, pattern):
                if patterns.leaves(pattern) and follower.module.is_root and argument not in self._planned:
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

    def _refuse_changed_paths(
        self,
        module: ModuleValues,
        path: str,
        planned: Sequence[PlannedNode],
        at: Mapping[syntax.Node, Follower],
    ) -> None:
        """A module's files are not rewritten, so a value that holds its place has to come out the same."""

        def refuse(node: syntax.Node, attribute: str, advice: str) -> NoReturn:
            problem = f"{node.span.text} would change the value of {attribute}"
            raise SourceError(node.span, f"Cannot convert the module {path}: {problem}, since {advice}.")

        for block in module.blocks:
            for item in block.items:
                for node in (each for each in item.walk() if traversal(each) == ("path", "cwd")):
                    refuse(node, attribute_name(block, item), _RUNS_ELSEWHERE)
        has_moved = module.folder == ABSOLUTE and not os.path.isabs(without_links(self._folder, path))
        for node, attribute, is_absolute in planned:
            if isinstance(node, syntax.FunctionCall) and node.name == "abspath" and node in at:
                if any(any(_inside(at[node].texts(operand))) for operand in node.operands):
                    refuse(node, attribute, _RUNS_ELSEWHERE)
            elif is_own_name(node) and module.folder.endswith(".."):
                refuse(node, attribute, _RUNS_ELSEWHERE)
            elif traversal(node) == PATH_MODULE and has_moved and not is_absolute:
                refuse(node, attribute, _HAS_NO_COPY)

    def _note(self, node: syntax.Node, problem: str, advice: str) -> None:
        self.notes.append(f"{node.span.place}: {problem}. {advice}")


def _inside(texts: Sequence[str]) -> Iterator[str]:
    """The patterns of the texts that are known to be relative paths."""
    paths = (text.replace(INPUT, "") for text in texts)
    return (patterns.join("", path) for path in paths if patterns.is_relative(path) and path[0] != ANY)


def _reads_files(template: Path) -> bool:
    return template.is_file() and _READS_IN_TEMPLATE.search(template.read_bytes()) is not None
