"""Docstrings for stubs. Whatever a description holds, it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.declaration import Declaration
from cloudres_cdktf.schema.model import Field

_PUBLIC_PROVIDER = re.compile(r"(?:registry\.terraform\.io/|registry\.opentofu\.org/)?([\w-]+/([\w-]+))")
_PUBLIC_MODULE = re.compile(r"(?:registry\.terraform\.io/)?([\w-]+/[\w-]+/[\w-]+)(?://modules/([\w-]+))?")
_EXACT_VERSION = re.compile(r"\d+\.\d+\.\d+[\w.+-]*")
_SECTIONS = {
    "resource": "resources",
    "data": "data-sources",
    "ephemeral": "ephemeral-resources",
    "action": "actions",
}
_REGISTRY = "https://registry.terraform.io"
_AZURE_DOCS = "https://learn.microsoft.com/azure/templates"


def docstring(paragraphs: Iterable[str], indent: str) -> list[str]:
    """One entry of source text, or none if there is nothing to say. `indent` is never empty."""
    text = "\n\n".join(filter(None, paragraphs))
    if not text:
        return []
    text = text.replace("\\", "\\\\").replace('""', '"\\"')
    if "\n" not in text and not text.endswith('"'):
        return [f'{indent}"""{text}"""']
    lines = "\n".join([line and indent + line for line in text.split("\n")]).lstrip(" ")
    return [f'{indent}"""{lines}\n{indent}"""']


@lru_cache(maxsize=4096)
def plain(description: str) -> str:
    """Without control characters, which Python refuses or which can disguise code in an editor."""
    lines = [
        line if line.isprintable() else "".join([each if each.isprintable() else " " for each in line])
        for line in description.strip().splitlines()
    ]
    return "\n".join(map(str.rstrip, lines))


def describe(field: Field) -> str:
    if not (field.deprecated or field.sensitive or field.write_only or field.min_items or field.max_items):
        return plain(field.description)
    notes = [
        "Deprecated." if field.deprecated else "",
        plain(field.description),
        "Sensitive." if field.sensitive else "",
        "Write-only: kept in neither plan nor state." if field.write_only else "",
        f"At least {field.min_items}." if field.min_items > 1 else "",
        f"At most {field.max_items}." if field.max_items and not field.single else "",
    ]
    return " ".join(filter(None, notes))


def parameters(described: Iterable[tuple[str, str]]) -> str:
    return "\n".join([f":param {name}: {' '.join(text.split())}" for name, text in described if text])


def docs_link(declaration: Declaration) -> str:
    """Empty for what the public registry does not hold."""
    if isinstance(declaration, ArmDeclaration):
        namespace, _, path = declaration.type.lower().partition("/")
        return plain(f"{_AZURE_DOCS}/{namespace}/{declaration.api.version}/{path}")
    origin = declaration.module or declaration.provider
    version = origin.get("version", "")
    version = version if _EXACT_VERSION.fullmatch(version) else "latest"
    if declaration.kind == "module":
        module = _PUBLIC_MODULE.fullmatch(origin["source"])
        submodule = f"/submodules/{module[2]}" if module and module[2] else ""
        return f"{_REGISTRY}/modules/{module[1]}/{version}{submodule}" if module else ""
    provider = _PUBLIC_PROVIDER.fullmatch(origin["source"])
    if not provider:
        return ""
    docs = f"{_REGISTRY}/providers/{provider[1]}/{version}/docs"
    if declaration.kind == "provider":
        return docs
    # google-beta's types start with `google_`.
    page = declaration.type.removeprefix(provider[2].partition("-")[0] + "_")
    return plain(f"{docs}/{_SECTIONS[declaration.kind]}/{page}")
