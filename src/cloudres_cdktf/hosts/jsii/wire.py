"""The link to the scripts in js/.

jsii's own encoding drops nulls and rounds numbers. So a value crosses as JSON text, and beside it go the
objects that the text names by position.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import jsii
from jsii.errors import JavaScriptError

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.jsii import assembly, kernel
from cloudres_cdktf.hosts.reports import OMITTED

Handler = TypeVar("Handler", bound=Callable[..., Any])

# What JavaScript cannot hold goes as an interpolation that means the same, and is turned back on return.
EXACT = " /* exact */}"
_PROTO_KEY = '${"__proto__"' + EXACT
_EXACT_NUMBER = re.compile(r'(?<!\\)"\$\{(-?\d[\d.E+-]*) /\* exact \*/\}"')
SAFE_INTEGER = 2**53
_MARK = "\0"

handlers: dict[str, Callable[..., Any]] = {}
_failures: list[Exception] = []
_open_calls: list[str] = []
_proxies: dict[str, Any] = {}


def handles(operation: str) -> Callable[[Handler], Handler]:
    """Registers the Python side of an operation that the scripts call."""

    def register(handler: Handler) -> Handler:
        handlers[operation] = handler
        return handler

    return register


def canonical(value: Any) -> Any:
    """jsii makes a new proxy each time that an object of Node's crosses. This gives always the first."""
    if not hasattr(type(value), "__jsii_type__") and hasattr(value, "to_string"):
        # A construct that crossed as an interface comes wrapped, and would fail `isinstance`.
        value = value.to_string.__self__
    return _proxies.setdefault(value.__jsii_ref__.ref, value)


def _created(instance: Any) -> None:
    proxy = _proxies.get(instance.__jsii_ref__.ref)
    _proxies[instance.__jsii_ref__.ref] = instance
    if proxy is not None:
        handlers["constructed"](proxy, instance)
    if "created" in handlers:
        handlers["created"](instance)


def narrowed(text: Any) -> Any:
    """Text with its tokens as the core has them."""
    if not isinstance(text, str) or "TfTokenTfToken" not in (plain := str.__str__(text)):
        return text
    return tokens.narrowed(handlers["text"](plain) if "text" in handlers else plain)


def pack(value: Any) -> list[Any]:
    objects: list[Any] = []

    def packed(item: Any) -> Any:
        if item is None or isinstance(item, str | bool):
            return narrowed(item)
        if isinstance(item, int | float):
            return _exact(item)
        if isinstance(item, dict):
            return {
                _PROTO_KEY if key == "__proto__" else narrowed(key): packed(v) for key, v in dict.items(item)
            }
        if isinstance(item, list | tuple):
            return [packed(inner) for inner in (list.__iter__(item) if isinstance(item, list) else item)]
        if item is OMITTED:
            return {_MARK: None}
        objects.append(item)
        return {_MARK: len(objects) - 1}

    return [json.dumps(packed(value)), *objects]


def unpack(text: str, *objects: Any) -> Any:
    def revive(entries: dict[str, Any]) -> Any:
        if _MARK not in entries:
            return entries
        return OMITTED if entries[_MARK] is None else canonical(objects[entries[_MARK]])

    text = tokens.escaped_as_json(text)
    if EXACT in text:
        text = _EXACT_NUMBER.sub(r"\1", text).replace(json.dumps(_PROTO_KEY), '"__proto__"')
    return json.loads(text, object_hook=revive if "\\u0000" in text else None)


def _exact(number: float) -> float | str:
    if isinstance(number, int):
        is_safe = abs(number) <= SAFE_INTEGER
    else:
        number = float.__float__(number)
        is_token = tokens.is_number_token(number) or tokens.is_number_list_token(number)
        is_safe = is_token or not tokens.looks_like_number_token(number)
    return number if is_safe and number != tokens.NUMBER_MAP_VALUE else "${" + repr(number).upper() + EXACT


@kernel.in_turn
def call(operation: str, *args: Any) -> Any:
    return unpack(*_crossing(operation, jsii.sinvoke, _Bridge, "call", [operation, *pack(args)]))


@kernel.in_turn
def create(instance: object, *args: Any) -> None:
    """Makes the Node half of an instance whose class has a `cloudres.*` jsii type."""
    _crossing("create", jsii.create, type(instance), instance, list(args))


def is_cores_own_run() -> bool:
    """Whether what Python answers now goes to the core's files, and never comes back through `unpack`."""
    return not _open_calls


def keeping_traceback(action: Callable[..., Any], *args: Any) -> Any:
    """Runs code that Node calls. Only a message would come back out, so `call` raises the original."""
    try:
        return action(*args)
    except Exception as error:
        _failures[:] = [error]
        raise


def _crossing(operation: str, send: Callable[..., Any], *args: Any) -> Any:
    _failures.clear()
    _open_calls.append(operation)
    try:
        return send(*args)
    except RuntimeError as error:
        if _failures:
            raise _failures.pop() from None
        if not isinstance(error.__cause__, JavaScriptError):
            raise
        raise SynthError(str(error).removeprefix("Error: ").partition("\nObject creation stack")[0]) from None
    finally:
        _open_calls.pop()


assembly.load()
kernel.guard(_created)


class _Bridge(metaclass=jsii.JSIIMeta, jsii_type="cloudres.Bridge"):
    pass


class _HostBase(metaclass=jsii.JSIIMeta, jsii_type="cloudres.Host"):
    def __init__(self) -> None:
        jsii.create(type(self), self, [])

    @jsii.member(jsii_name="call")
    def call(self, operation: str, *args: Any) -> Any:
        raise NotImplementedError


class _Host(_HostBase):
    def call(self, operation: str, *args: Any) -> Any:
        return keeping_traceback(lambda: pack(handlers[operation](*unpack(*args))))


_Host()
