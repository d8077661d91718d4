"""What a data source asks: the least configuration that reads it, and the key of its answer."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cloudres_cdktf.config.blocks import COMMENT, bare, objects
from cloudres_cdktf.config.values.evaluation import Unevaluated, evaluated
from cloudres_cdktf.errors import InputError, UnknownValueError
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import Body
from cloudres_cdktf.tree.base.assembly import Assembly, elements_of
from cloudres_cdktf.tree.base.places import place_of

# Providers do not mark every credential as sensitive, and aws marks none. Committed keys depend on this.
_CREDENTIAL = re.compile(
    r"token|secret|passw|credential|certificate|authorization|(access|api|app|client|private)_?key", re.I
)
# They often hold a commit or a date, and change no answer.
_ONLY_FOR_RESOURCES = ("default_tags", "default_labels")


class Question(NamedTuple):
    type: str
    key: str
    configuration: dict[str, Any]
    """It may hold credentials."""


def question_of(source: Any, environment: str) -> Question:
    place, type_ = place_of(source), source.terraform_resource_type
    elements = elements_of(place.stack)
    providers = [each for each in elements if isinstance(each, core.TerraformProvider)]
    variables = [each for each in elements if isinstance(each, core.TerraformVariable)]
    written = Assembly(place.stack, may_link=False).configuration([*providers, *variables, source])
    body = written.get("data", {}).get(type_, {}).get(source.friendly_unique_id)
    if body is None:
        raise InputError(f"{place.path}: a data source in a check cannot be looked up. Make it in the stack.")
    body.pop(COMMENT, None)
    for name in sorted(body.keys() & {"count", "for_each", "depends_on"}):
        raise InputError(f"{place.path}: a lookup is read once, at synthesis, so it cannot have {name}.")
    if "provider" in body:
        body["provider"] = bare(body["provider"])
    name, _, alias = body.get("provider", type_.partition("_")[0]).partition(".")
    blocks = objects(written.get("provider", {}).get(name, []))
    settings = next((block for block in blocks if block.get("alias", "") == alias), None)
    if settings is None:
        raise InputError(f"{place.path}: the stack has no {name} provider yet. Make it before the lookup.")
    schema = next(
        (getattr(each, "_schema_body", None) for each in providers if each.terraform_resource_type == name),
        None,
    )
    asked = {
        "arguments": evaluated({key: value for key, value in body.items() if key != "lifecycle"}),
        "settings": _without_credentials(evaluated(settings), schema),
    }
    for part, prefix in (("arguments", ""), ("settings", f"the {name} provider's ")):
        for path in _unknown_paths(asked[part], ""):
            raise UnknownValueError(
                f"{place.path}: {prefix}{path}: only Terraform knows this value, and a lookup is read at "
                "synthesis. Give it a plain value, or use the data source without `lookup`."
            )
    # Two stacks may reach two accounts by their credentials alone.
    whole = [type_, place_of(place.stack).name, environment, asked]
    text = json.dumps(whole, sort_keys=True, default=lambda call: {"jsonencode": call.encoded})
    needed = set(re.findall(r"\bvar\.([\w-]+)", json.dumps(settings)))
    configuration = {
        "terraform": {"required_providers": {name: written["terraform"]["required_providers"].get(name, {})}},
        "provider": {name: settings},
        "data": {type_: {source.friendly_unique_id: body}},
    }
    if declared := {key: block for key, block in written.get("variable", {}).items() if key in needed}:
        configuration["variable"] = declared
    return Question(type_, hashlib.sha256(text.encode()).hexdigest()[:32], configuration)


def _without_credentials(value: Any, schema: Body | None) -> Any:
    """An entry must be found where the credentials are others, or missing."""
    if isinstance(value, list):
        return [_without_credentials(item, schema) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        field = schema.fields.get(key) if schema else None
        is_credential = (field and field.sensitive) or (isinstance(key, str) and _CREDENTIAL.search(key))
        if not (is_credential or item is None or key in (COMMENT, *_ONLY_FOR_RESOURCES)):
            kept[key] = _without_credentials(item, field.type.innermost_body if field else None)
    return kept


def _unknown_paths(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, Unevaluated):
        yield from _unknown_paths(value.encoded[0], path) if value.encoded else [path]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _unknown_paths(item, f"{path}.{key}".lstrip(".")) if isinstance(key, str) else [path]
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _unknown_paths(item, f"{path}[{position}]")
