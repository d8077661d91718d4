"""Programs for stock CDKTF."""

SAME = {
    "main.py": """\
#!/usr/bin/env python
import json
import os, cdktf  # Le cœur.
from cdktf import (
    App,  # The root.
    TerraformOutput,
    TerraformStack,
)
import cdktf_cdktf_provider_random.pet
from cdktf_cdktf_provider_random.provider import RandomProvider

from parts.café import Names

app = App()
first = TerraformStack(app, "first")
RandomProvider(first, "random")
names = Names(first, "names")
asset = cdktf.TerraformAsset(first, "site", path=os.path.abspath("web site"), asset_hash="v1")
TerraformOutput(first, "site-hash", value=asset.asset_hash + asset.path)

second = TerraformStack(app, "second")
RandomProvider(second, "random")
pet = cdktf_cdktf_provider_random.pet.Pet(second, "pet", prefix=names.base.hex, keepers={"a-b": "é"})
TerraformOutput(second, "name", value=cdktf.Fn.upper(f"{pet.id}!"))
app.synth()

with open("cdktf.out/stacks/first/cdk.tf.json") as file:
    assert "resource" in json.load(file)
""",
    "parts/café.py": """\
from constructs import Construct
from cdktf import *
from cdktf_cdktf_provider_random import id as random_id, pet, shuffle


class Names(Construct):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        size = TerraformVariable(self, "size", type="number", default=2)
        self.base = random_id.Id(self, "base", byte_length=size.number_value)
        each = TerraformIterator.from_list(["a", "b"])
        key = Token.as_string(each.value)
        pets = pet.Pet(self, "each", for_each=each, prefix=key, depends_on=[self.base])
        kept = {"ignore_changes": "all"}
        order = shuffle.Shuffle(self, "order", input=["x", self.base.hex], lifecycle=kept)
        TerraformLocal(self, "t", {"first": Fn.element(order.result, 0), "n": Op.add(size.number_value, 1)})
        TerraformOutput(self, "ids", value=TerraformIterator.from_resources(pets).pluck_property("id"))
        TerraformOutput(self, "json", value=Fn.jsonencode({"hex": self.base.hex, "list": [1, True, "two"]}))
        TerraformOutput(self, "joined", value=Fn.join("-", [Fn.lower(self.base.hex), f"x{self.base.dec}"]))
""",
    "tests/test_names.py": """\
def test_the_base_is_made():
    from cdktf import TerraformStack, Testing
    from cdktf_cdktf_provider_random.id import Id
    from cdktf_cdktf_provider_random.provider import RandomProvider

    from parts.café import Names

    stack = TerraformStack(Testing.app(), "test")
    RandomProvider(stack, "random")
    Names(stack, "names")
    assert Testing.to_have_resource(Testing.synth(stack), Id.TF_RESOURCE_TYPE)
""",
    "web site/index.html": "<p>Hi</p>\n",
    "check.sh": "#!/bin/sh\n# Reads cdk.tf.json\njq . cdktf.out/stacks/first/cdk.tf.json\n",
}

