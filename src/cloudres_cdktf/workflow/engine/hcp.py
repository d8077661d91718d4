"""What `init` cannot do on HCP Terraform without asking."""

from __future__ import annotations

from cloudres_cdktf.config.state import DEFAULT_WORKSPACE
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.engine.migration import journey
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.state.backend_changes import BackendChange
from cloudres_cdktf.workflow.state.stack_backend import StackBackend


def require_workspace(backend: StackBackend) -> None:
    location = backend.location
    is_chosen = backend.asked_workspace or location.workspace != DEFAULT_WORKSPACE
    if backend.is_hcp and location.has_workspaces and not is_chosen:
        raise WorkflowError(
            f"The backend of {backend.stack.name} names no single workspace. Choose one with --workspace."
        )


def migration_by_hand(change: BackendChange, backend: StackBackend) -> Diagnostic:
    """Terraform migrates to a `cloud` block only in a dialogue, and never from one."""
    if change.previous and change.previous.backend != "cloud" and not change.ambiguous:
        backend.start_from(change.previous)
        way = f"To copy it, run `{backend.command('init')}` in a terminal, and answer Terraform's questions."
    else:
        command = backend.context.environment.command("terraform", backend.stack.name)
        way = (
            f"To copy it, run `{command} -- state pull > FILE` with the old backend, and then "
            f"`{command} --reconfigure -- state push /PATH/TO/FILE` with the new one."
        )
    return Diagnostic(
        "error",
        "The state has to be migrated by hand",
        f"It {journey(change, backend)}. {way} "
        "If it is there already, or is to stay behind, add --reconfigure.",
    )
