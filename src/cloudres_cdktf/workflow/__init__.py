"""Synthesize, plan and deploy from Python. The `cloudres` command is a thin layer over this."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
    from cloudres_cdktf.workflow.stacks import Annotation, Stack, WorkflowError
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
    **dict.fromkeys(("Annotation", "Construct", "Stack", "WorkflowError"), "stacks"),
    **dict.fromkeys(("ProviderUpgrade", "SchemaChange"), "upgrading.results"),
    **{"Options": "options", "Workspace": "workspace", "to_markdown": "markdown"},
}

if not TYPE_CHECKING:

    def __getattr__(name):
        """Each name loads on first use, since `cloudres synth` needs few of them."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = import_module(f"{__name__}.{_HOMES[name]}")
        return getattr(home, "StackConstruct" if name == "Construct" else name)

    def __dir__():
        return __all__
