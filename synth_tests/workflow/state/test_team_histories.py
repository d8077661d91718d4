"""Whatever a team edits, from whichever checkout, no object is lost or doubled, and no secret is printed."""

import json
import random
import re
import shlex
from collections import Counter

import psutil
import pytest

from synth_tests.support.processes import run
from synth_tests.support.project_fixtures import backends
from synth_tests.support.projects import start, wait_for

STACKS, ENVIRONMENTS, SECRET = ("net", "web", "jobs"), ("dev", "prod"), "planted-7f3a9c"
APP = """\
import json, os
from cloudres_cdktf import App, Construct, DataResource, Fn, TerraformStack, moved_from, protect
from cloudres_cdktf import LocalBackend, PgBackend, S3Backend, TerraformVariable

app, model = App(), json.load(open("model.json"))
env, stacks = app.node.try_get_context("env"), {}
for name, backend in model["backends"][env].items():
    stacks[name] = TerraformStack(app, name)
    [(kind, settings)] = backend.items()
    {"local": LocalBackend, "pg": PgBackend, "s3": S3Backend}[kind](stacks[name], **settings)
token = TerraformVariable(stacks["net"], "token", type="string", sensitive=True).string_value
for key, thing in model["things"].items():
    scope = Construct(stacks[thing["stack"]], thing["paths"][-1])
    log = f"echo {env} {key} ${{self.id}} >> '{model['log']}'; touch '{model['log']}.begun'; sleep 0$PAUSE"
    hook = {"type": "local-exec", "command": log}
    DataResource(scope, "main", input=key, triggers_replace=Fn.upper(token), provisioners=[hook])
    for path in thing["paths"][:-1] if thing["declared"] else ():
        moved_from(scope, path)
    if thing["protected"]:
        protect(scope)
app.synth()
"""
STEPS = {
    "deploy": 6,
    "add": 2,
    "remove": 2,
    "rename": 2,
    "relocate": 3,
    "toggle": 2,
    "clone": 3,
    "switch": 2,
    "kill": 1,
}


