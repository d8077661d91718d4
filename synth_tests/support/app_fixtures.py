import importlib

import pytest

from cloudres_cdktf import App, LocalBackend, TerraformOutput, TerraformStack
from cloudres_cdktf.hosts.core import CORE_NAME
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget
from cloudres_cdktf.providers.google.provider import GoogleProvider
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import provider_versions


@pytest.fixture
def app(tmp_path):
    return App(outdir=tmp_path / "out")


@pytest.fixture
def stack(app, tmp_path):
    stack = TerraformStack(app, "main")
    LocalBackend(stack, path=str(tmp_path / "main.tfstate"))
    return stack


@pytest.fixture
def target(stack):
    """Makes a Cloud Deploy target with only its required values."""
    GoogleProvider(stack, "google")

    def make(id="t", scope=stack, **arguments):
        return ClouddeployTarget(scope, id, **{"name": "n", "location": "l", **arguments})

    return make


@pytest.fixture
def imported(small_bindings):
    """`imported("random.pet.Pet")` is that class of the generated bindings."""

    def find(path):
        module, _, name = path.rpartition(".")
        return getattr(importlib.import_module(f"imports.{module}"), name)

    return find


@pytest.fixture
def prebuilt(stack):
    """The same for the random provider that is prebuilt for the core in use."""
    stack.add_override("terraform.required_providers.random.version", provider_versions("random")[0])
    package = {"cdktf": "cdktf_cdktf_provider_random", "cdktn": "cdktn_provider_random"}[CORE_NAME]
    return lambda module, name: getattr(importlib.import_module(f"{package}.{module}"), name)


@pytest.fixture
def terraform(app, tmp_path):
    """Synthesizes, and gives real Terraform in a stack's folder."""

    def synthesize(name="main", binary="terraform", env=None):
        app.synth()
        return Terraform(tmp_path / "out" / "stacks" / name, binary=binary, env=env)

    return synthesize


@pytest.fixture
def evaluate(stack, terraform):
    """Applies the stack, and gives what Terraform made of each named value."""

    def apply(values, binary="terraform"):
        TerraformOutput(stack, "values", value=values, sensitive=True)
        return terraform(binary=binary).apply()["values"]

    return apply
