import json
import os
import shutil
import zipfile

import pytest

from cloudres_cdktf import (
    App,
    AssetType,
    DataResource,
    Fn,
    InputError,
    SynthError,
    TerraformAsset,
    TerraformOutput,
    TerraformStack,
)
from synth_tests.adopt.convert.conversions import write_files
from synth_tests.support.apps import read_tree, stack_folder
from synth_tests.support.terraform import Terraform


def function(project, path, **options):
    """Synthesizes a resource that changes with its archive, as a cloud function does."""
    app = App()
    stack = TerraformStack(app, "main")
    code = TerraformAsset(stack, "code", path=path, type=AssetType.ARCHIVE, **options)
    DataResource(stack, "function", input={"file": code.path, "hash": Fn.filebase64sha256(code.path)})
    app.synth()
    return stack_folder(project, "main") / code.path


def actions(terraform):
    return [change["change"]["actions"] for change in terraform.plan()["resource_changes"]]


def test_a_function_is_deployed_again_for_a_renamed_file_and_not_for_a_touched_one(project):
    write_files(project, {"my src/a.py": "1"})
    function(project, "my src")
    terraform = Terraform(stack_folder(project, "main"))
    terraform.apply()

    os.utime(project / "my src" / "a.py", (1e9, 1e9))
    before = function(project, "my src")
    assert actions(terraform) == [["no-op"]]

    (project / "my src" / "a.py").rename(project / "my src" / "b.py")
    assert function(project, "my src") != before
    assert actions(terraform) == [["update"]]
    assert not before.exists()
    assert sorted(os.listdir(project)) == ["cdktf.json", "cdktf.out", "my src", "terraform.main.tfstate"]


def test_an_archive_of_the_project_holds_no_state_and_plans_no_change(project):
    write_files(project, {"a.py": "1", ".env": "secret"})
    function(project, ".", exclude=[".env"])
    terraform = Terraform(stack_folder(project, "main"))
    terraform.apply()

    with zipfile.ZipFile(function(project, ".", exclude=[".env"])) as archive:
        assert archive.namelist() == ["a.py", "cdktf.json"]
    assert actions(terraform) == [["no-op"]]


def test_the_projects_output_stays_out_when_a_test_synthesizes_elsewhere(project, tmp_path):
    write_files(project, {"cdktf.json": '{"output": "built"}', "built/manifest.json": "{}"})
    app = App(outdir=tmp_path / "out")
    asset = TerraformAsset(TerraformStack(app, "main"), "all", path=project)
    app.synth()

    assert list(read_tree(tmp_path / "out" / "stacks" / "main" / asset.path)) == ["cdktf.json"]


def test_terraform_finds_an_asset_from_any_stack(project):
    write_files(project, {"site/index.html": "hello", "données ${x}.txt": "text"})
    app = App()
    user, owner, bystander = (TerraformStack(app, name) for name in ("user", "owner", "bystander"))
    site = TerraformAsset(owner, "site", path="site")
    note = TerraformAsset(owner, "note", path="données ${x}.txt", asset_hash="é")
    for stack in (user, owner):
        TerraformOutput(stack, "page", value=Fn.file(f"{site.path}/index.html"))
        TerraformOutput(stack, "text", value=Fn.file(note.path))
    TerraformOutput(bystander, "page", value=f"../owner/{site.path}")
    app.synth()

    for name in ("user", "owner"):
        assert Terraform(stack_folder(project, name)).apply() == {"page": "hello", "text": "text"}
    assert not (stack_folder(project, "bystander") / "assets").exists()


def test_a_path_that_two_different_assets_have_is_refused_in_a_third_stack(project):
    write_files(project, {"a/x": "1", "b/x": "2"})
    app = App()
    for name in "ab":
        asset = TerraformAsset(TerraformStack(app, name), "code", path=name, asset_hash="v1")
    TerraformOutput(TerraformStack(app, "c"), "path", value=asset.path)

    with pytest.raises(SynthError, match="c uses assets/code/v1, which is the path of a/code and b/code"):
        app.synth()


def test_the_hash_and_the_type_can_be_set_and_files_are_read_at_synthesis(project):
    write_files(project, {"src/a": "1"})
    app = App()
    asset = TerraformAsset(TerraformStack(app, "main"), "code", path="src")
    asset.asset_hash, asset.type = "v2", AssetType.ARCHIVE
    write_files(project, {"src/built": "2"})
    app.synth()

    assert asset.path == "assets/code/v2/archive.zip"
    with zipfile.ZipFile(stack_folder(project, "main") / asset.path) as archive:
        assert archive.namelist() == ["a", "built"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": "gone"}, "path: .*gone: No such file"),
        ({"path": 1}, "path: expected a string or a Path"),
        ({"path": "cdktf.out"}, "path: .* is an output folder"),
        ({"path": "src/a", "type": AssetType.ARCHIVE}, "type: .* is a file, so its type is AssetType.FILE"),
        ({"type": AssetType.FILE}, "type: .* is a folder"),
        ({"type": "zip"}, "type: expected an AssetType"),
        ({"exclude": "*.pyc"}, "exclude: expected a list of strings"),
        ({"exclude": ["./a"]}, "exclude: './a' matches nothing"),
        ({"asset_hash": "../../x"}, "asset_hash: .* cannot name a folder"),
        ({"asset_hash": "${var.version}"}, "asset_hash: expected plain text"),
    ],
)
def test_a_mistake_names_the_argument_and_leaves_no_construct(project, options, message):
    write_files(project, {"src/a": "1", "cdktf.out/a": "1"})
    stack = TerraformStack(App(), "main")

    with pytest.raises(InputError, match=f"main/code: {message}"):
        TerraformAsset(stack, "code", **{"path": "src", **options})
    assert stack.node.try_find_child("code") is None


def test_a_source_that_is_gone_at_synthesis_is_named(project):
    write_files(project, {"a": "1"})
    app = App()
    TerraformAsset(TerraformStack(app, "main"), "code", path="a")
    (project / "a").unlink()

    with pytest.raises(SynthError, match=r"main/code: .*/a: No such file"):
        app.synth()


def test_two_assets_cannot_be_written_to_one_path(project):
    app = App()
    stack = TerraformStack(app, "main")
    for id in ("a.b", "ab"):
        (project / id).mkdir()
        TerraformAsset(stack, id, path=id, asset_hash="v1")
    with pytest.raises(SynthError, match=r"The assets main/a\.b and main/ab would both be assets/ab/v1"):
        app.synth()


def test_no_output_folder_and_no_plan_is_shipped_whatever_its_name(project, binary):
    write_files(project, {"a.py": "1", "web/manifest.json": '{"name": "site"}', "web/stacks/a/main.tf": ""})
    for outdir in ("out-prod", "deep/without-manifest"):
        app = App(outdir=outdir)
        DataResource(TerraformStack(app, "main"), "secret", input="hunter2")
        app.synth()
    (project / "deep/without-manifest/manifest.json").unlink()
    terraform = Terraform(project / "out-prod/stacks/main", binary=binary)
    (project / "review.json").write_text(json.dumps(terraform.plan()))
    shutil.copy(terraform.folder / "test.tfplan", project / "reviewed")

    with zipfile.ZipFile(function(project, ".")) as archive:
        files = [name for name in archive.namelist() if not name.endswith("/")]
    assert files == ["a.py", "cdktf.json", "web/manifest.json", "web/stacks/a/main.tf"]
    for path, message in {"out-prod": "is an output folder", "reviewed": "is a saved plan"}.items():
        with pytest.raises(InputError, match=message):
            TerraformAsset(TerraformStack(App(), "main"), "code", path=path)
