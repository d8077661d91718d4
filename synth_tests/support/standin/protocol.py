"""The messages of plugin protocol 6, and a schema dump as its GetProviderSchema response."""

import json
from types import SimpleNamespace

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from tf.gen import tfplugin_pb2


def _messages():
    """The stubs in `tf` predate write-only attributes and ephemeral resources, so those are added."""
    file = descriptor_pb2.FileDescriptorProto.FromString(tfplugin_pb2.DESCRIPTOR.serialized_pb)
    nested = {
        f"{outer.name}.{inner.name}": inner for outer in file.message_type for inner in outer.nested_type
    }
    field = descriptor_pb2.FieldDescriptorProto
    nested["Schema.Attribute"].field.add(
        name="write_only", number=11, type=field.TYPE_BOOL, label=field.LABEL_OPTIONAL
    )
    response = nested["GetProviderSchema.Response"]
    entry = response.nested_type.add()
    entry.CopyFrom(response.nested_type[0])
    entry.name = "EphemeralResourceSchemasEntry"
    response.field.add(
        name="ephemeral_resource_schemas",
        number=8,
        type=field.TYPE_MESSAGE,
        label=field.LABEL_REPEATED,
        type_name=f".tfplugin6.GetProviderSchema.Response.{entry.name}",
    )
    classes = message_factory.GetMessages([file], descriptor_pool.DescriptorPool())
    return SimpleNamespace(**{name.removeprefix("tfplugin6."): cls for name, cls in classes.items()})


pb = _messages()

_FLAGS = ("required", "optional", "computed", "sensitive", "deprecated", "write_only")


def schema_response(schema):
    response = pb.GetProviderSchema.Response()
    response.server_capabilities.get_provider_schema_optional = True
    _block(response.provider.block, schema.get("provider", {}).get("block", {}))
    for section in ("resource_schemas", "data_source_schemas", "ephemeral_resource_schemas"):
        for name, entry in schema.get(section, {}).items():
            message = getattr(response, section)[name]
            message.version = entry.get("version", 0)
            _block(message.block, entry["block"])
    return response


def _block(message, block):
    message.SetInParent()
    message.deprecated = block.get("deprecated", False)
    _attributes(message, block)
    for name, nested in block.get("block_types", {}).items():
        child = message.block_types.add(
            type_name=name,
            nesting=nested["nesting_mode"].upper(),
            min_items=nested.get("min_items", 0),
            max_items=nested.get("max_items", 0),
        )
        _block(child.block, nested.get("block", {}))


def _attributes(message, block):
    for name, attribute in block.get("attributes", {}).items():
        child = message.attributes.add(name=name, **{flag: True for flag in _FLAGS if attribute.get(flag)})
        if nested := attribute.get("nested_type"):
            child.nested_type.nesting = pb.Schema.Object.NestingMode.Value(nested["nesting_mode"].upper())
            _attributes(child.nested_type, nested)
        else:
            child.type = json.dumps(attribute["type"]).encode()
