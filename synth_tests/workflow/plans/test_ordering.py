"""The order of stacks follows what is deployed."""

import pytest

from cloudres_cdktf import CloudresError
from cloudres_cdktf.workflow import StackResult

BASE = """
net, db, web = stack("net"), stack("db"), stack("web")
vpc = DataResource(net, "vpc", input="vpc")
main = DataResource(db, "main", input=vpc.id)
"""
GROUP = 'group = DataResource(net, "group", input="old")'
OTHER = 'other = DataResource(net, "other", input="new")'


def server(*values):
    return f"DataResource(web, 'server', input=[{', '.join(values)}])"


def finished(team, **arguments):
    events = []
    report = team.workspace(on_event=events.append).deploy("*", approve=lambda _: True, **arguments)
    assert report.ok
    return [event.stack for event in events if isinstance(event, StackResult)]


def test_a_stack_stops_using_an_object_before_it_is_deleted(team):
    assert team.write(BASE, GROUP, server("main.id", "vpc.id", "group.id")).deploy().ok
    objects = team.ids("net")
    with pytest.raises(CloudresError, match=r"needs both orders.* keep net/group in the code"):
        team.write(BASE, OTHER, server("main.id", "other.id")).deploy()
    with pytest.raises(CloudresError, match="The deployed web still uses net/group"):
        team.write(BASE, server("main.id", "vpc.id")).deploy("net")
    assert team.ids("net") == objects
    assert finished(team) == ["db", "web", "net"] and len(team.ids("net")) == 1
    assert [len(outputs) for outputs in team.record("web")["reads"].values()] == [1, 1]


def test_saved_plans_keep_that_order(team, tmp_path):
    assert team.write(BASE, GROUP, server("group.id")).deploy().ok
    assert team.write(BASE, server()).workspace().plan("*", save=tmp_path / "plans").ok
    order = finished(team, plans=tmp_path / "plans")
    assert order.index("web") < order.index("net")


def test_a_destroy_waits_for_what_is_deployed_and_for_nothing_else(team):
    assert team.write(BASE, GROUP, server("group.id")).deploy("net").ok
    assert team.destroy("net").stacks["net"].status == "destroyed"
    assert team.deploy("net", "web").ok
    with pytest.raises(CloudresError, match=r"net is needed by web\."):
        team.write(BASE, server()).destroy("net")
    assert team.write(BASE, GROUP, OTHER, server("other.id")).destroy().ok
    assert not team.ids("net") | team.ids("web")
