"""No file is lost when Terraform runs in the stack's folder: it is carried, or a note says so."""

import ast
import json
import shutil

import pytest

from synth_tests.adopt.convert.conversions import assert_same_plan, invoke, write_files
from synth_tests.support.apps import cloudres
from synth_tests.support.terraform import Terraform

READS = {
    "local": 'fileset(local.site, "**")',
    "chain": 'fileset("${local.deep}/b", "*")',
    "default": 'fileset(var.folder, "*")',
    "tfvars": 'fileset(var.given, "*")',
    "map": 'fileset(local.sites[var.stage].root, "*")',
    "lookup": 'fileset(lookup(local.sites, "absent", { root = "fallback" }).root, "*")',
    "loop": '[for name, site in local.sites : fileset(format("%s/%s", "loops", name), "*")]',
    "list": '[for folder in flatten([["one"], var.more]) : fileset(folder, "*")]',
    "fallback": "fileexists(local.settings) ? yamldecode(file(local.settings)) : { size = 0 }",
    "caught": 'try(file(join("/", ["keys", var.stage])), "none")',
    "outside": '[fileset(local.outside, "*"), [for f in ["f"] : fileexists("${var.outside}/${f}")]]',
    "absolute": '[abspath(local.site), abspath("${var.outside}/f"), file("${local.outside}/${"f"}")]',
    "top": '[fileset(path.module, "*.json"), fileset(".", "*.tf")]',
    "modules": "[module.site.files, module.each, module.outer.files]",
}
FOLDERS = ["public/css", "a/b", "default", "given", "dev-root", "fallback", "loops/dev", "one", "two"]
FILES = {
    **{f"infra/{folder}/f": folder for folder in (*FOLDERS, "www", "x", "y", "nested", "unused")},
    "common/f": "",
    "infra/keys/dev": "key",
    "infra/conf/settings": "size: 3",
    "infra/data.json": "{}",
    "infra/terraform.tfvars": 'given = "given"',
    "infra/modules/site/main.tf": """
        variable "content" {}
        output "files" { value = fileset(var.content, "*") }
        """,
    "infra/modules/outer/main.tf": """
        variable "options" {}
        module "inner" {
          source  = "../site"
          content = var.options.from
        }
        output "files" { value = module.inner.files }
        """,
    "infra/main.tf": """
        variable "folder" { default = "default" }
        variable "given" {}
        variable "stage" { default = "dev" }
        variable "more" { default = ["two"] }
        variable "outside" { default = "../common" }
        locals {
          site     = "public"
          first    = "a"
          deep     = local.first
          sites    = { dev = { root = "dev-root" } }
          settings = "conf/settings"
          outside  = "../common"
        }
        resource "terraform_data" "page" {
          for_each = fileset(local.site, "**")
          input    = filemd5("${local.site}/${each.value}")
        }
        module "site" {
          source  = "./modules/site"
          content = "www"
        }
        module "each" {
          source   = "./modules/site"
          for_each = toset(["x", "y"])
          content  = each.key
        }
        module "outer" {
          source  = "./modules/outer"
          options = { from = "nested", other = "unused" }
        }
        """
    + "".join(f'output "{name}" {{ value = {code} }}\n' for name, code in READS.items()),
}


def included_and_notes(project, files):
    result = invoke(write_files(project, files) / "infra", "--out", project / "main.py")
    assert result.exit_code == 0, result.stderr
    keywords = ast.walk(ast.parse((project / "main.py").read_bytes()))
    lists = [ast.literal_eval(node.value) for node in keywords if getattr(node, "arg", "") == "include"]
    return [pattern for listed in lists for pattern in listed], result.stderr


def test_paths_are_followed_through_locals_variables_collections_and_modules(project):
    planned = assert_same_plan(project, write_files(project, FILES) / "infra")

    assert list(planned["resources"]) == ['terraform_data.page["css/f"]']
    assert planned["outputs"]["fallback"]["after"] == {"size": 3}
    assert "[]" not in json.dumps([output["after"] for output in planned["outputs"].values()])
    assert not (project / "cdktf.out/stacks/main/unused").exists()


