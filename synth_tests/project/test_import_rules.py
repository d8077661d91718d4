"""Which module may import which, and that each class has a name of its own."""

import ast
import graphlib
import sys
from collections import defaultdict

import grimp
import pytest

from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT

PACKAGE = "cloudres_cdktf"

# A module belongs to the part with the longest name that it is, or is inside. It may import from its own
# part and from those before it. Apps and tools both build on the shared parts, and not on each other.
SHARED = ["errors", "common", "schema", "hcl_syntax", "config", "terraform", "hcl"]
TOOLS = ["codegen", "fetch", "catalog", "workflow", "adopt", "cli"]
APPS = ["hosts", "expressions", "guard", "bindings", "tree", "bundling", "computing", "lookups"]
APPS += ["runtime", "providers", "azure"]
ON_BOTH = ["testing"]

FOLDERS = {
    "workflow": "model secrets plans state app engine views actions workspace",
    "tree": "base elements policy synth",
    "adopt.convert": "source expressions files write",
}

LIBRARY_USERS = {
    **dict.fromkeys(("jsii", "constructs", "cdktf", "cdktn"), ("hosts.jsii",)),
    **dict.fromkeys(("click", "rich"), ("cli",)),
    # For Terraform, the user's app, uv, and the formatter of written Python.
    "subprocess": ("common.interruption", "terraform", "workflow", "adopt", "bundling.wheels"),
}


@pytest.fixture(scope="module")
def imports():
    """What each module imports at run time, inside functions too. The package's own modules lose its name."""
    graph = grimp.build_graph(
        PACKAGE, cache_dir=None, exclude_type_checking_imports=True, include_external_packages=True
    )
    prefix = f"{PACKAGE}."
    return {
        module.removeprefix(prefix): {
            name.removeprefix(prefix) for name in graph.find_modules_directly_imported_by(module)
        }
        for module in graph.find_descendants(PACKAGE) | {PACKAGE}
    }


def part_of(module, parts=(*SHARED, *TOOLS, *APPS, *ON_BOTH)):
    # The package itself gives the names of the tree.
    if module in (PACKAGE, "__main__"):
        return "runtime" if "runtime" in parts else None
    return max((part for part in parts if f"{module}.".startswith(f"{part}.")), key=len, default=None)


def test_every_module_is_in_a_part_and_every_part_has_one(imports):
    assert set(map(part_of, imports)) == {*SHARED, *TOOLS, *APPS, *ON_BOTH}


@pytest.mark.parametrize("order", [SHARED + TOOLS, SHARED + APPS], ids=["tools", "apps"])
def test_modules_import_only_from_earlier_parts(imports, order):
    wrong = [
        f"{module} imports {name}"
        for module, names in imports.items()
        if part_of(module) in order
        for name in names & imports.keys()
        if part_of(name) not in order[: order.index(part_of(module)) + 1]
    ]
    assert not wrong, "\n".join(sorted(wrong))


@pytest.mark.parametrize("package", FOLDERS)
def test_folders_import_only_from_earlier_ones(imports, package):
    order = [f"{package}.{folder}" for folder in FOLDERS[package].split()]
    ranks = {module: order.index(part) for module in imports if (part := part_of(module, order))}
    assert set(ranks.values()) == set(range(len(order)))
    assert not [(a, b) for a in ranks for b in imports[a] if ranks.get(b, -1) > ranks[a]]


def test_the_cli_calls_only_the_public_workflow(imports):
    used = {name for module in imports if part_of(module) == "cli" for name in imports[module]}
    assert not {
        name for name in used if name.startswith("workflow.") and not part_of(name, ["workflow.views"])
    }


def test_only_the_workspace_reads_this_processs_variables():
    files = [*(ROOT / "src" / PACKAGE / "workflow").rglob("*.py")]
    assert [file.name for file in files if "os.environ" in file.read_text()] == ["workspace.py"]


def test_there_is_no_import_cycle(imports):
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


@pytest.mark.parametrize("library", LIBRARY_USERS)
def test_libraries_stay_in_their_parts(imports, library):
    users = [module for module, names in imports.items() if library in names]
    wrong = sorted(module for module in users if not part_of(module, LIBRARY_USERS[library]))
    assert not wrong, f"{library} is imported by {', '.join(wrong)}"


def test_no_two_classes_share_a_name():
    """Generated bindings declare their classes as data, so they do not count."""
    homes = defaultdict(list)
    for file in sorted((ROOT / "src").rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(file.relative_to(ROOT / "src" / PACKAGE).as_posix())
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def modules_after(code):
    return set(run([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]).stdout.split())


def test_the_tools_never_start_a_core(imports):
    names = [name for name in imports if part_of(name) in SHARED + TOOLS and name != "cli.__main__"]
    loaded = modules_after("\n".join(f"import {PACKAGE}.{name}" for name in names))
    assert f"{PACKAGE}.cli" in loaded
    assert not loaded & {"jsii", f"{PACKAGE}.tree"}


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


def test_the_synth_command_loads_nothing_that_runs_terraform_or_shows_its_plans():
    loaded = modules_after(f"import {PACKAGE}.cli.synth, {PACKAGE}.workflow.actions.synth")
    unused = ("terraform", "hcl_syntax.parser", "workflow.engine", "workflow.views", "workflow.model.results")
    assert not loaded & {f"{PACKAGE}.{name}" for name in unused}


def test_the_javascript_stays_a_small_shell():
    lines = [line for script in (ROOT / "src").rglob("*.js") for line in script.read_bytes().splitlines()]
    assert 0 < len(lines) <= 350
