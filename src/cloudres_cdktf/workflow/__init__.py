"""Synthesize, plan and deploy from Python. The `cloudres` command is a thin layer over this."""

from typing import TYPE_CHECKING

from cloudres_cdktf.lazy_names import lazy_names

if TYPE_CHECKING:
    from cloudres_cdktf.workflow.errors import WorkflowError
    from cloudres_cdktf.workflow.markdown import to_markdown
    from cloudres_cdktf.workflow.options import Options
    from cloudres_cdktf.workflow.results import (
        Change,
        DepartedStack,
        Event,
        ExportedModule,
        Hidden,
        Interrupted,
        MovedElement,
        Output,
        Plan,
        Problem,
        Progress,
        Rename,
        Report,
        StackResult,
        StateEntry,
        StateMove,
        Step,
        ValueChange,
    )
    from cloudres_cdktf.workflow.stacks import Annotation, Stack
    from cloudres_cdktf.workflow.stacks import StackConstruct as Construct
    from cloudres_cdktf.workflow.upgrading.results import ProviderUpgrade, SchemaChange
    from cloudres_cdktf.workflow.workspace import Workspace

__all__ = [
    "Annotation",
    "Change",
    "Construct",
    "DepartedStack",
    "Event",
    "ExportedModule",
    "Hidden",
    "Interrupted",
    "MovedElement",
    "Options",
    "Output",
    "Plan",
    "Problem",
    "Progress",
    "ProviderUpgrade",
    "Rename",
    "Report",
    "SchemaChange",
    "Stack",
    "StackResult",
    "StateEntry",
    "StateMove",
    "Step",
    "ValueChange",
    "WorkflowError",
    "Workspace",
    "to_markdown",
]

_HOMES = {
    **dict.fromkeys(__all__, "results"),
    **dict.fromkeys(("Annotation", "Stack"), "stacks"),
    "Construct": "stacks:StackConstruct",
    **dict.fromkeys(("ProviderUpgrade", "SchemaChange"), "upgrading.results"),
    **{"Options": "options", "Workspace": "workspace", "WorkflowError": "errors", "to_markdown": "markdown"},
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
