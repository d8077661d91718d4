"""Stacks that set every settable field of every type of a provider, synthesized from generated bindings."""

import json
import sys
from pathlib import Path

from synth_tests.support.apps import read_stacks
from synth_tests.support.bindings import generated, once
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import provider_versions

from .values import provider_values

LARGE_PROVIDERS = ("google", "aws", "azurerm", "kubernetes")


class AllFields:
    """For one mirrored provider. The work is done once for a test run.

    `schema` is its entry in Terraform's dump. `values` has what was given, by kind and type, shaped as
    Terraform's state. `stacks` has each stack's JSON, in which every element is called `all`.
    """

    def __init__(self, name):
        self.source = f"hashicorp/{name}"
        self.version = provider_versions(name)[0]
        folder = once(f"all-fields-{name}", lambda folder: self._build(name, folder))
        self.schema = json.loads((folder / "schema.json").read_bytes())
        self.values = json.loads((folder / "values.json").read_bytes())
        self.stacks = read_stacks(folder)
        for stack in self.stacks.values():
            del stack["terraform"]["backend"]

    def serve(self, standin):
        """The environment in which Terraform finds the stand-in and no real provider."""
        standin.serve(self.source, self.version, self.schema)
        return standin.env()

    def _build(self, name, folder):
        required = {"required_providers": {name: {"source": self.source, "version": self.version}}}
        terraform = Terraform(folder / "schema", {"terraform": required}).init()
        [schema] = json.loads(terraform.run("providers", "schema", "-json").stdout)[
            "provider_schemas"
        ].values()
        (folder / "schema.json").write_text(json.dumps(schema))
        synthesize(folder, schema, generated(name), name)


def synthesize(folder, schema, project, package):
    """Fills the types of `schema` from `imports.PACKAGE` of a project. Gives the values."""
    values = provider_values(schema)
    (folder / "values.json").write_text(json.dumps(values))
    app = Path(__file__).with_name("app.py")
    run([sys.executable, app, f"imports.{package}"], cwd=folder, env={"PYTHONPATH": str(project)})
    return values
