"""Describes an element's attributes to the core's own HCL writer, which a stock `cdktf.App` uses.

That writer leaves backslashes and most quotes unescaped, and guesses at nested values. So it is given each
argument as a finished expression.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.config.blocks import instances
from cloudres_cdktf.hcl.expressions import quote, value_code
from cloudres_cdktf.hcl.printer import Printed, print_expression
from cloudres_cdktf.schema.model import Body

__all__ = ["describe"]

_Description = dict[str, Any]


def describe(body: Body | None, attributes: Mapping[str, Any]) -> dict[str, _Description]:
    """What `synthesizeHclAttributes` returns, for attributes whose tokens the core has resolved.

    The writer prints each key as it is, so a block's key carries its label.
    """
    fields = body.fields if body else {}
    described: dict[str, _Description] = {}
    # The core sorts the keys of its JSON, which fixes the order of static and dynamic blocks.
    for name, value in sorted(attributes.items()):
        field = fields.get(name)
        if field and field.block:
            for labels, block in instances(value, int(field.type.kind == "map")):
                blocks = described.setdefault(" ".join([name, *map(quote, labels)]), _blocks())
                blocks["value"].append(describe(field.type.innermost_body, block))
        elif name == "dynamic" and not field:
            for (label,), block in instances(value, 1):
                blocks = described.setdefault(f"dynamic {quote(label)}", _blocks())
                target = fields.get(label)
                blocks["value"].append(_dynamic(target.type.innermost_body if target else None, block))
        else:
            described[name] = _expression(value_code(value))
    return described


def _dynamic(body: Body | None, block: Mapping[str, Any]) -> dict[str, _Description]:
    described = {
        name: _expression(value_code(block[name])) for name in ("for_each", "labels") if name in block
    }
    if "iterator" in block:
        described["iterator"] = _expression(print_expression(block["iterator"]))
    described["content"] = _blocks(
        *(describe(body, content) for _, content in instances(block["content"], 0))
    )
    return described


def _blocks(*blocks: dict[str, _Description]) -> _Description:
    return {"value": list(blocks), "isBlock": True, "type": "list", "storageClassType": "struct"}


def _expression(code: Printed) -> _Description:
    text = code.text
    # The writer puts quotes around any text that holds `${`.
    if "${" in text:
        text = text[1:-1] if code.kind == "string" else f"${{{text}}}"
    return {"value": text, "isBlock": False, "type": "simple", "storageClassType": "reference"}
