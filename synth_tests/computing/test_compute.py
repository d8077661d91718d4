import functools
import ipaddress
import json
import re
import urllib.parse
from hashlib import sha256 as checksum
from typing import TypedDict

import attrs
import pytest

from cloudres_cdktf import (
    AnyRef,
    DataResource,
    InputError,
    ListRef,
    MapRef,
    NumberRef,
    Ref,
    StringRef,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
    compute,
    dynamic,
    for_list,
    literal,
)
from synth_tests.support.apps import cloudres, read_tree, run_app, stack_folder
from synth_tests.support.terraform import Terraform

WORD = re.compile(r"[a-zé]+", re.IGNORECASE)
SETTINGS = {"limit": float("inf"), "names": {"b", "a"}, "pair": (b"x", None), "text": "${kept}"}
SEEN = []
HARD_TEXT = 'Café "${a}" %{b} \\ \n\U0001f600'


class Endpoint(TypedDict):
    host: str
    port: int


def endpoint(url: str) -> Endpoint:
    parts = urllib.parse.urlsplit(url)
    return {"host": parts.hostname, "port": parts.port}


def subnets(network: str, count: int) -> list[str]:
    return [str(each) for each in ipaddress.ip_network(network).subnets(new_prefix=24)][:count]


def factorial(n: int) -> int:
    return n * factorial(n - 1) if n else 1


def words(text: str) -> set[str]:
    print("This is not the answer.")
    return set(WORD.findall(text))


def is_unlimited(size: float) -> bool:
    return size < SETTINGS["limit"]


def remember(value):
    SEEN.append(value)


def shared(value) -> dict[str, str]:
    remember(value)
    return {"seen": SEEN[-1], "names": "".join(sorted(SETTINGS["names"])), "text": SETTINGS["text"]}


def nothing(kinds: set[str], pair: tuple[int, int]) -> str | None:
    assert (kinds, pair) == ({"a"}, (1, 2))


