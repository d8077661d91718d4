"""Finds Microsoft's definitions of Azure's resource types, and keeps the bindings of those in cdktf.json."""
