"""Turns checked inputs into a request's JSON, with the secrets apart."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.azure.arm.secrets import refers_to_secret
from cloudres_cdktf.bindings.checks import is_null
from cloudres_cdktf.expressions.capture import map_text
from cloudres_cdktf.expressions.expressions import Formula, Symbolic
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.loops import Comprehension
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration
from cloudres_cdktf.schema.model import DYNAMIC, Type

_ENCODERS = ("jsonencode(", "yamlencode(", "templatefile(", "templatestring(")


def as_sent(value: Any) -> Any:
    return map_text(value, lambda text: text)


def split_secrets(declaration: ArmDeclaration, fields: Fields) -> tuple[Any, Any]:
    """The `body`, and the `sensitive_body` that azapi merges into it, or None."""
    public, secret = Fields(fields.body), Fields(fields.body)
    for name, value in fields.items():
        field = fields.body.fields[name]
        if is_null(value):
            public[name] = value
            continue
        parts = (None, as_sent(value)) if field.sensitive else _split(declaration, field.type, value)
        for holder, part in zip((public, secret), parts, strict=True):
            if part is not None:
                holder[name] = part
    return public.completed(), secret.completed() if secret else None


def holds_null(value: Any) -> bool:
    """One that the program wrote as a property. A reference that turns out null does not count."""
    if type(value) in (list, dict, Fields):
        return any(map(holds_null, value if type(value) is list else value.values()))
    return value is None or is_null(value) or _object_has_null(value)


def _object_has_null(value: Any) -> bool:
    if type(value) in (dict, Fields):
        return any(is_null(item) or _object_has_null(item) for item in value.values())
    if isinstance(value, Symbolic):
        return _object_has_null(value._expression)
    if isinstance(value, Comprehension):
        return _object_has_null(value.value)
    if isinstance(value, Formula):
        return not value.template.startswith(_ENCODERS) and any(map(_object_has_null, value.arguments))
    return type(value) is list and any(map(_object_has_null, value))


def _split(declaration: ArmDeclaration, type_: Type, value: Any) -> tuple[Any, Any]:
    if type(value) is Fields and type_.body:
        return split_secrets(declaration, value)
    if not (_holds_secret(declaration, type_, value) or refers_to_secret(value)):
        return as_sent(value), None
    if type(value) is dict and not refers_to_secret(list(value)):
        entries = {key: _split(declaration, type_.element or DYNAMIC, item) for key, item in value.items()}
        return (
            {
                key: public
                for key, (public, secret) in entries.items()
                if public is not None or secret is None
            },
            {key: secret for key, (_, secret) in entries.items() if secret is not None},
        )
    if type(value) is not list or any(type(item) is not Fields for item in value):
        return None, as_sent(value)
    # The secret list is complete, so it is right whether azapi merges the items or replaces them. It pairs
    # them by name if the first has one, and would then send an item without a name twice.
    items = [split_secrets(declaration, item)[0] for item in value]
    has_one_form = len({"name" in item for item in items}) == 1
    is_named_by_secret = any(refers_to_secret(item.get("name")) for item in value)
    return items if has_one_form and not is_named_by_secret else None, as_sent(value)


def _holds_secret(declaration: ArmDeclaration, type_: Type, value: Any) -> bool:
    """A reference counts if its type has room for one, unless it is a loop whose content Python has."""
    if not declaration.may_hold_secret(type_, read=False) or value is None or is_null(value):
        return False
    if type(value) is Fields:
        return split_secrets(declaration, value)[1] is not None
    if type(value) in (list, dict):
        parts = list(value.values() if type(value) is dict else value)
    elif isinstance(value, Symbolic):
        parts = [value._expression]
    elif isinstance(value, Comprehension):
        parts = [value.value]
    elif isinstance(value, Formula) and (value.template == "{0}" or value.template.startswith("concat(")):
        parts = list(value.arguments)
    else:
        return True
    return any(_holds_secret(declaration, type_, part) for part in parts)
