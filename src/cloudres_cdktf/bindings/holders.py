"""The attributes of anything that has a schema body: constructs and `OutputReference`s."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from cloudres_cdktf.bindings.checks import check, check_field
from cloudres_cdktf.bindings.helpers import reference_to_field
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.slots import Slot
from cloudres_cdktf.bindings.structs import present
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.expressions import ListRef, MapRef, NumberRef, Ref, StringRef
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.expressions import Expression, member_of, step
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.schema.declaration import Member
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Body, Type


class BodyHolder:
    _binding: ClassVar[Binding]
    _schema_body: ClassVar[Body]
    _slot: Slot
    _expression: Expression
    _reference_cache: dict[str, Any]

    # Type checkers would take this to mean that any attribute may be set.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            if (
                not name.startswith("_")
                and "_schema_body" in vars(type(self))
                and not hasattr(type(self), name)
            ):
                self._refuse_misspelling(name)
            super().__setattr__(name, value)

    def _refuse_misspelling(self, name: str) -> None:
        """Python would take any new attribute in silence."""
        keys = self._binding.shape(self._schema_body).keys
        if close := closest(name, keys, 0.8):
            problem = Problem(
                f"unknown attribute. Did you mean `{keys[close].name}`?", f"{self._slot.path}.{name}"
            )
            raise problem.at(self._slot.place())

    def _slot_of(self, member: Member) -> Slot:
        field = member.field
        type_ = field.type.element if field.single and field.type.element else field.type
        return self._slot.child(field.name, type_, f".{member.name}", field)

    def _reference_to(self, member: Member) -> Any:
        if member.name not in self._reference_cache:
            reader: Any = self
            expression = member_of(reader._read_target(member.name), member.field.name)
            self._reference_cache[member.name] = reference_to_field(self, member, expression)
        return self._reference_cache[member.name]

    def _input_of(self, member: Member) -> Any:
        return present(self._binding, self._slot_of(member).read())

    def _assign_member(self, member: Member, value: Any) -> None:
        store(self._binding, self._slot_of(member), value)


def store(binding: Binding, slot: Slot, value: Any) -> None:
    with blaming(slot.place, slot.path):
        if value is not None:
            value = (
                check_field(binding, slot.field, value) if slot.field else check(binding, slot.type, value)
            )
        elif slot.field and not slot.field.optional:
            raise Problem(
                "a value is required." if slot.field.required else "the provider computes this attribute."
            )
        slot.write(value)


class UntypedAttributes:
    """The core's escape hatches, for attributes that the bindings do not know."""

    _expression: Expression

    def _untyped(self, path: str) -> Expression:
        return step(self._expression, f".{path}")

    def interpolation_for_attribute(self, terraform_attribute: str) -> Ref:
        """A reference of any type to an attribute, by its Terraform name."""
        return Ref(DYNAMIC, self._untyped(terraform_attribute))

    def get_string_attribute(self, terraform_attribute: str) -> StringRef:
        """A reference to an attribute by its Terraform name, as a string."""
        return TextRef(DYNAMIC, self._untyped(terraform_attribute))

    def get_number_attribute(self, terraform_attribute: str) -> NumberRef:
        """A reference to an attribute by its Terraform name, as a number."""
        return NumberRef(self._untyped(terraform_attribute))

    def get_boolean_attribute(self, terraform_attribute: str) -> Ref:
        """A reference to an attribute by its Terraform name, as a boolean."""
        return Ref(BOOL, self._untyped(terraform_attribute))

    def get_list_attribute(self, terraform_attribute: str) -> ListRef[str, Any]:
        """A reference to an attribute by its Terraform name, as a list."""
        return ListRef(Type("list", DYNAMIC), self._untyped(terraform_attribute))

    def get_number_list_attribute(self, terraform_attribute: str) -> ListRef[float, NumberRef]:
        """A reference to an attribute by its Terraform name, as a list of numbers."""
        return ListRef(Type("list", NUMBER), self._untyped(terraform_attribute))

    def get_string_map_attribute(self, terraform_attribute: str) -> MapRef[str, StringRef]:
        """A reference to an attribute by its Terraform name, as a map of strings."""
        return MapRef(Type("map", STRING), self._untyped(terraform_attribute))

    def get_number_map_attribute(self, terraform_attribute: str) -> MapRef[float, NumberRef]:
        """A reference to an attribute by its Terraform name, as a map of numbers."""
        return MapRef(Type("map", NUMBER), self._untyped(terraform_attribute))

    def get_boolean_map_attribute(self, terraform_attribute: str) -> MapRef[bool, Ref]:
        """A reference to an attribute by its Terraform name, as a map of booleans."""
        return MapRef(Type("map", BOOL), self._untyped(terraform_attribute))

    def get_any_map_attribute(self, terraform_attribute: str) -> MapRef[Any, Any]:
        """A reference to an attribute by its Terraform name, as a map of any values."""
        return MapRef(Type("map", DYNAMIC), self._untyped(terraform_attribute))


def accessors(members: tuple[Member, ...], *, inputs_only: bool = False) -> dict[str, Any]:
    """The properties and methods of a generated class. With `inputs_only`, getters give what was set."""
    namespace: dict[str, Any] = {}
    for member in members:
        namespace.update(_accessors_of(member, inputs_only))
    return namespace


def _accessors_of(member: Member, inputs_only: bool) -> dict[str, Any]:
    def get_input(self: BodyHolder) -> Any:
        return self._input_of(member)

    def get_reference(self: BodyHolder) -> Any:
        return self._reference_to(member)

    def assign(self: BodyHolder, value: Any) -> None:
        self._assign_member(member, value)

    def reset(self: BodyHolder) -> None:
        self._assign_member(member, None)

    field = member.field
    namespace: dict[str, Any] = {member.name: property(get_input if inputs_only else get_reference, assign)}
    if field.settable:
        namespace[member.input_name] = property(get_input)
    if field.optional:
        namespace[member.reset_name] = reset
    if field.settable and field.type.innermost_body and not inputs_only:
        namespace[member.put_name] = _putter(member)
    return namespace


def _putter(member: Member) -> Callable[..., None]:
    body = member.field.type.innermost_body
    takes_value = not (member.field.single and body and "value" in body.fields)

    def put(self: BodyHolder, /, *whole: Any, **keywords: Any) -> None:
        if takes_value and keywords.keys() == {"value"} and not whole:
            whole = (keywords.pop("value"),)
        if len(whole) + bool(keywords) > 1 or not (whole or member.field.single):
            wanted = "keywords or one struct" if member.field.single else "one list or map of structs"
            raise Problem(f"{member.put_name} takes {wanted}.", self._slot.path).at(self._slot.place())
        self._assign_member(member, whole[0] if whole else keywords)

    return put
