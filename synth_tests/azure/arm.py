"""Makes the stand-in behave as azapi does where the constructs rely on it, and holds sample responses."""

import jmespath

CLUSTER_TYPE = "Microsoft.HardwareSecurityModules/cloudHsmClusters"
GROUP_TYPE = "Microsoft.Resources/resourceGroups@2021-04-01"
SUBSCRIPTION = "/subscriptions/00000000-0000-0000-0000-000000000001"
GROUP_ID = f"{SUBSCRIPTION}/resourceGroups/keys"
CLUSTER_ID = f"{GROUP_ID}/providers/{CLUSTER_TYPE}/signing"
IDENTITY_ID = f"{GROUP_ID}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/backup"


class Arm:
    def __init__(self, provider):
        self.provider = provider
        self.response = {}
        """What Azure answers for any resource or action."""
        self.groups = {"keys": "westeurope"}
        provider.replaced_by["azapi_resource"] = ["name", "parent_id", "location"]
        provider.data["azapi_client_config"] = {"subscription_resource_id": SUBSCRIPTION}
        provider.data["azapi_resource"] = self._read
        provider.computed["azapi_resource"] = self._create
        provider.data["azapi_resource_action"] = provider.computed["azapi_resource_action"] = self._act

    def clusters(self):
        """Each cluster as it was last sent, by name."""
        sent = (state for _, state in self.provider.applied if state)
        return {state["name"]: state for state in sent if state["type"].startswith(CLUSTER_TYPE)}

    def _export(self, values, argument="response_export_values"):
        queries = values[argument] or {}
        return {name: jmespath.search(query, self.response) for name, query in queries.items()}

    def _act(self, values):
        secrets = self._export(values, "sensitive_response_export_values")
        return {"output": self._export(values), "sensitive_output": secrets}

    def _create(self, planned):
        if planned["type"].startswith("Microsoft.Resources/resourceGroups@"):
            self.groups[planned["name"]] = planned["location"]
            return {"id": f"{SUBSCRIPTION}/resourceGroups/{planned['name']}"}
        type_ = planned["type"].partition("@")[0]
        step = type_.rpartition("/")[2] if type_.count("/") > 1 else f"providers/{type_}"
        return {"id": f"{planned['parent_id']}/{step}/{planned['name']}", "output": self._export(planned)}

    def _read(self, config):
        name = config["name"] or config["resource_id"].rpartition("/")[2]
        if config["type"] == GROUP_TYPE:
            return {"location": self.groups[name]}
        return {"id": config["resource_id"], "name": name, "output": self._export(config)}


def actions(plan):
    """What a plan would change, by address. A deferred data source shows as `read`."""
    changes = {change["address"]: change["change"]["actions"] for change in plan["resource_changes"]}
    return {address: found for address, found in changes.items() if found != ["no-op"]}
