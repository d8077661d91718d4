"""Builds the classes that a generated Azure module declares."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from inspect import Parameter, Signature
from typing import Any, TypedDict

from cloudres_cdktf import Construct
from cloudres_cdktf.azure.arm import common
from cloudres_cdktf.azure.arm.actions import ArmRead, ArmRun, perform
from cloudres_cdktf.azure.arm.binding import ArmBinding
from cloudres_cdktf.azure.arm.lookup import ArmLookup, lookup_keywords
from cloudres_cdktf.azure.arm.outputs import ArmObject, ArmProperty
from cloudres_cdktf.azure.arm.resource import ArmResource, other_keywords
from cloudres_cdktf.bindings.structs import make_struct
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.arm_declaration import IDENTITY_NAMES, ArmAction
from cloudres_cdktf.schema.model import Body

_SECRET_EXPORTS = {
    "_exports_argument": "sensitive_response_export_values",
    "_output_attribute": "sensitive_output",
}


def build(binding: ArmBinding, name: str) -> Any:
    declaration = binding.declaration
    if name in (declaration.class_name, declaration.lookup_name):
        return _resource(binding, name)
    if name in declaration.input_names:
        return _struct(binding, name, declaration.struct_body(name))
    if name in declaration.enums:
        enum: Any = common.ArmEnum
        return enum(name, declaration.enums[name], module=binding.module)
    if name in IDENTITY_NAMES:
        return getattr(common, name)
    if declaration.output_names.get(struct := name.removesuffix("OutputReference")) == name:
        return _subclass(binding, name, ArmObject, struct, {})
    if declaration.dict_names.get(struct := name.removesuffix("Dict")) == name:
        typed_dict: Any = TypedDict
        return typed_dict(name, dict.fromkeys(_settable(declaration.struct_body(struct)), Any), total=False)
    return _action(binding, next(each for each in declaration.actions.values() if each.class_name == name))


def _resource(binding: ArmBinding, name: str) -> type:
    declaration = binding.declaration

    def get(
        scope: Construct,
        id: str,
        resource_id: str,
        *,
        api_version: str | None = None,
        provider: core.TerraformProvider | None = None,
    ) -> Any:
        """Reads an existing resource by its ID, without managing it."""
        lookup = binding.named(declaration.lookup_name)
        return lookup(scope, id, resource_id, api_version=api_version, provider=provider)

    namespace: dict[str, Any] = {method: _performer(method) for method in declaration.actions}
    namespace.update(_arm=binding, _api=declaration.api, get=staticmethod(get))
    position = [Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in ("scope", "id")]
    if is_lookup := name == declaration.lookup_name:
        position.append(Parameter("resource_id", Parameter.POSITIONAL_OR_KEYWORD, default=None))
        keywords = _keywords({}, lookup_keywords(declaration.api))
    else:
        keywords = _keywords(_settable(declaration.body), other_keywords(declaration.api))
    namespace["__signature__"] = Signature(position + keywords)
    made = _subclass(
        binding, name, ArmLookup if is_lookup else ArmResource, declaration.class_name, namespace
    )
    host.declare_plain(made)
    return made


def _performer(method: str) -> Callable[..., Any]:
    def call(self: Any, /, id: str | None = None, **keywords: Any) -> Any:
        return perform(self, method, id, keywords)

    call.__name__ = call.__qualname__ = method
    return call


def _action(binding: ArmBinding, action: ArmAction) -> type:
    base, namespace = ArmRead if action.reads else ArmRun, _SECRET_EXPORTS if action.secret else {}
    made = _subclass(binding, action.class_name, base, action.output, namespace)
    host.declare_plain(made)
    return made


def _struct(binding: ArmBinding, name: str, body: Body) -> Any:
    if body.variants:
        return reduce(operator.or_, map(binding.struct_class, body.variants.values()))
    struct: Any = make_struct(binding, name, body)
    struct.__signature__ = Signature(_keywords(_settable(body), ()))
    return struct


def _settable(body: Body) -> dict[str, bool]:
    """Whether each input is required."""
    fields = (field for each in (body.variants or {"": body}).values() for field in each.fields.values())
    return {field.name: field.required and not body.variants for field in fields if field.settable}


def _keywords(inputs: dict[str, bool], others: Iterable[str]) -> list[Parameter]:
    return [
        Parameter(name, Parameter.KEYWORD_ONLY, default=Parameter.empty if required else None)
        for name, required in (inputs | dict.fromkeys(others, False)).items()
    ]


def _subclass(binding: ArmBinding, name: str, base: type, struct: str, namespace: dict[str, Any]) -> type:
    """With a property for each output of `struct`."""
    outputs = {field.name: ArmProperty(binding, field) for field in binding.declaration.readable(struct)}
    metaclass: Any = type(base)
    subclass: type = metaclass(name, (base,), {**outputs, **namespace, "__module__": binding.module})
    return subclass
