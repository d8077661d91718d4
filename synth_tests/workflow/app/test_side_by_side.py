"""Several commands at once in one project."""

import shlex
import sys
from pathlib import Path

from synth_tests.support.apps import run_app
from synth_tests.support.projects import read_until, running, start, until_exists, wait_for

DEPLOY = ("deploy", "*", "--auto-approve")


def held(project):
    """A resource whose creation goes on until the file `finish` is there."""
    return running(f"touch '{project.folder}/begun'; {until_exists(project.folder / 'finish')}")


def test_a_synthesis_waits_for_a_deploy_which_applies_what_it_synthesized(project):
    project.stack("a", {"x": held(project)}).stack("b", {"x": {"input": "y"}}, after="a")
    with start(project.folder, *DEPLOY) as deploy:
        try:
            wait_for(project.folder / "begun")
            project.stack("b", {"x": {"input": "x"}}, after="a")
            assert "still using" in project.fail("list", env={"CLOUDRES_LOCK_TIMEOUT": "0"})
            listing = start(project.folder, "list")
            read_until(listing, "Waiting for another cloudres command")
        finally:
            (project.folder / "finish").touch()
        assert "b: applied" in deploy.stdout.read()
    assert "b  depends on a" in listing.communicate()[0]
    assert project.deployed("b")["x"]["input"]["value"] == "y"


def test_other_stacks_of_one_synthesis_deploy_at_once_and_a_bare_app_is_noticed(project):
    project.stack("a", {"x": held(project)}).stack("b", {"x": {}}, after="a").stack("c", {"x": {}})
    with start(project.folder, "deploy", "a", "b", "--auto-approve") as deploy:
        try:
            wait_for(project.folder / "begun")
            project.run("deploy", "c", "--skip-synth", "--auto-approve", env={"CLOUDRES_LOCK_TIMEOUT": "0"})
            project.stack("b", {"other": {}}, after="a")
            source = (project.folder / "main.py").read_text()
            run_app(project.folder, source, env={"CDKTF_OUTDIR": "cdktf.out"})
        finally:
            (project.folder / "finish").touch()
        assert "no longer the one that was synthesized" in deploy.stdout.read()
    assert project.deployed("c") and not project.deployed("b")


def test_a_provisioner_can_run_a_command_in_the_same_project(project):
    command = shlex.join([str(Path(sys.executable).with_name("cloudres")), "list"])
    project.stack("a", {"x": running(f"cd ../../.. && CLOUDRES_LOCK_TIMEOUT=0 {command} > listed")}).run(
        *DEPLOY
    )
    assert (project.folder / "listed").read_text() == "a\n"
