"""The hint for a plan that looks like a rename."""

import cProfile
import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cloudres_cdktf.config.naming import logical_id
from cloudres_cdktf.terraform.plans import ObjectChange, ShownPlan, ShownState
from cloudres_cdktf.workflow import Stack, Workspace
from cloudres_cdktf.workflow.model.paths import recover_path
from cloudres_cdktf.workflow.plans.renames import find_renames
from cloudres_cdktf.workflow.views.markdown import to_markdown
from synth_tests.support.apps import cloudres

APP = """\
from cloudres_cdktf import App, Construct, DataResource, PgBackend, TerraformHclModule, TerraformStack
from cloudres_cdktf import moved_from

app = App()
base, web = TerraformStack(app, "base"), TerraformStack(app, "web")
{backend}
db = Construct(Construct(base, "data"), {db!r})
main = DataResource(db, "main", input={{"size": 1}})
DataResource(db, "copy", count=2, input={{"of": main.id}})
DataResource(db, {user!r}, input={{"user": "admin"}})
TerraformHclModule(db, "part", source="./part")
DataResource(web, "client", triggers_replace={{"db": main.id}})
{hint}
app.synth()
"""


@pytest.mark.parametrize(
    ("tool", "backend"), [("terraform", "local"), pytest.param("tofu", "pg", marks=pytest.mark.compat)]
)
def test_the_printed_hint_pasted_into_the_app_keeps_every_object(
    tmp_path, tool, backend, request, monkeypatch
):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", tool)
    monkeypatch.setenv("CLOUDRES_CORE", "python")
    (tmp_path / "cdktf.json").write_text('{"app": "python main.py"}')
    (tmp_path / "part").mkdir()
    (tmp_path / "part/main.tf").write_text('resource "terraform_data" "inner" {}')
    remote = backend == "pg" and request.getfixturevalue("postgres")
    declared = f"PgBackend(base, conn_str={remote!r}, schema_name='renames')" if remote else ""
    workspace = Workspace.open(tmp_path)

    def write(db, user, hint=""):
        (tmp_path / "main.py").write_text(APP.format(backend=declared, db=db, user=user, hint=hint), "utf-8")

    def ids():
        state = json.loads(cloudres("terraform", "base", "--", "state", "pull", cwd=tmp_path).stdout)
        return {each["attributes"]["id"] for resource in state["resources"] for each in resource["instances"]}

    write("orders_db", "user")
    assert workspace.deploy("*", approve=lambda _: True).ok
    before = ids()
    write('the "störe"', "owner")
    shutil.rmtree(tmp_path / ".cloudres")  # As in a fresh clone.
    hints = re.findall(r"moved_from\(.*", cloudres("diff", "*", cwd=tmp_path).stdout)
    assert [hint.rpartition(", ")[2] for hint in hints] == ['"data/orders_db")', '"data/orders_db/user")']
    asked = []
    declined = workspace.deploy("base", approve=asked.append)
    assert not asked and [each.code for each in declined.stacks["base"].plan.renames] == hints
    assert all(hint in to_markdown(declined) for hint in hints)

    write('the "störe"', "owner", "\n".join(hints))
    report = workspace.plan("*")
    assert {change.action for change in report.stacks["base"].plan.changes} == {"move"}
    assert report.stacks["web"].status == "unchanged"
    report = workspace.deploy("*", approve=lambda _: True)
    assert (report.stacks["web"].status, ids()) == ("unchanged", before)


def stack_of(folder, things):
    bodies = {logical_id(path.split("/")): {"//": {"metadata": {"path": f"s/{path}"}}} for path in things}
    folder.mkdir()
    (folder / "cdk.tf.json").write_text(json.dumps({"resource": {"thing": bodies}}))
    return Stack("s", "s", folder, folder / "cdk.tf.json")


def hints(folder, old, new, *, recorded=False):
    """Each of `old` and `new` has a resource's `name` by its path. `...` is unknown."""

    def change(path):
        action = "delete" if path not in new else "create" if path not in old else "no-op"
        unknown = new.get(path) is ...
        sides = {
            "before": {"id": path, "name": old.get(path), "note": ""},
            "after": {"name": None if unknown else new.get(path), "note": None},
            "after_unknown": {"id": True, "name": unknown},
        }
        return ObjectChange(f"thing.{logical_id(path.split('/'))}", (action,), sides)

    shown = ShownPlan(tuple(map(change, old | new)), (), (), {}, {}, ShownState())
    deployed = {f"thing.{logical_id(path.split('/'))}": path for path in old if recorded}
    found = find_renames(shown, stack_of(folder / "new", new), deployed)
    return {each.path.removeprefix("s/"): each.old_path for each in found}


