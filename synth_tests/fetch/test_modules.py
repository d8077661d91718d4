import json

import pytest

from cloudres_cdktf.config.project import ModuleEntry
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch.packages import module_package
from synth_tests.support.apps import read_tree, run_app, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform

GREETER = """
variable "who" {
  description = "Whom to greet."
  type = object({
    name    = string # A comment, with a } in it.
    title   = optional(string, "Dr")
    pets    = optional(list(object({ kind = string, legs = optional(number, 4) })), [])
  })
}

variable "times" {
  type    = number
  default = 1
}

variable "extra-Tags" {
  type    = map(string)
  default = {}
}

variable "lambda" {
  default = null
}

output "greeting" { value = "${var.who.title} ${var.who.name}" }
output "legs" { value = sum(concat([0], var.who.pets[*].legs)) * var.times }
output "kinds" { value = var.who.pets[*].kind }
output "tags" { value = var.extra-Tags }
output "any" { value = var.lambda }
"""

APP = """
from cloudres_cdktf import App, Fn, TerraformOutput, TerraformStack
from imports.my_greeter import MyGreeter, MyGreeterWho

app = App()
stack = TerraformStack(app, "main")
first = MyGreeter(
    stack,
    "first",
    who=MyGreeterWho(name="Ada", pets=[{"kind": "cat"}, {"kind": "hen", "legs": 2}]),
    extra_tags={"my-Team": "x"},
    lambda_=[1, {"a": None}],
)
second = MyGreeter(
    stack,
    "second",
    who={"name": first.greeting_output, "title": "Hello", "pets": [{"kind": first.kinds_output[1]}]},
    times=first.legs_output,
    extra_tags=first.tags_output,
)
outputs = {
    "text": f"{second.greeting_output}!",
    "number": second.legs_output + 1,
    "list": Fn.join("+", first.kinds_output),
    "map": second.tags_output["my-Team"],
    "any": first.any_output,
}
for name, value in outputs.items():
    TerraformOutput(stack, name, value=value)
app.synth()
"""
OUTPUTS = {"text": "Hello Dr Ada!", "number": 25, "list": "cat+hen", "map": "x", "any": [1, {"a": None}]}


def shape(type_):
    if type_.body:
        return {name + "?" * field.optional: shape(field.type) for name, field in type_.body.fields.items()}
    if type_.kind == "tuple":
        return [shape(item) for item in type_.items]
    return (type_.kind, shape(type_.element)) if type_.element else type_.kind


def inputs(project, package="m"):
    fields = project.declaration(f"{package}/__init__.py").body.fields
    return {name + "?" * field.optional: shape(field.type) for name, field in fields.items()}


def local_module(project, files):
    for name, text in files.items():
        project.write(f"m/{name}", text)
    project.configure(modules=["./m"]).get()
    return inputs(project)


def applied(project, binary="terraform"):
    run_app(project.path, APP)
    return Terraform(stack_folder(project.path, "main"), binary=binary).apply()


def test_a_local_module_applies_under_plain_python(project, binary):
    project.write("modules/my-greeter/main.tf", GREETER)
    project.configure(modules=["./modules/my-greeter"]).cli("get", env={"PATH": ""})
    assert applied(project, binary) == OUTPUTS


def test_inputs_take_null_and_what_terraform_converts(project):
    module = """
        variable "name" { type = string }
        variable "rule" { type = object({ port = string, weight = number, on = bool, note = string }) }
        variable "flag" { type = string }
        variable "maps" { type = list(map(string)) }
        output "all" { value = [var.name, var.rule, var.maps, var.flag] }
    """
    program = """
        from cloudres_cdktf import App, TerraformOutput, TerraformStack, Token
        from imports.m import M

        app = App()
        stack = TerraformStack(app, "main")
        rule = {"port": 80, "weight": "3", "on": "true", "note": None}
        maps = [{"from_port": 80, "self": True}]
        module = M(stack, "m", name=Token.null_value(), rule=rule, maps=maps, flag=True)
        TerraformOutput(stack, "all", value=module.all_output)
        app.synth()
    """
    local_module(project, {"main.tf": module})
    run_app(project.path, program)
    assert Terraform(stack_folder(project.path, "main")).apply()["all"] == [
        None,
        {"port": "80", "weight": 3, "on": True, "note": None},
        [{"from_port": "80", "self": "true"}],
        "true",
    ]


