"""Finds existing objects through `terraform query`."""
