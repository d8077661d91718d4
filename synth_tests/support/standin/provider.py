"""What one stand-in provider answers. Methods named as in the protocol are its handlers."""

import itertools
from functools import cached_property

import msgpack

from .protocol import pb, schema_response
from .values import UNKNOWN, decode_object, encode_member, encode_object, is_unknown, map_nested, members


class Provider:
    """Canned values are plain JSON in the shape of Terraform's state, so a list block is a list.

    In `data` and `computed` a value may be a function of the element's own values. An exception that it
    raises reaches Terraform as the provider's error.
    """

    def __init__(self, schema):
        self.schema = schema
        self.data = {}
        """By data source type: what a read returns."""
        self.computed = {}
        """By resource type: what an apply fills in. Other unknown values are made up; an `id` is digits."""
        self.objects = {}
        """By (resource type, import ID): the objects that exist already."""
        self.replaced_by = {}
        """By resource type: the attributes whose change forces a replacement."""
        self.configured = []
        """Each provider configuration received."""
        self.applied = []
        """(resource type, new state) for each apply. The state is None after a destroy."""
        self.planned, self.requested = [], []
        """(resource type, configuration) for each plan and each apply, with the write-only values."""
        self._serials = itertools.count(1001)

    @cached_property
    def _schema_response(self):
        return schema_response(self.schema)

    def GetProviderSchema(self, request):
        return self._schema_response

    def ConfigureProvider(self, request):
        block = self.schema.get("provider", {}).get("block", {})
        self.configured.append(decode_object(_unpack(request.config), block))
        return pb.ConfigureProvider.Response()

    def UpgradeResourceState(self, request):
        return pb.UpgradeResourceState.Response(upgraded_state={"json": request.raw_state.json})

    def ReadResource(self, request):
        return pb.ReadResource.Response(new_state=request.current_state)

    def ImportResourceState(self, request):
        if (found := self.objects.get((request.type_name, request.id))) is None:
            raise LookupError(f"There is no {request.type_name} with the ID {request.id}.")
        state = _pack(encode_object(found, self._resource(request)))
        return pb.ImportResourceState.Response(
            imported_resources=[{"type_name": request.type_name, "state": state}]
        )

    def PlanResourceChange(self, request):
        planned, creating = _unpack(request.proposed_new_state), _unpack(request.prior_state) is None
        if planned is not None:
            self.planned.append((request.type_name, _unpack(request.config)))
            planned = _plan(planned, self._resource(request), creating)
        replaced_by = () if creating else self.replaced_by.get(request.type_name, ())
        return pb.PlanResourceChange.Response(
            planned_state=_pack(planned),
            requires_replace=[{"steps": [{"attribute_name": name}]} for name in replaced_by],
        )

    def ApplyResourceChange(self, request):
        block, state = self._resource(request), _unpack(request.planned_state)
        if state is not None:
            self.requested.append((request.type_name, decode_object(_unpack(request.config), block)))
            canned = _canned(self.computed, request.type_name, state, block)
            state |= {name: value for name, value in canned.items() if is_unknown(state[name])}
            state = _make_up(state, block, next(self._serials))
        self.applied.append((request.type_name, state and decode_object(state, block)))
        return pb.ApplyResourceChange.Response(new_state=_pack(state))

    def ReadDataSource(self, request):
        block = self.schema["data_source_schemas"][request.type_name]["block"]
        config = _unpack(request.config)
        state = _plan(config, block, creating=True) | _canned(self.data, request.type_name, config, block)
        # A fixed serial keeps a second plan empty.
        return pb.ReadDataSource.Response(state=_pack(_make_up(state, block, 1)))

    def _resource(self, request):
        return self.schema["resource_schemas"][request.type_name]["block"]


def _unpack(dynamic_value):
    return msgpack.unpackb(dynamic_value.msgpack)


def _pack(wire):
    return {"msgpack": msgpack.packb(wire)}


def _canned(answers, type_name, wire, block):
    answer = answers.get(type_name, {})
    if callable(answer):
        answer = answer(decode_object(wire, block))
    return {name: encode_member(value, block, name) for name, value in answer.items()}


def _plan(proposed, block, creating):
    planned = dict(proposed)
    for name, entry, mode, inner in members(block):
        if entry.get("write_only"):
            planned[name] = None
        elif creating and entry.get("computed") and proposed[name] is None:
            planned[name] = UNKNOWN
        elif mode:
            planned[name] = map_nested(
                proposed[name], mode, lambda item, inner=inner: _plan(item, inner, creating)
            )
    return planned


def _make_up(planned, block, serial):
    state = dict(planned)
    for name, entry, mode, inner in members(block):
        if is_unknown(planned[name]):
            kind = mode or (entry["type"] if isinstance(entry["type"], str) else entry["type"][0])
            text = str(serial) if name == "id" else f"{name}-{serial}"
            made_up = {"string": text, "number": serial, "bool": False, "list": [], "set": [], "map": {}}
            state[name] = made_up.get(kind)
        elif mode:
            state[name] = map_nested(
                planned[name], mode, lambda item, inner=inner: _make_up(item, inner, serial)
            )
    return state
