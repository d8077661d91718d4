"""A program that both type checkers accept, and that synthesizes."""

import attrs
from made_up.hostile.names import Names
from made_up.network import Network, NetworkSubnets
from made_up.shapes import server as server_module
from made_up.shapes.attributes import Attributes, AttributesInObject
from made_up.shapes.awkward import Awkward, AwkwardOne
from made_up.shapes.blocks import Blocks, BlocksListStruct, BlocksSet, BlocksSetOutputReference
from made_up.shapes.data_shapes_server import DataShapesServer
from made_up.shapes.ephemeral_shapes_token import EphemeralShapesToken
from made_up.shapes.provider import ShapesProvider
from made_up.shapes.server import Server
from made_up.shapes.server_disk import ServerDisk, ServerDiskA
from typing_extensions import assert_type

from cloudres_cdktf import App, Fn, TerraformCount, TerraformIterator, TerraformStack, Token, dynamic
from cloudres_cdktf.expressions import ListRef, NumberRef, Ref, StringRef
from cloudres_cdktf.providers.google.clouddeploy_target import (
    ClouddeployTarget,
    ClouddeployTargetConfig,
    ClouddeployTargetExecutionConfigs,
    ClouddeployTargetExecutionConfigsDict,
    ClouddeployTargetGke,
)
from cloudres_cdktf.providers.google.provider import GoogleProvider

app = App()
stack = TerraformStack(app, "main")
google = GoogleProvider(stack, "google", project="p", alias="eu", default_labels={"my-team": "a"})
assert_type(google.project, str | None)

usages: list[str] = ["RENDER"]
labels: dict[str, str] = {"team": "a"}
deploy: ClouddeployTargetExecutionConfigsDict = {"usages": ["DEPLOY"]}
dev = ClouddeployTarget(
    stack,
    "dev",
    name="dev",
    location="europe-west1",
    labels=labels,
    gke={"cluster": "c", "internal_ip": True},
    execution_configs=[ClouddeployTargetExecutionConfigs(usages=usages), deploy, {"usages": ("VERIFY",)}],
    associated_entities=({"entity_id": "e", "gke_clusters": [{"cluster": "c"}]},),
    lifecycle={"prevent_destroy": True},
    provider=google,
)
prod = ClouddeployTarget(
    stack,
    "prod",
    name=f"{dev.name}-prod",
    location=Fn.lower(dev.location),
    description=Token.null_value(),
    require_approval=dev.require_approval,
    labels=dev.effective_labels,
    annotations=dev.labels,
    execution_configs=dev.execution_configs,
    multi_target={"target_ids": [dev.target_id, "other"]},
    depends_on=[dev],
    count=TerraformCount.of(2),
)
ClouddeployTargetConfig(name="c", location="l", count=1)
dev.put_gke(cluster="d")
dev.put_gke(attrs.evolve(ClouddeployTargetGke(cluster="d"), proxy_url="p"))
dev.put_execution_configs(value=[{"usages": ["RENDER"]}])
dev.gke = {"cluster": "e"}
dev.gke.internal_ip = False
dev.gke.internal_value = ClouddeployTargetGke(cluster="f")
dev.labels = {**(dev.labels_input or {}), "tier": "dev"}
dev.reset_description()
assert_type(prod[0].uid, StringRef)
assert_type(dev.require_approval, Ref)
assert_type(dev.execution_configs.get(0).usages, ListRef[str, StringRef])
assert_type(dev.associated_entities[0].gke_clusters.get(0).cluster, StringRef)
assert_type(dev.effective_labels.lookup("team"), StringRef)
assert_type(dev.gke_input, ClouddeployTargetGke | None)
assert_type(ClouddeployTargetGke().cluster, str | None)

shapes = ShapesProvider(stack, "shapes", retry={"port": 1}, version_constraint="~> 1.0")
first = server_module.Server(stack, "first", name="first")
assert_type(first, Server)
second = Server(stack, "second", name=first.peer_id, peer_id=first.id, peer_ids=[first.id, 7])
second.import_from(identity={"name": "second"})
assert_type(Server.get(stack, "found", 42), DataShapesServer)
assert_type(shapes.functions.total({"key": "k"}, ["a"], 1, 2), NumberRef)
assert_type(EphemeralShapesToken(stack, "token", port=1).uid, StringRef)
assert_type(ServerDisk(stack, "disk", port=1), ServerDiskA)

each = TerraformIterator.from_list(["a"])
blocks = Blocks(
    stack,
    "blocks",
    map={"a": {"port": 1}},
    flag={},
    set=dynamic(second.peer_ids, lambda port: BlocksSet(port=port)),
    few=dynamic(second.peer_ids, lambda port: {"port": port}),
    list=each.dynamic({"port": 1}),
    rule=[{"port": 1, "all": {"rule": [{"port": 2, "all": {"rule": [{"port": 3}]}}]}}],
)
blocks.put_list([BlocksListStruct(port=1), dynamic(second.peer_ids, lambda port: {"port": port})])
blocks.put_one([{"port": 1}])
assert_type(blocks.set[0], BlocksSetOutputReference)
assert_type(blocks.map["a"].port, NumberRef)

Attributes(
    stack,
    "attributes",
    in_dynamic=["anything", 1],
    in_object=AttributesInObject(key="k"),
    in_tuple=["a", 1, {"size": 2}],
    in_list_of_string=second.peer_ids,
    in_list_of_bool=[True, dev.require_approval],
    in_map_of_string={"a": None},
    in_map_of_set_of_object={"a": [{"key": "k"}]},
    in_list_of_map_of_string=[{"a": "b"}],
    in_deep={"a": [{"b": {"inner": [[{"size": 1}]]}}]},
)

awkward = Awkward(
    stack,
    "awkward",
    lambda_="a",
    self_attribute="b",
    list="c",
    property="d",
    scope="e",
    id="f",
    one=AwkwardOne(str="g", bool="h"),
    many=[{"lambda": "i", "from_": "j", "self": "k"}],
)
awkward.put_one(value="a field, not the struct")
awkward.property = first.name
assert_type(awkward.one.list_input, str | None)

network = Network(stack, "network", name="n", subnets={"a": NetworkSubnets(cidr="c"), "b": {"cidr": "c"}})
Server(stack, "third", name=network.vpc_arn_output, peer_ids=network.id_tf_output)
assert_type(network.name, str)
assert Names.TF_RESOURCE_TYPE == "hostile_names"

app.synth()
