"""The text of `.pyi` files: what `bind` builds at run time, written out for editors and type checkers."""

from __future__ import annotations

import keyword
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cloudres_cdktf.codegen.docstrings import describe, docs_link, docstring, parameters, plain
from cloudres_cdktf.codegen.hints import ANY, IMPORTS, Hints, stored_collection
from cloudres_cdktf.codegen.source import HEADER, quote
from cloudres_cdktf.schema.declaration import Declaration, Helper, Member
from cloudres_cdktf.schema.model import WITHOUT_ATTRIBUTES, Body, Function

Lines = Iterator[str]

IN_CLASS = "    "
_IN_METHOD = "        "
OVERLOAD = "    @_typing.overload"
_IDENTITY = "_Identity"


class Keyword(NamedTuple):
    name: str
    hint: str
    required: bool = False
    description: str = ""


def _meta(**hints: str) -> list[Keyword]:
    return [Keyword(name, f"_t.{hint} | None") for name, hint in hints.items()]


_REPETITION = _meta(count="Count", depends_on="DependsOn", for_each="ForEach")
_PLACEMENT = _meta(lifecycle="Lifecycle", provider="TerraformProvider")
_PROVISIONING = _meta(connection="Connection", provisioners="Provisioners")
# CDKTF's data sources have these keywords, but Terraform refuses any value for them.
_NO_PROVISIONING = [Keyword(each.name, "None") for each in _PROVISIONING]

KINDS = {
    "resource": ("Resource", "resource", _REPETITION + _PLACEMENT + _PROVISIONING),
    "data": ("DataSource", "data source", _REPETITION + _PLACEMENT + _NO_PROVISIONING),
    "ephemeral": ("EphemeralResource", "ephemeral resource", _REPETITION + _PLACEMENT),
    "action": ("Action", "action", _meta(count="Count", for_each="ForEach", provider="TerraformProvider")),
    "provider": (
        "Provider",
        "provider",
        [Keyword("alias", "_b.str | None"), Keyword("version_constraint", "_b.str | None")],
    ),
    "module": (
        "Module",
        "module",
        [
            *_REPETITION,
            *_meta(providers="ModuleProviders"),
            Keyword("skip_asset_creation_from_local_modules", "_b.bool | None"),
            Keyword("source", "_b.str | None"),
        ],
    ),
}


