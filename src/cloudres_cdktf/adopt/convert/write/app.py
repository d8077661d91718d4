"""Puts a whole configuration together as one Python app."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.convert.expressions.scope import Scope
from cloudres_cdktf.adopt.convert.expressions.values import Translation, api, reference
from cloudres_cdktf.adopt.convert.files.finding import Files
from cloudres_cdktf.adopt.convert.source.comments import held_lines, lines_of, missing
from cloudres_cdktf.adopt.convert.source.configuration import Document, top_level_blocks
from cloudres_cdktf.adopt.convert.source.elements import (
    Address,
    Declared,
    address_in,
    check_headers,
    declare,
    in_order,
)
from cloudres_cdktf.adopt.convert.source.modules import ModuleClasses
from cloudres_cdktf.adopt.convert.source.providers import Providers
from cloudres_cdktf.adopt.convert.source.verbatim import references
from cloudres_cdktf.adopt.convert.write import settings
from cloudres_cdktf.adopt.convert.write.constructs import Constructs
from cloudres_cdktf.adopt.printer import Printer
from cloudres_cdktf.adopt.writer import format_source, names_read, print_groups
from cloudres_cdktf.config.carried_files import SELECTED_WORKSPACE
from cloudres_cdktf.config.module_files import configuration_files
from cloudres_cdktf.config.project import ModuleEntry, Project
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.modules import loaded_files
from cloudres_cdktf.hcl_syntax import read_text, syntax
from cloudres_cdktf.schema.model import STRING

_FOLDER = py.Name("SOURCE")
_FILES = py.Name("source_folder")
_CONTEXT: list[tuple[str, ...]] = [("path", "module"), ("path", "root"), ("terraform", "workspace")]
_FUNCTIONS = ("expression", "dynamic", "dynamic_items", "for_list", "for_map", "splat", "collect")
_RESERVED = ("scope", *_FUNCTIONS, _FILES.name, *map("_".join, _CONTEXT))
_DECLARED_ROOTS = ("var", "local", "data", "ephemeral", "module")

_APP = """\
{imports}

{constants}


class {name}({base}):
    def __init__(self, scope: {construct}, id: str) -> None:
        super().__init__(scope, id)

{body}


if __name__ == "__main__":
    app = {app}()
    {name}(app, {stack})
    app.synth()
"""


@attrs.frozen
class Conversion:
    source: str
    notes: Sequence[str]
    """What the user has still to do or check."""
    unlisted_modules: Sequence[ModuleEntry] = ()
    """Those that would be called through a class if cdktf.json listed them."""


@attrs.frozen
class Origin:
    folder: Path
    """Where Terraform ran the configuration."""
    has_state: bool = True
    """Whether the state and the variable files in that folder are this configuration's."""

    @property
    def workspace(self) -> str:
        """The one that is selected there."""
        file = self.folder / SELECTED_WORKSPACE
        return (self.has_state and file.is_file() and read_text(file).strip()) or DEFAULT_WORKSPACE


def convert(
    documents: Sequence[Document],
    origin: Origin,
    *,
    stack: str,
    project: Project | None,
    destination: Path | None,
) -> Conversion:
    """`destination` is the file that the app will be, which its paths start from."""
    outline = top_level_blocks([document.outline() for document in documents])
    check_headers(outline)
    bindings = Bindings(project)
    providers = Providers(outline, bindings, origin.folder)
    files = [document.read(providers.body) for document in documents]
    blocks = top_level_blocks(files)
    check_headers(blocks)
    if not blocks:
        raise CloudresError(f"There is nothing to convert in {documents[0].name}.")
    modules = ModuleClasses(project, bindings, origin.folder)
    app = _App(blocks, providers, modules, origin)
    groups = app.groups()
    groups = _with_remaining_comments(files, groups)
    home = destination.parent if destination else project.directory if project else Path.cwd()
    source = _source(groups, stack, Path(os.path.relpath(origin.folder.resolve(), home.resolve())))
    return Conversion(format_source(source, destination), list(app.notes()), modules.unlisted)


