"""The Python names of a body's fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal

from cloudres_cdktf.codegen.case import camel, capitalized, claim, python_name, snake
from cloudres_cdktf.schema.declaration import Member
from cloudres_cdktf.schema.model import Body, ElementKind, Field

Owner = ElementKind | Literal["struct"]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# jsii's metaclass takes the keyword `cls` for itself.
_ELEMENT = _names(
    """add_override cdktf_stack cls fqn friendly_unique_id is_construct is_terraform_element node
    override_logical_id reset_override_logical_id to_hcl_terraform to_metadata to_string to_terraform with_"""
)
_TYPED = _ELEMENT | _names("generate_config_for_import terraform_generator_metadata terraform_resource_type")
_REPEATABLE = _TYPED | _names(
    """connection count depends_on for_each interpolation_for_attribute lifecycle provider provisioners
    terraform_meta_arguments"""
)

RESERVED: Mapping[Owner, frozenset[str]] = {
    "resource": _REPEATABLE
    | _names(
        """add_action_trigger add_move_target has_resource_move import_from is_terraform_resource move_from_id
        move_to move_to_id"""
    ),
    "data": _REPEATABLE | {"is_terraform_data_source"},
    "ephemeral": _REPEATABLE | {"is_terraform_ephemeral_resource"},
    "action": _REPEATABLE,
    "provider": _TYPED
    | _names(
        """alias alias_input functions is_terraform_provider meta_attributes reset_alias
        terraform_provider_source version_constraint"""
    ),
    "module": _ELEMENT
    | _names(
        """add_provider count depends_on for_each interpolation_for_output providers
        skip_asset_creation_from_local_modules source version"""
    ),
    "struct": _names(
        """compute_fqn creation_stack fqn internal_value interpolation_for_attribute resolve to_string
        to_terraform"""
    ),
}
"""What the base classes define, but for `get_...`, which no field's name starts with."""

# CDKTF steers clear of these for the sake of other languages.
_RENAMED = {
    name: f"{name}Attribute"
    for name in ("self", "build", "node", "system", "software", "tfResourceType", "importFrom", "moveTo")
} | {"equals": "equalTo"}


def name_members(body: Body, owner: Owner) -> list[Member]:
    """Gives every field names that no sibling and no base class has."""
    fields = body.fields.values()
    stems = {field.name: _stem(field.name) for field in fields}
    names = _field_names(stems, RESERVED[owner])
    taken = {*RESERVED[owner], *names.values()}
    return [_member(field, names[field.name], stems[field.name], taken) for field in fields]


def name_outputs(outputs: Iterable[str], members: Iterable[Member]) -> dict[str, str]:
    """A module's outputs, by Python name."""
    taken = set(RESERVED["module"])
    for member in members:
        taken.update((member.name, member.input_name, member.reset_name, member.put_name))
    return {_affixed("", camel(output), "Output", taken): output for output in outputs}


def name_all(names: Iterable[str]) -> list[str]:
    """For functions and their parameters."""
    taken = {"self"}
    return [claim(python_name(name), taken, "_") for name in names]


@cache
def _stem(name: str) -> str:
    stem = camel(name)
    if stem.startswith("get") and stem[3:4].isalpha():
        return f"fetch{stem[3:]}"
    return _RENAMED.get(stem, stem)


def _field_names(stems: Mapping[str, str], reserved: frozenset[str]) -> dict[str, str]:
    """Of two fields that want one name the last wins, as in CDKTF, unless Terraform calls the other so."""
    names: dict[str, str] = {}
    taken = {*reserved, *stems}
    for name, stem in reversed(list(stems.items())):
        wanted = snake(stem)
        if wanted in reserved:
            wanted = snake(f"{stem}Attribute")
        elif wanted != name and wanted in taken and _is_plain(name) and name not in reserved:
            wanted = name
        names[name] = name if wanted == name else claim(wanted, taken, "_")
    return names


def _is_plain(name: str) -> bool:
    """Differs from its Python name only in where the underscores are."""
    wanted = snake(_stem(name))
    return name[:1] != "_" and wanted[-1] != "_" and name.replace("_", "") == wanted.replace("_", "")


def _member(field: Field, name: str, stem: str, taken: set[str]) -> Member:
    spellings = () if stem in (_joined(name), _joined(field.name)) or name != snake(stem) else (stem,)
    input_name, reset_name, put_name = f"{name}_input", f"reset_{name}", f"put_{name}"
    if field.settable:
        stem = stem if name == snake(stem) else name
        input_name = _affixed("", stem, "Input", taken)
        reset_name = _affixed("reset", stem, "", taken)
        if field.type.innermost_body:
            put_name = _affixed("put", stem, "", taken)
    return Member(field, name, input_name, reset_name, put_name, spellings)


def _affixed(prefix: str, stem: str, suffix: str, taken: set[str]) -> str:
    name = snake(prefix + capitalized(stem) if prefix else stem + suffix)
    if name in taken:
        name = snake(f"{prefix}Tf{capitalized(stem)}" if prefix else f"{stem}Tf{suffix}")
    return claim(name, taken, "_")


@cache
def _joined(name: str) -> str:
    """The camel case that the runtime derives by itself."""
    first, *rest = name.split("_")
    return first + "".join(map(capitalized, rest))
