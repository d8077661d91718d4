"""Synthesize, plan and deploy from Python. The `cloudres` command is a thin layer over this."""

from typing import TYPE_CHECKING

from cloudres_cdktf.common.lazy_names import lazy_names

if TYPE_CHECKING:
    from cloudres_cdktf.workflow.actions.doctor import Finding, examine
    from cloudres_cdktf.workflow.actions.init import Scaffold, create_project
    from cloudres_cdktf.workflow.model.errors import WorkflowError
    from cloudres_cdktf.workflow.model.options import Options
    from cloudres_cdktf.workflow.model.results import (
        Change,
        DepartedStack,
        Event,
        ExportedModule,
        Hidden,
        Interrupted,
        Listing,
        MovedElement,
        Output,
        Plan,
        Problem,
        Progress,
        RefreshedLookup,
        Relocation,
        Rename,
        Report,
        StackResult,
        StateEntry,
        StateMove,
        Step,
        TracedFindings,
        ValueChange,
    )
    from cloudres_cdktf.workflow.model.stacks import Annotation, Stack
    from cloudres_cdktf.workflow.model.stacks import StackConstruct as Construct
    from cloudres_cdktf.workflow.model.upgrades import ProviderUpgrade, SchemaChange
    from cloudres_cdktf.workflow.views.markdown import to_markdown
    from cloudres_cdktf.workflow.workspace import Workspace

__all__ = [
    "Annotation",
    "Change",
    "Construct",
    "DepartedStack",
    "Event",
    "ExportedModule",
    "Finding",
    "Hidden",
    "Interrupted",
    "Listing",
    "MovedElement",
    "Options",
    "Output",
    "Plan",
    "Problem",
    "Progress",
    "ProviderUpgrade",
    "RefreshedLookup",
    "Relocation",
    "Rename",
    "Report",
    "Scaffold",
    "SchemaChange",
    "Stack",
    "StackResult",
    "StateEntry",
    "StateMove",
    "Step",
    "TracedFindings",
    "ValueChange",
    "WorkflowError",
    "Workspace",
    "create_project",
    "examine",
    "to_markdown",
]

_HOMES = {
    **dict.fromkeys(__all__, "model.results"),
    **dict.fromkeys(("Annotation", "Stack"), "model.stacks"),
    **dict.fromkeys(("Finding", "examine"), "actions.doctor"),
    **dict.fromkeys(("Scaffold", "create_project"), "actions.init"),
    "Construct": "model.stacks:StackConstruct",
    **dict.fromkeys(("ProviderUpgrade", "SchemaChange"), "model.upgrades"),
    **{
        "Options": "model.options",
        "Workspace": "workspace",
        "WorkflowError": "model.errors",
        "to_markdown": "views.markdown",
    },
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, _HOMES)
