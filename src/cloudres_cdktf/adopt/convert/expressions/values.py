"""Python code together with what it stands for, and whether it may be given where a type is expected."""

from __future__ import annotations

import re
from decimal import Decimal

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.convert.source.elements import Declared
from cloudres_cdktf.hcl_syntax.constants import number_text
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

STRINGS = Type("list", STRING)
LISTS = ("list", "set")
SCALARS = (STRING, NUMBER, BOOL, DYNAMIC)

_DECIMAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")
_BOOLEANS = {"true": True, "false": False}
_LARGEST_INTEGER = 2**512


def api(name: str, *members: str) -> py.Code:
    code: py.Code = py.Symbol("cloudres_cdktf", name)
    for member in members:
        code = py.Dotted(code, member)
    return code


NULL = py.Call(api("Token", "null_value"))


@attrs.frozen
class Translation:
    code: py.Code
    type: Type = DYNAMIC
    """As a type checker sees the code, so dynamic is `Any`."""
    reference: bool = False
    """The code gives one of the reference classes, whose `[]` and operators build expressions."""
    binding: GeneratedModule | None = None
    """Has the classes of any objects in the type."""
    listed: bool = False
    """A set that Python hands on as a list, which only a provider's field makes no difference between."""
    held: Type | None = None
    """The type that the value will have when the app runs, which decides what its operators do, if known."""
    exact: Translation | None = None
    """The same value with less of a type, where the getter changes it or gives a class of its own."""
    construct: Declared | None = None
    """The code gives this construct, or one of its instances."""
    repeated: bool = False
    """It gives all instances of the construct."""

    @property
    def is_token(self) -> bool:
        is_text = self.type == STRING and not self.reference
        return not (is_text or isinstance(self.code, py.Constant | py.List | py.Dict | py.Pairs))

    def untyped(self) -> Translation:
        """As a reference that any position takes."""
        value = self.exact or self
        is_untyped = value is not self and value.type == DYNAMIC
        return value if is_untyped else reference(py.Call(api("Token", "as_any"), [value.code]))

    def item(self, code: py.Code) -> Translation:
        """For code that gives one of its items."""
        element = self.type.element if self.reference else None
        return Translation(code, element or DYNAMIC, True, self.binding, held=self.held_item)

    def key(self, code: py.Code) -> Translation:
        """For code that gives an item's key."""
        type_ = {"list": NUMBER, "map": STRING}.get(self.type.kind) if self.reference else None
        return Translation(code, type_ or DYNAMIC, True)

    @property
    def held_item(self) -> Type | None:
        return self.held and (self.held.element or DYNAMIC)


def reference(code: py.Code, type_: Type = DYNAMIC) -> Translation:
    """One whose type is the same to a type checker and when the app runs."""
    return Translation(code, type_, True, held=type_)


@attrs.frozen
class Want:
    """What a position in the Python takes."""

    type: Type = DYNAMIC
    binding: GeneratedModule | None = None
    """Set for a provider's field, which converts between strings and numbers and takes structs."""
    plain: bool = False
    """Strings are plain text here, as in the arguments of `Fn`, and not templates."""

    def of(self, type_: Type) -> Want:
        return Want(type_, self.binding, self.plain)

    def fitted(self, value: Translation) -> Translation | None:
        """The value in a form that this position takes."""
        if value.construct and self.plain and self.type == DYNAMIC:
            return Translation(value.code)
        for form in (value, value.exact):
            if form and self.takes(form):
                return form
        return value.untyped() if value.is_token else None

    def takes(self, value: Translation) -> bool:
        have, want = value.type, self.type
        if (
            value.construct
            or have.innermost_body
            or (value.listed and not (self.binding and want.kind in LISTS))
        ):
            return False
        if DYNAMIC in (have, want) or have == want:
            return True
        if {have, want} == {STRING, NUMBER} or (have, want) == (BOOL, STRING):
            return value.reference and (self.plain or self.binding is not None)
        same_shape = have.kind == want.kind or (have.kind in LISTS and want.kind in LISTS)
        return (
            same_shape
            and bool(have.element)
            and (have.element == want.element or DYNAMIC in (have.element, want.element))
        )

    def converted(self, constant: Decimal | bool | str) -> Decimal | bool | str:
        """What Terraform makes of a constant in a provider's field, where that is beyond doubt."""
        if self.binding and self.type == STRING and not isinstance(constant, str):
            return str(constant).lower() if isinstance(constant, bool) else number_text(constant)
        if (
            self.binding
            and self.type == NUMBER
            and isinstance(constant, str)
            and _DECIMAL.fullmatch(constant)
        ):
            return Decimal(constant)
        if self.binding and self.type == BOOL and isinstance(constant, str):
            return _BOOLEANS.get(constant, constant)
        return constant


ARGUMENT = Want(plain=True)
"""Of a function or an operator."""


def python_number(number: Decimal) -> int | float | None:
    """None if Python has no literal that is written out as the same number."""
    if number == number.to_integral_value():
        negative_zero = number.is_zero() and number.is_signed()
        return int(number) if number.copy_abs() < _LARGEST_INTEGER and not negative_zero else None
    return float(number) if Decimal(repr(float(number))) == number else None
