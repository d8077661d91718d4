"""A docs generator or a test collector imports every module, and the program must then behave as before."""

import pytest

from synth_tests.support.apps import run_app

PROGRAM = """
import builtins, gc, importlib, os, pkgutil, signal, sys

import cloudres_cdktf
from cloudres_cdktf import App, DataResource


def bindings():
    ours = [module for name, module in sys.modules.items() if name.startswith("cloudres_cdktf")]
    classes = [found for module in ours for found in vars(module).values() if isinstance(found, type)]
    return {(owner, name): found for owner in (*ours, *classes) for name, found in vars(owner).items()}


def process():
    hooks = [hook for hook in sys.meta_path if "cloudres" in repr(hook)], sys.excepthook, sys.unraisablehook
    return hooks, dict(os.environ), set(vars(builtins)), gc.isenabled(), signal.getsignal(signal.SIGINT)


before, settings = bindings(), process()
# Only the cores in Node can load their host.
other_host = "cloudres_cdktf.hosts.jsii" if os.environ["CLOUDRES_CORE"] == "python" else "none"
for module in pkgutil.walk_packages(cloudres_cdktf.__path__, "cloudres_cdktf.", onerror=str):
    if not module.name.startswith(other_host):
        importlib.import_module(module.name)
after = bindings()
print([key for key, found in before.items() if after[key] is not found], process() == settings)
print("cloudres_cdktf.tree.base.leniency" in sys.modules)
"""


@pytest.mark.parametrize("core", ["python", "cdktf"])
def test_importing_every_module_changes_nothing(tmp_path, core):
    assert run_app(tmp_path, PROGRAM, env={"CLOUDRES_CORE": core}).stdout == "[] True\nTrue\n"
