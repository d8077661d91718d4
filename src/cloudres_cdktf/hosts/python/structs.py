"""The core's structs, each made from the table when it is first asked for."""

from __future__ import annotations

import threading
from typing import Any

from cloudres_cdktf.hosts.struct_table import STRUCT_NAMES, bases_of, fields_of

_classes: dict[str, type] = {}
_making = threading.RLock()


class CoreStruct:
    """Its values are checked by the construct that takes it."""


def struct_class(name: str) -> Any:
    with _making:
        if name not in _classes:
            import attrs  # An app that uses none of these does without its import time.

            fields = {
                field: attrs.field(
                    default=attrs.NOTHING if declared.required else None, converter=_converter(declared.type)
                )
                for field, declared in fields_of(name).items()
            }
            bases = tuple(map(struct_class, bases_of(name))) or (CoreStruct,)
            # No repr: a backend's settings hold secrets.
            _classes[name] = attrs.make_class(name, fields, bases, frozen=True, kw_only=True, repr=False)
            _classes[name].__module__ = "cloudres_cdktf"
        return _classes[name]


def _converter(type_: str) -> Any:
    if type_ not in STRUCT_NAMES:
        return None
    return lambda value: struct_class(type_)(**value) if isinstance(value, dict) else value
