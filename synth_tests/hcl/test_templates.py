import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.hcl.expressions import inline_expression, quote
from cloudres_cdktf.hcl_syntax.templates import code_spans, protect
from synth_tests.support.formats import outcome, planned_outputs
from synth_tests.support.terraform import Terraform


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ("plain {text}", []),
        ("$${a} %%{b} $$${c}", []),
        ("a ${b} c %{~ if d ~}e%{endif}", ["b", " if d ", "endif"]),
        ('${f("}", "\\"${g}", {h = 1})}!', ["f(", ", ", "g", ", {h = 1})"]),
        ('${a /* " } */ + b}"', ['a /* " } */ + b']),
        ('${f(<<-E\n  "} ${g}\n  E\n)}', ["f(", "g", "\n)"]),
        ("${never closed", ["never closed"]),
        ('${f("never closed', ["f("]),
    ],
)
def test_code_spans_cover_code_and_no_text(template, code):
    assert [template[start:end] for start, end in code_spans(template)] == code


def test_protected_templates_keep_the_characters_terraform_misreads(tmp_path, binary):
    meant = {
        "a\rb${1}": "a\rb1",
        "$$\r${1}\r\n${2}": "$$\r1\r\n2",
        "\ufeffa": "\ufeffa",
        "\r$$${a}": "\r$${a}",
        '${upper("a")}\r${"b"}': "A\rb",
    }
    protected = [protect(template) for template in meant]
    assert [protect(template) for template in protected] == protected
    plan = outcome(Terraform(tmp_path, {"output": {"all": {"value": protected}}}, binary=binary))
    assert planned_outputs(plan)["all"] == list(meant.values())


@pytest.mark.parametrize(
    ("value", "expression"),
    [
        ("${a.b[0]}", "a.b[0]"),
        ("${a+1}", "a + 1"),
        ('say "${a}"\n', r'"say \"${a}\"\n"'),
        ({"a": [1, None, True], "b c": {}, "${k}": 1.5}, '{ a = [1, null, true], "b c" = {}, (k) = 1.5 }'),
        ({"for": 1, "null": 2}, '{ "for" = 1, "null" = 2 }'),
        ('${f("${a}", {"b" = 1\n c: 2})}', "f(a, { b = 1, c = 2 })"),
        (2**70, "1180591620717411303424"),
    ],
)
def test_values_become_one_line_expressions(value, expression):
    assert inline_expression(value) == expression


def test_a_long_chain_is_not_deep_nesting():
    chain = "a" + ".b[0]" * 3000 + " + 1" * 3000
    assert inline_expression(f"${{{chain}}}") == chain


def test_quote_makes_everything_text():
    assert quote('C:\\new "${a}" %{b}\r\n\0é') == r'"C:\\new \"$${a}\" %%{b}\r\n\u0000é"'


@pytest.mark.parametrize(
    "template",
    [
        "${",
        "${}",
        "${hunter2, b}",
        "${hunter2:-default}",
        '${"hunter2}',
        '${"\\q"}',
        "${[a}",
        "${a→b}",
        "${{a = 1 b = 2}}",
        "${<<E\nhunter2}",
        "%{if a}hunter2",
        "%{endfor}",
        "%{if a}%{else}%{else}%{endif}",
    ],
)
def test_a_broken_template_is_refused_without_showing_it(template):
    with pytest.raises(CloudresError, match="Not a valid Terraform template") as caught:
        inline_expression(template)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (float("nan"), "no number nan"),
        ("\ud800", "lone surrogate"),
        ({1: 2}, "key must be a string"),
        (b"", "bytes is not JSON"),
        pytest.param("${" + "(" * 10**5 + "}", "nested too deeply", id="deep"),
    ],
)
def test_what_terraform_cannot_hold_is_refused(value, message):
    with pytest.raises(CloudresError, match=message):
        inline_expression(value)
