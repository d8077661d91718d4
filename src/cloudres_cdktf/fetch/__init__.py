"""Keeps a project's generated bindings in step with its cdktf.json."""

from typing import TYPE_CHECKING

from cloudres_cdktf.common.lazy_names import lazy_names

if TYPE_CHECKING:
    from cloudres_cdktf.fetch.azure.type_list import AzureTypeStatus, add_azure_types, list_azure_types
    from cloudres_cdktf.fetch.distribution import package_provider
    from cloudres_cdktf.fetch.provider_list import ProviderStatus, add_providers, list_providers
    from cloudres_cdktf.fetch.update import FetchOptions, Outcome, get_bindings, stale_bindings

    Options = FetchOptions

__all__ = [
    "AzureTypeStatus",
    "Options",
    "Outcome",
    "ProviderStatus",
    "add_azure_types",
    "add_providers",
    "get_bindings",
    "list_azure_types",
    "list_providers",
    "package_provider",
    "stale_bindings",
]

_HOMES = {
    **dict.fromkeys(("AzureTypeStatus", "add_azure_types", "list_azure_types"), "azure.type_list"),
    **dict.fromkeys(("ProviderStatus", "add_providers", "list_providers"), "provider_list"),
    **dict.fromkeys(("FetchOptions", "Outcome", "get_bindings", "stale_bindings"), "update"),
    "Options": "update:FetchOptions",
    "package_provider": "distribution",
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
