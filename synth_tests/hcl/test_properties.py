"""Arbitrary values plan the same in both formats. Each test sends all its examples through one plan."""

import itertools

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from synth_tests.support.formats import plan_both

AWKWARD = [*'$%{}~"\\ \t\n\n\r#=é\0\u0301\u00a0\u2028\ufeff😀', "\r\n", "  ", "${", "%{", "EOT", "\\n", "for"]
SEQUENCES = [
    "${local.n}",
    "${~ local.s}",
    "${local.s ~}",
    '${~ "}\\"{" ~}',
    '%{ if local.n > 1 ~} \n yes\n%{~ else }"no"%{ endif }',
    "%{ for x in local.l ~}\n  - ${x}\n%{ endfor ~}\n",
]

plain = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=8).map("".join)
lines = st.lists(st.text('ab $%{\t\\"é', max_size=5) | st.just("EOT"), min_size=2, max_size=5).map("\n".join)
text = plain | lines | lines.map(lambda body: body + "\n")


def escape(value):
    return value.replace("${", "$${").replace("%{", "%%{")


@st.composite
def templates(draw):
    template = escape(draw(text))
    for _ in range(draw(st.integers(0, 2))):
        sequence = draw(st.sampled_from(SEQUENCES))
        # A sign right before a sequence would escape it.
        template += " " * template.endswith(sequence[0]) + sequence + escape(draw(text))
    return template


def nested(strings):
    # JSON refuses keys that turn out equal, so each ends in its position.
    def objects(values):
        pairs = st.lists(st.tuples(strings | st.sampled_from(["a", "long_name", "for "]), values), max_size=4)
        return pairs.map(lambda found: {f"{key}_{index}": item for index, (key, item) in enumerate(found)})

    numbers = st.integers(-(2**80), 2**80) | st.floats(-1e30, 1e30)
    return st.recursive(
        st.none() | st.booleans() | numbers | strings,
        lambda values: st.lists(values, max_size=4) | objects(values),
        max_leaves=8,
    )


def joined(*parts):
    """Tokens with arbitrary space and comments between them."""
    gap = st.sampled_from(["", "", " ", "  ", "\t", "\n", "\r\n", " /* } */ ", ' # "\n'])
    strategies = [st.just(part) if isinstance(part, str) else part for part in parts]
    return st.tuples(*itertools.chain(*((part, gap) for part in strategies))).map("".join)


def compound(number):
    whole = number.map(lambda code: f"({code})")
    key = st.sampled_from(["a =", '"a":', '("a")=', '"${"a"}" ='])
    return st.one_of(
        joined(number, st.sampled_from(["+", " -", "*"]), number),
        joined("-", number),
        joined(
            "(", number, st.sampled_from(["<", ">=", "=="]), number, "&&", "!", "false", "?", number, ":1)"
        ),
        joined("max", "(", number, ",", number, st.sampled_from([")", ",)"])),
        joined("min", "(", "[", number, ",", number, "]", "...", ")"),
        joined(
            "[", "for ", "x", " in ", "[", number, "]", ":", "-x", " if ", whole, "!=", "0.5", "]", "[", "0]"
        ),
        joined("{", "for ", "k", ",", "v", " in", "({a=1})", ":", "k", "=>", whole, "...", "}", ".", "a[0]"),
        joined(
            "{", "for ", "v", " in ", "[1]", ":", '"a"', "=>", "-v", " if ", "-1", "<", number, "||true}.a"
        ),
        st.tuples(key, whole, st.sampled_from([",", "\n", " // c\n"])).map(
            lambda found: "{{ {}{}{} bcd = [ ] }}.a".format(*found)
        ),
        joined('"${', number, '}"'),
        joined("length(", '"a${', number, '}%{if [true][0]}${{a=1}["a"]}%{endif}"', ")"),
        whole.map(lambda code: f"length(<<-E\n    a ${{{code}}}\n\n     b\n  E\n)"),
        joined(
            "sum(", whole.map(lambda code: f"[{{a={code}}}]"), st.sampled_from([".*", "[*]"]), ".", "a", ")"
        ),
    )


expressions = st.recursive(
    st.sampled_from(["1", "2.5", "1e2", "local.n", "local . l.0"]), compound, max_leaves=6
)

LOCALS = {"n": 2, "s": " padded\n", "l": [3, 4]}


def examples(strategy, count):
    found = []

    @settings(max_examples=count, phases=[Phase.generate])
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


def as_locals(values):
    names = [f"v{index}" for index in range(len(values))]
    return {
        "locals": {**LOCALS, **dict(zip(names, values, strict=True))},
        "output": {"all": {"value": {name: f"${{local.{name}}}" for name in names}}},
    }


def test_templates_keep_their_bytes(tmp_path, binary):
    hcl, _ = plan_both(tmp_path, as_locals(examples(templates(), 500)), binary=binary)
    assert all(form in hcl for form in ("= <<-EOT\n", "= <<-EOT2\n", "= <<EOT\n", "chomp("))


def test_nested_values_keep_their_shape(tmp_path):
    plan_both(tmp_path, as_locals(examples(nested(templates()), 250)))


def test_constants_stay_text(tmp_path):
    values = examples(st.tuples(nested(text), text), 200)
    variables = {f"v{i}": {"default": value, "description": about} for i, (value, about) in enumerate(values)}
    plan_both(tmp_path, {"variable": variables})


def test_oddly_spaced_expressions_come_out_formatted(tmp_path, binary):
    found = examples(expressions, 250)
    values = [*(f"${{{code}}}" for code in found), *(f"a\n${{{code}}}\n" for code in found)]
    plan_both(tmp_path, as_locals(values), binary=binary)
