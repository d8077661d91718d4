"""Typed constructs over `azapi_resource`, for Azure resources that azurerm lacks.

Each construct has a module of its own, such as `cloud_hsm_cluster`. `arm` holds what they share.
"""

__all__: list[str] = []
