"""The package, installed as a user installs it, runs the example far from the checkout."""

import json
import os
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from synth_tests.support.apps import read_stacks, stack_folder
from synth_tests.support.bindings import once
from synth_tests.support.example import copy_example
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import ROOT, program, provider_versions

pytestmark = pytest.mark.compat


@pytest.fixture(scope="module")
def wheel():
    """Built from the source distribution, so that both are proved."""
    folder = once("dist", lambda folder: run(["uv", "build", "--python", sys.executable, "-o", folder, ROOT]))
    (found,) = folder.glob("*.whl")
    return found


def install(folder, python, *requirements):
    environment = folder / "environment"
    run(["uv", "venv", "--python", python, environment])
    run(["uv", "pip", "install", "--python", environment, *requirements])
    return environment


def install_and_run_example(folder, python, requirement):
    environment, project = install(folder, python, requirement), copy_example(folder / "project")
    activated = {"PATH": os.pathsep.join([str(environment / "bin"), os.environ["PATH"]])}
    where = run(["python", "-c", "import cloudres_cdktf; print(cloudres_cdktf.__file__)"], env=activated)
    assert where.stdout.startswith(str(environment))

    result = run([environment / "bin" / "cloudres", "synth"], cwd=project, env=activated)
    assert "Warning" not in result.stderr
    assert len(read_stacks(project)["delivery"]["resource"]["google_clouddeploy_target"]) == 3
    Terraform(stack_folder(project, "delivery")).validate()

    run([environment / "bin" / "cloudres", "synth", "--hcl"], cwd=project, env=activated)
    assert "google_clouddeploy_target" in (stack_folder(project, "delivery") / "main.tf").read_text()
    for extra, command in {"migrate": ["migrate"], "package": ["provider", "package", "google"]}.items():
        refused = run([environment / "bin" / "cloudres", *command], cwd=project, env=activated, check=False)
        [message] = refused.stderr.splitlines()
        assert refused.returncode == 1
        assert f'`pip install "PATH/TO/cloudres-cdktf[{extra}]"`' in message

    # Every module imports on this Python with only the declared dependencies.
    run(["python", "-c", IMPORT_EVERYTHING], cwd=folder, env={**activated, "CLOUDRES_CORE": "cdktf"})


IMPORT_EVERYTHING = """
import importlib, pkgutil, cloudres_cdktf
for module in pkgutil.walk_packages(cloudres_cdktf.__path__, "cloudres_cdktf."):
    if not module.name.endswith(("__main__", "migrating.imports", "pytest_plugin")):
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


@pytest.mark.parametrize("python", ["python3.10", "python3.14"])
def test_the_wheel_runs_the_example(wheel, tmp_path, python):
    install_and_run_example(tmp_path, program(python), wheel)


SYSTEMS = ("manylinux_2_28", "unknown-linux-musl", "apple-darwin", "pc-windows-msvc")


@pytest.mark.parametrize("python", ["3.10", "3.14"])
def test_a_plain_install_takes_only_wheels(python):
    """pip takes a library's newest version even if it must build it, so that version needs a wheel."""

    def resolve(platform):
        command = ["uv", "pip", "compile", "--python-version", python, "--python-platform", platform]
        env = {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
        newest = run([*command, "--no-header", "--no-annotate", ROOT / "pyproject.toml"], env=env).stdout
        assert "deflate==" in newest
        run([*command, "--offline", "--only-binary", ":all:", "-"], input=newest, env=env)

    platforms = {f"{cpu}-{system}" for cpu in ("x86_64", "aarch64") for system in SYSTEMS}
    if python == "3.10":
        platforms.remove("aarch64-pc-windows-msvc")  # Python's own builds for it start at 3.11.
    with ThreadPoolExecutor(len(platforms)) as pool:
        list(pool.map(resolve, platforms))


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


def without_node(folder, *first):
    """An environment with no chosen core, and every program but Node and what could install it."""
    programs = folder / "programs"
    programs.mkdir()
    # The tests' own environment is left out too, or its `cloudres` could stand in for the one under test.
    places = [Path(place) for place in os.get_exec_path() if Path(place) != Path(sys.executable).parent]
    for file in (file for place in places for file in place.glob("*")):
        if file.name not in ("node", "nodejs", "micromamba") and not (programs / file.name).is_symlink():
            (programs / file.name).symlink_to(file.absolute())
    unset = dict.fromkeys(["CLOUDRES_CORE", "VIRTUAL_ENV", "TF_DISABLE_PLUGIN_TLS"])
    return {"PATH": os.pathsep.join(map(str, [*first, programs])), **unset}


def test_make_synth_needs_no_node_in_a_fresh_clone(tmp_path):
    clone = tmp_path / "clone"
    for name in run(["git", "ls-files", "-z"], cwd=ROOT).stdout.split("\0")[:-1]:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    run(["make", "synth", f"PYTHON={sys.executable}"], cwd=clone, env=without_node(tmp_path))
    assert not (clone / ".tools/bin/node").exists()
    assert len(read_stacks(clone)["delivery"]["resource"]["google_clouddeploy_target"]) == 3
    Terraform(stack_folder(clone, "delivery")).validate()


HCL = """
resource "random_integer" "port" {
  min = 7
  max = 7
}

output "port" {
  value = random_integer.port.result + 1
}
"""


def test_the_wheel_starts_converts_imports_and_deploys_a_project_without_node(wheel, tmp_path):
    environment, project = install(tmp_path, sys.executable, wheel, "pytest"), tmp_path / "project"
    project.mkdir()
    env = without_node(tmp_path, environment / "bin")

    def shell(command):
        return run(["sh", "-c", command], cwd=project, env=env).stdout

    assert shell("command -v node || echo none") == "none\n"
    shell(f"cloudres init --provider hashicorp/random@{provider_versions('random')[0]} && cloudres get")
    assert "1 passed" in shell("pytest -q")
    assert "dev: applied (1 created)" in shell("cloudres deploy --auto-approve")
    shell("cloudres destroy --auto-approve")

    (tmp_path / "main.tf").write_text(HCL)
    shell("cloudres convert ../main.tf --out main.py --force")
    (project / "objects.csv").write_text('random_integer,found,"5,1,9"\n')
    assert "Wrote 1 of 1" in shell("cloudres import --from objects.csv --out imported.py")
    app = (project / "main.py").read_text()
    adopt = "import imported; imported.add_imported(app.node.find_child('main')); app.synth()"
    (project / "main.py").write_text(app.replace("app.synth()", adopt))
    shell("cloudres deploy --auto-approve --outputs-file outputs.json")
    assert json.loads((project / "outputs.json").read_text()) == {"main": {"port": 8}}
    state = json.loads((project / "terraform.main.tfstate").read_text())["resources"]
    assert {each["name"]: each["instances"][0]["attributes"]["result"] for each in state} == {
        "found": 5,
        "port": 7,
    }
