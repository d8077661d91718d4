"""HCL from whole apps: ours, and stock ones with prebuilt providers."""

import json
import textwrap

import pytest

from synth_tests.support.apps import cloudres, run_app, stack_folder
from synth_tests.support.formats import assert_formatted, outcome, planned_outputs
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import TOOLS, program

NO_TERRAFORM = {"TERRAFORM_BINARY_NAME": "not-needed"}

# What the core's own HCL writer breaks or changes.
BODY = r"""
import json

stack = TerraformStack(app, "main")
RandomProvider(stack, "random")
# Prebuilt providers pin a version that the mirror may lack.
stack.add_override("terraform.required_providers.random.version", ">= 3.7")
other = RandomProvider(stack, "other", alias="other")
name = TerraformVariable(stack, "name", type="string", default="world")
first = Pet(stack, "first")
pet = Pet(
    stack,
    "pet",
    provider=other,
    depends_on=[first],
    keepers={
        "json": json.dumps({"k": name.string_value}),
        "lines": "a\nb",
        "C:\\new": "C:\\new",
        "escaped": "$${a} %%{b}",
    },
)
TerraformOutput(stack, "keepers", value=pet.keepers_input)
"""
OVERRIDES = """
pet.add_override("lifecycle.precondition", [{"condition": '${var.name != ""}', "error_message": "Empty."}])
stack.add_override("terraform.required_version", ">= 1.7")
stack.add_override("removed", [{"from": "random_pet.gone", "lifecycle": {"destroy": False}}])
stack.add_override("check.named.assert", {"condition": '${var.name == ""}', "error_message": "Warns."})
stack.add_override("resource.time_sleep.nap", {"create_duration": "1s"})
"""
KEEPERS = {"json": '{"k": "world"}', "lines": "a\nb", "C:\\new": "C:\\new", "escaped": "${a} %{b}"}


def source(core, bindings, *, app="App()", more=""):
    return (
        f"from {core} import App, TerraformOutput, TerraformStack, TerraformVariable\n"
        f"from {bindings}.pet import Pet\n"
        f"from {bindings}.provider import RandomProvider\n"
        f"app = {app}\n{BODY}{textwrap.dedent(more)}\napp.synth()\n"
    )


def project(folder, program_text):
    (folder / "main.py").write_text(program_text, encoding="utf-8")
    settings = {"language": "python", "app": "python main.py", "projectId": "a", "sendCrashReports": "false"}
    (folder / "cdktf.json").write_text(json.dumps(settings))
    return stack_folder(folder, "main")


def configurations(folder):
    return sorted(file.name for pattern in ("*.tf", "*.tf.json") for file in folder.glob(pattern))


@pytest.mark.parametrize(
    ("core", "bindings", "json_file", "env"),
    [
        ("cloudres_cdktf", "imports.random", "main.tf.json", NO_TERRAFORM),
        ("cdktf", "cdktf_cdktf_provider_random", "cdk.tf.json", {}),
        pytest.param("cdktn", "cdktn_provider_random", "cdk.tf.json", {}, marks=pytest.mark.compat),
    ],
    ids=["ours", "cdktf", "cdktn"],
)
def test_any_app_switches_between_formats_that_plan_the_same(
    tmp_path, small_bindings, core, bindings, json_file, env
):
    folder = project(tmp_path, source(core, bindings, more=OVERRIDES))
    env = {**env, "PYTHONPATH": small_bindings}
    cloudres("synth", cwd=tmp_path, env=env)
    terraform = Terraform(folder)
    expected = outcome(terraform)
    assert planned_outputs(expected)["keepers"] == KEEPERS
    assert expected["warnings"] == ["Check block assertion failed"]

    cloudres("synth", "--hcl", cwd=tmp_path, env=env)
    assert configurations(folder) == ["main.tf"]
    assert outcome(terraform) == expected
    text = (folder / "main.tf").read_text(encoding="utf-8")
    assert_formatted(text)
    assert '# main/pet\nresource "random_pet" "pet" {\n  provider   = random.other\n' in text
    for line in ("depends_on = [random_pet.first]", 'required_version = ">= 1.7"', "from = random_pet.gone"):
        assert line in text

    cloudres("synth", cwd=tmp_path, env=env)
    assert configurations(folder) == [json_file]


@pytest.mark.parametrize(
    ("app", "env"), [("App(hcl_output=True)", {}), ("App()", {"SYNTH_HCL_OUTPUT": "true"})]
)
def test_our_app_writes_hcl_by_itself_and_the_schema_decides_an_override(tmp_path, small_bindings, app, env):
    more = """
        from cloudres_cdktf import NamedRemoteWorkspace, RemoteBackend
        from imports.tls.provider import TlsProvider

        TlsProvider(stack, "tls").add_override("proxy", {"from_env": True})
        RemoteBackend(stack, organization="example", workspaces=NamedRemoteWorkspace("one"))
    """
    program_text = source("cloudres_cdktf", "imports.random", app=app, more=more)
    run_app(tmp_path, program_text, path=[small_bindings], env={**env, **NO_TERRAFORM})
    folder = stack_folder(tmp_path, "main")
    assert configurations(folder) == ["main.tf"]
    text = (folder / "main.tf").read_text(encoding="utf-8")
    assert "  proxy {\n" in text
    assert "    workspaces {\n" in text
    assert Terraform(folder).diagnostics() == []


