"""Import blocks. Unlike the core's, they run no Terraform at synthesis."""

from __future__ import annotations

from typing import Any, ClassVar

from constructs import Construct

from cloudres_cdktf.expressions.capture import Problem, blaming, capture
from cloudres_cdktf.expressions.iterators import for_each_of
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.expressions.render import encode
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree import meta
from cloudres_cdktf.tree.registry import Registered, place_of

_FOR_EACH_SINCE = "1.7"
_IDENTITY_SINCE = "1.12"


class Importable(Registered, core.ImportableResource, jsii_type="cloudres.Importable"):
    """An import whose configuration `cloudres import` will write."""

    def __init__(self, scope: Construct, id: str, resource_type: str, import_id: str, provider: Any) -> None:
        with blaming(lambda: place_of(self, scope, id)):
            block = import_block(import_id, None, provider, None)
        config = {"terraformResourceType": resource_type, "importId": encode(block["id"])}
        self._register_in_core(scope, id, config, provider)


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
        return Importable(scope, import_to_id, cls.TF_RESOURCE_TYPE, import_from_id, provider)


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
