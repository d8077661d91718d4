"""Describes an element's attributes to the core's own HCL writer, which a stock `cdktf.App` uses.

That writer leaves backslashes and most quotes unescaped, and guesses at nested values. So it is given each
argument as a finished expression.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT, bare, blocks, instances
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hcl.expressions import quote
from cloudres_cdktf.hcl.printer import Printed, print_expression
from cloudres_cdktf.hcl.values import value_code
from cloudres_cdktf.schema.model import Body

__all__ = ["describe_fragment"]

_Description = dict[str, Any]

# Blocks of the language itself, with the number of their labels.
_LANGUAGE_BLOCKS = {
    "resource": {"lifecycle": 0, "connection": 0, "provisioner": 1},
    "data": {"lifecycle": 0},
    "lifecycle": {"precondition": 0, "postcondition": 0},
    "provisioner": {"connection": 0},
    "variable": {"validation": 0},
    "output": {"precondition": 0},
    "remote": {"workspaces": 0},
    "cloud": {"workspaces": 0},
}
_UNQUOTED = {
    **dict.fromkeys(("resource", "data"), ("depends_on", "provider")),
    **dict.fromkeys(("import", "moved"), ("from", "to", "provider")),
    "module": ("depends_on", "providers"),
    "output": ("depends_on",),
    "variable": ("type",),
    "lifecycle": ("ignore_changes", "replace_triggered_by"),
    "provisioner": ("when", "on_failure"),
}


def describe_fragment(place: str, fragment: dict[str, Any], body: Body | None) -> dict[str, Any]:
    """What `toHclTerraform` returns, for an element's finished Terraform JSON. It is changed in place."""
    for section in fragment.keys() & {"ephemeral", "action", "removed", "check"}:
        raise SynthError(
            f"{place}: the core cannot write a `{section}` block as HCL. Use cloudres_cdktf.App."
        )
    for block in blocks(
        fragment, "resource", "data", "provider", "module", "variable", "output", "import", "moved"
    ):
        if block.section == "import" and block.body.keys() & {"for_each", "identity"}:
            raise SynthError(f"{place}: the core cannot write this import as HCL. Use cloudres_cdktf.App.")
        _replace(
            block.body,
            _describe_block(block.section, None if block.section == "import" else body, block.body),
        )
    for block in blocks(fragment, "locals"):
        _replace(
            block.body,
            {name: {"value": f"${{{value_code(value).text}}}"} for name, value in block.body.items()},
        )
    terraform = fragment.get("terraform", {})
    for kind, settings in [*terraform.get("backend", {}).items(), ("cloud", terraform.get("cloud", {}))]:
        _replace(settings, _describe_block(kind, None, settings))
    return fragment


def _replace(target: dict[str, Any], described: dict[str, Any]) -> None:
    target.clear()
    target.update(described)


def _describe_block(kind: str, body: Body | None, written: Mapping[str, Any]) -> dict[str, Any]:
    nested, unquoted = _LANGUAGE_BLOCKS.get(kind, {}), _UNQUOTED.get(kind, ())
    constants = ("default", "description") if kind in ("variable", "output") else ()
    special = {*nested, *unquoted, *constants, COMMENT}
    described: dict[str, Any] = describe(
        body, {name: value for name, value in written.items() if name not in special}
    )
    for name, value in written.items():
        if name in nested:
            for labels, inner in instances(value, nested[name]):
                # The trailing space keeps the writer from giving these names a meaning of its own.
                found = described.setdefault(
                    " ".join([name, *map(quote, labels)]) + " " * (name == "connection"), _blocks()
                )
                found["value"].append(_describe_block(name, None, inner))
        elif name in unquoted:
            described[name] = _as_is(_unquoted(value))
        elif name in constants:
            described[name] = _expression(value_code(value, templates=False))
        elif name == COMMENT:
            described[name] = value
    return described


def _unquoted(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_unquoted, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {item}' for key, item in value.items())} }}"
    return str(bare(value))


def describe(body: Body | None, attributes: Mapping[str, Any]) -> dict[str, _Description]:
    """The writer prints each key as it is, so a block's key carries its label."""
    fields = body.fields if body else {}
    described: dict[str, _Description] = {}
    # The core sorts the keys of its JSON, which fixes the order of static and dynamic blocks.
    for name, value in sorted(attributes.items()):
        field = fields.get(name)
        if field and field.block:
            for labels, block in instances(value, int(field.type.kind == "map")):
                found = described.setdefault(" ".join([name, *map(quote, labels)]), _blocks())
                found["value"].append(describe(field.type.innermost_body, block))
        elif name == "dynamic" and not field:
            for (label,), block in instances(value, 1):
                found = described.setdefault(f"dynamic {quote(label)}", _blocks())
                target = fields.get(label)
                found["value"].append(_dynamic(target.type.innermost_body if target else None, block))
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
    return _as_is(text)


def _as_is(text: str) -> _Description:
    return {"value": text, "isBlock": False, "type": "simple", "storageClassType": "reference"}
