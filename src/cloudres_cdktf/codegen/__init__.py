"""Turns schemas into the source of Python bindings. Nothing here writes a file or starts Node."""

from cloudres_cdktf.codegen.packages import (
    ProviderBindings,
    generate_module,
    generate_provider,
    package_name,
)
from cloudres_cdktf.codegen.source import HEADER, read_declaration

__all__ = [
    "HEADER",
    "ProviderBindings",
    "generate_module",
    "generate_provider",
    "package_name",
    "read_declaration",
]