@pytest.mark.parametrize(
    ("hcl", "included", "note"),
    [
        ('variable "v" {}\nlocals { a = fileset(var.v, "*") }', ["*"], "the whole folder is copied"),
        ('locals { a = try(file(lower("D/F")), "") }', ["*"], "the whole folder is copied"),
        ('locals { a = file(lower("D/F")) }', [], "only Terraform knows this path"),
        ('variable "v" { default = "d" }\nlocals { a = fileset(var.v, "*") }', ["d/*"], "a variable gives"),
        ('locals { a = fileexists("not-yet") }', ["not-yet"], ""),
        ('locals {\n a = local.b\n b = fileset(local.a, "*")\n}', [], ""),
        ('locals { a = templatefile("d/template", {}) }', ["d/template"], "this template reads other files"),
        ('module "m" {\n source = "a/b/c"\n content = "d"\n}', ["d"], ""),
        ('module "m" {\n source = "a/b/c"\n content = "../app"\n}', ["../app"], ""),
        ('module "m" { source = "../app" }', ["../app"], ""),
        ('module "m" { source = "../reader" }', [], ""),
        ('module "m" { source = "../climber" }', ["../../../run.sh", "../climber"], ""),
        ('data "local_file" "a" { filename = "../app/main.tf" }', [], ""),
        (
            'resource "terraform_data" "a" {\n provisioner "local-exec" {\n'
            ' command = "${path.module}/../app/main.tf"\n}\n}',
            [],
            "",
        ),
        ('resource "terraform_data" "a" { input = "${path.module}/../app" }', ["../app"], ""),
        ('module "m" {\n source = "./lister"\n at = "../app"\n}', ["../app/*", "lister"], ""),
        (
            'locals { a = "fn" }\ndata "archive_file" "a" {\n'
            ' type = "zip"\n source_dir = local.a\n output_path = "a.zip"\n}',
            ["fn"],
            "the copy of this folder lacks fn/venv",
        ),
    ],
)
def test_what_cannot_be_followed_is_carried_or_noted(project, hcl, included, note):
    files = {
        "app/main.tf": 'output "a" { value = "${path.module}/run.sh" }',
        "reader/main.tf": 'output "a" { value = file("${path.module}/main.tf") }',
        "climber/main.tf": 'output "a" { value = "${path.module}/../../../run.sh" }',
        "infra/lister/main.tf": 'variable "at" {}\noutput "a" { value = fileset(var.at, "*") }',
        "infra/d/template": '${fileexists("d/f")}',
        "infra/fn/venv/pyvenv.cfg": "",
        "infra/main.tf": hcl,
    }
    found, notes = included_and_notes(project, files)

    assert found == included
    assert note in notes if note else "main.tf:" not in notes


def test_the_selected_workspace_stays_selected(project):
    hcl = 'resource "terraform_data" "a" { input = terraform.workspace }'
    original = Terraform(project / "infra", hcl)
    original.run("workspace", "new", "prod")
    original.apply()

    _, notes = included_and_notes(project, {})

    assert "pass --workspace prod" in notes
    cloudres("diff", "--detailed-exitcode", cwd=project)


def test_a_constant_variable_chooses_a_module(project):
    files = {
        "main.tf": """
            variable "size" {
              const   = true
              type    = string
              default = "small"
            }
            module "a" { source = "./${var.size}" }
            output "name" { value = module.a.name }
            """,
        "small/main.tf": 'output "name" { value = "small" }',
    }

    planned = assert_same_plan(project, write_files(project / "infra", files))

    assert planned["outputs"]["name"]["after"] == "small"
    assert "small" in cloudres("diff", cwd=project).stdout


def test_a_null_for_what_the_provider_computes_is_left_out(project):
    hcl = 'locals { v = null }\nresource "random_integer" "a" {\n min = 1\n max = 2\n result = %s\n}'

    assert_same_plan(project, write_files(project / "infra", {"main.tf": hcl % "local.v"}))
    assert "`result` and takes only null" in invoke(project / "infra").stderr
    refused = invoke(write_files(project / "infra", {"main.tf": hcl % "2"}))
    assert "main.tf:5: The provider computes `result`, so it cannot be set" in refused.stderr


def holding(value):
    return f'resource "terraform_data" "a" {{ triggers_replace = {value} }}\n'


