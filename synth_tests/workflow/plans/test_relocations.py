"""A construct that goes to another stack in the code."""

import shlex

import pytest

from cloudres_cdktf.workflow.model.environment import EnvironmentId
from cloudres_cdktf.workflow.model.records import StateRecord
from cloudres_cdktf.workflow.plans.relocations import difference, find_relocations

STACKS = "a, b = stack('a'), stack('b')\nDataResource(a, 'stays', input=0)"
DATABASE = "db = Construct({}, 'db')\nDataResource(db, 'main', input=1)\nDataResource(db, 'copy', input=2)"


def test_nothing_is_applied_unasked_and_the_hint_keeps_the_objects(team):
    assert team.write(STACKS, DATABASE.format("a")).deploy().ok
    objects = team.ids("a")
    clone = team.write(STACKS, DATABASE.format("Construct(b, 'data')")).project.clone()
    for stacks in ("*", "a", "b"):
        printed = clone.fail("deploy", stacks, "--auto-approve")
        assert "cloudres state move a/db b/data/db\n" in printed and "--allow-recreate" in printed
    assert (team.ids("a"), team.ids("b")) == (objects, set())
    clone.run("state", "move", "a/db", "b/data/db", "--auto-approve")
    assert not team.deploy().has_changes and team.ids("a") | team.ids("b") == objects

    clone = team.write(STACKS, DATABASE.format("a")).project.clone()
    clone.run("deploy", "*", "--auto-approve", "--allow-recreate")
    assert len(team.ids("a")) == 3 and len(team.ids("a") & objects) == 1


def test_a_renamed_stack_is_moved_from_a_fresh_clone(team):
    assert team.write("stack('base')", DATABASE.format("stack('old')")).deploy().ok
    objects = team.ids("old")
    [hint] = (
        team.write("stack('base')", DATABASE.format("stack('new')")).deploy().stacks["new"].plan.relocations
    )
    assert hint.command == "cloudres state move old new"
    team.project.clone().run(*shlex.split(hint.command)[1:], "--auto-approve")
    assert not team.workspace().plan("*").has_changes and team.ids("new") == objects


def record(things):
    """`things` has a shape for each path."""
    addresses = {path: f"thing.{path.replace('/', '_')}" for path in things}
    return StateRecord(
        stack="",
        environment=EnvironmentId("", "", {}),
        paths={address: path for path, address in addresses.items()},
        shapes={addresses[path]: shape for path, shape in things.items()},
    )


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (({"db/x": "1"}, {}), ({}, {"db/x": "changed"}), {("a/db", "b/db")}),
        (({"db/x": "1"}, {}), ({}, {"store/y": "1"}), {("a/db/x", "b/store/y")}),
        (({"db/x": "1", "db/y": "2"}, {"db/y": "2"}), ({}, {"db/x": "1"}), {("a/db/x", "b/db/x")}),
        (({"db/x": "1"}, {}), ({}, {"logs/x": "2"}), set()),
        (({"x": "1"}, {"y": "1"}), ({"x": "1"}, {"y": "1"}), set()),
        (({"x": "1"}, {}), ({"x": "1"}, {"x": "1"}), set()),
    ],
    ids=["changed", "renamed", "a part", "unrelated", "renamed in both", "already there"],
)
def test_what_counts_as_a_move(a, b, expected):
    sides = {
        name: difference(name, record(old), record(new), {}) for name, (old, new) in {"a": a, "b": b}.items()
    }
    assert find_relocations(sides).keys() == expected
