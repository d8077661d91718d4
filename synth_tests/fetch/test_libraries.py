"""Bindings as a wheel, shared by a library and the projects that use it."""

import json
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import package_provider, stale_bindings
from synth_tests.codegen import checkers
from synth_tests.support.apps import cloudres
from synth_tests.support.bindings import once
from synth_tests.support.processes import run
from synth_tests.support.tools import provider_versions

LIBRARY = """\
from cloudres_provider_random.pet import Pet

from cloudres_cdktf import Construct


class Badge(Construct):
    def __init__(self, scope: Construct, id: str, *, owner: Pet) -> None:
        super().__init__(scope, id)
        self.pet = Pet(self, "pet", prefix=owner.id, length=1)
"""
APP = """\
from acme_badges import Badge
from imports.random.integer import Integer
from imports.random.pet import Pet
from imports.random.provider import RandomProvider

from cloudres_cdktf import App, TerraformOutput, TerraformStack

app = App()
stack = TerraformStack(app, "dev")
RandomProvider(stack, "random")
owner = Pet(stack, "owner", prefix="ada", length=1)
badge: Pet = Badge(stack, "badge", owner=owner).pet
assert type(badge) is Pet
TerraformOutput(stack, "name", value=badge.id)
app.synth()


def mistakes() -> None:
    Badge(stack, "wrong", owner=Integer(stack, "number", min=1, max=2))  # error
    Pet(stack, "misspelt", lenght=1)  # error
"""


@pytest.fixture(scope="module")
def wheel():
    folder = once("random-wheel", lambda folder: cloudres("provider", "package", "random", cwd=folder))
    return folder / f"dist/cloudres_provider_random-{provider_versions('random')[-1]}-py3-none-any.whl"


@pytest.fixture
def install(project, monkeypatch):
    """Installs wheels into the project's own environment, which also sees the packages of the tests'."""
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    environment = project.path / ".venv"
    run(["uv", "venv", "--python", sys.executable, environment])
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "tests.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    return lambda *wheels: run(
        ["uv", "pip", "install", "--python", environment, "--offline", "--no-deps", *wheels]
    )


@pytest.fixture
def with_library(project, install, wheel, tmp_path):
    library = tmp_path / "library"
    (library / "acme_badges").mkdir(parents=True)
    (library / "acme_badges/__init__.py").write_text(LIBRARY)
    (library / "acme_badges/py.typed").touch()
    (library / "pyproject.toml").write_text(
        '[project]\nname = "acme-badges"\nversion = "1.0"\ndependencies = ["cloudres-provider-random"]\n'
    )
    run([sys.executable, "-m", "hatchling", "build", "--target", "wheel"], cwd=library)
    install(wheel, *library.glob("dist/*.whl"))
    project.configure().write("main.py", APP)
    added = project.cli("provider", "add", "random", env={"PATH": ""})
    assert "from the installed cloudres-provider-random" in added.stdout
    return project


def test_a_library_built_as_a_wheel_deploys_in_another_project(with_library):
    with_library.cli("deploy", "--auto-approve", "--outputs-file", "outputs.json")
    assert json.loads((with_library.path / "outputs.json").read_text())["dev"]["name"].startswith("ada-")


@pytest.mark.compat
@pytest.mark.parametrize("checker", [checkers.mypy, checkers.pyright])
def test_the_library_and_the_project_type_check_together(with_library, checker):
    found = checker(with_library.path, ["main.py"], python=with_library.path / ".venv/bin/python")
    assert {(Path(file).name, line) for file, line, _ in found} == {
        ("main.py", line) for line in checkers.marked_lines(APP)
    }


def test_convert_and_import_write_imports_of_the_installed_bindings(project, install, wheel):
    install(wheel)
    project.configure(["random"]).get()
    project.write("old/main.tf", 'resource "random_pet" "a" {}')
    project.write("objects.csv", 'random_integer,found,"5,1,9"\n')

    project.cli("convert", "old/main.tf", "--out", "main.py")
    project.cli("import", "--from", "objects.csv", "--out", "imported.py")

    assert "from cloudres_provider_random.pet import Pet" in (project.path / "main.py").read_text()
    assert "from cloudres_provider_random.integer import" in (project.path / "imported.py").read_text()


def test_an_installed_distribution_is_used_only_at_the_projects_version(project, install, release, tmp_path):
    release("1.0.0", "thing")
    project.configure(["acme/toy"]).get()
    release("1.1.0", "thing")
    same, newer = (
        package_provider(project.read(), name, tmp_path, name="acme-toy") for name in ("toy", "toy@1.1.0")
    )

    install(same)
    assert stale_bindings(project.read()) == [
        "toy: a distribution of its bindings was installed, changed or removed"
    ]
    project.get()
    assert "from acme_toy.thing import *" in (project.imports / "toy/thing.py").read_text()
    assert not list(project.imports.rglob("*.pyi"))

    install(newer)
    project.write(
        "main.py",
        "import cloudres_cdktf as c\napp = c.App()\nc.TerraformStack(app, 'dev')\napp.synth()",
    )
    assert "acme-toy 1.0.0, which is no longer installed" in project.cli("validate", check=False).stderr
    assert "`cloudres provider upgrade toy@1.1.0` moves it" in project.cli("get").stderr
    assert project.declaration("toy/provider.py").provider["version"] == "1.0.0"

    project.cli("provider", "upgrade", "toy@1.1.0")
    assert "from acme_toy.thing import *" in (project.imports / "toy/thing.py").read_text()


def test_the_wheel_is_the_same_each_time_and_replaces_no_other_file(wheel, tmp_path):
    nowhere = Project(tmp_path)
    again = package_provider(nowhere, "hashicorp/random", tmp_path)
    assert again.read_bytes() == wheel.read_bytes()
    with zipfile.ZipFile(wheel) as files:
        assert {"cloudres_provider_random/py.typed", "cloudres_provider_random/pet.pyi"} < set(
            files.namelist()
        )

    again.write_text("mine")
    with pytest.raises(CloudresError, match="Add --force"):
        package_provider(nowhere, "random", tmp_path)
    for name in ("../x", "1st", "class", "cloudres-cdktf", ""):
        with pytest.raises(CloudresError, match="cannot name a distribution"):
            package_provider(nowhere, "random", tmp_path, name=name)
    assert again.read_text() == "mine"
