"""The real `cdktf` CLI drives an app that uses our App, on each core."""

import json

import pytest

from synth_tests.support.apps import read_stacks, stack_folder
from synth_tests.support.example import copy_example
from synth_tests.support.processes import run
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import TOOLS, program

pytestmark = pytest.mark.compat

TWO_STACKS = """
import os

from cloudres_cdktf import App, TerraformOutput, TerraformStack
from imports.local.file import File
from imports.local.provider import LocalProvider
from imports.random.pet import Pet
from imports.random.provider import RandomProvider

app = App()
names = TerraformStack(app, "names")
RandomProvider(names, "random")
pet = Pet(names, "pet", prefix="good", length=1)
TerraformOutput(names, "name", value=pet.id)

files = TerraformStack(app, "files")
LocalProvider(files, "local")
File(files, "greeting", filename=os.path.abspath("greeting.txt"), content=f"Hello, {pet.id}")
app.synth()
"""


@pytest.fixture(params=["cdktf", "python"])
def cdktf(tmp_path, request):
    command = program(TOOLS / "cdktf-cli/node_modules/.bin/cdktf")

    def call(*arguments, path="", **options):
        home = tmp_path / "home"
        home.mkdir(exist_ok=True)
        env = {"HOME": home, "CDKTF_HOME": home, "FORCE_COLOR": "0", "PYTHONPATH": path}
        env["CLOUDRES_CORE"] = request.param
        return run([command, *arguments], cwd=tmp_path, env=env, **options)

    return call


def test_it_synthesizes_the_example(cdktf, tmp_path):
    copy_example(tmp_path)
    assert "delivery" in cdktf("synth").stdout
    assert set(read_stacks(tmp_path)["delivery"]["resource"]["google_clouddeploy_target"]) == {
        "dev",
        "staging",
        "prod",
    }
    folder = stack_folder(tmp_path, "delivery")
    assert [file.name for file in folder.glob("*.tf*")] == ["main.tf.json"]
    Terraform(folder).validate()


@pytest.mark.parametrize("hcl", [False, True], ids=["json", "hcl"])
def test_it_plans_deploys_and_destroys_dependent_stacks(cdktf, tmp_path, small_bindings, hcl):
    source = TWO_STACKS.replace("App()", f"App(hcl_output={hcl})")
    (tmp_path / "main.py").write_text(source)
    settings = {
        "language": "python",
        "app": "python main.py",
        "projectId": "test",
        "sendCrashReports": "false",
    }
    (tmp_path / "cdktf.json").write_text(json.dumps(settings))
    # Locking for other platforms asks the public registry.
    offline = ["--skip-provider-lock", "--no-color"]

    assert "1 to add" in cdktf("diff", "names", *offline, path=small_bindings).stdout

    cdktf("deploy", "*", "--auto-approve", "--outputs-file", "outputs.json", *offline, path=small_bindings)
    name = json.loads((tmp_path / "outputs.json").read_text())["names"]["name"]
    assert name.startswith("good-")
    assert (tmp_path / "greeting.txt").read_text() == f"Hello, {name}"

    cdktf("destroy", "*", "--auto-approve", *offline, path=small_bindings)
    assert not (tmp_path / "greeting.txt").exists()


def test_it_fails_on_an_error_annotation(cdktf, tmp_path):
    copy_example(tmp_path)
    (tmp_path / "broken.py").write_text(
        "from cloudres_cdktf import Annotations, App, TerraformStack\n"
        "app = App()\n"
        "Annotations.of(TerraformStack(app, 'broken')).add_error('not on a Friday')\n"
        "app.synth()\n"
    )
    result = cdktf("synth", "--app", "python broken.py", check=False)
    assert result.returncode == 1
    assert "not on a Friday" in result.stdout + result.stderr
