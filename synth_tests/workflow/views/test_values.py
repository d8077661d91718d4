"""How a changed value is shown, above all one that is JSON text."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cloudres_cdktf.workflow import ValueChange
from cloudres_cdktf.workflow.views.json_text import ABSENT, differences, document
from cloudres_cdktf.workflow.views.values import plain, value_lines

LAYOUT = "# only white space, escapes or the order of keys"
CASES = {
    "within JSON": (
        json.dumps({"a": json.dumps({"b": [1, 2]})}),
        json.dumps({"a": json.dumps({"b": [1, 3]})}),
        ["~ a (JSON):", "    ~ b[1] = 2 -> 3"],
    ),
    "an inserted item": ('["a", "b", "c"]', '["a", "new", "b", "c"]', ['+ [1] = "new"']),
    "a removed item": ('[{"a": 1}, {"a": 2}]', '[{"a": 2}]', ['- [0] = {"a": 1}']),
    "another order of items": ("[1, 2]", "[2, 1]", ["+ [0] = 2", "- [1] = 2"]),
    "a null that comes": ("{}", '{"a": null}', ["+ a = null"]),
    "a null that is filled": ('{"a": null}', '{"a": 1}', ["~ a = null -> 1"]),
    "numbers that one float holds": (
        "[0.10000000000000000001, 1e999, 1]",
        "[0.10000000000000000002, 2e999, 1.0]",
        [
            "~ [0] = 0.10000000000000000001 -> 0.10000000000000000002",
            "~ [1] = 1e999 -> 2e999",
            "~ [2] = 1 -> 1.0",
        ],
    ),
    "types that Python holds equal": ("[1, 0]", '[true, "0"]', ["~ [0] = 1 -> true", '~ [1] = 0 -> "0"']),
    "an object that becomes text": ('{"a": [1]}', '{"a": "[1]"}', ["~ a = [1] -> jsonencode([1])"]),
    "white space": ('{"a":1}', '{\n  "a": 1\n}', [LAYOUT]),
    "white space within": ('["[1]", 1]', '["[ 1]", 2]', ["~ [0] (JSON):", f"    {LAYOUT}", "~ [1] = 1 -> 2"]),
    "white space in a value": ('["a b"]', '["a  b"]', ['~ [0] = "a b" -> "a  b"']),
    "a script": (r'{"run": "a\nb"}', r'{"run": "a\nc"}', ["~ run:", "     a", "    -b", "    +c"]),
    "an odd key": (r'{"a.b\u001b": 1}', r'{"a.b\u001b": 2}', [r'~ ["a.b\u001b"] = 1 -> 2']),
}


def shown(before, after):
    return value_lines(ValueChange("doc", before, after), plain)


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_a_change_in_json_is_shown_by_its_path(before, after, expected):
    assert shown(before, after) == ["doc (JSON):", *(f"  {line}" for line in expected)]


@pytest.mark.parametrize(
    "text", ['{"a": 1, "a": 2}', '{"a": 2', "[NaN]", "[" * 60 + "]" * 60, "[" * 100_000], ids=len
)
def test_what_cannot_be_read_without_loss_stays_text(text):
    assert shown('{"a": 2}', text) == [f'doc = jsonencode({{"a": 2}}) -> {json.dumps(text)}']


documents = st.recursive(
    st.sampled_from([None, True, 0, 1, "1", "a"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@given(st.lists(documents, max_size=5), st.lists(documents, max_size=5))
def test_the_differences_lead_from_the_old_document_to_the_new(before, after):
    old, new = (document(json.dumps(side)) for side in (before, after))

    def patched(value, found):
        if found and not found[0].path:
            return found[0].after
        below = {}
        for each in found:
            if each.after is not ABSENT or isinstance(value, dict) or each.path[1:]:
                below.setdefault(each.path[0], []).append(each._replace(path=each.path[1:]))
        if isinstance(value, dict):
            members = value | {key: patched(value.get(key), inner) for key, inner in below.items()}
            return {key: item for key, item in members.items() if item is not ABSENT}
        removed = {each.path[0] for each in found if each.after is ABSENT and not each.path[1:]}
        items = [item for index, item in enumerate(value) if index not in removed]
        for index, inner in sorted(below.items()):
            if inner[0].before is ABSENT and not inner[0].path:
                items.insert(index, inner[0].after)
            else:
                items[index] = patched(items[index], inner)
        return items

    assert patched(old, list(differences(old, new))) == new


def test_the_fifth_statement_of_a_policy_shows_and_a_secret_beside_it_does_not(project):
    def define(action, secret):
        statements = [
            {"Sid": f"S{n}", "Effect": "Allow", "Action": "s3:GetObject", "Resource": f"arn:aws:s3:::b{n}/*"}
            for n in range(6)
        ]
        statements[4]["Action"] = action
        # As a provider copies a secret, with no mark.
        hidden = "${jsonencode({inner = jsonencode({key = nonsensitive(var.key)})})}"
        policy = "${jsonencode({Statement = local.statements, Hidden = local.hidden})}"
        project.stack(
            "a",
            {"policy": {"input": policy}},
            locals={"statements": statements, "hidden": hidden},
            variable={"key": {"sensitive": True, "default": secret}},
        )

    define("s3:GetObject", 'hunter2<&>"é')
    project.run("deploy", "--auto-approve")
    define("s3:*", 'hunter2<&>"é')
    result = project.run("diff", "--markdown")
    for text in (result.stdout, result.stderr):
        assert '~ Statement[4].Action = "s3:GetObject" -> "s3:*"  # in "S4"' in text
        assert "# a sensitive part may change too" in text and "hunter2" not in text
    assert "[!WARNING]" not in result.stdout
    printed = project.run("diff", "--json").stdout
    value = json.loads(printed)["stacks"]["a"]["plan"]["changes"][0]["values"][0]
    assert list(value) == ["name", "before", "after", "forces_replacement"]
    assert value["name"] == "input" and "s3:*" in value["after"] and "hunter2" not in printed
