import pytest

from cloudres_cdktf import (
    App,
    DataResource,
    Fn,
    LocalBackend,
    SourceFolder,
    Stage,
    TerraformAsset,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
)
from cloudres_cdktf.config.files.written_files import written_back
from cloudres_cdktf.config.manifest import read_manifest
from cloudres_cdktf.config.outdir import preserved
from cloudres_cdktf.errors import InputError, SynthError
from synth_tests.adopt.convert.conversions import write_files
from synth_tests.support.apps import read_tree, stack_folder
from synth_tests.support.terraform import Terraform


def synthesize(folder, **patterns):
    """The files given to the stack's folder, which lies inside the source, as it often does."""
    app = App(outdir=folder / "cdktf.out")
    SourceFolder(TerraformStack(app, "main"), "files", path=folder, **patterns)
    app.synth()
    tree = read_tree(stack_folder(folder, "main"))
    return {name: data for name, data in tree.items() if not name.endswith(".json")}


def test_in_stages_each_stack_gets_its_files_and_the_assets_that_it_reads(project):
    write_files(project, {"a.txt": "x"})
    app = App()
    for name in ("dev", "prod"):
        stage = Stage(app, name)
        owner, reader = TerraformStack(stage, "owner"), TerraformStack(stage, "reader")
        files = SourceFolder(owner, "files", path=project, include=["a.txt"])
        TerraformOutput(owner, "origin", value=files.path_to("a.txt"))
        asset = TerraformAsset(owner, "asset", path="a.txt")
        TerraformOutput(reader, "path", value=asset.path)
    app.synth()

    stacks = {folder.name: read_tree(folder) for folder in (project / "cdktf.out" / "stacks").iterdir()}
    assert sorted(stacks) == ["dev-owner", "dev-reader", "prod-owner", "prod-reader"]
    assert all(asset.path in tree and ("a.txt" in tree) == ("owner" in name) for name, tree in stacks.items())


def test_everything_leaves_out_configuration_state_and_the_output(tmp_path):
    names = [
        "a.txt",
        "deep/b.tf",
        "main.tf",
        "terraform.tfstate",
        ".terraform/x",
        ".venv/pyvenv.cfg",
        ".git/HEAD",
    ]
    write_files(tmp_path, dict.fromkeys(names, "x"))
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    synthesize(tmp_path, include=["*"])

    assert set(synthesize(tmp_path, include=["*"])) == {"a.txt", "deep/b.tf"}


def test_copies_follow_their_originals_and_other_files_stay(tmp_path):
    write_files(tmp_path, {"m/a.tf": "1", "m/b.tf": "1", "other.txt": "1"})
    synthesize(tmp_path, include=["m"])
    write_files(tmp_path, {"m/a.tf": "2", "cdktf.out/stacks/main/m/mine.txt": "mine"})
    (tmp_path / "m" / "b.tf").unlink()

    assert synthesize(tmp_path, include=["m"]) == {"m/a.tf": b"2", "m/mine.txt": b"mine"}


def test_a_file_that_terraform_writes_is_copied_while_the_original_is_the_newer(tmp_path):
    write_files(tmp_path, {"out.txt": "first"})
    assert synthesize(tmp_path, include=["*"], written=["out.txt"]) == {"out.txt": b"first"}
    write_files(stack_folder(tmp_path, "main"), {"out.txt": "applied"})

    assert synthesize(tmp_path, include=["*"], written=["out.txt"]) == {"out.txt": b"applied"}
    write_files(tmp_path, {"out.txt": "by hand"})
    assert synthesize(tmp_path, written=["out.txt"]) == {"out.txt": b"by hand"}


def test_only_what_an_apply_changed_goes_back_and_an_edited_original_is_not_deleted(tmp_path):
    write_files(tmp_path, dict.fromkeys(["out/gone", "out/edited", "out/same", "out/changed"], "1"))
    synthesize(tmp_path, written=["out/*"])
    write_files(tmp_path, dict.fromkeys(["out/edited", "out/same"], "mine"))
    folder = stack_folder(tmp_path, "main")

    with written_back(folder):
        write_files(folder, dict.fromkeys(["out/changed", "out/deep/new", "other"], "22"))
        (folder / "out/gone").unlink()
        (folder / "out/edited").unlink()

    assert read_tree(tmp_path / "out") == {
        "edited": b"mine",
        "same": b"mine",
        "changed": b"22",
        "deep/new": b"22",
    }
    assert not (tmp_path / "other").exists()


def deep_stack(app, name, depth):
    stack = TerraformStack(app, name)
    stack.node.set_context("stackFolderDepth", depth)
    return stack


def test_each_stack_has_its_own_room_for_copies_above_its_folder(tmp_path):
    app = App(outdir=tmp_path / "cdktf.out")
    for name, depth in (("first", 3), ("second", 5)):
        folder = write_files(tmp_path / name / "a/b/c", {"d": "", "../../../shared/a.txt": name})
        stack = deep_stack(app, name, depth)
        SourceFolder(stack, "files", path=folder, include=["../../../shared"])
        TerraformOutput(stack, "text", value=Fn.file("../../../shared/a.txt"))
    app.synth()

    for name, entry in read_manifest(tmp_path / "cdktf.out").items():
        plan = Terraform(tmp_path / "cdktf.out" / entry.directory).plan()
        assert plan["planned_values"]["outputs"]["text"]["value"] == name


