"""Other tests trust the stand-in, so these show that it serves a schema faithfully and can refuse."""

import json

import pytest

from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform

PORT = {"attributes": {"number": {"type": "number", "required": True}}}
THING = {
    "attributes": {
        "id": {"type": "string", "computed": True},
        "anything": {"type": "dynamic", "optional": True},
        "secret": {"type": "string", "optional": True, "sensitive": True, "write_only": True},
        "named_ports": {"nested_type": {**PORT, "nesting_mode": "map"}, "optional": True},
    },
    "block_types": {"port": {"nesting_mode": "set", "block": PORT, "max_items": 2}},
}
SCHEMA = {
    "resource_schemas": {"toy_thing": {"version": 0, "block": THING}},
    "ephemeral_resource_schemas": {"toy_port": {"version": 0, "block": PORT}},
}


@pytest.fixture
def toy(tmp_path, binary):
    with StandIn() as standin:
        provider = standin.serve("example/toy", "1.0.0", SCHEMA)
        required = {"terraform": {"required_providers": {"toy": {"source": "example/toy"}}}}
        (tmp_path / "providers.tf.json").write_text(json.dumps(required))
        yield provider, Terraform(tmp_path, binary=binary, env=standin.env())


def test_terraform_reads_back_the_schema_that_is_served(toy):
    _, terraform = toy
    dump = terraform.init().run("providers", "schema", "-json").stdout
    read = json.loads(dump, object_hook=lambda entry: {k: entry[k] for k in entry if k != "description_kind"})
    (schema,) = read["provider_schemas"].values()
    assert {section: schema[section] for section in SCHEMA} == SCHEMA


def test_a_value_of_the_wrong_type_is_refused(toy):
    _, terraform = toy
    terraform.write({"resource": {"toy_thing": {"a": {"port": [{"number": "eighty"}]}}}})
    assert [found["summary"] for found in terraform.diagnostics()] == ["Incorrect attribute value type"]


def test_values_arrive_exactly_and_a_second_plan_is_empty(toy):
    provider, terraform = toy
    values = {"anything": {"a": [2**70, None, "é"]}, "port": [{"number": 80}]}
    terraform.write({"resource": {"toy_thing": {"a": values | {"secret": "s"}}}})
    terraform.apply()
    assert provider.applied == [("toy_thing", values | {"id": "1001", "secret": None, "named_ports": None})]
    assert terraform.plan()["resource_changes"][0]["change"]["actions"] == ["no-op"]


def test_only_canned_objects_can_be_imported(toy):
    provider, terraform = toy
    terraform.write({"import": [{"to": "toy_thing.a", "id": "7"}]})
    missing = terraform.init().run("plan", "-no-color", "-generate-config-out=none.tf", check=False)
    assert "There is no toy_thing with the ID 7" in missing.stderr

    provider.objects["toy_thing", "7"] = {"id": "7", "port": [{"number": 443}]}
    terraform.plan("-generate-config-out=found.tf")
    assert "number = 443" in (terraform.folder / "found.tf").read_text()
