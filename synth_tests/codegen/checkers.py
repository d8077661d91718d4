"""Runs mypy, pyright and ruff as a user's project would."""

import json
import os
import re
import sys
from pathlib import Path

from synth_tests.support.processes import run
from synth_tests.support.tools import TOOLS


def mypy(folder, files, python=sys.executable):
    cache = TOOLS / "cache" / "mypy"
    command = [sys.executable, "-m", "mypy", "--strict", "--output=json", f"--cache-dir={cache}", *files]
    result = run([*command, f"--python-executable={python}"], cwd=folder, check=False)
    assert result.returncode in (0, 1), result.stdout + result.stderr
    found = [json.loads(line) for line in result.stdout.splitlines() if line]
    return [(each["file"], each["line"], each["message"]) for each in found if each["severity"] == "error"]


def pyright(folder, files, python=sys.executable):
    settings = {"typeCheckingMode": "standard"}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings))
    command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", python, *files]
    result = run(command, cwd=folder, check=False)
    assert result.returncode in (0, 1), result.stdout + result.stderr
    report = json.loads(result.stdout)
    assert report["summary"]["filesAnalyzed"] >= len(files)
    found = report["generalDiagnostics"]
    return [(each["file"], each["range"]["start"]["line"] + 1, each["message"]) for each in found]


def assert_lints_and_types(folder, *files, rules="E,F,W,I,B,UP,SIM,C4"):
    """For code that we write into a user's project."""
    cache = Path(os.environ["CLOUDRES_TEST_SCRATCH"], f"mypy-{os.getpid()}")
    for command in (
        ["ruff", "check", "--no-cache", f"--select={rules}", "--ignore=E501"],
        ["ruff", "format", "--no-cache", "--check"],
        ["mypy", "--strict", "--python-version=3.10", "--follow-imports=silent", f"--cache-dir={cache}"],
    ):
        run([*command, *files], cwd=folder)


def marked_lines(source):
    """The lines that end in `# error`."""
    return {number for number, line in enumerate(source.splitlines(), 1) if re.search(r"# error$", line)}