CASES = {
    "a resource": ({"a": 1}, {"b": 1}, {"b": "a"}),
    "other values": ({"a": 1}, {"b": 2}, {}),
    "a value that was taken away": ({"a": 1}, {"b": None}, {}),
    "the highest construct": ({"db/x/y": 1, "db/z": 2}, {"n/x/y": 1, "n/z": ...}, {"n": "db"}),
    "wrapped": ({"db/x": 1}, {"outer/db/x": 1}, {"outer/db": "db"}),
    "wrapped in its own id": ({"db": 1}, {"db/main": 1, "db/more": 2}, {"db/main": "db"}),
    "wrapped within its scope": ({"a/x": 1, "a/y": 2}, {"a/in/x": 1, "a/in/y": 2}, {"a/in": "a"}),
    "split": ({"a/x": 1, "a/y": 2}, {"b/x": 1, "c/y": 2}, {"b": "a", "c/y": "a/y"}),
    "an asset": (
        {"a": "assets/a_code_0123ABCD/F0/x.zip"},
        {"b": "assets/b_code_4567ABCD/F0/x.zip"},
        {"b": "a"},
    ),
    "unwrapped": ({"outer/db/x": 1}, {"db/x": 1}, {"db": "outer/db"}),
    "equal candidates": ({"a": 1, "b": 1}, {"c": 1, "d": 1}, {}),
    "two for one": ({"a/x": 1, "a/y": 2}, {"b/x": 1, "b/y": 2, "c/x": 1, "c/y": 2}, {}),
    "one for two": ({"a/x": 1, "b/x": 1}, {"c/x": 1}, {}),
    "equal siblings": ({"a/x": 1, "a/y": 1}, {"b/x": 1, "b/y": 1}, {"b": "a"}),
    "told apart by siblings": (
        {"a/x": 1, "a/y": 2, "b/x": 1, "b/y": 3},
        {"c/x": 1, "c/y": 3, "d/x": 1, "d/y": 2},
        {"c": "b", "d": "a"},
    ),
    "the old parent stays": ({"a/x": 1, "a/y": 2}, {"b/x": 1, "a/y": 2}, {"b/x": "a/x"}),
    "the new parent was there": ({"a/x": 1, "b/y": 2}, {"b/x": 1, "b/y": 2}, {"b/x": "a/x"}),
    "swapped below": ({"a/x": 1, "a/y": 2}, {"b/x": 2, "b/y": 1}, {"b/x": "a/y", "b/y": "a/x"}),
    "ids that an address hides": (
        {"my_db/db": 1, "my_db/Resource": 2},
        {"n/db": 1, "n/Resource": 2},
        {"n": "my_db"},
    ),
    "a default child": ({"a/Default": 1, "a/x": 2}, {"b/Default": 1, "b/x": 2}, {"b": "a"}),
    "a space that the app still has": ({"My db/x": 1}, {"top/My db/x": 1}, {"top/My db": "My db"}),
    "a space that is lost": ({"My db/x": 1}, {"n/x": 1}, {"n/x": logical_id(["My db", "x"])}),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_which_construct_is_named(tmp_path, old, new, expected):
    assert hints(tmp_path, old, new) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [("a/x{}", "b/x{}", {"b": "a"}), ("a/x{}/it", "b/x{}/it", {"b": "a"}), ("a{}/it", "b{}/it", {})],
)
def test_the_work_on_equal_objects_grows_with_their_number(tmp_path, old, new, expected):
    def calls(count):
        things = ({path.format(n): 1 for n in range(count)} for path in (old, new))
        (folder := tmp_path / str(count)).mkdir()
        with cProfile.Profile() as profile:
            assert hints(folder, *things, recorded=True) == expected
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(500) < 12 * calls(50)


def test_many_constructs_that_are_gathered_under_one_are_not_each_held_against_it(tmp_path):
    old, new = ({path.format(n): n + 1 for n in range(50)} for path in ("a{0}/x{0}", "b/x{0}"))
    assert hints(tmp_path, old, new, recorded=True)["b/x9"] == "a9/x9"


def test_the_record_of_a_deploy_knows_what_the_address_has_lost(tmp_path):
    assert hints(tmp_path, {"My db/x": 1}, {"n/x": 1}, recorded=True) == {"n": "My db"}


ids = st.lists(st.from_regex(r"[a-c]{1,3}(_[a-c]{2})?", fullmatch=True), max_size=2).map(tuple)


@given(head=ids, tail=ids, old=st.sampled_from([("x",), ("x_y", "z"), ("x", "Resource")]))
def test_a_path_is_recovered_from_its_address(head, tail, old):
    address = f"thing.{logical_id(path := (*head, *old, *tail))}"
    assert recover_path(address, [(*head, "new", *tail)], {}) == path
