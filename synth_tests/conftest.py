import os
import shutil
import sys
import tempfile
from pathlib import Path

import hypothesis
import pytest

pytest.register_assert_rewrite("synth_tests.support")

from synth_tests.support import bindings, tools  # noqa: E402
from synth_tests.support.moto import serving  # noqa: E402

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")

# Making keys for the local socket to a provider takes half of a small plan's time. The workers fill the cores
# already, and a Terraform that lives for a tenth of a second gains nothing by collecting garbage.
QUICK_TERRAFORM = {"TF_DISABLE_PLUGIN_TLS": "1", "GOMAXPROCS": "1", "GOGC": "400"}

# It imports a prebuilt provider, which would start the cdktf core for the whole process.
collect_ignore = [] if os.environ.get("CLOUDRES_CORE", "cdktf") == "cdktf" else ["testing/test_assertions.py"]


def pytest_configure(config):
    # Runs before collection, since importing a test module may start Node. xdist workers inherit the folder.
    if not hasattr(config, "workerinput"):
        scratch = os.environ["CLOUDRES_TEST_SCRATCH"] = tempfile.mkdtemp(prefix="cloudres-tests-")
        config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    tools.isolate(Path(os.environ["CLOUDRES_TEST_SCRATCH"]))
    os.environ.update(QUICK_TERRAFORM)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "prebuilt" in item.fixturenames:
            item.add_marker(pytest.mark.jsii)


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI must run every test, and this one was skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


@pytest.fixture(params=["terraform", pytest.param("tofu", marks=pytest.mark.compat)])
def binary(request):
    """Runs the test once on Terraform and once on OpenTofu, which `make compat` does."""
    tools.program(request.param)
    return request.param


@pytest.fixture(scope="session")
def small_bindings():
    """A folder holding `imports` for the small providers. This process can import from it too."""
    folder = bindings.generated(*bindings.SMALL_PROVIDERS)
    sys.path.append(str(folder))
    return folder


@pytest.fixture(scope="session")
def moto_server():
    with serving() as server:
        yield server


@pytest.fixture
def moto(moto_server, monkeypatch):
    """An empty AWS account on loopback that this process's variables point at. `make compat` installs it."""
    moto_server.reset()
    for name, value in moto_server.env.items():
        monkeypatch.setenv(name, value)
    return moto_server
