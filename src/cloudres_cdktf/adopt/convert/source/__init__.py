"""A Terraform configuration as it is read: its blocks, providers, modules and comments."""
