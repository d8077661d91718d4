"""Turns Microsoft's definitions of Azure's resource types into bindings."""
