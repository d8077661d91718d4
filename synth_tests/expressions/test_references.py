"""Each operation is run twice: by Python on the value, and by Terraform on a reference to it."""

import base64
import copy
import json
import math
import os
import pickle

import jsii
import pydantic
import pytest
from ruamel.yaml import YAML

from cloudres_cdktf import (
    DataResource,
    DataTerraformRemoteStateLocal,
    Fn,
    InputError,
    Lazy,
    NumberRef,
    Op,
    StringRef,
    SynthError,
    TerraformIterator,
    TerraformLocal,
    TerraformOutput,
    TerraformSelf,
    TerraformVariable,
    Token,
    UnknownValueError,
    expression,
    literal,
)
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack

pytestmark = pytest.mark.every_core

VALUES = {
    "n": -7,
    "m": 2,
    "zero": 0,
    "empty": "",
    "s": " Web/é-01 ",
    "l": ["a", "b", "c"],
    "k": [3, 1, 2],
    "d": {"x": "1", "a.b": "2"},
}
OPERATIONS = [
    *("s == 'prod'", "'prod' != s", "s + '${' == s + '${'", "n == -7", "n > 1", "-7 <= n", "n != n + 1"),
    *(
        "n + 1",
        "1 + n",
        "n - 0",
        "10 - n",
        "n * 1.5",
        "n / m",
        "n // m",
        "9 // m",
        "n % 3",
        "7 % n",
        "m ** 3",
    ),
    *("2 ** m", "-n", "-(-n)", "abs(n)", "(n + 1) * (m - 5)", "n - -m", "sum([n, m])", "list(divmod(n, m))"),
    *("math.floor(n / m)", "math.ceil(n / m)", "math.trunc(n / m)"),
    *(
        "f'{n}'",
        "str(m)",
        "f'port {n + 1}!'",
        "f'{m:03d}'",
        "f'{n / m:.2f}'",
        "f'{m:<4d}|'",
        "'%s:%s' % (n, s)",
    ),
    *("f'${m}'", "f'$${s}'", "'$' + s", "s + '!'", "'<' + s + s", "f'{s:>12}|{s:<12}|'", "'{}'.format(s)"),
    *("s.upper()", "('a' + s).lower()", "s.strip()", "s.strip(' W1')", "s.split('/')", "s.split()"),
    *("s.replace('-', '\"')", "s.replace('/', '\\\\')", "(s + '/b/').replace('/b/', 'x')", "s.join(l)"),
    *("f'{-zero}'", "s.replace(empty, '-')", "s.replace(l[1], empty)", "empty.replace(empty, 'x')"),
    *("s.rstrip()", "s.lstrip()", "s.rstrip('')", "(s + '//').rstrip('/')", "s.lstrip('W -e')"),
    r"(s + ']^-\\[:é{$').rstrip('${é^][:\\-')",
    *("bool(('https://' + s).startswith('https'))", "bool(('https://' + s).startswith(('ftp', 's3')))"),
    *(
        "bool((s + '.zip').endswith('ip'))",
        "bool((s + '.zip').endswith('.tar'))",
        "os.path.join('/x', 'a' + s)",
    ),
    *("s.removeprefix(' W')", "s.removesuffix('1 ')", "s.startswith(' W')", "s.endswith(('x', '1 '))"),
    *("s[1]", "s[-2]", "s[:4]", "s[2:]", "s[-3:]", "s[1:-1]", "s[5:2]", "s[:99]", "s[-99:m]"),
    *("l[0]", "l[-1]", "l[m]", "l[m - 3]", "l[1].upper()", "l[1:]", "l[:-1]", "l[2:1]", "l[:9]"),
    *("l + ['d']", "['z'] + l + l", "k[0] + k[-1]", "k + [4]"),
    *(
        "d['x']",
        "d['a.b']",
        "d.get('x', 'no')",
        "d.get('q', '')",
        "d.get('q')",
        "d | {'x': '3'}",
        "{'y': '0'} | d",
    ),
    *("{s: n}", "json.dumps({'n': n, 'first': l[0]})", "copy.deepcopy([s, l, d])"),
]


