"""Keeps a project's generated bindings in step with its cdktf.json."""

from cloudres_cdktf.fetch.distribution import package_provider
from cloudres_cdktf.fetch.provider_list import ProviderStatus, add_providers, list_providers
from cloudres_cdktf.fetch.update import FetchOptions, Outcome, get_bindings, stale_bindings

Options = FetchOptions

__all__ = [
    "Options",
    "Outcome",
    "ProviderStatus",
    "add_providers",
    "get_bindings",
    "list_providers",
    "package_provider",
    "stale_bindings",
]
