"""The `.pyi` of an Azure type. Its structs are written as any provider's are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from cloudres_cdktf.codegen.docstrings import describe, docstring, plain
from cloudres_cdktf.codegen.hints import ANY, IMPORTS, Hints
from cloudres_cdktf.codegen.source import HEADER, quote
from cloudres_cdktf.codegen.stubs import (
    IN_CLASS,
    KINDS,
    OVERLOAD,
    Keyword,
    Lines,
    StubWriter,
    method_lines,
    property_lines,
)
from cloudres_cdktf.schema.arm_declaration import EMPTY_ENVELOPE, IDENTITY_NAMES, ArmAction, ArmDeclaration
from cloudres_cdktf.schema.declaration import Member
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import Body, Type

_LIBRARIES, _, _OURS = IMPORTS.rpartition("\n\n")
# An output may take the place of one of azapi's own attributes, as `identity` does.
_PREAMBLE = f"""\
{HEADER}# mypy: disable-error-code="override, misc, overload-cannot-match"
# pyright: reportIncompatibleMethodOverride=false, reportIncompatibleVariableOverride=false
# pyright: reportOverlappingOverload=false
{_LIBRARIES}

from cloudres_cdktf.azure import annotations as _az
{_OURS}"""
_POSITION = "scope: _t.Construct, id: _b.str"


def _optional(**hints: str) -> list[Keyword]:
    return [Keyword(name, f"{hint} | None") for name, hint in hints.items()]


_META = KINDS["ephemeral"][2]
_OF_A_READ = _META + _optional(retry="_az.Retry", timeouts="_az.ReadTimeouts")
_OF_A_RUN = _META + _optional(
    retry="_az.Retry", timeouts="_az.RunTimeouts", when='_typing.Literal["apply", "destroy"]'
)
_OF_A_RESOURCE = KINDS["resource"][2] + _optional(
    locks="_t.StrListInput", retry="_az.ResourceRetry", timeouts="_az.ResourceTimeouts"
)


class _ArmHints(Hints):
    def accepted_type(self, type_: Type) -> str:
        if type_ == EMPTY_ENVELOPE.type:
            return "_b.dict[_b.str, _typing.NoReturn]"
        limits, inner = type_.limits, type_.element and type_.element.limits
        if limits and limits.enum:
            return f"{limits.enum} | _t.Str"
        if limits and limits.choices:
            return f"{_literal(limits)} | _t.Str" if limits.open else f"_az.Choice[{_literal(limits)}]"
        if type_.kind == "list" and inner and inner.choices and not inner.open:
            return f"_az.Choices[{_literal(inner)}]"
        return super().accepted_type(type_)


def _literal(limits: Limits) -> str:
    return f"_typing.Literal[{', '.join(map(quote, limits.choices))}]"


class ArmStubWriter(StubWriter):
    _declaration: ArmDeclaration

    def __init__(self, declaration: ArmDeclaration, schema: Body, structs: Mapping[str, Body]) -> None:
        super().__init__(declaration, schema, structs)
        self._hints = _ArmHints(declaration)

    def module_text(self, description: str) -> str:
        declaration = self._declaration
        lines = [_PREAMBLE]
        lines += [f"{name} = _az.{name}" for name in IDENTITY_NAMES if declaration.api.identity]
        lines += self._constructs(description)
        for action in declaration.actions.values():
            base = "_az.ArmRead" if action.reads else "_az.ArmRun"
            lines += self._class(action.class_name, base, self._outputs(action.output))
        for name in declaration.input_names:
            lines += self._input(name)
        for struct, name in declaration.output_names.items():
            lines += self._class(name, "_az.ArmObject", self._outputs(struct))
        for name, members in declaration.enums.items():
            lines += self._class(
                name, "_az.ArmEnum", (f"    {key} = {quote(members[key])}" for key in members)
            )
        return "\n".join(lines).rstrip("\n") + "\n"

    def _constructs(self, description: str) -> Lines:
        declaration, api = self._declaration, self._declaration.api
        paragraphs = [
            f"`{plain(api.type)}` at API version {plain(api.version)}.",
            plain(description),
            self._link,
        ]
        versions = _optional(api_version="_b.str")
        methods = [
            line for name, action in declaration.actions.items() for line in self._action(name, action)
        ]
        get = method_lines(
            "get",
            f"{_POSITION}, resource_id: _t.Str",
            versions + _optional(provider="_t.TerraformProvider"),
            ["Reads an existing one by its resource ID, without managing it."],
            declaration.lookup_name,
        )
        shared = [*self._outputs(declaration.class_name), *methods, "    @_b.staticmethod", *get]
        yield from self._class("_Members", "", shared)

        named = [*_optional(name="_t.Str"), *self._where(is_required=False), *versions, *_OF_A_READ]
        notes = [*paragraphs, "Read but not managed. Give its `resource_id`, or its `name` and where it is."]
        position = f"self, {_POSITION}, resource_id: _t.Str | None = None"
        reading = method_lines("__init__", position, named, notes)
        bases = "_Members, _az.ArmLookup"
        yield from self._class(declaration.lookup_name, bases, [*docstring(notes, IN_CLASS), *reading])
        if declaration.kind == "resource":
            others = [*self._where(is_required=api.needs_parent), *self._own(), *versions, *_OF_A_RESOURCE]
            lines = docstring(paragraphs, IN_CLASS)
            bodies = list((declaration.body.variants or {"": declaration.body}).values())
            for body in bodies:
                lines += [OVERLOAD] * (len(bodies) > 1)
                keywords = self._keywords_of(body) + others
                lines += method_lines("__init__", f"self, {_POSITION}", keywords, paragraphs)
            yield from self._class(declaration.class_name, "_Members, _az.ArmResource", lines)

    def _describe(self, body: Body, member: Member) -> str:
        is_envelope = member.field is EMPTY_ENVELOPE
        return EMPTY_ENVELOPE.description if is_envelope else super()._describe(body, member)

    def _where(self, *, is_required: bool) -> list[Keyword]:
        api = self._declaration.api
        hint = "_az.ParentInput" if is_required else "_az.ParentInput | None"
        noun = f"The {plain(api.parent_type)}" if api.parent_type else "The scope"
        parent = Keyword("parent", hint, is_required, f"{noun} that it is in: a construct or a resource ID.")
        groups = _optional(resource_group_name="_t.Str", resource_group_id="_t.Str")
        return [*groups, parent] if api.may_be_in_group else [parent]

    def _own(self) -> list[Keyword]:
        api = self._declaration.api
        tags = _optional(tags="_t.StrMapInput") * api.tags
        if api.identity == "required":
            return [*tags, Keyword("identity", "_az.Identity", True)]
        return tags + _optional(identity="_az.Identity") * bool(api.identity)

    def _action(self, method: str, action: ArmAction) -> Lines:
        keywords = self._keywords_of(self._declaration.struct_body(action.input)) if action.input else []
        notes = [
            f"The action `{plain(action.name)}`, which Terraform performs "
            + ("in every plan." if action.reads else "once, and again when its arguments change.")
            + " Its result is sensitive." * action.secret
        ]
        meta = _OF_A_READ if action.reads else _OF_A_RUN
        return method_lines(
            method, "self, id: _b.str | None = None", keywords + meta, notes, action.class_name
        )

    def _input(self, name: str) -> Lines:
        declaration = self._declaration
        body, dicts = declaration.struct_body(name), declaration.dict_names
        if not body.variants:
            yield from self._struct(name, body)
            yield from self._typed_dict(dicts[name], body)
            return
        variants = list(map(declaration.struct_name, body.variants.values()))
        yield f"{name}: _typing.TypeAlias = {' | '.join(variants)}"
        yield f"{dicts[name]}: _typing.TypeAlias = {' | '.join(dicts[each] for each in variants)}\n"

    def _outputs(self, struct: str) -> Lines:
        for field in self._declaration.readable(struct):
            schema = self._schemas[self._declaration.struct_body(struct)].fields[field.name]
            yield from property_lines(field.name, self._output_hint(field.type), describe(schema))

    def _output_hint(self, type_: Type) -> str:
        declaration = self._declaration
        if type_.body:
            return declaration.output_names[declaration.struct_name(type_.body)]
        if type_.element and type_.element.body:
            return f"_az.Arm{type_.kind.title()}[{self._output_hint(type_.element)}]"
        return ANY if type_.innermost_body else self._hints.reference_type(type_)

    def _class(self, name: str, bases: str, lines: Iterable[str]) -> Lines:
        lines = list(lines)
        yield f"class {name}{f'({bases})' * bool(bases)}:" + " ..." * (not lines)
        yield from lines
        yield ""
