"""The one place that runs Terraform or OpenTofu."""

from cloudres_cdktf.common.interruption import Interruption
from cloudres_cdktf.terraform.diagnostics import Diagnostic
from cloudres_cdktf.terraform.messages import Message
from cloudres_cdktf.terraform.runner import Result, Terraform, TerraformError, TerraformNotFoundError

__all__ = [
    "Diagnostic",
    "Interruption",
    "Message",
    "Result",
    "Terraform",
    "TerraformError",
    "TerraformNotFoundError",
]
