"""Apps and the CLI, each in a process of its own, as a user runs them."""

import difflib
import json
import os
import sys
import textwrap
from pathlib import Path

from synth_tests.support.processes import run


def run_app(folder, source, *, python=sys.executable, path=(), env=None, check=True):
    """Write `source` as FOLDER/main.py and run it there. `path` lists more folders to import from."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.py").write_text(textwrap.dedent(source), encoding="utf-8")
    imports = {"PYTHONPATH": os.pathsep.join(map(str, path))} if path else {}
    return run([python, "main.py"], cwd=folder, env={**imports, **(env or {})}, check=check)


def cloudres(*arguments, cwd, **options):
    """Run the installed `cloudres` command. Takes the keywords of `processes.run`."""
    return run([Path(sys.executable).with_name("cloudres"), *arguments], cwd=cwd, **options)


def stack_folder(project, name):
    return project / "cdktf.out" / "stacks" / name


def read_stacks(project):
    """Each stack's JSON by name, from the files that the manifest names."""
    outdir = project / "cdktf.out"
    manifest = json.loads((outdir / "manifest.json").read_text(encoding="utf-8"))
    return {
        name: json.loads((outdir / stack["synthesizedStackPath"]).read_text(encoding="utf-8"))
        for name, stack in manifest["stacks"].items()
    }


def read_tree(folder):
    """Every file below a folder, as relative path to bytes."""
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def assert_same_files(first, second):
    """Compares two results of `read_tree`, and shows the lines that differ."""
    assert sorted(first) == sorted(second)
    for path in first:
        lines = [files[path].decode(errors="backslashreplace").split("\n") for files in (first, second)]
        assert first[path] == second[path], "\n".join([path, *difflib.unified_diff(*lines, lineterm="")][:60])
