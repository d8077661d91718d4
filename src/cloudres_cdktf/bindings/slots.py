"""Places in a construct's stored values, through which nested helpers read and write."""

from __future__ import annotations

from typing import Any, Protocol

from cloudres_cdktf.expressions.capture import Problem
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.schema.model import Field, Type


class Owner(Protocol):
    def _place(self) -> str: ...

    def _accept(self, value: Any) -> None:
        """Sees a checked value before it is stored."""


class Slot:
    """The root of some values, or with `child` a position below it."""

    field: Field | None = None
    path = ""
    _parent: Slot | None = None
    _key: Any = None

    def __init__(
        self, type_: Type, value: Any = None, owner: Owner | None = None, *, writable: bool = True
    ) -> None:
        self.type = type_
        self.owner = owner
        self.writable = writable
        self._value = value

    def child(self, key: Any, type_: Type, step: str, field: Field | None = None) -> Slot:
        slot = Slot(type_, owner=self.owner, writable=self.writable and (field is None or field.settable))
        slot.field, slot.path, slot._parent, slot._key = field, self.path + step, self, key
        return slot

    def place(self) -> str:
        return self.owner._place() if self.owner else ""

    def read(self) -> Any:
        if self._parent is None:
            return self._value
        holder = self._parent.read()
        if type(holder) is list:
            return holder[self._key] if self._is_within(holder) else None
        return holder.get(self._key) if type(holder) in (dict, Fields) and type(self._key) is str else None

    def write(self, value: Any) -> None:
        """None unsets."""
        if not self.writable:
            raise Problem("this only refers to a value. Set it on the construct that declares it.")
        if self.owner:
            self.owner._accept(value)
        if self._parent is None:
            self._value = value.copy() if type(value) in (list, dict, Fields) else value
        elif value is None:
            self._unset(self._parent)
        else:
            self._holder(self._parent)[self._key] = value

    def _holder(self, parent: Slot) -> Any:
        holder = parent.read()
        if holder is None and parent.type.body:
            parent.write(holder := Fields(parent.type.body))
        elif holder is None and parent.type.kind == "map":
            parent.write(holder := {})
        if type(holder) in (dict, Fields) or (type(holder) is list and self._is_within(holder)):
            return parent._changeable()
        raise Problem("Python holds no such item to change. Give the whole value with its put_ method.")

    def _changeable(self) -> Any:
        """The value here, to be changed. Below the root a copy takes its place, since others may share it."""
        if self._parent is not None:
            self._parent._changeable()[self._key] = self.read().copy()
        return self.read()

    def _unset(self, parent: Slot) -> None:
        if self.read() is None:
            return
        holder = parent._changeable()
        del holder[self._key]
        # As in CDKTF, a single block goes when its last value does.
        if not holder and parent.field and parent.field.single and not parent.field.required:
            parent.write(None)

    def _is_within(self, items: list[Any]) -> bool:
        return type(self._key) is int and -len(items) <= self._key < len(items)
