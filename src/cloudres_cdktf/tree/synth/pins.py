"""A stack has one version of each provider, and each copy of the bindings in it may ask for its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cloudres_cdktf.bindings.copies import is_same_provider
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import Place, place_of


class VersionPin(NamedTuple):
    path: str
    source: str | None
    constraint: str
    is_chosen: bool = False
    """Given as `version_constraint=`, in place of what the bindings ask for."""


def settle_pins(home: Place, elements: Sequence[Any], configuration: dict[str, Any]) -> list[dict[str, str]]:
    """Writes the constraint that all of a provider's constructs allow. Gives the warnings as annotations."""
    first_of_class = {type(element): element for element in reversed(elements)}
    providers = {kind for kind in first_of_class if issubclass(kind, core.TerraformProvider)}
    declared: dict[str, list[VersionPin]] = {}
    for provider in [element for element in elements if type(element) in providers]:
        declared.setdefault(provider.terraform_resource_type, []).append(_pin_of_provider(provider))
    users = [element for kind, element in first_of_class.items() if kind not in providers]
    used = [found for element in users for found in _pin_of_user(element)]
    warnings: list[dict[str, str]] = []
    for name, pins in declared.items():
        entry = _entry(configuration, name)
        overridden = _entry(getattr(home.stack, "_override_tree", {}), name)
        if "source" not in overridden:
            _refuse_other_sources(name, pins)
        # Only a constraint that none of the constructs gave shows that a stock stack has overridden it.
        is_decided = "version" in overridden or not (
            is_ours(home.stack) or entry.get("version", "") in _writable(pins)
        )
        if is_decided or not entry:
            continue
        chosen = [pin for pin in pins if pin.is_chosen]
        if constraint := _common_constraint(name, chosen or pins):
            entry["version"] = constraint
        if constraint and not chosen:
            warnings += _mismatches(name, constraint, [pin for wanted, pin in used if wanted == name])
    return warnings


def _entry(configuration: Any, name: str) -> dict[str, Any]:
    for key in ("terraform", "required_providers", name):
        configuration = configuration.get(key) if isinstance(configuration, dict) else None
    return configuration if isinstance(configuration, dict) else {}


def _writable(pins: Sequence[VersionPin]) -> list[str]:
    return [*(pin.constraint for pin in pins), _joined([pin for pin in pins if pin.is_chosen])]


def _joined(pins: Sequence[VersionPin]) -> str:
    return ", ".join(dict.fromkeys(pin.constraint for pin in pins if pin.constraint))


def _pin_of_provider(provider: Any) -> VersionPin:
    path, source = place_of(provider).path, provider.terraform_provider_source
    if chosen := getattr(provider, "_version_constraint", None):
        return VersionPin(path, source, chosen, is_chosen=True)
    made = getattr(provider, "_generator_entries", None)
    made = made or host.struct_entries(provider.terraform_generator_metadata) or {}
    return VersionPin(
        path, source, made.get("provider_version") or made.get("provider_version_constraint") or ""
    )


def _pin_of_user(element: Any) -> Iterator[tuple[str, VersionPin]]:
    """What the bindings of a resource or a data source were made for."""
    path = place_of(element).path
    if binding := getattr(type(element), "_binding", None):
        provider = binding.declaration.provider
        if provider.get("constraint"):
            yield provider["name"], VersionPin(path, provider["source"], provider["constraint"])
    elif not is_ours(element):
        made = getattr(element, "terraform_generator_metadata", None)
        if constraint := made and (made.provider_version_constraint or made.provider_version):
            yield made.provider_name, VersionPin(path, None, constraint)


def _refuse_other_sources(name: str, pins: Sequence[VersionPin]) -> None:
    sources = [(pin.path, pin.source) for pin in pins if pin.source]
    for path, source in sources[1:]:
        if not is_same_provider(sources[0][1], source):
            raise SynthError(
                f"{sources[0][0]} is the provider {sources[0][1]} and {path} is {source}, and a stack can "
                f"have only one under the name {name}. Use the same bindings for both."
            )


def _common_constraint(name: str, pins: Sequence[VersionPin]) -> str:
    constraint = _joined(pins)
    if len({pin.constraint for pin in pins} - {""}) > 1 and not _can_be_met(name, constraint):
        lines = "".join(f"\n  {pin.path} asks for {pin.constraint}" for pin in pins if pin.constraint)
        fix = "Give them the same version_constraint." if pins[0].is_chosen else _advice(name)
        raise SynthError(
            f"A stack has one version of the provider {name}, and none meets these:{lines}\n{fix}"
        )
    return constraint


def _mismatches(name: str, constraint: str, pins: Sequence[VersionPin]) -> Iterator[dict[str, str]]:
    """One for each copy of the bindings."""
    for pin in {pin.constraint: pin for pin in sorted(pins, key=lambda pin: pin.path, reverse=True)}.values():
        if pin.constraint not in ("", constraint) and not _can_be_met(
            name, f"{constraint}, {pin.constraint}"
        ):
            message = f"Its bindings are for {name} {pin.constraint}, and the stack uses {constraint}. "
            yield {"constructPath": pin.path, "level": "@cdktf/warn", "message": message + _advice(name)}


def _advice(name: str) -> str:
    return (
        "Use one copy of the bindings, or choose the version with the provider's version_constraint= or with "
        f'stack.add_override("terraform.required_providers.{name}.version", ...).'
    )


def _can_be_met(name: str, constraint: str) -> bool:
    from cloudres_cdktf.terraform.requirements import Requirement

    return Requirement(name, constraint).can_be_met
