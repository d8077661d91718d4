"""What rewritten code calls. It picks out the operations that meet a placeholder, for `verdicts` to judge."""

from __future__ import annotations

import builtins
import operator
from collections import Counter
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from functools import partial
from itertools import islice
from types import BuiltinFunctionType, MethodDescriptorType, MethodType
from typing import Any

from cloudres_cdktf.common import reprs
from cloudres_cdktf.guard import MARK

__tracebackhide__ = True

# Only calls that are spelt with these are rewritten. The methods of `str` are, too.
BUILTINS = {
    *("len", "sorted", "min", "max", "map", "filter"),
    *("int", "float", "bytes", "bytearray", "format", "open"),
}
COLLECTION_METHODS = {"remove", "sort", "issubset", "issuperset", "isdisjoint", "intersection", "difference"}
METHODS = {
    *("get", "pop", "setdefault", "fromkeys", "write", "writelines", "write_text"),
    *("match", "fullmatch", "search", "findall", "finditer", "sub", "subn"),
    *COLLECTION_METHODS,
}
MODULES = {
    *("re", "fnmatch", "string", "textwrap", "html", "shlex", "urllib", "unicodedata", "codecs", "uuid"),
    *("math", "statistics", "decimal", "datetime", "ipaddress", "collections", "json", "operator", "xml"),
    *("os", "posixpath", "glob", "subprocess"),
}

_SCALARS = frozenset([int, float, bool, type(None), bytes])
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {**vars(operator), "format": format}
_COLLECTIONS = frozenset([list, tuple, set, frozenset, dict])
_ORDERINGS = ("sorted", "min", "max", "sort")
_LOOKUPS = ("get", "pop", "setdefault")
_MOST_ITEMS = 1000
_MOST_LEVELS = 3
_SMALL_SET = 100


def provide() -> None:
    """Under names that no program can write, and so none can hide."""
    helpers = (call, operate, flag, looped, formatted, matched, is_plain_list, type, str, slice)
    names = {
        **{helper.__name__: helper for helper in helpers},
        "scalar": _SCALARS,
        "sized": _SCALARS | {list, tuple, dict},
        "table": _SCALARS | {dict, set, frozenset},
    }
    marked = {f"@{name}": value for name, value in names.items()}
    vars(builtins).update({**marked, "@restorer": _Restorer(marked)})


class _Restorer:
    """At exit Python resets the builtins, which frees this. A program's `__del__` may run after that."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._restore = partial(vars(builtins).update, names)

    def __del__(self) -> None:
        self._restore()


def is_reference(value: object) -> bool:
    return hasattr(type(value), "_is_reference")


def is_marked(value: Any, depth: int = 0) -> bool:
    """Whether it holds a placeholder, as far as a quick look shows."""
    kind = type(value)
    if kind is str:
        return MARK in value
    if kind not in _COLLECTIONS:
        return kind not in _SCALARS and is_reference(value)
    items = value.items() if kind is dict else value
    items = items if len(items) <= _MOST_ITEMS else list(islice(items, _MOST_ITEMS))
    try:
        return MARK in "".join(items)
    except TypeError:
        if depth == _MOST_LEVELS or _SCALARS.issuperset(map(type, items)):
            return False
        return any(is_marked(item, depth + 1) for item in islice(items, _MOST_ITEMS // 10**depth))


def is_plain_list(value: Any) -> bool:
    """The quick test for a search in a list of texts."""
    try:
        return (type(value) is list or type(value) is tuple) and MARK not in "".join(value)
    except TypeError:
        return False


def _verdicts() -> Any:
    """It needs a core, and where there is a placeholder one is running."""
    from cloudres_cdktf.guard import verdicts

    return verdicts


def operate(name: str, left: Any, right: Any) -> Callable[[], Any]:
    function = _OPERATORS[name]
    if name == "contains":
        left, right = right, left
    if name == "getitem" or (name == "contains" and type(left) not in (list, tuple)):
        is_suspect = is_marked(right) or (type(left) is str and MARK in left)
    else:
        is_suspect = is_marked(left) or is_marked(right)
    if is_suspect:
        _verdicts().judge_operator(name, function, left, right)
    return partial(function, left, right)


def call(function: Any, /, *args: Any, **keywords: Any) -> Any:
    kind = type(function)
    is_method = kind is BuiltinFunctionType or kind is MethodType
    owner = function.__self__ if is_method else None
    name = getattr(function, "__name__", "") if is_method or kind is type else ""
    first = args[0] if args else None
    if reprs.marks and any(type(text) is str and reprs.holds_repr(text) for text in (owner, first)):
        _verdicts().judge_repr(name, owner)
    if function is map or function is filter:
        if _is_builtin(first):
            args = (lambda *items: call(first, *items)(), *args[1:])
    elif name in _ORDERINGS and (owner is builtins or type(owner) is list):
        args = _ordering(function, args, keywords)
    elif function is len:
        if (type(first) is str or (type(first) is set and len(first) < _SMALL_SET)) and is_marked(first):
            _verdicts().judge_call(function, args, keywords)
    elif name in _LOOKUPS:
        if is_marked(first):
            _verdicts().judge_lookup(owner, first)
    else:
        if (owner is dict or function is Counter) and isinstance(first, Iterator):
            args = (list(first), *args[1:])
        if is_marked(owner) or any(map(is_marked, args)) or any(map(is_marked, keywords.values())):
            _verdicts().judge_call(function, args, keywords)
    return partial(function, *args, **keywords) if callable(function) else function


def _is_builtin(function: Any) -> bool:
    """The program's own functions are rewritten themselves."""
    return (
        type(function) in (BuiltinFunctionType, MethodDescriptorType) or function is int or function is float
    )


def _ordering(function: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
    """The items are read once and each key is worked out once, here, and the call is then given both."""
    if len(args) == 1 and isinstance(args[0], Iterator | KeysView | ValuesView | ItemsView):
        args = (list(args[0]),)
    items = function.__self__ if function.__name__ == "sort" else args[0] if len(args) == 1 else args
    if type(items) is str:
        looped(items)
    if type(items) in _COLLECTIONS:
        keys = list(items)
        if callable(key := keywords.get("key")):
            keys = [call(key, item)() if _is_builtin(key) else key(item) for item in keys]
            keywords["key"] = partial(next, iter(keys))
        if is_marked(keys):
            _verdicts().judge_call(sorted if function.__name__ == "sort" else function, (keys,), {})
    return args


def flag(value: Any) -> Any:
    if is_reference(value) and value._type.kind in ("bool", "dynamic"):
        _verdicts().refuse_operation("is")
    return value


def looped(items: Any) -> Any:
    if type(items) is str and MARK in items:
        _verdicts().refuse_operation("loop")
    return items


def formatted(value: Any, spec: str) -> Any:
    if type(value) is str and MARK in value:
        _verdicts().judge_operator("format", format, value, spec)
    return value


def matched(subject: Any, values: tuple[Any, ...]) -> Any:
    if is_marked(subject):
        for part in subject if type(subject) in (list, tuple) else [subject]:
            operate("contains", part, values)
    return subject
