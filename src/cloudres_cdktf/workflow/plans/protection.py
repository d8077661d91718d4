"""Which protected objects a plan would lose."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import accumulate

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.terraform.plans import ObjectChange, ShownPlan
from cloudres_cdktf.workflow.model.stacks import Stack


def endangered(shown: ShownPlan, *protections: Mapping[str, str]) -> Iterator[tuple[ObjectChange, str]]:
    """Each with its path below the stack. A protection has paths by addresses without keys."""
    protected = {address: path for protection in protections for address, path in protection.items()}
    for change in shown.changes if protected else ():
        if "delete" not in change.actions or change.deposed:
            continue
        for text in filter(None, [change.address, change.previous_address]):
            address = Address.parse(text)
            scopes = accumulate((step.element for step in address.steps), "{}.{}".format)
            path = next((protected[scope] for scope in scopes if scope in protected), None)
            if path is not None and address.steps[-1].section != "data":
                yield change, path
                break


def refusal(stack: Stack, change: ObjectChange, path: str) -> Diagnostic:
    verb = "replace" if "create" in change.actions else "delete"
    if element_of(change.address) in stack.constructs:
        way = "To lift the protection, remove protect() or prevent_destroy, and deploy that alone first."
    else:
        way = (
            "It has left the code. If it was renamed, say so with moved_from, and if it went to another "
            "stack, run `cloudres state move`. To delete it, bring it back without protection, deploy, and "
            "then remove it."
        )
    return Diagnostic(
        "error", f"The plan would {verb} {stack.path}/{path}, which is protected", way, change.address
    )
