"""Checks a construct's inputs, and turns them into the arguments of `azapi_resource`."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import attrs

from cloudres_cdktf.azure.arm.common import ManagedServiceIdentityType
from cloudres_cdktf.bindings.checks import check, check_fields, is_null
from cloudres_cdktf.bindings.requests import variant_for
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.callers import caller
from cloudres_cdktf.expressions.capture import Problem, lift
from cloudres_cdktf.expressions.expressions import Symbolic
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.schema.arm_api import ResourceApi
from cloudres_cdktf.schema.declaration import FORMAT
from cloudres_cdktf.schema.limits import Limits
from cloudres_cdktf.schema.model import STRING, Body, Type

META_KEYWORDS = ("count", "depends_on", "for_each", "lifecycle", "provider", "timeouts", "retry")
_IDENTITY_TYPES = Limits(tuple(map(str, ManagedServiceIdentityType)))
_LONGEST_CURRENT_SET = 40
"""A longer list is a catalogue, such as that of machine sizes, and is always out of date."""


def take(keywords: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: keywords.pop(name) for name in names if name in keywords}


def unless_null(value: Any) -> Any:
    return None if is_null(value) else value


def refuse_unknown(left_over: Iterable[str], known: Iterable[str]) -> None:
    for name in left_over:
        raise Problem(f"unknown keyword. {suggestion(name, known)}", name)


def check_keywords(
    binding: Binding, body: Body, keywords: Mapping[str, Any], others: Collection[str]
) -> Fields:
    """Copies of the inputs that are set. `others` are the keywords that are not the body's."""
    if body.variants:
        body = variant_for(binding, body, keywords)
    shape = binding.shape(body)
    if unknown := [name for name in keywords if name not in shape.keys]:
        refuse_unknown(unknown, [*(each.name for each in shape.members if each.field.settable), *others])
    return check_fields(binding, body, keywords)


def check_version(api: ResourceApi, version: object) -> str:
    version = lift(version)
    if version is None:
        return api.version
    if not (type(version) is str and version in api.versions):
        raise Problem(
            f"expected one of {', '.join(api.versions)}, as a plain string. "
            f"`cloudres azure add {api.type}@VERSION` generates the class for another.",
            "api_version",
        )
    return version


def require_member(api: ResourceApi, version: str, name: str) -> None:
    if name in api.versions[version].lacks:
        others = ", ".join(api.versions_with(name))
        raise Problem(f"API version {version} does not have this. Set api_version to one of {others}.", name)


def name_problem(api: ResourceApi, version: str, name: object) -> str | None:
    if not (isinstance(name, str) and is_known(name)):
        return None
    limits = api.versions[version].name
    if limits.choices:
        return limits.problem(name)
    if not limits.fits_text(name):
        return f"a name is {limits.text_form()}, got {name[:80]!r}."
    return None if name else "the name is empty."


def warn(place: str, message: str) -> None:
    warnings.warn_explicit(f"{place}: {message}", UserWarning, *caller())


def warn_of_unlisted(place: str, fields: Fields, unlisted: Collection[str] = ()) -> None:
    """Azure may add to an open set, so a value outside one is only suspect."""
    for name, value in fields.items():
        field = fields.body.fields[name]
        for problem in () if name in unlisted or field.sensitive else _unlisted(field.type, value, name):
            warn(place, f"{problem} It is sent as given.")


def _unlisted(type_: Type, value: Any, path: str) -> Iterator[str]:
    if type(value) is Fields and type_.body:
        for name, item in value.items():
            if not (field := value.body.fields[name]).sensitive:
                yield from _unlisted(field.type, item, f"{path}.{name}")
    elif type(value) in (list, dict) and type_.element:
        for key, item in value.items() if type(value) is dict else enumerate(value):
            yield from _unlisted(type_.element, item, f"{path}[{key!r}]")
    elif type(value) is str and type_.limits and _is_suspect(type_.limits, value):
        yield f"{path}: {type_.limits.unlisted(value)}"


def _is_suspect(limits: Limits, value: str) -> bool:
    if not limits.open or value.lower() in map(str.lower, limits.choices) or not is_known(value):
        return False
    # Letters are flags, as in a signature's permissions, and a value has several.
    are_flags = len(limits.choices) > 1 and all(len(choice) == 1 for choice in limits.choices)
    return not are_flags and len(limits.choices) <= _LONGEST_CURRENT_SET


def identity_block(given: Any, declared: Body) -> dict[str, Any]:
    """`declared` is the type's own identity, which may allow less than azapi's block."""
    binding = _identity_binding()
    try:
        plain = attrs.asdict(given, recurse=False) if attrs.has(type(given)) else given
        identity = check(binding, binding.root_type, plain)
        if type(identity) is not Fields:
            raise Problem("write this as a struct or a dict. Its fields may be references.")
        return _identity_block(identity["type"], identity.get("user_assigned_identities"), declared)
    except Problem as problem:
        raise problem.under("identity") from None


def _identity_block(type_: Any, ids: Any, declared: Body) -> dict[str, Any]:
    ids = unless_null(ids)
    # azapi wants a space after the comma, where ARM and Pulumi have none.
    if not is_known(type_):
        return {"type": derive(STRING, 'replace({0}, "/, */", ", ")', type_), "identity_ids": ids}
    type_ = type_.replace(", ", ",")
    spaced, own = type_.replace(",", ", "), declared.fields["type"].type.limits
    if problem := _IDENTITY_TYPES.problem(type_) or (own and own.problem(spaced)):
        raise Problem(problem, ".type")
    has_ids = isinstance(ids, Symbolic) or bool(ids)
    if has_ids != type_.endswith("UserAssigned") and not isinstance(ids, Symbolic):
        needs = "takes none" if has_ids else "needs at least one"
        raise Problem(f"the type {type_} {needs}.", ".user_assigned_identities")
    return {"type": spaced, "identity_ids": ids if has_ids else None}


@cache
def _identity_binding() -> Binding:
    fields = [("type", "string", "required"), ("user_assigned_identities", ("list", "string"), "optional")]
    literal = {"format": FORMAT, "kind": "resource", "type": "", "class": "", "config": "", "fields": fields}
    return Binding(literal, __name__)
