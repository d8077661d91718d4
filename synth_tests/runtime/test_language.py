"""What Terraform gained after CDKTF, each on the real binary."""

import base64
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cloudres_cdktf import (
    App,
    DataResource,
    Fn,
    InputError,
    LocalBackend,
    Op,
    S3Backend,
    TerraformCheck,
    TerraformMoved,
    TerraformOutput,
    TerraformRemoved,
    TerraformStack,
    TerraformVariable,
)
from cloudres_cdktf.synth import synthesize_stack
from synth_tests.support.apps import read_stacks, run_app, stack_folder
from synth_tests.support.bindings import generated
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import program

SECRET = "correct-horse-battery"


def required_version(stack):
    return synthesize_stack(stack)["terraform"].get("required_version")


def plan_and_state(folder, tmp_path):
    """Applies a saved plan, and gives every byte that Terraform stored."""
    folder.plan()
    folder.run("apply", "-input=false", "test.tfplan")
    with zipfile.ZipFile(folder.folder / "test.tfplan") as plan:
        return b"".join(map(plan.read, plan.namelist())) + (tmp_path / "main.tfstate").read_bytes()


def test_an_ephemeral_secret_is_in_neither_state_nor_plan(stack, imported, terraform, tmp_path, binary):
    imported("random.provider.RandomProvider")(stack, "random")
    password = imported("random.ephemeral_random_password.EphemeralRandomPassword")(
        stack, "p", length=24, special=False
    )
    token = TerraformVariable(stack, "token", type="string", ephemeral=True)
    seen = tmp_path / "seen"
    command = {
        "type": "local-exec",
        "command": f'printf "%s %s" "$A" "$B" > "{seen}"',
        "environment": {"A": password.result, "B": token.string_value},
    }
    DataResource(stack, "use", provisioners=[command])
    assert required_version(stack) == ">= 1.10"
    folder = terraform(binary=binary, env={"TF_VAR_token": SECRET})
    stored = plan_and_state(folder, tmp_path)
    made, given = seen.read_text().split()
    assert (len(made), given) == (24, SECRET)
    assert made.encode() not in stored
    assert given.encode() not in stored


class Cluster(BaseHTTPRequestHandler):
    """As much of the Kubernetes API as creating one secret needs."""

    def do_POST(self):
        self.server.received = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def do_GET(self):
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "default"}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(secret).encode())


@pytest.mark.compat
def test_a_write_only_argument_reaches_the_provider_and_is_not_stored(tmp_path, binary):
    with HTTPServer(("127.0.0.1", 0), Cluster) as cluster:
        threading.Thread(target=cluster.serve_forever, daemon=True).start()
        source = f"""
            from cloudres_cdktf import App, LocalBackend, TerraformStack, TerraformVariable
            from imports.kubernetes.provider import KubernetesProvider
            from imports.kubernetes.secret_v1 import SecretV1

            app = App()
            stack = TerraformStack(app, "main")
            LocalBackend(stack, path={str(tmp_path / "main.tfstate")!r})
            KubernetesProvider(stack, "kubernetes", host="http://127.0.0.1:{cluster.server_port}")
            token = TerraformVariable(stack, "token", type="string", ephemeral=True).string_value
            SecretV1(stack, "s", metadata={{"name": "s"}}, data_wo={{"token": token}}, data_wo_revision=1)
            app.synth()
        """
        run_app(tmp_path, source, path=[generated("kubernetes")])
        folder = Terraform(stack_folder(tmp_path, "main"), binary=binary, env={"TF_VAR_token": SECRET})
        stored = plan_and_state(folder, tmp_path)
        cluster.shutdown()
    assert SECRET.encode() in cluster.received
    assert read_stacks(tmp_path)["main"]["terraform"]["required_version"] == ">= 1.11"
    assert SECRET.encode() not in stored
    assert base64.b64encode(SECRET.encode()) not in stored


def test_provider_functions_are_typed_and_run(stack, imported, evaluate, tmp_path, binary):
    local = imported("local.provider.LocalProvider")(stack, "local")
    time = imported("time.provider.TimeProvider")(stack, "time")
    with pytest.raises(InputError, match="provider::local::direxists: path: expected a string, got int"):
        local.functions.direxists(1)
    year = time.functions.rfc3339_parse("2024-02-29T00:00:00Z")["year"]
    values = [local.functions.direxists(str(tmp_path)), local.functions.direxists(path="${no}"), year + 1]
    assert evaluate(values, binary) == [True, False, 2025]
    assert required_version(stack) == ">= 1.8"


