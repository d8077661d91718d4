"""What a resource type has beside its body: versions, names, scopes and IDs."""

from __future__ import annotations

import hashlib
import re
import uuid
from collections.abc import Mapping

import attrs

from cloudres_cdktf.schema.limits import Limits

GROUP_TYPE = "Microsoft.Resources/resourceGroups"
HASH_LENGTH = 8
STEM_ROOM = 14
"""Few types allow less, so a default name seldom depends on the limits of an API version."""
SCOPE_IDS = {
    "tenant": "/",
    "management_group": "/providers/Microsoft.Management/managementGroups/GROUP",
    "subscription": "/subscriptions/SUBSCRIPTION",
    "resource_group": "/subscriptions/SUBSCRIPTION/resourceGroups/GROUP",
    "resource": "RESOURCE_ID",
}
"""In the order of their bits in Microsoft's definitions."""

_GROUP_ID = re.compile(r"/subscriptions/[^/?]+/resourceGroups/(?P<group>[^/?]+)", re.IGNORECASE)
_ID = re.compile(r"(/[^/?]+/[^/?]+)+")
# Azure answers 409 while another child of the same parent changes. Elsewhere a lock would only slow a deploy.
_CHANGED_IN_TURN = re.compile(
    r"microsoft\.(network/(?!(private)?dnszones/)|dbfor\w+/flexibleservers/|containerservice/managedclusters/"
    r"|managedidentity/userassignedidentities/|cognitiveservices/accounts/)",
    re.IGNORECASE,
)


@attrs.frozen
class ApiVersion:
    name: Limits
    lacks: tuple[str, ...] = ()
    """Inputs and outputs that this version does not have."""
    unlisted: tuple[str, ...] = ()
    """Inputs for which it lists no values."""


@attrs.frozen
class ResourceId:
    type: str
    parent_id: str
    name: str


@attrs.frozen
class NameForm:
    """How a default name is made. Any change to a result replaces users' resources."""

    kind: str = "hashed"
    """`hashed`, `uuid` or `fixed`."""
    text: str = "-"
    """What joins the words of a hashed name, or the fixed name."""
    room: int = STEM_ROOM

    def name_for(self, construct_id: str, construct_path: str) -> str:
        if self.kind == "fixed":
            return self.text
        digest = hashlib.sha256(construct_path.encode())
        if self.kind == "uuid":
            return str(uuid.UUID(bytes=digest.digest()[:16], version=4))
        words = self.text.join(re.findall("[a-z0-9]+", construct_id.lower()))
        stem = words.lstrip(f"0123456789{self.text}")[: self.room].rstrip(self.text) or "r"
        return f"{stem}{self.text}{digest.hexdigest()[:HASH_LENGTH]}"


@attrs.frozen
class ResourceApi:
    type: str
    version: str
    """The default one."""
    versions: Mapping[str, ApiVersion]
    scopes: tuple[str, ...]
    default_name: NameForm | None = None
    name_argument: str = "name"
    located: bool = False
    """Whether it needs a location, which it then takes from its group or parent."""
    tags: bool = False
    identity: str = ""
    """`optional` or `required`, if azapi's block can give it."""
    exports_all: bool = False
    status: tuple[str, ...] = ()
    """Paths that some version fails to mark read-only, so that an import copies them into the body."""

    @property
    def parent_type(self) -> str:
        """Empty for a type that is no child."""
        return self.type.rpartition("/")[0] if self.type.count("/") > 1 else ""

    @property
    def locks_parent(self) -> bool:
        return bool(self.parent_type and _CHANGED_IN_TURN.match(self.type))

    @property
    def may_be_in_group(self) -> bool:
        return not self.parent_type and not {"resource_group", "resource"}.isdisjoint(self.scopes)

    @property
    def needs_parent(self) -> bool:
        """Whether `parent` is the only way to say where it is."""
        is_implied = self.scopes in (("tenant",), ("subscription",))
        return bool(self.parent_type) or not (is_implied or self.may_be_in_group)

    def versions_with(self, member: str) -> list[str]:
        return [name for name, version in self.versions.items() if member not in version.lacks]

    def allows_parent(self, parent_id: str) -> bool:
        parent = parse_id(parent_id)
        if self.parent_type:
            return parent is not None and parent.type.lower() == self.parent_type.lower()
        if parent is None and parent_id != "/":
            return False
        return "resource" in self.scopes or scope_of(parent_id) in self.scopes

    @property
    def id_form(self) -> str:
        if self.type.lower() == GROUP_TYPE.lower():
            return SCOPE_IDS["resource_group"]
        namespace, *segments = self.type.split("/")
        scope = SCOPE_IDS[self.scopes[-1]].rstrip("/")
        return f"{scope}/providers/{namespace}/{'/'.join(f'{segment}/NAME' for segment in segments)}"


def parse_id(text: str) -> ResourceId | None:
    if not _ID.fullmatch(text):
        return None
    parts = text.split("/")[1:]
    type_ = ["Microsoft.Resources"]
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if key.lower() == "providers" and "." in value:
            type_ = [value]
        else:
            type_.append(key)
    above = parts[:-4] if len(type_) == 2 and len(parts) > 2 else parts[:-2]
    return ResourceId(GROUP_TYPE if group_in(text) else "/".join(type_), "/" + "/".join(above), parts[-1])


def scope_of(resource_id: str) -> str:
    """As azapi reads it: whatever is inside a scope counts as that scope."""
    text = resource_id.lower()
    if _GROUP_ID.match(text):
        return "resource_group"
    if text.startswith("/subscriptions/"):
        return "subscription"
    is_in_group = text.startswith("/providers/microsoft.management/managementgroups/")
    return "management_group" if is_in_group else "tenant"


def group_in(group_id: str) -> str | None:
    """The name in a resource group's ID; None if the text is not such an ID."""
    match = _GROUP_ID.fullmatch(group_id)
    return match["group"] if match else None
