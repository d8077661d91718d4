import json
import re

import pytest

from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import read_tree
from synth_tests.support.tools import provider_versions

TEXT = {"type": "string", "optional": True}
RESULT = {"type": "string", "computed": True}


def block(nested=None, **attributes):
    return {"attributes": attributes, "block_types": nested or {}}


def nested(body, **limits):
    return {"nesting_mode": "list", "block": body, **limits}


def schema(config, data, **resources):
    return {
        "provider": {"block": config},
        "data_source_schemas": {"toy_box": {"block": data}},
        "resource_schemas": {f"toy_{name}": {"block": body} for name, body in resources.items()},
    }


OLD = schema(
    block(region=TEXT),
    block(serial=RESULT),
    box=block(
        {"rule": nested(block(port=TEXT, note=TEXT, state=RESULT)), "lid": nested(block(), max_items=1)},
        **dict.fromkeys(("name", "colour", "size", "shade", "fixed", "unused"), TEXT),
        url=RESULT,
    ),
    gone=block(),
    aged=block(),
    idle=block(),
)
NEW = schema(
    block(),
    block(),
    box=block(
        {
            "rule": nested(block(port=TEXT, action={"type": "string", "required": True})),
            "lid": nested(block()),
        },
        name={"type": "string", "required": True},
        size={"type": "number", "optional": True},
        shade=TEXT | {"deprecated": True},
        fixed=RESULT,
    ),
    aged=block() | {"deprecated": True},
    fresh=block(),
)
# Each comment is what the report must say of that line.
APP = """\
from cloudres_cdktf import App, TerraformIterator, TerraformLocal, TerraformOutput, TerraformStack
from imports.toy import aged, box, data_toy_box, gone, provider

app = App()
dev = TerraformStack(app, "dev")
provider.ToyProvider(dev, "toy", region="north")  # removed provider.region
first = box.Box(
    dev,
    "first",
    name="first",
    colour="red",  # removed toy_box.colour
    size="3",  # retyped toy_box.size
    rule=[  # required toy_box.rule.action
        {
            "port": "80",
            "note": "web",  # removed toy_box.rule.note
        }
    ],
)
for id in ("a", "b"):
    box.Box(dev, id, shade="dark")  # required toy_box.name, deprecated toy_box.shade
box.Box(dev, "lidded", name="l", lid={}, fixed="x")  # retyped toy_box.lid, read-only toy_box.fixed
box.Box(dev, "fine", name=first.fixed)
box.Box(dev, "lax", name="l", lifecycle={"ignore_changes": ["colour"]})  # removed toy_box.colour
gone.Gone(dev, "gone")  # removed toy_gone
aged.Aged(dev, "aged")  # deprecated toy_aged
found = data_toy_box.DataToyBox(dev, "found")
TerraformLocal(dev, "serial", f"#{found.serial}")  # removed data.toy_box.serial
TerraformOutput(dev, "state", value=first.rule[0].state)  # removed toy_box.rule.state
rules = TerraformIterator.from_list(first.rule)
by_port = TerraformIterator.from_complex_list(first.rule, "port")
box.Box(dev, "each", for_each=by_port, name=by_port.get_string("note"))  # removed toy_box.rule.note
ports = rules.dynamic({"port": rules.get_string("state")})
box.Box(dev, "dynamic", name="d", rule=ports)  # required toy_box.rule.action, removed toy_box.rule.state
TerraformOutput(
    TerraformStack(app, "reader"),
    "url",
    value=first.url,  # removed toy_box.url
)
app.synth()
"""
RANGES = """\
from cloudres_cdktf import App, TerraformStack

app = App()
for name, version in {"free": ">= 1.0", "held": "~> 1.0.0"}.items():
    stack = TerraformStack(app, name)
    stack.add_override("terraform.required_providers.toy", {"source": "acme/toy", "version": version})
app.synth()
"""


def expected(source):
    comments = (line.partition("  # ")[2] for line in source.splitlines())
    return sorted(
        (number, *each.split())
        for number, text in enumerate(comments, 1)
        if text
        for each in text.split(", ")
    )


def sources(project):
    return {name: text for name, text in read_tree(project.path).items() if not name.startswith("cdktf.out")}


def pins(project):
    return json.loads((project.path / "cloudres.lock").read_text())


def test_one_run_names_each_affected_line_and_moves_only_that_provider(project, release):
    release("1.0.0", schema=OLD)
    release("1.0.0", provider="other")
    project.configure(["acme/toy@~> 1.0", "acme/other"]).get()
    project.write("main.py", APP)
    release("2.0.0", schema=NEW)
    release("1.1.0", provider="other")
    before = sources(project)

    [upgrade] = Workspace.open(project.path).upgrade_providers("toy@~> 2.0", dry_run=True)

    assert sources(project) == before
    assert sorted((each.line, each.kind, each.subject) for each in upgrade.changes) == expected(APP)
    assert (upgrade.old_version, upgrade.new_version, upgrade.stacks) == ("1.0.0", "2.0.0", ("dev",))
    assert (upgrade.other_changes, upgrade.added_types) == (2, 1)

    report = project.cli("provider", "upgrade", "toy@~> 2.0").stdout

    assert "  main.py:12: toy_box.size was string, and is now number (dev/first)\n" in report
    assert "  main.py:21: toy_box.name is now required (dev/a and 1 more)\n" in report
    assert project.read().settings["terraformProviders"] == ["acme/toy@~> 2.0", "acme/other"]
    assert {name: pin["version"] for name, pin in pins(project)["bindings"].items()} == {
        "toy": "2.0.0",
        "other": "1.0.0",
    }
    assert list(pins(project)["checksums"]) == ["acme/other@1.0.0", "acme/toy@2.0.0"]
    assert "fresh" in project.modules("toy")


