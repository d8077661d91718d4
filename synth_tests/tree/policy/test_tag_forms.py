"""Tags in other forms than a map at the top, as Terraform hands them to a provider."""

import pytest

from cloudres_cdktf import Tags, TerraformVariable, Token
from cloudres_cdktf.runtime.bindings import bind
from synth_tests.support.standin import StandIn

pytestmark = pytest.mark.every_core

TEXT, MAP = {"type": "string", "optional": True}, {"type": ["map", "string"], "optional": True}
PAIR = {"key": TEXT, "value": TEXT}
SCHEMAS = {
    "aws_autoscaling_group": ({}, "tag", {**PAIR, "propagate_at_launch": {"type": "bool", "required": True}}),
    "aws_launch_template": ({"tags": MAP}, "tag_specifications", {"resource_type": TEXT, "tags": MAP}),
    "google_sql_database_instance": ({}, "settings", {"user_labels": MAP}),
    "awscc_s3_bucket": (
        {"tags": {"nested_type": {"attributes": PAIR, "nesting_mode": "list"}, "optional": True}},
        "unused",
        {},
    ),
}


@pytest.fixture
def applied(stack, terraform):
    """Makes resources of a type with these overrides, and gives by name what the provider got."""
    schemas = {
        type_: {
            "version": 0,
            "block": {
                "attributes": {"name": TEXT, **attributes},
                "block_types": {block: {"nesting_mode": "list", "block": {"attributes": inner}}},
            },
        }
        for type_, (attributes, block, inner) in SCHEMAS.items()
    }
    stack.add_override("terraform.required_providers.toy", {"source": "example/toy"})
    Tags.of(stack).add("team", "scope")
    Tags.of(stack).add("cost", TerraformVariable(stack, "cost", default="7").string_value)

    def apply(type_, **bodies):
        namespace = {"__name__": "bindings"}
        declared = {"format": 1, "kind": "resource", "type": type_, "class": "Made", "config": "MadeConfig"}
        declared["fields"] = [("tags", ("list", ("object", "Pair")), "optional")] * type_.startswith("awscc")
        declared["structs"] = {"Pair": [(name, "string", "optional") for name in PAIR]}
        bind(namespace, {**declared, "provider": {"name": "terraform", "source": "a/b"}})
        for name, body in bodies.items():
            made = namespace["__getattr__"]("Made")(stack, name)
            for key, value in {"provider": "toy", "name": name, **body}.items():
                made.add_override(key, value)
        with StandIn() as standin:
            provider = standin.serve("example/toy", "1.0.0", {"resource_schemas": schemas})
            terraform(env=standin.env()).apply()
        return {values["name"]: values for _, values in provider.applied}

    return apply


def entries(pairs):
    return sorted((pair["key"], pair["value"]) for pair in pairs)


SCOPES, WITH_OWN = [("cost", "7"), ("team", "scope")], [("cost", "7"), ("team", "own")]


def test_an_autoscaling_group_gets_blocks(stack, applied):
    own = {"key": "team", "value": "own", "propagate_at_launch": False}
    content = {**own, "key": "${it.key}", "value": "${it.value}"}
    got = applied(
        "aws_autoscaling_group",
        none={},
        own={"tag": [own]},
        keyed={"tag": [own | {"key": TerraformVariable(stack, "key", default="team").string_value}]},
        looped={"dynamic": {"tag": {"for_each": {"team": "own"}, "iterator": "it", "content": content}}},
    )
    assert {name: entries(values["tag"]) for name, values in got.items()} == {
        "none": SCOPES,
        **dict.fromkeys(("own", "keyed", "looped"), WITH_OWN),
    }
    assert all(
        tag["propagate_at_launch"] == (tag["value"] != "own") for it in got.values() for tag in it["tag"]
    )


def test_a_list_of_pairs_gets_more(stack, applied):
    own = [{"key": "team", "value": "own"}]
    unset = TerraformVariable(stack, "nothing", type="list(any)", default=Token.null_value())
    got = applied(
        "awscc_s3_bucket",
        none={},
        unset={"tags": unset.value},
        own={"tags": own},
        referred={"tags": TerraformVariable(stack, "pairs", default=own).value},
    )
    assert {name: entries(values["tags"]) for name, values in got.items()} == {
        **dict.fromkeys(("none", "unset"), SCOPES),
        **dict.fromkeys(("own", "referred"), WITH_OWN),
    }


def test_a_launch_template_passes_them_on(applied):
    content = {"resource_type": "${tag_specifications.value}"}
    got = applied(
        "aws_launch_template",
        own={"tag_specifications": [{"resource_type": "volume", "tags": {"team": "own"}}]},
        looped={"dynamic": {"tag_specifications": {"for_each": ["instance"], "content": content}}},
    )
    assert [values["tags"] for values in got.values()] == [dict(SCOPES)] * 2
    assert {
        name: [(each["resource_type"], each["tags"]) for each in values["tag_specifications"]]
        for name, values in got.items()
    } == {
        "own": [("volume", dict(WITH_OWN)), ("instance", dict(SCOPES))],
        "looped": [("instance", dict(SCOPES))],
    }


def test_a_sql_instance_has_them_in_its_settings(applied):
    got = applied("google_sql_database_instance", own={"settings": {"user_labels": {"team": "own"}}})
    assert got["own"]["settings"] == [{"user_labels": dict(WITH_OWN)}]
