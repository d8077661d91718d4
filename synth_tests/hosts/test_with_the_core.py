"""Our constructs beside the core's own, and each private name of jsii or the core that this rests on."""

import json
import os
import signal
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import cloudres_cdktf as ours
from cloudres_cdktf import App, Aspects, DataResource, SynthError, TerraformStack
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTargetGke
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack
from synth_tests.support.apps import run_app
from synth_tests.support.tools import ROOT

pytestmark = [pytest.mark.jsii, pytest.mark.every_core]


def test_an_aspect_finds_the_cores_elements_by_our_classes(stack):
    core.TerraformOutput(stack, "theirs", value="secret")
    Aspects.of(stack).add(
        lambda node: isinstance(node, ours.TerraformOutput) and setattr(node, "sensitive", True)
    )
    assert synthesize_stack(stack)["output"]["theirs"]["sensitive"] is True


def test_each_class_that_stands_in_accepts_the_cores_and_a_subclass_does_not():
    shared = set(core.__all__) & set(ours.__all__)
    names = [name for name in shared if getattr(ours, name) is not getattr(core, name)]
    constructs = [name for name in names if issubclass(getattr(core, name), ours.Construct)]
    constructs.remove("DataResource")  # It is generated, and has other members than the core's.
    assert len(constructs) > 35
    assert [name for name in constructs if not issubclass(getattr(core, name), getattr(ours, name))] == []
    assert not issubclass(core.TerraformResource, DataResource)


def test_the_core_knows_our_objects_by_its_marks(app, stack, target):
    """The marks are `Symbol.for("cdktf/...")`."""
    made = target()
    assert core.App.is_app(app)
    assert core.TerraformStack.is_stack(stack)
    assert core.TerraformElement.is_terraform_element(made)
    assert core.TerraformResource.is_terraform_resource(made)
    assert not core.TerraformDataSource.is_terraform_data_source(made)
    assert core.TerraformProvider.is_terraform_provider(stack.node.find_child("google"))
    assert core.TerraformBackend.is_backend(stack.node.find_child("backend"))
    assert core.TerraformOutput.is_terraform_output(ours.TerraformOutput(stack, "o", value=1))
    assert core.TerraformCount.is_terraform_count(ours.TerraformCount.of(1))


def test_a_stock_elements_address_and_move_are_seen(app, stack, tmp_path):
    """They are `_elementType` and `_hasMoved`."""
    moved = core.TerraformResource(stack, "old", terraform_resource_type="terraform_data")
    moved.override_logical_id("x")
    DataResource(stack, "x")
    with pytest.raises(SynthError, match="main/old and main/x are both terraform_data.x"):
        app.synth()
    moved.move_to_id("terraform_data.y")
    assert synthesize_stack(stack)["moved"] == [{"from": "terraform_data.x", "to": "terraform_data.y"}]


def test_a_stock_import_runs_no_terraform_and_other_validations_do_run(tmp_path):
    """The list is `_validations`, and a check of Terraform's version has a `versionCommand`."""
    source = f"""
        import {core.__name__} as core
        from cloudres_cdktf import App, TerraformStack

        class Always:
            def validate(self):
                return ["mine"]

        app = App()
        made = core.TerraformResource(TerraformStack(app, "s"), "x", terraform_resource_type="a_b")
        made.import_from("id")
        made.node.add_validation(Always())
        app.synth()
    """
    error = run_app(tmp_path, source, env={"TERRAFORM_BINARY_NAME": "absent"}, check=False).stderr
    assert [line for line in error.splitlines() if line.startswith("  [")] == ["  [s/x] mine"]


def test_a_missing_provider_is_reported_once(stack, prebuilt):
    """The core's own check is `ValidateProviderPresence`."""
    prebuilt("pet", "Pet")(stack, "pet")
    with pytest.raises(SynthError) as raised:
        synthesize_stack(stack)
    assert str(raised.value).count("without a matching provider") == 1


def test_a_stock_dependency_on_another_stack_is_only_stack_order(app, stack):
    """An entry has its construct as `dependable`, and a reference its stack as `originStack`."""
    far, near = TerraformStack(app, "far"), TerraformStack(app, "near")
    first, second = (
        core.TerraformResource(s, "x", terraform_resource_type="terraform_data") for s in (far, near)
    )
    core.TerraformResource(stack, "a", terraform_resource_type="terraform_data", depends_on=[first])
    DataResource(stack, "b", depends_on=[second.fqn])
    assert "depends_on" not in json.dumps(synthesize_stack(stack))
    assert {other.node.id for other in stack.dependencies} == {"far", "near"}


def test_a_stock_asset_is_written_and_so_is_ours_under_a_stock_app(tmp_path):
    """Both go through `Symbol.for("cdktf/customSynthesis")`."""
    (tmp_path / "a.txt").write_text("a")
    for name, of_app, of_asset in (("one", ours, core), ("two", core, ours)):
        app = of_app.App(outdir=str(tmp_path / name))
        asset = of_asset.TerraformAsset(of_app.TerraformStack(app, "s"), "a", path=str(tmp_path / "a.txt"))
        app.synth()
        assert (tmp_path / name / "stacks/s" / asset.path).read_text() == "a"


