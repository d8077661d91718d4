import json
import shutil
import sys
from pathlib import Path

import pytest

from synth_tests.support.all_fields import LARGE_PROVIDERS, AllFields
from synth_tests.support.all_fields.values import SECTIONS, differences
from synth_tests.support.bindings import generated
from synth_tests.support.processes import run
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import TOOLS

pytestmark = pytest.mark.compat

# Names that are keywords, builtins or CDKTF's exceptions, and the deepest trees.
AWKWARD_MODULES = {
    "google": "provider apigee_organization apphub_application composer_environment spanner_instance_config",
    "aws": """provider arcregionswitch_plan bcmdataexports_export bedrockagent_flow budgets_budget
        cloudsearch_domain quicksight_analysis s3_bucket s3_bucket_versioning security_group
        securityhub_configuration_policy wafv2_web_acl_rule""",
    "azurerm": "provider api_management_api application_gateway storage_account_local_user virtual_machine",
    "kubernetes": "provider data_kubernetes_nodes deployment_v1 manifest network_policy",
}
TYPED_PROGRAM = """
from cloudres_cdktf import App, TerraformStack
from imports.aws.s3_bucket import S3Bucket
from imports.aws.security_group import SecurityGroup, SecurityGroupIngress
from imports.aws.wafv2_web_acl_rule import Wafv2WebAclRule
from imports.google.spanner_instance_config import SpannerInstanceConfig, SpannerInstanceConfigA
from imports.kubernetes.manifest import Manifest

stack = TerraformStack(App(), "main")
bucket = S3Bucket(stack, "a", tags={"k": "v"})
own = SecurityGroupIngress(self_attribute=True)
SecurityGroup(stack, "b", name=bucket.arn, ingress=[own, {"to_port": 1}])
config: SpannerInstanceConfigA = SpannerInstanceConfig(stack, "c", display_name="c", replicas=[{}])
Manifest(stack, "d", manifest={"kind": ["any", 1]})
rule = Wafv2WebAclRule(stack, "e", name="e", priority=1, web_acl_arn="x")
rule.put_statement([{"not_statement": [{"statement": [{"asn_match_statement": [{"asn_list": [1]}]}]}]}])
rule.put_statement([{"not_statement": [{"statement": [{"asn_match_statement": [{"as": 1}]}]}]}])  # wrong
S3Bucket(stack, "f", bucket_nam="x")  # wrong
"""


@pytest.mark.parametrize("name", LARGE_PROVIDERS)
def test_every_field_of_every_type_reaches_the_provider_as_given(tmp_path, name):
    filled = AllFields(name)
    with StandIn() as standin:
        provider = standin.serve(filled.source, filled.version, filled.schema)
        terraform = Terraform(tmp_path, filled.stacks["resource"], env=standin.env())
        if "ephemeral" in filled.stacks:
            Terraform(tmp_path / "ephemeral", filled.stacks["ephemeral"], env=standin.env()).validate()
        (tmp_path / "data.tf.json").write_text(json.dumps({"data": filled.stacks["data"]["data"]}))
        plan = terraform.plan()

    found = {
        "resource": {change["type"]: change["change"]["after"] for change in plan["resource_changes"]},
        "data": {
            read["type"]: read["values"] for read in plan["prior_state"]["values"]["root_module"]["resources"]
        },
    }
    wrong = list(
        differences(
            filled.values["provider"], provider.configured[-1], filled.schema["provider"]["block"], name
        )
    )
    for kind, by_type in found.items():
        schemas = filled.schema[SECTIONS[kind]]
        assert by_type.keys() == schemas.keys()
        for type_, values in by_type.items():
            wrong += differences(filled.values[kind][type_], values, schemas[type_]["block"], type_)
    assert wrong == []


def test_google_has_every_name_of_cdktfs_own_bindings():
    [oracle] = TOOLS.glob("oracle/lib/*/site-packages/cdktf_cdktf_provider_google")
    script = Path(__file__).with_name("oracle_names.py")

    result = run([sys.executable, script, oracle, "imports.google"], env={"PYTHONPATH": generated("google")})

    report = json.loads(result.stdout)
    assert report["missing"] == []
    assert (report["compared"]["modules"], report["compared"]["classes"]) == (1215, 14938)
    assert min(report["compared"]["keywords"], report["compared"]["members"]) > 46_000


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_awkward_modules_pass_type_checks_and_mistakes_do_not(tmp_path, checker):
    for provider, modules in AWKWARD_MODULES.items():
        source, package = generated(provider) / "imports" / provider, tmp_path / "imports" / provider
        package.mkdir(parents=True)
        (package / "__init__.pyi").touch()
        for module in modules.split():
            for stub in [source / f"{module}.pyi", *source.glob(f"data_{provider}_{module}.pyi")]:
                shutil.copy(stub, package)
    (tmp_path / "imports/__init__.pyi").touch()
    (tmp_path / "main.py").write_text(TYPED_PROGRAM)

    if checker == "mypy":
        # If mypy can unfold the wafv2 tree to word an error, it takes all the memory there is.
        limited = ["sh", "-c", 'ulimit -v 3000000; exec "$@"', "sh", sys.executable]
        result = run([*limited, "-m", "mypy", "--strict", "-O", "json", "."], cwd=tmp_path, check=False)
        errors = [json.loads(line) for line in result.stdout.splitlines()]
        places = {(error["file"], error["line"]) for error in errors if error["severity"] == "error"}
    else:
        command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable, "."]
        result = run(command, cwd=tmp_path, check=False)
        errors = [
            each for each in json.loads(result.stdout)["generalDiagnostics"] if each["severity"] == "error"
        ]
        places = {(Path(error["file"]).name, error["range"]["start"]["line"] + 1) for error in errors}

    lines = enumerate(TYPED_PROGRAM.splitlines(), 1)
    assert places == {("main.py", number) for number, line in lines if line.endswith("# wrong")}, errors[:10]
