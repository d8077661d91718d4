"""CDKTF's iterators and counts, with references that know their type and loops that nest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, capture_argument
from cloudres_cdktf.expressions.casts import Token
from cloudres_cdktf.expressions.collections import ListRef, MapRef
from cloudres_cdktf.expressions.expressions import (
    COUNT_INDEX,
    Expression,
    Formula,
    Fragment,
    Symbolic,
    Value,
    member_of,
    uses_of,
)
from cloudres_cdktf.expressions.flexible import Ref
from cloudres_cdktf.expressions.loops import Comprehension, IteratorDynamic, Loop
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.portable import fix_names
from cloudres_cdktf.expressions.references import index_into, is_known, type_of
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.hosts import host, tokens
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.standins import StandInType
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Type

_ANY_LIST = Type("list", DYNAMIC)


class TerraformIterator(core.TerraformIterator, metaclass=StandInType, stands_for="TerraformIterator"):
    """Feeds `for_each` and `dynamic` blocks. Make one with a `from_` method."""

    _unfit_item: str | None = None
    """The kind of its items, if they can feed a `dynamic` block but cannot name instances."""

    def __init__(self, source: Any, items: Any, key: Any, value_type: Type) -> None:
        self._loop = Loop(source, iterator=self, items=items)
        self._key = key
        self._value_type = value_type
        fix_names(source)
        host.adopt(self)

    def _for_each(self) -> Ref:
        # One object, or the core would snake-case a map's keys.
        return Ref(DYNAMIC, Value(self._loop.source))

    def _each_key(self) -> Ref:
        return Ref(DYNAMIC, self._loop.key)

    def _each_value(self) -> Ref:
        return Ref(DYNAMIC, self._loop.value)

    @classmethod
    def from_list(cls, list: Sequence[Any] | core.IResolvable | str) -> TerraformIterator:  # type: ignore[override]
        """Loops over the items of a list or a set. As `for_each`, it takes them as a set."""
        items = _collection(capture_argument(list, "from_list"), "from_list", ("list", "set", "tuple"))
        element = _element_type(items)
        iterator = cls(Formula("toset({0})", items), None, element, element)
        iterator._unfit_item = _unfit_as_key(items)
        return iterator

    @classmethod
    def from_map(cls, map: Mapping[str, Any] | core.IResolvable | str) -> TerraformIterator:  # type: ignore[override]
        """Loops over the keys and values of a map."""
        with blaming("from_map"):
            entries = _collection(capture(map), "from_map", ("map", "object", "set"))
        return cls(entries, None, None, _element_type(entries))

    @classmethod
    def from_complex_list(cls, list: Any, map_key_attribute_name: str) -> TerraformIterator:  # type: ignore[override]
        """Loops over a list of objects, with one of their attributes as the key."""
        items = _collection(
            capture_argument(list, "from_complex_list"), "from_complex_list", ("list", "set", "tuple")
        )
        keying = Loop(items)
        by_key = Comprehension(keying, keying.value, member_of(keying.value, map_key_attribute_name))
        return cls(by_key, items, None, _element_type(items))

    @classmethod
    def from_resources(cls, resource: core.ITerraformResource) -> TerraformIterator:  # type: ignore[override]
        """Loops over the instances of a resource that has `for_each`."""
        if resource.for_each is None:
            raise InputError("from_resources and from_data_sources need a construct that has for_each.")
        return cls(capture(resource), None, STRING, DYNAMIC)

    @classmethod
    def from_data_sources(cls, resource: core.ITerraformResource) -> TerraformIterator:  # type: ignore[override]
        """Loops over the instances of a data source that has `for_each`."""
        return cls.from_resources(resource)

    @property
    def key(self) -> Any:
        # As in CDKTF, only a map's key is a string token.
        return StringRef(self._loop.key) if self._key is None else Ref(self._key, self._loop.key)

    @property
    def value(self) -> Any:
        return Ref(self._value_type, self._loop.value)

    def get_string(self, attribute: str) -> StringRef:
        """An attribute of the current item, as a string."""
        return StringRef(self._member(attribute))

    def get_number(self, attribute: str) -> NumberRef:
        """An attribute of the current item, as a number."""
        return NumberRef(self._member(attribute))

    def get_boolean(self, attribute: str) -> Ref:
        """An attribute of the current item, as a boolean."""
        return Ref(BOOL, self._member(attribute))

    def get_any(self, attribute: str) -> Ref:
        """An attribute of the current item, of any type."""
        return Ref(DYNAMIC, self._member(attribute))

    def get_list(self, attribute: str) -> ListRef[str, Any]:
        """An attribute of the current item, as a list."""
        return ListRef(_ANY_LIST, self._member(attribute))

    def get_number_list(self, attribute: str) -> ListRef[float, NumberRef]:
        """An attribute of the current item, as a list of numbers."""
        return ListRef(Type("list", NUMBER), self._member(attribute))

    def get_map(self, attribute: str) -> MapRef[Any, Any]:
        """An attribute of the current item, as a map."""
        return MapRef(Type("map", DYNAMIC), self._member(attribute))

    def get_any_map(self, attribute: str) -> MapRef[Any, Any]:
        """The same as `get_map`."""
        return self.get_map(attribute)

    def get_string_map(self, attribute: str) -> MapRef[str, StringRef]:
        """An attribute of the current item, as a map of strings."""
        return MapRef(Type("map", STRING), self._member(attribute))

    def get_number_map(self, attribute: str) -> MapRef[float, NumberRef]:
        """An attribute of the current item, as a map of numbers."""
        return MapRef(Type("map", NUMBER), self._member(attribute))

    def get_boolean_map(self, attribute: str) -> MapRef[bool, Ref]:
        """An attribute of the current item, as a map of booleans."""
        return MapRef(Type("map", BOOL), self._member(attribute))

    def dynamic(self, attributes: Any) -> IteratorDynamic:
        """One block for each item, from a dict or a struct that uses this iterator's `key` and `value`."""
        return IteratorDynamic(self._loop, attributes)

    def keys(self) -> Ref:
        """A reference to the list of every item's key."""
        return Ref(_ANY_LIST, Comprehension(self._loop, self._loop.key))

    def values(self) -> Ref:
        """A reference to the list of every item's value."""
        return Ref(_ANY_LIST, Comprehension(self._loop, self._loop.value))

    def pluck_property(self, property: str) -> Ref:
        """A reference to the list of one attribute of every item."""
        return Ref(_ANY_LIST, Comprehension(self._loop, self._member(property)))

    def for_expression_for_list(self, expression: Any) -> Ref:
        """A string here is HCL, in which the item is `val` and its key `key`."""
        return Ref(_ANY_LIST, Comprehension(self._loop, _code(expression), core_names=_is_code(expression)))

    def for_expression_for_map(self, key_expression: Any, value_expression: Any) -> Ref:
        """A reference to a map that has this key and this value for each item."""
        core_names = _is_code(key_expression) or _is_code(value_expression)
        entries = Comprehension(
            self._loop, _code(value_expression), _code(key_expression), core_names=core_names
        )
        return Ref(Type("map", DYNAMIC), entries)

    def _member(self, attribute: str) -> Expression:
        if type(attribute) is str and "${" not in attribute:
            return member_of(self._loop.value, attribute)
        return index_into(DYNAMIC, self._loop.value, attribute)


