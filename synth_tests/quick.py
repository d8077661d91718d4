"""The plugin of `make quick`. A test ends as soon as it starts a program, so no list of tests can drift."""

import sys

import pytest

_running = False


def _leave_out(event, arguments):
    if _running and event == "subprocess.Popen":
        pytest.skip("It starts a program, so only `make test` runs it.")


sys.addaudithook(_leave_out)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    global _running
    _running = True
    yield


def pytest_runtest_teardown():
    global _running
    _running = False
