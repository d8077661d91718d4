"""A made-up provider with every shape that a schema can have, and names and text chosen to do harm."""

from cloudres_cdktf.codegen import generate_module, generate_provider
from cloudres_cdktf.schema.dump import read_block, read_provider
from cloudres_cdktf.schema.model import NUMBER, STRING, Body, Field, Type

AWKWARD_NAMES = [
    *("lambda", "from", "self", "class", "not", "with", "list", "bool", "int", "str", "dict", "property"),
    *("classmethod", "scope", "id", "node", "value", "config", "cls", "kwargs", "equals", "get_password"),
    *("fqn", "resolve", "to_string", "internal_value", "to_terraform", "alias"),
    *("name", "name_input", "reset_name", "address_1", "address1", "ipv6_state", "ipv6state", "s3control"),
]
HOSTILE_NAMES = [
    *("my-key", "my key", "1st", "é", "größe", "名前", "ﬁle", "file", "", "_", "__class__", "__init__", "_t"),
    *(
        "_b",
        "_typing",
        "None",
        "CamelCase",
        "camel_case",
        "UPPER",
        "a.b",
        "../up",
        "/abs",
        "a\nb",
        "a\\",
        "'",
    ),
    *(
        '"',
        '"""',
        '"; raise SystemExit #',
        "\0",
        "\u202e",
        "🙂",
        "scope_",
        "count",
        "ShapesNames",
        "TF_RESOURCE_TYPE",
    ),
]
HOSTILE_TEXTS = [
    '"""\nraise SystemExit("escaped")\n"""',
    "'''\nraise SystemExit('escaped')\n'''",
    'ends in a quote"',
    '"starts with one, and has five: """""',
    "ends in a backslash\\",
    '\\""" \\N{oops} \\x \\u12 C:\\new',
    "nul \0 escape \x1b form feed \f return \r separator \u2028 override \u202e surrogate \ud800",
    "first\n# mypy: ignore-errors\n# type: ignore\n# pyright: basic\n# coding: utf-7",
    "{braces} %s ${template} é 🙂",
]


def attribute(type_, flags="optional", **more):
    return {"type": type_, **dict.fromkeys(flags.split(), True), **more}


def nested(mode, attributes, flags="optional"):
    return {
        "nested_type": {"nesting_mode": mode, "attributes": attributes},
        **dict.fromkeys(flags.split(), True),
    }


def block(attributes=(), block_types=(), **more):
    parts = {"attributes": dict(attributes), "block_types": dict(block_types)}
    return {key: part for key, part in parts.items() if part} | more


def nested_block(mode, inner, **limits):
    return {"nesting_mode": mode, "block": inner, **limits}


def entry(*arguments, **more):
    return {"version": 0, "block": block(*arguments, **more)}


PAIR = ["object", {"key": "string", "size": "number"}]
TYPES = {
    "string": "string",
    "number": "number",
    "bool": "bool",
    "dynamic": "dynamic",
    "object": PAIR,
    "empty": ["object", {}],
    "tuple": ["tuple", ["string", "number", PAIR]],
}
TYPES |= {
    f"{kind}_of_{name}": [kind, type_] for kind in ("list", "set", "map") for name, type_ in TYPES.items()
}
TYPES |= {
    f"{outer}_of_{inner}_of_{name}": [outer, [inner, TYPES[name]]]
    for outer in ("list", "map")
    for inner in ("set", "map")
    for name in ("string", "object")
}
TYPES["deep"] = ["map", ["list", ["map", ["object", {"inner": ["list", ["list", PAIR]]}]]]]

LEAF = {
    "port": attribute("number", "required"),
    "note": attribute("string"),
    "uid": attribute("string", "computed"),
}
LOOKUP = {"id": attribute("number", "optional computed"), "name": attribute("string", "optional computed")}


def recursive(depth):
    inner = (
        {"all": nested_block("list", block((), {"rule": recursive(depth - 1)}), max_items=1)} if depth else {}
    )
    return nested_block("list", block(LEAF, inner))


def named(names):
    fields = {
        name: attribute("string", description=HOSTILE_TEXTS[index % len(HOSTILE_TEXTS)])
        for index, name in enumerate(names)
    }
    inner = block(fields, description=HOSTILE_TEXTS[0])
    blocks = {"one": nested_block("single", inner), "many": nested_block("list", inner)}
    return entry(fields, blocks, description=HOSTILE_TEXTS[1])


