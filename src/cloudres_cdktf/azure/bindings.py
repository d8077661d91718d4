"""The entry point that every generated Azure module calls. Its signature is part of the stored format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.azure.arm.binding import ArmBinding
from cloudres_cdktf.runtime.bindings import expose


def _build(binding: ArmBinding, name: str) -> Any:
    # Loading this fixes the core, which merely importing a generated module must not do.
    from cloudres_cdktf.azure.arm.classes import build

    return build(binding, name)


def bind(namespace: dict[str, Any], literal: Mapping[str, Any]) -> None:
    """Gives a module the classes that `literal` declares, each built when first asked for."""
    binding = ArmBinding(literal, namespace["__name__"], _build)
    expose(namespace, binding, {binding.declaration.class_name}, lambda: binding.declaration.class_names)
