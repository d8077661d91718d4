"""What CDKTF's generated bindings get wrong, on bindings that `cloudres get` wrote."""

import json
import textwrap

import pytest

from synth_tests.support.apps import read_stacks, run_app, stack_folder
from synth_tests.support.bindings import generated
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform

AWKWARD = [
    "lambda",
    "from",
    "self",
    "class",
    "not",
    "list",
    "bool",
    "int",
    "property",
    "scope",
    "node",
    "str",
]


def synthesize(folder, imports, body, path=()):
    """The JSON of a stack `main`, which `body` fills."""
    source = (
        f"from cloudres_cdktf import App, TerraformOutput, TerraformStack\n{textwrap.dedent(imports)}\n"
        f'app = App()\nstack = TerraformStack(app, "main")\n{textwrap.dedent(body)}\napp.synth()\n'
    )
    run_app(folder, source, path=path)
    return read_stacks(folder)["main"]


def validate(folder):
    Terraform(stack_folder(folder, "main")).validate()


def plan(project, schema):
    """The planned values by resource name, with a stand-in for acme/toy."""
    with StandIn() as standin:
        standin.serve("acme/toy", "1.0.0", schema)
        changes = Terraform(stack_folder(project.path, "main"), env=standin.env()).plan()["resource_changes"]
    return {change["name"]: change["change"]["after"] for change in changes}


def generate_toy(project, block):
    schema = {"provider": {"block": {}}, "resource_schemas": {"toy_thing": {"block": block}}}
    project.configure(["acme/toy@1.0.0"]).get(schema=project.dump(schema))
    return schema


TOY = "from imports.toy.provider import ToyProvider\nfrom imports.toy.thing import *"


@pytest.fixture(scope="module")
def google():
    return generated("google")


def test_google_keeps_dict_keys_map_keys_and_both_names_of_a_class(tmp_path, google):
    imports = """
        from imports.google.clouddeploy_target import ClouddeployTarget
        from imports.google.provider import GoogleProvider
        from imports.google.spanner_instance_config import SpannerInstanceConfig, SpannerInstanceConfigA
    """
    body = """
        GoogleProvider(stack, "google", default_labels={"my-team": "y", "camelCase": "z"})
        configs = [{"usages": ["RENDER"], "service_account": "x"}, {"usages": [], "serviceAccount": "y"}]
        ClouddeployTarget(
            stack, "a", name="a", location="l", execution_configs=configs, gke={"internalIp": True}
        )
        try:
            ClouddeployTarget(
                stack, "b", name="b", location="l", execution_configs=[{"usages": [], "servce_account": "x"}]
            )
        except TypeError as error:
            TerraformOutput(stack, "error", value=str(error))
        SpannerInstanceConfigA(stack, "old", display_name="old", replicas=[{"location": "l"}])
        SpannerInstanceConfig(stack, "natural", display_name="natural", replicas=[{"location": "l"}])
    """
    stack = synthesize(tmp_path, imports, body, [google])

    [target] = stack["resource"]["google_clouddeploy_target"].values()
    assert [config["service_account"] for config in target["execution_configs"]] == ["x", "y"]
    assert target["gke"] == {"internal_ip": True}
    assert all(word in stack["output"]["error"]["value"] for word in ("servce_account", "service_account"))
    assert stack["provider"]["google"] == [{"default_labels": {"my-team": "y", "camelCase": "z"}}]
    assert stack["resource"]["google_spanner_instance_config"].keys() == {"old", "natural"}
    validate(tmp_path)


def test_tls_bindings_apply(tmp_path, small_bindings):
    imports = "from imports.tls.private_key import PrivateKey\nfrom imports.tls.provider import TlsProvider"
    body = """
        TlsProvider(stack, "tls")
        TerraformOutput(stack, "key", value=PrivateKey(stack, "a", algorithm="ED25519").public_key_openssh)
    """
    synthesize(tmp_path, imports, body, [small_bindings])
    assert Terraform(stack_folder(tmp_path, "main")).apply()["key"].startswith("ssh-ed25519 ")


def test_any_value_and_any_nesting_reach_the_provider(project):
    pair = ["object", {"a": "string", "b": "number"}]
    types = {
        "anything": "dynamic",
        "rules": ["set", pair],
        "tables": ["map", ["map", "string"]],
        "groups": ["map", ["list", pair]],
        "grid": ["list", ["list", pair]],
    }
    attributes = {name: {"type": type_, "optional": True} for name, type_ in types.items()}
    schema = generate_toy(project, {"attributes": attributes})
    body = """
        ToyProvider(stack, "toy")
        Thing(
            stack, "all", anything=["x"], rules=[{"a": "x"}], tables={"T": {"k-1": "v"}},
            groups={"G": [ThingGroups(b=1)]}, grid=[[{"a": "x", "b": 2}]],
        )
        Thing(stack, "text", anything="x")
    """
    synthesize(project.path, TOY, body)

    planned = plan(project, schema)
    assert planned["text"]["anything"] == "x"
    assert planned["all"] == {
        "anything": ["x"],
        "rules": [{"a": "x", "b": None}],
        "tables": {"T": {"k-1": "v"}},
        "groups": {"G": [{"a": None, "b": 1}]},
        "grid": [[{"a": "x", "b": 2}]],
    }


