"""The identity that ARM defines once for all resource types."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, TypedDict

import attrs
from typing_extensions import NotRequired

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
