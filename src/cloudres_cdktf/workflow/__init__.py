"""Synthesize, plan and deploy from Python. The `cloudres` command is a thin layer over this."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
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

if not TYPE_CHECKING:

    def __getattr__(name):
        """`Workspace` brings in all that runs Terraform, which `cloudres synth` does without."""
        if name != "Workspace":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.workspace").Workspace
