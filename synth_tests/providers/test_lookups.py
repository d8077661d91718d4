"""`get` on a provider other than hcloud, whose data source has a string `id`."""

import json

from synth_tests.support.apps import cloudres, run_app, stack_folder
from synth_tests.support.terraform import Terraform

THING = {
    "block": {
        "attributes": {
            "id": {"type": "string", "optional": True, "computed": True},
            "name": {"type": "string", "optional": True, "computed": True},
        }
    }
}
APP = """
    from cloudres_cdktf import App, TerraformOutput, TerraformStack
    from imports.toy.provider import ToyProvider
    from imports.toy.thing import Thing

    app = App()
    stack = TerraformStack(app, "main")
    ToyProvider(stack, "toy")
    TerraformOutput(stack, "name", value=Thing.get(stack, "thing", "t-1").name)
    app.synth()
"""


def test_get_gives_the_object_that_was_asked_for_or_fails(tmp_path, standin):
    schema = {"resource_schemas": {"toy_thing": THING}, "data_source_schemas": {"toy_thing": THING}}
    toy = standin.serve("example/toy", "1.0.0", schema)
    project = {
        "language": "python",
        "codeMakerOutput": "imports",
        "terraformProviders": ["example/toy@1.0.0"],
    }
    (tmp_path / "cdktf.json").write_text(json.dumps(project))
    cloudres("get", cwd=tmp_path, env=standin.env() | {"CLOUDRES_CACHE_DIR": tmp_path / "cache"})
    run_app(tmp_path, APP)
    terraform = Terraform(stack_folder(tmp_path, "main"), env=standin.env())

    toy.data["toy_thing"] = lambda config: {"name": f"name of {config['id']}"}
    assert terraform.apply() == {"name": "name of t-1"}
    toy.data["toy_thing"] = {"id": "t-2"}
    assert "found another object" in terraform.run("plan", "-no-color", check=False).stderr
