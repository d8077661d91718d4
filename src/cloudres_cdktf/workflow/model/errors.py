"""The error of the workflow, in a module that is quick to import."""

from cloudres_cdktf.errors import CloudresError


class WorkflowError(CloudresError):
    """What was asked for cannot be done with these stacks."""
