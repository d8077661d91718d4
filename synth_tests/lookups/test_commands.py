import json
from pathlib import Path

import pytest

from synth_tests.support.apps import cloudres

FILE = Path("cloudres.lookups.json")
APP = """
from cloudres_cdktf import App, TerraformStack, TerraformVariable, lookup
from toy_imports.toy.data_toy_zones import DataToyZones
from toy_imports.toy.provider import ToyProvider

app = App()
stack = TerraformStack(app, "main")
TerraformVariable(stack, "unset")
ToyProvider(stack, "toy", pin=TerraformVariable(stack, "pin", sensitive=True).string_value)
for state in app.node.get_context("states").split():
    lookup(DataToyZones(stack, state, state=state)).names
app.synth()
"""


@pytest.fixture
def run(toy, toy_bindings):
    Path("main.py").write_text(APP)
    Path("cdktf.json").write_text('{"app": "python main.py", "context": {"states": "down up"}}')

    def run(*arguments, check=True, **env):
        env = {"PYTHONPATH": toy_bindings, "PYTEST_CURRENT_TEST": None, "TF_VAR_pin": "hunter2", **env}
        result = cloudres(*arguments, cwd=".", env=env, check=check)
        assert "hunter2" not in result.stdout + result.stderr
        return result.stdout if check else result.stderr

    return run


def test_refresh_reads_again_and_shows_what_changed(run, toy):
    assert run("lookups", "list") == "There are no lookups.\n"
    assert "provider's var.pin. Run `cloudres lookups refresh`" in run("synth", check=False)
    new = '  names = ["a", "é"]\n'
    assert run("lookups", "refresh", CI="true") == f"main/down: new\n{new}main/up: new\n{new}"
    assert {each["pin"] for each in toy.configured} == {"hunter2"}
    run("synth", CI="true", TF_VAR_pin=None, TERRAFORM_BINARY_NAME="missing")

    toy.data["toy_zones"]["names"] = ["b"]
    assert run("lookups", "refresh", "*/up") == 'main/up: changed\n  names = ["a", "é"] -> ["b"]\n'
    assert run("lookups", "list") == f'main/down  toy_zones\n{new}main/up  toy_zones\n  names = ["b"]\n'
    assert "No lookup matches 'main/dwn'" in run("lookups", "refresh", "main/dwn", check=False)

    assert run("lookups", "refresh", "-c", "states=up") == (
        "main/down: not used by the app; --prune removes it\nmain/up: no changes\n"
    )
    pruned = json.loads(run("lookups", "refresh", "main/down", "-c", "states=up", "--prune", "--json"))
    assert pruned == [
        {"path": "main/down", "status": "removed", "before": {"names": ["a", "é"]}, "after": {}}
    ]
    assert [entry["path"] for entry in json.loads(run("lookups", "list", "--json"))] == ["main/up"]


def test_a_refresh_that_fails_half_way_leaves_the_file(run, toy):
    def only_down(arguments):
        assert arguments["state"] == "down", "Not for you."
        return {"names": ["b"]}

    run("lookups", "refresh", "-c", "states=down")
    before = FILE.read_bytes()
    toy.data["toy_zones"] = only_down
    assert "Not for you." in run("lookups", "refresh", check=False)
    assert FILE.read_bytes() == before


def test_each_environment_has_its_own_entries_and_its_own_variable_files(run, toy):
    settings = {"app": "python main.py", "context": {"states": "up"}}
    Path("cdktf.json").write_text(
        json.dumps({**settings, "environments": {"prod": {"varFiles": ["a b.tfvars"]}}})
    )
    Path("a b.tfvars").write_text('pin = "of prod"\nother = 1\n')
    run("lookups", "refresh")
    toy.data["toy_zones"]["names"] = ["b"]
    assert run("lookups", "refresh", "--env", "prod", "--prune") == 'main/up: new\n  names = ["b"]\n'
    assert toy.configured[-1]["pin"] == "of prod"
    assert run("lookups", "list") == (
        'main/up  toy_zones\n  names = ["a", "é"]\nmain/up  toy_zones  (in prod)\n  names = ["b"]\n'
    )
