"""Variables and locals, whose values arrive as written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Union

from cloudres_cdktf.bindings.checks import is_null
from cloudres_cdktf.expressions import ListRef, MapRef, NumberRef, Ref, StringRef
from cloudres_cdktf.expressions.capture import (
    Problem,
    blaming,
    capture,
    capture_loosely,
    map_text,
    without_literals,
)
from cloudres_cdktf.expressions.expressions import PlainJson, Symbolic, expressions_in, uses_of
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.expressions.portable import fix_names
from cloudres_cdktf.expressions.references import is_known, type_of
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import check_position, path_for
from cloudres_cdktf.tree.base.standins import redefines

EPHEMERAL_SINCE = "1.10"
_SCALARS = {"string": STRING, "number": NUMBER, "bool": BOOL}

# As text, since the Python core makes a struct class when it is first named.
Condition = Union["core.TerraformCondition", "core.TerraformVariableValidationConfig", Mapping[str, Any]]


def checked_options(**options: tuple[Any, type]) -> dict[str, Any]:
    """The options that are given, each checked against its type."""
    given = {name: value for name, (value, _) in options.items() if value is not None}
    checks = {
        name: lambda value, kind=kind: meta.expect(value, kind, f"a {kind.__name__}")
        for name, (_, kind) in options.items()
    }
    return meta.check_meta(given, checks)


class _NamedValue(TerraformElement):
    _acts_as_stock = False
    _type: Type

    def _string(self) -> StringRef:
        # CDKTF programs read collections as strings too, to pass them on.
        return (
            StringRef(self._expression) if self._type.kind in _SCALARS else TextRef(DYNAMIC, self._expression)
        )

    def _list(self) -> ListRef[str, Any]:
        element = STRING if self._type.element == STRING else DYNAMIC
        return ListRef(Type("set" if self._type.kind == "set" else "list", element), self._expression)

    def to_string(self) -> StringRef:
        """A reference to its value, in a form that passes as a string."""
        return self._string()

    def __str__(self) -> str:
        return self._string()


class TerraformVariable(_NamedValue, core.TerraformVariable, stands_for="TerraformVariable"):
    """An input. Terraform reads its default as plain text, never as a template."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        default: Any = None,
        description: str | None = None,
        nullable: bool | None = None,
        sensitive: bool | None = None,
        type: str | None = None,
        validation: Sequence[Condition] | None = None,
        ephemeral: bool | None = None,
        logical_id: str | None = None,
    ) -> None:
        check_position(self, scope, id)
        with blaming(lambda: path_for(self, scope, id)):
            config = checked_options(
                description=(description, str),
                nullable=(nullable, bool),
                sensitive=(sensitive, bool),
                type=(type, str),
                ephemeral=(ephemeral, bool),
            )
            self._default = meta.check_meta({"default": default}, {"default": _constant})["default"]
        self._type = _type_of_variable(type) if type else DYNAMIC
        self._declaration = config if default is None else {**config, "default": self._default}
        self._join_stack(scope, id, "var")
        self._start_name(logical_id)
        if ephemeral:
            self._tree_place.record.require(EPHEMERAL_SINCE)
        for condition in validation or ():
            self.add_validation(condition)

    def add_validation(
        self,
        validation: Condition | None = None,
        /,
        *,
        condition: Any = None,
        error_message: str | None = None,
    ) -> None:
        """A variable may have several."""
        given = {"condition": condition, "error_message": error_message}
        keywords = {name: value for name, value in given.items() if value is not None}
        with blaming(self._place, "validation"):
            (checked,) = meta.check_conditions([keywords if validation is None else validation])
        fix_names(checked)
        self._declaration.setdefault("validation", []).append(checked)

    @property
    def validation(self) -> list[core.TerraformVariableValidationConfig] | None:
        given = self._declaration.get("validation")
        return given and [core.TerraformVariableValidationConfig(**entry) for entry in given]

    @property
    def description(self) -> str | None:
        return self._declaration.get("description")

    @property
    def nullable(self) -> bool | None:
        return self._declaration.get("nullable")

    @property
    def sensitive(self) -> bool | None:
        return self._declaration.get("sensitive")

    @property
    def type(self) -> str | None:
        return self._declaration.get("type")

    def synthesize_attributes(self) -> Mapping[str, Any]:
        """The arguments of its `variable` block."""
        return self._synthesize_attributes()

    @property
    def default(self) -> Any:
        return capture(self._default)

    @property
    def value(self) -> Any:
        return Ref(self._type, self._expression)

    @property
    def string_value(self) -> StringRef:
        return self._string()

    @property
    def number_value(self) -> NumberRef:
        return NumberRef(self._expression)

    @property
    def list_value(self) -> ListRef[str, Any]:
        return self._list()

    @property
    def boolean_value(self) -> Ref:
        return Ref(BOOL, self._expression)

    def _checked_override(self, path: str, value: Any) -> Any:
        return _constant(value) if path.partition(".")[0] == "default" else value

    def _own_attributes(self) -> Any:
        return with_constants(self._declaration, "default", "description")

    def _terraform_fragment(self) -> dict[str, Any]:
        is_redefined = redefines(self, TerraformVariable, "synthesize_attributes")
        given = capture_loosely(self.synthesize_attributes()) if is_redefined else self._declaration
        return {
            "variable": {self._fix_name(): with_constants(self._overridden(given), "default", "description")}
        }


