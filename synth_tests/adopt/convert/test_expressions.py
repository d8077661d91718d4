"""Random templates and expressions keep their values, with Terraform as the judge."""

import random

import pytest

from synth_tests.adopt.convert.conversions import assert_same_plan, write_files
from synth_tests.codegen.checkers import assert_lints_and_types

VARIABLES = """
variable "s" {
  type    = string
  default = "te$${x}t"
}
variable "n" {
  type    = number
  default = -7
}
variable "b" {
  type    = bool
  default = true
}
variable "l" {
  type    = list(number)
  default = [3, -1, 4]
}
variable "set" {
  type    = set(string)
  default = ["x", "y"]
}
variable "rows" {
  type    = list(object({ id = string, on = bool, tags = list(string), pair = any }))
  default = [
    { id = "a", on = true, tags = ["t"], pair = [1] },
    { id = "b", on = false, tags = [], pair = [2] },
  ]
}
variable "o" { default = { s = "5", n = 2, list = ["p", "q"] } }
locals {
  number = var.n * 2
  string = "<${var.s}>"
  set    = toset(["z"])
  text   = format("%s", var.s)
}
"""
TEXTS = ["a", " ", "  ", "\t", "$", "%", "$${", "%%{", "{", "}", "'", "#", "//", "é", "\xa0", "~", "/*"]
QUOTED_TEXTS = [r"\n", r"\"", r"\\", r"\u0024", r"\u0025", r"\r"]
HEREDOC_TEXTS = ["\n", "\n  ", "\n    ", "\n\t", "\n\n  ", '"', "\\", "\\n", "\r\n  "]
GRAMMAR = {
    "number": [
        *("1", "2.5", "-3", "1e2", "var.n", "var.l[1]", "var.o.n", 'var.o["n"]', "local.number"),
        *(
            "<number> + <number>",
            "<number> - <number>",
            "<number> * <number>",
            "<number> / 4",
            "<number> % 3",
        ),
        *("-(<number>)", "(<number>)", "length(<list>)", "max(<number>, <number>)", "abs(<number>)"),
        *("(<bool> ? <number> : <number>)", "try(var.l[<number>], 9)", "var.o.s * 1"),
        *("max([for n in var.l : n * <number>]...)", "try(var.rows[var.n].pair[0], <number>)"),
    ],
    "bool": [
        *("true", "var.b", "!(<bool>)", "<bool> && <bool>", "<bool> || <bool>", "(<bool>)"),
        *("<number> < <number>", "<number> == <number>", "<string> != <string>", "can(var.o.absent)"),
        *("<string> == <quoted>", "<number> >= <number>", "!(<any> == <any>)", "<bool> == true"),
        *("var.o.s < 7", 'local.text != "a"', "var.o.n == 2", 'var.rows[0].id == "$${a}"'),
        *("contains(<list>, <string>)", "startswith(<string>, <string>)", "var.o.s == 5"),
        *(
            "var.rows[0].on",
            "can(<loose>[<key>])",
            "try(var.o.absent, <bool>)",
            'lookup({ a = "true" }, "a", "")',
        ),
    ],
    "string": [
        *("var.s", "var.o.s", "local.string", "var.o.list[0]", "path.module", "<quoted>", "<quoted>"),
        *("upper(<string>)", "join(<string>, <list>)", 'format("%s%%%v", <string>, <number>)'),
        *("(<bool> ? <string> : <bool> ? <number> : <string>)", "jsonencode(<any>)", "tostring(<number>)"),
    ],
    "list": [
        *("var.o.list", "[<string>, <string>]", "concat(<list>, <list>)", "var.o.list[*]"),
        *("[for s in <list> : <string>]", "keys({ a = <any>, (<string>) = 1 })", "split(<string>, <string>)"),
        *("range(var.n)", "range(2, var.n)", "range(3, 1)", "concat(<list>, [<list>, <list>]...)"),
        *("var.rows[*].id", "var.rows.*.id", "flatten(var.rows[*].tags[*])", "[for key in var.set : key]"),
        *("[for key, val in <list> : <string> if <bool>]", '[for var in <list> : "${var}."]'),
        *('[for s in <list> : "%{ for val in [1] }${s}${val}%{ endfor }"]', "try(<list>, [])"),
        *("[for r in var.rows : r.id if r.on || <bool>]", '[for k, v in var.set : "${k}${v}"]'),
    ],
    "loose": [
        *("var.s", "var.set", "var.l", "var.o", "var.rows", "var.rows[1].tags", "local.string", "local.set"),
        *("local.text", "<list>", "toset(<list>)", 'format("%s", var.s)', "var.rows.*.pair[0]", "var.o[*]"),
        *("[for r in var.rows : r.id][0]", "(var.b ? var.set : var.set)", "var.rows[*].pair[0]"),
    ],
    "key": ["0", "1", "var.n", "var.l[1]", "var.o.n", '"s"', "var.o.s", '"0"', "(var.o.n - 3)"],
    "any": [
        *("<number>", "<bool>", "<string>", "<string>", "<list>", "null", "[<any>, <any>]"),
        *('{ a = <any>, "$${b}" = <any> }', "merge({ k = <any> }, var.o)", 'lookup(var.o, "absent", <any>)'),
        *('lookup(var.o, "s")', "try(lookup(var.o, <string>), 0)", "setunion([var.set, [<string>]]...)"),
        *('format("%s%s%s", <string>, var.set...)', "{ (<string>) = 1, (<string>) = <any>, a = 3 }"),
        *("try(<loose>[<key>], <any>)", "try(<loose>.id, null)", "try(<loose>[*].id, 0)", "<loose>[*]"),
        *("{ for s in <list> : s => <any>... }", "{ for i, r in var.rows : r.id => [i, <any>] if <bool> }"),
        *(
            '{ "k${<string>}" = <any>, b = 1 }',
            "{ (<number>) = <any> }",
            "{ for r in var.rows : r.id => 1... }",
        ),
    ],
}