@pytest.fixture
def references(stack):
    local = {name: TerraformLocal(stack, name, value) for name, value in VALUES.items()}
    return {
        "n": local["n"].as_number,
        "m": local["m"].as_number,
        "s": local["s"].as_string,
        "zero": local["zero"].as_number,
        "empty": local["empty"].as_string,
        "l": local["l"].as_list,
        "k": Token.as_number_list(local["k"].expression),
        "d": local["d"].as_string_map,
        "b": TerraformLocal(stack, "b", True).as_boolean,
        "u": TerraformVariable(stack, "u", default=1).value,
    }


def run(code, names):
    return eval(
        code,
        {**globals(), "math": math, "json": json, "copy": copy, "base64": base64, "os": os, "pickle": pickle},
        names,
    )


def test_terraform_computes_what_python_does(references, evaluate, binary):
    results = evaluate([run(code, references) for code in OPERATIONS], binary)
    assert dict(zip(OPERATIONS, results, strict=True)) == {code: run(code, VALUES) for code in OPERATIONS}


def test_references_of_real_resources_are_computed_at_apply(stack, imported, evaluate, tmp_path):
    imported("random.provider.RandomProvider")(stack, "random")
    imported("local.provider.LocalProvider")(stack, "local")
    port = imported("random.integer.Integer")(stack, "port", min=1024, max=65000).result
    big = imported("random.integer.Integer")(stack, "big", min=2**53 + 1, max=2**53 + 1).result
    pet = imported("random.pet.Pet")(stack, "pet", keepers={"x": "kept"})
    order = imported("random.shuffle.Shuffle")(stack, "order", input=["a", "b", "c"]).result
    script = '#!/bin/sh\r\necho "${HOME}" %{x} $${y} \\n '
    imported("local.file.File")(
        stack, "file", filename=str(tmp_path / "run.sh"), content=literal(script) + pet.id
    )
    found = evaluate(
        [port, port + 1, f"{port}", pet.id, pet.id.upper(), pet.keepers["x"], order, order[-1], big]
    )
    number, name, items = found[0], found[3], found[6]
    assert found == [number, number + 1, str(number), name, name.upper(), "kept", items, items[-1], 2**53 + 1]
    assert (tmp_path / "run.sh").read_bytes() == (script + name).encode()


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        *[
            (code, "Fn.conditional")
            for code in ("bool(b)", "not b", "bool(n)", "bool(u)", "bool(s.startswith('a'))")
        ],
        *[(code, "Fn.conditional") for code in ("1 if s == 'prod' else 2", "0 < n < 9", "not n != 1")],
        *[(code, "Op.eq") for code in ("l == []", "s == 1", "b == 1", "u == l")],
        *[(code, "Op.lt") for code in ("s < 'a'", "sorted([s, 'a'])", "n < None")],
        ("s in ['a']", "Fn.contains"),
        ("max(n, 1)", "Fn.max"),
        *[(code, "Fn.length_of") for code in ("len(s)", "len(l)", "len(d)")],
        *[(code, "dynamic") for code in ("[x for x in l]", "','.join(l)", "d.items()", "[c for c in s]")],
        *[(code, "Fn.contains") for code in ("'a' in l", "'a' in s", "'a' in d", "n in {1}")],
        *[(code, "math") for code in ("int(n)", "float(n)", "round(n)", "'%d' % n")],
        *[
            (code, "Fn")
            for code in ("s.title()", "s.encode()", "s.isdigit()", "s.zfill(3)", "s * 2", "f'{n:,}'")
        ],
        *[(code, "reference +") for code in ("l.append('x')", "l.sort()")],
        ("d.update(a='b')", "reference |"),
        ("{**d}", "dynamic"),
        ("l[::-1]", "Fn.reverse"),
        ("os.path.join('/x', s)", 'f"{folder}/{name}"'),
        ("bool(('http' + s).startswith('https'))", "Fn.conditional"),
        ("s.rstrip(s)", "removesuffix"),
        ("u + u", "Op.add"),
        ("pickle.dumps(s)", "Fn.yamlencode"),
    ],
)
def test_what_cannot_be_known_raises_and_names_the_way(references, code, advice):
    with pytest.raises(UnknownValueError) as raised:
        run(code, references)
    assert advice in str(raised.value)


