import json

import attrs
import pytest

from cloudres_cdktf.codegen import ProviderBindings
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform.requirements import Requirement
from cloudres_cdktf.terraform.schemas import load_schema
from scripts import generate_bindings, record_facts
from scripts.facts import Facts, facts_text, read_facts
from synth_tests.codegen import shapes

WHOLE = Facts("shapes", "example/shapes", "1.2.3", "~> 1.2", (), (), shapes.SCHEMA)


def without_descriptions(value):
    if not isinstance(value, dict):
        return value
    return {key: without_descriptions(item) for key, item in value.items() if key != "description"}


@pytest.fixture
def store(tmp_path):
    def store(facts=WHOLE, corrections=(), **saved_as):
        folder = tmp_path / facts.name
        folder.mkdir(exist_ok=True)
        (folder / "facts.json").write_text(facts_text(facts), **saved_as)
        (folder / "corrections.json").write_text(json.dumps(corrections), **saved_as)
        return folder

    return store


@pytest.mark.parametrize("saved_as", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_facts_give_back_the_dump_without_its_descriptions(store, saved_as):
    schema = {"action_schemas": {}, **without_descriptions(shapes.SCHEMA)}
    assert read_facts(store(**saved_as)) == attrs.evolve(WHOLE, schema=schema)


def test_each_field_is_one_line():
    assert '      "few": "set block max_items=3",\n      "few.note": "string optional",\n' in facts_text(
        WHOLE
    )


def test_a_recorded_subset_is_named_as_in_the_whole(store):
    subset = read_facts(store(record_facts.keep_only(attrs.evolve(WHOLE, only=("shapes_server_*",)))))
    assert list(subset.schema["resource_schemas"]) == ["shapes_server_config", "shapes_server_disk"]
    assert subset.taken == ("ServerConfig", "ServerDisk")
    bindings = ProviderBindings(subset.provider(), taken=subset.taken)
    assert bindings.declaration("resource", "shapes_server_disk").class_name == "ServerDiskA"


def test_corrections_add_change_and_remove_in_order(store):
    server = {"name": "string optional", "disk": None, "net": "set block", "net.ip": "string required"}
    corrections = [
        {"why": "1.3.0", "version": "1.3.0", "resource": {"shapes_server": server, "shapes_awkward": None}},
        {
            "resource": {
                "shapes_server": {"net.ip": "string optional"},
                "shapes_new": {"(itself)": "deprecated"},
            }
        },
    ]
    provider = read_facts(store(corrections=corrections)).provider()
    fields = provider.resources["shapes_server"].fields
    assert provider.version == "1.3.0"
    assert list(fields) == ["id", "name", "peer_id", "peer_ids", "net"]
    assert fields["name"].optional and fields["net"].type.innermost_body.fields["ip"].optional
    assert list(provider.resources)[:3] == ["shapes_attributes", "shapes_blocks", "shapes_new"]
    assert provider.resources["shapes_new"].deprecated


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ({"resources": {}}, "names resources, which the facts do not have"),
        ({"resource": {"shapes_server": {"nmae": None}}}, "names resource.shapes_server.nmae"),
        ({"provider": {"a.b": "string optional"}}, "the field a.b, but no a"),
        ({"provider": {"a": "strnig optional"}}, "a type that cannot be read: strnig"),
        ({"provider": {"a": "string optinal"}}, "an unknown flag: optinal"),
    ],
)
def test_a_mistaken_correction_is_named(store, correction, message):
    with pytest.raises(CloudresError, match=message):
        read_facts(store(corrections=[correction]))


@pytest.mark.parametrize("name", generate_bindings.shipped_names())
def test_shipped_bindings_are_what_make_bindings_writes(name):
    folder = generate_bindings.BINDINGS / name
    generated = (path for path in folder.glob("*.py*") if path.name != "_rules.py")
    committed = {path.name: path.read_text(encoding="utf-8") for path in generated}
    fresh = generate_bindings.shipped_files(name)
    stale = [file for file in committed.keys() | fresh.keys() if committed.get(file) != fresh.get(file)]
    assert not stale, "run `make bindings`"


def test_shipped_azure_types_are_what_make_bindings_writes():
    fresh = generate_bindings.shipped_azure_files()
    committed = {name: (generate_bindings.AZURE / name).read_text(encoding="utf-8") for name in fresh}
    assert "cloud_hsm_cluster.py" in fresh
    assert committed == fresh, "run `make bindings`"


def test_google_facts_are_what_the_real_provider_says():
    recorded = read_facts(record_facts.PROVIDERS / "google")
    schema = load_schema(Requirement(recorded.source, recorded.version))
    assert facts_text(record_facts.keep_only(attrs.evolve(recorded, schema=schema.raw))) == facts_text(
        recorded
    )
    assert len(recorded.schema["resource_schemas"]) == 13