class TerraformCount(core.TerraformCount, metaclass=StandInType, stands_for="TerraformCount"):
    """A resource's `count`, whose `index` refers to the position of each instance."""

    def __init__(self, count: Any) -> None:
        with blaming("TerraformCount.of"):
            self._count = check_count(count)
        fix_names(self._count)
        host.adopt(self)

    @classmethod
    def of(cls, count: Any) -> TerraformCount:
        """A count from a number, or from a reference to one."""
        return cls(count)

    @classmethod
    def is_terraform_count(cls, x: Any) -> bool:
        """Whether `x` is a count, ours or the core's."""
        return isinstance(x, core.TerraformCount)

    def to_terraform(self) -> float:
        """The number of instances, which may be a reference."""
        return self._count if type(self._count) in (int, float) else Token.as_number(self._count)

    def to_string(self) -> str:
        """The number of instances, as text."""
        return str(self._count)

    @property
    def index(self) -> NumberRef:
        return NumberRef(COUNT_INDEX)


def check_count(value: Any) -> Any:
    count = capture(value)
    kind = "dynamic" if type(count) is str and "${" in count else type_of(count).kind
    if is_known(count):
        if kind != "number":
            raise Problem(f"expected a number, got {type(value).__name__}.")
        if count < 0 or count != int(count):
            raise Problem("expected a whole number that is not negative.")
    elif kind not in ("number", "string", "dynamic"):
        raise Problem(f"expected a number, got a reference to a {kind}.")
    return count


def refuse_other_iterators(values: Mapping[str, Any], meta_arguments: Mapping[str, Any]) -> None:
    """Every iterator reads as `each`, so another one would silently give this one's items."""
    for_each = meta_arguments.get("for_each")
    if for_each is None:
        return
    for name, value in [*values.items(), *meta_arguments.items()]:
        if any(isinstance(use, Loop) and use.iterator not in (None, for_each) for use in uses_of(value)):
            raise Problem("this uses an iterator that is not the construct's for_each.", name)


def check_instance_keys(iterator: Any) -> Any:
    if kind := getattr(iterator, "_unfit_item", None):
        raise Problem(
            f"from_list names each instance by its item, which must be a string, got a {kind}. "
            'Use TerraformIterator.from_complex_list(items, "name"), from_map, or a list of strings.'
        )
    return iterator


def for_each_of(iterator: core.TerraformIterator) -> Any:
    if hasattr(iterator, "_loop"):
        return iterator._loop.source
    return capture(host.for_each_of(iterator))


def _collection(value: Any, place: str, kinds: tuple[str, ...]) -> Any:
    # CDKTF types many collections as strings, so only a literal can be judged.
    if not isinstance(value, Symbolic | str) and type_of(value).kind not in kinds:
        raise InputError(f"{place}: expected a {kinds[0]}, got {type(value).__name__}.")
    return value


def _element_type(collection: Any) -> Type:
    return type_of(collection).element or DYNAMIC


def _unfit_as_key(items: Any) -> str | None:
    types = map(type_of, items) if type(items) is list else [_element_type(items)]
    kinds = {type_.kind for type_ in types}
    # Beside a string, a number becomes one. A cast may have made a reference a list of numbers.
    scalars_convert = type(items) is not list or kinds & {"string", "dynamic"}
    return min(kinds - {"string", "dynamic", *(("number", "bool") if scalars_convert else ())}, default=None)


def _is_code(expression: Any) -> bool:
    return isinstance(expression, str) and not tokens.STRING.fullmatch(expression)


def _code(expression: Any) -> Any:
    if _is_code(expression):
        with blaming("for expression"):
            return Fragment(capture("${" + str.__str__(expression) + "}"))
    return capture_argument(expression, "for expression")
