"""Aspects that may be plain functions or classes, and whose errors keep their traceback."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import jsii
from constructs import IConstruct

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.hosts import jsii as bridge
from cloudres_cdktf.hosts.core import core


class Visitor(Protocol):
    def visit(self, node: Any, /) -> None: ...


Aspect = Visitor | Callable[[Any], object]


@jsii.implements(core.IAspect)
class _Adapter:
    def __init__(self, aspect: Aspect) -> None:
        self.aspect = aspect

    def visit(self, node: IConstruct) -> None:
        visit: Any = getattr(self.aspect, "visit", self.aspect)
        with bridge.keeping_traceback():
            visit(node)


# The core runs an aspect once on a construct, however many scopes above it have that aspect.
_adapters: dict[int, _Adapter] = {}


class Aspects:
    """The aspects of one construct, which visit it and everything below it at synthesis."""

    def __init__(self, aspects: core.Aspects) -> None:
        self._aspects = aspects

    @classmethod
    def of(cls, scope: IConstruct) -> Aspects:
        return cls(core.Aspects.of(scope))

    def add(self, aspect: Aspect) -> None:
        if isinstance(aspect, type) or not (callable(aspect) or hasattr(aspect, "visit")):
            raise InputError("An aspect is a function, or an instance of a class with a visit(node) method.")
        adapter = _adapters.setdefault(id(aspect), _Adapter(aspect))
        jsii.invoke(self._aspects, "add", [adapter])

    @property
    def all(self) -> list[Aspect]:
        return [entry.aspect if isinstance(entry, _Adapter) else entry for entry in self._aspects.all]
