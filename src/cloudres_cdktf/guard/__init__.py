"""Compiles a project's own code so that an operation on a placeholder is refused. See docs/guard.md.

It only ever raises. What it needs for a refusal loads late, so starting it does not fix the core.
"""

MARK = "TfTokenTfToken"
"""Every placeholder has it."""
