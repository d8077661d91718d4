"""Projects whose app only writes files. They start no Node, so a test costs what Terraform costs."""

import copy
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cloudres_cdktf.config.state import remote_state
from synth_tests.support.apps import cloudres

APP = """\
import json, os
from pathlib import Path

outdir = Path(os.environ["CDKTF_OUTDIR"])
manifest = {}
for name, stack in json.loads(Path("stacks.json").read_bytes()).items():
    file = f"stacks/{name}/cdk.tf.json"
    (outdir / file).parent.mkdir(parents=True, exist_ok=True)
    (outdir / file).write_text(json.dumps(stack.pop("configuration"), indent=2))
    stack.update(workingDirectory=f"stacks/{name}", synthesizedStackPath=file)
    manifest[name] = dict(name=name, constructPath=name, **stack)
(outdir / "manifest.json").write_text(json.dumps({"version": "0.21.0", "stacks": manifest}))
"""


class PlainProject:
    def __init__(self, folder):
        self.folder = folder
        self.stacks = {}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "main.py").write_text(APP)
        (folder / "cdktf.json").write_text('{"app": "python main.py"}')

    def stack(self, name, things=None, *, after=(), reads=(), annotations=(), backend=None, **sections):
        """Define a stack anew. `things` gives the body of a `terraform_data` for each construct path."""
        backend = backend or {"local": {"path": str(self.state_file(name))}}
        declared = backend if "cloud" in backend else {"backend": backend}
        configuration = {**sections, "terraform": {**declared, **sections.get("terraform", {})}}
        for path, body in (things or {}).items():
            named = configuration.setdefault("resource", {}).setdefault("terraform_data", {})
            named[path.replace("/", "_")] = {"//": {"metadata": {"path": f"{name}/{path}"}}, **body}
        for other in reads:
            states = configuration.setdefault("data", {}).setdefault("terraform_remote_state", {})
            producer = self.stacks[other]["configuration"] if other in self.stacks else None
            default = {"terraform": {"backend": {"local": {"path": str(self.state_file(other))}}}}
            states[f"cross-stack-reference-input-{other}"] = remote_state(producer or default, other)
        self.stacks[name] = {
            "configuration": configuration,
            "dependencies": [*after, *reads],
            "annotations": list(annotations),
        }
        (self.folder / "stacks.json").write_text(json.dumps(self.stacks))
        return self

    def remove(self, name):
        del self.stacks[name]
        (self.folder / "stacks.json").write_text(json.dumps(self.stacks))
        return self

    def clone(self):
        """Another checkout, with only what would be committed."""
        clone = copy.deepcopy(self)
        clone.folder = Path(tempfile.mkdtemp(prefix="clone ", dir=self.folder.parent))
        ignored = shutil.ignore_patterns("cdktf.out*", ".cloudres", "*.tfstate*", "terraform.states")
        shutil.copytree(self.folder, clone.folder, ignore=ignored, dirs_exist_ok=True)
        return clone

    def configure(self, **settings):
        file = self.folder / "cdktf.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | settings))
        return self

    def run(self, *arguments, **options):
        return cloudres(*arguments, cwd=self.folder, **options)

    def fail(self, *arguments, **options):
        """All that a command prints as it exits 1, without a traceback."""
        result = self.run(*arguments, check=False, **options)
        assert result.returncode == 1, result.stdout + result.stderr
        assert "Traceback" not in result.stderr
        return result.stdout + result.stderr

    def state_file(self, stack):
        return self.folder / f"terraform.{stack}.tfstate"

    def deployed(self, stack):
        return deployed(self.state_file(stack))


def deployed(state_file):
    """The attributes of each managed resource in a state file, by its name."""
    text = state_file.read_text(encoding="utf-8") if state_file.exists() else ""
    resources = json.loads(text or "{}").get("resources", [])
    return {
        each["name"]: each["instances"][0]["attributes"] for each in resources if each["mode"] == "managed"
    }


def shared(name, expression):
    """The output section that hands a value to other stacks."""
    return {f"cross-stack-output-{name}": {"value": f"${{{expression}}}", "sensitive": True}}


def read_from(stack, name):
    state = f"data.terraform_remote_state.cross-stack-reference-input-{stack}"
    return f"${{{state}.outputs.cross-stack-output-{name}}}"


def running(command):
    """The body of a resource whose creation runs a shell command."""
    return {"provisioner": [{"local-exec": {"command": command}}]}


def until_exists(file):
    """A shell command that waits for a file, and fails in the end without it."""
    return f"for i in $(seq 1200); do test -e '{file}' && exit 0; sleep 0.1; done; exit 1"


def start(folder, *arguments, env=None, **streams):
    """`cloudres` in the background and in a process group of its own, as a shell starts it."""
    return subprocess.Popen(
        [Path(sys.executable).with_name("cloudres"), *arguments],
        cwd=folder,
        env={**os.environ, **(env or {})},
        encoding="utf-8",
        start_new_session=True,
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **streams},
    )


def read_until(process, text):
    printed = ""
    while text not in printed:
        more = os.read(process.stdout.fileno(), 65536)
        assert more, f"{text!r} never came:\n{printed}"
        printed += more.decode(errors="replace")
    return printed


def wait_for(file):
    for _ in range(2400):
        if file.exists():
            return
        time.sleep(0.05)
    raise AssertionError(f"{file} never appeared")
