"""Actions in plans, and `cloudres invoke`, with the real `local` provider."""

import json
import re

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Workspace
from synth_tests.adopt.importing.sites import Site

APP = """
from cloudres_cdktf import Construct, DataResource, TerraformIterator, TerraformOutput, TerraformVariable
from imports.local.action_local_command import ActionLocalCommand
from imports.local.provider import LocalProvider

LocalProvider(stack, "local")
group = Construct(stack, "web")
version = TerraformVariable(stack, "release", type="string", default="1").string_value
token = TerraformVariable(stack, "token", default="hunter2hunter2", sensitive=True).string_value
page = DataResource(group, "page", input=version)

def logging(id, text, **more):
    script = ["-c", 'echo "$0" | tee -a ../../../log; cat', text]
    return ActionLocalCommand(group, id, command="sh", arguments=script, stdin=token, **more)

page.add_action_trigger(events=["after_create"], actions=[logging("reload", f"release {page.output}")])
zones = TerraformIterator.from_list(["a", "b"])
logging("flush", zones.key, for_each=zones)
ActionLocalCommand(stack, "broken", command="false")
"""


@pytest.fixture
def site(tmp_path, small_bindings):
    return Site(tmp_path, APP, bindings=small_bindings)


def log(site):
    return (site.folder / "log").read_text().splitlines()


def test_a_plan_shows_an_action_and_invoke_runs_it_on_what_is_deployed(site):
    site.write_app('TerraformOutput(stack, "old", value=version)')
    deployed = site.cloudres("deploy", "--auto-approve")
    before = json.loads((site.folder / "terraform.main.tfstate").read_bytes())

    site.write_app('TerraformOutput(stack, "new", value=version)')
    invoked = site.cloudres("invoke", "main/web/reload", "--var", "release=2", "--auto-approve")

    assert "invoke  main/web/reload (after create of main/web/page)" in deployed.stdout
    assert 'command = "sh"' in deployed.stdout
    assert "main: applied (1 invoked)" in invoked.stdout
    assert "hunter2" not in deployed.stdout + deployed.stderr + invoked.stdout + invoked.stderr
    assert log(site) == ["release 1", "release 1"]
    after = json.loads((site.folder / "terraform.main.tfstate").read_bytes())
    assert [after[key] for key in ("resources", "outputs")] == [
        before[key] for key in ("resources", "outputs")
    ]


def test_instances_approval_and_failures(site):
    workspace = Workspace.open(site.folder)

    assert workspace.invoke('web/flush["b"]', approve=lambda plan: True).ok
    declined = workspace.invoke("main/web/flush", approve=lambda plan: False).stacks["main"]
    failed = workspace.invoke("broken", approve=lambda plan: True).stacks["main"]

    assert log(site) == ["b"]
    assert declined.status == "declined"
    assert sorted(change.path for change in declined.plan.changes) == [
        'main/web/flush["a"]',
        'main/web/flush["b"]',
    ]
    assert (failed.status, failed.unfinished[0].path) == ("failed", "main/broken")
    assert "exit status 1" in failed.problems[0].detail
    with pytest.raises(CloudresError, match=r"no action main/web/page\..* main/web/reload"):
        workspace.invoke("main/web/page", approve=lambda plan: True)


def test_another_stacks_secret_is_not_shown_among_an_actions_arguments(site):
    site.write_app(
        """
        from imports.random.password import Password
        from imports.random.provider import RandomProvider

        vault = TerraformStack(app, "vault")
        RandomProvider(vault, "random")
        logging("leak", Password(vault, "key", length=30, special=False).result.upper())
        """
    )
    site.cloudres("deploy", "vault", "--auto-approve")

    invoked = site.cloudres("invoke", "web/leak", "--auto-approve")

    [secret] = log(site)
    assert len(secret) == 30
    assert secret not in invoked.stdout + invoked.stderr


def test_the_graph_points_from_a_resource_to_the_action_that_it_triggers(site):
    graph = site.cloudres("graph").stdout
    page, reload = (re.search(rf'(n\d+)\["{name}<', graph)[1] for name in ("page", "reload"))
    assert f"{page} --> {reload}\n" in graph
