"""Puts a whole configuration together as one Python app."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.convert.expressions.scope import Scope
from cloudres_cdktf.adopt.convert.expressions.values import Translation, api, reference
from cloudres_cdktf.adopt.convert.files.environments import Environments, shared_states
from cloudres_cdktf.adopt.convert.files.finding import Files
from cloudres_cdktf.adopt.convert.files.origin import Origin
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
from cloudres_cdktf.adopt.convert.write.package import STACK, PackageWriter, Part, StatementGroup, name_parts
from cloudres_cdktf.adopt.convert.write.program import one_file
from cloudres_cdktf.adopt.writer import format_source, names_read
from cloudres_cdktf.config.app_command import RUNNER
from cloudres_cdktf.config.files.carried_files import SELECTED_WORKSPACE
from cloudres_cdktf.config.files.module_files import configuration_files
from cloudres_cdktf.config.project import ModuleEntry, Project
from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.modules import loaded_files
from cloudres_cdktf.hcl_syntax import SourceError, syntax
from cloudres_cdktf.schema.model import STRING

_FILES = py.Name("source_folder")
_RUN_VALUES = (("path", "module"), ("path", "root"), ("terraform", "workspace"))
_FUNCTIONS = ("expression", "dynamic", "dynamic_items", "for_list", "for_map", "splat", "collect")
_RESERVED = ("scope", STACK, *_FUNCTIONS, _FILES.name, *map("_".join, _RUN_VALUES))
_DECLARED_ROOTS = ("var", "local", "data", "ephemeral", "action", "module")
_LONGEST_FILE = 1000


@attrs.frozen
class Conversion:
    """The Python that a configuration was turned into, with notes on what is left to do."""

    source: str
    """The module that has the stack."""
    notes: Sequence[str]
    """What the user has still to do or check."""
    unlisted_modules: Sequence[ModuleEntry] = ()
    """Those that would be called through a class if cdktf.json listed them."""
    environments: Mapping[str, Mapping[str, Any]] = attrs.Factory(dict)
    """For cdktf.json."""
    files: Mapping[Path, str] = attrs.Factory(dict)
    """What to save: that module, and the rest of its package."""


def convert(
    documents: Sequence[Document],
    origin: Origin,
    *,
    stack: str,
    project: Project | None,
    destination: Path | None,
    split: bool = False,
) -> Conversion:
    """`destination` is the file that the app will be, or with `split` its package. Its paths start there.

    Variables come first and outputs last. A comment inside an expression that stays Terraform code moves
    above it, and those of the `terraform` block go to the top. The forms of HCL become these:

    - A provider's block is its generated class, with structs for nested blocks. `lifecycle`, `provisioner`
      and `connection` are dicts with Terraform's keys.
    - `count`, `for_each` and `dynamic` are `TerraformCount`, `TerraformIterator`, and `dynamic` or
      `dynamic_items`. Loops, splats and `try` are `for_list`, `for_map`, `splat`, `collect` and `try_`. One
      that holds another gets a `def`, which keeps mypy quick.
    - A local, s3, gcs, azurerm, pg or http backend with its usual options is its class, as is a remote
      state of one. Any other, `cloud` and partial configuration included, is written with overrides.
    - Of two blocks with one name, such as `var.web` and `aws_instance.web`, one gets a longer id, and
      `logical_id=` keeps its address.
    - Operators are Python's where they mean the same, and otherwise `Op`. Conditionals and functions are
      `Fn`, and an index that Python might read differently is `Fn.lookup_nested`.
    - A template with directives is a string that keeps them. Any other expression is `expression("...")`.
    - A constant gets the type that the provider wants, so `port = "80"` is `port=80`. An attribute that
      only the provider sets is left out with a note. A heredoc keeps CRLF line ends, as in Terraform.

    The path given to a function such as `file` is followed through locals, defaults, `.tfvars` files,
    collections, loops and the inputs of local modules. Any other string counts as a path if it names
    something in the folder, and its argument has a name such as `source`, or it has a file extension, or it
    is a word of a `command`, or it is the input of a module that cannot be read.
    """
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
    parts = name_parts((document.name for document in documents), app.names) if split else {}
    groups = app.groups(parts, bindings)
    _add_remaining_comments(files, groups)
    root = project.directory if project else Path.cwd()
    destination = destination or root / "main.py"
    home = destination if split else destination.parent
    folder = Path(os.path.relpath(origin.folder.resolve(), home.resolve()))
    if split:
        texts = {home / name: text for name, text in PackageWriter(groups, app.names).files(stack, folder)}
    else:
        texts = {destination: one_file([group.statements for group in groups], stack, folder)}
    texts = {file: format_source(text, file) for file, text in texts.items()}
    notes = list(app.notes())
    if not split and documents[1:] and (lines := texts[destination].count("\n")) > _LONGEST_FILE:
        notes.append(f"The app has {lines:,} lines. For a module for each source file, convert with --split.")
    if split:
        package = os.path.relpath(home.resolve(), root.resolve()).replace(os.sep, ".")
        command = f"python {RUNNER} -m {package}"
        notes.append(f'Import the stack from {package} in your app, or set "app" to `{command}`.')
    environments = app.environments(root)
    notes += shared_states(environments)
    return Conversion(next(iter(texts.values())), notes, modules.unlisted, environments, texts)


class _App:
    def __init__(
        self, blocks: Sequence[syntax.Block], providers: Providers, modules: ModuleClasses, origin: Origin
    ) -> None:
        self._blocks = blocks
        self._settings_blocks = [block for block in blocks if block.name == "terraform"]
        self._providers = providers
        self._origin = origin
        self._files = Files(origin.folder, with_variable_files=origin.has_state)
        self._files.scan(blocks)
        if origin.workspace != DEFAULT_WORKSPACE:
            self._files.written.add(SELECTED_WORKSPACE)
        self._notes: list[str] = []
        self.names = py.Names(_RESERVED)
        self._elements: dict[Address, Declared] = declare(blocks, providers, self.names)
        for element in self._elements.values():
            if element.kind == "module":
                element.binding = modules.find(element.block)

    def groups(self, parts: Mapping[str, Part], bindings: Bindings) -> list[StatementGroup]:
        origin = Translation(py.Dotted(_FILES, "origin"), STRING, True)
        known: dict[Address, Translation] = {
            names: reference(py.Call(api("_".join(names))), STRING) for names in _RUN_VALUES
        }
        scope = Scope(self._elements, self.names, {}, known, origin=origin, notes=self._notes)
        constructs = Constructs(scope, self._providers, bindings, self._module_source)
        groups = []
        for element in in_order(self._elements):
            span = element.item.span
            # A provider that has no block belongs to no file.
            part = parts.get(span.source.name) if span.text else None
            try:
                groups.append(StatementGroup(constructs.statements(element), part, span.start))
            except SourceError as problem:
                scope.problems.append(problem)
        if scope.problems:
            raise CloudresError("\n".join(dict.fromkeys(map(str, scope.problems))))
        read = names_read([group.statements for group in groups])
        opening = [list(self._settings()), list(self._source_folder(_FILES.name in read))]
        return [*(StatementGroup(statements) for statements in opening if statements), *groups]

    def environments(self, project: Path) -> dict[str, dict[str, Any]]:
        if not self._origin.has_state:
            return {}
        reads_workspace = any(("terraform", "workspace") in references(block) for block in self._blocks)
        return Environments(
            self._origin, settings.backend_of(self._settings_blocks), reads_workspace, project
        ).entries()

    def notes(self) -> Iterator[str]:
        if self._providers.missing:
            yield f"The app needs bindings that the project lacks. Run: {self._providers.command}"
        addresses = {address_in(names) for block in self._blocks for names in references(block)}
        # `local.other` may also name a configuration of the provider `local`.
        declared = {address[address[0] == "provider" :] for address in self._elements}
        undeclared = [a for a in addresses - declared if a[0] in _DECLARED_ROOTS and len(a) > 1]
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
        backend = settings.backend_of(self._settings_blocks)
        is_open = backend and backend.labels == ("local",) and "path" not in backend.attributes
        if is_open and (state := self._origin.initialized_state):
            yield f"Without --env, the app uses {state}, the state that {folder} was last initialized with."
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
        if self._files.depth:
            yield py.Statement(settings.folder_depth(self._files.depth))
        declared = {address[1] for address in self._elements if address[0] == "provider"}
        yield from map(py.Statement, settings.requirements(self._settings_blocks, self._providers, declared))
        backend = settings.backend_of(self._settings_blocks)
        if backend and backend.labels != ("local",):
            yield py.Statement(settings.other_backend(backend))
        elif local := settings.local_backend(backend, self._origin):
            yield py.Statement(local)

    def _source_folder(self, is_used: bool) -> Iterator[py.Statement]:
        lists = {"include": self._files.patterns, "written": self._files.written}
        keywords = {name: py.data(sorted(patterns)) for name, patterns in lists.items() if patterns}
        if keywords or is_used:
            taken = {element.id for element in self._elements.values()}
            id_ = py.Names(taken).claim("files")
            call = py.Call(
                api("SourceFolder"), [py.Name("self"), py.text(id_)], {"path": settings.FOLDER, **keywords}
            )
            yield py.Statement(call, _FILES.name)

    def _module_source(self, source: str) -> py.Code:
        if source in self._files.modules_in_place:
            return py.Call(py.Dotted(_FILES, "path_to"), [py.text(source)])
        return py.text(source)


def _add_remaining_comments(files: Sequence[syntax.Block], groups: Sequence[StatementGroup]) -> None:
    """Comments that belong to no construct, such as those of the `terraform` block, go first."""
    held = held_lines(statement.value for group in groups for statement in group.statements)
    firsts = {group.part.file: group for group in sorted(groups, key=lambda g: -g.position) if group.part}
    remaining: dict[StatementGroup, list[str]] = {}
    for source in (file.span.source for file in files if groups):
        if lines := missing((line for comment in source.comments for line in lines_of(comment)), held):
            remaining.setdefault(firsts.get(source.name, groups[0]), []).extend(lines)
    for group, lines in remaining.items():
        first = group.statements[0]
        group.statements[0] = attrs.evolve(first, value=py.Commented(first.value, lines))
