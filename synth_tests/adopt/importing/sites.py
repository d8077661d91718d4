"""A project that objects are imported into, driven as a user drives it."""

import csv
import json
import sys
import textwrap

from synth_tests.codegen import checkers
from synth_tests.support.apps import cloudres, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform

APP = """\
from cloudres_cdktf import App, TerraformStack

app = App()
stack = TerraformStack(app, "main")
{}
app.synth()
"""
SMALL_PROVIDERS = """
from imports.random.provider import RandomProvider
from imports.time.provider import TimeProvider

RandomProvider(stack, "random")
TimeProvider(stack, "time")
"""


class Site:
    def __init__(self, folder, providers, *, bindings=None, binary="terraform", env=None):
        """`providers` is the code that every version of the app starts with."""
        self.folder, self.providers, self.binary = folder, textwrap.dedent(providers), binary
        self.env = {"TERRAFORM_BINARY_NAME": binary, **(env or {})}
        self.file = folder / "imported.py"
        folder.mkdir(exist_ok=True)
        settings = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}
        (folder / "cdktf.json").write_text(json.dumps(settings))
        if bindings:
            (folder / "imports").symlink_to(bindings / "imports")
        self.write_app()

    def write_app(self, code=""):
        (self.folder / "main.py").write_text(APP.format(self.providers + textwrap.dedent(code)))

    def cloudres(self, *arguments, check=True):
        return cloudres(*arguments, cwd=self.folder, env=self.env, check=check)

    def import_rows(self, rows, *arguments, check=True):
        with (self.folder / "objects.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("type", "name", "id", "provider"), *rows])
        command = ["import", "main", "--from", "objects.csv", "--out", self.file.name, *arguments]
        return self.cloudres(*command, check=check)

    @property
    def code(self):
        """The written file without its layout."""
        return " ".join(self.file.read_text(encoding="utf-8").split()).replace("( ", "(").replace(", )", ")")

    def synthesize(self, code):
        self.write_app(code)
        run([sys.executable, "-W", "error::FutureWarning", "main.py"], cwd=self.folder)
        return self.terraform()

    def adopt(self, arguments="stack"):
        """Terraform, on the app that calls the written function."""
        return self.synthesize(f"from imported import add_imported\nadd_imported({arguments})")

    def terraform(self):
        return Terraform(stack_folder(self.folder, "main"), binary=self.binary, env=self.env)

    def assert_lints_and_types(self):
        checkers.assert_lints_and_types(self.folder, self.file.name, rules="E,F,W,I,B,UP,SIM,C4,RUF")


def imports(plan):
    """The id of each address that is imported."""
    changes = ((each["address"], each["change"]) for each in plan["resource_changes"])
    return {address: change["importing"]["id"] for address, change in changes if "importing" in change}


def other_changes(plan):
    """By address: the actions, and the attributes that get another known value."""
    return {
        each["address"]: (
            change["actions"],
            sorted(
                name for name, value in change["after"].items() if (change["before"] or {}).get(name) != value
            ),
        )
        for each in plan["resource_changes"]
        if (change := each["change"])["actions"] != ["no-op"]
    }


def ids_of(rows):
    return {f"{type_}.{name}": id_ for type_, name, id_, *_ in rows}
