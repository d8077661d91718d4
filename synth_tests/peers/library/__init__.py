"""Python bindings for index.js, as jsii would publish them. They know only `cdktf` and `constructs`."""

import json
import shutil
import tempfile
from pathlib import Path

import cdktf
import constructs
import jsii

ANY = {"type": {"primitive": "any"}}
CLASSES = {
    "Service": {"base": "constructs.Construct"},
    "Guarded": {"base": "constructs.Construct"},
    "ModuleStack": {"base": "cdktf.TerraformStack"},
    "Policy": {
        "interfaces": ["cdktf.IAspect"],
        "methods": [{"name": "visit", "parameters": [{"name": "node", **ANY}]}],
    },
}
SHARED = {
    "assembly": "library",
    "kind": "class",
    "initializer": {"variadic": True, "parameters": [{"name": "args", "variadic": True, **ANY}]},
    "properties": [{"name": "result", **ANY}],
}

with tempfile.TemporaryDirectory() as folder:
    package = Path(folder, "package")
    package.mkdir()
    identity = {"name": "library", "version": "1.0.0"}
    types = {
        f"library.{name}": {"fqn": f"library.{name}", "name": name, **SHARED, **own}
        for name, own in CLASSES.items()
    }
    (package / "package.json").write_text(json.dumps(identity))
    (package / ".jsii").write_text(
        json.dumps({"schema": "jsii/0.10.0", "jsiiVersion": "5.0.0", **identity, "types": types})
    )
    shutil.copy(Path(__file__).with_name("index.js"), package)
    jsii.load("library", "1.0.0", shutil.make_archive(str(package), "gztar", folder, "package"))


class Remote:
    def __init__(self, *arguments):
        jsii.create(type(self), self, list(arguments))

    @property
    def result(self):
        return jsii.get(self, "result")


class Service(Remote, constructs.Construct, metaclass=jsii.JSIIMeta, jsii_type="library.Service"):
    pass


class Guarded(Remote, constructs.Construct, metaclass=jsii.JSIIMeta, jsii_type="library.Guarded"):
    pass


class ModuleStack(Remote, cdktf.TerraformStack, metaclass=jsii.JSIIMeta, jsii_type="library.ModuleStack"):
    pass


@jsii.implements(cdktf.IAspect)
class Policy(metaclass=jsii.JSIIMeta, jsii_type="library.Policy"):
    def __init__(self):
        jsii.create(type(self), self, [])

    @jsii.member(jsii_name="visit")
    def visit(self, node):
        jsii.invoke(self, "visit", [node])

    result = Remote.result
