"""The cdktf core and the python core write the same bytes. test_docs.py holds the docs to that too."""

import pytest

from synth_tests.peers.comparisons import on_core, programs_on_core, written
from synth_tests.peers.random_trees import random_program
from synth_tests.peers.run_scenarios import scenario_names, with_imports_from
from synth_tests.support.apps import assert_same_files
from synth_tests.support.bindings import once
from synth_tests.support.tools import ROOT

EXAMPLES = {f"example_{file.parent.name}": file for file in sorted(ROOT.glob("examples/*/main.py"))}
ORACLE = {f"oracle_{file.stem}": file for file in sorted(ROOT.glob("synth_tests/peers/programs/*.py"))}
TREES = {f"tree_{seed}": seed for seed in range(40)}


def write_programs(folder):
    for name, file in {**EXAMPLES, **ORACLE}.items():
        source = with_imports_from("cloudres_cdktf", file.read_text(encoding="utf-8"))
        beside = f"import sys; sys.path.append({str(file.parent)!r})\n" if name in EXAMPLES else ""
        (folder / f"{name}.py").write_text(beside + source, encoding="utf-8")
    for name, seed in TREES.items():
        (folder / f"{name}.py").write_text(random_program(seed), encoding="utf-8")


@pytest.mark.parametrize("name", [*EXAMPLES, *ORACLE, *TREES])
def test_a_program_writes_the_same_bytes(name):
    folder = once("programs", write_programs)
    assert_same_files(*(written(programs_on_core(core, folder), name) for core in ("cdktf", "python")))


@pytest.mark.parametrize("name", scenario_names("python"))
def test_a_scenario_writes_the_same_bytes(name):
    assert_same_files(*(written(on_core(core), name) for core in ("cdktf", "python")))
