"""Compiles a project's own code to refuse operations on placeholders. See docs/internals/guard.md.

It only ever raises. What it needs for a refusal loads late, so starting it does not fix the core.

`running`, `launch` and `pytest_plugin` start it: as the runner, for our commands, and under pytest.
`loading` is the import hook, with the cache of its bytecode. `rewriting` changes the syntax tree so that an
operation shows its operands first, after a test in line that lets plain strings and numbers pass.
`operands` picks out the operations that meet a placeholder. `verdicts` knows which functions are safe to
try and what to advise, and `samples` makes the sample values and compares the answers.
"""

MARK = "TfTokenTfToken"
"""Every placeholder has it."""
