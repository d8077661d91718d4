"""Writes one block of Terraform JSON, and all that is nested in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.blocks import COMMENT, BlockError, construct_path, instances, objects
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl import language
from cloudres_cdktf.hcl.expressions import TOO_DEEP
from cloudres_cdktf.hcl.language import BlockShape, Reading
from cloudres_cdktf.hcl.layout import INDENT, assignments, lay_out
from cloudres_cdktf.hcl.readings import read
from cloudres_cdktf.hcl.simple_values import simple_expression
from cloudres_cdktf.hcl.strings import quote
from cloudres_cdktf.hcl.values import value_code
from cloudres_cdktf.schema.model import Body

Json = Mapping[str, Any]
Labels = tuple[str, ...]

Lookup = Callable[[str, str, str], Body | None]
"""The schema, if it has one, for a kind of block, its type, and the local name of its provider."""

_ELEMENTS = ("resource", "data", "ephemeral", "action", "provider")
_OBJECT = (dict, Mapping)
_ARRAY = (list, tuple)


class UndecidedError(BlockError):
    """A value could be an argument or a block, and the schema at hand does not say which."""


def comment_lines(body: Json, indent: str) -> list[str]:
    comment = body.get(COMMENT)
    # A tool reads the line right above a block, so the user's text comes after the construct's path.
    texts = [comment] if isinstance(comment, str) else [construct_path(body), _entry(comment, "comment")]
    return _commented("\n".join(text for text in texts if text and isinstance(text, str)), indent)


def _checkov_skips(body: Json, indent: str) -> list[str]:
    """checkov reads them from the comment in JSON, and from within the block in HCL."""
    skips = objects(_entry(_entry(body[COMMENT], "checkov"), "skip"))
    return [
        line
        for skip in skips
        for line in _commented(f"checkov:skip={skip.get('id')}:{skip.get('comment', '')}", indent)
    ]


def _entry(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, _OBJECT) else None


def _commented(text: str, indent: str) -> list[str]:
    lines = (line if line.isprintable() else quote(line) for line in text.splitlines())
    return [f"{indent}# {line}".rstrip() for line in lines]


def write_block(name: str, labels: Labels, body: Json, lookup: Lookup) -> str:
    try:
        return _Writer(lookup).language_block(name, labels, body, language.TOP_LEVEL[name], None, "")
    except RecursionError:
        raise BlockError(TOO_DEEP) from None


class _Writer:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup

    def language_block(
        self, name: str, labels: Labels, body: Json, shape: BlockShape, schema: Body | None, indent: str
    ) -> str:
        if shape is language.BACKEND:
            shape = language.BACKENDS.get(labels[0], shape)
        elif name in _ELEMENTS:
            schema = self.lookup(name, labels[0], _provider_name(name, labels[0], body))
        return self.block(name, labels, body, shape, schema, indent)

    def block(
        self, name: str, labels: Labels, body: Json, shape: BlockShape, schema: Body | None, indent: str
    ) -> str:
        header = " ".join([indent + name, *map(quote, labels)]) if labels else indent + name
        inside = self.body(body, shape, schema, indent + INDENT)
        if COMMENT in body:
            inside = "\n".join(filter(None, [*_checkov_skips(body, indent + INDENT), inside]))
        text = f"{header} {{\n{inside}\n{indent}}}" if inside else header + " {}"
        return "\n".join([*comment_lines(body, indent), text]) if COMMENT in body else text

    def body(self, body: Json, shape: BlockShape, schema: Body | None, indent: str) -> str:
        leading: dict[str, str] = {}
        arguments: dict[str, str] = {}
        # The provider's blocks keep their order, since it decides where a dynamic block's items fall.
        blocks: list[str] = []
        trailing: dict[str, list[str]] = {}
        fields = schema.fields if schema and shape.provider_defined else {}
        reserved = shape.names
        for name, value in body.items():
            try:
                if name not in reserved and (field := fields.get(name)):
                    if field.block:
                        labelled = field.type.kind == "map"
                        inner = language.LABELLED_PROVIDER_BLOCK if labelled else language.PROVIDER_BLOCK
                        nested = field.type.innermost_body
                        for labels, item in instances(value, inner.labels):
                            blocks.append(self.block(name, labels, item, inner, nested, indent))
                    else:
                        arguments[name] = simple_expression(value) or lay_out(
                            value_code(value), indent, len(name), functions=True
                        )
                elif name == COMMENT:
                    continue
                elif name in shape.leading:
                    leading[name] = _argument(name, value, shape.leading[name], indent)
                elif name in shape.arguments:
                    arguments[name] = _argument(name, value, shape.arguments[name], indent)
                elif name in shape.blocks:
                    inner = shape.blocks[name]
                    trailing[name] = [
                        self.language_block(name, labels, item, inner, schema, indent)
                        for labels, item in instances(value, inner.labels)
                    ]
                elif name == "dynamic" and shape.provider_defined:
                    for labels, item in instances(value, 1):
                        blocks.append(self.dynamic(labels, item, schema, indent))
                elif _is_argument(name, value, shape, schema):
                    arguments[name] = _argument(name, value, shape.others or Reading.TEMPLATE, indent)
            except CloudresError as error:
                raise _within(name, error) from None

        paragraphs = _paragraphs(leading, shape.leading, indent) if leading else []
        if arguments:
            paragraphs += _paragraphs(arguments, shape.arguments, indent)
        paragraphs += blocks
        if trailing:
            paragraphs += [block for name in shape.blocks for block in trailing.get(name, ())]
        return "\n\n".join(paragraphs)

    def dynamic(self, labels: Labels, body: Json, parent: Body | None, indent: str) -> str:
        field = parent.fields.get(labels[0]) if parent else None
        try:
            _check_name(labels[0])
            schema = field.type.innermost_body if field else None
            return self.block("dynamic", labels, body, language.DYNAMIC, schema, indent)
        except CloudresError as error:
            raise _within(labels[0], error) from None


def _provider_name(kind: str, type_: str, body: Json) -> str:
    if kind == "provider":
        return type_
    chosen = body.get("provider")
    if isinstance(chosen, str):
        return chosen.removeprefix("${").removesuffix("}").partition(".")[0]
    return type_.partition("_")[0]


def _argument(name: str, value: Any, reading: Reading, indent: str) -> str:
    return lay_out(read(value, reading), indent, len(name), functions=reading is Reading.TEMPLATE)


def _is_argument(name: str, value: Any, shape: BlockShape, schema: Body | None) -> bool:
    """For a name that neither the language nor the schema lists."""
    _check_name(name)
    if shape.others:
        return True
    if _could_be_blocks(value):
        raise UndecidedError(_undecided(name, shape, schema))
    # Null means unset for an argument and a block alike, and only leaving it out suits both.
    return value is not None


def _could_be_blocks(value: Any) -> bool:
    if isinstance(value, _ARRAY):
        return all(item is None or _could_be_blocks(item) for item in value)
    return isinstance(value, _OBJECT)


def _undecided(name: str, shape: BlockShape, schema: Body | None) -> str:
    question = "Cannot tell whether this is an argument or a block"
    if shape.provider_defined and schema is None:
        return f"{question}: the provider's schema for it is missing. Check the type's name and its provider."
    known = sorted(shape.names)
    if shape.provider_defined and schema:
        known += schema.fields
        return f"{question}: the provider's schema has no such name. {spelling_hint(name, known)}"
    return f"{question}: this release does not know the name here. {spelling_hint(name, known)}"


def spelling_hint(name: str, known: Iterable[str]) -> str:
    close = closest(name, known)
    return f"Did you mean `{close}`?" if close else "Check its spelling, or synthesize JSON."


def _check_name(name: str) -> None:
    if not (isinstance(name, str) and name[:1] != "-" and name.replace("-", "_").isidentifier()):
        raise CloudresError(
            "HCL cannot write this name. Use letters, digits, `_` and `-`, and start with a letter or `_`."
        )


def _within(name: str, error: CloudresError) -> BlockError:
    located = error if isinstance(error, BlockError) else BlockError(str(error))
    located.names.insert(0, str(name))
    return located


def _paragraphs(arguments: dict[str, str], order: Iterable[str], indent: str) -> list[str]:
    """The one-line arguments together, then each longer one by itself."""
    if order:
        arguments = {name: arguments[name] for name in order if name in arguments} | arguments
    if "\n" not in "".join(arguments.values()):
        return [assignments(arguments, indent)]
    short = {name: value for name, value in arguments.items() if "\n" not in value}
    long = [f"{indent}{name} = {value}" for name, value in arguments.items() if "\n" in value]
    return [assignments(short, indent), *long] if short else long