@pytest.mark.parametrize("folder", ["modules", "../elsewhere"])
def test_a_local_module_is_found_from_any_folder(project, folder):
    project.write("modules/my-greeter/main.tf", GREETER)
    project.configure(modules=["./modules/my-greeter"]).get()
    run_app(project.path / folder, APP, path=[project.path])
    assert Terraform(stack_folder(project.path / folder, "main")).apply() == OUTPUTS


def test_a_module_in_a_folder_of_a_git_repository_applies(project, tmp_path):
    repository = tmp_path / "modules.git"
    (repository / "my-greeter").mkdir(parents=True)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.test"]
    run([*git, "init"])
    for tag, text in (("v1", GREETER), ("v2", "")):
        (repository / "my-greeter/main.tf").write_text(text)
        run([*git, "add", "."])
        run([*git, "commit", "--no-gpg-sign", "-m", tag])
        run([*git, "tag", "--no-sign", tag])

    project.configure(modules=[f"git::{repository.as_uri()}//my-greeter?ref=v1"]).get()

    assert applied(project) == OUTPUTS


def test_a_registry_module_is_pinned_to_the_version_that_was_read(project, registry, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    registry.publish("1.1.0", {"main.tf": GREETER})
    registry.publish("2.0.0", {"main.tf": ""})
    project.configure(modules=[f"{registry.host}/acme/my-greeter/null@~> 1.0"]).get()
    registry.publish("1.2.0", {"main.tf": 'variable "new" {}'})
    (project.imports / "my_greeter/__init__.py").unlink()
    project.get()

    assert applied(project, binary) == OUTPUTS

    project.get(force=True)
    assert inputs(project, "my_greeter") == {"new": "dynamic"}
    assert project.declaration("my_greeter/__init__.py").module["version"] == "1.2.0"


def test_an_archive_and_a_registry_submodule_are_read(project, registry):
    registry.publish("1.0.0", {"main.tf": 'variable "top" {}', "modules/part/main.tf": 'variable "sub" {}'})
    archive = {"name": "from-archive", "source": f"http://{registry.host}/1.0.0.zip"}
    project.configure(modules=[archive, f"{registry.host}/acme/kit/null//modules/part"]).get()

    assert inputs(project, "from_archive") == {"top": "dynamic"}
    assert inputs(project, "part") == {"sub": "dynamic"}
    assert project.declaration("from_archive/__init__.py").class_name == "FromArchive"


def test_a_failed_download_is_one_message_without_the_password(project, registry):
    project.configure(modules=[f"http://me:hunter2@{registry.host}/absent.zip?token=hunter2"])
    result = project.cli("get", check=False)
    assert result.returncode == 1
    assert "could not fetch the module http://***@" in result.stderr
    assert "404" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr


def test_a_changed_local_module_is_generated_again(project):
    assert local_module(project, {"main.tf": 'variable "a" {}'}) == {"a": "dynamic"}
    assert local_module(project, {"main.tf": 'variable "b" {}'}) == {"b": "dynamic"}


TYPES = {
    "bool": "bool",
    "list": ("list", "dynamic"),
    "map": ("map", "dynamic"),
    "set(any)": ("set", "dynamic"),
    "map(list(set(number)))": ("map", ("list", ("set", "number"))),
    "tuple([string, list(bool)])": ["string", ("list", "bool")],
    "object({})": {},
    "map(object({ a : string, my-key = optional(object({ b = optional(any, {}) })) }))": (
        "map",
        {"a": "string", "my-key?": {"b?": "dynamic"}},
    ),
}


def test_types_are_the_same_from_hcl_and_json(project):
    names = {f"v{number}": type_ for number, type_ in enumerate(TYPES)}
    expected = {name: TYPES[type_] for name, type_ in names.items()}
    native = "".join(f'variable "{name}" {{\n  type = {type_}\n}}\n' for name, type_ in names.items())
    assert local_module(project, {"main.tf": native}) == expected
    Terraform(project.path / "m").validate()

    as_json = json.dumps({"variable": {name: {"type": type_} for name, type_ in names.items()}})
    assert local_module(project, {"main.tf": "", "main.tf.json": as_json}) == expected


def test_json_blocks_may_be_arrays_or_repeated(project):
    text = """{"//": "note", "variable": [{"a": [{"default": null}]}], "variable": {"b": {"//": "x"}},
               "output": {"o": {"value": 1}}}"""
    assert local_module(project, {"main.tf.json": text}) == {"a?": "dynamic", "b": "dynamic"}
    assert project.declaration("m/__init__.py").outputs == {"o_output": "o"}


def test_override_files_win_and_files_that_terraform_skips_are_skipped(project):
    files = {
        "a_override.tf": 'variable "a" {\n  default = 1\n}',
        "z.tf": 'variable "a" {\n  type = number\n}',
        **dict.fromkeys([".hidden.tf", "z.tf~", "z.tf.bak", "child/main.tf"], 'variable "skipped" {}'),
    }
    assert local_module(project, files) == {"a?": "number"}


def test_a_tofu_file_replaces_its_twin_only_for_opentofu(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    files = {"main.tf": 'variable "terraform" {}', "main.tofu": 'variable "tofu" {}'}
    assert local_module(project, files) == {binary: "dynamic"}


def test_a_module_saved_on_windows_gives_the_same_bindings(project):
    text = f'{GREETER}\nvariable "note" {{\n  description = <<-EOT\n    Caffè\n    latte\n  EOT\n}}\n'
    local_module(project, {"main.tf": text})
    expected = read_tree(project.imports / "m")
    local_module(project, {"main.tf": text.replace("\n", "\r\n").encode("utf-8-sig")})
    assert read_tree(project.imports / "m") == expected
    assert "Caffè" in expected["__init__.pyi"].decode()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "is not a folder"),
        ({"README.md": ""}, r"has no \.tf or \.tf\.json files"),
        ({"main.tf": '\nvariable "a" {'}, r"main\.tf:2"),
        (
            {"main.tf": 'variable "a" {\n  type = lisst(string)\n}'},
            r"main\.tf:2: `lisst\(string\)` is not a type",
        ),
        ({"main.tf": 'variable "a" {\n  type = optional(string)\n}'}, "is not a type"),
        ({"main.tf": f'variable "a" {{\n  type = {"list(" * 999}bool{")" * 999}\n}}'}, "nested more than"),
        ({"a.tf": 'variable "a" {}', "b.tf": 'variable "a" {}'}, "which the module already has"),
        ({"main.tf.json": '{"variable": 1}'}, "where Terraform expects an object"),
        ({"main.tf.json": "{"}, "is not valid JSON"),
    ],
)
def test_a_bad_module_is_refused_with_the_place(project, files, message):
    with pytest.raises(CloudresError, match=message):
        local_module(project, files)


