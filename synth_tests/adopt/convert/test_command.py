"""What `cloudres convert` reads, writes and refuses."""

import ast
import os
import re

import pytest

from cloudres_cdktf.adopt.convert.expressions.functions import signatures
from synth_tests.adopt.convert.conversions import CONFIGURATIONS, convert, invoke, synthesize, write_files
from synth_tests.support.apps import cloudres, read_stacks

PET = 'resource "random_pet" "a" {\n  length = 2 # words\n}\n'


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project)


def python_for(hcl):
    result = invoke("-", input=hcl)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def code_for(expression):
    """The Python for an expression among a few declarations."""
    source = python_for(
        'variable "s" { type = string }\nvariable "n" { type = number }\nvariable "o" {}\n'
        f'{PET}resource "random_shuffle" "b" {{\n count = 2\n input = []\n}}\n'
        f'output "x" {{\n value = {expression}\n}}'
    )
    [value] = [node.value for node in ast.walk(ast.parse(source)) if getattr(node, "arg", "") == "value"]
    return ast.unparse(value)


def test_standard_input_becomes_an_app_on_standard_output(project):
    source = cloudres("convert", "--stack", "pet-shop", cwd=project, input=PET).stdout
    (project / "main.py").write_text(source, encoding="utf-8")
    cloudres("synth", cwd=project)

    assert "class PetShopStack(TerraformStack):" in source
    assert read_stacks(project)["pet-shop"]["resource"]["random_pet"]["a"]["length"] == 2


def test_converting_needs_neither_node_nor_terraform(project):
    result = cloudres("convert", cwd=project, input=PET, env={"PATH": os.devnull})

    assert "Pet(" in result.stdout


def test_a_file_is_replaced_only_with_force(project):
    write_files(project, {"main.py": "mine", "main.tf": PET})

    refused = invoke("main.tf", "--out", "main.py")
    assert (refused.exit_code, (project / "main.py").read_text()) == (1, "mine")
    assert "--force" in refused.stderr
    assert invoke("main.tf", "--out", "main.tf", "--force").exit_code == 1
    assert (project / "main.tf").read_text() == PET
    assert invoke("main.tf", "--out", "main.py", "--force").exit_code == 0
    assert "Pet(" in (project / "main.py").read_text()


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("random_pet.a.id", "a.id"),
        ("random_shuffle.b[1].result[0]", "b[1].result[0]"),
        ('"${var.s}-${random_pet.a.length}"', "f'{s.string_value}-{a.length}'"),
        ("var.o.key[0]", "o.value['key'][0]"),
        ("(var.n + 1) * 2", "(n.number_value + 1) * 2"),
        ("var.n % 2", "Op.mod(n.number_value, 2)"),
        (
            'var.s == "" ? null : lower(var.s)',
            "Fn.conditional(s.string_value == '', None, Fn.lower(s.string_value))",
        ),
        ('["$${a}", upper("$${a}")]', "['$${a}', Fn.upper('${a}')]"),
        ("[for v in var.o : v.id if v.on]", "for_list(o.value, lambda v: v['id'], where=lambda v: v['on'])"),
        ("{ for k, v in random_shuffle.b : k => v.id }", "for_map(b, lambda k, v: (k, v.id))"),
        ("random_shuffle.b[*].id", "collect(b, lambda one: one.id)"),
        ("var.o[*].id", "splat(o.value, lambda one: one['id'])"),
        ("try(random_shuffle.b[0].id, var.o.id)", "try_(b[0].id, o.value['id'])"),
        ("try(var.s[0], 1)", "try_(Fn.lookup_nested(s.string_value, [0]), 1)"),
        ("var.o.a && !(var.o.b || can(var.o.c))", "o.value['a'] & ~(o.value['b'] | Fn.can(o.value['c']))"),
        ("var.s && var.o", "Op.and_(s.string_value, o.value)"),
        ("var.n > 1 && !(var.o.a == 2)", "(n.number_value > 1) & (o.value['a'] != 2)"),
        ("var.o != null", "Op.neq(o.value, None)"),
        ("var.s == 1", "Op.eq(s.string_value, 1)"),
        ("range(var.n)", "Fn.range(n.number_value)"),
        ("range(1, var.n)", "Fn.range(1, n.number_value, Fn.conditional(n.number_value < 1, -1, 1))"),
        ('lookup(var.o, "a")', "Fn.lookup(o.value, 'a')"),
        ("merge({}, var.o...)", "Fn.merge(Fn.concat([[{}], splat(o.value)]))"),
        ('{ "${var.s}" = 1, b = 2 }', "Fn.merge([{f'{s.string_value}': 1, 'b': 2}])"),
        ('"${path.module}/${terraform.workspace}"', "f'{path_module()}/{terraform_workspace()}'"),
        (
            'upper(<<E\n%{ if var.o }"${var.s}"\n%{ endif }\nE\n)',
            """Fn.upper(Token.as_any(f'%{{if var.o}}"{s.string_value}"\\n%{{endif}}\\n'))""",
        ),
        ("self.id", "expression('self.id')"),
    ],
)
def test_references_and_common_functions_are_typed_and_the_rest_is_kept(expression, expected):
    assert code_for(expression) == expected


