"""Projects whose addresses were made as CDKTF made them before 0.17."""

import json
import sys

import pytest

from cloudres_cdktf.adopt.migrating import migrate
from synth_tests.support.apps import read_stacks, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform

APP = """\
from constructs import Construct
from cdktf import *

app = App()
first, second = TerraformStack(app, "first"), TerraformStack(app, "second")
group = Construct(first, "my-group")
size = TerraformVariable(group, "size", default=2)
word = TerraformLocal(group, "a-word", "x")
inner = DataResource(group, "my_data", input={"size": size.number_value, "word": word.as_string})
DataResource(first, "top", count=2, input={"id": inner.id}, depends_on=[inner])
TerraformHclModule(group, "call", source=MODULE, skip_asset_creation_from_local_modules=True)
output = TerraformOutput(group, "id", value=inner.id)
DataResource(second, "reader", input={"id": inner.id})
if app.node.try_get_context("more"):
    DataResource(second, "more")
app.synth()
""".replace("MODULE", '"../../../module"')

# The names are those that cdktf 0.15.5 gives without its flags.
AS_ON_0_15 = """\
import hashlib, re, runpy
import cdktf


class Stack(cdktf.TerraformStack):
    def _allocate_logical_id(self, element):
        path = element.node.path
        readable = "_".join(re.sub("[^A-Za-z0-9]", "", id) for id in path.split("/"))
        return f"{readable}_{hashlib.md5(path.encode()).hexdigest()[:8].upper()}"


cdktf.TerraformStack = Stack
runpy.run_path("main.py")
"""
MODULE = {"module/main.tf": 'resource "terraform_data" "inside" {}\n'}


def deploy(project, script, *stacks):
    run([sys.executable, script], cwd=project)
    for name in stacks:
        Terraform(stack_folder(project, name)).apply()


def planned_moves(project, stack):
    terraform = Terraform(stack_folder(project, stack))
    changes = terraform.plan()["resource_changes"]
    assert {tuple(change["change"]["actions"]) for change in changes} == {("no-op",)}
    terraform.apply()
    return {change["previous_address"]: change["address"] for change in changes}


@pytest.fixture
def on_0_15(old, tmp_path):
    (tmp_path / "old.py").write_text(AS_ON_0_15)
    old.write({"main.py": APP, **MODULE})
    return tmp_path / "old.py"


def test_every_address_changes_and_the_plans_only_move(old, on_0_15):
    deploy(old.path, on_0_15, "first", "second")
    old_app = f"python '{on_0_15}'"

    report = migrate(old.path, old_app=old_app, write=True)

    # Others set these and read them by name.
    assert [(each.path, each.attribute) for each in report.differences] == [
        ("first/my-group/size", "name"),
        ("first/my-group/id", "name"),
    ]
    assert not report.written
    kept = [
        f"{name}.override_logical_id({each.old})\n"
        for name, each in zip(("size", "output"), report.differences, strict=True)
    ]
    text = APP.replace("word = ", kept[0] + "word = ").replace("app.synth", kept[1] + "app.synth")
    old.write({"main.py": text, "moved.json": "mine"})

    printed = old.cli("migrate", "--write", "--old-app", old_app).stdout

    assert "Moved blocks for first: 3" in printed
    assert old.settings["context"] == {"movedBlocksFile": "moved1.json"}
    assert (old.path / "moved.json").read_text() == "mine"
    old.cli("synth", env={"CLOUDRES_CORE": "python"})
    moves = planned_moves(old.path, "first")
    assert moves["terraform_data.first_top_99A1688E[1]"] == "terraform_data.top[1]"
    assert len(moves) == 4
    assert list(planned_moves(old.path, "second").values()) == ["terraform_data.reader"]

    (old.path / "main.py").write_text(text)
    report = migrate(old.path, old_app=old_app, context={"more": "yes"}, write=True)
    assert report.same
    stacks = json.loads((old.path / "moved1.json").read_bytes())
    assert sorted(stacks["second"].values()) == ["terraform_data.more", "terraform_data.reader"]
    assert len(stacks["first"]) == 3


def test_the_blocks_of_migrate_ids_stay_when_the_aspect_goes(old):
    app = (
        "from cdktf import App, Aspects, DataResource, MigrateIds, TerraformStack\n"
        "app = App()\nstack = TerraformStack(app, 'main')\n"
        "DataResource(stack, 'a-b')\n"
        "Aspects.of(stack).add(MigrateIds())\napp.synth()\n"
    )
    old.write({"main.py": app})

    assert migrate(old.path, write=True).same

    assert "MigrateIds" not in (old.path / "main.py").read_text()
    run([sys.executable, "main.py"], cwd=old.path, env={"CLOUDRES_CORE": "python"})
    assert read_stacks(old.path)["main"]["moved"] == [
        {"from": "terraform_data.main_ab_ADC6192D", "to": "terraform_data.a-b"}
    ]
    (old.path / "moved.json").unlink()
    assert 'moved.json, which "movedBlocksFile"' in old.cli("synth", status=1).stderr
