"""`cloudres export`, judged by Terraform calling the module from somewhere else."""

import json
import shutil

import pytest

from cloudres_cdktf.workflow import WorkflowError, Workspace
from synth_tests.support.apps import cloudres, read_tree
from synth_tests.support.terraform import Terraform

APP = """\
from imports.local.data_local_file import DataLocalFile
from imports.random.pet import Pet
from imports.random.provider import RandomProvider
from imports.local.provider import LocalProvider

from cloudres_cdktf import (
    App, DataResource, Fn, SourceFolder, TerraformAsset, TerraformHclModule, TerraformOutput, TerraformStack,
    TerraformVariable, expression,
)

app = App()
network = DataResource(TerraformStack(app, "base"), "network")

stack = TerraformStack(app, "service")
RandomProvider(stack, "random")
LocalProvider(stack, "local")
other = RandomProvider(stack, "other", alias="other")
prefix = TerraformVariable(stack, "prefix", type="string", description="Starts each name.")
pet = Pet(stack, "pet", prefix=prefix.string_value, provider=other)
pet.import_from("known-pet", other)
motto = TerraformAsset(stack, "motto", path="motto é.txt")
site = TerraformAsset(stack, "site", path="site")
SourceFolder(stack, "files", path=".", include=["templates", "*.tfvars"])
label = TerraformHclModule(stack, "label", source="./modules/label")
values = {
    "pet": pet.prefix,
    "network": network.id,
    "in_a_call": Fn.file(motto.path),
    "as_a_value": DataLocalFile(stack, "page", filename=f"{site.path}/index.html").content,
    "template": Fn.templatefile("templates/hello.tftpl", {"name": "you"}),
    "from_the_root": expression('file("${path.root}/templates/hello.tftpl")'),
    "label": label.get("text"),
    "exact": [0.1, 2**70, "assets/site/logo.png"],
}
TerraformOutput(stack, "values", value=values)
TerraformOutput(TerraformStack(app, "reader"), "pet", value=pet.id)
app.synth()
"""

CALLER = """\
provider "random" {}
provider "random" {
  alias = "mine"
}
module "service" {
  source          = "./vendor/the service"
  providers       = { random = random, random.other = random.mine }
  prefix          = "team"
  base_network_id = "net-1"
}
output "values" {
  value = module.service.values
}
"""


def test_terraform_calls_the_module_after_the_project_is_gone(tmp_path, small_bindings, binary):
    project, caller = tmp_path / "project", tmp_path / "caller"
    files = {
        "cdktf.json": json.dumps({"app": "python main.py", "terraformModules": ["./modules/label"]}),
        "main.py": APP,
        "motto é.txt": "Be exact.",
        "site/index.html": "<p>",
        "templates/hello.tftpl": "Hello ${name}",
        "secret.tfvars": 'prefix = "hunter2"',
        "modules/label/main.tf": 'output "text" { value = file("${path.module}/text") }',
        "modules/label/text": "labelled",
    }
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    module = caller / "vendor" / "the service"
    env = {"PYTHONPATH": small_bindings, "TERRAFORM_BINARY_NAME": binary}
    notes = cloudres("export", "service", module, cwd=project, env=env).stderr
    assert "base_network_id stands for base/network.id" in notes
    assert "pass the provider random.other" in notes and "imports are left out: random_pet.pet" in notes
    shutil.rmtree(project)

    assert Terraform(caller, CALLER, binary=binary).apply()["values"] == {
        "pet": "team",
        "network": "net-1",
        "in_a_call": "Be exact.",
        "as_a_value": "<p>",
        "template": "Hello you",
        "from_the_root": "Hello ${name}",
        "label": "labelled",
        "exact": [0.1, 2**70, "assets/site/logo.png"],
    }
    Terraform(module, binary=binary).run("fmt", "-check", "-diff")
    written = read_tree(module)
    assert {name for name in written if "/" not in name} == {
        "main.tf",
        "variables.tf",
        "outputs.tf",
        "versions.tf",
    }
    assert b'">= 3.9.0, < 4.0.0"' in written["versions.tf"]
    for unwanted in (str(tmp_path), "backend", 'provider "', "cross-stack", "hunter2"):
        assert unwanted.encode() not in b"".join(written.values())


