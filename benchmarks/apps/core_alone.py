"""core_alone.py COUNT: resources with no attributes, on cdktf and no bindings."""

import sys

import cdktf

app = cdktf.App(skip_validation=True)
stack = cdktf.TerraformStack(app, "chain")
for index in range(int(sys.argv[1])):
    cdktf.TerraformResource(stack, f"target{index}", terraform_resource_type="google_clouddeploy_target")
app.synth()
