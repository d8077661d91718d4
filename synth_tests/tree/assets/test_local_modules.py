import json

import pytest

from cloudres_cdktf import App, InputError, TerraformHclModule, TerraformOutput, TerraformStack
from synth_tests.adopt.convert.conversions import write_files
from synth_tests.support.apps import read_tree, stack_folder
from synth_tests.support.terraform import Terraform

LEAF = """
resource "terraform_data" "place" { input = path.module }
output "text" { value = file("${path.module}/text") }
"""


def caller(source):
    return f'module "inner" {{ source = "{source}" }}\noutput "text" {{ value = module.inner.text }}\n'


def leaf(folder):
    return {f"{folder}/main.tf": LEAF, f"{folder}/text": folder}


def synthesize(project, listed, used=None, **context):
    """Gives the sources of the calls."""
    (project / "cdktf.json").write_text(json.dumps({"terraformModules": listed, "context": context}))
    app = App()
    stack = TerraformStack(app, "main")
    calls = [TerraformHclModule(stack, f"m{n}", source=source) for n, source in enumerate(used or listed)]
    TerraformOutput(stack, "texts", value=[call.get_string("text") for call in calls])
    app.synth()
    return [call.source for call in calls]


def test_a_listed_module_brings_the_modules_that_it_calls(project, binary):
    call = {
        "module": {"inner": {"source": "../../../outside"}},
        "output": {"text": {"value": "${module.inner.text}"}},
    }
    write_files(
        project,
        {
            "modules/a/main.tf": caller("./sub").replace("\n", "\r\n"),
            "modules/a/sub/main.tf": caller("../../common"),
            **leaf("modules/common"),
            "modules/b/main.tf.json": json.dumps(call),
            **leaf("../outside"),
            "vendor/real/main.tf": caller("../helper"),
            **leaf("vendor/helper"),
        },
    )
    (project / "modules" / "linked").symlink_to("../vendor/real")
    sources = synthesize(project, ["./modules/a", "./modules/b", "./modules/linked"])

    assert all(source.startswith("./assets/") for source in sources)
    assert Terraform(stack_folder(project, "main"), binary=binary).apply() == {
        "texts": ["modules/common", "../outside", "vendor/helper"]
    }


def test_a_module_keeps_its_path_when_another_needs_more_than_is_listed(project):
    write_files(project, {"modules/a/main.tf": caller("../../common"), **leaf("modules/b")})
    listed = ["./modules/a", "./modules/b"]
    (before,) = synthesize(project, listed, ["./modules/b"])
    write_files(project, leaf("common"))

    assert synthesize(project, listed)[1] == before


def test_modules_whose_names_start_alike_are_both_found(project):
    write_files(project, leaf("modules/net") | leaf("modules/net2"))
    synthesize(project, ["./modules/net", "./modules/net2"])

    assert Terraform(stack_folder(project, "main")).apply() == {"texts": ["modules/net", "modules/net2"]}


def test_modules_at_the_projects_top_move_only_when_they_change(project):
    write_files(project, leaf("net") | leaf("dbs"))
    before = synthesize(project, ["./net", "./dbs"])
    terraform = Terraform(stack_folder(project, "main"))
    terraform.apply()
    write_files(project, {"main.py": "# edited"})
    synthesize(project, ["./net", "./dbs"])

    assert [change["change"]["actions"] for change in terraform.plan()["resource_changes"]] == [["no-op"]] * 2
    write_files(project, {"net/text": "other"})
    assert synthesize(project, ["./net", "./dbs"]) != before


def test_a_static_hash_keeps_a_callers_path_when_its_files_change(project):
    write_files(project, {"modules/a/main.tf": caller("../common"), **leaf("modules/common")})
    before = synthesize(project, ["./modules/a"], cdktfStaticModuleAssetHash="fixed")
    write_files(project, {"modules/common/text": "other"})

    assert synthesize(project, ["./modules/a"], cdktfStaticModuleAssetHash="fixed") == before
    assert read_tree(stack_folder(project, "main") / before[0] / ".." / "common")["text"] == b"other"


def test_calls_in_a_circle_and_bad_syntax_are_left_to_terraform(project):
    write_files(project, {"m/a/main.tf": caller("../b"), "m/b/main.tf": caller("../a"), "m/c/main.tf": "{"})
    first, second = synthesize(project, ["./m/a", "./m/c"])

    assert (stack_folder(project, "main") / first / ".." / "b" / "main.tf").exists()
    assert (stack_folder(project, "main") / second / "main.tf").exists()


def test_a_listed_module_that_is_missing_is_named(project):
    write_files(project, leaf("a"))

    with pytest.raises(InputError, match=r"main.*: source: .*gone is in terraformModules"):
        synthesize(project, ["./a", "./gone"])


def test_a_module_that_is_the_project_leaves_its_secrets_behind(project):
    write_files(project, {"main.tf": LEAF, "text": "", ".env": "x", "prod.tfvars": "x", ".git/HEAD": "x"})
    (source,) = synthesize(project, ["./"])

    assert list(read_tree(stack_folder(project, "main") / source)) == ["cdktf.json", "main.tf", "text"]
