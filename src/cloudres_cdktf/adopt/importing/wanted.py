"""The objects to import, and the bindings and provider that each one gets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.adopt.bindings import Bindings, GeneratedModule, Package
from cloudres_cdktf.adopt.importing.results import FailedObject
from cloudres_cdktf.adopt.importing.text import as_template
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.blocks import required_provider
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl_syntax.templates import plain_text
from cloudres_cdktf.workflow.model.stacks import Stack, import_target, imports_without_resource

_PLAIN_ADDRESS = re.compile(r"([\w-]+)\.([\w-]+)")


@attrs.frozen
class Wanted:
    type: str
    name: str
    id: str = attrs.field(repr=False)
    """A Terraform template. It is empty where there is an identity."""
    provider: str | None = None
    """Such as `google.europe`. None is the one that the type implies."""
    place: str | None = None
    identity: Mapping[str, Any] | None = attrs.field(default=None, eq=False, repr=False)

    @property
    def address(self) -> str:
        return f"{self.type}.{self.name}"

    @property
    def import_block(self) -> dict[str, Any]:
        """Without its provider."""
        if self.identity is None:
            return {"to": self.address, "id": self.id}
        texts = {key: as_template(value) for key, value in self.identity.items() if isinstance(value, str)}
        return {"to": self.address, "identity": {**self.identity, **texts}}

    @property
    def names(self) -> list[str]:
        """What the provider's messages may call it."""
        return (
            [str(value) for value in self.identity.values()]
            if self.identity
            else [plain_text(self.id) or self.id]
        )

    @property
    def implied_provider(self) -> str:
        return self.type.partition("_")[0]

    @property
    def other_provider(self) -> str | None:
        return None if self.provider == self.implied_provider else self.provider

    def failed(self, reason: str) -> FailedObject:
        return FailedObject(self.address, self.place, reason)


def marked_in(stack: Stack) -> list[Wanted]:
    """The objects that `generate_config_for_import` marks."""
    found = []
    for block in imports_without_resource(stack):
        address = _PLAIN_ADDRESS.fullmatch(import_target(block))
        if address is None or "id" not in block or "for_each" in block:
            raise CloudresError(
                f"{stack.name} imports to {import_target(block)}, which has no resource. Code can be written "
                "only for one object with an id, outside modules. Write that resource, or remove the import."
            )
        found.append(Wanted(address[1], address[2], str(block["id"]), block.get("provider")))
    return found


def bind(
    wanted: Iterable[Wanted], stack: Stack, bindings: Bindings
) -> tuple[dict[Wanted, GeneratedModule], list[FailedObject]]:
    """Sorts out what Terraform would refuse the whole plan for, or what no code could be written for."""
    bound: dict[Wanted, GeneratedModule] = {}
    failed = []
    packages: dict[str, list[Package]] = {}
    taken = set(stack.constructs)
    for each in wanted:
        provider = each.provider or each.implied_provider
        try:
            if each.address in taken:
                raise CloudresError("The stack has a resource at this address already.")
            if provider not in packages:
                packages[provider] = _packages(provider, stack, bindings)
            bound[each] = _binding(each.type, packages[provider])
            taken.add(each.address)
        except CloudresError as error:
            failed.append(each.failed(str(error)))
    return bound, failed


def _packages(provider: str, stack: Stack, bindings: Bindings) -> list[Package]:
    """A project can have both its own and the shipped bindings. Those that made the provider come first."""
    construct = stack.constructs.get(f"provider.{provider}")
    if construct is None:
        known = [name.removeprefix("provider.") for name in stack.constructs if name.startswith("provider.")]
        hint = f" Did you mean {close!r}?" if (close := closest(provider, known)) else ""
        raise CloudresError(
            f"The stack has no provider {provider}.{hint} "
            "Add it to the stack, or name another as this object's provider."
        )
    source, _ = required_provider(stack.configuration, provider.partition(".")[0])
    packages = bindings.packages(source)
    if not packages:
        raise CloudresError(
            f"The project has no bindings for {source}. Run `cloudres provider add {source}`."
        )
    file = Path(construct.file or "")
    app = file.read_text("utf-8", "replace") if file.is_file() else ""
    return sorted(packages, key=lambda package: not re.search(rf"\s{re.escape(package.name)}\b", app))


def _binding(type_: str, packages: Iterable[Package]) -> GeneratedModule:
    for package in packages:
        if binding := package.binding("resource", type_):
            return binding
    raise CloudresError(
        f"{' and '.join(package.name for package in packages)}: there is no resource {type_}. "
        "Check the spelling, or generate its bindings with `cloudres get`."
    )
