"""Finds the files that a configuration reaches, since Terraform will now run in the stack's folder.

Files are copied to the same relative paths, so every value stays as it is. A path that leads out of the
folder and that no plan shows, or that is made absolute, is rewritten to start at `path.cwd`, which the
translator writes as the original folder. A module cannot be rewritten, so one that needs anything outside
the folder is used in place, unless its values hold its path.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cloudres_cdktf.adopt.convert.files.followed_files import (
    ADVICE,
    FollowedFiles,
    local_sources,
    root_values,
)
from cloudres_cdktf.adopt.convert.files.following import INPUT, Follower
from cloudres_cdktf.adopt.convert.files.local_modules import (
    called_path,
    local_source,
    module_blocks,
    with_callees,
    without_links,
)
from cloudres_cdktf.adopt.convert.files.patterns import (
    NAMES_A_PATH,
    READS_A_PATH,
    WRITERS,
    escape,
    exists,
    is_relative,
    join,
    leaves,
    listing_pattern,
    outermost,
)
from cloudres_cdktf.adopt.convert.files.planned import PATH_MODULE, planned_nodes
from cloudres_cdktf.adopt.convert.source.verbatim import AtOrigin, origin_at, references, traversal
from cloudres_cdktf.config.files.carried_files import levels_up
from cloudres_cdktf.config.files.module_files import module_source
from cloudres_cdktf.hcl_syntax import SourceError, syntax

_VARIABLE_FILES = ("terraform.tfvars", "terraform.tfvars.json", "*.auto.tfvars", "*.auto.tfvars.json")
_COMMANDS = ("command", "program")
_END_OF_PATH = re.compile(r"""[\s"';|&)<>]""")