@pytest.mark.parametrize("code", ["s + 1", "n + 'a'", "s + n", "l + 'a'", "n + None", "b + 1", "s & b"])
def test_operands_of_the_wrong_type_are_refused(references, code):
    with pytest.raises(TypeError):
        run(code, references)


def test_a_string_list_or_map_counts_as_given(references):
    assert all(references[name] for name in "sld")
    assert references["s"] != None  # noqa: E711
    assert references["s"] == references["s"]


@pytest.mark.parametrize(
    "code",
    [
        "f'a-{s}'.upper()",
        "f'a-{s}'.lower()",
        "f'a-{s}'.replace('.', '-')",
        "base64.b64encode(f'a-{s}'.encode()).decode()",
        "'%f' % n",
        "f'{s}-x'[-10:]",
        "f'{s}-x'[-32:]",
        "f'{s}-x'[20:60]",
        "f'{[l]}'",
        "f'ids: {l}'",
        "f'{d}!'",
        "f'ids: {Fn.keys(d)}'",
        "'ids: ' + str(k)",
    ],
)
def test_a_mangled_token_is_refused_where_it_is_given(stack, references, code):
    with pytest.raises(InputError, match="main/x: .*Fn"):
        DataResource(stack, "x", input=run(code, references))


def test_an_f_string_cut_to_any_usual_limit_is_refused(stack, references):
    for reference in (references[name] for name in "snbu"):
        for limit in range(4, 257):
            with pytest.raises(InputError, match=r'main/x: .*\(reference \+ "\.\.\."\)\[:32\].*Fn.substr'):
                TerraformLocal(stack, "x", f"{reference}-checkout-internal-lb"[:limit] + "-1")


def test_placeholders_have_one_length_and_outlast_a_replacement_of_other_characters(stack, references):
    s = references["s"]
    many = [s.upper() for _ in range(1100)]

    assert {len(f"{each}!") for each in many} == {271}
    assert resolve(stack, f"a b+{many[-1]}".replace(" ", "-").replace("+", "/")) == "a-b/${upper(local.s)}"
    for character in "/-_:.":
        with pytest.raises(InputError, match="cut, changed or encoded"):
            resolve(stack, f"a{s}".replace(character, "+"))


def test_a_formatted_list_is_refused_as_a_string_argument_and_still_passes_as_a_value(
    stack, references, target
):
    with pytest.raises(InputError, match="main/t: description: .*Fn.join"):
        target(description=f"{references['l']}")
    assert resolve(stack, TerraformOutput(stack, "x", value=f"{references['l']}").value) == "${local.l}"


@pytest.mark.parametrize("items", [[{"name": "a"}], [["a"]], [80, 443], ["a", {"b": "c"}]])
def test_items_that_cannot_name_instances_are_refused_as_for_each(stack, items):
    iterator = TerraformIterator.from_list(items)
    with pytest.raises(InputError, match="main/x: for_each: .*from_complex_list"):
        DataResource(stack, "x", for_each=iterator)
    DataResource(stack, "x", input=iterator.dynamic({"item": iterator.value}))


def test_a_pydantic_field_keeps_a_reference_if_it_names_the_class(stack, references):
    class Settings(pydantic.BaseModel):
        port: int | NumberRef
        size: NumberRef | float
        name: str | StringRef
        plain: float

    n, s = references["n"], references["s"]
    settings = Settings(port=n, size=n, name=s, plain=n)

    kept = [settings.port + 1, settings.size + 1, Token.as_number(settings.plain) + 1, settings.name.upper()]
    assert resolve(stack, kept) == [*["${(local.n + 1)}"] * 3, "${upper(local.s)}"]
    for lost in (settings.plain + 1, settings.plain * 2, settings.plain / 3):
        with pytest.raises(InputError, match=r"is lost.*NumberRef \| float"):
            TerraformLocal(stack, "x", lost)


