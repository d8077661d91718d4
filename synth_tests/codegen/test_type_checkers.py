import shutil
from pathlib import Path

import pytest

from synth_tests.codegen import checkers
from synth_tests.support.apps import read_stacks, run_app
from synth_tests.support.tools import ROOT

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize("check", [checkers.mypy, checkers.pyright])
def test_a_checker_refuses_each_mistake_and_nothing_else(check, made_up, tmp_path):
    shutil.copytree(made_up / "made_up", tmp_path / "made_up")
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "synth_tests" / "fixtures" / "format_1", tmp_path, dirs_exist_ok=True)
    problems = check(tmp_path, ["accepted.py", "refused.py", "made_up", "main.py", "acme", "network"])
    expected = checkers.marked_lines((SAMPLES / "refused.py").read_text())
    assert [each for each in problems if Path(each[0]).name != "refused.py" or each[1] not in expected] == []
    assert {line for _, line, _ in problems} == expected
    left_out = (
        (SAMPLES / "refused.py").read_text().splitlines().index('Target(stack, "t", name="n")  # error')
    )
    (message,) = (message for _, line, message in problems if line == left_out + 1)
    assert '"location"' in message and len(message) < 100


def test_what_the_checkers_accept_synthesizes(made_up, tmp_path):
    run_app(tmp_path, (SAMPLES / "accepted.py").read_text(), path=[made_up])
    second = read_stacks(tmp_path)["main"]["resource"]["shapes_server"]["second"]
    assert second["peer_ids"] == ["${shapes_server.first.id}", 7]
