import ast
import keyword
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cloudres_cdktf.codegen import ProviderBindings, generate_provider, package_name, read_declaration
from cloudres_cdktf.codegen.case import class_name, python_name
from cloudres_cdktf.codegen.members import RESERVED, name_members
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.schema.dump import read_block
from synth_tests.codegen import shapes
from synth_tests.codegen.shapes import LEAF, attribute, block, entry, nested_block


def members(*names, owner="resource"):
    body = read_block(block({name: attribute("string") for name in names}))
    return {member.field.name: member for member in name_members(body, owner)}


def bindings(name="acme", data=(), **resources):
    schema = {"resource_schemas": resources, "data_source_schemas": dict(data)}
    return ProviderBindings(shapes.provider(name, schema))


def with_block(name, inner=None):
    return entry((), {name: nested_block("list", inner or block(LEAF))})


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "ipv4_cidr": "ipv4_cidr",
        "s3_bucket": "s3_bucket",
        "s3control": "s3_control",
        "k8s": "k8_s",
        "address_1": "address1",
        "a_b_c": "a_bc",
        "size_gi_b": "size_gib",
        "lambda": "lambda_",
        "self": "self_attribute",
        "move_to": "move_to_attribute",
        "equals": "equal_to",
        "geth_details": "fetchh_details",
        "my-key": "my_key",
        "VPC_ID": "vpc_id",
        "instanceType": "instance_type",
        "café_é": "café_é",
        "1st": "tf1_st",
        "count": "count_attribute",
    }.items(),
)
def test_a_field_is_named_as_in_cdktf(name, expected):
    assert members(name)[name].name == expected


def test_affixes_go_on_before_the_change_of_case():
    found = members("lambda", "a_b", "é")
    assert (found["lambda"].input_name, found["lambda"].reset_name) == ("lambda_input", "reset_lambda")
    assert (found["a_b"].input_name, found["a_b"].reset_name) == ("a_b_input", "reset_ab")
    assert (found["é"].input_name, found["é"].reset_name) == ("é_input", "reset_é")


def test_a_sibling_keeps_its_name_and_the_affixed_one_gives_way():
    name = members("name", "name_input", "reset_name")["name"]
    assert (name.input_name, name.reset_name) == ("name_tf_input", "reset_tf_name")


def test_a_terraform_name_never_means_another_field():
    names = ("address1", "address_1", "ipv6_state", "ipv6state")
    assert {name: member.name for name, member in members(*names).items()} == {name: name for name in names}


@settings(max_examples=300)
@given(
    st.lists(
        st.text(max_size=4)
        | st.lists(st.sampled_from(["a", "B", "1", "_", "-", "input", "reset", "tf", "in", "é"])).map(
            "".join
        ),
        unique=True,
        max_size=8,
    )
)
def test_any_fields_get_distinct_identifiers(names):
    found = members(*names).values()
    python_names = [name for each in found for name in (each.name, each.input_name, each.reset_name)]
    assert len(set(python_names)) == len(python_names)
    for name in [*python_names, *map(class_name, names), *map(package_name, names)]:
        assert name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
        assert unicodedata.normalize("NFKC", name) == name
    assert not set(python_names) & {*RESERVED["resource"], *map(class_name, names)}
    assert all(each.name == each.field.name or each.name not in names for each in found)


@pytest.mark.parametrize(
    ("type_", "module", "name"),
    [
        ("acme_s3_bucket", "s3_bucket", "S3Bucket"),
        ("acme_s3control_bucket", "s3_control_bucket", "S3ControlBucket"),
        ("acme_string", "string_resource", "StringResource"),
        ("acme_provider", "provider_resource", "ProviderResource"),
        ("acme_index", "index_resource", "Index"),
        ("acme_lambda", "lambda_", "Lambda"),
        ("other_thing", "other_thing", "OtherThing"),
    ],
)
def test_a_resource_is_named_as_in_cdktf(type_, module, name):
    acme = bindings(**{type_: entry()})
    assert acme.module_name("resource", type_) == module
    assert acme.declaration("resource", type_).class_name == name


def test_each_kind_has_its_own_module_and_class():
    made_up = ProviderBindings(shapes.provider())
    kinds = [("data", "shapes_server"), ("ephemeral", "shapes_token"), ("provider", "shapes")]
    assert [(made_up.module_name(*key), made_up.declaration(*key).class_name) for key in kinds] == [
        ("data_shapes_server", "DataShapesServer"),
        ("ephemeral_shapes_token", "EphemeralShapesToken"),
        ("provider", "ShapesProvider"),
    ]
    assert package_name("google-beta") == python_name("google_beta") == "google_beta"


