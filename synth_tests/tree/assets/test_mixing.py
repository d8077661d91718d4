"""Our files under a stock App, and stock constructs' files under ours."""

from synth_tests.adopt.convert.conversions import write_files
from synth_tests.support.apps import read_tree, run_app, stack_folder
from synth_tests.support.terraform import Terraform

CDKTF = {"CLOUDRES_CORE": "cdktf"}
MODULE = 'output "text" { value = "hello" }'


def test_a_stock_app_writes_our_files_and_drops_those_that_are_gone(tmp_path):
    program = """
        import cdktf
        from cloudres_cdktf import SourceFolder, TerraformAsset, TerraformHclModule

        app = cdktf.App(context={"cdktfRelativeModules": ["./files"], "cdktfStaticModuleAssetHash": "v1"})
        stack = cdktf.TerraformStack(app, "main")
        TerraformAsset(stack, "code", path="files", asset_hash="v1")
        TerraformHclModule(stack, "call", source="./files")
        SourceFolder(stack, "copies", path=".", include=["files"])
        app.synth()
    """
    write_files(tmp_path, {"cdktf.json": "{}", "files/kept.tf": "", "files/gone.tf": ""})
    run_app(tmp_path, program, env=CDKTF)
    (tmp_path / "files" / "gone.tf").unlink()
    run_app(tmp_path, program, env=CDKTF)

    assert [name for name in read_tree(stack_folder(tmp_path, "main")) if name.endswith(".tf")] == [
        "assets/__cdktf_module_asset_26CE565C/v1/kept.tf",
        "assets/code/v1/kept.tf",
        "files/kept.tf",
    ]


def test_stock_modules_and_assets_work_beside_ours(tmp_path):
    program = """
        import cdktf
        from cloudres_cdktf import App, Fn, TerraformHclModule, TerraformOutput, TerraformStack

        app = App()
        stack = TerraformStack(app, "main")
        ours = TerraformHclModule(stack, "ours", source="./m/a")
        theirs = cdktf.TerraformHclModule(stack, "theirs", source="./m/b")
        asset = cdktf.TerraformAsset(TerraformStack(app, "other"), "note", path="note")
        texts = [ours.get_string("text"), theirs.get_string("text"), Fn.file(asset.path)]
        TerraformOutput(stack, "all", value=texts)
        app.synth()
    """
    files = {
        "m/a/main.tf": MODULE + '\nmodule "c" { source = "../c" }',
        "m/b/main.tf": MODULE,
        "m/c/main.tf": "",
    }
    write_files(
        tmp_path, {**files, "note": "hello", "cdktf.json": '{"terraformModules": ["./m/a", "./m/b"]}'}
    )
    run_app(tmp_path, program, env=CDKTF)

    assert Terraform(stack_folder(tmp_path, "main")).apply() == {"all": ["hello"] * 3}
