"""Checks and copies a value of no declared type, at the line that gave it."""

from __future__ import annotations

import enum
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from contextlib import contextmanager
from typing import Any

from cloudres_cdktf.common import reprs
from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.common.reprs import holds_repr
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import expressions, typed
from cloudres_cdktf.expressions.expressions import (
    NESTING_LIMIT,
    NULL,
    SIZE_LIMIT,
    Foreign,
    FormattedCollection,
    Formula,
    Interpolation,
    Misread,
    Symbolic,
    Text,
    expression_for,
    expression_for_number,
)
from cloudres_cdktf.expressions.fields import Fields, Structured
from cloudres_cdktf.expressions.ordinary import ordinary_template, ordinary_text
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import DYNAMIC, NUMBER, STRING, Type

_MEANT_AS_EXPRESSION = lazy_pattern(r"\$\{\s*(var|local|module|data|each|count|path|terraform|self)\.")
_OBJECT_REPR = lazy_pattern(r"<[\w.<>]*?(\w+) object at 0x[0-9a-fA-F]+>")
_SEQUENCES = (Sequence, MappingView)
_NOT_SEQUENCES = (str, bytes, bytearray)
_NEVER_LIFTED = frozenset([str, int, bool, float, type(None)])
_CONTAINERS = (list, tuple, dict)
_WORD_START = lazy_pattern("_+(.)")
_KEEP_NUMBER = "In a pydantic model, declare the field `NumberRef | float`. Elsewhere use Token.as_number."
_TEXTS = {start: Text(start) for start in ("${", "%{")}


class Problem(Exception):
    """A bad value. Each level that it passes through adds its step of the path.

    Messages name types, never values, which may be secrets.
    """

    def __init__(self, message: str, path: str = "") -> None:
        self.message = message
        self.path = path

    def under(self, step: str) -> Problem:
        self.path = step + self.path
        return self

    def at(self, place: str) -> InputError:
        path = self.path.removeprefix(".")
        path = path if len(path) < 200 else f"{path[:80]}..."
        return InputError(": ".join(part for part in (place, path, self.message) if part))


@contextmanager
def blaming(place: str | Callable[[], str], step: str = "") -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise problem.under(step).at(place if isinstance(place, str) else place()) from None


def literal(text: str) -> str:
    """Keeps `${` and `%{` in the text from starting Terraform expressions. References in it still work."""
    if not isinstance(text, str):
        raise InputError(f"literal: expected a string, got {type(text).__name__}.")
    return tokens.TEMPLATE_START.sub(lambda match: _TEXTS[match[0]].token, text)


def without_literals(text: str) -> str:
    """Undoes `literal`, for the positions that Terraform never reads as templates."""

    def restore(match: Any) -> str:
        found = expressions.own_expression(match[0])
        return found.text if isinstance(found, Text) else match[0]

    return tokens.STRING.sub(restore, text)


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """Applies `change` to every string and key of a captured value."""
    if isinstance(value, str):
        changed = change(str.__str__(value))
        return value if str.__eq__(changed, value) else changed
    if isinstance(value, Symbolic):
        return value
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    if isinstance(value, dict):
        entries = value.completed() if isinstance(value, Fields) else value
        return {map_text(key, change): map_text(item, change) for key, item in entries.items()}
    return value


def capture_argument(value: Any, place: str) -> Any:
    """An argument of a function or an operator, where strings are text and not templates, as in CDKTF."""
    with blaming(place):
        return map_text(capture(value), _as_argument)


def _as_argument(text: str) -> str:
    if _MEANT_AS_EXPRESSION.search(text):
        raise Problem("`${...}` in an argument would be plain text. Use expression() for HCL, or literal().")
    return literal(text)


