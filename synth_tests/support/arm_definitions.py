"""Small definitions of Azure types in Microsoft's format, with each shape that the real ones have."""

import json
from collections import defaultdict

from synth_tests.support.apps import cloudres
from synth_tests.support.bindings import once

REQUIRED, READ_ONLY, WRITE_ONLY = 1, 2, 4
TENANT, MANAGEMENT_GROUP, SUBSCRIPTION, GROUP, ANYWHERE = 1, 2, 4, 8, 31
VERSION = "2025-01-01"


class TypesFile:
    """One `types.json`. Its methods give references."""

    def __init__(self, namespace, version=VERSION):
        self.namespace, self.version, self.items = namespace, version, []
        self.string, self.secret = self.add("StringType"), self.add("StringType", sensitive=True)
        self.number, self.bool, self.any = map(self.add, ("IntegerType", "BooleanType", "AnyType"))

    def add(self, kind, **keys):
        self.items.append({"$type": kind, **keys})
        return {"$ref": f"#/{len(self.items) - 1}"}

    def at(self, reference):
        return self.items[int(reference["$ref"][2:])]

    def literal(self, value):
        return self.add("StringLiteralType", value=value)

    def closed(self, *values):
        return self.add("UnionType", elements=list(map(self.literal, values)))

    def open(self, *values):
        return self.add("UnionType", elements=[*map(self.literal, values), self.string])

    def list(self, item, **limits):
        return self.add("ArrayType", itemType=item, **limits)

    def map(self, item):
        return self.add("ObjectType", name="Map", properties={}, additionalProperties=item)

    def object(self, title, /, **properties):
        """A property is a type, or a type and its flags."""
        return self.extend(self.add("ObjectType", name=title, properties={}), **properties)

    def extend(self, reference, /, **properties):
        self.at(reference)["properties"].update(_entries(properties))
        return reference

    def union(self, title, discriminator, base, variants):
        elements = {
            tag: self.object(f"{tag.title()}{title}", **{discriminator: (self.literal(tag), REQUIRED)}, **own)
            for tag, own in variants.items()
        }
        keys = {"discriminator": discriminator, "baseProperties": _entries(base), "elements": elements}
        return self.add("DiscriminatedObjectType", name=title, **keys)

    def tracked(self, flags=REQUIRED):
        return {"location": (self.string, flags), "tags": self.map(self.string)}

    def identity(self, kinds):
        one = self.object("UserAssignedIdentity", clientId=(self.string, READ_ONLY))
        return self.object(
            "Identity",
            type=(kinds, REQUIRED),
            principalId=(self.string, READ_ONLY),
            userAssignedIdentities=self.map(one),
        )

    def resource(self, path, /, scopes=GROUP, writable=True, body=None, name=None, **properties):
        fixed = dict.fromkeys(("id", "type", "apiVersion"), (self.string, 10))
        type_ = f"{self.namespace}/{path}"
        body = body or self.object(type_, **fixed, name=(name or self.string, 9), **properties)
        keys = {"readableScopes": scopes, "writableScopes": scopes * writable}
        self.add("ResourceType", name=f"{type_}@{self.version}", body=body, **keys)

    def action(self, path, name, **bodies):
        keys = {"resourceType": f"{self.namespace}/{path}", "apiVersion": self.version}
        self.add("ResourceFunctionType", name=name, **keys, **bodies)


def _entries(properties):
    pairs = {key: each if isinstance(each, tuple) else (each, 0) for key, each in properties.items()}
    return {
        key: {"type": type_, "flags": flags, "description": f'The """{key}""" \\ of it.'}
        for key, (type_, flags) in pairs.items()
    }


def write_definitions(folder, files):
    resources, functions = {}, defaultdict(lambda: defaultdict(list))
    for file in files:
        name = f"some/{file.namespace.lower()}/{file.version}/types.json"
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(file.items, indent=2), encoding="utf-8")
        for position, item in enumerate(file.items):
            if item["$type"] == "ResourceType":
                resources[item["name"]] = {"$ref": f"{name}#/{position}"}
            elif item["$type"] == "ResourceFunctionType":
                functions[item["resourceType"]][file.version].append({"$ref": f"{name}#/{position}"})
    index = {"resources": resources, "resourceFunctions": functions}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
    return folder


