import importlib
import sys

import pytest

from cloudres_cdktf.bindings import blocks, structs
from cloudres_cdktf.codegen.members import RESERVED
from cloudres_cdktf.tree.elements import generated as elements
from cloudres_cdktf.tree.elements import module, provider
from synth_tests.codegen import agreement, shapes
from synth_tests.support.apps import read_stacks, run_app
from synth_tests.support.bindings import generated
from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT

SHIPPED = [f"cloudres_cdktf.providers.{name}" for name in ("azapi", "google", "hcloud")]


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("package", ["made_up.shapes", "made_up.hostile", *SHIPPED])
def test_a_providers_stubs_agree_with_the_runtime(made_up, package):
    modules = agreement.import_all(package)
    assert [each.__name__.rpartition(".")[2] for each in modules] == importlib.import_module(package).__all__
    agreement.check_modules(modules)


def test_a_modules_stub_agrees_with_the_runtime(made_up):
    agreement.check_modules([importlib.import_module("made_up.network")])


@pytest.mark.compat
@pytest.mark.parametrize(
    ("name", "at_least"), [("google", 1215), ("aws", 2200), ("azurerm", 1400), ("kubernetes", 100)]
)
def test_every_module_of_a_large_provider_imports_and_a_tenth_are_compared_with_their_stubs(name, at_least):
    command = [sys.executable, "-m", agreement.__name__, f"imports.{name}", 10]
    assert int(run(command, cwd=generated(name), env={"PYTHONPATH": ROOT}).stdout) >= at_least


@pytest.mark.compat
def test_the_largest_output_stays_small():
    def size(name, pattern):
        return sum(path.stat().st_size for path in (generated(name) / "imports" / name).glob(pattern))

    assert 10_000_000 < size("google", "*.py*") < 40_000_000
    assert 100_000 < size("aws", "wafv2_web_acl_rule.py*") < 500_000


@pytest.mark.parametrize(
    ("owner", "base"),
    [
        ("resource", elements.GeneratedResource),
        ("data", elements.DataSource),
        ("ephemeral", elements.EphemeralResource),
        ("provider", provider.Provider),
        ("module", module.Module),
        ("struct", blocks.OutputReference),
        ("struct", structs.Struct),
    ],
)
def test_no_field_can_hide_a_member_of_its_base_class(owner, base):
    members = agreement.public([*dir(base), *getattr(base, "_extra_keywords", ())])
    assert {name for name in members if name.islower() and not name.startswith("get_")} <= RESERVED[owner]


def test_every_awkward_name_reaches_its_own_field(made_up, tmp_path):
    source = """
        import json
        from pathlib import Path

        from cloudres_cdktf import App, TerraformStack
        from cloudres_cdktf.codegen import read_declaration
        from made_up.shapes import awkward, provider

        declaration = read_declaration(Path(awkward.__file__))

        def values(body):
            return {each.name: each.field.name for each in declaration.members(body) if not each.field.block}

        inner = values(declaration.struct_body("AwkwardOne"))
        app = App()
        stack = TerraformStack(app, "main")
        provider.ShapesProvider(stack, "shapes")
        by_terraform_name = {name: name for name in inner.values()}
        blocks = {"one": awkward.AwkwardOne(**inner), "many": [inner, by_terraform_name]}
        awkward.Awkward(scope_=stack, id_="a", **values(declaration.body), **blocks)
        app.synth()
    """
    run_app(tmp_path, source, path=[made_up])
    written = read_stacks(tmp_path)["main"]["resource"]["shapes_awkward"]["a"]
    expected = {name: name for name in shapes.AWKWARD_NAMES}
    assert written == {**expected, "one": expected, "many": [expected, expected], "//": written["//"]}


def test_a_package_imports_only_the_submodules_that_are_used(tmp_path):
    source = """
        import sys

        from cloudres_cdktf.providers import google

        def loaded():
            return [name for name in sys.modules if name.startswith((f"{google.__name__}.", "jsii"))]

        assert loaded() == [] and "clouddeploy_target" in dir(google) and not hasattr(google, "nothing")
        google.clouddeploy_target.ClouddeployTarget
        print(*(name for name in loaded() if "google" in name))
    """
    assert run_app(tmp_path, source).stdout == "cloudres_cdktf.providers.google.clouddeploy_target\n"