class Files:
    def __init__(self, folder: Path, *, with_variable_files: bool) -> None:
        self._folder = folder
        self._modules: dict[tuple[str, bool], bool] = {}
        self._planned: set[syntax.Node] = set()
        self.included = {name for name in _VARIABLE_FILES if with_variable_files and any(folder.glob(name))}
        self.written: set[str] = set()
        """What Terraform writes, and must find there again."""
        self.modules_in_place: set[str] = set()
        """Sources of the local modules that need something outside the folder."""
        self.notes: list[str] = []

    @property
    def patterns(self) -> set[str]:
        return outermost(self.included)

    @property
    def depth(self) -> int:
        """How many folders up the copies reach."""
        return max(map(levels_up, self.included | self.written), default=0)

    def scan(self, blocks: Sequence[syntax.Block]) -> None:
        self._planned = {each.node for each in planned_nodes(blocks) if not each.is_absolute}
        for block in blocks:
            self._scan(block, "")
            if source := local_source(block):
                self._place_module(block, source)
        root = root_values(blocks, self._folder)
        for block in blocks:
            if block.name == "module" and "source" in block.attributes and not module_source(block):
                self._copy_chosen_modules(block, Follower(root))
        followed = FollowedFiles(self._folder, self.modules_in_place)
        followed.scan(root)
        self.included |= followed.included
        self.written |= followed.written
        self.notes = list(dict.fromkeys(self.notes + followed.notes))

    def _copy_chosen_modules(self, call: syntax.Block, follower: Follower) -> None:
        """For a source that is an expression."""
        for source in local_sources(call, follower):
            if not self._copy_module(call, source, ""):
                raise SourceError(
                    call.span,
                    f"Cannot convert a source that is an expression, since {source} needs something outside "
                    "the folder. Write the source as plain text.",
                )
        if any(INPUT in text or "*" in text for text in follower.texts(call.attributes["source"].value)):
            self.notes.append(
                f"{call.span.place}: a variable chooses this module. If a run chooses a local one that "
                "`include` lacks, add it there."
            )

    def _place_module(self, call: syntax.Block, source: str) -> None:
        """A copy keeps the module's relative path, and the original its absolute one."""
        path = called_path("", source)
        modules = list(with_callees(self._folder, path, set()))
        uses = (each for blocks in modules for each in planned_nodes(blocks))
        absolute = {each.is_absolute for each in uses if traversal(each.node) == PATH_MODULE}
        real = without_links(self._folder, path) if modules else path
        if False in absolute and real != path and not os.path.isabs(real):
            source = real if leaves(real) else f"./{real}"
            call.attributes["source"].value = syntax.Template(call.attributes["source"].value.span, [source])
        is_copied = self._copy_module(call, source, "", keeps_path=False in absolute)
        if absolute == {True} or not is_copied:
            self.modules_in_place.add(source)

    def _copy_module(self, call: syntax.Block, source: str, base: str, *, keeps_path: bool = False) -> bool:
        """With `keeps_path`, the copies may lie outside the stack's folder."""
        path = called_path(base, source)
        folder = self._folder / path
        if not folder.is_dir():
            raise SourceError(call.span, f"The module's folder {folder} does not exist.")
        if (path, keeps_path) not in self._modules:
            self._modules[path, keeps_path] = False
            is_plain = without_links(self._folder, path) == path
            contained = path != "." and (is_plain if keeps_path else not leaves(path))
            for block in module_blocks(folder):
                contained &= self._scan(block, path, keeps_path=keeps_path)
                if inner := local_source(block):
                    contained &= self._copy_module(block, inner, path, keeps_path=keeps_path)
            self._modules[path, keeps_path] = contained
            if contained:
                self.included.add(escape(path))
        return self._modules[path, keeps_path]

    def _scan(self, block: syntax.Block, base: str, *, keeps_path: bool = False) -> bool:
        """Returns whether all that the block reaches can be copied."""
        if block.name == "terraform":
            return True
        filename = block.attributes.get("filename")
        writes = block.name == "resource" and block.labels[:1] in WRITERS
        written = set(filename.walk()) if writes and filename else set()
        calls = [node for node in block.walk() if isinstance(node, syntax.FunctionCall) and node.operands]
        contained = True
        reached = list(self._reaches(block, base))
        if any(call.name == "fileset" for call in calls):
            # A path that is all unknown names the files that the block lists.
            reached = [entry for entry in reached if entry[1] != "*"] or reached
        for node, pattern in reached:
            is_copied = (keeps_path or node in self._planned) and ".tfstate" not in pattern
            is_out_of_reach = leaves(pattern) and not is_copied
            if is_out_of_reach and block.name == "variable":
                self._note(node, "this default leads out of the folder, and Terraform will run elsewhere")
            elif is_out_of_reach:
                contained = False
                _start_at_origin(node)
            elif node in written:
                self.written.add(pattern)
            elif not f"{pattern}/".startswith(f"{base}/") and (
                leaves(pattern) or exists(self._folder, pattern)
            ):
                self.included.add(pattern)
        for call in calls:
            if call.name == "abspath":
                path = call.operands[0]
                if _depends_on_input(path) and not (isinstance(path, syntax.Template) and _is_relative(path)):
                    call.operands[0] = AtOrigin(path.span, [path], may_be_absolute=True)
                else:
                    _start_at_origin(path)
        return contained

    def _reaches(self, block: syntax.Block, base: str) -> Iterator[tuple[syntax.Node, str]]:
        """Each `path.module` or relative path, with the pattern of the files that it may name."""
        seen: set[syntax.Node] = set()
        source = block.attributes.get("source") if block.name == "module" else None
        for node in block.walk():
            found: Iterable[tuple[syntax.Node, str]] = ()
            if isinstance(node, syntax.FunctionCall) and READS_A_PATH.fullmatch(node.name) and node.operands:
                found = self._read_paths(node, base)
            elif isinstance(node, syntax.FunctionCall) and node.name == "abspath":
                seen.update(node.walk())
            elif isinstance(node, syntax.Argument) and node is not source:
                found = self._named_paths(node, block)
            elif isinstance(node, syntax.CollectionItem) and isinstance(node.key, syntax.Template):
                found = self._existing(node.value) if NAMES_A_PATH.search(node.key.text or "") else ()
            elif isinstance(node, syntax.Template):
                found = self._interpolated_paths(node, base)
            elif isinstance(node, syntax.GetAttribute) and (root := _root(node, base)) is not None:
                found = [(node, join(root, "*"))]
            fresh = [(reaching, pattern) for reaching, pattern in found if reaching not in seen]
            seen.update(reaching for reaching, _ in fresh)
            yield from fresh

    def _read_paths(self, call: syntax.FunctionCall, base: str) -> Iterator[tuple[syntax.Node, str]]:
        path, *rest = call.operands
        if call.name == "fileset" and rest and (root := _root(path, base)) is not None:
            parts = rest[0].parts if isinstance(rest[0], syntax.Template) else rest
            wanted = "".join(part if isinstance(part, str) else "*" for part in parts)
            yield path, join(root, listing_pattern(wanted))
        elif isinstance(path, syntax.Template) and _is_relative(path):
            yield path, join("", _pattern(path.parts))

    def _interpolated_paths(self, template: syntax.Template, base: str) -> Iterator[tuple[syntax.Node, str]]:
        for position, part in enumerate(template.parts, 1):
            if not isinstance(part, str) and (root := _root(part, base)) is not None:
                rest = _pattern(template.parts[position:])
                # In a command the path ends at a space, but a file's name may hold one too.
                whole, word = (join(root, text.lstrip("/")) for text in (rest, _END_OF_PATH.split(rest)[0]))
                yield part, whole if exists(self._folder, whole) else word

    def _named_paths(
        self, attribute: syntax.Argument, block: syntax.Block
    ) -> Iterator[tuple[syntax.Node, str]]:
        """Strings that are likely to be paths, since nothing marks them as such."""
        name = block.labels[0] if block.name == "variable" and attribute.name == "default" else attribute.name
        value = attribute.value
        for node in (
            [element.value for element in value.elements] if isinstance(value, syntax.Tuple) else [value]
        ):
            if not isinstance(node, syntax.Template):
                continue
            if name in _COMMANDS:
                words = (
                    join("", word)
                    for word in _END_OF_PATH.split(_pattern(node.parts))
                    if word[:1] != "/" and "*" not in word
                )
                for word in (word for word in words if word != "*" and exists(self._folder, word)):
                    if leaves(word):
                        self._note(node, f"this command uses {word}, and Terraform will run elsewhere")
                    else:
                        yield node, word
            elif name == "filename" and block.labels[:1] in WRITERS and _is_relative(node):
                yield node, join("", _pattern(node.parts))
            elif NAMES_A_PATH.search(name) or (node.text and "." in node.text and self._is_file(node.text)):
                yield from self._existing(node)

    def _existing(self, node: syntax.Node) -> Iterator[tuple[syntax.Node, str]]:
        if isinstance(node, syntax.Template) and _is_relative(node) and "*" not in (node.text or ""):
            pattern = join("", _pattern(node.parts))
            if exists(self._folder, pattern):
                yield node, pattern

    def _is_file(self, path: str) -> bool:
        return not leaves(path) and os.path.isfile(self._folder / path)

    def _note(self, node: syntax.Node, problem: str) -> None:
        self.notes.append(f"{node.span.place}: {problem}. {ADVICE}")


def _root(node: syntax.Node, base: str) -> str | None:
    names = traversal(node)
    return base if names == PATH_MODULE else "" if names == ("path", "root") else None


def _depends_on_input(path: syntax.Node) -> bool:
    roots = {names[0] for names in references(path)}
    return "path" not in roots and bool(roots & {"var", "local", "each"})


def _is_relative(template: syntax.Template) -> bool:
    first = template.parts[0] if template.parts else None
    return isinstance(first, str) and is_relative(first)


def _pattern(parts: Sequence[str | syntax.Node]) -> str:
    texts = [escape(part) if isinstance(part, str) else "*" for part in parts]
    return re.sub(r"\*+", "*", "".join(texts))


def _start_at_origin(node: syntax.Node) -> None:
    if isinstance(node, syntax.Template) and _is_relative(node):
        node.parts = [origin_at(node), f"/{node.parts[0]}", *node.parts[1:]]
    for part in node.walk():
        if isinstance(part, syntax.GetAttribute) and _root(part, "") is not None:
            part.name = "cwd"
