"""Guards jsii's one pipe to Node, for our calls and for those of every other library."""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

import constructs
import jsii

from cloudres_cdktf.errors import CloudresError

# A call holds it while Node calls back, and a callback may call Node again.
_turn = threading.RLock()
_owner = os.getpid()


@jsii.implements(constructs.IValidation)
class _Validation:
    """Node sees the methods of an object only if its class declares the interface."""

    def __init__(self, plain: Any) -> None:
        self._plain = plain

    def validate(self) -> list[str]:
        return list(self._plain.validate())


def guard(created: Callable[[Any], None]) -> None:
    """`created` is told of each object whose Node half has just been made."""
    create, invoke = jsii.create, jsii.invoke

    def create_and_tell(klass: Any, obj: Any, args: list[Any] | None = None) -> Any:
        reference = create(klass, obj, args)
        created(obj)
        return reference

    def invoke_with_plain_objects(target: Any, method: str, args: list[Any] | None = None) -> Any:
        if method == "addValidation" and isinstance(target, constructs.Node) and args:
            args = [_Validation(args[0])] if hasattr(args[0], "validate") else args
        return invoke(target, method, args)

    jsii.create, jsii.invoke = create_and_tell, invoke_with_plain_objects
    for name in ("create", "get", "set", "sget", "sset", "invoke", "sinvoke"):
        setattr(jsii, name, in_turn(getattr(jsii, name)))


def in_turn(call: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(call)
    def guarded(*args: Any, **keywords: Any) -> Any:
        if os.getpid() != _owner:
            raise CloudresError(
                "A forked process cannot use its parent's Node.js. Start processes with "
                'multiprocessing\'s "spawn" method, or set "core": "python" in cdktf.json.'
            )
        with _turn:
            try:
                return call(*args, **keywords)
            except (BrokenPipeError, json.JSONDecodeError) as error:
                if isinstance(error, json.JSONDecodeError) and error.doc:
                    raise
                _hide_broken_pipes()
                raise CloudresError(
                    "Node.js stopped while the app was running. If it ran out of memory, "
                    'set "core": "python" in cdktf.json, which needs far less.'
                ) from None

    return guarded


def _hide_broken_pipes() -> None:
    """At exit jsii says goodbye to the Node that is gone, and that error would be printed after ours."""
    earlier = sys.unraisablehook
    sys.unraisablehook = lambda error: None if error.exc_type is BrokenPipeError else earlier(error)
