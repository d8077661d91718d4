"""Typed constructs over `azapi_resource`.

Generated modules import `bindings`, and their stubs `annotations`. `arm` holds what those are made of, and
`cloud_hsm_cluster` is the one generated module that ships.
"""

__all__: list[str] = []