def doubled(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return function(*arguments) * 2

    return wrapper


@doubled
def short_hash(text: str, length=4, *, salt=b"s") -> "str":
    return checksum(text.encode() + salt).hexdigest()[:length]


def late(stack, value):
    """A value that Terraform knows only at apply."""
    return DataResource(stack, f"late{len(stack.node.children)}", input=value).output


@pytest.mark.every_core
def test_terraform_gives_what_python_gives(stack, evaluate, terraform, binary):
    suffix = "!"

    def indented(text: str) -> str:
        class Box:
            size: int = len(text)
            twice = size * 2

        return f"""{text}
            {Box.twice}{suffix}"""

    cases = {
        "endpoint": (endpoint, ["https://db.example:5432/x"], MapRef),
        "subnets": (subnets, ["10.0.0.0/22", 3], ListRef),
        "no_subnets": (subnets, ["10.0.0.0/22", 0], ListRef),
        "factorial": (factorial, [30], NumberRef),
        "bool": (is_unlimited, [0.1], Ref),
        "shared": (shared, ["x"], MapRef),
        "decorated": (short_hash, ["x"], StringRef),
        "indented": (indented, ["x"], StringRef),
        "lambda": (lambda value, n=2: [value] * n, [{"a": [0.1, None, True]}], AnyRef),
    }
    values = {}
    for name, (function, arguments, kind) in cases.items():
        values[name] = compute(stack, name, function, *(late(stack, each) for each in arguments))
        assert type(values[name]) is kind, name
    expected = {name: function(*arguments) for name, (function, arguments, _) in cases.items()}
    values["text"] = compute(stack, "text", lambda *texts: texts, HARD_TEXT, late(stack, literal(HARD_TEXT)))
    values["set"] = compute(stack, "set", words, "Un café, un Café")
    values["null"] = compute(stack, "null", nothing, ["a"], [1, 2])
    values["loop"] = compute(
        stack, "loop", lambda items: items, for_list(values["set"], lambda word: word[0])
    )
    values["further"] = f"{values['endpoint']['host']} {values['subnets'][-1]} {values['factorial'] % 31}"
    assert evaluate(values, binary) == {
        **expected,
        "text": [HARD_TEXT] * 2,
        "set": ["Café", "Un", "café", "un"],
        "null": None,
        "loop": ["C", "U", "c", "u"],
        "further": "db.example 10.0.2.0/24 30",
    }


def reverse(text: str) -> str:
    return text[::-1]


def test_only_a_secret_argument_makes_a_secret_result(stack, terraform, binary):
    secret = TerraformVariable(stack, "secret", default="hunter2", sensitive=True).string_value
    arguments = {"now": secret, "later": f"{late(stack, 'x')}{secret}", "plain": late(stack, "open")}
    for name, argument in arguments.items():
        DataResource(stack, f"use_{name}", triggers_replace=compute(stack, name, reverse, argument))
    run = terraform(binary=binary).init()
    printed = run.run("apply", "-auto-approve", "-no-color").stdout
    assert "2retnuh" not in printed
    shown = json.loads(run.run("show", "-json").stdout)["values"]["root_module"]["resources"]
    assert {
        each["name"]: (each["values"]["triggers_replace"], "triggers_replace" in each["sensitive_values"])
        for each in shown
        if each["name"].startswith("use_")
    } == {"use_now": ("2retnuh", True), "use_later": ("2retnuhx", True), "use_plain": ("nepo", False)}
    assert run.run("plan", "-detailed-exitcode", check=False).returncode == 0


def number(text):
    print("printed", text)
    return int(text)


def test_a_failure_shows_the_functions_traceback_and_no_secret(stack, terraform):
    def wrong_result() -> list[str]:
        return ["a", 1]

    secret = TerraformVariable(stack, "secret", default="hunter2", sensitive=True)
    compute(stack, "open", number, "eleven")
    compute(stack, "hidden", number, secret.string_value)
    compute(stack, "argument", factorial, "3")
    compute(stack, "result", wrong_result)
    compute(stack, "bytes", lambda: {"a": b""})
    compute(stack, "nan", lambda: float("nan"))
    result = terraform().init().run("plan", "-json", check=False)
    messages = [json.loads(line) for line in result.stdout.splitlines()]
    errors = {
        each["diagnostic"]["address"].removeprefix("data.external."): each["diagnostic"]["detail"]
        for each in messages
        if each["type"] == "diagnostic"
    }
    line = number.__code__.co_firstlineno + 2
    frame = f'File "synth_tests/computing/test_compute.py", line {line}, in number\n    return int(text)\n'
    assert frame in errors["open"] and frame in errors["hidden"]
    assert "ValueError: invalid literal for int() with base 10: 'eleven'" in errors["open"]
    assert "printed eleven" in errors["open"] and "program.py" not in errors["open"]
    assert "ValueError: (its message is hidden" in errors["hidden"]
    assert "hunter2" not in result.stdout + result.stderr
    assert "factorial: argument 1 is str, and its annotation says int." in errors["argument"]
    assert "an item of the result is int, and its annotation says str." in errors["result"]
    assert "an item of the result is bytes, and Terraform has no such value." in errors["bytes"]
    assert "the result is NaN" in errors["nan"]


def test_a_name_that_cannot_go_along_is_refused_at_its_line(stack):
    resource = DataResource(stack, "resource")
    reference, text, nested = resource.id, f"a-{resource.id}", {"a": [resource]}
    loop, count = [], 0
    loop.append(loop)

    def imports():
        import yaml

        return yaml

    def assigns():
        nonlocal count
        count += 1

    def indirect():
        return imports()

    refusals = [
        (lambda: resource.id, 0, "uses `resource`, which is of the type DataResource"),
        (lambda: reference, 0, "uses `reference`, which holds a reference. Pass that"),
        (lambda: text, 0, "uses `text`, which holds a reference"),
        (lambda: nested, 0, "uses `nested`, which holds something of the type DataResource"),
        (lambda: loop, 0, "uses `loop`, which contains itself"),
        (lambda: attrs.NOTHING, 0, "uses `attrs`, which is the module attrs"),
        (lambda: Endpoint(), 0, "uses `Endpoint`, which is a class"),
        (lambda: not_yet, 0, "uses `not_yet`, which has no value yet"),
        (lambda given=reference: given, 0, "has a default, which holds a reference"),
        (imports, 1, "imports `yaml`, and only the standard library"),
        (assigns, 1, "assigns to a name outside itself"),
        (indirect, -8, "imports `yaml`"),
    ]
    for function, offset, message in refusals:
        with pytest.raises(InputError) as error:
            compute(stack, "x", function)
        line = function.__code__.co_firstlineno + offset
        assert str(error.value).startswith(f"main/x: synth_tests/computing/test_compute.py:{line}: ")
        assert message in str(error.value)
    not_yet = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda stack: compute(stack, "x", str.upper, "a"), "main/x: expected a function made by `def`"),
        (lambda stack: compute(stack, "x", reverse), "`reverse` cannot take these arguments: missing"),
        (lambda stack: compute(stack, "x", reverse, b"a"), "main/x: arguments: .0.: Terraform has no value"),
        (lambda stack: compute(stack, "x", eval("lambda: 1")), "found no source"),
        (lambda stack: compute(stack, "x", [lambda: 1, lambda: 2][1]), "several lambdas alike"),
        (
            lambda stack: dynamic(late(stack, ["a"]), lambda item: compute(stack, "x", reverse, item)),
            "an argument is the item of a loop",
        ),
    ],
)
def test_a_call_that_cannot_work_is_refused_and_leaves_nothing(stack, call, message):
    with pytest.raises(InputError, match=message):
        call(stack)
    assert stack.node.try_find_child("x") is None


