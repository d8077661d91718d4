"""Which part of the package may import which."""

import ast
import sys
from collections import defaultdict

import pytest

from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT

PACKAGE = ROOT / "src" / "cloudres_cdktf"

# Each part imports only from the layers before its own.
WITHOUT_NODE = [
    {"errors", "files", "suggestions"},
    {"schema", "project", "config", "codegen", "terraform", "hcl"},
    {"fetch"},
    {"workflow"},
    {"adopt"},
    {"cli"},
]
WITH_NODE = [
    {"hosts"},
    {"expressions"},
    {"bindings", "tree", "runtime"},
    {"providers"},
    {"azure", "testing"},
]
# An app pays for what it imports on every synthesis, so it stops at this layer.
FOR_APPS = set().union(*WITHOUT_NODE[:2])
# Plain data that `cloudres import` reads.
NODE_FREE_MODULES = ["azure.importing", "bindings.rules"]

LIBRARY_USERS = {
    "cdktf": {"hosts"},
    "cdktn": {"hosts"},
    "jsii": set().union(*WITH_NODE),
    "constructs": set().union(*WITH_NODE),
    "click": {"cli"},
    "rich": {"cli"},
    # For Terraform, the user's app, and the formatter of written Python.
    "subprocess": {"terraform", "workflow", "adopt"},
}


def part_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


@pytest.fixture(scope="module")
def imports():
    """Each part's imports as dotted names, those inside functions included."""
    found = defaultdict(set)
    for file in PACKAGE.rglob("*.py"):
        names = found[part_of(file)]
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
    del found["__init__"]
    return found


def test_every_part_has_a_layer(imports):
    assert set(imports) == set().union(*WITHOUT_NODE, *WITH_NODE)


@pytest.mark.parametrize(
    ("layers", "base"), [(WITHOUT_NODE, set()), (WITH_NODE, FOR_APPS)], ids=["tools", "apps"]
)
def test_parts_import_only_from_earlier_layers(imports, layers, base):
    wrong = []
    for position, layer in enumerate(layers):
        for part in layer:
            allowed = base.union(layer, *layers[:position], NODE_FREE_MODULES if part == "adopt" else ())
            prefixes = tuple(f"cloudres_cdktf.{name}." for name in allowed)
            own = (name for name in imports[part] if name.startswith("cloudres_cdktf"))
            wrong += [f"{part} imports {name}" for name in own if not f"{name}.".startswith(prefixes)]
    assert wrong == []


@pytest.mark.parametrize("library", LIBRARY_USERS)
def test_libraries_stay_in_their_parts(imports, library):
    users = {part for part, names in imports.items() if any(name.split(".")[0] == library for name in names)}
    assert users <= LIBRARY_USERS[library]


def modules_after(code):
    return set(run([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]).stdout.split())


def test_the_tools_never_start_node():
    parts = set().union(*WITHOUT_NODE)
    files = [file for file in PACKAGE.rglob("*.py") if part_of(file) in parts and file.stem != "__main__"]
    names = [
        ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__") for file in files
    ]
    loaded = modules_after(
        "\n".join(f"import cloudres_cdktf.{name}" for name in [*names, *NODE_FREE_MODULES])
    )
    assert "cloudres_cdktf.cli" in loaded
    assert "jsii" not in loaded


def test_an_app_loads_one_module_for_a_resource_and_none_of_the_tools():
    loaded = modules_after(
        "from cloudres_cdktf import App, TerraformStack\n"
        "from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget"
    )
    assert {name for name in loaded if name.startswith("cloudres_cdktf.providers.")} == {
        "cloudres_cdktf.providers.google",
        "cloudres_cdktf.providers.google.clouddeploy_target",
    }
    assert not loaded & {"click", "rich", "cloudres_cdktf.codegen", "cloudres_cdktf.terraform"}
