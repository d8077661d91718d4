"""`cloudres where`. It never synthesizes, since an address or a finding is about the output that is there."""

from __future__ import annotations

from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.config.addresses import element_of, split_key
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.stacks import StackConstruct, read_stacks


def where(context: CommandContext, address: str) -> list[StackConstruct]:
    constructs = [each for stack in read_stacks(context.project.output) for each in stack.constructs.values()]
    found = [each for each in constructs if each.address == address or each.path == split_key(address)[0]]
    found = found or [each for each in constructs if each.address == element_of(address)]
    if not found:
        close = closest(address, {name for each in constructs for name in (each.address, each.path)})
        guess = f" Did you mean `{close}`?" if close else ""
        raise WorkflowError(
            f"The last synthesis has no {address}.{guess} If the app has changed, run `cloudres synth`."
        )
    return found
