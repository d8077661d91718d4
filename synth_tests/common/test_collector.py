"""Synthesizing leaves the garbage collector as the program had it."""

import pytest

from synth_tests.support.apps import run_app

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
