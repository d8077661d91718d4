"""Actions, with the real `local` provider."""

import json

import pytest

from cloudres_cdktf import (
    App,
    Construct,
    DataResource,
    InputError,
    Policies,
    TerraformIterator,
    TerraformStack,
    TerraformVariable,
)
from cloudres_cdktf.testing import violations
from synth_tests.support.terraform import Terraform

pytestmark = pytest.mark.every_core

COMMAND = "local.action_local_command.ActionLocalCommand"


@pytest.mark.parametrize("hcl", [False, True], ids=["json", "hcl"])
def test_a_resource_triggers_actions_in_order(imported, tmp_path, hcl):
    app = App(outdir=tmp_path / "out", hcl_output=hcl)
    stack = TerraformStack(app, "main")
    stack.add_override("terraform.backend.local.path", str(tmp_path / "state"))
    imported("local.provider.LocalProvider")(stack, "local")
    other = imported("local.provider.LocalProvider")(stack, "other", alias="other")
    size = TerraformVariable(stack, "size", type="number", default=1).number_value
    group = Construct(stack, "group")

    def logging(id, text, **arguments):
        script = ["-c", 'echo "$1" >> "$0"', str(tmp_path / "log"), text]
        return imported(COMMAND)(group, id, command="sh", arguments=script, **arguments)

    names = TerraformIterator.from_list(["a"])
    site = DataResource(group, "site", for_each=names, input={"size": size})
    before, each = logging("before", "before", provider=other), logging("each", names.key, for_each=names)
    site.add_action_trigger(events=["before_create"], actions=[before, each[names.key]])
    after = logging("after", f"size {site['a'].input['size']}")
    site.add_action_trigger(events=["after_create", "after_update"], actions=[after], condition=size < 3)
    site.lifecycle = {"create_before_destroy": True}
    app.synth()
    terraform = Terraform(tmp_path / "out/stacks/main")

    for value in (1, 2, 3):
        terraform.apply(f"-var=size={value}")

    assert (tmp_path / "log").read_text().splitlines() == ["before", "a", "size 1", "size 2"]
    assert (terraform.folder / "main.tf").exists() == hcl


def test_an_action_gives_what_was_set_and_asks_for_a_terraform_that_has_actions(
    app, stack, imported, tmp_path
):
    imported("local.provider.LocalProvider")(stack, "local")
    action = imported(COMMAND)(stack, "run", command="true")
    action.stdin = action.command
    action.add_override("config.working_directory", "/")
    app.synth()

    written = json.loads((tmp_path / "out/stacks/main/main.tf.json").read_bytes())
    config = written["action"]["local_command"]["run"]["config"]
    assert config == {"command": "true", "stdin": "true", "working_directory": "/"}
    assert written["terraform"]["required_version"] == ">= 1.14"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("trigger(events=['after_creat'])", r"events\[0\]: .*`after_create`"),
        ("trigger(events='after_create')", "events: expected a list"),
        ("trigger(actions=[])", "actions: expected a list of at least one"),
        ("trigger(actions=[site])", "expected an action, got DataResource"),
        ("trigger(actions=[Command(stack, 'many', command='x', count=2)])", "main/many has count"),
        ("trigger(actions=[Command(second, 'far', command='x')])", "second/far is in another stack"),
        ("trigger(condition='yes')", "condition: expected a condition"),
        ("Command(stack, 'late', command='x', depends_on=[site])", "depends_on: unknown keyword"),
        ("setattr(action, 'depends_on', [site])", "does not take this for an action"),
        ("Command(stack, 'empty')", "command: a value is required"),
    ],
)
def test_what_terraform_would_refuse_is_refused_at_its_line(app, stack, imported, code, message):
    site, action = DataResource(stack, "site"), imported(COMMAND)(stack, "run", command="true")

    def trigger(**given):
        site.add_action_trigger(**{"events": ["after_create"], "actions": [action], **given})

    names = {**locals(), "Command": imported(COMMAND), "second": TerraformStack(app, "second")}
    with pytest.raises(InputError, match=message):
        eval(code, names)


def test_a_policy_judges_an_actions_arguments(stack, imported):
    imported("local.provider.LocalProvider")(stack, "local")
    site = DataResource(stack, "site")
    imported(COMMAND)(stack, "run", command="rm", arguments=[site.id], count=1)

    def commands(element):
        if element.kind == "action":
            used = element.references("terraform_data")
            yield f"{element.type} {element.values['command']} {element.values['count']} {used[0].path}"

    Policies.of(stack).add(commands)
    assert [(each.path, each.message) for each in violations(stack)] == [
        ("main/run", "local_command rm 1 main/site")
    ]
