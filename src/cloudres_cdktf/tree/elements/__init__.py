"""The constructs that write Terraform: stacks, resources, modules, backends and assets."""
