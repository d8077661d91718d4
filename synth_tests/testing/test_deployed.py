import json
import os
import signal
from pathlib import Path

import pytest

from cloudres_cdktf import CloudresError
from cloudres_cdktf.testing import deployed
from synth_tests.support.apps import cloudres, read_tree
from synth_tests.support.terraform import Terraform

# Each resource is a file in objects/, whose name starts with the context's "name".
APP = """
from pathlib import Path
from cloudres_cdktf import *

app = App()
setting = app.node.try_get_context
here = Path.cwd()

def stack(id):
    made = TerraformStack(app, id)
    LocalBackend(made, path=str(here / f"real-{id}.tfstate"))
    return made

def thing(scope, id, value="", **arguments):
    file = str(here / "objects" / f"{setting('name')}-{id}")
    create = {"type": "local-exec", "command": f"test {id} != '{setting('fails')}' && touch '{file}'"}
    delete = {"type": "local-exec", "when": "destroy", "command": "rm '${self.input.file}'"}
    given = {"file": file, "value": value}
    return DataResource(scope, id, input=given, provisioners=[create, delete], **arguments)

base, service, other = stack("base"), stack("service"), TerraformStack(app, "other")
HttpBackend(other, address="http://127.0.0.1:1/never-asked")
database = thing(base, "database", Fn.file("../../../note.txt"), lifecycle={"prevent_destroy": True})
first = thing(service, "first", database.output["value"])
protect(thing(service, "second", depends_on=[first]))
thing(other, "unrelated")
size = TerraformVariable(service, "size", default="small").string_value
TerraformOutput(service, "note", value=f"{first.output['value']} {size}", sensitive=True)
if setting("imports"):
    database.import_from("real-id")
app.synth()
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "mon projet é"
    (folder / "objects").mkdir(parents=True)
    monkeypatch.chdir(folder)
    Path("main.py").write_text(APP)
    Path("note.txt").write_text("first")
    settings = {"app": "python main.py", "core": "python", "context": {"name": "test"}}
    Path("cdktf.json").write_text(json.dumps(settings))
    return folder


def objects():
    return sorted(os.listdir("objects"))


def leftovers():
    return list(Path().glob(".cloudres-test-*"))


def test_the_stacks_exist_inside_the_block_and_the_real_ones_are_untouched(project, monkeypatch, binary):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    cloudres("deploy", "base", "--auto-approve", "-c", "name=real", cwd=project)
    Path("note.txt").write_text("second")
    before = read_tree(project)
    monkeypatch.setenv("TF_CLI_ARGS_init", f"-backend-config='path={project}/real-base.tfstate'")
    monkeypatch.setenv("TF_WORKSPACE", "prod")
    with deployed("service", variables={"size": "large"}) as outputs:
        assert outputs == {"base": {}, "service": {"note": "second large"}}
        assert objects() == ["real-database", "test-database", "test-first", "test-second"]
    assert read_tree(project) == before and not leftovers()


def test_an_environment_gives_its_context_and_variables_and_not_its_state(project, monkeypatch):
    real = {"workspace": "prod", "backendConfig": [f"path={project}/real.tfstate"]}
    environments = {"prod": {"context": {"name": "prod"}}, "qa": {**real, "varFiles": ["qa.tfvars"]}}
    settings = json.loads(Path("cdktf.json").read_bytes())
    Path("cdktf.json").write_text(json.dumps({**settings, "environments": environments}))
    Path("qa.tfvars").write_text('size = "medium"')
    monkeypatch.setenv("CLOUDRES_ENV", "prod")
    before = read_tree(project)
    with deployed("other"):
        assert objects() == ["test-unrelated"]
    with deployed("service", environment="qa") as outputs:
        assert outputs["service"] == {"note": "first medium"}
    assert read_tree(project) == before


def test_a_half_failed_deploy_is_destroyed_also_from_hcl():
    with (
        pytest.raises(CloudresError, match=r"(?s)could not deploy service\..*service/second"),
        deployed("service", app="SYNTH_HCL_OUTPUT=1 python main.py", context={"fails": "second"}),
    ):
        pytest.fail("The block must not run.")
    assert objects() == [] and not leftovers()


def test_a_stack_that_was_never_reached_does_not_hold_up_the_destroy():
    with pytest.raises(CloudresError, match="could not deploy base, service"):
        deployed("service", context={"fails": "database"}).__enter__()
    assert not leftovers()


def test_a_cancelled_job_still_destroys():
    with pytest.raises(KeyboardInterrupt), deployed("other"):
        assert objects() == ["test-unrelated"]
        signal.raise_signal(signal.SIGTERM)
    assert objects() == [] and not leftovers()


def test_a_failed_destroy_keeps_the_state_and_says_how_to_finish():
    with pytest.raises(CloudresError, match="could not destroy base") as error, deployed("base"):
        Path("objects/test-database").unlink()
    [home] = leftovers()
    assert f"Their state is kept in {home.absolute()}." in str(error.value)
    Path("objects/test-database").touch()
    Terraform(str(error.value).splitlines()[-1].strip()).run("destroy", "-auto-approve")
    assert objects() == []


@pytest.mark.parametrize(
    ("stack", "context", "message"),
    [
        ("service", {"imports": True}, "base imports terraform_data.database, and a test would destroy"),
        ("servce", {}, "No stack matches 'servce'"),
    ],
)
def test_a_refusal_deploys_nothing_and_leaves_nothing(stack, context, message):
    with pytest.raises(CloudresError, match=message):
        deployed(stack, context=context).__enter__()
    assert objects() == [] and not leftovers()
