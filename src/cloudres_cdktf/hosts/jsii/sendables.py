"""Lets our references and structs be given to the core and to prebuilt providers."""

from __future__ import annotations

import sys
from functools import cached_property
from typing import Any

from cloudres_cdktf.hosts.jsii import wire
from cloudres_cdktf.hosts.jsii.start import core


class Sendable:
    """A reference that crosses as an `IResolvable`. Its Node half is made when it is first sent."""

    __jsii_type__ = core.IResolvable.__jsii_type__  # type: ignore[attr-defined]
    _expression: Any

    @cached_property
    def __jsii_ref__(self) -> Any:
        return wire.call("resolvable", self._expression.token).__jsii_ref__


class SendableDynamic(Sendable):
    """It crosses as the result of an iterator's `dynamic`."""

    __jsii_type__ = Sendable.__jsii_type__

    def _iterator_and_content(self) -> tuple[Any, Any]:
        raise NotImplementedError

    @cached_property
    def __jsii_ref__(self) -> Any:
        return wire.call("dynamic", *self._iterator_and_content()).__jsii_ref__


class SendableStruct:
    """It crosses as an object with Terraform's keys, which also answers to the names that prebuilts read."""

    __jsii_type__ = "Object"

    @property
    def __jsii_ref__(self) -> Any:
        return wire.call("struct", wire.handlers["sent"](self)).__jsii_ref__

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """A prebuilt provider has typeguard insist on its own struct. That of the same name is the same."""
        own, asker = type(self), sys._getframe(1)
        if asker.f_globals.get("__name__", "").partition(".")[0] != "typeguard":
            return own
        expected = (found for found in asker.f_locals.values() if isinstance(found, type))
        twins = (found for found in expected if hasattr(found, "__jsii_name_mapping__"))
        return next((twin for twin in twins if twin.__name__ == own.__name__), own)
