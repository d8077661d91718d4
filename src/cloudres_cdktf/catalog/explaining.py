"""What a type or one of its blocks takes and gives. Descriptions come from the stub beside its module."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import attrs

from cloudres_cdktf.catalog.examples import smallest_call
from cloudres_cdktf.catalog.listing import CatalogEntry, all_entries, under_its_stable_name
from cloudres_cdktf.catalog.searching import ranked
from cloudres_cdktf.codegen.docstrings import docs_link
from cloudres_cdktf.codegen.source import read_declaration
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.declaration import Declaration, Member
from cloudres_cdktf.schema.model import Body, Type

_SCALARS = {"string": "str", "number": "float", "bool": "bool", "dynamic": "Any"}


@attrs.frozen
class ExplainedField:
    """An argument or a result, under its Python name."""

    name: str
    type: str
    """As Python writes it. An argument also takes a reference of that type."""
    required: bool = False
    description: str = ""


@attrs.frozen
class Explanation:
    """The arguments and results of a type, or of one of its blocks."""

    entry: CatalogEntry
    block: str
    """The dotted path of the block, or nothing."""
    link: str
    """The page for the version of the bindings. It is empty for what no public registry holds."""
    arguments: tuple[ExplainedField, ...]
    """The required ones come first."""
    results: tuple[ExplainedField, ...]
    """What can be read and not set."""
    example: str
    """The import and a call that gives only what is required, with placeholders as values."""


def explain_type(name: str, directory: Path | str = ".") -> Explanation:
    """`name` is `TYPE[.BLOCK...]`, where the type is as `search_types` names it, or its class's name."""
    entry, steps = _find(name, all_entries(directory))
    entry, declaration = under_its_stable_name(entry), read_declaration(entry.file)
    path = list(_follow(declaration, entry.name, steps))
    body = (path[-1].field.type.innermost_body if path else None) or declaration.body
    described = _descriptions(entry.file, _stub_classes(declaration, body))
    arguments = [] if path else list(_where_in_azure(declaration))
    results = [] if path else [ExplainedField(output, "Any") for output in declaration.outputs]
    for member in _members(declaration, body):
        field = member.field
        type_ = _python_type(declaration, (field.single and field.type.element) or field.type)
        required = field.required and member in declaration.members(body)
        explained = ExplainedField(member.name, type_, required, described.get(member.name, ""))
        (arguments if field.settable else results).append(explained)
    return Explanation(
        entry,
        ".".join(member.name for member in path),
        docs_link(declaration),
        tuple(sorted(arguments, key=lambda each: not each.required)),
        tuple(results),
        f"{entry.import_line}\n\n{smallest_call(declaration, entry.class_name, path)}",
    )


def _find(name: str, entries: Sequence[CatalogEntry]) -> tuple[CatalogEntry, list[str]]:
    """An Azure type has dots of its own, so the longest start that names a type is taken."""
    known: dict[str, list[CatalogEntry]] = {}
    for entry in entries:
        for key in {entry.name, entry.type, entry.class_name.rstrip("A"), entry.class_name}:
            known.setdefault(key.lower(), []).append(entry)
    steps = name.split(".")
    for count in range(len(steps), 0, -1):
        start = ".".join(steps[:count]).lower()
        if found := known.get(start):
            found = [entry for entry in found if entry.name.lower() == start] or found
            if len(found) > 1:
                names = ", ".join(sorted(entry.name for entry in found))
                raise CloudresError(f"{name} could be any of {names}. Name one of them.")
            return found[0], steps[count:]
    close = ranked(name, entries) or ranked(steps[0], entries)
    guess = f" Did you mean `{close[0].name}`?" if close else ""
    raise CloudresError(
        f"No bindings have the type {name!r}.{guess} `cloudres search WORDS` finds types, and "
        "`cloudres provider add` and `cloudres azure add` bring more."
    )


def _follow(declaration: Declaration, name: str, steps: Sequence[str]) -> Iterator[Member]:
    body = declaration.body
    for step in steps:
        blocks = {
            spelling: (member, inner)
            for member in _members(declaration, body)
            if (inner := member.field.type.innermost_body)
            for spelling in (member.field.name, member.name)
        }
        if step not in blocks:
            raise CloudresError(f"{name} has no block {step!r}. {suggestion(step, blocks)}")
        (member, body), name = blocks[step], f"{name}.{step}"
        yield member


def _members(declaration: Declaration, body: Body) -> list[Member]:
    """Of an object of several kinds, those of every kind."""
    found: dict[str, Member] = {}
    for each in (body, *(body.variants or {}).values()):
        for member in declaration.members(each):
            found.setdefault(member.name, member)
    return list(found.values())


def _python_type(declaration: Declaration, type_: Type) -> str:
    if type_.limits and type_.limits.choices:
        return " | ".join([*(f'"{each}"' for each in type_.limits.choices), *["str"] * type_.limits.open])
    if type_.body:
        return declaration.struct_name(type_.body)
    if type_.element:
        element = _python_type(declaration, type_.element)
        return f"dict[str, {element}]" if type_.kind == "map" else f"list[{element}]"
    return _SCALARS.get(type_.kind, "list[Any]")


def _where_in_azure(declaration: Declaration) -> Iterator[ExplainedField]:
    """The keywords that an Azure class has beside the fields of its request."""
    if not isinstance(declaration, ArmDeclaration):
        return
    api = declaration.api
    parent = f"The {api.parent_type or 'scope'} that it is in: a construct or a resource ID."
    yield ExplainedField("parent", "str | Construct", api.needs_parent, parent)
    if api.may_be_in_group:
        yield from (ExplainedField(f"resource_group_{part}", "str") for part in ("name", "id"))
    if api.tags:
        yield ExplainedField("tags", "dict[str, str]")
    if api.identity:
        yield ExplainedField("identity", "ManagedServiceIdentity", api.identity == "required")


def _stub_classes(declaration: Declaration, body: Body) -> list[str]:
    if body is declaration.body:
        return [declaration.class_name, "_Members"]
    return [declaration.struct_name(body) + suffix for suffix in ("", "OutputReference")]


def _descriptions(module: Path, classes: Sequence[str]) -> Mapping[str, str]:
    """Only these classes are parsed, since a stub may have megabytes."""
    stub = module.with_suffix(".pyi")
    text = stub.read_text(encoding="utf-8") if stub.exists() else ""
    found: dict[str, str] = {}
    for source in re.findall(rf"^class (?:{'|'.join(classes)})\b.*\n(?:(?: .*)?\n)*", text, re.MULTILINE):
        (definition,) = ast.parse(source).body
        assert isinstance(definition, ast.ClassDef)
        for node, following in pairwise([*definition.body, None]):
            match node, following:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(description))):
                    found[name] = description
                case ast.FunctionDef(name) as function, _ if description := ast.get_docstring(function) or "":
                    found[name] = description
                    found.update(re.findall(r"^:param (\w+): (.*)", description, re.MULTILINE))
    return {name: " ".join(description.split()) for name, description in found.items()}
