"""The entry point that every generated module calls. Its signature is part of the stored format."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

from cloudres_cdktf.bindings.shapes import Binding


def _build(binding: Binding, name: str) -> type:
    # Loading this fixes the core, which merely importing a generated module must not do.
    from cloudres_cdktf.tree.elements.classes import build

    return build(binding, name)


def bind(namespace: dict[str, Any], literal: Mapping[str, Any]) -> None:
    """Gives a module the classes that `literal` declares, each built when first asked for."""
    binding = Binding(literal, namespace["__name__"], _build)
    declaration = binding.declaration
    direct = {
        declaration.class_name,
        declaration.config_name,
        *declaration.struct_names,
        *declaration.aliases,
    }
    expose(namespace, binding, direct, lambda: [*binding.helpers, *declaration.dict_names.values()])


def expose(
    namespace: dict[str, Any], binding: Binding, direct: Collection[str], others: Callable[[], list[str]]
) -> None:
    """`others` lists the names that take work to find."""

    def names() -> list[str]:
        return sorted({*direct, *others()})

    def module_getattr(name: str) -> object:
        if name == "__all__":
            return names()
        if name in direct or (not name.startswith("__") and name in others()):
            namespace[name] = binding.named(name)
            return namespace[name]
        raise AttributeError(f"module {binding.module!r} has no attribute {name!r}", name=name)

    namespace.update(__getattr__=module_getattr, __dir__=names)
