"""Variables, locals and outputs, whose values arrive as written."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from constructs import Construct

from cloudres_cdktf.bindings.checks import is_null
from cloudres_cdktf.expressions import ListRef, MapRef, NumberRef, Ref, StringRef
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, map_text, without_literals
from cloudres_cdktf.expressions.expressions import Symbolic, uses_of
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.expressions.references import is_known, type_of
from cloudres_cdktf.expressions.render import encode, encode_constant
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type
from cloudres_cdktf.tree import meta
from cloudres_cdktf.tree.registry import Registered, check_position, place_of

_EPHEMERAL_SINCE = "1.10"
_SCALARS = {"string": STRING, "number": NUMBER, "bool": BOOL}

Condition = core.TerraformCondition | core.TerraformVariableValidationConfig | Mapping[str, Any]


def _options(**options: tuple[Any, type]) -> dict[str, Any]:
    """The options that are given, each checked against its type."""
    given = {name: value for name, (value, _) in options.items() if value is not None}
    checks = {
        name: lambda value, kind=kind: meta.expect(value, kind, f"a {kind.__name__}")
        for name, (_, kind) in options.items()
    }
    return meta.check_meta(given, checks)


class _NamedValue(Registered):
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
        return self._string()

    def __str__(self) -> str:
        return self._string()


class TerraformVariable(_NamedValue, core.TerraformVariable, jsii_type="cloudres.Variable"):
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
    ) -> None:
        check_position(self, scope, id)
        with blaming(lambda: place_of(self, scope, id)):
            config = _options(
                description=(description, str),
                nullable=(nullable, bool),
                sensitive=(sensitive, bool),
                type=(type, str),
                ephemeral=(ephemeral, bool),
            )
            self._default = meta.check_meta({"default": default}, {"default": _constant})["default"]
        if default is not None:
            config["default"] = encode_constant(self._default)
        self._type = _declared_type(type) if type else DYNAMIC
        self._register_in_core(scope, id, config, version=_EPHEMERAL_SINCE if ephemeral else None)
        if ephemeral:
            self.add_override("ephemeral", True)
        for condition in validation or ():
            self.add_validation(condition)

    def add_validation(self, validation: Condition | None = None, /, **keywords: Any) -> None:
        """Takes `condition` and `error_message`. A variable may have several."""
        with blaming(self._place, "validation"):
            (checked,) = meta.check_conditions([keywords if validation is None else validation])
        bridge.call("addValidation", self, json.dumps(encode(checked)))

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

    def _encode_override(self, path: str, value: Any) -> str:
        if path.partition(".")[0] == "default":
            return json.dumps(encode_constant(_constant(value)))
        return super()._encode_override(path, value)


class TerraformLocal(_NamedValue, core.TerraformLocal, jsii_type="cloudres.Local"):
    def __init__(self, scope: Construct, id: str, expression: Any) -> None:
        check_position(self, scope, id)
        with blaming(lambda: place_of(self, scope, id)):
            value = capture(expression)
        self._type = type_of(value)
        self._register_in_core(scope, id, {"value": encode(value)})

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
        self._type = type_of(value)
        bridge.call("assignOpaque", self, "expression", json.dumps(encode(value)))

    def _note_override(self, path: str, value: Any) -> None:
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


class TerraformOutput(Registered, core.TerraformOutput, jsii_type="cloudres.Output"):
    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        value: Any,
        depends_on: Sequence[core.ITerraformDependable | str] | None = None,
        description: str | None = None,
        precondition: Condition | Sequence[Condition] | None = None,
        sensitive: bool | None = None,
        static_id: bool | None = None,
        ephemeral: bool | None = None,
    ) -> None:
        check_position(self, scope, id)
        with blaming(lambda: place_of(self, scope, id)):
            config = _options(
                description=(description, str),
                sensitive=(sensitive, bool),
                staticId=(static_id, bool),
                ephemeral=(ephemeral, bool),
            )
            given = {"value": value, "depends_on": depends_on or [], "precondition": precondition or []}
            checked = meta.check_meta(given, {"precondition": meta.check_conditions})
        self._value = checked["value"]
        self._register_in_core(
            scope,
            id,
            {**config, "value": encode(self._value)},
            version=_EPHEMERAL_SINCE if ephemeral else None,
        )
        if checked["depends_on"]:
            bridge.call("assignOutputDependsOn", self, checked["depends_on"])
        self._preconditions: Any = None
        if precondition:
            self.precondition = precondition
        if ephemeral:
            self.add_override("ephemeral", True)

    @property
    def value(self) -> Any:
        return capture(self._value)

    @value.setter
    def value(self, value: Any) -> None:
        with blaming(self._place, "value"):
            self._value = capture(value)
        bridge.call("assignOpaque", self, "value", json.dumps(encode(self._value)))

    @property
    def precondition(self) -> Any:
        return self._preconditions

    @precondition.setter
    def precondition(self, value: Any) -> None:
        with blaming(self._place, "precondition"):
            checked = meta.check_conditions(value) if value else None
        # The core takes a precondition and never writes it.
        self.add_override("precondition", checked)
        self._preconditions = value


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


def _declared_type(constraint: str) -> Type:
    """The outer shape of a type constraint, which is all that references need."""
    head, _, inner = constraint.replace(" ", "").partition("(")
    match head:
        case "list" | "set" | "map":
            return Type(head, _declared_type(inner[:-1]))
        case "object":
            return Type("map", DYNAMIC)
        case "tuple":
            return Type("list", DYNAMIC)
    return _SCALARS.get(head, DYNAMIC)