def test_attributes_named_like_keywords_and_builtins_are_set_and_read(project):
    attributes = {name: {"type": "string", "optional": True} for name in AWKWARD}
    inner = {"nesting_mode": "single", "block": {"attributes": attributes}}
    schema = generate_toy(project, {"attributes": attributes, "block_types": {"inner": inner}})
    renamed = {"self": "self_attribute", "node": "node_attribute"}
    renamed |= {name: f"{name}_" for name in ("lambda", "from", "class", "not")}
    python = {name: renamed.get(name, name) for name in AWKWARD}

    def keywords(value):
        return ", ".join(f"{python[name]}={value(name)}" for name in AWKWARD)

    body = f"""
        ToyProvider(stack, "toy")
        a = Thing(stack, "a", {keywords(repr)}, inner=ThingInner({keywords(repr)}))
        b = Thing(stack, "b", {keywords(lambda name: f"a.inner.{python[name]}")})
        b.put_inner({keywords(lambda name: f"a.{python[name]}")})
    """
    synthesize(project.path, TOY, body)

    values = {name: name for name in AWKWARD}
    assert plan(project, schema) == dict.fromkeys("ab", values | {"inner": values})


@pytest.mark.compat
def test_aws_takes_partial_rules_nested_maps_and_the_untyped_dicts_of_cdktf(tmp_path):
    imports = """
        from imports.aws.bcmdataexports_export import BcmdataexportsExport
        from imports.aws.provider import AwsProvider
        from imports.aws.quicksight_template import QuicksightTemplate
        from imports.aws.s3_bucket import S3Bucket
        from imports.aws.s3_bucket_versioning import S3BucketVersioning, S3BucketVersioningA
        from imports.aws.security_group import SecurityGroup
        from imports.aws.wafv2_web_acl import Wafv2WebAcl, Wafv2WebAclRule
    """
    # CDKTF passes these trees through as they are, so they hold Terraform's JSON: a block of which there
    # is one may be in a list, and a repeatable one may stand alone.
    body = """
        AwsProvider(stack, "aws", region="eu-west-1")
        SecurityGroup(stack, "group", ingress=[{"from_port": 80, "to_port": 80, "protocol": "tcp"}])
        bucket = S3Bucket(stack, "bucket")
        for name, cls in (("old", S3BucketVersioningA), ("natural", S3BucketVersioning)):
            cls(stack, name, bucket=bucket.id, versioning_configuration={"status": "Enabled"})
        query = {"query_statement": "SELECT 1", "table_configurations": {"COST": {"TIME_GRAIN": "HOURLY"}}}
        BcmdataexportsExport(stack, "export", export=[{"name": "e", "data_query": [query]}])

        visibility = dict(cloudwatch_metrics_enabled=False, metric_name="m", sampled_requests_enabled=False)
        match = {
            "field_to_match": {"uri_path": {}},
            "positional_constraint": "STARTS_WITH",
            "search_string": "/admin",
            "text_transformation": {"priority": 0, "type": "NONE"},
        }
        abroad = {"not_statement": [{"statement": {"geo_match_statement": [{"country_codes": ["NL"]}]}}]}
        statement = {"and_statement": {"statement": [{"byte_match_statement": match}, abroad]}}
        rule = Wafv2WebAclRule(
            name="r", priority=1, action={"block": {}}, statement=statement, visibility_config=visibility
        )
        Wafv2WebAcl(
            stack, "acl", name="a", scope="REGIONAL", default_action={"allow": {}}, rule=[rule],
            visibility_config=visibility,
        )

        columns = [{"name": "c", "data_type": "STRING"}]
        data_set = {"placeholder": "p", "data_set_schema": {"column_schema_list": columns}}
        definition = {
            "data_set_configuration": data_set,
            "sheets": [{"sheet_id": "s", "title": "T"}],
        }
        for name, value in (("bare", definition), ("listed", [definition])):
            QuicksightTemplate(
                stack, name, name="t", template_id="t", version_description="v", definition=value
            )
    """
    resources = synthesize(tmp_path, imports, body, [generated("aws")])["resource"]

    [ingress] = resources["aws_security_group"]["group"]["ingress"]
    assert (ingress["from_port"], ingress["cidr_blocks"], ingress["self"]) == (80, None, None)
    assert '{"COST": {"TIME_GRAIN": "HOURLY"}}' in json.dumps(resources["aws_bcmdataexports_export"])
    [rule] = resources["aws_wafv2_web_acl"]["acl"]["rule"]
    match, abroad = rule["statement"]["and_statement"]["statement"]
    assert match["byte_match_statement"]["field_to_match"] == {"uri_path": {}}
    assert abroad == {"not_statement": {"statement": [{"geo_match_statement": {"country_codes": ["NL"]}}]}}
    templates = resources["aws_quicksight_template"]
    assert templates["bare"]["definition"] == templates["listed"]["definition"]
    assert templates["bare"]["definition"]["sheets"] == [{"sheet_id": "s", "title": "T"}]
    validate(tmp_path)
