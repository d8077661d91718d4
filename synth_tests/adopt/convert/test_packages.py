"""`convert --split` writes a module for each file, and the same configuration as one file would give."""

import ast
import graphlib
import random
import sys

import pytest

from cloudres_cdktf.hcl_syntax import parse_file
from synth_tests.adopt.convert.conversions import (
    CONFIGURATIONS,
    convert,
    copy_configuration,
    invoke,
    synthesize,
    write_files,
)
from synth_tests.codegen.checkers import assert_lints_and_types
from synth_tests.support.apps import read_stacks
from synth_tests.support.processes import run

NAMES = ("class", "imports", "main", "my-app", "my_app", "__init__", "stack", "none", "terraform_stack", "é")


def scatter(folder):
    """Deals the blocks out to files with awkward names, which then refer to each other in circles."""
    generator, texts = random.Random(1), {}
    for file in sorted(folder.glob("*.tf")):
        for block in parse_file(file).items:
            texts.setdefault(f"{generator.choice(NAMES)}.tf", []).append(block.extent.text)
        file.unlink()
    return write_files(folder, {name: "\n\n".join([*blocks, ""]).encode() for name, blocks in texts.items()})


def split(project, source, package):
    result = invoke(source, "--split", "--out", project / package)
    assert result.exit_code == 0, result.stderr
    run([sys.executable, "-m", "cloudres_cdktf", "-m", package], cwd=project)
    return read_stacks(project)["main"]


def sibling_imports(package):
    return {
        file.stem: {n.module for n in ast.walk(ast.parse(file.read_bytes())) if getattr(n, "level", 0)}
        for file in package.glob("*.py")
    }


def test_scattered_blocks_give_the_same_stack_with_no_import_cycle(project):
    names = sorted(folder.name for folder in CONFIGURATIONS.iterdir())
    for name in names:
        source = scatter(copy_configuration(name, project).rename(project / f"hcl-{name}"))
        convert(project, source)

        assert split(project, source, name) == synthesize(project)
        graphlib.TopologicalSorter(sibling_imports(project / name)).prepare()

    assert "def add_" in "".join(file.read_text("utf-8") for file in project.glob("service/*.py"))
    assert_lints_and_types(project, *names)


def test_each_file_becomes_a_module_that_takes_the_others(project):
    split(project, copy_configuration("service", project), "shop")

    assert sibling_imports(project / "shop") == {
        "__init__": {"variables", "versions", "main", "outputs"},
        "__main__": {None},
        **{"variables": set(), "versions": set()},
        **{"main": {"variables", "versions"}, "outputs": {"variables", "main"}},
    }
    assert "variables.environment.string_value" in (project / "shop/outputs.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--split needs --out"),
        (["--out", "my-app"], "cannot be imported"),
        (["--out", "mine"], "mine/a.py exists"),
        (["--out", "infra/a.tf", "--force"], "cannot be imported"),
    ],
)
def test_nothing_is_written_unless_all_can_be(project, monkeypatch, arguments, message):
    monkeypatch.chdir(write_files(project, {"infra/a.tf": "locals { a = 1 }", "mine/a.py": "mine"}))

    assert message in invoke("infra", "--split", *arguments).stderr
    assert [file.read_text() for file in project.glob("m*/*.py")] == ["mine"]


def test_a_long_app_from_several_files_gets_a_note(project):
    values = "".join(f"v{number} = 1\n" for number in range(600))
    source = write_files(project / "infra", {"a.tf": f"locals {{\n{values}}}", "b.tf": "locals { b = 1 }"})

    assert "convert with --split" in invoke(source).stderr
    assert "--split" not in invoke(source / "a.tf").stderr