def test_fn_has_every_built_in_function():
    listed = json.loads(run([program("terraform"), "metadata", "functions", "-json"]).stdout)[
        "function_signatures"
    ]
    spelled = {"length": "length_of", "try": "try_"}
    assert [name for name in listed if "::" not in name and not hasattr(Fn, spelled.get(name, name))] == []


def test_the_newer_functions_run(stack, evaluate):
    template = TerraformVariable(stack, "template", default="Hi ${who}").string_value
    values = [
        Fn.templatestring(template, {"who": "you"}),
        Fn.issensitive(Fn.sensitive(1)),
        Fn.ephemeralasnull(1),
    ]
    assert evaluate([*values, Fn.convert(["1"], "list(number)")]) == ["Hi you", True, 1, [1]]
    assert required_version(stack) == ">= 1.15"


def test_removed_forgets_and_moved_renames_without_destroying(stack, imported, terraform, tmp_path, binary):
    imported("local.provider.LocalProvider")(stack, "local")
    imported("local.file.File")(stack, "file", filename=str(tmp_path / "kept"), content="x")
    DataResource(stack, "old")
    first = terraform(binary=binary)
    first.apply()
    (old,) = [resource for resource in first.state()["resources"] if resource["name"] == "old"]
    app = App(outdir=tmp_path / "next")
    later = TerraformStack(app, "main")
    LocalBackend(later, path=str(tmp_path / "main.tfstate"))
    imported("local.provider.LocalProvider")(later, "local")
    TerraformRemoved(later, "forget", from_="local_file.file")
    TerraformMoved(later, "rename", from_="terraform_data.old", to=DataResource(later, "new"))
    app.synth()
    folder = Terraform(tmp_path / "next/stacks/main", binary=binary)
    folder.apply()
    (new,) = folder.state()["resources"]
    assert (new["name"], new["instances"][0]["attributes"]["id"]) == (
        "new",
        old["instances"][0]["attributes"]["id"],
    )
    assert (tmp_path / "kept").exists()


def test_a_check_warns_and_holds_its_own_data_source(stack, imported, terraform, tmp_path, binary):
    (tmp_path / "health").write_text("down")
    imported("local.provider.LocalProvider")(stack, "local")
    check = TerraformCheck(stack, "health")
    file = imported("local.data_local_file.DataLocalFile")(check, "file", filename=str(tmp_path / "health"))
    check.add_assertion(condition=Op.eq(file.content, "up"), error_message=f"It is {file.content}.")
    assert "data" not in synthesize_stack(stack)
    assert "It is down." in terraform(binary=binary).init().run("apply", "-auto-approve", "-no-color").stdout


def test_every_validation_and_precondition_is_enforced(stack, terraform, binary):
    port = TerraformVariable(stack, "port", type="number")
    port.add_validation(condition=Op.gt(port.number_value, 1023), error_message="Too low.")
    port.add_validation({"condition": Op.eq(port.number_value % 2, 0), "error_message": "Not even."})
    rule = {"condition": Op.neq(port.number_value, 2000), "error_message": "Taken."}
    TerraformOutput(stack, "o", value=port.number_value, precondition=rule)
    folder = terraform(binary=binary).init()
    for value, message in {80: "Too low.", 2001: "Not even.", 2000: "Taken."}.items():
        assert message in folder.run("plan", "-no-color", f"-var=port={value}", check=False).stderr


def test_import_by_identity_is_read_by_terraform(stack, terraform):
    DataResource(stack, "x").import_from(identity={"id": "abc"})
    configuration = synthesize_stack(stack)
    assert configuration["import"] == [{"to": "terraform_data.x", "identity": {"id": "abc"}}]
    assert configuration["terraform"]["required_version"] == ">= 1.12"
    terraform().validate()


def test_a_features_minimum_joins_the_users_constraint(app):
    stack = TerraformStack(app, "s")
    S3Backend(stack, bucket="b", key="k", region="r", use_lockfile=True)
    stack.add_override("terraform.required_version", "< 2.0")
    assert synthesize_stack(stack)["terraform"] == {
        "backend": {"s3": {"bucket": "b", "key": "k", "region": "r", "use_lockfile": True}},
        "required_version": "< 2.0, >= 1.10",
    }