def test_a_folder_above_brings_no_state_and_nothing_into_the_place_of_the_stack(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a.tf", "dev/terraform.tfstate", "prod/main.tf", "prod/b"], "x"))

    def copies(stack):
        app = App(outdir=tmp_path / "cdktf.out")
        SourceFolder(deep_stack(app, stack, 1), "files", path=tmp_path / "prod", include=[".."])
        app.synth()
        return {name for name in read_tree(stack_folder(tmp_path, stack)) if not name.endswith(".json")}

    assert copies("prod") == {"a.tf", "prod/b"}
    write_files(tmp_path, {"dev/c": "x"})
    with pytest.raises(SynthError, match="the stack's own folder is in the place of ../dev/c"):
        copies("dev")


@pytest.mark.parametrize("owner", ["deep", "other"])
def test_a_deeper_stack_uses_no_state_at_a_relative_path(tmp_path, owner):
    app = App(outdir=tmp_path / "cdktf.out")
    stacks = {"deep": deep_stack(app, "deep", 3), "other": TerraformStack(app, "other")}
    LocalBackend(stacks[owner], path="../../../a.tfstate")
    TerraformOutput(stacks["deep"], "id", value=DataResource(stacks["other"], "a").id)

    with pytest.raises(SynthError, match=r"deep has .* relative path \.\./\.\./\.\./a.tfstate"):
        app.synth()


@pytest.mark.parametrize(
    ("include", "message"), [("a.txt", "expected a list"), (["../a"], "outside the folder")]
)
def test_a_bad_pattern_is_refused(tmp_path, include, message):
    with pytest.raises(InputError, match=f"main/files: include: .*{message}"):
        synthesize(tmp_path, include=include)


def test_a_synthesis_that_fails_at_its_last_step_removes_no_copy(tmp_path):
    write_files(tmp_path, {"a.txt": "1", "b.txt": "1"})
    synthesize(tmp_path, include=["a.txt", "b.txt"])
    write_files(tmp_path, {"a.txt": "2", "cdktf.out/stacks/main/main.tf": "# mine"})
    before = read_tree(tmp_path / "cdktf.out")
    app = App(outdir=tmp_path / "cdktf.out", hcl_output=True)
    SourceFolder(TerraformStack(app, "main"), "files", path=tmp_path, include=["a.txt"])

    with pytest.raises(SynthError, match="is in the way"):
        app.synth()
    assert read_tree(tmp_path / "cdktf.out") == before


def test_a_file_can_become_a_folder_and_move_to_another_source_folder(tmp_path):
    write_files(tmp_path, {"a": "1", "b": "1"})
    synthesize(tmp_path, include=["a", "b"])
    (tmp_path / "a").unlink()
    write_files(tmp_path, {"a/inner": "2"})
    app = App(outdir=tmp_path / "cdktf.out")
    stack = TerraformStack(app, "main")
    SourceFolder(stack, "files", path=tmp_path, include=["a"])
    SourceFolder(stack, "more", path=tmp_path, include=["b"])
    app.synth()

    assert {"a/inner", "b"} <= set(read_tree(stack_folder(tmp_path, "main")))


def test_the_copies_go_with_their_construct_and_terraform_reads_none_of_them(tmp_path):
    write_files(
        tmp_path, {"prod.auto.tfvars": 'size = "large"', "deep/er/a": "1", "mixed/b": "1", "log": "1"}
    )
    folder = stack_folder(tmp_path, "main")

    def size_in(environment):
        app = App(outdir=tmp_path / "cdktf.out")
        stack = TerraformStack(app, "main")
        TerraformOutput(stack, "chosen", value=TerraformVariable(stack, "size", default="small").value)
        if environment == "prod":
            SourceFolder(stack, "files", path=tmp_path, include=["*"], written=["log"])
        app.synth()
        return Terraform(folder).plan()["planned_values"]["outputs"]["chosen"]["value"]

    assert size_in("prod") == "large"
    write_files(folder, {"mixed/mine": "1", "mine.auto.tfvars": ""})
    assert size_in("dev") == "small"
    left = {name for name in read_tree(folder) if not name.startswith((".terraform", "test.tfplan"))}
    assert left == {"main.tf.json", "locations.json", "mixed/mine", "mine.auto.tfvars", "log"}
    assert not (folder / "deep").exists()


def test_a_copy_that_terraform_comes_to_write_stays(tmp_path):
    write_files(tmp_path, {"out.txt": "first"})
    synthesize(tmp_path, include=["out.txt"])

    assert synthesize(tmp_path, written=["out.txt"]) == {"out.txt": b"first"}


def test_undoing_a_synthesis_brings_back_the_copies_that_it_had(tmp_path):
    write_files(tmp_path, {"a/a.txt": "1", "b.txt": "1"})
    synthesize(tmp_path, include=["a"])
    before = read_tree(tmp_path / "cdktf.out")

    with pytest.raises(SynthError), preserved(tmp_path / "cdktf.out"):
        synthesize(tmp_path, include=["b.txt"])
        raise SynthError
    assert read_tree(tmp_path / "cdktf.out") == before
