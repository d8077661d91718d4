import pytest

from cloudres_cdktf import App, SourceFolder, TerraformOutput, TerraformStack, TerraformVariable
from cloudres_cdktf.config.outdir import preserved
from cloudres_cdktf.config.written_files import written_back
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


@pytest.mark.parametrize("name", ["../second/a.txt", "../../shared/a.txt"])
def test_a_copy_outside_the_stacks_folder_takes_no_other_stacks_place(tmp_path, name):
    app = App(outdir=tmp_path / "cdktf.out")
    for stack in ("first", "second"):
        folder = write_files(tmp_path / stack / "envs/prod", {"a": "", name: stack})
        SourceFolder(TerraformStack(app, stack), "files", path=folder, include=[name])

    with pytest.raises(SynthError, match="another stack uses the place of"):
        app.synth()


@pytest.mark.parametrize(
    ("include", "message"), [("a.txt", "expected a list"), (["../../../a"], "outside the folder")]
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
