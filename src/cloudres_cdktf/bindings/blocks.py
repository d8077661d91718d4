"""The bases of generated `...OutputReference`, `...List` and `...Map` classes."""

from __future__ import annotations

import json
from typing import Any, ClassVar, TypeVar

from cloudres_cdktf.bindings.helpers import SetAsList, helper_for, position
from cloudres_cdktf.bindings.holders import BodyHolder, UntypedAttributes, store
from cloudres_cdktf.bindings.maps import Addressable
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.slots import Slot
from cloudres_cdktf.bindings.structs import present
from cloudres_cdktf.expressions import Ref, collections
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.expressions import Expression, Value
from cloudres_cdktf.expressions.iterators import TerraformIterator
from cloudres_cdktf.expressions.references import index_into
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import DYNAMIC, Body, Type

SomeHelper = TypeVar("SomeHelper", bound="_Helper")


class _Helper(Addressable):
    _binding: ClassVar[Binding]
    _schema_body: ClassVar[Body]
    _nesting: ClassVar[tuple[str, ...]]
    _slot: Slot
    _blocks: Expression | None = None
    """The list that Terraform keeps a single block in, which may be empty."""

    def _attach(self: SomeHelper, type_: Type, expression: Expression, slot: Slot) -> SomeHelper:
        if type_.kind == "set":
            expression = SetAsList(expression)
        vars(self).update(_type=type_, _expression=expression, _slot=slot, _reference_cache={})
        return self

    def _attach_to(self, parent: Any, attribute: str, is_set: bool, index: Any = None) -> None:
        """What CDKTF's public constructors mean. The values set on such a helper belong to no construct."""
        with blaming(type(self).__name__):
            expression: Expression = Value(capture(parent.interpolation_for_attribute(attribute)))
        if is_set:
            expression = SetAsList(expression)
        if index is not None:
            expression = position(expression, index)
        type_ = _type_of(type(self))
        self._attach(type_, expression, Slot(type_))

    @property
    def internal_value(self) -> Any:
        return present(self._binding, self._slot.read())

    @internal_value.setter
    def internal_value(self, value: Any) -> None:
        store(self._binding, self._slot, value)

    def _item(self, expression: Expression) -> Any:
        element = self._type.element or DYNAMIC
        return helper_for(self._binding, element, expression, Slot(element, writable=False))

    def _at(self, key: Any, expression: Expression) -> Any:
        element = self._type.element or DYNAMIC
        shown = json.dumps(key) if type(key) in (int, str) else "?"
        return helper_for(self._binding, element, expression, self._slot.child(key, element, f"[{shown}]"))


class OutputReference(BodyHolder, UntypedAttributes, _Helper, core.ComplexObject):
    """One block or object: references to its fields, and the values set for them."""

    def __init__(
        self,
        terraform_resource: core.IInterpolatingParent,
        terraform_attribute: str,
        complex_object_index: float | None = None,
        complex_object_is_from_set: bool = False,
    ) -> None:
        if complex_object_index is None and terraform_attribute in self._listed_singles():
            complex_object_index = 0
        self._attach_to(
            terraform_resource, terraform_attribute, complex_object_is_from_set, complex_object_index
        )

    def _read_target(self, attribute: str) -> Expression:
        return self._expression

    def _listed_singles(self) -> set[str]:
        declaration = self._binding.declaration
        bodies = [declaration.body, *map(declaration.struct_body, declaration.struct_names)]
        fields = (field for body in bodies for field in body.fields.values())
        return {
            f.name
            for f in fields
            if f.single and f.type.element and f.type.innermost_body is self._schema_body
        }


class ObjectList(_Helper, core.ComplexList):
    """A list or a set of blocks or objects."""

    def __init__(
        self, terraform_resource: core.IInterpolatingParent, terraform_attribute: str, wraps_set: bool = False
    ) -> None:
        self._attach_to(terraform_resource, terraform_attribute, wraps_set)

    def get(self, index: float) -> Any:
        return self._at(index, position(self._expression, index))

    def __getitem__(self, index: float) -> Any:
        return self.get(index)

    def __add__(self, other: Any) -> Any:
        return collections.concatenate(self, other)

    def __radd__(self, other: Any) -> Any:
        return collections.concatenate(other, self)

    def all_with_map_key(self, map_key_attribute_name: str) -> TerraformIterator:  # type: ignore[override]
        return TerraformIterator.from_complex_list(self, map_key_attribute_name)


class ObjectMap(_Helper, core.ComplexMap):
    """A map of blocks or objects."""

    def __init__(self, terraform_resource: core.IInterpolatingParent, terraform_attribute: str) -> None:
        self._attach_to(terraform_resource, terraform_attribute, False)

    def get(self, key: str) -> Any:
        return self._at(key, index_into(self._type, self._expression, key))

    def __getitem__(self, key: str) -> Any:
        return self.get(key)

    def interpolation_for_attribute(self, property: str) -> Ref:
        return Ref(DYNAMIC, index_into(self._type, self._expression, property))


def refer(helper: type[SomeHelper], value: Any) -> SomeHelper:
    """A generated helper class over any reference, for hand-written constructs."""
    with blaming(helper.__name__):
        expression = Value(capture(value))
    type_ = _type_of(helper)
    return object.__new__(helper)._attach(type_, expression, Slot(type_, writable=False))


def _type_of(helper: type[_Helper]) -> Type:
    type_ = Type("object", body=helper._schema_body)
    for kind in reversed(helper._nesting):
        type_ = Type("map" if kind == "map" else "list", type_)
    return type_
