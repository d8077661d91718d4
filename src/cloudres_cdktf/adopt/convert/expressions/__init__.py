"""Terraform's expressions as Python."""