class _App:
    def __init__(
        self, blocks: Sequence[syntax.Block], providers: Providers, modules: ModuleClasses, origin: Origin
    ) -> None:
        self._blocks = blocks
        self._providers = providers
        self._origin = origin
        self._files = Files(origin.folder, with_variable_files=origin.has_state)
        self._files.scan(blocks)
        if origin.workspace != DEFAULT_WORKSPACE:
            self._files.written.add(SELECTED_WORKSPACE)
        self._notes: list[str] = []
        self._names = py.Names(_RESERVED)
        self._elements: dict[Address, Declared] = declare(blocks, providers, self._names)
        for element in self._elements.values():
            if element.kind == "module":
                element.binding = modules.find(element.block)

    def groups(self) -> list[list[py.Statement]]:
        origin = Translation(py.Dotted(_FILES, "origin"), STRING, True)
        known = {names: reference(py.Name("_".join(names))) for names in _CONTEXT}
        scope = Scope(self._elements, self._names, {}, known, origin=origin, notes=self._notes)
        constructs = Constructs(scope, self._providers, self._module_source)
        groups = [constructs.statements(element) for element in in_order(self._elements)]
        read = names_read(groups)
        context = [
            py.Statement(py.Call(api("expression"), [py.text(".".join(names))]), "_".join(names))
            for names in _CONTEXT
            if "_".join(names) in read
        ]
        opening = [list(self._settings()), [*self._source_folder(_FILES.name in read), *context]]
        return [group for group in (*opening, *groups) if group]

    def notes(self) -> Iterator[str]:
        if self._providers.missing:
            yield f"The app needs bindings that the project lacks. Run: {self._providers.command}"
        addresses = {address_in(names) for block in self._blocks for names in references(block)}
        undeclared = [a for a in addresses - self._elements.keys() if a[0] in _DECLARED_ROOTS and len(a) > 1]
        if undeclared:
            listed = ", ".join(sorted(map(".".join, undeclared)))
            yield f"These are used but not declared here, and were kept as they are: {listed}."
        yield from self._providers.mismatches()
        yield from self._files.notes
        yield from dict.fromkeys(self._notes)
        folder, workspace = self._origin.folder, self._origin.workspace
        if workspace != DEFAULT_WORKSPACE:
            yield (
                f"The workspace {workspace} is selected in {folder}, and the stack starts with that choice. "
                f"On another machine, pass --workspace {workspace}."
            )
        unread = set(configuration_files(folder)).difference(loaded_files(folder))
        left_out = sorted(file.name for file in unread if ".tofu" in file.suffixes)
        if self._origin.has_state and left_out:
            yield (
                f"Left out {', '.join(left_out)}, which only OpenTofu reads. If you deploy with OpenTofu, "
                "convert again with TERRAFORM_BINARY_NAME=tofu."
            )
        if self._origin.has_state and (lock := folder / ".terraform.lock.hcl").exists():
            yield f"To keep the providers' versions, copy {lock} into the stack's folder after a synth."

    def _settings(self) -> Iterator[py.Statement]:
        blocks = [block for block in self._blocks if block.name == "terraform"]
        declared = {address[1] for address in self._elements if address[0] == "provider"}
        yield from map(py.Statement, settings.requirements(blocks, self._providers, declared))
        backend, folder = settings.backend_of(blocks), self._origin.folder
        workspaces = self._origin.has_state and (folder / settings.WORKSPACES).is_dir()
        if backend and backend.labels != ("local",):
            yield py.Statement(settings.other_backend(backend))
        elif backend or workspaces or (self._origin.has_state and (folder / settings.STATE_FILE).exists()):
            yield py.Statement(settings.local_backend(backend, _in_folder, workspaces))

    def _source_folder(self, is_used: bool) -> Iterator[py.Statement]:
        lists = {"include": self._files.patterns, "written": self._files.written}
        keywords = {name: py.data(sorted(patterns)) for name, patterns in lists.items() if patterns}
        if keywords or is_used:
            taken = {element.id for element in self._elements.values()}
            id_ = py.Names(taken).claim("files")
            call = py.Call(
                api("SourceFolder"), [py.Name("self"), py.text(id_)], {"path": _FOLDER, **keywords}
            )
            yield py.Statement(call, _FILES.name)

    def _module_source(self, source: str) -> py.Code:
        if source in self._files.modules_in_place:
            return py.Call(py.Dotted(_FILES, "path_to"), [py.text(source)])
        return py.text(source)


def _in_folder(path: str) -> py.Code:
    if os.path.isabs(path):
        return py.text(path)
    return py.Call(py.Name("str"), [py.Infix("/", [_FOLDER, py.text(path)])])


def _with_remaining_comments(
    files: Sequence[syntax.Block], groups: list[list[py.Statement]]
) -> list[list[py.Statement]]:
    """Comments that belong to no construct, such as those of the `terraform` block, go first."""
    held = held_lines(statement.value for group in groups for statement in group)
    lines = missing((line for file in files for c in file.span.source.comments for line in lines_of(c)), held)
    if not (lines and groups):
        return groups
    (first, *others), *rest = groups
    return [[attrs.evolve(first, value=py.Commented(first.value, lines)), *others], *rest]


def _source(groups: Sequence[Sequence[py.Statement]], stack: str, folder: Path) -> str:
    name = py.class_name(stack).removesuffix("Stack") + "Stack"
    name = "ConvertedStack" if name in ("Stack", "TerraformStack") else name
    printer = Printer([name])
    fixed = {
        "base": api("TerraformStack"),
        "app": api("App"),
        "construct": api("Construct"),
        "stack": py.text(stack),
    }
    texts = {key: printer.expression(code) for key, code in fixed.items()}
    constants = ""
    if _FOLDER.name in names_read(groups):
        here: py.Code = py.Call(py.Symbol("pathlib", "Path"), [py.Name("__file__")])
        here = py.Dotted(py.Call(py.Dotted(here, "resolve")), "parent")
        for _ in range(folder.parts.count("..")):
            here = py.Dotted(here, "parent")
        if below := "/".join(part for part in folder.parts if part != ".."):
            here = py.Infix("/", [here, py.text(below)])
        constants = printer.statement(py.Statement(here, _FOLDER.name))
    body = print_groups(printer, groups, " " * 8)
    return _APP.format(
        imports="\n".join(printer.imports()), constants=constants, name=name, body=body, **texts
    )
