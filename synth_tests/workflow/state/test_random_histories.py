"""Whatever is done in whichever order, each object that was made is in exactly one state, and one we know."""

import json
import os
import random
import shutil
import signal
from collections import Counter
from contextlib import suppress

import pytest

from cloudres_cdktf import CloudresError
from cloudres_cdktf.workflow import Interrupted, Options, Progress, Workspace
from synth_tests.support.processes import run
from synth_tests.support.projects import APP

ACTIONS = {
    **{"deploy": 5, "change_backend": 3, "migrate": 3, "change_workspace": 2, "rename": 2},
    **{"interrupt": 1, "failing_synthesis": 1, "delete_output": 1, "destroy_departed": 1},
}


class History:
    """One stack's life. A place is a kind of backend and a name, and holds a state for each workspace."""

    def __init__(self, project, postgres, server, seed, tag):
        self.project, self.postgres, self.server, self.tag = project, postgres, server, tag
        self.random = random.Random(seed)
        self.name, self.workspace, self.size, self.steps = "s0", "default", 1, 0
        self.chosen = None  # Without a place of its own, the stack has the default backend.
        self.used, self.tainted = set(), set()
        self.copies = {}
        """What migrations left behind, by place and workspace."""
        self.write()

    @property
    def place(self):
        return self.chosen or ("local", self.name)

    def write(self):
        kind, name = self.place
        self.used.add(self.place)
        backend = {
            "local": {"local": {"path": str(self.project.state_file(name))}},
            "pg": {"pg": {"conn_str": self.postgres, "schema_name": f"{self.tag}_{name}"}},
            "http": self.server.backend(name),
        }[kind]
        log = f"echo ${{self.id}} >> '{self.project.folder}'"
        hooks = [{"command": f"{log}/made; echo made"}, {"command": f"{log}/gone", "when": "destroy"}]
        # With count, since a resource that leaves the configuration takes its provisioners along.
        body = {"count": self.size, "provisioner": [{"local-exec": hook} for hook in hooks]}
        self.project.stacks.clear()
        self.project.stack(self.name, {"x": body}, backend=backend)

    def command(self, method, *stacks, on_event=None, workspace=None, **options):
        more = {} if method == "plan" else {"approve": lambda plan: True}
        options = Options(workspace=workspace or self.workspace, allow_recreate=True, **options)
        with suppress(CloudresError):
            opened = Workspace.open(self.project.folder, on_event=on_event)
            return getattr(opened, method)(*stacks, options=options, **more).ok
        return False

    def deploy(self):
        self.size = self.random.randint(1, 3)
        self.write()
        if self.command("deploy"):
            held = self.held()
            assert len(held[self.place, self.workspace]) == self.size
            departed = self.departed()
            elsewhere = [key for key, ids in held.items() if ids and key[0] != self.place]
            assert len(elsewhere) == len(departed), (elsewhere, departed)
            return True
        return False

    def departed(self):
        opened = Workspace.open(self.project.folder)
        names = ["default", "prod"]
        return [each for name in names for each in opened.departed(options=Options(workspace=name))]

    def change_backend(self):
        self.chosen = (
            self.random.choice(["local", "pg", "http"]),
            self.random.choice([f"p{self.steps}", "p"]),
        )
        self.write()

    def change_workspace(self):
        self.workspace = self.random.choice([name for name in ("default", "prod") if name != self.workspace])

    def migrate(self):
        before = self.held()
        self.command("plan", migrate_state=True)
        here = {ids for (place, _), ids in self.held().items() if place == self.place}
        self.copies |= {key: ids for key, ids in before.items() if key[0] != self.place and ids in here}

    def rename(self):
        self.name = f"s{self.steps}"
        self.write()

    def interrupt(self):
        def on_event(event):
            if isinstance(event, Progress) and moment in event.text and not sent:
                sent.append(os.kill(os.getpid(), signal.SIGINT))

        moment, sent = self.random.choice(["Planning", "Creating", ": made"]), []
        self.size += 1
        self.write()
        with suppress(Interrupted):
            self.command("deploy", on_event=on_event)

    def failing_synthesis(self):
        (self.project.folder / "main.py").write_text(APP + "(outdir / file).write_text('half'); 1 / 0")
        assert not self.command("deploy")
        (self.project.folder / "main.py").write_text(APP)

    def delete_output(self):
        shutil.rmtree(self.project.folder / "cdktf.out", ignore_errors=True)

    def destroy_departed(self):
        for each in self.departed()[:1]:
            assert self.command("destroy", each.name, workspace=each.workspace)

    def states(self, kind, name):
        if kind == "http":
            return {"default": self.server.states.get(name)}
        if kind == "pg":
            query = f"select json_object_agg(name, data) from {self.tag}_{name}.states"
            return json.loads(run(["psql", self.postgres, "-Atc", query], check=False).stdout.strip() or "{}")
        file = self.project.state_file(name)
        others = {each.parent.name: each for each in file.parent.glob(f"{file.name}.d/*/terraform.tfstate")}
        return {key: each.read_bytes() for key, each in {"default": file, **others}.items() if each.exists()}

    def held(self):
        """The objects' ids by place and workspace, read without Terraform."""
        held = {}
        for place in self.used:
            for workspace, state in self.states(*place).items():
                resources = json.loads(state or "{}").get("resources", ())
                instances = {one["attributes"]["id"]: one for each in resources for one in each["instances"]}
                self.tainted |= {key for key, one in instances.items() if one.get("status") == "tainted"}
                ids = frozenset(instances)
                if ids and self.copies.get((place, workspace)) != ids:
                    held[place, workspace] = ids
        return held

    def check(self):
        made, gone = (
            set(file.read_text().split()) if file.exists() else set()
            for file in (self.project.folder / "made", self.project.folder / "gone")
        )
        counts = Counter(each for ids in self.held().values() for each in ids)
        gone |= self.tainted - counts.keys()  # Terraform deletes these without running their provisioners.
        assert {each: counts[each] for each in made - gone if counts[each] != 1} == {}


@pytest.mark.parametrize(
    "seed",
    [1, 2, *(pytest.param(n, marks=pytest.mark.compat) for n in range(3, 5))],
)
def test_every_object_is_in_exactly_one_state(project, postgres, state_server, binary, seed, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    history = History(project, postgres, state_server, seed, f"{binary}{seed}")
    assert history.deploy()
    for action in history.random.choices(list(ACTIONS), list(ACTIONS.values()), k=20):
        history.steps += 1
        before = history.place, history.workspace
        print(action, *before, getattr(history, action)())
        history.check()