def test_providers_and_the_variables_that_only_they_use_are_left_to_the_caller(project, tmp_path):
    required = {"a": {"source": "acme/a", "version": "= 0.4"}, "b": {"source": "acme/b", "version": "~> 2.1"}}
    project.stack(
        "a",
        {"x": {"input": ["${var.size}", "../out.txt"]}},
        terraform={"required_providers": required, "required_version": ">= 1.5"},
        provider={"a": [{"token": "${var.token}", "key": "hunter2"}]},
        variable={"token": {"validation": {"condition": '${var.token != ""}'}}, "size": {}, "spare": {}},
    )
    exported = Workspace.open(project.folder).export("a", tmp_path / "module")
    assert exported.notes == (
        "The caller has to configure the provider a. The stack set key, token.",
        "The variable token is left out, with what used it.",
        "a/x: input has the relative path ../out.txt, which now starts in the caller's folder.",
    )
    files = {name: (exported.folder / name).read_text() for name in exported.files}
    assert files["variables.tf"] == 'variable "size" {}\n\nvariable "spare" {}\n'
    assert all(text in files["versions.tf"] for text in ('">= 0.4.0, < 1.0.0"', '"~> 2.1"', '">= 1.5"'))
    assert "hunter2" not in "".join(files.values())


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("PROJECT/out.txt", "is a folder on this machine"),
        ('${file("/srv/motto.txt")}', "it reads /srv/motto.txt"),
        ('${file("/${var.x}")}', "it reads /,"),
        ('${templatefile("../../../t/${var.x}.tftpl", {})}', "it reads ../../../t/"),
        ("${path.module}/../../../key.pem", "is outside the module"),
    ],
)
def test_a_path_that_would_not_go_along_is_refused_with_its_construct(project, tmp_path, value, message):
    project.stack("a", {"db/x": {"input": {"deep": [value.replace("PROJECT", str(project.folder))]}}})
    with pytest.raises(WorkflowError, match=f"Cannot export a/db/x: input: .*{message}"):
        Workspace.open(project.folder).export("a", tmp_path / "module")
    assert not (tmp_path / "module").exists()


def test_a_local_module_must_be_listed(project, tmp_path):
    project.stack("a", module={"m": {"source": "../../../modules/m"}})
    with pytest.raises(WorkflowError, match="List the module in terraformModules"):
        Workspace.open(project.folder).export("a", tmp_path / "module")


def test_nothing_is_overwritten_without_force_and_other_files_never(project):
    folder = project.stack("a", {"x": {}}).folder / "module"
    folder.mkdir()
    for name in ("versions.tf", "README.md"):
        (folder / name).write_text("mine")
    assert "versions.tf exists, so nothing was written" in project.fail("export", "a", "module")
    assert read_tree(folder) == {"README.md": b"mine", "versions.tf": b"mine"}
    project.run("export", "a", "module", "--force")
    assert (folder / "README.md").read_text() == "mine" and (folder / "versions.tf").read_text() == ""
    assert "is in the output folder" in project.fail("export", "a", "cdktf.out/stacks/a", "--force")


def test_what_only_a_provider_used_and_variable_files_in_assets_stay_behind(project, tmp_path):
    values = {"token": "hunter2", "header": "Bearer ${local.token}", "kept": "plain"}
    project.stack(
        "a",
        {"x": {"input": "${local.kept}"}},
        locals=values,
        provider={"tls": {"proxy": {"password": "${local.header}"}}},
    )
    project.run("synth")
    asset = project.folder / "cdktf.out/stacks/a/assets/site/0A/prod.tfvars"
    asset.parent.mkdir(parents=True)
    asset.write_text('key = "hunter2"')
    project.run("export", "a", tmp_path / "module", "--skip-synth")
    written = "".join(file.read_text() for file in (tmp_path / "module").rglob("*") if file.is_file())
    assert "plain" in written and "hunter2" not in written
