import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from synth_tests.support.apps import cloudres
from synth_tests.support.processes import run
from synth_tests.support.projects import deployed, read_until, start
from synth_tests.support.tools import TOOLS

DEPLOY = ("deploy", "*", "--auto-approve")


@pytest.fixture
def folder(tmp_path, small_bindings):
    shutil.copy(Path(__file__).with_name("three_stacks.py"), tmp_path / "main.py")
    (tmp_path / "imports").symlink_to(small_bindings / "imports")
    settings = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}
    (tmp_path / "cdktf.json").write_text(
        json.dumps({**settings, "projectId": "t", "sendCrashReports": "false"})
    )
    return tmp_path


def state(folder, stack):
    return deployed(folder / f"terraform.{stack}.tfstate")


def test_three_stacks_are_deployed_changed_interrupted_recovered_and_destroyed(folder, binary):
    env, page = {"TERRAFORM_BINARY_NAME": binary}, folder / "page.txt"
    first = cloudres(*DEPLOY, cwd=folder, env=env)
    name, password, _ = page.read_text().split()
    assert f'names/server/name = "{name}"' in first.stdout
    assert password not in first.stdout + first.stderr

    env["WORDS"] = "3"
    summary = cloudres("diff", "*", cwd=folder, env=env).stdout.partition("Summary")[2]
    assert "REPLACE names/server/pet (because of length)" in summary
    assert "site: waits for names, clock to be deployed" in summary

    with start(folder, *DEPLOY, env={**env, "WARM_UP": "120"}) as process:
        try:
            read_until(process, "clock/warm_up: warming")
        finally:
            os.killpg(process.pid, signal.SIGINT if binary == "terraform" else signal.SIGTERM)
        summary = process.stdout.read().partition("Summary")[2]
    assert process.returncode == 130
    for line in (
        "names: applied",
        "clock: interrupted",
        "created    clock/born",
        "site: skipped because of clock",
    ):
        assert line in summary
    new_name = state(folder, "clock")["born"]["triggers"]["name"]
    assert new_name.count("-") == 2 and page.read_text().startswith(f"{name} ")

    recovered = json.loads(cloudres(*DEPLOY, "--json", cwd=folder, env=env).stdout)["stacks"]
    assert [result["status"] for result in recovered.values()] == ["unchanged", "applied", "applied"]
    assert [step["path"] for step in recovered["clock"]["completed"] if step["action"] == "create"] == [
        "clock/warm_up"
    ]
    assert page.read_text().split()[:2] == [new_name, password]

    cloudres("destroy", "*", "--auto-approve", "--skip-synth", cwd=folder, env=env)
    assert not page.exists()
    for stack in recovered:
        assert json.loads((folder / f"terraform.{stack}.tfstate").read_text())["resources"] == []


STOCK_APP = """\
from cdktf import App, TerraformOutput, TerraformStack
from cdktf_cdktf_provider_random import password, pet, provider
from constructs import Construct

app = App()
first, second = TerraformStack(app, "first"), TerraformStack(app, "second")
for stack in (first, second):
    provider.RandomProvider(stack, "random")
    stack.add_override("terraform.required_providers.random.version", ">= 3")
group = Construct(first, "group")
name = pet.Pet(group, "name", keepers={"outdir": app.outdir})
TerraformOutput(group, "id", value=name.id)
TerraformOutput(second, "id", value=pet.Pet(second, "child", prefix=name.id).id)
TerraformOutput(second, "secret", value=password.Password(second, "pw", length=9).result, sensitive=True)
app.synth()
"""


@pytest.mark.compat
@pytest.mark.parametrize("app", ["ours", "stock"])
def test_a_project_deployed_by_the_cdktf_cli_has_no_changes_and_the_same_outputs_files(folder, app):
    def cdktf(*arguments):
        run([TOOLS / "cdktf-cli/node_modules/.bin/cdktf", *arguments], cwd=folder, env=env)

    def compare_outputs_files():
        theirs, ours = (json.loads((folder / name).read_text()) for name in ("theirs.json", "ours.json"))
        assert theirs and ours == theirs

    env = {"HOME": folder, "CDKTF_HOME": folder / "home"}
    if app == "stock":
        (folder / "main.py").write_text(STOCK_APP)
    cdktf(*DEPLOY, "--skip-provider-lock", "--outputs-file", "theirs.json")
    cloudres("diff", "*", "--detailed-exitcode", cwd=folder)
    cloudres(*DEPLOY, "--skip-provider-lock", "--skip-synth", "--outputs-file", "ours.json", cwd=folder)
    compare_outputs_files()
    cdktf("output", "*", "--skip-synth", "--skip-provider-lock", "--outputs-file", "theirs.json")
    cloudres("output", "*", "--skip-synth", "--outputs-file", "ours.json", cwd=folder)
    compare_outputs_files()


def test_a_stock_app_on_prebuilt_bindings_is_written_as_hcl_and_deployed(folder):
    (folder / "main.py").write_text(STOCK_APP)
    cloudres("synth", "--hcl", cwd=folder)
    assert [file.name for file in folder.glob("cdktf.out/stacks/first/*.tf*")] == ["main.tf"]
    assert "Created first/group/name" in cloudres(*DEPLOY, "--skip-synth", cwd=folder).stderr
    assert state(folder, "second")["child"]["prefix"] == next(iter(state(folder, "first").values()))["id"]
