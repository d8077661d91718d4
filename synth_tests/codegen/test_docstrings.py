import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cloudres_cdktf.codegen import HEADER, generate_module, generate_provider
from cloudres_cdktf.schema.dump import read_provider
from cloudres_cdktf.schema.model import Body
from synth_tests.codegen import shapes
from synth_tests.codegen.shapes import attribute, entry


def stub_of(description):
    resource = entry({"name": attribute("string", description=description)}, description=description)
    provider = shapes.provider("acme", {"resource_schemas": {"acme_vm": resource}})
    return dict(generate_provider(provider, constraint="1"))["vm.pyi"]


def docstrings(stub):
    """The text of every statement that is a string, and the code that is left without them."""
    tree, texts = ast.parse(stub.encode()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            texts.append(node.value.value)
            node.value.value = ""
    return [text for text in texts if isinstance(text, str)], ast.dump(tree)


PIECES = st.sampled_from(['"', '"""', "'", "\\", "\n", "\r", " ", "#", *shapes.HOSTILE_TEXTS])


@settings(max_examples=150)
@given(st.lists(PIECES | st.text(max_size=2), max_size=6).map("".join), st.booleans())
def test_no_description_changes_the_code(text, at_start):
    description = f"{text}x" if at_start else f"x{text}"
    stub = stub_of(description)
    texts, code = docstrings(stub)
    assert code == docstrings(stub_of("x"))[1]
    visible = [each for each in description if each.isprintable() and not each.isspace()]
    assert "".join(visible) in ["".join(each.split()) for each in texts]
    assert not any(line.startswith("#") for line in stub.splitlines()[1:])


def test_a_description_shows_on_the_keyword_and_the_property():
    texts, _ = docstrings(stub_of("The name.\nShort."))
    assert any(":param name: The name. Short." in text for text in texts)
    assert "The name.\n        Short.\n        " in texts


def test_a_block_has_the_same_descriptions_and_link_as_a_struct_and_as_a_dict():
    disk = {"nesting_mode": "list", **entry({"size": attribute("number", description="In GB.")})}
    resource = entry({})
    resource["block"]["block_types"] = {"disk": disk}
    schema = {"resource_schemas": {"acme_vm": resource}}
    provider = read_provider(schema, name="acme", source="example/acme", version="1.2.3")
    stub = ast.parse(dict(generate_provider(provider, constraint=""))["vm.pyi"])
    classes = {node.name: ast.unparse(node) for node in stub.body if isinstance(node, ast.ClassDef)}
    for name in ("VmDisk", "VmDiskDict"):
        assert "'In GB.'" in classes[name] and "example/acme/1.2.3/docs/resources/vm" in classes[name]


def test_flags_and_limits_are_described():
    texts, _ = docstrings(dict(generate_provider(shapes.provider(), constraint="1"))["blocks.pyi"])
    assert {"Deprecated.", "At most 3.", "Write-only: kept in neither plan nor state."} <= set(texts)


@pytest.mark.parametrize(
    ("source", "version", "file", "link"),
    [
        ("example/shapes", "1.2.3", "server.pyi", "example/shapes/1.2.3/docs/resources/server"),
        ("example/shapes", "", "data_shapes_server.pyi", "example/shapes/latest/docs/data-sources/server"),
        (
            "example/shapes-beta",
            "1.2.3",
            "shapes_server.pyi",
            "example/shapes-beta/1.2.3/docs/resources/server",
        ),
        ("registry.opentofu.org/example/shapes", "1.2.3", "provider.pyi", "example/shapes/1.2.3/docs"),
        ("registry.example.com/example/shapes", "1.2.3", "provider.pyi", None),
    ],
)
def test_a_public_provider_links_to_its_docs(source, version, file, link):
    provider = read_provider(shapes.SCHEMA, name="shapes", source=source, version=version)
    stub = dict(generate_provider(provider, constraint=""))[file]
    links = {word for word in stub.split() if word.startswith("https:")}
    assert links == ({f"https://registry.terraform.io/providers/{link}"} if link else set())


def test_a_public_module_links_to_its_docs():
    files = generate_module("ip", Body({}), {}, source="example/vpc/aws//modules/ip", version="5.1.0")
    assert (
        "https://registry.terraform.io/modules/example/vpc/aws/5.1.0/submodules/ip"
        in dict(files)["__init__.pyi"]
    )


def test_no_name_leaves_the_folder_or_shares_a_file():
    files = list(generate_provider(shapes.provider("hostile", shapes.HOSTILE_SCHEMA), constraint="1"))
    assert (
        len({name.casefold() for name, _ in files}) == 2 * len(shapes.HOSTILE_SCHEMA["resource_schemas"]) + 3
    )
    for name, text in files:
        stem, _, extension = name.partition(".")
        assert stem.isidentifier() and extension in ("py", "pyi") and len(name.encode()) < 220
        assert text.startswith(HEADER)