def storage(version="2025-06-01", accounts="storageAccounts"):
    t = TypesFile("Microsoft.Storage", version)
    rule = t.object("VirtualNetworkRule", id=(t.string, REQUIRED), action=t.literal("Allow"))
    rules = t.object(
        "NetworkRuleSet",
        defaultAction=(t.closed("Allow", "Deny"), REQUIRED),
        virtualNetworkRules=t.list(rule),
    )
    t.resource(
        accounts,
        name=t.add("StringType", minLength=3, maxLength=24, pattern="^[a-z0-9]+$"),
        sku=(t.object("Sku", name=(t.open("Standard_LRS", "Standard_ZRS"), REQUIRED)), REQUIRED),
        kind=(t.open("StorageV2", "BlobStorage"), REQUIRED),
        identity=t.identity(t.open("None", "SystemAssigned", "UserAssigned", "SystemAssigned,UserAssigned")),
        properties=t.object(
            "StorageAccountProperties",
            allowBlobPublicAccess=t.bool,
            isHnsEnabled=t.bool,
            minimumTlsVersion=t.open("TLS1_2", "TLS1_3"),
            networkAcls=rules,
            primaryEndpoints=(t.object("Endpoints", blob=t.string, queue=t.string), READ_ONLY),
        ),
        **t.tracked(),
    )
    key = t.object("StorageAccountKey", keyName=(t.string, READ_ONLY), value=(t.string, READ_ONLY))
    keys = t.object("StorageAccountListKeysResult", keys=(t.list(key), READ_ONLY))
    t.action(accounts, "listKeys", output=keys)
    t.action(accounts, "regenerateKey", input=t.object("Which", keyName=(t.string, REQUIRED)), output=keys)
    t.action(accounts, "failover")
    versioning = t.object("BlobServiceProperties", isVersioningEnabled=t.bool)
    t.resource(f"{accounts}/blobServices", name=t.literal("default"), properties=versioning)
    container = t.object(
        "ContainerProperties", publicAccess=t.closed("Blob", "None"), metadata=t.map(t.string)
    )
    t.resource(f"{accounts}/blobServices/containers", properties=container)
    return t


def network():
    t = TypesFile("Microsoft.Network", "2025-05-01")
    subnet_properties = t.object("SubnetProperties", addressPrefix=t.string)
    subnet = t.object("Subnet", id=t.string, name=t.string, properties=subnet_properties)
    link = t.object("LinkProperties", privateLinkServiceId=t.string, groupIds=t.list(t.string))
    connection = t.object("PrivateLinkServiceConnection", name=t.string, properties=link)
    endpoint_properties = t.object(
        "PrivateEndpointProperties", subnet=subnet, privateLinkServiceConnections=t.list(connection)
    )
    endpoint = t.object("PrivateEndpoint", id=t.string, properties=endpoint_properties)
    t.extend(subnet_properties, privateEndpoints=(t.list(endpoint), READ_ONLY))
    space = t.object("AddressSpace", addressPrefixes=t.list(t.string))
    properties = t.object("VirtualNetworkProperties", addressSpace=space, subnets=t.list(subnet))
    t.resource("virtualNetworks", properties=properties, **t.tracked(0))
    t.resource("virtualNetworks/subnets", properties=subnet_properties)
    t.resource("privateEndpoints", properties=endpoint_properties, **t.tracked(0))
    return t


def others():
    groups = TypesFile("Microsoft.Resources", "2025-04-01")
    identities = TypesFile("Microsoft.ManagedIdentity", "2024-11-30")
    roles = TypesFile("Microsoft.Authorization", "2022-04-01")
    groups.resource("resourceGroups", scopes=SUBSCRIPTION, **groups.tracked())
    ids = identities.object("Ids", principalId=(identities.string, READ_ONLY))
    identities.resource("userAssignedIdentities", properties=ids, **identities.tracked())
    role = roles.object(
        "RoleAssignmentProperties",
        principalId=(roles.string, REQUIRED),
        principalType=roles.open("User", "ServicePrincipal"),
        roleDefinitionId=(roles.string, REQUIRED),
        scope=(roles.string, READ_ONLY),
    )
    roles.resource("roleAssignments", scopes=ANYWHERE, properties=(role, REQUIRED))
    return groups, identities, roles


