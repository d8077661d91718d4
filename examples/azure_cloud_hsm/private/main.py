"""A Cloud HSM cluster behind a private endpoint, with the identity and the storage that its backups need.

Run `cloudres get` first. The provider signs in as the Azure CLI does. Azure bills a cluster by the hour.
"""

from imports.azure.authorization.role_assignment import RoleAssignment
from imports.azure.managedidentity.user_assigned_identity import UserAssignedIdentity
from imports.azure.network.private_endpoint import PrivateEndpoint
from imports.azure.network.virtual_network import VirtualNetwork
from imports.azure.network.virtual_network_subnet import VirtualNetworkSubnet
from imports.azure.resources.resource_group import ResourceGroup
from imports.azure.storage.storage_account import StorageAccount
from imports.azure.storage.storage_account_blob_service_container import StorageAccountBlobServiceContainer

from cloudres_cdktf import App, Construct, TerraformOutput, TerraformStack
from cloudres_cdktf.azure.cloud_hsm_cluster import CloudHsmCluster
from cloudres_cdktf.providers.azapi.provider import AzapiProvider

BLOB_CONTRIBUTOR = "providers/Microsoft.Authorization/roleDefinitions/ba92f5b4-2d11-453d-a403-e96b0029c9fe"


class Signing(TerraformStack):
    def __init__(self, scope: Construct, id: str, *, location: str) -> None:
        super().__init__(scope, id)
        AzapiProvider(self, "azapi")

        group = ResourceGroup(self, "group", name="rg-signing", location=location)
        identity = UserAssignedIdentity(self, "backup_identity", parent=group)
        cluster = CloudHsmCluster(
            self,
            "hsm",
            parent=group,
            cloud_hsm_cluster_name="signing-hsm-01",
            sku={"family": "B", "name": "Standard_B1"},
            identity={"type": "UserAssigned", "user_assigned_identities": [identity.id]},
            public_network_access="Disabled",
            lifecycle={"prevent_destroy": True},  # Destroying a cluster destroys its keys.
        )

        network = VirtualNetwork(
            self, "network", parent=group, address_space={"address_prefixes": ["10.20.0.0/16"]}
        )
        subnet = VirtualNetworkSubnet(self, "endpoints", parent=network, address_prefix="10.20.1.0/24")
        PrivateEndpoint(
            self,
            "hsm_endpoint",
            parent=group,
            subnet={"id": subnet.id},
            private_link_service_connections=[
                {"name": "hsm", "private_link_service_id": cluster.id, "group_ids": ["cloudHsm"]}
            ],
        )

        storage = StorageAccount(
            self,
            "backups",
            parent=group,
            kind="StorageV2",
            sku={"name": "Standard_ZRS"},
            allow_blob_public_access=False,
            minimum_tls_version="TLS1_2",
        )
        container = StorageAccountBlobServiceContainer(
            self, "container", parent=f"{storage.id}/blobServices/default", name="hsm"
        )
        RoleAssignment(
            self,
            "may_write_backups",
            parent=storage,
            principal_id=identity.principal_id,
            principal_type="ServicePrincipal",
            role_definition_id=f"{group.parent_id}/{BLOB_CONTRIBUTOR}",
        )

        TerraformOutput(self, "first_hsm", value=cluster.hsms.get(0).fqdn)
        TerraformOutput(self, "backup_container", value=f"{storage.primary_endpoints.blob}{container.name}")


app = App()
Signing(app, "signing", location="eastus2")
app.synth()
