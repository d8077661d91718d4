"""The Cloud Deploy example, which the root cdktf.json runs."""

import shutil

from synth_tests.support.tools import ROOT


def copy_example(folder):
    """Make `folder` a project like the checkout, so that tests write nothing into the checkout itself."""
    shutil.copytree(ROOT / "examples" / "clouddeploy", folder / "examples" / "clouddeploy")
    shutil.copy(ROOT / "cdktf.json", folder)
    return folder
