"""Synthesizing leaves the garbage collector as the program had it."""

import sys

import pytest

from synth_tests.support.apps import run_app
from synth_tests.support.processes import run

APP = """
import gc

{setting}
before = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count() > 1000
report = open("report.txt", "w")  # Never closed, and held by the cycle of this module and its function.


def main():
    from cloudres_cdktf import App, TerraformStack

    app = App()
    TerraformStack(app, "main")
    app.synth()
    report.write(str(before == (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count() > 1000)))


main()
{ending}
"""


@pytest.mark.parametrize(
    ("setting", "ending"), [("", ""), ("gc.disable()", "report.close()"), ("gc.freeze()", "report.close()")]
)
def test_its_settings_stay_and_an_open_file_is_still_written_at_exit(tmp_path, setting, ending):
    run_app(tmp_path, APP.format(setting=setting, ending=ending), env={"CLOUDRES_CORE": "python"})
    assert (tmp_path / "report.txt").read_text() == "True"


ENDING = """
import atexit, gc
from cloudres_cdktf import App, DataResource, TerraformStack

app = App()
stack = TerraformStack(app, "main")
DataResource(stack, "b", input=DataResource(stack, "a").id)
app.synth()
{last}
"""
FAREWELL = """
class Farewell:
    def __del__(self, open=open):
        open("report.txt", "w").write("whole")
stack.farewell = Farewell()
"""


def run_to_the_end(folder, last):
    (folder / "main.py").write_text(ENDING.format(last=last))
    return run(
        [sys.executable, "-m", "cloudres_cdktf", "main.py"], cwd=folder, env={"CLOUDRES_CORE": "python"}
    )


@pytest.mark.parametrize(
    "last", ["stack.report = open('report.txt', 'w'); stack.report.write('whole')", FAREWELL]
)
def test_under_the_runner_what_the_tree_holds_is_still_finalized(tmp_path, last):
    run_to_the_end(tmp_path, last)
    assert (tmp_path / "report.txt").read_text() == "whole"


def test_the_runner_does_not_free_a_tree_that_has_nothing_to_finalize(tmp_path):
    last = "with open(__file__) as closed: pass\natexit._run_exitfuncs()\n"
    last += "print(any(found is stack for found in gc.get_objects()))"
    assert run_to_the_end(tmp_path, last).stdout == "False\n"
