"""The objects that ARM defines once for all resource types."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, TypedDict

import attrs
from typing_extensions import NotRequired

from cloudres_cdktf.azure.arm.outputs import ArmObject, by_id, one, string, strings

if TYPE_CHECKING:
    from cloudres_cdktf.runtime.annotations import Str, StrListInput


class ArmEnum(str, Enum):
    """A value that the API defines. A plain string works in its place."""

    def __str__(self) -> str:
        return str(self.value)


class ManagedServiceIdentityType(ArmEnum):
    NONE = "None"
    SYSTEM_ASSIGNED = "SystemAssigned"
    USER_ASSIGNED = "UserAssigned"
    SYSTEM_ASSIGNED_USER_ASSIGNED = "SystemAssigned,UserAssigned"


@attrs.frozen(kw_only=True)
class ManagedServiceIdentity:
    type: ManagedServiceIdentityType | Str
    user_assigned_identities: StrListInput | None = None
    """Their resource IDs."""


class ManagedServiceIdentityDict(TypedDict):
    type: ManagedServiceIdentityType | Str
    user_assigned_identities: NotRequired[StrListInput | None]


class UserAssignedIdentityOutputReference(ArmObject):
    client_id = string("clientId")
    principal_id = string("principalId")


class ManagedServiceIdentityOutputReference(ArmObject):
    type = string("type")
    principal_id = string("principalId")
    """Of the system-assigned identity."""
    tenant_id = string("tenantId")
    user_assigned_identities = by_id(UserAssignedIdentityOutputReference, "userAssignedIdentities")


class SystemDataOutputReference(ArmObject):
    created_at = string("createdAt")
    created_by = string("createdBy")
    created_by_type = string("createdByType")
    last_modified_at = string("lastModifiedAt")
    last_modified_by = string("lastModifiedBy")
    last_modified_by_type = string("lastModifiedByType")


class PrivateEndpointOutputReference(ArmObject):
    id = string("id")


class PrivateLinkServiceConnectionStateOutputReference(ArmObject):
    actions_required = string("actionsRequired")
    description = string("description")
    status = string("status")


class PrivateEndpointConnectionOutputReference(ArmObject):
    etag = string("etag")
    id = string("id")
    name = string("name")
    type = string("type")
    system_data = one(SystemDataOutputReference, "systemData")
    group_ids = strings("properties.groupIds")
    private_endpoint = one(PrivateEndpointOutputReference, "properties.privateEndpoint")
    private_link_service_connection_state = one(
        PrivateLinkServiceConnectionStateOutputReference, "properties.privateLinkServiceConnectionState"
    )
    provisioning_state = string("properties.provisioningState")
