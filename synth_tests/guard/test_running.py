"""The ways in which the guard starts, and what it leaves as it was."""

import json
import os
import sys
import textwrap

import pytest

from cloudres_cdktf.config.app_command import with_runner
from synth_tests.support.apps import cloudres
from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT, program

START = """\
from cloudres_cdktf import App, TerraformStack, TerraformVariable
app = App()
text = f"to-{TerraformVariable(TerraformStack(app, 'main'), 'v').string_value}!"
"""
MISTAKE = "is_live = text == 'to-live!'\n"
REFUSAL = "UnknownValueError: Python cannot compare a value that holds a reference"
RUNNER = [sys.executable, "-m", "cloudres_cdktf"]


@pytest.fixture(autouse=True)
def _with_cached_bytecode(monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(text), encoding="utf-8")


def test_the_runner_leaves_the_collector_on_and_an_open_file_is_written_at_exit(tmp_path):
    write(
        tmp_path,
        main=START
        + "import gc\nlog = open('log', 'w')\nkeep = lambda: log\nlog.write(str(gc.isenabled()))\n",
    )
    run([*RUNNER, "main.py"], cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "True"


def test_a_mistake_is_shown_at_its_line_in_the_script_and_in_what_it_imports(tmp_path):
    write(tmp_path, top=START + MISTAKE, first="import top")
    for arguments in (["top.py"], ["first.py"], ["-m", "top"]):
        error = run([*RUNNER, *arguments], cwd=tmp_path, check=False).stderr.splitlines()
        assert error[-3].endswith('top.py", line 4, in <module>') and error[-1].startswith(REFUSAL)
    assert not (tmp_path / "__pycache__").exists()


def test_a_file_can_do_without_the_guard_and_an_edit_of_equal_size_is_seen(tmp_path):
    for comment, status in (("# cloudres: no guard", 0), ("# cloudres: on guard", 1)):
        write(tmp_path, main=f"{comment}\n{START}{MISTAKE}")
        os.utime(tmp_path / "main.py", (1, 1))
        assert run([*RUNNER, "main.py"], cwd=tmp_path, check=False).returncode == status


@pytest.mark.parametrize("app", ["python -u main.py", "sh run.sh"])
def test_commands_guard_an_app_that_does_not_name_the_runner(tmp_path, app):
    write(tmp_path, main=START + ("import names" if "sh" in app else MISTAKE))
    write(tmp_path, names="from __main__ import text\n" + MISTAKE)
    (tmp_path / "run.sh").write_text("python main.py")
    (tmp_path / "cdktf.json").write_text(json.dumps({"app": app}))
    assert REFUSAL in cloudres("synth", cwd=tmp_path, check=False).stderr


def test_commands_still_run_an_app_whose_python_lacks_this_package(tmp_path):
    write(tmp_path, main="import sys, names; print(__name__, sys.argv[1:], names.A)", names="A = 1")
    launcher = ROOT / "src" / "cloudres_cdktf" / "guard" / "launch.py"
    for arguments in (["main.py", "a"], ["-m", "main", "a"]):
        assert run([sys.executable, "-S", launcher, *arguments], cwd=tmp_path).stdout == "__main__ ['a'] 1\n"


@pytest.mark.parametrize(
    "command",
    [
        "python3.12 @ main.py --flag",
        "pipenv run python @ main.py",
        "uv run --project infra python -u @ -m infra.app",
        "cd infra && STAGE=dev ../.venv/bin/python -X utf8 @ ./main.py",
        '"C:\\Program Files\\Python\\python.exe" @ main.py',
        "python -m cloudres_cdktf main.py",
        "python -c 'import main'",
        "docker run image python main.py",
        "uv run with_dependencies.py",
        "my-app",
    ],
)
def test_the_runner_goes_after_python_and_its_options(tmp_path, command):
    write(tmp_path, with_dependencies="# /// script", main="")
    assert with_runner(command.replace(" @", ""), tmp_path, "@") == command
    assert with_runner("uv run main.py", tmp_path, "@") == "uv run python @ main.py"


def test_pytest_guards_the_app_and_its_tests_and_still_explains_an_assert(tmp_path):
    write(
        tmp_path,
        main=START + "def check():\n    " + MISTAKE,
        test_it="""
        import main
        def test_app(): main.check()
        def test_own(): print(1 if (short := len(main.text) < 9) else short); len(main.text)
        def test_assert(): assert "a-b".replace("-", "+") == "ab"
        """,
    )
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "-p", "no:cacheprovider", "test_it.py"]
    shown = run(command, cwd=tmp_path, check=False).stdout
    assert "3 failed" in shown and shown.count("UnknownValueError") >= 2 and "'a+b' == 'ab'" in shown
    assert "1 failed, 2 passed" in run([*command, "-p", "no:cloudres"], cwd=tmp_path, check=False).stdout


