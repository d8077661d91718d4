"""Both type checkers refuse each marked line, and no other."""

from made_up.network import Network
from made_up.shapes.attributes import Attributes
from made_up.shapes.awkward import Awkward
from made_up.shapes.blocks import Blocks, BlocksSet
from made_up.shapes.provider import ShapesProvider
from made_up.shapes.server import Server
from made_up.shapes.sevrer import Server as Misspelt  # error

from cloudres_cdktf import App, TerraformStack, dynamic
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget as Target
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTargetGke, ClouddeployTargetRun

stack = TerraformStack(App(), "main")
target = Target(stack, "t", name="n", location="l")

# Misspelt or missing keywords
Target(stack, "t", name="n", location="l", descripton="d")  # error
Target(stack, "t", name="n")  # error
ClouddeployTargetGke(clustre="c")  # error
ClouddeployTargetRun()  # error
target.put_gke(clustre="c")  # error
target.descripton = "d"  # error
print(target.gke.clustre)  # error
Network(stack, "n", name="n", subnet={})  # error
print(Misspelt)

# Misspelt or missing dict keys, at any depth
Target(stack, "t", name="n", location="l", gke={"clustre": "c"})  # error
Target(stack, "t", name="n", location="l", run={})  # error
target.put_execution_configs([{"usages": ["RENDER"], "service_acount": "a"}])  # error
target.put_associated_entities([{"entity_id": "e", "gke_clusters": [{"clustre": "c"}]}])  # error
Blocks(stack, "b", lifecycle={"prevent_destory": True})  # error
Blocks(stack, "b", map={"a": {"port": 1, "noet": "n"}})  # error
Attributes(stack, "a", in_deep={"a": [{"b": {"inner": [[{"szie": 1}]]}}]})  # error
Awkward(stack, "a", one={"lamda": "l"})  # error
Network(stack, "n", name="n", subnets={"a": {"cidr": "c", "my-sise": 1}})  # error
Server(stack, "s", name="n").import_from(identity={"nmae": "n"})  # error

# Wrong types
Target(stack, "t", name=1, location="l")  # error
Target(stack, "t", name=None, location="l")  # error
Target(stack, "t", name="n", location="l", require_approval="yes")  # error
Target(stack, "t", name="n", location="l", labels={"a": 1})  # error
Target(stack, "t", name="n", location="l", gke=ClouddeployTargetRun(location="l"))  # error
Target(stack, "t", name="n", location="l", execution_configs={"usages": ["RENDER"]})  # error
Server(stack, "s", name="n", peer_id="7")  # error
Server(stack, "s", name="n", peer_ids=["7"])  # error
Blocks(stack, "b", few=dynamic([1], lambda port: BlocksSet(port=port)))  # error
ShapesProvider(stack, "p").functions.parse(1)  # error
target.description = ["d"]  # error
target.put_multi_target(target_ids=["dev", 1])  # error
target.put_execution_configs([{"usages": [1]}])  # error

# A string where a list belongs
target.put_multi_target(target_ids="dev")  # error
target.put_multi_target(target_ids=target.name)  # error
target.put_execution_configs([{"usages": "RENDER"}])  # error
Attributes(stack, "a", in_list_of_set_of_string=["a"])  # error
Attributes(stack, "a", in_list_of_dynamic="a")  # error

# Writes to what is computed or frozen
target.uid = target.name  # error
target.effective_labels = target.effective_labels  # error
Target(stack, "t", name="n", location="l", uid="u")  # error
Blocks(stack, "b").one.uid = target.name  # error
Blocks(stack, "b", one={"port": 1, "uid": "u"})  # error
ClouddeployTargetGke().cluster = "c"  # error