def test_a_provider_without_generated_bindings_moves_within_each_stacks_constraint(project, release):
    release("1.0.0")
    project.configure().write("main.py", RANGES)
    Workspace.open(project.path).validate()
    for version in ("1.1.0", "2.0.0"):
        release(version)

    report = json.loads(project.cli("provider", "upgrade", "acme/toy@< 2.0", "--json").stdout)

    assert [(each["stacks"], each["new_version"]) for each in report] == [
        (["free"], "1.1.0"),
        (["held"], "1.0.0"),
    ]
    assert pins(project)["providers"] == {"free": {"acme/toy": "1.1.0"}, "held": {"acme/toy": "1.0.0"}}
    assert "Moved acme/toy from 1.0.0 to 1.1.0" in project.cli("validate").stderr


def test_a_stack_whose_own_constraint_rules_out_the_new_bindings_stays(project, release):
    release("1.0.0")
    project.configure(["acme/toy"]).get()
    project.write("main.py", RANGES)
    Workspace.open(project.path).validate()
    release("1.1.0")

    report = project.cli("provider", "upgrade").stdout

    assert 'acme/toy stays at 1.0.0 (in held), within "~> 1.0.0".' in report
    assert pins(project)["providers"] == {"free": {"acme/toy": "1.1.0"}, "held": {"acme/toy": "1.0.0"}}


def test_a_provider_that_only_a_module_brings_stays_within_its_constraint(project, release):
    release("1.0.0")
    required = {"required_providers": {"toy": {"source": "acme/toy", "version": "~> 1.0"}}}
    project.configure().write("m/main.tf.json", json.dumps({"terraform": required}))
    call = "c.TerraformHclModule(c.TerraformStack(app, 'dev'), 'm', source='./m')"
    project.write("main.py", f"import cloudres_cdktf as c\napp = c.App()\n{call}\napp.synth()")
    workspace = Workspace.open(project.path)
    workspace.validate()
    for version in ("1.1.0", "2.0.0"):
        release(version)
    assert [each.new_version for each in workspace.upgrade_providers()] == ["1.1.0"]


def test_a_second_upgrade_from_python_sees_the_constraint_of_the_first(project, release):
    for version in ("1.0.0", "2.0.0"):
        release(version)
    project.configure(["acme/toy@~> 1.0"]).get()
    project.write("main.py", "import cloudres_cdktf\ncloudres_cdktf.App().synth()")
    workspace = Workspace.open(project.path)
    workspace.upgrade_providers("toy@~> 2.0")
    assert [each.new_version for each in workspace.upgrade_providers()] == ["2.0.0"]


def test_a_bad_request_changes_nothing(project, release):
    release("1.0.0")
    project.configure(["acme/toy"]).get()
    project.write("main.py", RANGES)
    project.cli("synth")
    for arguments, message in [
        (["tyo"], "no provider 'tyo'. Did you mean `toy`?"),
        (["toy@^2"], "'^2' is not a version constraint"),
        (["toy@1.0.0", "acme/toy@2.0.0"], "is given twice"),
        (["toy@9.0.0"], "no available releases"),
    ]:
        assert message in project.refusal("provider", "upgrade", "--skip-synth", *arguments)


GOOGLE = """\
from cloudres_cdktf import App, TerraformStack
from imports.google.bigtable_table_iam_member import BigtableTableIamMember
from imports.google.container_registry import ContainerRegistry
from imports.google.notebooks_location import NotebooksLocation
from imports.google.provider import GoogleProvider
from imports.google.storage_bucket import StorageBucket

app = App()
stack = TerraformStack(app, "dev")
GoogleProvider(stack, "google", project="example")
StorageBucket(
    stack,
    "logs",
    name="example-logs",
    location="EU",
    retention_policy={"retention_period": 86400},
)
BigtableTableIamMember(
    stack,
    "reader",
    instance="events",
    table="clicks",
    role="roles/bigtable.reader",
    member="group:readers@example.com",
)
ContainerRegistry(stack, "images")
NotebooksLocation(stack, "notebooks", name="europe-west1-b")
app.synth()
"""


@pytest.mark.compat
def test_google_6_13_moves_to_the_newest_7_and_validates_once_the_named_lines_are_changed(project):
    project.configure(["google@~> 6.13.0"]).get()
    project.write("main.py", GOOGLE)

    [report] = json.loads(project.cli("provider", "upgrade", "google@~> 7.0", "--json").stdout)

    assert (report["old_version"], report["new_version"]) == ("6.13.0", provider_versions("google")[-1])
    assert [(each["line"], each["kind"], each["subject"]) for each in report["changes"]] == [
        (16, "retyped", "google_storage_bucket.retention_policy.retention_period"),
        (18, "required", "google_bigtable_table_iam_member.instance_name"),
        (21, "removed", "google_bigtable_table_iam_member.instance"),
        (26, "deprecated", "google_container_registry"),
        (27, "removed", "google_notebooks_location"),
    ]
    assert report["other_changes"] > 50
    changed = re.sub(r".*NotebooksLocation.*", "", GOOGLE)
    project.write("main.py", changed.replace("86400", '"86400"').replace("instance=", "instance_name="))
    project.cli("validate")
    assert pins(project)["providers"] == {"dev": {"hashicorp/google": report["new_version"]}}