def test_a_stock_app_that_asks_for_hcl_gets_it_from_the_cli(tmp_path):
    folder = project(tmp_path, source("cdktf", "cdktf_cdktf_provider_random", app="App(hcl_output=True)"))
    cloudres("synth", "--hcl", cwd=tmp_path)
    assert configurations(folder) == ["main.tf"]
    assert planned_outputs(outcome(Terraform(folder)))["keepers"] == KEEPERS


TWO_STACKS = r"""
from cloudres_cdktf import (
    App, DataResource, Fn, TerraformHclModule, TerraformIterator, TerraformOutput, TerraformStack, literal
)

app = App(hcl_output=True)
first = TerraformStack(app, "first")
names = TerraformIterator.from_list(["a", "b"])
DataResource(first, "each", for_each=names, input={"name": names.value})
echo = TerraformHclModule(first, "echo", source="./échos dir", variables={"text": literal("${a}\r\n")})
second = TerraformStack(app, "second")
TerraformOutput(second, "shout", value=Fn.jsonencode({"C:\\new": Fn.upper(echo.get_string("text"))}))
app.synth()
"""


def test_the_other_commands_work_on_hcl(tmp_path):
    module = 'variable "text" {}\noutput "text" {\n  value = var.text\n}\n'
    Terraform(tmp_path / "échos dir", module)
    project(tmp_path, TWO_STACKS)
    cloudres("deploy", "*", "--auto-approve", "--outputs-file", "outputs.json", cwd=tmp_path)
    for name in ("first", "second"):
        assert configurations(stack_folder(tmp_path, name)) == ["cloudres_record.tf.json", "main.tf"]
    shout = json.loads((tmp_path / "outputs.json").read_bytes())["second"]["shout"]
    assert json.loads(shout) == {"C:\\new": "${A}\r\n"}


STOCK = r"""
from cdktf import App, Fn, TerraformStack, TerraformVariable
from cdktf_cdktf_provider_random.integer import Integer
from cdktf_cdktf_provider_random.provider import RandomProvider

from cloudres_cdktf import dynamic
from imports.archive.data_archive_file import DataArchiveFile
from imports.archive.provider import ArchiveProvider
from imports.random.shuffle import Shuffle
from imports.tls.provider import TlsProvider

app = App()
stack = TerraformStack(app, "main")
RandomProvider(stack, "random")
stack.add_override("terraform.required_providers.random.version", ">= 3.7")
ArchiveProvider(stack, "archive")
TlsProvider(stack, "tls", proxy={"from_env": False})
names = TerraformVariable(stack, "names", type="list(string)", default=["a", "b"])
prebuilt = Integer(stack, "prebuilt", min=1, max=2)
Shuffle(
    stack,
    "ours",
    input=['say "hi"', "C:\\new", "a\nb", f'"{Fn.element(names.list_value, 0)}"', "$${a}", "7"],
    keepers={"my-key": prebuilt.id, "a b": "[x]"},
    result_count=prebuilt.min,
    seed=f'a\\b "{Fn.join("-", names.list_value)}"\n',
)
static = [{"filename": "a", "content": "1\n"}, {"filename": "b", "content": '"2"'}]
each = dynamic(names.list_value, lambda name: {"filename": name, "content": f'"{name}"'})
for name, blocks in (("static", static), ("each", each)):
    DataArchiveFile(stack, name, type="zip", output_path=f"{name}.zip", source=blocks)
app.synth()
"""


def test_our_classes_give_the_cores_own_writer_exact_values(tmp_path, small_bindings):
    plans = {}
    for form, hcl in (("cdk.tf.json", "false"), ("cdk.tf", "true")):
        run_app(tmp_path / hcl, STOCK, path=[small_bindings], env={"SYNTH_HCL_OUTPUT": hcl})
        folder = stack_folder(tmp_path / hcl, "main")
        assert configurations(folder) == [form]
        plans[form] = outcome(Terraform(folder))
    assert plans["cdk.tf"] == plans["cdk.tf.json"]


@pytest.mark.compat
def test_the_real_cdktf_cli_gets_the_same_file(tmp_path, small_bindings):
    folder = project(tmp_path, source("cloudres_cdktf", "imports.random", more=OVERRIDES))
    env = {"PYTHONPATH": small_bindings, "HOME": tmp_path, "CDKTF_HOME": tmp_path}
    run([program(TOOLS / "cdktf-cli/node_modules/.bin/cdktf"), "synth", "--hcl"], cwd=tmp_path, env=env)
    assert configurations(folder) == ["main.tf"]
    theirs = (folder / "main.tf").read_bytes()
    cloudres("synth", "--hcl", cwd=tmp_path, env=env)
    assert (folder / "main.tf").read_bytes() == theirs


@pytest.mark.compat
def test_an_app_in_javascript_gets_hcl_too(tmp_path):
    (tmp_path / "main.js").write_text(
        """
        const { App, TerraformResource, TerraformStack } = require("cdktf");
        const app = new App({ skipValidation: true });
        const key = new TerraformResource(new TerraformStack(app, "main"), "request", {
          terraformResourceType: "tls_cert_request",
        });
        key.addOverride("private_key_pem", "a\\nb");
        key.addOverride("subject.common_name", "example.com");
        app.synth();
        """
    )
    (tmp_path / "cdktf.json").write_text('{"language": "typescript", "app": "node main.js"}')
    cloudres("synth", "--hcl", cwd=tmp_path, env={"NODE_PATH": TOOLS / "cdktf-cli" / "node_modules"})
    folder = stack_folder(tmp_path, "main")
    assert "  subject {\n" in (folder / "main.tf").read_text(encoding="utf-8")
    assert Terraform(folder).diagnostics() == []
