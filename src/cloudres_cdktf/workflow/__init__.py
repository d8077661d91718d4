"""Synthesize, plan and deploy from Python. The `cloudres` command is a thin layer over this."""

from cloudres_cdktf.workflow.options import Options
from cloudres_cdktf.workflow.results import (
    Change,
    DepartedStack,
    Event,
    Hidden,
    Interrupted,
    Output,
    Plan,
    Problem,
    Progress,
    Report,
    StackResult,
    StateEntry,
    Step,
    ValueChange,
)
from cloudres_cdktf.workflow.stacks import Annotation, Construct, Stack, WorkflowError
from cloudres_cdktf.workflow.workspace import Workspace

__all__ = [
    "Annotation",
    "Change",
    "Construct",
    "DepartedStack",
    "Event",
    "Hidden",
    "Interrupted",
    "Options",
    "Output",
    "Plan",
    "Problem",
    "Progress",
    "Report",
    "Stack",
    "StackResult",
    "StateEntry",
    "Step",
    "ValueChange",
    "WorkflowError",
    "Workspace",
]