def vaults(version):
    t = TypesFile("Microsoft.KeyVault", version)
    secret = t.object("SecretProperties", value=t.string, contentType=t.string)
    t.resource("vaults/secrets", properties=(secret, REQUIRED))
    return t


def shapes():
    t = TypesFile("Acme.Shapes")
    node = t.object("Node", label=(t.string, REQUIRED))
    t.extend(node, children=t.list(node))
    source = t.union(
        "Source",
        "kind",
        {"note": t.string},
        {
            "git": {"repoUrl": (t.string, REQUIRED), "depth": t.number},
            "blob": {"sasToken": t.secret, "depth": t.string},
        },
    )
    settings = t.object("Settings", **{"max-clients": t.string, "@odata.type": t.string})
    t.at(settings)["additionalProperties"] = t.any
    login = t.object("Login", name=t.string, password=t.secret)
    properties = t.object(
        "WidgetProperties",
        size=t.add("IntegerType", minValue=1, maxValue=10),
        code=t.add("StringType", minLength=2, maxLength=4, pattern="[0-9]"),
        lookahead=t.add("StringType", pattern="^(?!x)y$"),
        letters=t.add("StringType", pattern=r"^(\p{L}+-?)*$"),
        zones=t.list(t.closed("1", "2"), maxLength=2),
        allowedIPs=t.list(t.string),
        enabled=t.bool,
        stamp=(t.string, REQUIRED | READ_ONLY),
        tree=node,
        source=source,
        sources=t.map(source),
        settings=settings,
        anything=t.any,
        adminPassword=t.secret,
        logins=t.list(login),
        bootstrap=(t.string, WRITE_ONLY),
        job=t.object(
            "Job", properties=t.object("JobProperties", cron=(t.string, REQUIRED), retries=t.number)
        ),
        **dict.fromkeys(("name", "type", "kind", "count", "body", "from"), t.string),
    )
    kinds = t.closed("None", "SystemAssigned")
    t.resource(
        "widgets", kind=t.string, properties=(properties, REQUIRED), identity=t.identity(kinds), **t.tracked()
    )
    t.action("widgets", "getUsage", output=t.list(t.number))
    t.action("widgets", "size", input=t.list(t.string), output=t.object("Resized", id=t.string))
    t.action("widgets", "signIn", input=login)
    t.resource("widgets/parts", name=t.add("StringType", maxLength=12), **t.tracked())
    t.resource("widgetParts", name=t.add("StringType", pattern="^[a-z]{3}$"))
    pages = {"web": {"properties": t.object("Web", port=t.number)}, "env": {"properties": t.map(t.string)}}
    t.resource("widgets/config", body=t.union("Config", "name", {"id": (t.string, 10)}, pages))
    t.resource("widgets/reports", writable=False, properties=(t.object("Report", score=t.number), READ_ONLY))
    t.resource("policies", scopes=TENANT)
    t.resource("budgets", scopes=MANAGEMENT_GROUP | SUBSCRIPTION)
    return t


def all_files():
    older, preview = storage("2021-01-01", "storageaccounts"), storage("2026-01-01-preview")
    return [
        storage(),
        older,
        preview,
        network(),
        *others(),
        shapes(),
        vaults("2025-05-01"),
        vaults("2026-02-01"),
    ]


def definitions():
    """A folder for CLOUDRES_AZURE_TYPES."""
    return once("azure-definitions", lambda folder: write_definitions(folder, all_files()))


def new_project(folder):
    settings = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}
    (folder / "cdktf.json").write_text(json.dumps(settings))
    return folder


def azure_project():
    """A project with imports/azure for all of these types."""
    env = {"CLOUDRES_AZURE_TYPES": str(definitions())}
    return once(
        "azure-bindings", lambda folder: cloudres("azure", "add", "*", cwd=new_project(folder), env=env)
    )
