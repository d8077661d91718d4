"""Running Terraform on stacks, safely and in order."""