def test_a_yaml_boolean_with_an_anchor_stays_a_boolean(stack, target):
    loaded = YAML().load("a: &x true\nb: [*x, &y false, &z 1]")
    TerraformLocal(stack, "x", loaded)

    assert target(require_approval=loaded["a"]).require_approval_input is True
    assert json.dumps(synthesize_stack(stack)["locals"]["x"]) == '{"a": true, "b": [true, false, 1]}'


@pytest.mark.jsii
def test_a_mangled_token_in_another_librarys_construct_fails_synthesis(stack, references):
    core.TerraformOutput(stack, "x", value={"k": f"a-{references['s']}".upper()})
    with pytest.raises(SynthError, match=r"main: output\.x\.value\.k: .*destroys the reference"):
        synthesize_stack(stack)


def test_functions_and_operators_keep_their_arguments(references, evaluate):
    n, s, b, k = (references[name] for name in "nsbk")
    awkward = {'"q"': r"C:\new", "${k}": 'say "${hi}" %{x}\n', "none": [1, None], "big": 2**64 + 1}
    cases = [
        (Fn.jsondecode(Fn.jsonencode(awkward)), awkward),
        (Fn.upper(f'"{s}"'), '" WEB/É-01 "'),
        (Fn.upper(literal("${a}") + "b"), "${A}B"),
        (Fn.lookup({"a": 1}, "b", 0), 0),
        (Fn.lookup({"a": "x"}, "b", ""), ""),
        (Fn.lookup_nested([{"a b": [5]}], [0, "a b", 0]), 5),
        (Fn.max(k), 3),
        (Fn.format("%s-%d", ["a", n]), "a--7"),
        (Fn.coalesce([None, "x"]), "x"),
        (Op.sub(n, 0), -7),
        (Op.eq(n, 0), False),
        (Op.mul(Fn.conditional(b, 1, 2), 3), 3),
        (Fn.conditional(Fn.conditional(b, False, True), "a", "b"), "b"),
        ((b & Op.lt(n, 0)) | ~b, True),
        (expression(f"[for x in {k} : x * {n + 8}]  # all"), [3, 1, 2]),
        (f'${{lookup({{a = "{s}"}}, "a")}} {n}', " Web/é-01  -7"),
        (f"%{{ if {b} }}yes%{{ endif }}", "yes"),
        (f"a\rb{n}", "a\rb-7"),
        (f"{b}", "true"),
        (~("a" + s).startswith("a"), False),
        (Fn.coalesce([references["empty"], "default"]), "default"),
        ("host:" + Fn.element([80, 443], 0), "host:80"),
        (Fn.lookup({"a": "x"}, "a") + Fn.element(["y"], 0), "xy"),
    ]
    assert evaluate([value for value, _ in cases]) == [expected for _, expected in cases]


@pytest.mark.jsii
def test_our_expressions_nest_with_the_cores(references, evaluate):
    s, n = references["s"], references["n"]
    nested = [core.Fn.abs(n - 1), core.Fn.upper(s.strip()), Fn.upper(core.Fn.trimspace(s))]
    assert evaluate(nested) == [8, "WEB/É-01", "WEB/É-01"]


def test_a_lazy_value_is_text_inside_a_function(stack):
    @jsii.implements(core.IStringProducer)
    class Producer:
        def produce(self, context):
            return 'a "b"'

    assert resolve(stack, Fn.upper(Lazy.string_value(Producer()))) == r'${upper("a \"b\"")}'