def expression(generator, kind, depth):
    if kind == "quoted":
        return f'"{template(generator, QUOTED_TEXTS, depth)}"'
    forms = [
        form for form in GRAMMAR[kind] if depth > 0 or not any(f"<{k}>" in form for k in [*GRAMMAR, "quoted"])
    ]
    code = generator.choice(forms)
    for inner in [*GRAMMAR, "quoted"]:
        first, *rest = code.split(f"<{inner}>")
        code = first + "".join(expression(generator, inner, depth - 1) + part for part in rest)
    return code


def template(generator, texts, depth):
    def marker(sign, code):
        return f"{sign}{{{generator.choice(['', '~', ' '])} {code} {generator.choice(['', '~'])}}}"

    result = ""
    for _ in range(generator.randrange(6)):
        roll = generator.random()
        piece = generator.choice(TEXTS + texts * 2)
        if roll < 0.3 and depth > 0:
            piece = marker(
                "$", expression(generator, generator.choice(["string", "number", "bool"]), depth - 1)
            )
        elif roll < 0.38 and depth > 0:
            opening, closing = generator.choice([("if var.b", "endif"), ("for s in var.l", "endfor")])
            piece = marker("%", opening) + template(generator, texts, depth - 1) + "." + marker("%", closing)
        # A sign before a brace or a marker would start code, or escape it.
        result += "." + piece if result.endswith(("$", "%")) and piece[0] in "{$%" else piece
    return result


def configuration(seed, count):
    generator = random.Random(seed)
    blocks = [VARIABLES]
    for number in range(count):
        value = expression(generator, "any", 3)
        if number % 3 == 0:
            body = "".join(template(generator, HEREDOC_TEXTS, 2).rstrip("$%") for _ in range(3))
            value = f"<<{generator.choice(['-', '-', ''])}EOT\n    {body}\n  EOT\n"
            value = generator.choice([value, f"upper({value})", f"[for x in [1] : {value}]"])
        blocks.append(f'output "o{number}" {{\n  value = [{value}]\n}}\n')
    return "".join(blocks)


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.compat) for seed in (2, 3))])
def test_random_expressions_keep_their_values(project, seed):
    source = write_files(project / "infra", {"main.tf": configuration(seed, 400).encode()})

    assert len(assert_same_plan(project, source)["outputs"]) == 400
    if seed > 1:
        assert_lints_and_types(project, "main.py")


def test_rare_but_valid_syntax_keeps_its_value(project):
    values = [
        "1.e2 - 2 - 3 * 4 % 5",
        "1 < 2 == true || false && false",
        "false ? 1 : true ? 2 : 3",
        "{ a = 1\n -1 = 2\n [3][0] = 4\n null = 5 }",
        '"a\0b"',
        "<<É\nÉa\n a É\nÉ\n",
        "<<E\n$ \n${~ 1}\nE\n",
        "[{ a = [1] }].*.a.0",
        "{ किताब = 1 }.किताब",
    ]
    outputs = "".join(f'output "o{n}" {{\n value = [{value}]\n}}\n' for n, value in enumerate(values))

    assert_same_plan(project, write_files(project / "infra", {"main.tf": outputs.encode()}))