class TeamHistory:
    def __init__(self, project, backend, read, seed):
        self.project, self.read, self.random = project, read, random.Random(seed)
        self.backends = {env: {name: backend(f"{env}_{name}") for name in STACKS} for env in ENVIRONMENTS}
        self.log, self.env, self.count = project.folder.parent / "made", "dev", 0
        self.things, self.removed = {}, {}
        self.protected = {env: set() for env in ENVIRONMENTS}
        """As the last deploy that went through has left them."""
        self.expendable = set()
        (project.folder / "main.py").write_text(APP)
        project.configure(
            core="python", environments={env: {"context": {"env": env}} for env in ENVIRONMENTS}
        )
        for _ in range(3):
            self.add()
        self.toggle()

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def pick(self):
        return self.things[self.random.choice(sorted(self.things))]

    def add(self):
        thing = {
            "stack": self.random.choice(STACKS),
            "paths": [self.name()],
            "declared": True,
            "protected": False,
        }
        self.things[self.name()] = thing

    def remove(self):
        if len(self.things) > 1:
            key = self.random.choice(sorted(self.things))
            self.removed[key] = self.things.pop(key)

    def rename(self):
        thing = self.pick()
        thing.update(paths=[*thing["paths"], self.name()], declared=self.random.random() < 0.5)

    def relocate(self):
        thing = self.pick()
        thing["stack"] = self.random.choice([name for name in STACKS if name != thing["stack"]])

    def toggle(self):
        self.pick()["protected"] ^= True

    def clone(self):
        self.project = self.project.clone()

    def switch(self):
        self.env = next(env for env in ENVIRONMENTS if env != self.env)

    def prepare(self):
        model = {"backends": self.backends, "things": self.things, "log": str(self.log)}
        (self.project.folder / "model.json").write_text(json.dumps(model))
        self.expendable |= {(self.env, key) for key in self.removed.keys() - self.protected[self.env]}
        return {"CLOUDRES_ENV": self.env, "TF_VAR_token": SECRET}

    def command(self, *words):
        result = self.project.run(*words, "--auto-approve", env=self.prepare(), check=False)
        printed = result.stdout + result.stderr
        assert SECRET not in printed.lower() and "Traceback" not in printed, printed
        self.check()
        return result.returncode == 0, printed

    def deploy(self):
        """Does as each refusal says, until the deploy goes through."""
        for _ in range(5):
            ok, printed = self.command("deploy", "*")
            if ok:
                self.protected[self.env] = {key for key, thing in self.things.items() if thing["protected"]}
                assert {key for env, key, _ in self.held() if env == self.env} == self.things.keys()
                return
            for line in dict.fromkeys(re.findall(r"cloudres (state move .*)", printed)):
                assert self.command(*shlex.split(line))[0]
            for thing in self.things.values():
                thing["declared"] = True
            for key in self.removed.keys() & self.protected[self.env] if "is protected" in printed else ():
                self.things[key] = self.removed.pop(key) | {"protected": False}
        pytest.fail(printed)

    def kill(self):
        self.deploy()
        self.add()
        begun = self.log.with_suffix(".begun")
        begun.unlink()
        with start(
            self.project.folder, "deploy", "*", "--auto-approve", env=self.prepare() | {"PAUSE": "1"}
        ) as process:
            wait_for(begun)
            parent = psutil.Process(process.pid)
            parent.suspend()
            children = parent.children()
            process.kill()
        for child in children:
            while child.is_running() and child.status() != psutil.STATUS_ZOMBIE:
                psutil.wait_procs([child], timeout=0.1)

    def held(self):
        return Counter(
            (env, one["attributes"]["input"]["value"], one["attributes"]["id"])
            for env, stacks in self.backends.items()
            for backend in stacks.values()
            for resource in json.loads(self.read(*next(iter(backend.items()))) or "{}").get("resources", ())
            if resource["mode"] == "managed"
            for one in resource["instances"]
        )

    def check(self):
        made = (
            {tuple(line.split()) for line in self.log.read_text().splitlines()}
            if self.log.exists()
            else set()
        )
        held = self.held()
        assert held.keys() <= made and set(held.values()) <= {1}
        assert not {each for each in made - held.keys() if each[:2] not in self.expendable}
        assert max(Counter(each[:2] for each in held).values(), default=1) == 1


def reader(request):
    def read(kind, settings):
        if kind == "local":
            return run(["cat", settings["path"]], check=False).stdout
        if kind == "pg":
            query = f"select data from {settings['schema_name']}.states"
            return run(["psql", settings["conn_str"], "-Atc", query], check=False).stdout.strip()
        s3 = request.getfixturevalue("moto").client("s3")
        keys = [each["Key"] for each in s3.list_objects_v2(Bucket="states").get("Contents", ())]
        return settings["key"] in keys and s3.get_object(Bucket="states", Key=settings["key"])["Body"].read()

    return read


@pytest.mark.parametrize(
    ("tool", "kind", "seed"),
    [
        ("terraform", "local", 1),
        pytest.param("tofu", "pg", 2, marks=pytest.mark.compat),
        pytest.param("terraform", "s3", 3, marks=pytest.mark.compat),
    ],
)
def test_every_object_stays_in_one_state_of_its_environment(
    project, request, tmp_path, monkeypatch, tool, kind, seed
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", tool)
    monkeypatch.setenv("CLOUDRES_CORE", "python")
    history = TeamHistory(project, backends(request, kind, tmp_path), reader(request), seed)
    steps = [*STEPS, *history.random.choices(list(STEPS), list(STEPS.values()), k=9)]
    history.random.shuffle(steps)
    for step in ("deploy", *steps, "deploy", "switch", "deploy"):
        print(step, history.env, history.things)
        getattr(history, step)()
        history.check()