def test_references_cross_to_and_from_a_prebuilt_provider(stack, references, prebuilt, evaluate):
    prebuilt("provider", "RandomProvider")(stack, "random")
    m, items, entries, flag = (references[name] for name in "mldb")
    text = prebuilt("string_resource", "StringResource")(
        stack, "text", length=m + 3, special=~flag, keepers=entries
    )
    order = prebuilt("shuffle", "Shuffle")(stack, "order", input=items[:1] + items[:1])
    core.TerraformLocal(stack, "price", "$" + references["s"])
    assert synthesize_stack(stack)["locals"]["price"] == '${"$"}${local.s}'
    data = DataResource(stack, "data", input=[text.length, text.special, text.keepers, order.result])
    assert evaluate([data.output, Token.as_number(text.length) * 2, Token.as_list(order.result)[-1]]) == [
        [5, False, VALUES["d"], ["a", "a"]],
        10,
        "a",
    ]


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 2**600, b"x", {"a"}, object()])
def test_what_terraform_cannot_hold_is_refused_everywhere(stack, bad):
    for give in (
        lambda: DataResource(stack, "x", input=[bad]),
        lambda: TerraformLocal(stack, "x", [bad]),
        lambda: TerraformVariable(stack, "x", default=[bad]),
        lambda: TerraformOutput(stack, "x", value=[bad]),
        lambda: Fn.jsonencode([bad]),
    ):
        with pytest.raises(InputError, match=r"\[0\]: Terraform"):
            give()


def test_a_value_that_contains_itself_or_is_too_deep_is_refused(stack, references):
    circle = {}
    circle["a"] = [circle, circle]
    with pytest.raises(InputError, match="contains itself, or is nested more than 100"):
        TerraformLocal(stack, "x", circle)
    with pytest.raises(InputError, match="more than 100 levels deep"):
        sum([references["n"]] * 200)
    doubled = references["n"]
    with pytest.raises(InputError, match="more than 1,000,000 parts"):
        for _ in range(40):
            doubled += doubled


def test_the_deepest_value_and_expression_reach_terraform(stack, references, evaluate):
    deep = "x"
    for _ in range(98):
        deep = [deep]
    assert evaluate([deep, sum([references["m"]] * 98)]) == [deep, 196]


def test_a_variables_default_is_a_constant(stack, references):
    with pytest.raises(InputError, match="main/x: default: .*Use a TerraformLocal"):
        TerraformVariable(stack, "x", default={"a": f"-{references['s']}"})


def test_a_template_in_a_functions_argument_must_say_what_it_is(stack):
    with pytest.raises(InputError, match=r"Fn.upper: .*plain text. Use expression\(\)"):
        Fn.upper("${var.x}")
    assert resolve(stack, Fn.upper(literal("${var.x}"))) == '${upper("$${var.x}")}'


def test_remote_state_and_self_calculate_too(stack):
    state = DataTerraformRemoteStateLocal(stack, "base", path="base.tfstate")
    assert resolve(
        stack, [state.get_number("port") + 1, state.get_list("ids")[0], TerraformSelf.get_number("n") * 2]
    ) == [
        "${(data.terraform_remote_state.base.outputs.port + 1)}",
        "${data.terraform_remote_state.base.outputs.ids[0]}",
        "${(self.n * 2)}",
    ]
    with pytest.raises(UnknownValueError):
        bool(state.get_boolean("on"))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Fn.join(['a'], ',')", "Fn.join: separator: expected one value, got list"),
        ("Fn.upper(None)", "Fn.upper: str: expected one value, got NoneType"),
        ("Fn.lookup_nested(d, path='abc')", "Fn.lookup_nested: path: expected a list, got str"),
        ("expression('1 +')", "expression: "),
        ("Fn.upper(f'{object()}')", "Python's description of an object"),
    ],
)
def test_a_wrong_argument_is_named_at_the_call(references, code, message):
    with pytest.raises(InputError, match=message):
        run(code, references)


@pytest.mark.jsii
def test_a_prebuilt_number_calculates(stack):
    number = core.TerraformVariable(stack, "v").number_value
    assert resolve(stack, [number * 2, number]) == ["${(var.v * 2)}", "${var.v}"]
