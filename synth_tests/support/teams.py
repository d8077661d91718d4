"""Real apps on the Python core whose states every checkout reaches, driven through the Python API."""

import json
import textwrap

from cloudres_cdktf.workflow import Options, Workspace
from synth_tests.support.projects import PlainProject, deployed

PRELUDE = """\
from cloudres_cdktf import (
    App, Construct, DataResource, LocalBackend, Stage, TerraformHclModule, TerraformOutput, TerraformStack,
    moved_from, protect,
)

app = App()


def stack(name, scope=app):
    made = TerraformStack(scope, name)
    LocalBackend(made, path={states!r} + "/" + made.node.path.replace("/", "-") + ".tfstate")
    return made


"""


class Team:
    """Each command runs in a fresh clone."""

    def __init__(self, folder):
        self.project, self.states = (
            PlainProject(folder / "projet é").configure(core="python"),
            folder / "states",
        )

    def write(self, *parts):
        text = PRELUDE.format(states=str(self.states)) + "\n".join(
            [*map(textwrap.dedent, parts), "app.synth()"]
        )
        (self.project.folder / "main.py").write_text(text, "utf-8")
        return self

    def workspace(self, **settings):
        return Workspace.open(self.project.clone().folder, **settings)

    def deploy(self, *stacks, **options):
        return self.workspace().deploy(*stacks or "*", approve=lambda _: True, options=Options(**options))

    def destroy(self, *stacks, **options):
        return self.workspace().destroy(*stacks or "*", approve=lambda _: True, options=Options(**options))

    def ids(self, stack):
        return {each["id"] for each in deployed(self.states / f"{stack}.tfstate").values()}

    def record(self, stack):
        state = json.loads((self.states / f"{stack}.tfstate").read_bytes())
        return json.loads(state["outputs"]["cloudres-record"]["value"])


def errors(report):
    problems = (each for result in report.stacks.values() for each in result.problems)
    return "\n".join(str(each) for each in problems if each.severity == "error")