def capture(value: Any, depth: int = 0) -> Any:
    """A copy made of None, bool, int, float, str, list, dict, `Fields` and references."""
    if type(value) is str and "TfToken" not in value:
        return check_text(value)
    value = lift(value)
    if isinstance(value, str):
        formatted = expressions.by_token.get(str.__str__(value))
        if isinstance(formatted, Interpolation):
            # On its own, an interpolation would keep the number's type.
            return typed.reference(STRING, Formula("tostring({0})", formatted))
        return value if isinstance(formatted, FormattedCollection) else check_text(value)
    if value is None or isinstance(value, Symbolic | bool):
        return value
    if isinstance(value, int | float):
        return check_number(value)
    if depth >= NESTING_LIMIT:
        raise Problem(f"the value contains itself, or is nested more than {NESTING_LIMIT} levels deep.")
    if depth == 1 and type(value) in _CONTAINERS and _size(value, {}, depth) > SIZE_LIMIT:
        raise Problem(
            f"the value has more than {SIZE_LIMIT:,} parts, counting what it holds several times. "
            "Keep a repeated part in a TerraformLocal."
        )
    if isinstance(value, Structured):
        return value._as_fields()
    if isinstance(value, Fields):
        return value
    if isinstance(value, Mapping):
        return copy_map(value, lambda item: capture(item, depth + 1))
    if is_sequence(value):
        return copy_list(value, lambda item: capture(item, depth + 1))
    if isinstance(value, core.TerraformProvider):
        return value.fqn
    if isinstance(value, core.TerraformOutput):
        raise Problem(
            "Terraform cannot read an output in the stack that declares it. Pass the output's value."
        )
    if isinstance(value, core.TerraformElement):
        return typed.reference(DYNAMIC, getattr(value, "_expression", None) or Foreign(value.fqn))
    hint = " A set has no order; use sorted()." if isinstance(value, Set) else ""
    raise Problem(f"Terraform has no value like a {type(value).__name__}.{hint}")


def capture_loosely(value: Any) -> Any:
    """As `capture`, for what CDKTF sends through jsii: None is dropped, and a struct has camel-case keys."""
    return capture(as_jsii_sends(value))


def capture_raw(value: Any) -> Any:
    """As `capture`, for an override or a producer's result, where a struct has camel-case keys."""
    return capture(as_jsii_sends(value, keeps_none=True))


def as_jsii_sends(value: Any, depth: int = 0, *, keeps_none: bool = False) -> Any:
    def sent(item: Any) -> Any:
        return as_jsii_sends(item, depth + 1, keeps_none=keeps_none)

    if isinstance(value, Symbolic | Fields | str) or depth > NESTING_LIMIT:
        return value
    if (entries := host.struct_entries(value)) is not None:
        value = {camel_case(name): item for name, item in entries.items()}
    if isinstance(value, dict):
        return {key: sent(item) for key, item in value.items() if keeps_none or item is not None}
    if isinstance(value, list | tuple):
        return [sent(item) for item in value if keeps_none or item is not None]
    return value


def camel_case(name: str) -> str:
    return _WORD_START.sub(lambda match: match[1].upper(), name.rstrip("_"))


def snake_case(name: str) -> str:
    """As CDKTF spells it: anything but letters and digits only separates words."""
    return "_".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name))).lower()


def _size(value: Any, sizes: dict[int, int], depth: int) -> int:
    """It visits a shared part once, so it is quick where a copy would not be."""
    if id(value) not in sizes:
        sizes[id(value)] = 1
        items = value.values() if type(value) is dict else value
        inner = [item for item in items if type(item) in _CONTAINERS and depth < NESTING_LIMIT]
        sizes[id(value)] = len(value) + sum(_size(item, sizes, depth + 1) for item in inner)
    return sizes[id(value)]


def lift(value: Any) -> Any:
    """Turns an enum into its value, and a list, map or object token from elsewhere into our reference."""
    kind = type(value)
    if kind in _NEVER_LIFTED:
        return value
    if kind is list:
        return _lift_list(value) if len(value) == 1 else value
    if isinstance(value, Symbolic):
        if "_expression" in vars(value):
            _refuse_misreads(value._expression.uses)
        return value
    if isinstance(value, list | tuple):
        return _lift_list(value) if len(value) == 1 else value
    if isinstance(value, dict):
        key = next(iter(value)) if len(value) == 1 else None
        if isinstance(key, str) and (match := tokens.MAP.fullmatch(key)):
            return typed.reference(Type("map", DYNAMIC), expression_for(tokens.string_token(match[1])))
        return value
    if isinstance(value, enum.Enum):
        return value.value
    if kind.__name__ == "ScalarBoolean":
        return bool(value)  # ruamel.yaml loads a boolean that has an anchor as an int.
    return value if isinstance(value, (Structured, core.TerraformElement)) else _lift_object(value)


def is_sequence(value: object) -> bool:
    return type(value) is list or (isinstance(value, _SEQUENCES) and not isinstance(value, _NOT_SEQUENCES))


def copy_list(items: Any, copy: Callable[[Any], Any]) -> list[Any]:
    result: list[Any] = []
    try:
        for item in items:
            result.append(copy(item))
    except Problem as problem:
        raise problem.under(f"[{len(result)}]") from None
    return result


