"""Import blocks. Unlike the core's, they run no Terraform at synthesis."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, ClassVar

from cloudres_cdktf.expressions.capture import Problem, blaming, capture
from cloudres_cdktf.expressions.iterators import for_each_of
from cloudres_cdktf.expressions.portable import fix_names
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import path_for

_FOR_EACH_SINCE = "1.7"
_IDENTITY_SINCE = "1.12"


class ImportableResource(TerraformElement, core.ImportableResource, stands_for="ImportableResource"):
    """An import whose configuration `cloudres import` will write."""

    def __init__(self, scope: Construct, name: str, config: Any) -> None:
        with blaming(lambda: path_for(self, scope, name)):
            self._import_block = import_block(config.import_id, None, getattr(config, "provider", None), None)
        fix_names(self._import_block)
        self._join_stack(scope, name, config.terraform_resource_type)

    def _element_identity(self) -> Identity:
        return Identity(self._terraform_address(), False, None)

    def _terraform_fragment(self) -> dict[str, Any]:
        return {"import": [{**self._import_block, "to": self._terraform_address()}]}

    def _terraform_metadata(self) -> dict[str, Any]:
        return {"importsGeneratingConfiguration": [self._fix_name()]}


class GeneratesImports:
    TF_RESOURCE_TYPE: ClassVar[str]

    @classmethod
    def generate_config_for_import(
        cls,
        scope: Construct,
        import_to_id: str,
        import_from_id: str,
        provider: core.TerraformProvider | None = None,
    ) -> core.ImportableResource:
        """Marks an existing object, for which `cloudres import` then writes the Python."""
        config = SimpleNamespace(
            terraform_resource_type=cls.TF_RESOURCE_TYPE, import_id=import_from_id, provider=provider
        )
        return ImportableResource(scope, import_to_id, config)


def import_block(import_id: Any, identity: Any, provider: Any, for_each: Any) -> dict[str, Any]:
    """All of the block but `to`, as captured values."""
    if (import_id is None) == (identity is None):
        raise Problem("an import takes either an id or an identity.")
    block = {"identity": capture(identity)} if import_id is None else {"id": capture(import_id)}
    if type(import_id) is int:
        block["id"] = str(import_id)
    elif import_id is not None and type_of(block["id"]).kind not in ("string", "number", "dynamic"):
        raise Problem(f"an import id is a string, got {type(import_id).__name__}.")
    if provider is not None:
        block["provider"] = meta.check_provider(provider).fqn
    if for_each is not None:
        block["for_each"] = (
            for_each_of(for_each) if isinstance(for_each, core.TerraformIterator) else capture(for_each)
        )
    return block


def minimum_version(block: dict[str, Any]) -> str | None:
    return _IDENTITY_SINCE if "identity" in block else _FOR_EACH_SINCE if "for_each" in block else None
