"""Renders Terraform JSON as HCL. Needs neither Node nor Terraform."""