def copy_map(entries: Mapping[Any, Any], copy: Callable[[Any], Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for given, item in entries.items():
        key = given if type(given) is str else _key_text(given)
        try:
            if check_text(key) in result:
                raise Problem("the key is given twice.")
            result[key] = copy(item)
        except Problem as problem:
            raise problem.under(f"[{json.dumps(key)}]") from None
    return result


def check_text(text: str) -> str:
    if ordinary_text(text) is not None or (type(text) is str and ordinary_template(text)):
        return text
    plain = str.__str__(text)
    if not plain.isascii():
        try:
            plain.encode()
        except UnicodeEncodeError:
            raise Problem("the string holds a lone surrogate, which is not Unicode text.") from None
    if len(plain) > 3 and ("TfToken[" in plain or tokens.is_mangled(plain)):
        _check_tokens(plain)
    if holds_repr(plain):
        raise Problem(reprs.ADVICE)
    if " object at 0x" in plain and (shown := _OBJECT_REPR.search(plain)):
        raise Problem(
            f"the string holds Python's description of an object ({shown[1]}). Use an attribute of it."
        )
    return plain if type(text) is str or not isinstance(text, Symbolic) else text


def check_number(number: float) -> float:
    if isinstance(number, int):
        if number.bit_length() <= 512:
            return int(number)
        if number.bit_length() < 1000 and tokens.is_number_token(float(number)):
            raise Problem(f"a reference was turned into an int. {_KEEP_NUMBER}")
        raise Problem("Terraform rounds integers beyond 512 bits. Pass it as a string.")
    if not math.isfinite(number):
        raise Problem("Terraform has no NaN or infinity.")
    if tokens.is_number_list_token(number):
        raise Problem(
            "a list reference was unpacked. Use `reference[0]`, or `reference + [...]` to add items."
        )
    if 1e290 < abs(number) < 1e306 and (number in expressions.by_token or _is_scaled_token(number)):
        raise Problem(
            f"a reference was turned into a plain float, so what was added to it is lost. {_KEEP_NUMBER}"
        )
    return float(number)


def _is_scaled_token(number: float) -> bool:
    """Whether it is a token times a short number, or divided by one."""
    ratio = number / tokens.number_token(0)
    is_round = any(math.isclose(factor, float(f"{factor:.4g}")) for factor in (ratio, 1 / ratio))
    return is_round and not tokens.is_number_token(number)


def _refuse_misreads(uses: frozenset[object]) -> None:
    for use in uses:
        if isinstance(use, Misread):
            raise Problem(use.message)


def _check_tokens(text: str) -> None:
    texts, found, in_code = tokens.placed(text)
    for at, token in enumerate(found):
        if expression := expressions.own_expression(token):
            _refuse_misreads(expression.uses)
        if isinstance(expression, FormattedCollection) and not in_code[at]:
            raise Problem("a list or a map reference was used as text. Use Fn.join or Fn.jsonencode on it.")
    rest = "".join(texts)
    if not tokens.is_mangled(rest):
        return
    if tokens.LIST.search(rest):
        raise Problem(
            "a list reference was unpacked or used as text. Use `reference + [...]` to add items, "
            "Fn.element to take one, Fn.join for text, or dynamic() to loop."
        )
    if tokens.MAP.search(rest):
        raise Problem("a map reference was unpacked or used as text. Use Fn.merge or Fn.jsonencode.")
    damage = tokens.MANGLED.search(rest)
    if damage and not damage[0].endswith("e+298"):
        raise Problem(tokens.MANGLED_ADVICE)


def _key_text(key: object) -> str:
    key = key.value if isinstance(key, enum.Enum) else key
    if isinstance(key, str):
        return str.__str__(key)
    if type(key) is int:
        return str(key)
    raise Problem(f"map keys are strings, got {type(key).__name__}.")


def _lift_list(items: Sequence[Any]) -> Any:
    only = items[0]
    if type(only) is str and (match := tokens.LIST.fullmatch(only)):
        return typed.reference(Type("list", DYNAMIC), expression_for(tokens.string_token(match[1])))
    if type(only) is float and tokens.is_number_list_token(only):
        return typed.reference(Type("list", NUMBER), expression_for_number(only))
    return items


def _lift_object(value: Any) -> Any:
    if not host.is_foreign(value):
        is_resolvable = (
            not isinstance(value, type) and hasattr(value, "resolve") and hasattr(value, "to_string")
        )
        return typed.resolvable(DYNAMIC, typed.classes["Produced"](value.resolve)) if is_resolvable else value
    found = host.identify(value)
    if "content" in found:
        return typed.classes["Dynamic"]._of_core(found["token"], found["source"], found["content"])
    if "token" in found:
        return typed.resolvable(DYNAMIC, NULL if found["isNull"] else expression_for(found["token"]))
    return value
