"""Terraform's errors point at Python."""

import json

import pytest

from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.terraform import Terraform

APP = """\
from cloudres_cdktf import Construct
from cloudres_cdktf import *
from imports.random.pet import Pet
from imports.random.provider import RandomProvider
from imports.time.provider import TimeProvider
from imports.time.sleep import Sleep

app = App()
stack = TerraformStack(app, "a")
RandomProvider(stack, "random")
TimeProvider(stack, "time")
Pet(stack, "fine", prefix='é"{[,\\\\', keepers={"k": "]}"})
Sleep(Construct(stack, "group"), "nap", create_duration="soon")
Pet(stack, "pet", length=2).add_override("lenght", 3)
TerraformLocal(stack, "sum", "${1 + var.absent}")
TerraformOutput(stack, "out", value="${nothing()}")

other = TerraformStack(app, "b")
RandomProvider(other, "random")
Pet(other, "pet", provider=RandomProvider(other, "second", alias="second")).provider.add_override("bogus", 1)
app.synth()
"""


def line_of(text):
    return next(number for number, line in enumerate(APP.splitlines(), 1) if text in line)


@pytest.mark.parametrize("flags", [(), ("--hcl",)], ids=["json", "hcl"])
def test_a_diagnostic_has_the_construct_and_its_line_and_terraforms_words(project, small_bindings, flags):
    (project.folder / "main.py").write_text(APP, encoding="utf-8")
    project.run("synth", *flags, env={"PYTHONPATH": small_bindings})
    folder = stack_folder(project.folder, "a")
    assert all("main.py" not in file.read_text(encoding="utf-8") for file in folder.glob("main.tf*"))

    for binary in ("terraform", "tofu"):
        result = project.run(
            "validate", "--skip-synth", "--json", check=False, env={"TERRAFORM_BINARY_NAME": binary}
        )
        stacks = json.loads(result.stdout)["stacks"].values()
        errors = [each for stack in stacks for each in stack["problems"] if each["severity"] == "error"]
        assert {(each["path"], each["attribute"], each["line"]) for each in errors} == {
            ("a/group/nap", "create_duration", line_of('"nap"')),
            ("a/pet", "lenght", line_of("lenght")),
            ("a/sum", None, line_of('"sum"')),
            ("a/out", "value", line_of('"out"')),
            ("b/second", "bogus", line_of("bogus")),
        }
        assert f"[a]   created at:  main.py:{line_of('lenght')}\n" in result.stderr
        for diagnostic in Terraform(folder, binary=binary).diagnostics():
            assert all(
                line in result.stderr for line in (diagnostic["summary"], *diagnostic["detail"].splitlines())
            )


def errors(project):
    problems = Workspace.open(project.folder).plan().stacks["a"].problems
    return [problem for problem in problems if problem.severity == "error"]


def test_an_error_in_one_instance_names_the_instance_and_the_values(project):
    condition = {"condition": "${count.index < 1}", "error_message": "Only one."}
    (error,) = errors(project.stack("a", {"g/x": {"count": 2, "lifecycle": {"precondition": [condition]}}}))
    assert error.path.startswith("a/g/x")
    assert error.attribute == "lifecycle.precondition[0].condition"
    assert error.detail == "count.index is 1\n\nOnly one."


def test_a_cycle_names_one_of_its_constructs(project):
    (error,) = errors(
        project.stack(
            "a", {"x": {"input": "${terraform_data.y.id}"}, "y": {"depends_on": ["terraform_data.x"]}}
        )
    )
    assert error.path in ("a/x", "a/y")


def test_an_error_within_a_module_names_the_construct_and_the_modules_file(project):
    (project.folder / "module").mkdir()
    (project.folder / "module" / "main.tf").write_text('\noutput "o" {\n  value = var.absent\n}\n')
    module = {"m": {"//": {"metadata": {"path": "a/net"}}, "source": "../../../module"}}
    (error,) = errors(project.stack("a", module=module))
    assert (error.path, error.terraform_place) == ("a/net", "../../../module/main.tf:3")
