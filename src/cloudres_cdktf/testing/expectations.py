"""Turns what a test expects, in the program's own terms, into what synthesis would write for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.config.blocks import bare
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions.capture import is_sequence, lift, literal
from cloudres_cdktf.expressions.expressions import NESTING_LIMIT, Symbolic
from cloudres_cdktf.expressions.fields import Structured
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import Type
from cloudres_cdktf.testing.matching import Containing, Exactly, Presence, TemplateText, child_path
from cloudres_cdktf.tree.synth.synthesis import resolve

ADDRESS_ARGUMENTS = ("depends_on", "lifecycle.replace_triggered_by")
META_ARGUMENTS = (
    *("count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"),
    *("alias", "source", "version"),
)


class Expectations:
    """With one of our classes or constructs as the target, names are checked against its schema.

    Otherwise a misspelt name that is expected to be absent would pass for ever.
    """

    def __init__(self, stack: core.TerraformStack, target: object, bodies: Iterable[Any]) -> None:
        self._stack = stack
        self._binding: Binding | None = getattr(target, "_binding", None)
        self._bodies = bodies

    def as_written(self, expected: Any) -> Any:
        type_ = Type("object", body=self._binding.declaration.body) if self._binding else None
        written = self._convert(expected, type_, "", 0)
        if not isinstance(written.value if isinstance(written, Exactly) else written, dict):
            raise InputError(f"Expected properties as keywords or a dict, got {type(expected).__name__}.")
        return written

    def _convert(self, value: Any, type_: Type | None, path: str, depth: int) -> Any:
        if depth > NESTING_LIMIT:
            raise InputError(f"The expected value contains itself, or is nested over {NESTING_LIMIT} deep.")

        def items(values: Iterable[Any]) -> list[Any]:
            return [self._convert(item, type_ and type_.element, path, depth + 1) for item in values]

        if isinstance(value, Presence):
            return value
        value = lift(value)
        if isinstance(value, Exactly):
            return Exactly(self._convert(value.value, type_, path, depth + 1))
        if isinstance(value, Containing):
            return Containing(items(value.items))
        if isinstance(value, core.TerraformProvider):
            return value.fqn
        if isinstance(value, Symbolic | Structured | core.TerraformElement | str | float):
            written = resolve(self._stack, value)
            if type(value) is str and (text := literal(value)) != value and path not in ADDRESS_ARGUMENTS:
                return TemplateText(written, resolve(self._stack, text))
            return bare(written) if path in ADDRESS_ARGUMENTS else written
        if isinstance(value, Mapping):
            entries = self._entries(value, type_, path)
            return {
                key: self._convert(item, inner, child_path(path, key), depth + 1)
                for key, item, inner in entries
            }
        if isinstance(value, Set):
            raise InputError(f"{path}: a set has no order. Use a list, or containing(...).")
        return items(value) if is_sequence(value) else value

    def _entries(
        self, value: Mapping[Any, Any], type_: Type | None, path: str
    ) -> Iterator[tuple[str, Any, Type | None]]:
        # A block of at most one item is written as that item.
        body = type_ and (type_.body or (type_.innermost_body if type_.kind in ("list", "set") else None))
        if not (body and self._binding):
            for key, item in value.items():
                yield str(resolve(self._stack, key)), item, type_ and type_.element
            return
        shape = self._binding.shape(body)
        others = ["dynamic", *(() if path else META_ARGUMENTS)]
        for key, item in value.items():
            if member := shape.keys.get(key):
                yield member.field.name, item, member.field.type
            elif key in others or any(_has_key(found, key) for found in self._bodies):  # Set by an override.
                yield key, item, None
            else:
                known = [*(member.name for member in shape.members), *others]
                place = f"{self._binding.declaration.class_name}: {child_path(path, str(key))}"
                raise InputError(f"{place}: unknown key. {suggestion(key, known)}")


def _has_key(value: Any, key: str) -> bool:
    if isinstance(value, dict):
        return key in value or _has_key(list(value.values()), key)
    return isinstance(value, list) and any(_has_key(item, key) for item in value)
