import json
import sys

import pytest

from cloudres_cdktf import (
    Annotations,
    App,
    Aspects,
    Construct,
    DataResource,
    GcsBackend,
    InputError,
    LocalBackend,
    SynthError,
    TerraformAsset,
    TerraformOutput,
    TerraformResourceLifecycle,
    TerraformStack,
    TerraformVariable,
)
from cloudres_cdktf.hosts.core import CORE_NAME, core
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.support.apps import read_tree, run_app

pytestmark = pytest.mark.every_core


def data_of(stack):
    found = synthesize_stack(stack)["resource"]["terraform_data"]
    return {body["//"]["metadata"]["path"].partition("/")[2]: body for body in found.values()}


def address(resource):
    return f"terraform_data.{resource.friendly_unique_id}"


def test_construct_dependencies_become_depends_on(stack, terraform):
    network, service = Construct(stack, "network"), Construct(stack, "service")
    a, b = DataResource(network, "a"), DataResource(network, "b")
    DataResource(service, "c", depends_on=[a])
    service.node.add_dependency(network)
    b.node.add_dependency(network)
    found = data_of(stack)
    assert found["service/c"]["depends_on"] == [address(a), address(b)]
    assert found["network/b"]["depends_on"] == [address(a)]
    assert data_of(stack) == found
    terraform().validate()


def test_a_dependency_on_another_stack_is_only_stack_order(app, stack, terraform, tmp_path, prebuilt):
    base = DataResource(TerraformStack(app, "base"), "base")
    extra = DataResource(TerraformStack(app, "extra"), "extra")
    prebuilt("provider", "RandomProvider")(stack, "random")
    prebuilt("pet", "Pet")(stack, "pet", depends_on=[base])
    DataResource(stack, "x", depends_on=[base]).node.add_dependency(extra)
    TerraformOutput(stack, "o", value=1, depends_on=[base])
    terraform().validate()
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    assert sorted(manifest["stacks"]["main"]["dependencies"]) == ["base", "extra"]
    assert "depends_on" not in json.dumps(synthesize_stack(stack))
    assert "data" not in synthesize_stack(stack)


def test_expressions_and_instances_cross_stacks(app, terraform, evaluate, tmp_path):
    base = TerraformStack(app, "base")
    LocalBackend(base, path=str(tmp_path / "base.tfstate"))
    counted = DataResource(base, "counted", count=2, input={"port": 80, "names": ["a", "b"]})
    values = [counted[1].output["port"] + 1, counted[0].output["names"][0].upper()]
    TerraformOutput(app.node.find_child("main"), "early", value=values, sensitive=True)
    terraform("base").apply()
    assert evaluate(values) == [81, "A"]


def test_addresses_are_bare_wherever_terraform_wants_them_bare(stack, terraform, prebuilt):
    a, many = DataResource(stack, "a"), DataResource(stack, "many", count=2)
    triggers = [a, a.id, many[0], a.fqn, f"{a.fqn}.output", "${terraform_data.a}"]
    DataResource(stack, "b", lifecycle={"replace_triggered_by": triggers}, depends_on=[many[1]])
    DataResource(stack, "c").add_override("depends_on", [a.fqn])
    prebuilt("provider", "RandomProvider")(stack, "random")
    prebuilt("pet", "Pet")(stack, "pet", lifecycle=TerraformResourceLifecycle(replace_triggered_by=[a]))
    TerraformOutput(stack, "o", value=1, depends_on=[a])
    assert data_of(stack)["b"]["lifecycle"]["replace_triggered_by"] == [
        f"terraform_data.{rest}" for rest in ("a", "a.id", "many[0]", "a", "a.output", "a")
    ]
    assert '"${terraform_data' not in json.dumps(synthesize_stack(stack))
    assert terraform().diagnostics() == []


def test_app_level_aspects_run_once_on_every_stack_as_functions_or_plain_classes(app, stack):
    other = TerraformStack(app, "other")
    source = DataResource(other, "source")
    DataResource(stack, "x", input=1)
    seen = []

    class Trigger:
        def visit(self, node):
            if isinstance(node, DataResource) and node is not source:
                node.triggers_replace = source.id

    Aspects.of(app).add(lambda node: isinstance(node, DataResource) and seen.append(node.node.path))
    Aspects.of(stack).add(Trigger())
    assert "terraform_remote_state" in data_of(stack)["x"]["triggers_replace"]
    assert seen == ["main/x", "other/source"]


