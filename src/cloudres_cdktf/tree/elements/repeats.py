"""Constructs that take meta-arguments, and the instances that `count` and `for_each` give them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from cloudres_cdktf.bindings.slots import Slot
from cloudres_cdktf.config.blocks import COMMENT
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import ListRef, MapRef
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.expressions import Expression, Misread, step, uses_of
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.expressions.forms import for_list, for_map
from cloudres_cdktf.expressions.iterators import refuse_other_iterators
from cloudres_cdktf.expressions.portable import expanded, fix_names
from cloudres_cdktf.expressions.references import index_into, is_known, refuse
from cloudres_cdktf.schema.model import DYNAMIC, Type
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.dependencies import within_stack
from cloudres_cdktf.tree.base.element import TerraformElement

Self = TypeVar("Self", bound="Repeatable")
Item = TypeVar("Item")


class MetaArgument:
    """Reads and writes one meta-argument. It is checked at the line that sets it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, element: Any, owner: type | None = None) -> Any:
        if element is None:
            return self
        return meta.as_core_struct(self.name, element._meta_arguments.get(self.name))

    def __set__(self, element: Any, value: Any) -> None:
        with blaming(element._place):
            element._require_whole(self.name)
            checked = None if value is None else meta.check_meta({self.name: value})[self.name]
            element._check_meta_uses(self.name, checked)
        element._set_meta(self.name, checked)


class Repeatable(TerraformElement):
    count: Any = MetaArgument()
    for_each: Any = MetaArgument()
    depends_on: Any = MetaArgument()

    _meta_arguments: dict[str, Any]
    _is_instance = False
    _repeated_by_override: str | None = None

    def _start_meta(self, checked: dict[str, Any]) -> None:
        vars(self)["_meta_arguments"] = {}
        for name, value in checked.items():
            self._set_meta(name, value)

    def _set_meta(self, name: str, value: Any) -> None:
        if name in ("count", "lifecycle", "connection", "provisioners"):
            fix_names(value)
        self._meta_arguments[name] = value
        vars(self).get("_reference_cache", {}).clear()

    def _meta_body(self) -> dict[str, Any]:
        body = {}
        for name, value in self._meta_arguments.items():
            if name == "depends_on" and value is not None:
                value = within_stack(self._tree_place, value)
            if value is not None:
                body.update(meta.as_written(name, value))
        if "count" in body and "for_each" in body:
            raise Problem("count and for_each exclude each other. Give one of them.").at(self._place())
        return body

    def _commented_body(self) -> dict[str, Any]:
        attributes = self._written_attributes()
        body = self._overridden(
            {**(expanded(attributes) if type(attributes) is Fields else attributes), **self._meta_body()}
        )
        comment = self._construct_node_metadata
        if COMMENT in body:
            given = body[COMMENT]
            comment = {**(given if type(given) is dict else {"comment": given}), **comment}
        body[COMMENT] = comment
        result: dict[str, Any] = body
        return result

    def _require_whole(self, what: str) -> None:
        if self._is_instance:
            raise Problem("this would change every instance. Do it on the construct itself.", what)

    def _check_meta_uses(self, name: str, value: Any) -> None:
        if name not in ("provisioners", "connection") and self in uses_of(value):
            raise Problem("a construct cannot refer to itself.", name)
        slot = vars(self).get("_slot")
        refuse_other_iterators(slot.read() if slot else {}, {**self._meta_arguments, name: value})

    def _checked_override(self, path: str, value: Any) -> Any:
        self._note_repeat_override(path, value)
        return super()._checked_override(path, value)

    def _note_repeat_override(self, path: str, value: Any) -> None:
        self._require_whole("")
        if path in ("count", "for_each"):
            self._repeated_by_override = None if value is None else path
            vars(self).get("_reference_cache", {}).clear()

    def _repeated_by(self) -> str | None:
        if self._is_instance:
            return None
        for name in ("count", "for_each"):
            if self._meta_arguments.get(name) is not None:
                return name
        return self._repeated_by_override

    def _read_target(self, attribute: str) -> Expression:
        """The object that `attribute` is read from."""
        if repeat := self._repeated_by():
            index = "0" if repeat == "count" else '"key"'
            return Misread(
                f"{self._place()} has {repeat}, so each of its instances has its own `{attribute}`. "
                f"Write construct[{index}].{attribute}, or for all of them "
                f"collect(construct, lambda one: one.{attribute})."
            )
        return self._expression

    def _untyped(self, path: str) -> Expression:
        path = str.__str__(path)
        if self._acts_as_stock:
            self._fix_name()  # As the core's classes do.
        if self._meta_arguments.get("for_each") is not None and not self._is_instance:
            return step(self._expression, f".*.{path}")
        names_instances = path[:1] == "*" or path[:1].isdigit()
        return step(self._expression if names_instances else self._read_target(path), f".{path}")

    def __getitem__(self: Self, key: float | str) -> Self:
        """One instance, by its `count` index or its `for_each` key."""
        repeat = self._require_repeated()
        if is_known(key) and type(key) is not (int if repeat == "count" else str):
            wanted = "an integer" if repeat == "count" else "a string"
            raise InputError(
                f"{self._place()}: with {repeat}, an instance's key is {wanted}, got {type(key).__name__}."
            )
        total = self._meta_arguments.get("count")
        if type(total) is int and type(key) is int and not -total <= key < total:
            raise InputError(f"{self._place()}: count is {total}, so there is no instance {key}.")
        return self._instance_view(
            index_into(Type("list" if repeat == "count" else "map"), self._expression, key)
        )

    def __iter__(self) -> NoReturn:
        refuse("loop over a construct's instances", "Use collect(construct, lambda one: one.id).")

    def _require_repeated(self) -> str:
        repeat = self._repeated_by()
        if repeat is None:
            raise InputError(f"{self._place()}: only a construct with count or for_each has instances.")
        return repeat

    def _item(self: Self, expression: Expression) -> Self:
        """The instance that a loop is at."""
        self._require_repeated()
        return self._instance_view(expression)

    def _instance_view(self: Self, expression: Expression) -> Self:
        instance = object.__new__(type(self))
        vars(instance).update(vars(self), _expression=expression, _reference_cache={}, _is_instance=True)
        if slot := vars(self).get("_slot"):
            vars(instance)["_slot"] = Slot(slot.type, slot.read(), slot.owner, writable=False)
        return instance

    @property
    def fqn(self) -> str:
        if self._is_instance:
            return TextRef(DYNAMIC, self._expression)
        return super().fqn

    def override_logical_id(self, new_logical_id: str) -> None:
        """Sets the name in its Terraform address, which all of its instances share."""
        with blaming(self._place):
            self._require_whole("override_logical_id")
        super().override_logical_id(new_logical_id)


def collect(construct: Self, value: Callable[[Self], Item]) -> ListRef[Item, Item]:
    """A list with `value` of each instance of a construct, in the order of their indexes or keys."""
    return for_list(_with_instances(construct), lambda one: value(one))


def collect_by_key(construct: Self, value: Callable[[Self], Item]) -> MapRef[Item, Item]:
    """A map from each instance's key to `value` of it."""
    return for_map(_with_instances(construct), lambda key, one: (key, value(one)))


def _with_instances(construct: object) -> Any:
    if not isinstance(construct, Repeatable):
        raise InputError(
            f"collect: expected a resource or a module from cloudres, got {type(construct).__name__}."
        )
    return construct
