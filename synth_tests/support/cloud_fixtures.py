import json
import sys
from importlib import import_module

import pytest

from cloudres_cdktf import App, LocalBackend, TerraformStack
from cloudres_cdktf.codegen.case import class_name
from synth_tests.azure.arm import Arm
from synth_tests.support.arm_definitions import azure_project
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import MIRROR


class Site:
    """A stack named `main` that can be built again and again over one state."""

    def __init__(self, folder, standin):
        self.folder = folder
        self.standin = standin

    def stack(self, **options):
        self.app = App(outdir=self.folder / "cdktf.out", **options)
        return self.add_stack("main")

    def add_stack(self, name):
        stack = TerraformStack(self.app, name)
        LocalBackend(stack, path=str(self.folder / f"{name}.tfstate"))
        return stack

    def config(self):
        self.app.synth()
        return json.loads((self.folder / "cdktf.out/stacks/main/main.tf.json").read_text(encoding="utf-8"))

    def terraform(self, binary="terraform", name="main"):
        self.app.synth()
        return Terraform(self.folder / "cdktf.out/stacks" / name, binary=binary, env=self.standin.env(MIRROR))


@pytest.fixture
def standin():
    with StandIn() as standin:
        yield standin


@pytest.fixture
def site(tmp_path, standin):
    return Site(tmp_path, standin)


@pytest.fixture
def hcloud(standin):
    return standin.serve_shipped("hcloud")


@pytest.fixture(scope="session")
def azure():
    """Finds a class generated from the test definitions, as in `azure("storage.storage_account")`."""
    sys.path.append(str(azure_project()))

    def find(module, name=None):
        return getattr(import_module(f"imports.azure.{module}"), name or class_name(module.partition(".")[2]))

    return find


@pytest.fixture
def arm(standin):
    return Arm(standin.serve_shipped("azapi"))