def test_another_stack_reads_the_result_and_does_not_run_the_function(app, stack, terraform):
    reader = TerraformStack(app, "reader")
    TerraformOutput(reader, "out", value=compute(stack, "c", reverse, late(stack, "abc")), sensitive=True)
    terraform().apply()
    second = terraform("reader")
    assert second.plan()["planned_values"]["outputs"]["out"]["value"] == "cba"
    assert not (second.folder / "assets").exists()


APP = """\ufeff\
from cloudres_cdktf import App, DataResource, LocalBackend, TerraformOutput, TerraformStack, compute

def shout(text: str) -> str:
\treturn text.upper() + "É"

app = App()
stack = TerraformStack(app, "main")
LocalBackend(stack, path=STATE)
late = DataResource(stack, "late", input="a").output
TerraformOutput(stack, "out", value=compute(stack, "shout", shout, late))
app.synth()
"""


def test_a_saved_plan_runs_the_function_as_it_was_in_a_fresh_clone(tmp_path):
    source = APP.replace("STATE", repr(str(tmp_path / "state")))
    first, clone = tmp_path / "mon projet é", tmp_path / "clone"
    for folder, text in ((first, source.replace("\n", "\r\n")), (clone, source)):
        run_app(folder, text)
        (folder / "cdktf.json").write_text('{"app": "python main.py"}')
    assert read_tree(stack_folder(first, "main") / "assets") == read_tree(
        stack_folder(clone, "main") / "assets"
    )
    cloudres("diff", "--save", tmp_path / "plans", cwd=first)
    run_app(clone, source.replace("upper", "lower"))
    cloudres("deploy", "--plan", tmp_path / "plans", "--auto-approve", cwd=clone)
    assert json.loads((tmp_path / "state").read_bytes())["outputs"]["out"]["value"] == "AÉ"


def test_it_works_as_hcl(tmp_path):
    run_app(tmp_path, APP.replace("STATE", "'state'"), env={"SYNTH_HCL_OUTPUT": "true"})
    assert (stack_folder(tmp_path, "main") / "main.tf").exists()
    assert Terraform(stack_folder(tmp_path, "main")).apply() == {"out": "AÉ"}