@pytest.mark.parametrize("name", sorted(folder.name for folder in CONFIGURATIONS.iterdir()))
def test_every_comment_is_kept(project, name):
    source = convert(project, CONFIGURATIONS / name)
    hcl = "".join(file.read_text(encoding="utf-8") for file in (CONFIGURATIONS / name).glob("*.tf"))

    comments = re.findall(r"(?:^|\s)(?:#|//|/\*|(?<=\n )\*) (.+?)(?: \*/)?$", hcl, re.MULTILINE)
    assert comments
    assert [text for text in comments if len(re.findall(f"#:? {re.escape(text)}$", source, re.M)) != 1] == []


def test_comments_stay_where_they_were():
    source = python_for(
        '# Above.\nresource "random_pet" "a" {\n  # Two.\n  length = 2 # Beside.\n  # Last.\n}'
    )

    lines = [line.strip() for line in source.splitlines()]
    expected = ["# Above.", "Pet(", "self,", '"a",', "# Two.", "length=2,  # Beside.", "# Last.", ")"]
    assert lines[lines.index("# Above.") :][:8] == expected


@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf" + PET.encode(), PET.replace("\n", "\r\n"), PET.rstrip()])
def test_a_byte_order_mark_and_line_endings_change_nothing(saved):
    assert python_for(saved) == python_for(PET)


def test_a_long_chain_of_forward_references_is_put_in_order():
    links = "".join(f"  v{number} = local.v{number + 1}\n" for number in range(1500))
    source = python_for(f"locals {{\n{links}  v1500 = 1\n}}")

    assert "expression(" not in source
    assert source.index('"v1500"') < source.index('"v0"')


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            'backend "s3" {\n bucket = "b"\n key = "k"\n use_lockfile = true\n}\nrequired_version = "< 2"',
            {
                "backend": {"s3": {"bucket": "b", "key": "k", "use_lockfile": True}},
                "required_version": "< 2, >= 1.10",
            },
        ),
        ('backend "s3" {}', {"backend": {"s3": {}}}),
        (
            'backend "remote" {\n organization = "o"\n workspaces { prefix = "a-" }\n}',
            {"backend": {"remote": {"organization": "o", "workspaces": {"prefix": "a-"}}}},
        ),
        (
            'cloud {\n workspaces { tags = ["x"] }\n}\nrequired_providers { aws = "~> 5.0" }',
            {
                "cloud": {"workspaces": {"tags": ["x"]}},
                "required_providers": {"aws": {"source": "hashicorp/aws", "version": "~> 5.0"}},
            },
        ),
    ],
    ids=["typed", "partial", "nested", "cloud"],
)
def test_the_terraform_block_is_carried_over(project, settings, expected):
    convert(project, write_files(project / "infra", {"main.tf": f"terraform {{\n{settings}\n}}"}))

    assert synthesize(project)["terraform"] == expected


