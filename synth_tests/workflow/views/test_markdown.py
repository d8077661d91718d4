"""The comment for a pull request, read back by a CommonMark parser."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cloudres_cdktf.workflow import (
    Annotation,
    Change,
    Hidden,
    Plan,
    Problem,
    Report,
    StackResult,
    StateEntry,
    ValueChange,
    to_markdown,
)
from cloudres_cdktf.workflow.views import plan_text

GITHUBS_LIMIT = 65_536


def planned(name, *changes, **more):
    return StackResult(name, "planned" if changes else "unchanged", Plan(name, changes), **more)


def report(*results):
    return Report({result.stack: result for result in results})


def outside_code(comment):
    """The comment as HTML, with all code emptied."""
    return re.sub(r"<code.*?</code>", "<code/>", MarkdownIt().render(comment), flags=re.DOTALL)


def test_a_diff_prints_the_summary_then_what_loses_data_then_folded_details(project):
    secret = {"key": {"sensitive": True, "default": "hunter2-hunter2"}}
    project.stack("a").stack("b", {"db": {"triggers_replace": 1}, "gone": {}}).run(
        "deploy", "*", "--auto-approve"
    )
    project.stack("b", {"db": {"triggers_replace": 2}, "app": {"input": "${var.key}"}}, variable=secret)
    result = project.run("diff", "*", "--markdown", env={"FORCE_COLOR": "1"})
    assert re.sub(r"[0-9a-f-]{36}", "ID", result.stdout) == (
        "### Plan: 1 to create, 1 to REPLACE, 1 to DELETE\n\n"
        "- `b`: 1 to create, 1 to REPLACE, 1 to DELETE\n"
        "- `a`: no changes\n\n"
        "**What loses data**\n\n"
        "```diff\n"
        "-/+ REPLACE b/db (because of triggers_replace)\n"
        "- DELETE  terraform_data.gone (b/gone is no longer in the app)  in b\n"
        "```\n\n"
        "<details><summary><code>b</code>: 1 to create, 1 to REPLACE, 1 to DELETE</summary>\n\n"
        "```diff\n"
        "-/+ REPLACE b/db (because of triggers_replace)  terraform_data.db\n"
        "      triggers_replace = 1 -> 2  # forces replacement\n"
        "      known after apply: id\n"
        "- DELETE  terraform_data.gone (b/gone is no longer in the app)\n"
        '      id = "ID" -> null\n'
        "+ create  b/app  terraform_data.app\n"
        "      input = (sensitive)\n"
        "      known after apply: id, output\n"
        "```\n\n"
        "</details>\n"
    )
    assert "hunter2" not in result.stderr
    brief = project.run("diff", "b", "--summary")
    assert brief.stdout.startswith("\nSummary\nb: 1 to create") and "input" not in brief.stdout + brief.stderr
    assert "only one of --json and --markdown" in project.fail("diff", "b", "--json", "--markdown")


def test_only_what_is_merely_unknown_is_folded():
    unknown = [ValueChange(f"a{index}", "old", Hidden.UNKNOWN) for index in range(8)]
    forcing = ValueChange("zone", "x", Hidden.UNKNOWN, forces_replacement=True)
    replaced = Change("replace", "t.r", values=(*unknown, forcing))
    assert list(plan_text.change_lines(replaced))[1:] == [
        '      zone = "x" -> (known after apply)  # forces replacement',
        "      known after apply: a0, a1, a2, a3, a4, a5 and 2 more",
    ]
    assert len(list(plan_text.change_lines(replaced, show_unknown=True))) == 10
    assert len(list(plan_text.change_lines(Change("update", "t.r", values=tuple(unknown))))) == 9


def test_a_stack_with_no_plan_is_never_told_as_no_changes():
    failed = StackResult("a", "failed", problems=(Problem("a", "error", "Bad value", "Too long."),))
    waiting = StackResult("b", "waiting", Plan("b", waits_for=("a",)))
    departed = StackResult("c", "departed", resources=(StateEntry("t.r"),))
    comment = to_markdown(report(planned("same"), waiting, failed, departed))
    assert comment.startswith(
        "### Plan failed: 1 stack with no result; 1 stack waiting for another; 1 stack left behind\n\n- `a`"
    )
    assert "[a] Too long." in comment and "waits for `a`" in comment and "c: t.r" in comment


def with_text_everywhere(text):
    name = f"s{text}"
    values = (ValueChange(text, f"a\n{text}", f"{text}\nb"), ValueChange("map", None, {text: [text]}))
    plan = Plan(name, (Change("replace", text, text, values, import_id=text),), values, waits_for=(name,))
    notes = {
        "problems": (Problem(name, "error", text, text), Problem(name, "warning", text)),
        "annotations": (Annotation("warn", text, text),),
    }
    return to_markdown(report(StackResult(name, "waiting", plan, workspace=name, **notes)))


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [*"`\n\r *_|\\<&#@\x1b\u2028\ud800", "```", "\n```\n", "</details>", "<!--", "</code>", "[a](b)"]
        ),
        min_size=1,
    )
)
def test_no_text_of_a_users_leaves_its_code(pieces):
    comment = with_text_everywhere("".join(pieces))
    assert outside_code(comment) == outside_code(with_text_everywhere("plain"))
    assert comment.encode()


@pytest.mark.parametrize(("stacks", "resources"), [(1, 5000), (3, 300), (70, 30), (2000, 1)])
def test_any_plan_fits_and_says_what_is_left_out(stacks, resources):
    values = (ValueChange("text", None, "é" * 3000),)

    def changes(name):
        created = (Change("create", f"t.r{index}", f"{name}/r{index}", values) for index in range(resources))
        return (*created, Change("delete", f"t.gone_from_{name}"))

    small = planned("small", Change("update", "t.r", values=(ValueChange("size", 1, 2),)))
    comment = to_markdown(report(*(planned(f"s{n}", *changes(f"s{n}")) for n in range(stacks)), small))
    assert len(comment.encode()) < GITHUBS_LIMIT - 1000
    assert comment.startswith(f"### Plan: {stacks * resources} to create, 1 to update, {stacks} to DELETE")
    assert "t.gone_from_s0" in comment.partition("<details>")[0] and "There is no room" in comment
    assert comment.split("\n\n")[1].startswith("> [!WARNING]")
    page = outside_code(comment)
    assert page.count("<details>") == page.count("</details>") > 0
    assert "size = 1 -> 2" in comment or stacks > 50


@pytest.mark.parametrize("length", [500, 30_000, 70_000])
def test_a_long_value_is_whole_or_the_top_says_that_it_is_not(length):
    change = Change("update", "t.r", values=(ValueChange("text", "a", "a" * length + "the end"),))
    comment = to_markdown(report(planned("a", change)))
    assert ("the end" in comment) == ("[!WARNING]" not in comment[:100]) == (length < GITHUBS_LIMIT)


def test_the_summary_alone_keeps_what_loses_data():
    comment = to_markdown(report(planned("a", Change("delete", "t.r"))), summary_only=True)
    assert "- DELETE  t.r" in comment and "<details>" not in comment
    assert comment.split("\n\n")[1] == "The changed values are left out."


def test_an_update_that_changes_no_value_says_so():
    _, note = plan_text.change_lines(Change("update", "terraform_data.a", "web/a"))
    assert "no value changes" in note