class TerraformLocal(_NamedValue, core.TerraformLocal, stands_for="TerraformLocal"):
    """Gives an expression a name in the stack's `locals`, so that it is written once."""

    def __init__(self, scope: Construct, id: str, expression: Any, *, logical_id: str | None = None) -> None:
        check_position(self, scope, id)
        with blaming(lambda: path_for(self, scope, id)):
            self._assign_expression(capture(expression))
        self._join_stack(scope, id, "local")
        self._start_name(logical_id)

    def _assign_expression(self, value: Any) -> None:
        fix_names(value)
        self._type, self._local_value = type_of(value), value

    def _terraform_fragment(self) -> dict[str, Any]:
        return {"locals": {self._fix_name(): self._local_value}}

    @property
    def expression(self) -> Any:
        """Reads as a reference to the local; assigning gives it a new value."""
        return Ref(self._type, self._expression)

    @expression.setter
    def expression(self, value: Any) -> None:
        with blaming(self._place):
            value = capture(value)
            if self in uses_of(value):
                raise Problem("a local cannot refer to itself.")
        self._assign_expression(value)

    def _checked_override(self, path: str, value: Any) -> Any:
        raise Problem("a local has no keys to override. Assign to its `expression`.")

    @property
    def as_string(self) -> StringRef:
        return self._string()

    @property
    def as_number(self) -> NumberRef:
        return NumberRef(self._expression)

    @property
    def as_boolean(self) -> Ref:
        return Ref(BOOL, self._expression)

    @property
    def as_list(self) -> ListRef[str, Any]:
        return self._list()

    @property
    def as_string_map(self) -> MapRef[str, StringRef]:
        return MapRef(Type("map", STRING), self._expression)

    @property
    def as_number_map(self) -> MapRef[float, NumberRef]:
        return MapRef(Type("map", NUMBER), self._expression)

    @property
    def as_boolean_map(self) -> MapRef[bool, Ref]:
        return MapRef(Type("map", BOOL), self._expression)

    @property
    def as_any_map(self) -> MapRef[Any, Any]:
        return MapRef(Type("map", DYNAMIC), self._expression)


def with_constants(body: dict[str, Any], *keys: str) -> dict[str, Any]:
    """Terraform reads these keys as plain JSON, not as templates."""
    return {
        key: PlainJson(value) if key in keys and not _has_token(value) else value
        for key, value in body.items()
    }


def _has_token(value: Any) -> bool:
    return any(expressions_in(value)) or "TfToken[" in repr(value)


def _constant(value: Any) -> Any:
    return _refuse_references(map_text(capture(value), without_literals))


def _refuse_references(value: Any) -> Any:
    if is_null(value):
        return None
    if type(value) is list:
        return [_refuse_references(item) for item in value]
    if type(value) is dict:
        return {_refuse_references(key): _refuse_references(item) for key, item in value.items()}
    if isinstance(value, Symbolic) or (
        "TfToken[" in value if isinstance(value, str) else not is_known(value)
    ):
        raise Problem("Terraform takes only a constant here, not a reference. Use a TerraformLocal.")
    return value


def _type_of_variable(constraint: str) -> Type:
    if constraint in _SCALARS:
        return _SCALARS[constraint]
    # It loads the HCL reader, which most apps do not need.
    from cloudres_cdktf.config.values.type_constraints import declared_type

    return declared_type(constraint)


class VariableType:
    """Type constraints, as `TerraformVariable` takes them."""

    ANY, BOOL, NUMBER, STRING = "any", "bool", "number", "string"
    LIST, LIST_BOOL, LIST_NUMBER, LIST_STRING = "list", "list(bool)", "list(number)", "list(string)"
    MAP, MAP_BOOL, MAP_NUMBER, MAP_STRING = "map", "map(bool)", "map(number)", "map(string)"
    SET, SET_BOOL, SET_NUMBER, SET_STRING = "set", "set(bool)", "set(number)", "set(string)"

    @classmethod
    def list(cls, type: str) -> str:
        """The type of a list whose items have this type."""
        return f"list({type})"

    @classmethod
    def map(cls, type: str) -> str:
        """The type of a map whose values have this type."""
        return f"map({type})"

    @classmethod
    def set(cls, type: str) -> str:
        """The type of a set whose items have this type."""
        return f"set({type})"

    @classmethod
    def tuple(cls, *elements: str) -> str:
        """The type of a sequence with one item of each of these types, in order."""
        # CDKTF programs pass the brackets themselves, since it leaves them out.
        listed = ", ".join(elements)
        return f"tuple({listed})" if listed.startswith("[") else f"tuple([{listed}])"

    @classmethod
    def object(cls, attributes: Mapping[str, str]) -> str:
        """The type of an object with these attributes, each given with its type."""
        return f"object({{{', '.join(f'{name}={type_}' for name, type_ in attributes.items())}}})"
