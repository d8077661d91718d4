"""The marker for a value that only Terraform knows, and the read-only containers that policies see."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from cloudres_cdktf.config.values.unknown_flags import note_read, note_test
from cloudres_cdktf.errors import InputError, UnknownValueError


class _NotesTests(type):
    def __instancecheck__(cls, value: Any) -> bool:
        if is_instance := super().__instancecheck__(value):
            note_test(value.attribute)
        return is_instance


class Unknown(metaclass=_NotesTests):
    """A value that only Terraform knows. Test for it with `isinstance`; any other use raises an error.

    It may turn out to be null.

    `value is True` fails closed too: a policy that reads an unknown boolean and never tests it for
    `Unknown` cannot be judged. Where no schema gives the type, as on a prebuilt resource, that holds if the
    function that reads the value has the `is True` or `is False`. To print values that may hold one, use
    `repr`.

    The known parts of a list or a map stay known. A map that is merged with a reference has the keys that
    are certain to be there, so `"team" in labels` is true for one of those, and raises for any other key.
    """

    __slots__ = ("_encoded", "attribute", "expression")

    def __init__(self, attribute: str, expression: str = "", encoded: Sequence[Any] = ()) -> None:
        self.attribute = attribute
        """Where it is, such as `rule[0].source_ips`."""
        self.expression = expression
        """As it is written, such as `${var.region}`."""
        self._encoded = encoded

    def __repr__(self) -> str:
        return f"<unknown {self.attribute}>"

    def _refuse(self, *operands: Any) -> NoReturn:
        raise UnknownValueError(f"only Terraform knows `{self.attribute}`")

    if not TYPE_CHECKING:
        __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _refuse
        __str__ = __int__ = __float__ = __index__ = __len__ = __iter__ = __contains__ = __getitem__ = _refuse
        __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
        __format__ = __mod__ = __or__ = __ror__ = __and__ = __rand__ = _refuse

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            self._refuse()


class MaybeFlag(Unknown):
    """It is a boolean, or of no certain type. Python asks a metaclass only about a subclass's instances."""

    __slots__ = ("_kind",)

    def __init__(self, kind: str, attribute: str, expression: str, encoded: Sequence[Any]) -> None:
        super().__init__(attribute, expression, encoded)
        self._kind = kind


def _read(item: Any) -> Any:
    if type(item) is MaybeFlag:
        note_read(item.attribute, item._kind, sys._getframe(2).f_code)
    return item


def _as_text(container: Any) -> str:
    """`repr` stays for debugging. A search in this text would miss what only Terraform knows."""
    for item in [*container, *container.values()] if isinstance(container, Mapping) else container:
        str(item)
    return repr(container)


class PartlyKnownMap(Mapping[Any, Any]):
    """A map that may have more keys than the known ones. A loop over it also meets `Unknown` keys."""

    def __init__(self, attribute: str, entries: Sequence[tuple[str | Unknown, Any]]) -> None:
        self._attribute = attribute
        self._known = {key: item for key, item in entries if isinstance(key, str)}
        self._others = [(key, item) for key, item in entries if isinstance(key, Unknown)]

    def __getitem__(self, key: Any) -> Any:
        for other, item in self._others:
            if other is key:
                return item
        return _read(self._known[key]) if key in self._known else Unknown(f"{self._attribute}.{key}")

    def __contains__(self, key: object) -> bool:
        return key in self._known or self[key]._refuse()

    def __iter__(self) -> Iterator[Any]:
        yield from self._known
        yield from (key for key, _ in self._others)

    def __len__(self) -> int:
        Unknown(self._attribute)._refuse()

    def __bool__(self) -> bool:
        return bool(self._known or len(self))

    def __eq__(self, other: object) -> bool:
        Unknown(self._attribute)._refuse()

    __str__ = _as_text

    def __repr__(self) -> str:
        return f"<{self._known!r} and unknown keys>"


def _refuse_change(*args: Any, **keywords: Any) -> NoReturn:
    raise InputError("A policy only reads values. To change one, use an aspect.")


# They subclass dict and list, since a tuple would differ from every list that a policy compares it with.
class ReadOnlyDict(dict[str, Any]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change
    __str__ = _as_text

    def __getitem__(self, key: str) -> Any:
        return _read(super().__getitem__(key))

    def get(self, key: str, default: Any = None, /) -> Any:
        return _read(super().get(key, default))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class ReadOnlyList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_change
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse_change
    __str__ = _as_text

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
