"""Which parts of a stack come from a secret, worked out from its configuration.

Terraform marks such values within one stack, and drops the marks on the way to another. Marking them again
with `sensitive()` would change plans, and fail outputs and `for_each` that work without it.
"""
