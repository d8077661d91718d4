"""A resource's actions, such as `listKeys` and `backup`, over `azapi_resource_action`."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.azure.arm import inputs
from cloudres_cdktf.azure.arm.binding import ArmBinding
from cloudres_cdktf.azure.arm.bodies import as_sent, split_secrets
from cloudres_cdktf.azure.arm.exports import Exporting, fixed_exports
from cloudres_cdktf.expressions import derive
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.providers.azapi.data_azapi_resource_action import DataAzapiResourceAction
from cloudres_cdktf.providers.azapi.resource_action import ResourceAction
from cloudres_cdktf.schema.arm_declaration import ArmAction
from cloudres_cdktf.schema.model import DYNAMIC
from cloudres_cdktf.tree.base.places import path_for


class ArmRead(Exporting, DataAzapiResourceAction):
    """An action that changes nothing, which Terraform performs in every plan."""


class ArmRun(Exporting, ResourceAction):
    """An action that Terraform performs once, and again whenever its arguments change."""


def perform(resource: Any, method: str, id: str | None, keywords: dict[str, Any]) -> Any:
    """Adds the action beside its resource."""
    binding: ArmBinding = resource._arm
    action, place = binding.declaration.actions[method], resource._tree_place
    kind, scope = binding.named(action.class_name), place.parent.construct
    is_plain_read = action.reads and id is None and not keywords
    if id is None:
        id = f"{place.id}_{method}"
        earlier = scope.node.try_find_child(id)
        if is_plain_read and getattr(earlier, "_plain_read_of", None) is resource:
            return earlier
        if earlier is not None or resource._is_instance:
            problem = Problem('give this call an id of its own, as in `("nightly", ...)`.', method)
            raise problem.at(place.path)
    arguments = {"provider": resource.provider, **inputs.take(keywords, _keywords_of(action))}
    path = path_for(resource, scope, id)
    with blaming(path):
        body = _request(binding, action, keywords, path)
    type_ = f"{binding.declaration.type}@{resource.azure_api_version}"
    made = kind(scope, id, type=type_, resource_id=resource.id, action=action.name, body=body, **arguments)
    made._plain_read_of = resource if is_plain_read else None
    if action.reads:
        made._export_on_demand()
    elif outputs := binding.declaration.readable(action.output):
        # Always all of them, since a change of the exports would perform the action again.
        setattr(made, made._exports_argument, fixed_exports(outputs))
    return made


def _keywords_of(action: ArmAction) -> tuple[str, ...]:
    return inputs.META_KEYWORDS if action.reads else (*inputs.META_KEYWORDS, "when")


def _request(binding: ArmBinding, action: ArmAction, keywords: dict[str, Any], path: str) -> Any:
    others = _keywords_of(action)
    if not action.input:
        inputs.refuse_unknown(keywords, others)
        return None
    fields = inputs.check_keywords(binding, binding.declaration.struct_body(action.input), keywords, others)
    inputs.warn_of_unlisted(path, fields)
    public, secret = split_secrets(binding.declaration, fields)
    body = public if secret is None else as_sent(fields)
    body = body.get("body") if action.whole else body
    # An action has no `sensitive_body`.
    return body if secret is None else derive(DYNAMIC, "sensitive({0})", body)
