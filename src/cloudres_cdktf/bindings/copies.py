"""A library and the app that uses it may each have a copy of the bindings. Their classes count as one."""

from __future__ import annotations

from cloudres_cdktf.bindings.shapes import Binding


def is_copy(candidate: type, wanted: type) -> bool:
    """Whether `wanted` is generated, and `candidate` is or inherits from that class of another copy."""
    # A class for an Azure type inherits azapi's binding, and keeps its own beside that.
    mark = "_arm" if "_arm" in wanted.__dict__ else "_binding"
    binding: Binding | None = wanted.__dict__.get(mark)
    other: Binding | None = binding and getattr(candidate, mark, None)
    if not (binding and other) or not declare_the_same(binding, other):
        return False
    if wanted.__name__ == binding.declaration.class_name:
        # Copies may name the construct differently, since a provider's local name is part of it.
        return issubclass(candidate, other.named(other.declaration.class_name))
    return any(base.__name__ == wanted.__name__ and mark in vars(base) for base in candidate.__mro__)


def declare_the_same(binding: Binding, other: Binding) -> bool:
    """Whether two copies are for one provider and type, at whatever versions."""
    first, second = binding.declaration, other.declaration
    if binding is other or first.kind != second.kind or first.kind == "module":
        return False
    if first.kind != "provider" and first.type != second.type:
        return False
    return is_same_provider(first.provider.get("source", ""), second.provider.get("source", ""))


def is_same_provider(source: str, other: str) -> bool:
    if source == other:
        return True
    # An app has no other use for this package.
    from cloudres_cdktf.terraform.requirements import canonical_source

    return canonical_source(source) == canonical_source(other)
