"""Builds the classes that a generated module declares."""

from __future__ import annotations

from typing import Any, cast

from cloudres_cdktf.bindings import blocks
from cloudres_cdktf.bindings.holders import accessors
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.structs import make_struct
from cloudres_cdktf.hosts import host
from cloudres_cdktf.schema.declaration import Helper
from cloudres_cdktf.schema.model import WITHOUT_ATTRIBUTES
from cloudres_cdktf.tree.elements import generated
from cloudres_cdktf.tree.elements.configured import Configured
from cloudres_cdktf.tree.elements.module import Module, output_property
from cloudres_cdktf.tree.elements.provider import Provider, functions_of

_BASES: dict[str, type[Configured]] = {
    "resource": generated.GeneratedResource,
    "data": generated.DataSource,
    "ephemeral": generated.EphemeralResource,
    "action": generated.Action,
    "provider": Provider,
    "module": Module,
}


def build(binding: Binding, name: str) -> type:
    declaration = binding.declaration
    if name == declaration.class_name:
        return _construct(binding)
    if name == declaration.config_name:
        return make_struct(binding, name, declaration.body, _BASES[declaration.kind]._extra_keywords)
    if name in declaration.aliases:
        return binding.named(declaration.aliases[name])
    if name in declaration.struct_names:
        return make_struct(binding, name, declaration.struct_body(name))
    if name in binding.helpers:
        return _helper(binding, name, binding.helpers[name])
    # Only type checkers see a TypedDict's keys; at run time it is a dict.
    return dict


def _construct(binding: Binding) -> type:
    declaration = binding.declaration
    kind = declaration.kind
    namespace = accessors(declaration.members(declaration.body), inputs_only=kind in WITHOUT_ATTRIBUTES)
    namespace.update(
        {python_name: output_property(name) for python_name, name in declaration.outputs.items()}
    )
    if kind != "module":
        namespace["TF_RESOURCE_TYPE"] = declaration.type
    if kind == "provider":
        namespace.setdefault("functions", functions_of(binding))
    if declaration.lookup:
        namespace["get"] = classmethod(generated.look_up)
    construct: Any = _subclass(
        binding, declaration.class_name, _BASES[kind], namespace | {"_schema_body": declaration.body}
    )
    host.declare_plain(construct)
    return cast(type, construct)


def _helper(binding: Binding, name: str, helper: Helper) -> type:
    declaration = binding.declaration
    if helper.struct in declaration.aliases:
        original = Helper(declaration.aliases[helper.struct], helper.nesting)
        return binding.named(declaration.helper_names[original])
    body = declaration.struct_body(helper.struct)
    namespace: dict[str, Any] = {"_schema_body": body, "_nesting": helper.nesting}
    if helper.nesting:
        return _subclass(
            binding, name, blocks.ObjectMap if helper.nesting[0] == "map" else blocks.ObjectList, namespace
        )
    return _subclass(binding, name, blocks.OutputReference, accessors(declaration.members(body)) | namespace)


def _subclass(binding: Binding, name: str, base: type, namespace: dict[str, Any]) -> type:
    metaclass: Any = type(base)
    subclass: type = metaclass(
        name, (base,), {**namespace, "_binding": binding, "__module__": binding.module}
    )
    return subclass