@pytest.mark.parametrize("source", ["modules/net", ".\\modules\\net"])
def test_a_folder_that_terraform_would_take_for_an_address_is_refused(project, source):
    project.write("modules/net/main.tf", "")
    with pytest.raises(CloudresError, match=r'Write "\./modules/net"'):
        project.configure(modules=[source]).get()


@pytest.mark.parametrize(
    ("entry", "package"),
    [
        ("../common/my-greeter/", "my_greeter"),
        ("terraform-aws-modules/vpc/aws@5.1.0", "vpc"),
        ("terraform-aws-modules/lambda/aws", "lambda_"),
        ("terraform-aws-modules/vpc/aws//modules/vpc-endpoints@~> 5.0", "vpc_endpoints"),
        ("tf.example.test/acme/k8s-cluster/azurerm", "k8s_cluster"),
        ("github.com/acme/network", "network"),
        ("git@example.test:acme/network.git?ref=release/1", "network"),
        ("git::https://me:secret@example.test:8443/kit.git//modules/3-tier?ref=v1", "_3_tier"),
        ("s3::https://example.test/bucket/vpc.tar.gz", "vpc"),
        ({"name": "MyVpc", "source": "./vpc"}, "MyVpc"),
        ({"name": "acme/vpc", "source": "./vpc"}, "acme.vpc"),
    ],
)
def test_a_module_is_the_package_of_its_name(entry, package):
    assert module_package(ModuleEntry.parse(entry)) == package
