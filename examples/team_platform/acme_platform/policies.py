"""The rules for every stack. They also hold for what a team writes without our constructs."""

from collections.abc import Iterator
from typing import Any

from cloudres_cdktf import App, Policies, PolicyElement, Tags, Unknown

LABELLED = ("google_clouddeploy_target", "google_clouddeploy_delivery_pipeline")


def govern(app: App) -> None:
    Tags.of(app).add("managed-by", "cloudres")
    Policies.of(app).add(prod_needs_approval)
    Policies.of(app).add(only_groups_and_robots)
    Policies.of(app).add(has_an_owner, level="warning")


def prod_needs_approval(element: PolicyElement) -> Iterator[str]:
    # If only Terraform knows the name or the flag, using it here is a violation too.
    is_prod = element.type == "google_clouddeploy_target" and element.values["name"].endswith("-prod")
    if is_prod and not element.values.get("require_approval"):
        yield "A production target needs require_approval=True."


def only_groups_and_robots(element: PolicyElement) -> Iterator[str]:
    for member in _members(element):
        # The start of a text is known even if a reference follows it.
        text = member.expression if isinstance(member, Unknown) else member
        if not text.startswith(("group:", "serviceAccount:")):
            yield f"Grant roles to a group or a service account, not to {text}."


def has_an_owner(element: PolicyElement) -> Iterator[str]:
    if element.type in LABELLED and "team" not in element.values.get("labels", {}):
        yield "It has no team label. Put it in a TeamStack."


def _members(element: PolicyElement) -> Iterator[Any]:
    if element.kind != "resource":
        return
    if element.type.endswith("_iam_member"):
        yield element.values["member"]
    elif element.type.endswith("_iam_binding"):
        yield from element.values["members"]
    elif element.type.endswith("_iam_policy"):
        for binding in element.decode_json(element.values["policy_data"]).get("bindings", []):
            yield from binding["members"]