def test_an_aspects_error_keeps_its_traceback(app, stack):
    def broken(node):
        raise KeyError("mine")

    Aspects.of(stack).add(broken)
    with pytest.raises(KeyError) as raised:
        app.synth()
    assert raised.traceback[-1].name == "broken"


def test_a_resource_that_refers_to_itself_is_an_error(target):
    made = target()
    with pytest.raises(InputError, match="main/t: description: a construct cannot refer to itself"):
        made.description = f"{made.name.upper()}!"
    with pytest.raises(InputError, match="cannot refer to itself"):
        made.add_override("labels", made.labels | {"a": "b"})


def test_moves_keep_their_index(stack):
    DataResource(stack, "new", count=1).add_move_target("counted")
    DataResource(stack, "zero").move_to("counted", 0)
    DataResource(stack, "quoted").move_to("counted", 'a"b')
    assert [move["to"] for move in synthesize_stack(stack)["moved"]] == [
        "terraform_data.new[0]",
        r'terraform_data.new["a\"b"]',
    ]


def test_a_failed_synth_leaves_the_previous_output(app, stack, tmp_path):
    (tmp_path / "asset.txt").write_text("one")
    TerraformAsset(stack, "asset", path=str(tmp_path / "asset.txt"))
    resource = DataResource(stack, "x", input=1)
    app.synth()
    before = read_tree(tmp_path / "out")
    assert any(name.endswith("asset.txt") for name in before)
    resource.input = 2
    Annotations.of(TerraformStack(app, "later")).add_error("not today")
    with pytest.raises(SynthError, match="later: not today"):
        app.synth()
    assert read_tree(tmp_path / "out") == before


def test_locations_name_the_line_that_made_each_construct(app, stack, tmp_path):
    line = sys._getframe().f_lineno + 1
    DataResource(stack, "x")
    app.synth()
    found = json.loads((tmp_path / "out/stacks/main/locations.json").read_text())["constructs"]
    assert found["terraform_data.x"] == {"path": "main/x", "file": __file__, "line": line}
    assert __file__ not in (tmp_path / "out/stacks/main/main.tf.json").read_text()


@pytest.mark.jsii
def test_the_bindings_work_under_the_cores_app_and_testing(tmp_path):
    app = core.App(outdir=str(tmp_path))
    stack = core.TerraformStack(app, "main")
    DataResource(stack, "x", input={"big": 2**60 + 1, "none": None})
    assert core.Testing.to_have_resource(core.Testing.synth(stack), DataResource.TF_RESOURCE_TYPE)
    app.synth()
    written = json.loads((tmp_path / "stacks/main/cdk.tf.json").read_text())["resource"]["terraform_data"][
        "x"
    ]
    assert written["input"] == {"big": f"${{{2**60 + 1} /* exact */}}", "none": None}
    TerraformVariable(stack, "v", default=2**60 + 1)
    with pytest.raises(RuntimeError, match="main/v: the core would change this default"):
        app.synth()


def test_a_backend_override_replaces_the_default(app):
    stack = TerraformStack(app, "partial")
    stack.add_override("terraform.backend", {"s3": {}})
    assert synthesize_stack(stack)["terraform"] == {"backend": {"s3": {}}}


def test_a_missing_node_is_one_sentence(tmp_path):
    result = run_app(
        tmp_path,
        "from cloudres_cdktf import App",
        env={"PATH": str(tmp_path), "CLOUDRES_CORE": "cdktf"},
        check=False,
    )
    assert result.stderr.splitlines()[-1].endswith("install Node.js 20 or newer and put `node` on the PATH.")


def test_importing_one_resource_loads_one_module(tmp_path):
    source = """
        import sys
        from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
        print([name for name in sys.modules if name.startswith("cloudres_cdktf.providers.google.")])
    """
    assert (
        run_app(tmp_path, source).stdout.strip() == "['cloudres_cdktf.providers.google.clouddeploy_target']"
    )


