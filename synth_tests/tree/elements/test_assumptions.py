"""Terraform checks a reference that Python took to be true."""

import json

import pytest

from cloudres_cdktf import DataResource, TerraformIterator, TerraformStack, TerraformVariable, Token
from cloudres_cdktf.config.assumptions import drop_assumptions
from cloudres_cdktf.testing import synthesize
from synth_tests.support.apps import cloudres, read_stacks, run_app
from synth_tests.support.terraform import Terraform

LATE = """\
from cloudres_cdktf import App, DataResource, TerraformStack, TerraformVariable, Token
app = App()
stack = TerraformStack(app, "main")
first = DataResource(stack, "first", input=TerraformVariable(stack, "v", type="string").string_value)
name = Token.as_string(first.output) or "none"
DataResource(stack, "second", input=f"to-{name}")
app.synth()
"""


def test_a_late_value_stops_the_resource_that_uses_it_at_the_python_line(tmp_path):
    (tmp_path / "main.py").write_text(LATE)
    (tmp_path / "cdktf.json").write_text(json.dumps({"app": "python main.py"}))
    failed = cloudres("deploy", "--auto-approve", "--var", "v=", cwd=tmp_path, check=False)
    shown = failed.stdout + failed.stderr
    assert failed.returncode == 1 and "Resource precondition failed" in shown
    assert "created at:  main.py:5" in shown and "main.py:6" not in shown
    state = json.loads((tmp_path / "terraform.main.tfstate").read_text())
    assert [each["name"] for each in state["resources"] if each["instances"]] == ["first"]


@pytest.mark.every_core
def test_the_checks_plan_no_change_and_cover_each_instance(stack, terraform):
    names = TerraformVariable(stack, "names", type="list(string)", default=["a", "b"]).list_value
    each = TerraformIterator.from_list(names)
    by_key = DataResource(stack, "by_key", for_each=each, input=Token.as_string(each.value) or "none")
    index = Token.as_number(Token.as_any("${count.index}"))
    DataResource(stack, "by_index", count=2, input=names[index] or "none")
    DataResource(stack, "late", input=by_key["a"].id or "none")
    judge = terraform()
    checked = json.loads((judge.folder / "main.tf.json").read_text())
    unchecked = json.loads(json.dumps(checked))
    drop_assumptions(unchecked)
    assert "precondition" not in json.dumps(unchecked) and "lifecycle" not in json.dumps(unchecked)

    judge.write(unchecked)
    judge.apply()
    judge.write(checked)
    assert judge.run("plan", "-detailed-exitcode", check=False).returncode == 0
    refusal = judge.run("plan", "-no-color", '-var=names=["a", ""]', check=False).stderr
    assert refusal.count("Error: ") == refusal.count("precondition failed") == 2


@pytest.mark.every_core
def test_the_stack_that_has_the_value_checks_it_so_no_link_is_made(app, stack):
    name = DataResource(stack, "a").id
    other = TerraformStack(app, "other")
    DataResource(other, "b", input="named" if name else "nameless")
    assert list(synthesize(stack)["output"]) == ["assumed-true-1"]
    assert "output" not in synthesize(other) and not other.dependencies


@pytest.mark.jsii
def test_a_stock_app_that_imports_only_a_cast_gets_the_check_and_exact_values(tmp_path):
    program = """
    import json, cdktf
    from cloudres_cdktf import Token
    app = cdktf.App()
    stack = cdktf.TerraformStack(app, "main")
    text = cdktf.TerraformVariable(stack, "v", type="string").string_value or "none"
    cdktf.TerraformOutput(stack, "o", value={"json": json.dumps([text]), "nothing": None})
    app.synth()
    """
    run_app(tmp_path, program, env={"CLOUDRES_CORE": "cdktf"})
    judge = Terraform(tmp_path / "judged", read_stacks(tmp_path)["main"])
    assert judge.apply('-var=v=a"b') == {"o": {"json": '["a\\"b"]', "nothing": None}}
    assert "main.py:6: Python took" in judge.run("plan", "-no-color", "-var=v=", check=False).stderr
