"""What a discovery knows of the states that the chosen environment does not use."""

import shutil

import pytest

from cloudres_cdktf.adopt.importing.discovery.elsewhere import OtherEnvironments
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Options, Workspace
from cloudres_cdktf.workflow.engine.opening import open_engine
from cloudres_cdktf.workflow.workspace import context_of
from synth_tests.support.project_fixtures import *  # noqa: F403
from synth_tests.support.projects import PlainProject


def held_elsewhere(project, *ignored):
    workspace = Workspace.open(project.folder, environment="dev")
    others, context = OtherEnvironments(workspace, ignored), context_of(workspace, Options())
    with open_engine(context, ["*"]) as engine:
        return sorted(place for place, state in others.states(engine, context) if state.elements)


@pytest.mark.parametrize("shared_backend", ["local", "pg"], indirect=True)
def test_every_workspace_of_a_backend_is_read_from_a_fresh_clone(tmp_path, shared_backend):
    project = PlainProject(tmp_path / "app").stack("db", {"a": {}}, backend=shared_backend("db"))
    project.configure(environments={"dev": {}, "prod": {"workspace": "live"}})
    for flags in (["--env", "dev"], ["--env", "prod"], ["--workspace", "review"]):
        project.run("deploy", "--auto-approve", *flags)
    clone = project.clone()

    assert held_elsewhere(clone) == ["db of prod", "db of review"]
    assert held_elsewhere(clone, "prod") == ["db of review"]


def test_a_state_that_cannot_be_read_stops_it_until_its_environment_is_ignored(tmp_path, state_server):
    project = PlainProject(tmp_path / "app").stack("db", {"a": {}}, backend={"http": {}})
    prod = [f"address={state_server.url}/prod", "retry_max=0"]
    project.configure(environments={"dev": {}, "prod": {"backendConfig": prod}})
    project.run("deploy", "--auto-approve", "--env", "prod")
    project.run("deploy", "--auto-approve", "--backend-config", f"address={state_server.url}/by-flag")
    shutil.rmtree(project.folder / "cdktf.out")
    assert held_elsewhere(project) == ["db of default", "db of prod"]

    state_server.refusing = True
    with pytest.raises(CloudresError, match=r"(?s)requires auth.*add --ignore-env prod"):
        held_elsewhere(project)
    assert held_elsewhere(project, "prod", "default") == []