def test_a_name_taken_by_an_earlier_type_gains_an_a_and_the_natural_name_works_too():
    acme = bindings(acme_bucket=with_block("versioning"), acme_bucket_versioning=with_block("rule"))
    declaration = acme.declaration("resource", "acme_bucket_versioning")
    assert (declaration.class_name, declaration.config_name) == (
        "BucketVersioningA",
        "BucketVersioningAConfig",
    )
    assert declaration.struct_names == ["BucketVersioningRule"]
    assert declaration.aliases == {
        "BucketVersioning": "BucketVersioningA",
        "BucketVersioningConfig": "BucketVersioningAConfig",
    }


@pytest.mark.parametrize(("name", "struct"), [("config", "VmConfigA"), ("allowlist", "VmAllowlistStruct")])
def test_a_struct_keeps_clear_of_config_and_list_classes(name, struct):
    assert bindings(acme_vm=with_block(name)).declaration("resource", "acme_vm").struct_names == [struct]


def test_a_repeated_shape_is_declared_once_and_keeps_every_name():
    blocks = {
        side: nested_block(
            "list", block({side: attribute("bool")}, {"port": nested_block("list", block(LEAF))})
        )
        for side in ("egress", "ingress")
    }
    declaration = bindings(acme_wall=entry((), blocks)).declaration("resource", "acme_wall")
    assert declaration.struct_names == ["WallEgress", "WallIngress", "WallEgressPort"]
    assert declaration.aliases == {"WallIngressPort": "WallEgressPort"}


def test_a_tree_that_doubles_at_each_level_stays_small():
    def statement(depth):
        both = {key: nested_block("list", statement(depth - 1)) for key in ("all", "any")} if depth else {}
        return block(LEAF, both)

    acme = bindings(acme_acl=with_block("statement", statement(10)))
    declaration = acme.declaration("resource", "acme_acl")
    assert len(declaration.struct_names) == 21
    assert len(declaration.aliases) < 10


def test_a_subset_has_the_names_of_the_whole():
    whole = dict(generate_provider(shapes.provider(), constraint="1"))
    subset = dict(generate_provider(shapes.provider(), constraint="1", only=["*_server_[c]*", "server_disk"]))
    modules = {"provider", "server_config", "server_disk"}
    assert set(subset) == {"__init__.py", *(f"{name}.{end}" for name in modules for end in ("py", "pyi"))}
    assert '"class": "ServerDiskA"' in subset["server_disk.py"]
    assert all(whole[name] == text for name, text in subset.items() if name != "__init__.py")


def test_a_subset_brings_the_data_source_behind_get():
    assert "data_shapes_server.py" in dict(
        generate_provider(shapes.provider(), constraint="1", only=["server"])
    )


@pytest.mark.parametrize(
    ("resource", "data", "has_get"),
    [
        ({}, {"id": attribute("string", "required")}, True),
        ({}, {"id": attribute("number", "optional computed"), "name": attribute("string")}, True),
        ({}, {"id": attribute("string", "computed")}, False),
        ({}, {"id": attribute("string"), "name": attribute("string", "required")}, False),
        ({"get": attribute("bool")}, {"id": attribute("string")}, False),
    ],
)
def test_get_exists_where_an_id_alone_finds_the_object(resource, data, has_get):
    acme = bindings(acme_vm=entry(resource), data={"acme_vm": entry(data)})
    expected = ("data_acme_vm", "DataAcmeVm") if has_get else None
    assert acme.declaration("resource", "acme_vm").lookup == expected


def test_an_unknown_type_is_named_in_the_error():
    with pytest.raises(CloudresError, match="has no data type 'acme_vm'"):
        bindings(acme_vm=entry()).declaration("data", "acme_vm")


def test_collections_nested_past_the_limit_are_refused():
    def generate(depth):
        type_ = "string"
        for _ in range(depth):
            type_ = ["list", type_]
        return dict(bindings(acme_vm=entry({"grid": attribute(type_)})).files())

    assert all(ast.parse(text).body for text in generate(32).values())
    with pytest.raises(CloudresError, match=r"acme_vm: .*'grid' nests more than 32"):
        generate(33)


def test_a_generated_file_reads_back_however_it_was_saved(tmp_path):
    text = dict(generate_provider(shapes.provider("hostile", shapes.HOSTILE_SCHEMA), constraint="1"))[
        "names.py"
    ]
    path = tmp_path / "names.py"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert list(read_declaration(path).body.fields) == [*shapes.HOSTILE_NAMES, "one", "many"]


@pytest.mark.parametrize("text", ["", "class A: ...", "bind(", "bind(globals(), {})", "bind(globals(), f())"])
def test_another_file_is_not_read_as_bindings(tmp_path, text):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(CloudresError, match=r"mine\.py is not a module that cloudres generated"):
        read_declaration(tmp_path / "mine.py")
