"""Makes the Node half of our constructs, and answers when it asks for their values."""

from __future__ import annotations

import json
import os
from typing import Any

from constructs import Construct

from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions.callers import caller
from cloudres_cdktf.expressions.capture import blaming, capture
from cloudres_cdktf.expressions.expressions import Attribute, Expression
from cloudres_cdktf.expressions.render import encode_json
from cloudres_cdktf.hosts import jsii as bridge

constructs: list[Registered] = []


class Registered:
    """One of our constructs. It comes before the core's class among the bases."""

    _expression: Expression

    def _register_in_core(
        self, scope: Construct, id: str, config: Any, *objects: Any, **settings: Any
    ) -> None:
        file, line = caller()
        settings.update(config=config, serial=len(constructs), file=os.path.abspath(file), line=line)
        constructs.append(self)
        bridge.create(self, scope, id, json.dumps(settings), *objects)
        self._expression = Attribute(self)

    def _place(self) -> str:
        assert isinstance(self, Construct)
        return self.node.path

    def _encoded_attributes(self) -> Any:
        """Encoded for the core."""
        raise NotImplementedError

    def _rule_problems(self) -> list[str]:
        raise NotImplementedError

    def add_override(self, path: str, value: Any) -> None:
        """Sets a raw value at a dotted path of this element's JSON. None removes the key."""
        with blaming(self._place, path):
            value = capture(value)
            self._note_override(path, value)
        bridge.call("override", self, path, None if value is None else self._encode_override(path, value))

    def _note_override(self, path: str, value: Any) -> None:
        pass

    def _encode_override(self, path: str, value: Any) -> str:
        return encode_json(value)


def place_of(kind: object, scope: Any, id: Any) -> str:
    """The path that a construct is about to have."""
    check_position(kind, scope, id)
    return f"{scope.node.path}/{id}".removeprefix("/")


def check_position(kind: object, scope: Any, id: Any) -> None:
    # Not isinstance: a construct made in Node may arrive as a proxy of its interfaces.
    if not hasattr(scope, "__jsii_ref__") or not isinstance(id, str):
        raise InputError(
            f"{type(kind).__name__}: expected a scope and a string id, got {type(scope).__name__} and "
            f"{type(id).__name__}."
        )


@bridge.handles("describe")
def _describe(serials: str) -> str:
    return "\n".join([json.dumps(constructs[serial]._encoded_attributes()) for serial in json.loads(serials)])


@bridge.handles("describeHcl")
def _describe_hcl(serial: int, attributes: str) -> str:
    from cloudres_cdktf.tree.core_hcl import describe

    return json.dumps(describe(getattr(constructs[serial], "_schema_body", None), json.loads(attributes)))


@bridge.handles("validate")
def _validate(serial: int) -> str:
    return json.dumps(constructs[serial]._rule_problems())
