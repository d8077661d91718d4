"""Compiles a project's own code to refuse operations on placeholders. See docs/internals/guard.md.

It only ever raises. What it needs for a refusal loads late, so starting it does not fix the core.
"""

MARK = "TfTokenTfToken"
"""Every placeholder has it."""
