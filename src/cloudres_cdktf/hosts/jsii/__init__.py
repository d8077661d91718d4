"""The link to the scripts in js/, which run beside the core in Node.

jsii's own encoding drops nulls and hides parts of the core, so values cross as JSON text, and the few steps
that need the core's internals are written in JavaScript.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import jsii
from jsii.errors import JavaScriptError

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts.jsii import assembly

Handler = TypeVar("Handler", bound=Callable[..., Any])

_handlers: dict[str, Callable[..., Any]] = {}
_failures: list[Exception] = []

assembly.load()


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
        with keeping_traceback():
            return _handlers[operation](*args)


def handles(operation: str) -> Callable[[Handler], Handler]:
    """Registers the Python side of an operation that the scripts call."""

    def register(handler: Handler) -> Handler:
        _handlers[operation] = handler
        return handler

    return register


@contextmanager
def keeping_traceback() -> Iterator[None]:
    """Wraps code that Node calls. Only a message would come back out, so `call` raises the original."""
    try:
        yield
    except Exception as error:
        _failures.append(error)
        raise


def call(operation: str, *args: Any) -> Any:
    _failures.clear()
    try:
        return jsii.sinvoke(_Bridge, "call", [operation, *args])
    except RuntimeError as error:
        raise _original(error) from None


def create(instance: object, *args: Any) -> None:
    """Makes the Node half of an instance whose class has a `cloudres.*` jsii type."""
    _failures.clear()
    try:
        jsii.create(type(instance), instance, list(args))
    except RuntimeError as error:
        raise _original(error) from None


def _original(error: RuntimeError) -> Exception:
    if _failures:
        return _failures.pop()
    if not isinstance(error.__cause__, JavaScriptError):
        return error
    return SynthError(str(error).removeprefix("Error: ").partition("\nObject creation stack")[0])


_Host()
