"""The metaclass of our classes that take the place of one of the core's."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Meta, core


class StandInType(Meta):
    """With `stands_for`, instances of the core's class of that name count as instances of this one.

    So an aspect that looks for our `TerraformOutput` also finds the one that another library made.
    """

    def __new__(
        cls,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        *,
        stands_for: str = "",
        **more: Any,
    ) -> Any:
        made: Any = super().__new__(cls, name, bases, namespace, **more)
        if stands_for:
            made._stock_class = getattr(core, stands_for)
            host.declare(made, stands_for)
        return made

    def __init__(cls, *args: Any, **keywords: Any) -> None:
        super().__init__(*args)

    def __instancecheck__(cls, instance: Any) -> bool:
        stock = cls.__dict__.get("_stock_class")
        return type.__instancecheck__(stock or cls, instance)

    def __subclasscheck__(cls, subclass: type) -> bool:
        stock = cls.__dict__.get("_stock_class")
        return type.__subclasscheck__(stock or cls, subclass)
