"""Child processes, with their output in the failure message."""

import os
import subprocess


def run(command, *, cwd=None, env=None, check=True, input="", timeout=900):
    """Run a command with no terminal. `env` adds to the environment, and a None in it removes a variable."""
    environment = {
        name: str(value) for name, value in {**os.environ, **(env or {})}.items() if value is not None
    }
    result = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment,
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    if check:
        assert result.returncode == 0, (
            f"{result.args} exited {result.returncode}\n{result.stdout}{result.stderr}"
        )
    return result