def test_an_import_by_identity_is_carried_over(project):
    hcl = f'{PET}import {{\n to = random_pet.a\n identity = {{ name = "rex" }}\n}}'
    convert(project, write_files(project / "infra", {"main.tf": hcl}))

    stack = synthesize(project)
    assert stack["import"] == [{"to": "random_pet.a", "identity": {"name": "rex"}}]
    assert stack["terraform"]["required_version"] == ">= 1.12"


def test_one_file_of_several_does_not_take_over_their_state(project):
    source = write_files(project / "infra", {"a.tf": PET, "b.tf": "", "terraform.tfstate": "{}"})

    assert "terraform.tfstate" in convert(project, source)
    assert "terraform.tfstate" not in convert(project, source / "a.tf")


def test_a_tofu_file_counts_only_under_opentofu(project, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    files = {"a.tf": "locals { terraform = 1 }", "a.tofu": "locals { tofu = 1 }"}
    result = invoke(write_files(project / "infra", files))

    assert re.findall(r'TerraformLocal\(self, "(\w+)"', result.stdout) == [binary]
    assert ("Left out a.tofu" in result.stderr) == (binary == "terraform")


def test_a_provider_under_another_name_is_found_by_its_source(project):
    hcl = """
        terraform {
          required_providers {
            dice = { source = "hashicorp/random", version = "1.0.0" }
          }
        }
        provider "dice" { alias = "loaded" }
        resource "random_pet" "a" { provider = dice.loaded }
        resource "random_pet" "b" { provider = dice }
    """
    result = invoke(write_files(project / "infra", {"main.tf": hcl}), "--out", "main.py")

    pets = synthesize(project)["resource"]["random_pet"]
    assert (pets["a"]["provider"], pets["b"].get("provider")) == ("random.loaded", None)
    assert "the configuration requires 1.0.0" in result.stderr


def test_each_typed_function_is_called_with_the_same_arguments(project):
    counts = {name: len(each.parameters) + 2 * each.variadic for name, each in signatures().items()}
    assert (counts["length"], counts["lookup"], counts["format"], "range" in counts) == (1, 3, 3, False)
    del counts["abspath"]  # It starts a relative path at the original folder.
    calls = {
        name: f"{name}({', '.join(f'var.v{n}' for n in range(count))})" for name, count in counts.items()
    }
    variables = "".join(f'variable "v{number}" {{}}\n' for number in range(4))
    values = "".join(f"{name} = {call}\n" for name, call in calls.items())
    source = convert(
        project, write_files(project / "infra", {"main.tf": f"{variables}locals {{\n{values}}}"})
    )

    assert source.count("Fn.") + source.count("try_(") == len(calls)
    assert synthesize(project)["locals"] == {name: f"${{{call}}}" for name, call in calls.items()}


def test_notes_name_what_is_left_to_check():
    result = invoke("-", input='variable "k" {}\noutput "a" { value = [file(var.k), local.elsewhere] }')

    assert result.exit_code == 0
    assert "<stdin>:2: only Terraform knows this path" in result.stderr
    assert "local.elsewhere" in result.stderr


@pytest.mark.parametrize(
    ("hcl", "message"),
    [
        ("locals {\n  a = 1\n  b = [1,, 2]\n}", "main.tf:3: Syntax error"),
        ('locals {\n  password = "hunter2\n}', "main.tf:2: Syntax error"),
        ("locals {\n  a = 1 b = 2\n}", "main.tf:2: Syntax error"),
        ('locals {\n  a = "C:\\users"\n}', "main.tf:2: "),
        ('locals {\n  a = 1\n\noutput "b" {}', "main.tf:1: Syntax error at column 1: expected a `}`"),
        ("locals {\n  a = <<E\nhunter2\n}", "main.tf:2: Syntax error at column 7: expected a line that ends"),
        ("locals {\n  a = 1\n  a = 2\n}", "main.tf:3: `a` is set twice"),
        ("locals { a = " + "[" * 5000 + "]" * 5000 + " }", "main.tf:1: This is nested more than 80 levels"),
        ("locals { a = 1.0e999999999 }", "main.tf:1: This number has more than"),
        (PET + PET, "main.tf:4: random_pet.a is also declared at"),
        ('resource "random_pet" "a" {\n  lenght = 1\n}', "main.tf:2: random_pet has no argument `lenght`"),
        ('resource "terraform_data" "a" {\n  inputs = 1\n}', "main.tf:2: terraform_data has no argument"),
        ('resource "random_pet" "a" {\n  keepers {}\n}', "main.tf:2: Write `keepers` as an argument"),
        ('resource "random_id" "a" {}', "main.tf:1: `byte_length` is required"),
        ('resource "random_pets" "a" {}', "has no resource `random_pets`. Did you mean `random_pet`?"),
        ('resource "random_pet" {}', "main.tf:1: A `resource` block takes two labels"),
        ('resource "random_pet" "a" {\n  provider = random.x\n}', "The provider random.x is not declared"),
        (
            'resource "random_pet" "a" {\n  lifecycle {\n    enabled = true\n  }\n}',
            "main.tf:3: Cannot convert",
        ),
        ('action "local_command" "a" {}', "main.tf:1: `command` is required"),
        ('list "local_file" "a" {}', "main.tf:1: Cannot convert a `list` block"),
        ("terraform {\n  encryption {}\n}", "main.tf:2: Cannot convert the block `encryption`"),
        ('variable "a" {\n  default = 1 / 3\n}', "main.tf:2: This must be a plain value"),
        ('module "a" {\n  source = "./absent"\n}', "main.tf:1: The module's folder"),
        ('region = "eu"', "main.tf:1: `region` is set outside any block"),
        ("# Nothing.", "There is nothing to convert"),
        (PET.replace("\n", "\r").encode(), "main.tf ends its lines with CR alone"),
        (PET.encode("utf-16"), "main.tf is not UTF-8 text"),
    ],
    ids=lambda value: re.sub(r"\W+", "-", str(value))[:30],
)
def test_what_cannot_be_carried_over_is_an_error_with_its_place(project, hcl, message):
    result = invoke(write_files(project / "infra", {"main.tf": hcl}), "--out", "main.py")

    assert result.exit_code == 1
    assert message in result.stderr
    assert "hunter2" not in result.stderr
    assert not (project / "main.py").exists()


def test_one_run_names_every_argument_that_cannot_be_converted():
    hcl = (
        'resource "random_pet" "a" {\n one = 1\n two = 2\n}\n'
        'resource "tls_cert_request" "b" {\n subject { three = 3 }\n}\n'
        'output "c" { four = random_pet.a.id }'
    )

    named = re.findall(r"<stdin>:(\d): .*?`(\w+)`", invoke("-", input=hcl).stderr)

    assert named == [("2", "one"), ("3", "two"), ("5", "private_key_pem"), ("6", "three"), ("8", "four")]


def test_a_variables_type_is_broken_only_where_its_lines_end():
    line = "rules = optional(list(object({ port = number, protocol = optional(string), note = string })), [])"
    source = python_for(f'variable "a" {{\n  type = object({{\n    {line}\n  }})\n}}')

    assert f'"  {line}\\n"' in source


def test_a_syntax_error_in_json_names_its_line(project):
    result = invoke(write_files(project / "infra", {"main.tf.json": '{\n"locals": {\n"a": 1,\n}}'}))

    assert result.exit_code == 1
    assert re.search(r"main\.tf\.json:[34]: Syntax error", result.stderr)