class StubWriter:
    """Names come from the declaration, as the runtime's do. Descriptions come from the schema."""

    def __init__(self, declaration: Declaration, schema: Body, structs: Mapping[str, Body]) -> None:
        self._declaration = declaration
        self._hints = Hints(declaration)
        self._schema = schema
        self._link = docs_link(declaration)
        self._keywords: dict[Body, list[Keyword]] = {}
        self._schemas = {declaration.body: schema} | {
            declaration.struct_body(name): body for name, body in structs.items()
        }

    def text(self, functions: Mapping[str, Function], outputs: Mapping[str, str]) -> str:
        declaration = self._declaration
        lines = [HEADER + IMPORTS]
        if declaration.lookup:
            lines.append("from .{} import {} as _Lookup\n".format(*declaration.lookup))
        lines += self._element(outputs)
        lines += self._struct(declaration.config_name, declaration.body, KINDS[declaration.kind][2])
        if declaration.identity:
            lines += self._typed_dict(_IDENTITY, declaration.identity)
        if declaration.functions:
            lines += self._functions(functions)
        for name in declaration.struct_names:
            body = declaration.struct_body(name)
            lines += self._struct(name, body)
            lines += self._typed_dict(declaration.dict_names[name], body)
        for helper, name in declaration.helper_names.items():
            if helper.struct not in declaration.aliases:
                lines += self._helper(name, helper)
        lines += self._aliases()
        if not any("_typing." in line for line in lines):
            lines[0] = lines[0].replace("import typing_extensions as _typing\n", "")
        return "\n".join(lines).rstrip("\n") + "\n"

    def _element(self, outputs: Mapping[str, str]) -> Lines:
        declaration, body = self._declaration, self._declaration.body
        base, noun, meta = KINDS[declaration.kind]
        summary = f"The `{plain(declaration.type)}` {noun}." + " Deprecated." * body.deprecated
        paragraphs = [summary, plain(self._schema.description), self._link]
        yield f"class {declaration.class_name}(_t.{base}):"
        yield from docstring(paragraphs, IN_CLASS)
        keywords = self._keywords_of(body)
        scope, id_ = (
            f"{name}_" if any(each.name == name for each in keywords) else name for name in ("scope", "id")
        )
        positional = f"{scope}: _t.Construct, {id_}: _b.str"
        if any(each.name in (scope, id_) for each in keywords):
            positional = "_scope: _t.Construct, _id: _b.str, /"
        if declaration.kind != "provider" and "logical_id" not in body.fields:
            meta = [*meta, Keyword("logical_id", "_b.str | None")]
        # With an overload for the config struct, type checkers would not name a missing keyword.
        yield from method_lines("__init__", f"self, {positional}", keywords + meta, paragraphs)
        if declaration.lookup:
            yield "    @_b.classmethod"
            yield (
                "    def get(cls, scope: _t.Construct, id: _b.str, resource_id: _t.Str | _t.Num, *, "
                "provider: _t.TerraformProvider | None = None) -> _Lookup:"
            )
            yield from docstring(
                ["Reads an existing one through the data source, without managing it."], _IN_METHOD
            )
        if declaration.identity:
            yield (
                "    def import_from(self, id: _t.Str | None = None, "
                "provider: _t.TerraformProvider | None = None, "
                f"*, key: _t.Key | None = None, for_each: {ANY} = None, identity: {_IDENTITY} | None = None) "
                "-> None: ...  # type: ignore[override, unused-ignore]"
            )
        if declaration.functions:
            yield from property_lines("functions", "_Functions", "The functions that the provider defines.")
        yield from self._members(body, gives_inputs=declaration.kind in WITHOUT_ATTRIBUTES)
        for name, output in declaration.outputs.items():
            yield from property_lines(name, ANY, plain(outputs[output]))
        yield ""

    def _members(self, body: Body, *, gives_inputs: bool = False) -> Lines:
        hints = self._hints
        for member in self._declaration.members(body):
            field, name = member.field, member.name
            if gives_inputs:
                hint = hints.stored(field, optional=not field.required)
            else:
                hint = hints.reference(field)
            description = self._describe(body, member)
            yield from property_lines(name, hint, description)
            if not field.settable:
                continue
            accepted = hints.accepted(field)
            yield f"    @{name}.setter\n    def {name}(self, value: {accepted}) -> None: ..."
            yield from property_lines(member.input_name, hints.stored(field))
            if not field.required:
                yield f"    def {member.reset_name}(self) -> None: ..."
            if not gives_inputs and (inner := field.type.innermost_body):
                yield from self._put(member, inner, accepted)

    def _put(self, member: Member, body: Body, accepted: str) -> Lines:
        keywords = self._keywords_of(body)
        positional_only = ""
        if member.field.single:
            yield OVERLOAD
            yield from method_lines(member.put_name, "self", keywords)
            yield OVERLOAD
            positional_only = ", /" if "value" in (each.name for each in keywords) else ""
        yield f"    def {member.put_name}(self, value: {accepted}{positional_only}) -> None: ..."

    def _struct(self, name: str, body: Body, meta: Sequence[Keyword] = ()) -> Lines:
        yield f"@_attrs.frozen(init=False)\nclass {name}(_t.Struct):"
        yield from self._summary(body)
        for member in self._settable(body):
            yield f"    {member.name}: {self._hints.stored(member.field, optional=not member.field.required)}"
            yield from docstring([self._describe(body, member)], IN_CLASS)
        for each in meta:
            yield f"    {each.name}: {each.hint}"
        yield from method_lines("__init__", "self", [*self._keywords_of(body), *meta])
        yield ""

    def _summary(self, body: Body) -> list[str]:
        description = "" if body is self._declaration.body else plain(self._schemas[body].description)
        summary = description or f"Values of `{plain(self._declaration.type)}`."
        return docstring([summary, self._link], IN_CLASS)

    def _typed_dict(self, name: str, body: Body) -> Lines:
        keys, descriptions = {}, {}
        is_described = body in self._schemas
        for member in self._settable(body):
            hint = self._hints.accepted(member.field)
            # With two spellings, neither one is required.
            if member.field.required and member.name == member.field.name:
                hint = f"_typing.Required[{hint}]"
            keys[member.field.name or member.name] = keys[member.name] = hint
            descriptions[member.name] = self._describe(body, member) if is_described else ""
        if all(map(_is_attribute_name, keys)):
            yield f"class {name}(_typing.TypedDict, total=False):"
            yield from self._summary(body) if is_described else ["    ..."] * (not keys)
            for key, hint in keys.items():
                yield f"    {key}: {hint}"
                yield from docstring([descriptions.get(key, "")], IN_CLASS)
        else:
            yield f'{name} = _typing.TypedDict("{name}", {{'
            yield from (f"    {quote(key)}: {hint}," for key, hint in keys.items())
            yield "}, total=False)"
        yield ""

    def _helper(self, name: str, helper: Helper) -> Lines:
        struct, nesting = helper.struct, helper.nesting
        stored = struct
        for kind in reversed(nesting):
            stored = stored_collection(kind, stored)
        values = f"{stored}, {self._hints.accepted_objects(struct, nesting)}"
        if nesting:
            item = self._declaration.helper_names[Helper(struct, nesting[1:])]
            yield f"class {name}(_t.{nesting[0].title()}Of[{item}, {values}]): ..."
        else:
            body = self._declaration.struct_body(struct)
            yield f"class {name}(_t.ReferenceTo[{values}]):" + " ..." * (not body.fields)
            yield from self._members(body)
        yield ""

    def _functions(self, schemas: Mapping[str, Function]) -> Lines:
        yield "class _Functions:"
        for name, function in self._declaration.functions.items():
            declared = [*filter(None, (*function.parameters, function.variadic))]
            arguments = [f"{each.name}: {self._hints.accepted_type(each.type)}" for each in declared]
            if function.variadic:
                arguments[-1] = f"*{arguments[-1]}"
            schema = schemas[function.name]
            described = zip(declared, filter(None, (*schema.parameters, schema.variadic)), strict=True)
            notes = parameters((each.name, plain(original.description)) for each, original in described)
            returns = self._hints.reference_type(function.returns)
            head = f"    def {name}({', '.join(['self', *arguments])}) -> {returns}:"
            yield from _with_body(head, [plain(schema.description), notes])
        yield ""

    def _aliases(self) -> Lines:
        declaration = self._declaration
        aliases, helpers, dicts = declaration.aliases, declaration.helper_names, declaration.dict_names
        for alias, name in aliases.items():
            yield f"{alias} = {name}"
            if alias in dicts:
                yield f"{dicts[alias]} = {dicts[name]}"
        for helper, name in helpers.items():
            if helper.struct in aliases:
                yield f"{name} = {helpers[Helper(aliases[helper.struct], helper.nesting)]}"

    def _settable(self, body: Body) -> list[Member]:
        return [member for member in self._declaration.members(body) if member.field.settable]

    def _keywords_of(self, body: Body) -> list[Keyword]:
        if body not in self._keywords:
            keywords = [
                Keyword(
                    each.name,
                    self._hints.accepted(each.field),
                    each.field.required,
                    self._describe(body, each),
                )
                for each in self._settable(body)
            ]
            self._keywords[body] = sorted(keywords, key=lambda each: not each.required)
        return self._keywords[body]

    def _describe(self, body: Body, member: Member) -> str:
        return describe(self._schemas[body].fields[member.field.name])


def method_lines(
    name: str,
    positional: str,
    keywords: Sequence[Keyword],
    paragraphs: Iterable[str] = (),
    returns: str = "None",
) -> Lines:
    if not keywords:
        return _with_body(f"    def {name}({positional}) -> {returns}:", paragraphs)
    rows = "".join(
        [f"        {each.name}: {each.hint}{'' if each.required else ' = None'},\n" for each in keywords]
    )
    notes = parameters((each.name, each.description) for each in keywords)
    return _with_body(
        f"    def {name}(\n        {positional}, *,\n{rows}    ) -> {returns}:", [*paragraphs, notes]
    )


def property_lines(name: str, hint: str, description: str = "") -> Lines:
    return _with_body(f"    @_b.property\n    def {name}(self) -> {hint}:", [description])


def _with_body(head: str, paragraphs: Iterable[str]) -> Lines:
    text = docstring(paragraphs, _IN_METHOD)
    return iter([head, *text] if text else [f"{head} ..."])


def _is_attribute_name(key: str) -> bool:
    return key.isascii() and key.isidentifier() and key[0].islower() and not keyword.iskeyword(key)
