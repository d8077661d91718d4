"""The package, installed as a user installs it, runs the example far from the checkout."""

import os
import shutil
import sys
import zipfile

import pytest

from synth_tests.support.apps import read_stacks, stack_folder
from synth_tests.support.bindings import once
from synth_tests.support.example import copy_example
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import ROOT, program

pytestmark = pytest.mark.compat


@pytest.fixture(scope="module")
def wheel():
    """Built from the source distribution, so that both are proved."""
    folder = once("dist", lambda folder: run(["uv", "build", "--python", sys.executable, "-o", folder, ROOT]))
    (found,) = folder.glob("*.whl")
    return found


def install_and_run_example(folder, python, requirement):
    environment, project = folder / "environment", copy_example(folder / "project")
    run(["uv", "venv", "--python", python, environment])
    run(["uv", "pip", "install", "--python", environment, requirement])
    activated = {"PATH": os.pathsep.join([str(environment / "bin"), os.environ["PATH"]])}
    where = run(["python", "-c", "import cloudres_cdktf; print(cloudres_cdktf.__file__)"], env=activated)
    assert where.stdout.startswith(str(environment))

    result = run([environment / "bin" / "cloudres", "synth"], cwd=project, env=activated)
    assert "Warning" not in result.stderr
    assert len(read_stacks(project)["delivery"]["resource"]["google_clouddeploy_target"]) == 3
    Terraform(stack_folder(project, "delivery")).validate()

    run([environment / "bin" / "cloudres", "synth", "--hcl"], cwd=project, env=activated)
    assert "google_clouddeploy_target" in (stack_folder(project, "delivery") / "main.tf").read_text()
    # Every module imports on this Python with only the declared dependencies.
    run(["python", "-c", IMPORT_EVERYTHING], cwd=folder, env=activated)


IMPORT_EVERYTHING = """
import importlib, pkgutil, cloudres_cdktf
for module in pkgutil.walk_packages(cloudres_cdktf.__path__, "cloudres_cdktf."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def test_the_wheel_has_every_source_file_and_stub(wheel):
    source = ROOT / "src"
    expected = {
        file.relative_to(source).as_posix()
        for file in source.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert "cloudres_cdktf/py.typed" in expected
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("python", ["python3.10", "python3.13"])
def test_the_wheel_runs_the_example(wheel, tmp_path, python):
    install_and_run_example(tmp_path, program(python), wheel)


def test_a_git_url_runs_the_example(tmp_path):
    # A repository of the work tree, so that changes not yet committed are tested too.
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "src", repository / "src")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        run([*git, *command], cwd=repository)
    install_and_run_example(tmp_path, sys.executable, f"git+{repository.as_uri()}")