def test_a_stock_archive_still_gets_its_zip_library_wherever_we_are_installed(tmp_path):
    site = tmp_path / 'my "libs" é'
    site.mkdir()
    (site / "cloudres_cdktf").symlink_to(ROOT / "src" / "cloudres_cdktf")
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "handler.py").write_text("pass")
    source = f"""
        from cloudres_cdktf import App, TerraformStack
        import {core.__name__} as core

        app = App()
        core.TerraformAsset(
            TerraformStack(app, "main"), "zip", path={str(tmp_path / "code")!r}, type=core.AssetType.ARCHIVE
        )
        app.synth()
    """
    run_app(tmp_path / "project", source, path=[site])
    (archive,) = (tmp_path / "project" / "cdktf.out").rglob("archive.zip")
    with zipfile.ZipFile(archive) as files:
        assert files.read("handler.py") == b"pass"


def test_our_iterators_feed_stock_elements_and_the_reverse(stack):
    """They meet in `_getForEachExpression`, `_getKey` and `_getValue`."""
    mine, theirs = ours.TerraformIterator.from_map({"aB": 1}), core.TerraformIterator.from_list(["a"])
    core.TerraformResource(stack, "a", terraform_resource_type="terraform_data", for_each=mine)
    DataResource(stack, "b", for_each=theirs, input=core.Token.null_value())
    found = synthesize_stack(stack)["resource"]["terraform_data"]
    assert (found["a"]["for_each"], found["b"]["for_each"]) == ({"aB": 1}, '${toset(["a"])}')
    assert found["b"]["input"] is None
    listed = core.Fn.tostring(mine.dynamic({"k": mine.key, "v": mine.value}))
    assert resolve(stack, listed).endswith('{"k" = key, "v" = val}])}')


def test_references_of_every_kind_cross_jsii(stack):
    """This needs a `__jsii_ref__` of our own making, and lists and dicts that know when jsii reads them."""
    local = ours.TerraformLocal(stack, "l", 1)
    kinds = [local.as_boolean, local.as_list, local.as_string_map, local.as_number, local.as_string]
    core.TerraformOutput(stack, "o", value=kinds)
    assert synthesize_stack(stack)["output"]["o"]["value"] == ["${local.l}"] * 5


def test_a_generated_struct_can_be_given_to_the_core(stack):
    gke = ClouddeployTargetGke(cluster=DataResource(stack, "x").id, internal_ip=True)
    core.TerraformOutput(stack, "plain", value=gke)
    core.TerraformOutput(stack, "encoded", value=core.Fn.jsonencode([gke]))
    outputs = synthesize_stack(stack)["output"]
    assert outputs["plain"]["value"] == {"cluster": "${terraform_data.x.id}", "internal_ip": True}
    assert (
        outputs["encoded"]["value"]
        == '${jsonencode([{"cluster" = terraform_data.x.id, "internal_ip" = true}])}'
    )


def test_a_stock_app_writes_our_stack_as_hcl(tmp_path):
    """The core's writer reads a stack's `rawOverrides`."""
    stack = TerraformStack(core.App(outdir=str(tmp_path)), "main")
    stack.add_override("terraform.backend.local.path", "mine.tfstate")
    assert '"mine.tfstate"' in core.Testing.synth_hcl(stack)


def test_a_stock_app_refuses_a_priority(tmp_path):
    app = core.App(outdir=str(tmp_path))
    Aspects.of(TerraformStack(app, "main")).add(lambda node: None, priority=100)
    with pytest.raises(RuntimeError, match="the core knows no priority of aspects"):
        app.synth()


def test_a_custom_synthesizer_is_refused(app, stack):
    import jsii

    @jsii.implements(core.IStackSynthesizer)
    class Custom:
        def synthesize(self, session):
            pass

    stack.synthesizer = Custom()
    with pytest.raises(SynthError, match="a custom synthesizer needs"):
        app.synth()


def test_apps_in_threads_share_node(tmp_path):
    def build(number):
        stack = TerraformStack(App(outdir=tmp_path / str(number)), "main")
        for index in range(20):
            core.TerraformOutput(stack, f"o{index}", value=DataResource(stack, f"t{number}-{index}").id)
        return [body["value"] for body in synthesize_stack(stack)["output"].values()]

    with ThreadPoolExecutor(4) as pool:
        built = list(pool.map(build, range(4)))
    assert built == [[f"${{terraform_data.t{n}-{index}.id}}" for index in range(20)] for n in range(4)]


def test_threads_may_race_to_make_the_first_app(tmp_path):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        from cloudres_cdktf import App, TerraformStack

        with ThreadPoolExecutor(6) as pool:
            print(*pool.map(lambda name: TerraformStack(App(outdir=name), name).node.id, "abcdef"))
    """
    assert run_app(tmp_path, source).stdout == "a b c d e f\n"


def test_a_forked_process_gets_one_clear_error(tmp_path):
    source = """
        import os
        from cloudres_cdktf import App, CloudresError, TerraformStack

        app = App()
        if os.fork() == 0:
            try:
                TerraformStack(app, "child")
            except CloudresError as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
        print(TerraformStack(app, "parent").node.path)
    """
    refusal, parent = run_app(tmp_path, source).stdout.splitlines()
    assert refusal.startswith("A forked process cannot use its parent's Node.js.")
    assert parent == "parent"


def test_a_killed_node_gets_one_clear_error(tmp_path):
    source = f"""
        import os, subprocess, time
        from cloudres_cdktf import App, TerraformStack

        def children(pid):
            listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout
            return [found for child in map(int, listed.split()) for found in (*children(child), child)]

        app = App()
        for pid in children(os.getpid()):
            os.kill(pid, {int(signal.SIGKILL)})
        time.sleep(0.2)
        TerraformStack(app, "main")
    """
    lines = run_app(tmp_path, source, check=False).stderr.splitlines()
    assert lines[-1].startswith("CloudresError: Node.js stopped while the app was running.")
    assert not any(f"{os.sep}jsii{os.sep}" in line for line in lines)
