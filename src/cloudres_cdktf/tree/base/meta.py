"""Meta-arguments: how each is checked, and how it is written."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cloudres_cdktf.bindings.checks import check_field, conforms
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.expressions.capture import Problem, capture, copy_list, is_sequence
from cloudres_cdktf.expressions.expressions import BareAddress, Symbolic
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.iterators import check_count, check_instance_keys, for_each_of
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.hosts.struct_table import fields_of
from cloudres_cdktf.tree.base.dependencies import Dependency

_INTERPOLATION = lazy_pattern(r"\$\{(?!TfToken\[)(.*)\}", re.DOTALL)


def _keys_of(*structs: str) -> list[tuple[str, str, str]]:
    names = dict.fromkeys(name for struct in structs for name in fields_of(struct))
    return [(name, "dynamic", "optional") for name in names]


_CONDITIONS = ("list", ("object", "Condition"))
_PROVISIONER_KEYS = _keys_of("FileProvisioner", "LocalExecProvisioner", "RemoteExecProvisioner")
_META = Binding(
    {
        "format": 1,
        "kind": "resource",
        "type": "meta-arguments",
        "class": "",
        "config": "",
        "fields": [
            ("lifecycle", ("object", "Lifecycle"), "optional"),
            ("connection", ("object", "Connection"), "optional"),
            ("provisioners", ("list", ("object", "Provisioner")), "optional"),
            ("conditions", _CONDITIONS, "optional block"),
        ],
        "structs": {
            "Condition": [("condition", "dynamic", "required"), ("error_message", "string", "required")],
            "Lifecycle": [
                ("create_before_destroy", "bool", "optional"),
                ("prevent_destroy", "bool", "optional"),
                ("ignore_changes", "dynamic", "optional"),
                ("replace_triggered_by", ("list", "dynamic"), "optional"),
                ("precondition", _CONDITIONS, "optional block"),
                ("postcondition", _CONDITIONS, "optional block"),
            ],
            "Connection": _keys_of("SSHProvisionerConnection", "WinrmProvisionerConnection"),
            "Provisioner": [
                *(row for row in _PROVISIONER_KEYS if row[0] not in ("type", "connection")),
                ("type", "string", "required"),
                ("connection", ("object", "Connection"), "optional"),
                ("on_failure", "string", "optional"),
                ("quiet", "bool", "optional"),
            ],
        },
    },
    __name__,
)


def check_conditions(value: Any) -> Any:
    """Preconditions, postconditions, validations and assertions all have this shape."""
    return _structured("conditions")(value)


def address(target: Any) -> str:
    """A construct, a reference or an address in a string, for a position that takes no `${ }`."""
    value = capture(target)
    if isinstance(value, Symbolic) and not isinstance(value, str):
        return BareAddress("{0}", value).token
    if not isinstance(value, str):
        raise Problem(f"expected a construct, a reference or an address, got {type(target).__name__}.")
    text = str.__str__(value)
    code = match[1] if (match := _INTERPOLATION.fullmatch(text)) else text
    return BareAddress("{0}", "${" + code + "}").token if "TfToken" in code else code


def expect(value: Any, expected: Any, description: str) -> Any:
    if not (isinstance(expected, type) and isinstance(value, expected)) and not conforms(value, expected):
        raise Problem(f"expected {description}, got {type(value).__name__}.")
    return value


def generator_entries(metadata: Any) -> dict[str, Any] | None:
    if metadata is None:
        return None
    struct = core.TerraformProviderGeneratorMetadata
    given = struct(**metadata) if isinstance(metadata, dict) else metadata
    return host.struct_entries(expect(given, struct, "a TerraformProviderGeneratorMetadata"))


def check_provider(value: Any) -> Any:
    return expect(value, core.TerraformProvider, "a provider construct")


def check_depends_on(value: Any) -> list[str]:
    def check_entry(entry: Any) -> Any:
        if getattr(entry, "_is_instance", False):
            return entry._expression.token
        if isinstance(entry, str):
            return str.__str__(entry)
        if isinstance(entry, Symbolic):
            return entry._expression.token
        if isinstance(entry, core.TerraformElement):
            return Dependency(entry).token
        if hasattr(entry, "fqn"):
            return entry.fqn
        raise Problem(
            f"expected a resource, a data source or a module, got {type(entry).__name__}. "
            "For a whole construct, use node.add_dependency()."
        )

    if not is_sequence(value):
        raise Problem(f"expected a list, got {type(value).__name__}.")
    return copy_list(value, check_entry)


def _structured(name: str) -> Callable[[Any], Any]:
    return lambda value: check_field(_META, _META.declaration.body.fields[name], value)


def _check_count(value: Any) -> Any:
    return value if isinstance(value, core.TerraformCount) else check_count(value)


def _check_for_each(value: Any) -> Any:
    expect(value, core.TerraformIterator, "an iterator, such as TerraformIterator.from_list(...)")
    return check_instance_keys(value)


def _check_lifecycle(value: Any) -> Any:
    lifecycle = _structured("lifecycle")(value)
    if not isinstance(lifecycle, Fields):
        raise Problem("Terraform needs this written out, not a reference.")
    for name in ("replace_triggered_by", "ignore_changes"):
        entries = lifecycle.get(name)
        if type(entries) is list:
            lifecycle[name] = [address(entry) for entry in entries]
        elif entries is not None and not (
            name == "ignore_changes" and type(entries) is str and entries == "all"
        ):
            raise Problem(
                "expected a list" + (', or "all".' if name == "ignore_changes" else "."), f".{name}"
            )
    return lifecycle


CHECKS: Mapping[str, Callable[[Any], Any]] = {
    "connection": _structured("connection"),
    "count": _check_count,
    "depends_on": check_depends_on,
    "for_each": _check_for_each,
    "lifecycle": _check_lifecycle,
    "provider": check_provider,
    "provisioners": _structured("provisioners"),
}


def check_meta(
    given: Mapping[str, Any], others: Mapping[str, Callable[[Any], Any]] | None = None
) -> dict[str, Any]:
    checked = {}
    for name, value in given.items():
        try:
            checked[name] = (others or {}).get(name, CHECKS.get(name, capture))(value)
        except Problem as problem:
            raise problem.under(f".{name}") from None
    if "count" in checked and "for_each" in checked:
        raise Problem("count and for_each exclude each other. Give one of them.")
    return checked


def as_written(name: str, value: Any) -> dict[str, Any]:
    """A checked meta-argument under its key in Terraform JSON."""
    if name == "provisioners":
        bodies = [{entry["type"]: {k: v for k, v in entry.items() if k != "type"}} for entry in value]
        return {"provisioner": bodies}
    if name == "provider":
        return {name: value.fqn}
    if name == "for_each":
        return {name: for_each_of(value)}
    return {name: value.to_terraform() if isinstance(value, core.TerraformCount) else value}


def as_core_struct(name: str, value: Any) -> Any:
    """What CDKTF's getter would give for a checked meta-argument."""
    if name == "lifecycle" and value is not None:
        return core.TerraformResourceLifecycle(**value)
    if name == "depends_on" and value is not None:
        return list(value)
    if isinstance(value, Sequence) and type(value) is list:
        return [dict(item) for item in value]
    return dict(value) if name == "connection" and value is not None else value
