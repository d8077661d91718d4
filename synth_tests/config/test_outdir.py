import json

import pytest

from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.manifest import configuration_files
from cloudres_cdktf.errors import SynthError
from synth_tests.support.apps import read_tree


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def publish(out, *names):
    """The first file named in each stack is its configuration."""
    stacks = {name.split("/")[0]: {"synthesizedStackPath": f"stacks/{name}"} for name in reversed(names)}
    with outdir.staging(out) as staging:
        write(staging, {f"stacks/{name}": "new" for name in names})
        write(staging, {"manifest.json": json.dumps({"stacks": stacks})})
        outdir.publish(staging, out)


def names(out):
    return {name.removeprefix("stacks/") for name in read_tree(out)} - {"manifest.json"}


def test_switching_format_leaves_one_configuration_and_everything_that_is_not_ours(tmp_path):
    others = {"a/terraform.tfstate", "a/.terraform/x", "a/.terraform.lock.hcl", "a/extra.tf"}
    write(tmp_path / "stacks", dict.fromkeys([*others, "a/cdk.tf.json", "a/cdk.tf"], "old"))
    publish(tmp_path, "a/main.tf.json", "a/assets/x/1/file")
    assert names(tmp_path) == others | {"a/main.tf.json", "a/assets/x/1/file"}
    publish(tmp_path, "a/main.tf", "a/configuration.json", "a/metadata.json", "a/assets/x/2/file")
    assert names(tmp_path) == others | {
        "a/main.tf",
        "a/configuration.json",
        "a/metadata.json",
        "a/assets/x/2/file",
    }
    publish(tmp_path, "a/main.tf.json")
    assert names(tmp_path) == others | {"a/main.tf.json"}


def test_a_users_main_tf_is_neither_removed_nor_overwritten(tmp_path):
    write(tmp_path, {"stacks/a/main.tf": "mine"})
    publish(tmp_path, "a/main.tf.json")
    with pytest.raises(SynthError, match="in the way"):
        publish(tmp_path, "a/main.tf", "a/configuration.json")
    assert (tmp_path / "stacks/a/main.tf").read_text() == "mine"


def test_another_apps_stacks_are_kept(tmp_path):
    publish(tmp_path, "first/main.tf.json", "first/assets/x")
    publish(tmp_path, "second/main.tf.json")
    assert names(tmp_path) == {"first/main.tf.json", "first/assets/x", "second/main.tf.json"}


def test_a_stack_that_is_gone_loses_its_folder_unless_state_is_in_it(tmp_path):
    publish(tmp_path, "empty/main.tf.json", "empty/assets/x", "held/main.tf.json")
    write(tmp_path, {"stacks/held/terraform.tfstate": "state"})
    previous = configuration_files(tmp_path)
    publish(tmp_path, "new/main.tf.json")
    outdir.remove_stale(tmp_path, previous, configuration_files(tmp_path))
    assert names(tmp_path) == {"new/main.tf.json", "held/main.tf.json", "held/terraform.tfstate"}
    assert not (tmp_path / "stacks/empty").exists()


def test_a_manifest_cannot_have_files_outside_the_folder_removed(tmp_path):
    manifest = json.dumps({"stacks": {"a": {"synthesizedStackPath": "../main.tf"}}})
    write(tmp_path, {"main.tf": "mine", "out/manifest.json": manifest})
    outdir.remove_stale(tmp_path / "out", configuration_files(tmp_path / "out"), {})
    assert (tmp_path / "main.tf").read_text() == "mine"


@pytest.mark.parametrize("name", ["terraform.tfstate", "state.json", "kubeconfig"])
def test_undoing_a_failed_synthesis_does_not_undo_a_deploy_that_ran_meanwhile(tmp_path, name):
    state = tmp_path / "stacks" / "a" / name
    write(tmp_path, {state: '{"serial": 1}'})
    with pytest.raises(SynthError), outdir.preserved(tmp_path):
        write(tmp_path, {state: '{"serial": 2}', "stacks/a/new": "", ".staging-of-a-killed-app/x": ""})
        raise SynthError
    assert json.loads(state.read_text())["serial"] == 2
    assert names(tmp_path) == {f"a/{name}", "a/new"}


def test_an_assets_files_go_even_if_they_are_named_like_terraforms(tmp_path):
    publish(tmp_path, "a/main.tf.json", "a/assets/m/1/remote.tfstate.tf", "a/assets/m/1/.terraformignore")
    write(tmp_path, {"stacks/a/assets/m/1/terraform.tfstate": "state"})
    publish(tmp_path, "a/main.tf.json")
    assert names(tmp_path) == {"a/main.tf.json", "a/assets/m/1/terraform.tfstate"}


def test_a_record_of_copies_removes_them_and_nothing_outside_the_folder(tmp_path):
    record = json.dumps(["prod.auto.tfvars", "../../../mine", str(tmp_path / "mine")])
    write(tmp_path, {"mine": "1", "out/stacks/a/.copied-1.json": record, "out/stacks/a/prod.auto.tfvars": ""})
    publish(tmp_path / "out", "a/main.tf.json")
    assert names(tmp_path / "out") == {"a/main.tf.json"}
    assert (tmp_path / "mine").exists()
