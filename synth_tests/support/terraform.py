"""Real Terraform as the judge, driven without the product's own runner."""

import json
from pathlib import Path

from synth_tests.support.processes import run
from synth_tests.support.tools import program


class Terraform:
    """One working directory. The first command that needs it runs `init`."""

    def __init__(self, folder, config=None, *, binary="terraform", env=None):
        """`config` is written first: a dict as main.tf.json, or text as main.tf."""
        self.folder = Path(folder)
        self.binary = program(binary)
        self.env = env or {}
        self.initialized = False
        if config is not None:
            self.write(config)

    def write(self, config):
        name, text = ("main.tf", config) if isinstance(config, str) else ("main.tf.json", json.dumps(config))
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        self.initialized = False

    def run(self, *arguments, check=True, input=""):
        """Any command, as given, and without `init`."""
        return run([self.binary, *arguments], cwd=self.folder, env=self.env, check=check, input=input)

    def init(self, *arguments):
        if arguments or not self.initialized:
            self.run("init", "-input=false", "-no-color", *arguments)
            self.initialized = True
        return self

    def diagnostics(self):
        """What `validate` reports, warnings included. It needs no backend, so it starts none."""
        if not self.initialized:
            self.run("init", "-input=false", "-no-color", "-backend=false")
        return json.loads(self.run("validate", "-json", check=False).stdout)["diagnostics"]

    def validate(self):
        errors = [found for found in self.diagnostics() if found["severity"] == "error"]
        assert not errors, json.dumps(errors, indent=2)

    def plan(self, *arguments):
        """The plan, as `terraform show -json` gives it."""
        self.init().run("plan", "-input=false", "-no-color", "-out=test.tfplan", *arguments)
        return json.loads(self.run("show", "-json", "test.tfplan").stdout)

    def apply(self, *arguments):
        """Apply, and return the outputs."""
        self.init().run("apply", "-input=false", "-no-color", "-auto-approve", *arguments)
        return self.outputs()

    def outputs(self):
        return {
            name: output["value"] for name, output in json.loads(self.run("output", "-json").stdout).items()
        }

    def state(self):
        return json.loads(self.init().run("state", "pull").stdout)