@pytest.mark.jsii
@pytest.mark.parametrize(
    "mix",
    [
        "DataResource(other.TerraformStack(app, 's'), 'x')",
        "other.TerraformLocal(TerraformStack(app, 's'), 'x', 1)",
    ],
)
def test_mixing_the_cores_is_a_clear_error(tmp_path, mix):
    other = {"cdktf": "cdktn", "cdktn": "cdktf"}[CORE_NAME]
    source = f"from cloudres_cdktf import *\nimport {other} as other\napp = App()\n{mix}\napp.synth()"
    assert "this tree mixes the cdktf and cdktn cores" in run_app(tmp_path, source, check=False).stderr


def test_an_override_cannot_replace_a_reference_by_reaching_into_it(stack, target):
    labels = TerraformVariable(stack, "labels").value
    earlier = target("earlier")
    earlier.add_override("labels", labels)
    with pytest.raises(SynthError, match="main/earlier: labels.a: an override cannot reach inside"):
        earlier.add_override("labels.a", "1")
    target(labels=labels).add_override("labels.a", "1")
    with pytest.raises(SynthError, match="main/t: labels: an override cannot reach inside"):
        synthesize_stack(stack)


def test_an_aspect_is_too_late_to_change_an_address_as_in_cdktf(app, stack, tmp_path):
    made = DataResource(Construct(stack, "c"), "p")
    Aspects.of(stack).add(lambda node: node is made and node.override_logical_id("p"))
    app.synth()
    assert made.friendly_unique_id == "c_p_F59CBBD0"
    (warning,) = json.loads((tmp_path / "out/manifest.json").read_text())["stacks"]["main"]["annotations"]
    assert "that name stays" in warning["message"]


def test_meta_arguments_cannot_refer_to_their_own_construct(target):
    made = target()
    for name, value in {
        "depends_on": [made],
        "count": made.id,
        "lifecycle": {"replace_triggered_by": [made]},
        "description": made.fqn,
    }.items():
        with pytest.raises(InputError, match=f"main/t: {name}: a construct cannot refer to itself"):
            setattr(made, name, value)


def test_an_outputs_precondition_can_be_assigned(stack):
    TerraformOutput(stack, "o", value=1).precondition = core.Precondition(
        condition="${false}", error_message="x"
    )
    assert synthesize_stack(stack)["output"]["o"]["precondition"] == [
        {"condition": "${false}", "error_message": "x"}
    ]


def test_a_subclass_has_the_usual_private_names_to_itself(stack):
    class Mine(DataResource):
        def __init__(self, *args, **keywords):
            super().__init__(*args, **keywords)
            self._attributes = self._rules = self._body = self._meta = self._target = self._overrides = {}

    assert data_of(Mine(stack, "x", input=1).cdktf_stack)["x"]["input"] == 1


@pytest.mark.parametrize("ids", [("Prod", "prod"), ("caf\u00e9", "cafe\u0301")])
def test_stacks_that_would_share_a_folder_on_macos_are_refused(tmp_path, ids):
    app = App(outdir=tmp_path)
    for id in ids:
        TerraformStack(app, id)
    with pytest.raises(SynthError, match=f"The stacks {ids[0]} and {ids[1]} share a name on disks"):
        app.synth()
    assert list(tmp_path.glob("stacks/*")) == []


def test_gcs_takes_its_endpoint_under_terraforms_name(tmp_path):
    stack = TerraformStack(App(outdir=tmp_path), "main")
    with pytest.raises(InputError, match="storeage_custom_endpoint.*storage_custom_endpoint"):
        GcsBackend(stack, bucket="b", storeage_custom_endpoint="e")
    GcsBackend(stack, bucket="b", storage_custom_endpoint="e")
    assert stack.to_terraform()["terraform"]["backend"]["gcs"]["storage_custom_endpoint"] == "e"


@pytest.mark.parametrize(
    ("hcl", "files"), [(False, ["main.tf.json"]), (True, ["main.tf", "configuration.json"])]
)
def test_only_its_owner_can_read_a_configuration_even_where_an_earlier_one_was_open(tmp_path, hcl, files):
    for _ in range(2):
        for earlier in tmp_path.glob("stacks/main/*"):
            earlier.chmod(0o644)
        app = App(outdir=tmp_path, hcl_output=hcl)
        DataResource(TerraformStack(app, "main"), "login", input={"password": "hunter2"})
        app.synth()
    holding = [file for file in tmp_path.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]
    assert {file.name: file.stat().st_mode & 0o777 for file in holding} == dict.fromkeys(files, 0o600)
