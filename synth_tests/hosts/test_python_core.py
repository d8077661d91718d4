"""Choosing the core, and what only the Python one promises."""

import json

import pytest

from synth_tests.support.apps import run_app

PYTHON = {"CLOUDRES_CORE": "python"}
SHOW = "from cloudres_cdktf.hosts.core import CORE_NAME\nprint(CORE_NAME)"


@pytest.mark.parametrize(
    ("first", "variable", "setting", "has_node", "chosen"),
    [
        ("", None, None, True, "cdktf"),
        ("", None, None, False, "python"),
        ("", None, "python", True, "python"),
        ("", "cdktn", "python", True, "cdktn"),
        ("import cdktn", None, None, True, "cdktn"),
        ("import cdktf", "python", "cdktn", True, "cdktf"),
        ("import constructs", None, "python", True, "cdktf"),
    ],
)
def test_the_order_of_choice(tmp_path, first, variable, setting, has_node, chosen):
    (tmp_path / "cdktf.json").write_text(json.dumps({"core": setting} if setting else {}))
    env = {"CLOUDRES_CORE": variable, **({} if has_node else {"PATH": str(tmp_path)})}
    assert run_app(tmp_path, f"{first}\n{SHOW}", env=env).stdout.strip() == chosen


@pytest.mark.parametrize("library", ["constructs", "cdktf", "cdktn", "cdktf_cdktf_provider_random.pet"])
def test_a_library_that_needs_node_is_refused_in_one_sentence(tmp_path, library):
    (tmp_path / "cdktf.json").write_text('{"core": "python"}')
    source = f"from cloudres_cdktf import App\nimport {library}"
    message = run_app(tmp_path, source, env={"CLOUDRES_CORE": None}, check=False).stderr.splitlines()[-1]
    assert 'on the Python core because "core" in cdktf.json names it' in message
    assert ". " not in message


def test_a_name_for_jsii_bindings_says_what_it_needs(tmp_path):
    source = "from cloudres_cdktf import *\nprint(App.__name__)\nfrom cloudres_cdktf import Tokenization"
    result = run_app(tmp_path, source, env=PYTHON, check=False)
    assert result.stdout == "App\n"
    assert "Tokenization needs the cdktf core and Node.js" in result.stderr.splitlines()[-1]


def test_attrs_makes_a_struct_class_whichever_of_its_members_is_used_first(tmp_path):
    source = """
        import sys
        from cloudres_cdktf import App, TerraformStack
        from cloudres_cdktf.providers.google import clouddeploy_target as module, provider

        gke = module.ClouddeployTargetGke(cluster="c")
        app = App()
        stack = TerraformStack(app, "main")
        provider.GoogleProvider(stack, "google")
        module.ClouddeployTarget(stack, "t", name="n", location="l", gke=gke)
        app.synth()
        slow = {"attrs", "inspect", "typeguard", "cloudres_cdktf.hcl_syntax.parser"}
        slow |= {"decimal", "difflib", "hashlib", "traceback"}
        print(sorted(slow & sys.modules.keys()))

        import attrs

        class Mine(module.ClouddeployTargetAnthosCluster):
            def __repr__(self):
                return super().__repr__().lower()

        print(Mine(membership="m"), gke == module.ClouddeployTargetGke(cluster="c"))
        print(len({module.ClouddeployTargetRun(location="l") for _ in range(2)}))
        print(*attrs.fields_dict(module.ClouddeployTargetTimeouts))
        try:
            module.ClouddeployTargetCustomTarget(custom_target_type="a").custom_target_type = "b"
        except attrs.exceptions.FrozenInstanceError:
            print("frozen")
    """
    lines = run_app(tmp_path, source, env=PYTHON).stdout.splitlines()
    assert lines == ["[]", "mine(membership='m') True", "1", "create delete update", "frozen"]


BUILD = """
import gc, json, multiprocessing, sys, weakref
from concurrent.futures import ThreadPoolExecutor
from cloudres_cdktf import *
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget, ClouddeployTargetGke
from cloudres_cdktf.providers.google.provider import GoogleProvider

SHARED = f"{Fn.upper('made before any app')}!"

def build(number):
    app = App(outdir=f"out{number}")
    first, second = TerraformStack(app, "first"), TerraformStack(app, "second")
    GoogleProvider(first, "google")

    class Count:
        def produce(self, context):
            return len(app.node.find_all())

    each = TerraformIterator.from_list(TerraformVariable(first, "names").list_value)
    for index in range(30):
        gke = ClouddeployTargetGke(cluster=SHARED)
        made = ClouddeployTarget(first, f"t{number}-{index}", name="n", location="l", gke=gke)
    DataResource(first, "each", for_each=each, input=each.dynamic({"a": each.key}))
    TerraformOutput(second, "o", value=[f"{Fn.upper(made.name)}-x", Lazy.number_value(Count())])
    Aspects.of(app).add(lambda node: app)
    gc.collect()
    app.synth()
    assert f"t{number}-29name" in open(f"out{number}/stacks/second/main.tf.json").read()
    return weakref.ref(app)

def build_quietly(number):
    build(number)
"""


def test_apps_work_in_threads_and_after_fork_and_are_freed(tmp_path):
    source = f"""{BUILD}
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    apps = list(pool.map(build, range(4)))
apps.append(build(4))
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(build_quietly, [5, 6])
gc.collect()
print([app() for app in apps], "jsii" in sys.modules)
"""
    assert run_app(tmp_path, source, env=PYTHON).stdout.strip() == f"{[None] * 5} False"
