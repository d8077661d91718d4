"""The constructs that write Terraform: stacks, resources, modules, backends and assets."""

from cloudres_cdktf.tree.elements import assumptions  # noqa: F401  # It acts when it is imported.
