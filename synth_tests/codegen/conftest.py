import sys

import pytest

from synth_tests.codegen import shapes
from synth_tests.support.bindings import once


@pytest.fixture(scope="session")
def made_up():
    """A folder holding the package `made_up`, which this process can import."""
    folder = once("made-up-bindings", lambda folder: shapes.write_package(folder / "made_up"))
    sys.path.append(str(folder))
    return folder
