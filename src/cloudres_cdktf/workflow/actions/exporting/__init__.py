"""One stack as a Terraform module, for teams that write HCL."""
