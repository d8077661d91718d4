"""What Terraform gained after CDKTF, each on the real binary."""

import base64
import json
import zipfile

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
from cloudres_cdktf.tree.synth.synthesis import synthesize_stack
from synth_tests.support.apps import read_stacks, run_app, stack_folder
from synth_tests.support.bindings import generated
from synth_tests.support.processes import run
from synth_tests.support.services import Bucket, Cluster, serving
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import program

pytestmark = pytest.mark.every_core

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


def kubernetes_app(tmp_path, cluster, body):
    source = f"""
        from cloudres_cdktf import App, LocalBackend, TerraformStack, TerraformVariable
        from imports.kubernetes.provider import KubernetesProvider
        from imports.kubernetes.secret_v1 import SecretV1

        app = App()
        stack = TerraformStack(app, "main")
        LocalBackend(stack, path={str(tmp_path / "main.tfstate")!r})
        KubernetesProvider(stack, "kubernetes", host="{cluster.url}")
        {body}
        app.synth()
    """
    run_app(tmp_path, source, path=[generated("kubernetes")])
    return read_stacks(tmp_path)["main"]["terraform"]["required_version"]


@pytest.mark.compat
def test_a_write_only_argument_reaches_the_provider_and_is_not_stored(tmp_path, binary):
    body = """
        token = TerraformVariable(stack, "token", type="string", ephemeral=True).string_value
        SecretV1(stack, "s", metadata={"name": "s"}, data_wo={"token": token}, data_wo_revision=1)
    """
    with serving(Cluster) as cluster:
        assert kubernetes_app(tmp_path, cluster, body) == ">= 1.11"
        folder = Terraform(stack_folder(tmp_path, "main"), binary=binary, env={"TF_VAR_token": SECRET})
        stored = plan_and_state(folder, tmp_path)
    assert SECRET.encode() in cluster.objects["/api/v1/namespaces/default/secrets"]
    assert SECRET.encode() not in stored
    assert base64.b64encode(SECRET.encode()) not in stored


@pytest.mark.compat
def test_an_object_is_imported_by_identity(tmp_path):
    body = """
        identity = {"api_version": "v1", "kind": "Secret", "name": "s", "namespace": "default"}
        SecretV1(stack, "s", metadata={"name": "s"}).import_from(identity=identity)
    """
    with serving(Cluster) as cluster:
        assert kubernetes_app(tmp_path, cluster, body) == ">= 1.12"
        (change,) = Terraform(stack_folder(tmp_path, "main")).plan()["resource_changes"]
    assert change["change"]["importing"]["identity"]["name"] == "s"
    assert change["change"]["before"]["id"] == "default/s"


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


def test_opentofus_own_functions_run(evaluate):
    values = [
        Fn.base64gunzip(Fn.base64gzip("a")),
        Fn.cidrcontains("10.0.0.0/8", "10.1.2.3"),
        Fn.urldecode("a%20b"),
    ]
    assert evaluate(values, "tofu") == ["a", True, "a b"]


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


def test_a_binary_that_lacks_a_feature_says_that_it_is_too_old(stack, terraform):
    DataResource(stack, "x").import_from(identity={"id": "abc"})
    result = terraform(binary="tofu").run("init", "-no-color", check=False)
    assert "Unsupported OpenTofu Core version" in result.stderr


def test_the_s3_backend_locks_with_a_file(app, terraform, binary):
    stack = TerraformStack(app, "s")
    DataResource(stack, "x")
    stack.add_override("terraform.required_version", "< 2.0")
    offline = ("skip_credentials_validation", "skip_requesting_account_id", "skip_metadata_api_check")
    with serving(Bucket) as bucket:
        S3Backend(
            stack,
            bucket="b",
            key="k",
            region="us-east-1",
            use_lockfile=True,
            access_key="dummy",
            secret_key="dummy",
            endpoints={"s3": bucket.url, "sts": bucket.url, "iam": bucket.url},
            use_path_style=True,
            **dict.fromkeys(offline, True),
        )
        assert required_version(stack) == "< 2.0, >= 1.10"
        terraform("s", binary).apply()
    assert list(bucket.objects) == ["/b/k"]
    assert bucket.deleted == ["/b/k.tflock"]
