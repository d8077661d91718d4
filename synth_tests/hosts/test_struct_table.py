"""The table of structs against the jsii assemblies that the cores ship, read without starting them."""

import gzip
import importlib.util
import json
import re
import tarfile
from pathlib import Path

import pytest

from cloudres_cdktf.hosts.struct_table import STRUCT_NAMES, StructField, bases_of, fields_of, own_fields_of

PRIMITIVES = {"string": "str", "boolean": "bool", "number": "float", "any": "Any"}
COLLECTIONS = {"array": "list[{}]", "map": "dict[str,{}]"}


def structs_of(core):
    (tarball,) = Path(importlib.util.find_spec(core).origin).parent.glob("_jsii/*.tgz")
    with tarfile.open(tarball) as package:
        assembly = json.load(package.extractfile("package/.jsii"))
        if "filename" in assembly:
            packed = package.extractfile(f"package/{assembly['filename']}").read()
            assembly = json.loads(gzip.decompress(packed))
    types = assembly["types"].values()
    return {found["name"]: found for found in types if found.get("datatype") and "namespace" not in found}


def annotation(type):
    if "primitive" in type:
        return PRIMITIVES[type["primitive"]]
    if "collection" in type:
        return COLLECTIONS[type["collection"]["kind"]].format(annotation(type["collection"]["elementtype"]))
    if "union" in type:
        return "|".join(map(annotation, type["union"]["types"]))
    return type["fqn"].partition(".")[2]


def declared(struct):
    fields = []
    for field in struct.get("properties", []):
        key = re.sub("[A-Z]", r"_\g<0>", field["name"]).lower().replace("storeage", "storage")
        name = "from_" if key == "from" else key
        fields.append((name, StructField(annotation(field["type"]), not field.get("optional"), key)))
    return [base.partition(".")[2] for base in struct.get("interfaces", [])], fields


@pytest.mark.parametrize(("core", "lacks"), [("cdktf", {"use_lockfile"}), ("cdktn", set())])
def test_the_table_equals_the_cores_assembly(core, lacks):
    structs = structs_of(core)
    ours = {
        name: (bases_of(name), [field for field in own_fields_of(name).items() if field[0] not in lacks])
        for name in STRUCT_NAMES
    }
    # cdktn's structs for ephemeral resources serve only its own generated bindings.
    kept = {name: struct for name, struct in structs.items() if not re.search("Ephemeral|Swift", name)}
    assert ours == {name: declared(struct) for name, struct in kept.items()}


def test_a_struct_has_the_fields_of_its_bases_first():
    assert list(fields_of("DataTerraformRemoteStateLocalConfig")) == [
        "defaults",
        "workspace",
        "path",
        "workspace_dir",
    ]