def test_modules_at_any_depth_keep_the_paths_that_their_values_hold(project, tmp_path):
    as_json = {"resource": {"terraform_data": {"a": {"triggers_replace": {"at": "${path.module}/a"}}}}}
    as_json["variable"] = {"literal": {"default": "${"}}
    sources = {name: f"../../../../modules/{name}" for name in ("app", "json", "zipped", "absolute")}
    sources |= {"parent": "../", "linked": "./link/json"}
    files = {
        "modules/app/main.tf": holding('["${path.module}/run.sh", basename(abspath(path.module))]')
        + """
            module "inner" { source = "../inner" }
            data "local_file" "shared" { filename = "${path.module}/../shared.txt" }
            output "all" { value = [data.local_file.shared.content, module.inner.text] }
            """,
        "modules/inner/main.tf": 'output "text" { value = file("${path.module}/text") }',
        "modules/inner/text": "inner",
        "modules/shared.txt": "shared",
        "modules/json/main.tf.json": json.dumps(as_json),
        "modules/absolute/main.tf": "locals { here = path.module }\n"
        + holding("abspath(local.here) != null"),
        "modules/zipped/main.tf": holding("data.local_file.a[0].filename")
        + 'data "local_file" "a" {\n count = 1\n filename = "${path.module}/main.tf"\n}',
        "live/prod/eu/main.tf": holding("path.module"),
        "live/prod/eu/app/main.tf": holding('"${path.module}/../../../../modules/shared.txt"')
        + "".join(f'module "{name}" {{ source = "{source}" }}\n' for name, source in sources.items())
        + 'output "all" { value = module.app.all }',
    }
    source = write_files(project, files) / "live/prod/eu/app"
    (source / "link").symlink_to("../../../../modules")
    Terraform(source).apply()

    assert ".tf:" not in invoke(source, "--out", project / "main.py").stderr
    cloudres("diff", "--detailed-exitcode", "--save", "plans", cwd=project)
    shutil.rmtree(project / "cdktf.out")
    deployed = cloudres("deploy", "--plan", "plans", "--auto-approve", cwd=project)
    assert '["shared", "inner"]' in deployed.stdout
    (tmp_path / "far/away").mkdir(parents=True)
    moved = project.rename(tmp_path / "far/away/project")
    shutil.rmtree(moved / "cdktf.out")
    cloudres("diff", "--detailed-exitcode", cwd=moved)


def test_a_module_whose_values_hold_its_absolute_path_is_used_in_place(project):
    files = {"main.tf": 'module "a" { source = "./a" }', "a/main.tf": holding("abspath(path.module)")}

    assert_same_plan(project, write_files(project / "infra", files))


@pytest.mark.parametrize(
    ("value", "named", "fix"),
    [
        ("[path.module, abspath(path.module)]", "../app: abspath(path.module)", "Give the module a variable"),
        ("abspath(path.root)", "../app: abspath(path.root)", "Give the module a variable"),
        ("path.cwd", "../app: path.cwd", "Give the module a variable"),
        ("path.module", "../link: path.module", "name its own folder and not a link"),
    ],
)
def test_a_path_that_cannot_stay_the_same_is_refused(project, value, named, fix):
    files = {
        "infra/main.tf": f'module "a" {{ source = "../{"outer" if "link" in named else "app"}" }}',
        "outer/main.tf": 'module "a" { source = "../link" }',
        "app/main.tf": holding(value),
    }
    (write_files(project, files) / "link").symlink_to("app")

    refused = invoke(project / "infra", "--out", project / "main.py")

    assert f"module {named} would change the value of terraform_data.a.triggers_replace" in refused.stderr
    assert (refused.exit_code, fix in refused.stderr, (project / "main.py").exists()) == (1, True, False)


def test_the_name_of_a_folder_above_is_refused_where_its_copy_has_another(project):
    files = {
        "main.tf": holding("[path.module, basename(abspath(path.module))]"),
        "prod/main.tf": 'module "a" { source = "../" }',
    }

    refused = invoke(write_files(project / "infra", files) / "prod")

    assert "module ..: basename(abspath(path.module)) would change the value" in refused.stderr


def test_a_local_file_stays_where_it_was(project):
    hcl = """
        variable "text" { default = "first" }
        resource "local_file" "a" {
          for_each = toset(["top.txt", "out/inner.txt"])
          filename = each.key
          content  = var.text
        }
        """
    source = write_files(project / "infra", {"main.tf": hcl})
    Terraform(source).apply()
    included_and_notes(project, {})

    cloudres("diff", "--detailed-exitcode", cwd=project)
    cloudres("deploy", "--auto-approve", "--var", "text=second", cwd=project)
    assert [file.read_text() for file in source.rglob("*.txt")] == ["second"] * 2
    cloudres("destroy", "--auto-approve", cwd=project)
    assert not list(source.rglob("*.txt"))
