"""Values that the program produces at synthesis, and `Lazy`, which makes them."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import Any

from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import blaming, capture_raw
from cloudres_cdktf.expressions.collections import ListRef
from cloudres_cdktf.expressions.expressions import Code, Expression, Keeper, inline
from cloudres_cdktf.expressions.flexible import Ref
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.expressions.strings import StringRef
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.reports import OMITTED
from cloudres_cdktf.schema.model import DYNAMIC, Type

_this_thread = threading.local()


def keep_producers_in(keeper: Keeper) -> None:
    """A producer usually holds its app, so this thread's newest app keeps it, and not the process."""
    _this_thread.keeper = weakref.ref(keeper)


class ResolveContext:
    """What a producer is given."""

    def __init__(self, renderer: Renderer, bare: bool) -> None:
        self._renderer = renderer
        self._post_processors: list[Any] = []
        self.scope = renderer.site.stack
        self.preparing = renderer.site.may_link
        self.suppress_braces = bare
        self.iterator_context = "FOR_EXPRESSION" if renderer.in_for_expression else None
        self.ignore_escapes = self.warn_escapes = None

    def resolve(self, x: Any) -> Any:
        resolved = self._resolved(x)
        return None if resolved is OMITTED else resolved

    def register_post_processor(self, post_processor: Any) -> None:
        self._post_processors[:] = [post_processor]

    def _resolved(self, value: Any) -> Any:
        if value is None:
            return OMITTED
        with blaming("Lazy"):
            value = capture_raw(value)
        if not self.suppress_braces:
            return self._renderer.json(value)
        return self._renderer.spliced(value) if isinstance(value, str) else f"{self._renderer.code(value):p}"


@typed.entered
class Produced(Expression):
    """Its producer is called each time that it is written. None leaves the key out."""

    def __init__(self, produce: Callable[[Any], Any], omit_empty: bool = False) -> None:
        self._produce = produce
        self._omit_empty = omit_empty
        self._producing: set[int] = set()
        self.keeper = getattr(_this_thread, "keeper", lambda: None)()

    def render(self, renderer: Renderer) -> Code:
        return inline(self.resolve(renderer, False))

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        if (thread := threading.get_ident()) in self._producing:
            raise SynthError("A Lazy value's producer returned that same value, so it has no end.")
        self._producing.add(thread)
        try:
            context = ResolveContext(renderer, bare)
            value = self._produce(context)
            result = context._resolved(
                None if self._omit_empty and type(value) is list and not value else value
            )
            for processor in context._post_processors:
                result = processor.post_process(None if result is OMITTED else result, context)
            return result
        finally:
            self._producing.discard(thread)


def _produced(producer: Any, omit_empty: bool | None = None) -> Produced:
    produce = getattr(producer, "produce", None)
    if isinstance(producer, type) or not callable(produce):
        raise InputError(
            f"Lazy: expected an object with a produce(context) method, got {type(producer).__name__}."
        )
    return Produced(produce, bool(omit_empty))


class Lazy(core.Lazy):
    """Values that are worked out at synthesis, by an object with a `produce(context)` method."""

    @classmethod
    def any_value(
        cls,
        producer: core.IAnyProducer,
        *,
        display_hint: str | None = None,
        omit_empty_array: bool | None = None,
    ) -> Ref:
        """A value of any type that the producer gives at synthesis."""
        return Ref(DYNAMIC, _produced(producer, omit_empty_array))

    @classmethod
    def string_value(cls, producer: core.IStringProducer, *, display_hint: str | None = None) -> str:
        """A string that the producer gives at synthesis."""
        return StringRef(_produced(producer))

    @classmethod
    def number_value(cls, producer: core.INumberProducer) -> float:
        """A number that the producer gives at synthesis."""
        return NumberRef(_produced(producer))

    @classmethod
    def list_value(
        cls, producer: core.IListProducer, *, display_hint: str | None = None, omit_empty: bool | None = None
    ) -> list[str]:
        """A list that the producer gives at synthesis. `omit_empty` leaves an empty one out."""
        return ListRef(Type("list", DYNAMIC), _produced(producer, omit_empty))
