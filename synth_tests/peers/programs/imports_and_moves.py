"""Import blocks and each way of moving a resource."""

from cdktf import App, TerraformIterator, TerraformStack
from cdktf_cdktf_provider_google.clouddeploy_target import ClouddeployTarget
from cdktf_cdktf_provider_google.provider import GoogleProvider

app = App()


def new_stack(name):
    stack = TerraformStack(app, name)
    GoogleProvider(stack, "google")
    return stack, GoogleProvider(stack, "other", alias="other")


def target(stack, id, **arguments):
    return ClouddeployTarget(stack, id, name="n", location="l", **arguments)


imports, other = new_stack("imports")
target(imports, "adopted").import_from("p/l/adopted")
target(imports, "adopted_elsewhere", provider=other).import_from("p/l/elsewhere", other)

generated, other = new_stack("generated")
ClouddeployTarget.generate_config_for_import(generated, "found", "p/l/found")
ClouddeployTarget.generate_config_for_import(generated, "found_elsewhere", "p/l/elsewhere", other)

moves, _ = new_stack("moves")
target(moves, "new_name").move_from_id("google_clouddeploy_target.old_name")
target(moves, "leaving").move_to_id("google_clouddeploy_target.arrived")
target(moves, "arrived")
target(moves, "destination").add_move_target("single")
target(moves, "source").move_to("single")
target(moves, "several", for_each=TerraformIterator.from_list(["a", "b"])).add_move_target("keyed")
target(moves, "source_of_one").move_to("keyed", "a")
target(moves, "counted", count=2).add_move_target("indexed")
target(moves, "source_of_second").move_to("indexed", 1)
app.synth()