DIFFERENT = """\
import uuid
import jsii
from cdktf import *
from cdktf_cdktf_provider_random.id import Id
from cdktf_cdktf_provider_random.password import Password
from cdktf_cdktf_provider_random.pet import Pet, PetConfig
from cdktf_cdktf_provider_random.provider import RandomProvider
from cdktf_cdktf_provider_random.shuffle import Shuffle, ShuffleConfig
from cdktf_cdktf_provider_random.string_resource import StringResourceConfig

app = App()
stack = TerraformStack(app, "main")
RandomProvider(stack, "random")
base = Id(stack, "base", byte_length=2)
Pet(stack, "replace", prefix=base.id.replace("-", "_"))
Pet(stack, "split", prefix=base.id.split("/")[-1])
Pet(stack, "slice", prefix=base.id[:63])
Pet(stack, "strip", prefix=base.id.strip())
Pet(stack, "sum", length=base.byte_length + 1)
items = ["a"]
config = ShuffleConfig(input=items)
items.append("b")
Shuffle(stack, "late", input=config.input)
TerraformOutput(stack, "text", value=f"{base.byte_length}")
TerraformOutput(stack, "struct", value=Fn.jsonencode(StringResourceConfig(length=1, min_lower=1)))
Pet(stack, "ssh", connection={"type": "ssh", "host": "h", "private_key": "hunter2-key"})
TerraformVariable(stack, "teams", default={"my-team": 1})
TerraformLocal(stack, "none", {"a": None, "b": 1})
TerraformLocal(stack, "big", 2**60 + 1)
TerraformLocal(stack, "escaped", Fn.join("\\\\n", ["a", "b"]))
TerraformLocal(stack, "lookup", Fn.lookup(base.keepers, "k", 0))
TerraformLocal(stack, "dollar", f"${base.id}")
TerraformLocal(stack, "zero", Op.sub(base.byte_length, 0))
TerraformLocal(stack, "false", Op.eq(base.byte_length, False))
TerraformLocal(stack, "group", Op.add(Fn.conditional(Op.gt(base.byte_length, 1), 1, 2), 3))
Pet(stack, "trigger", lifecycle=TerraformResourceLifecycle(replace_triggered_by=[base]))
Pet(stack, "after").node.add_dependency(base)
Pet(stack, "unstable", prefix=str(uuid.uuid4()))
TerraformOutput(stack, "secret", value="hunter2" + base.id.strip(), sensitive=True)
asset = TerraformAsset(stack, "zip", path="files", type=AssetType.ARCHIVE)
TerraformOutput(stack, "sha", value=Fn.filebase64sha256(asset.path))


@jsii.implements(IAspect)
class Separate:
    def visit(self, node):
        if node.node.id == "aspect":
            node.separator = "."


Pet(stack, "aspect")
TerraformOutput(stack, "hash", value=asset.asset_hash)
TerraformOutput(stack, "raw", value=Fn.raw_string('say "hi"'))
TerraformOutput(stack, "raw-dollar", value=Fn.raw_string('"${x}"'))
LocalBackend(stack, path="/nowhere/state")
stack.add_override("terraform.backend", {"s3": {"bucket": "b", "key": "k"}})
package = App.__module__.partition(".")[0]
stack.add_override("terraform.experiments", ["a"] * len(package))
Id(stack, f"by-{package}", byte_length=1)
Aspects.of(app).add(Separate())
app.synth()
"""

REFUSED = """\
from cdktf import *
from cdktf_cdktf_provider_random.pet import Pet
from cdktf_cdktf_provider_random.provider import RandomProvider

app = App()
stack = TerraformStack(app, "main")
RandomProvider(stack, "random")
for name in "ab":
    pet = Pet(stack, name, provisioners=[{"type": "local-exec", "command": "x", "dir": "x", "quite": 1}])
flag = TerraformVariable(stack, "flag", type="bool")
if flag.boolean_value:
    Pet(stack, "chosen", prefix="a" if pet.id == "x" else "b")
many = Pet(stack, "many", count=2)
first = TerraformOutput(stack, "first", value=many.id)
first.description = "Follows from the line above."
TerraformOutput(stack, "length", value=len(pet.id))
app.synth()
"""

WITH_INTERFACES = """\
import jsii
from cdktf import App, Aspects, IAspect, TerraformOutput, TerraformStack
from constructs import Construct, IConstruct, IValidation


@jsii.implements(IAspect)
class Describe:
    def visit(self, node: IConstruct):
        if isinstance(node, TerraformOutput):
            node.description = "visited"


@jsii.implements(IValidation)
class Fine:
    def validate(self):
        return []


app = App()
stack = TerraformStack(app, "main")
TerraformOutput(Construct(stack, "group"), "x", value=1)
Aspects.of(stack).add(Describe())
stack.node.add_validation(Fine())
app.synth()
"""