EVERY_FORM = '''\
"""Its docstring."""
from __future__ import annotations
import collections, enum, re, sys
order = []
def step(value):
    order.append(value)
    return value
class Color(enum.Enum):
    RED = "Red".lower()
    BLUE = [each.upper() for each in step("a b").split()][0]
class Base:
    def get(self, key: list[str][0]):
        return key
class Child(Base):
    __own = {"a": 1}
    def get(self, key):
        return super().get(key) in self.__own
def names(type, str="a-b", len=len):
    parts = step(str).split("-")
    return len(parts), sorted(locals())
def chosen(text):
    match text.split():
        case ["go", where] if where.lower() != "up":
            return where[::-1]
    return None
Pair = collections.namedtuple("Pair", "a b")
print(__doc__, __name__, sys.argv[1:], sys.path[0], __file__, Pair.__module__, Base.get.__annotations__)
print([each.value for each in Color], Child().get("a"), names(1), chosen("go Down"))
found = [step("a") < step("b") < step("a") < step("c"), step("x") not in step("xy"), f"{step(1):>{step(3)}}"]
found += sorted((step(each) for each in "bca"), key=lambda each: step(-ord(each)))
found += [max("a", "B", key=str.lower)]
found += [re.sub("a", lambda match: step("b"), step("aa")), "%s" % step(2), list(map(int, "12"))]
print(found, order)
def fail(table):
    return (table
        .get("a")
        .replace(1, 2))
'''


@pytest.mark.parametrize(
    "python", [None, *(pytest.param(f"python3.{minor}", marks=pytest.mark.compat) for minor in (10, 14))]
)
@pytest.mark.parametrize(
    "ending", ['fail({"a": "b"})', "order[0] < order", "sys.exit(3)", "breakpoint()\nchosen('')"]
)
def test_a_program_behaves_and_fails_as_it_does_without_the_guard(tmp_path, python, ending):
    write(tmp_path, main=EVERY_FORM + ending)
    python = program(python) if python else sys.executable
    options = {"cwd": tmp_path, "check": False, "env": {"PYTHONPATH": str(ROOT / "src")}}
    plain, guarded = (
        run([python, *runner, "main.py", "-x"], input="p chosen('go on')\nlist\ncontinue\n", **options)
        for runner in ([], RUNNER[1:])
    )

    def lines(text):
        return [line for line in text.splitlines() if line.strip(" ^~")]

    assert "Its docstring" in plain.stdout
    assert (guarded.returncode, guarded.stdout) == (plain.returncode, plain.stdout)
    assert lines(guarded.stderr) == lines(plain.stderr)


def test_a_long_chain_of_operators_compiles(tmp_path):
    write(tmp_path, main=f"a = 'a'; print(len({'+'.join('a' * 1200)}))")
    assert run([*RUNNER, "main.py"], cwd=tmp_path).stdout == "1200\n"


def test_coverage_finds_the_same_lines_and_branches(tmp_path):
    write(tmp_path, main=EVERY_FORM)

    def measured(*runner):
        coverage = [sys.executable, "-m", "coverage"]
        run([*coverage, "run", "--branch", "--include=main.py", *runner, "main.py"], cwd=tmp_path)
        return run([*coverage, "report", "--show-missing"], cwd=tmp_path).stdout

    assert "main.py" in measured() == measured(*RUNNER[1:])
