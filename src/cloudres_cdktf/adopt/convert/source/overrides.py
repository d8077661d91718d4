"""Applies `override.tf` files, by Terraform's rules."""

from __future__ import annotations

from collections.abc import Iterable

from cloudres_cdktf.hcl_syntax import SourceError
from cloudres_cdktf.hcl_syntax.syntax import Argument, Block

_MERGED_BLOCKS = ("lifecycle", "required_providers")


def apply_override(blocks: list[Block], override: Block) -> None:
    originals = [block for block in blocks if _identity(block) == _identity(override)]
    if override.name == "locals":
        for name, attribute in override.attributes.items():
            holders = [block for block in originals if name in block.attributes]
            if not holders:
                raise SourceError(attribute.span, f"There is no local value `{name}` to override.")
            _merge(holders[0], [attribute])
    elif override.name == "terraform":
        for original in originals:
            _remove(original, override.items)
        blocks.append(override)
    elif originals:
        _merge(originals[0], override.items)
    elif override.name == "provider" and "alias" not in override.attributes:
        blocks.append(override)
    else:
        header = " ".join([override.name, *(f'"{label}"' for label in override.labels)])
        raise SourceError(override.span, f"There is no `{header}` to override.")


def _identity(block: Block) -> tuple[str, ...]:
    alias = block.attributes.get("alias") if block.name == "provider" else None
    return (block.name, *block.labels, alias.value.span.text if alias else "")


def _slot(item: Argument | Block) -> str:
    """Items of one slot replace each other."""
    if isinstance(item, Block) and item.name == "dynamic" and item.labels:
        return item.labels[0]
    return "backend" if isinstance(item, Block) and item.name == "cloud" else item.name


def _remove(block: Block, replacements: Iterable[Argument | Block]) -> None:
    for item in replacements:
        if isinstance(item, Block) and item.name in _MERGED_BLOCKS:
            for inner in block.blocks(item.name):
                _remove(inner, item.items)
        else:
            block.items = [kept for kept in block.items if _slot(kept) != _slot(item)]


def _merge(block: Block, replacements: list[Argument | Block]) -> None:
    _remove(block, replacements)
    for item in replacements:
        if isinstance(item, Block) and item.name in _MERGED_BLOCKS and block.blocks(item.name):
            block.blocks(item.name)[0].items += item.items
        else:
            block.items.append(item)
