"""A protected object outlives any edit, from any checkout, until a deploy of its own lifts the protection."""

import pytest

from synth_tests.support.teams import errors


def database(name="db", stack="shop", more="", body="triggers_replace=1"):
    return f"db = Construct(stack({stack!r}), {name!r})\nmain = DataResource(db, 'main', {body})\n{more}"


PROTECTED = "protect(db)"


def test_protection_holds_through_renames_and_removal_until_it_is_lifted(team):
    assert team.write(database(more=PROTECTED)).deploy().ok
    objects = team.ids("shop")
    for edit, verb in [
        (database("orders"), "delete"),
        ("stack('shop')", "delete"),
        (database(body="triggers_replace=2"), "replace"),
        (database("orders", more="moved_from(db, 'db')", body="triggers_replace=2"), "replace"),
    ]:
        assert f"would {verb} shop/db/main, which is protected" in errors(
            team.write(edit).deploy(allow_recreate=True)
        )
    assert "which is protected" in errors(team.workspace().plan())
    assert "which is protected" in errors(team.write(database()).destroy())

    assert team.write(database("orders", more=f"moved_from(db, 'db'); {PROTECTED}")).deploy().ok
    assert "shop/orders/main, which is protected" in errors(team.write("stack('shop')").deploy())
    lifting = team.write(database("orders")).project.clone().run("deploy", "--auto-approve")
    assert "Lifting the protection of shop/orders/main" in lifting.stderr and "no changes" in lifting.stdout
    assert team.ids("shop") == objects
    assert team.write("stack('shop')").deploy().ok and not team.ids("shop")


@pytest.mark.parametrize("where", ["resource", "module"])
def test_prevent_destroy_outlives_its_construct(team, where):
    (team.project.folder / "part").mkdir()
    kept = 'resource "terraform_data" "kept" {\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n'
    (team.project.folder / "part/main.tf").write_text(kept)
    code = {
        "resource": "DataResource(stack('shop'), 'db', lifecycle={'prevent_destroy': True})",
        "module": "TerraformHclModule(stack('shop'), 'db', source='./part')",
    }
    assert team.write(code[where]).deploy().ok
    assert "would delete shop/db" in errors(team.write("stack('shop')").deploy())


def test_a_deploy_with_a_target_records_protection_and_lifts_none(team):
    other = "other = DataResource(db, 'other', input=1)"
    assert team.write(database(more=f"{PROTECTED}; {other}")).deploy(targets="db/main").ok
    assert team.write(database(more=other)).deploy(targets="db/other").ok
    assert "shop/db/main, which is protected" in errors(team.write("stack('shop')").deploy())


def test_a_target_takes_along_where_it_has_moved_from(team):
    assert team.write(database("old")).deploy().ok
    report = team.write(database(more="moved_from(db, 'old')")).deploy(targets="db")
    assert [step.action for step in report.stacks["shop"].completed] == ["move"]


def test_protection_follows_a_move_between_stacks(team):
    assert team.write(database(more=PROTECTED)).deploy().ok
    objects = team.ids("shop")
    team.write("stack('shop')", database(stack="data", more=PROTECTED))
    assert team.workspace().move_state("shop/db", "data/db", approve=lambda _: True).status == "moved"
    assert "data/db/main, which is protected" in errors(team.write("stack('shop'); stack('data')").deploy())
    assert team.ids("data") == objects and not team.record("shop")["protected"]