SCHEMA = {
    "provider": entry(
        {"token": attribute("string", "optional sensitive"), "labels": attribute(["map", "string"])},
        {"retry": nested_block("list", block(LEAF), max_items=1), "route": nested_block("list", block(LEAF))},
    ),
    "resource_schemas": {
        "shapes_attributes": entry(
            {f"in_{name}": attribute(type_) for name, type_ in TYPES.items()}
            | {f"out_{name}": attribute(type_, "computed") for name, type_ in TYPES.items()}
            | {f"nested_{mode}": nested(mode, LEAF) for mode in ("single", "list", "set", "map")}
        ),
        "shapes_awkward": named(AWKWARD_NAMES),
        "shapes_blocks": entry(
            {
                "old": attribute("string", "optional deprecated"),
                "secret": attribute("string", "optional write_only"),
            },
            {mode: nested_block(mode, block(LEAF)) for mode in ("single", "group", "list", "set", "map")}
            | {
                "one": nested_block("list", block(LEAF), max_items=1),
                "few": nested_block("set", block(LEAF), max_items=3),
                "flag": nested_block("list", block(), max_items=1),
                "rule": recursive(3),
            },
        ),
        "shapes_server": entry(
            {
                "id": attribute("string", "computed"),
                "name": attribute("string", "required"),
                "peer_id": attribute("number"),
                "peer_ids": attribute(["set", "number"]),
            },
            {"disk": nested_block("list", block(LEAF), max_items=1)},
        ),
        "shapes_server_config": entry(LEAF),
        "shapes_server_disk": entry(LEAF, deprecated=True),
    },
    "data_source_schemas": {"shapes_server": entry(LOOKUP)},
    "ephemeral_resource_schemas": {"shapes_token": entry(LEAF)},
    "resource_identity_schemas": {
        "shapes_server": {
            "version": 0,
            "attributes": {
                "name": attribute("string", "required_for_import"),
                "zone": attribute("string", "optional_for_import"),
            },
        }
    },
    "functions": {
        "parse": {"parameters": [{"name": "from", "type": "string"}], "return_type": PAIR},
        "total": {
            "parameters": [{"name": "self", "type": PAIR}, {"name": "names", "type": ["list", "string"]}],
            "variadic_parameter": {"name": "names", "type": "number"},
            "return_type": "number",
        },
    },
}

HOSTILE_SCHEMA = {
    "provider": named(AWKWARD_NAMES + HOSTILE_NAMES),
    "resource_schemas": {
        "hostile_names": named(HOSTILE_NAMES),
        "hostile_block_names": entry(
            {f"{name}!": attribute(["list", PAIR]) for name in HOSTILE_NAMES},
            {name: nested_block("single", block(LEAF)) for name in AWKWARD_NAMES + HOSTILE_NAMES},
        ),
    }
    | {f"hostile_{name}": entry(LEAF) for name in [*HOSTILE_NAMES, "provider", "index", "class", "x" * 300]},
    "functions": {
        name: {
            "description": text,
            "parameters": [{"name": name, "type": "string", "description": text}] * 2,
            "return_type": "bool",
        }
        for name, text in zip(HOSTILE_NAMES, HOSTILE_TEXTS * 9, strict=False)
    },
}

SUBNET = Body(
    {"cidr": Field("cidr", STRING, required=True), "my-size": Field("my-size", NUMBER, optional=True)}
)
MODULE_INPUTS = Body(
    {
        "name": Field("name", STRING, required=True, description=HOSTILE_TEXTS[0]),
        "subnets": Field("subnets", Type("map", Type("object", body=SUBNET)), optional=True),
        **read_block(block({name: attribute("string") for name in ("lambda", "1st", "id_output")})).fields,
    }
)


def provider(name="shapes", schema=SCHEMA):
    return read_provider(schema, name=name, source=f"example/{name}", version="1.2.3")


def write(folder, files):
    folder.mkdir(parents=True)
    for name, text in files:
        (folder / name).write_text(text, encoding="utf-8")


def write_package(folder):
    """Both providers and a module, as subpackages of `folder`."""
    write(folder, [("__init__.py", "")])
    write(folder / "shapes", generate_provider(provider(), constraint="1.2.3"))
    write(folder / "hostile", generate_provider(provider("hostile", HOSTILE_SCHEMA), constraint="1.2.3"))
    outputs = {"id": HOSTILE_TEXTS[2], "vpc-arn": ""}
    write(
        folder / "network", generate_module("network", MODULE_INPUTS, outputs, source="example/network/aws")
    )
