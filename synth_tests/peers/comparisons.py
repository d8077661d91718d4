"""Running the scenarios once for each package and core."""

import sys
from pathlib import Path

from cloudres_cdktf.config.links import FLAGS, plain_references
from synth_tests.peers import run_scenarios
from synth_tests.support.apps import read_tree
from synth_tests.support.bindings import once
from synth_tests.support.processes import run


def on_stock_cdktf():
    return once(
        "scenarios-stock",
        lambda folder: run(
            [sys.executable, run_scenarios.__file__, "cdktf"], cwd=folder, env={"CLOUDRES_CORE": None}
        ),
    )


def on_core(core):
    command = [sys.executable, run_scenarios.__file__, "cloudres_cdktf", on_stock_cdktf() / "settings.json"]
    return once(f"scenarios-{core}", lambda folder: run(command, cwd=folder, env={"CLOUDRES_CORE": core}))


def written(project: Path, name):
    """The files of one program's run, with the project's own folder called PROJECT."""
    files = read_tree(project / name)
    assert "error.txt" not in files, files["error.txt"].decode()
    assert files, f"{name} wrote nothing"
    return {path: content.replace(bytes(project.resolve()), b"PROJECT") for path, content in files.items()}


def without_null_checks(value):
    """Where another stack's value may be null, we add a flag there, and allow for it in the reference."""
    if isinstance(value, dict):
        return {key: without_null_checks(item) for key, item in value.items() if not key.endswith(FLAGS)}
    if isinstance(value, list):
        return [without_null_checks(item) for item in value]
    return plain_references(value) if isinstance(value, str) else value


def programs_on_core(core, folder):
    """The project in which one process on that core has run every program in the folder."""
    command = [sys.executable, Path(__file__).with_name("run_programs.py"), folder]
    return once(f"{folder.name}-{core}", lambda cwd: run(command, cwd=cwd, env={"CLOUDRES_CORE": core}))
