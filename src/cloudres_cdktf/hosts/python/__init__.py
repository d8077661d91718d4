"""The host that needs no Node. Every construct and token is ours, so there is nothing foreign to ask."""

from __future__ import annotations

import itertools
import os
from abc import ABCMeta
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, NoReturn

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.python import core as core
from cloudres_cdktf.hosts.python.constructs import Construct as Construct
from cloudres_cdktf.hosts.python.constructs import ConstructNode
from cloudres_cdktf.hosts.python.structs import CoreStruct
from cloudres_cdktf.hosts.reports import ANNOTATION_LEVELS, Survey

Meta = ABCMeta

_START_FOLDER = os.getcwd()
_serials = itertools.count()


IConstruct = Construct


class IValidation:
    """Any object with a `validate` method will do."""


class _Unsent:
    """No value leaves Python."""


class _UnsentDynamic(_Unsent):
    pass


Sendable = SendableStruct = _Unsent
SendableDynamic = _UnsentDynamic


def _nothing(*args: Any) -> None:
    """Only Node would need to be told."""


adopt = declare = declare_plain = write_foreign_files = write_under_stock_app = _nothing


def handles(operation: str) -> Callable[[Any], Any]:
    return lambda handler: handler


def join(construct: Any, scope: Construct, id: str, validate: Callable[[], list[str]] | None = None) -> None:
    node = vars(construct)["node"] = ConstructNode(construct, scope, id)
    if validate:
        node.add_validation(SimpleNamespace(validate=validate))


def start_app(app: Any, settings: dict[str, Any]) -> str:
    app.node = ConstructNode(app, None, "")
    app.manifest = core.Manifest(core.VERSION, settings["outdir"], settings["hclOutput"])
    return core.VERSION


def start_folder() -> str:
    return _START_FOLDER


def record_stacks(app: Any, stacks: dict[str, Any], version: str) -> None:
    app.manifest.version = version
    app.manifest._entries.update(stacks)


def is_construct(value: object) -> bool:
    return isinstance(value, Construct)


def canonical(construct: Any) -> Any:
    return construct


def locate(construct: Construct) -> tuple[Construct | None, str]:
    return construct.node.scope, construct.node.id


def children(construct: Construct) -> list[tuple[Construct, Sequence[Any]]]:
    return [(child, child.node._aspects) for child in construct.node.children]


def survey(top: Construct) -> Survey:
    found = Survey(top.node.find_all(), [], [], [])
    for construct in found.constructs:
        node = construct.node
        if node._aspects:
            found.aspects.append((construct, list(node._aspects)))
        if node._dependencies:
            found.dependencies.append((construct, node.dependencies))
        for entry in node._entries:
            if entry.type in ANNOTATION_LEVELS:
                found.annotations.append((construct, entry.type, entry.data))
    return found


def validate(top: Construct, deep: bool) -> list[tuple[Construct, str]]:
    constructs = top.node.find_all() if deep else [top]
    return [
        (found, problem) for found in constructs if found.node._checks for problem in found.node.validate()
    ]


def add_aspect(scope: Construct, aspect: Any) -> None:
    scope.node._aspects += (aspect,)


def aspects_of(scope: Construct) -> list[Any]:
    return list(scope.node._aspects)


def new_token() -> str:
    return tokens.placeholder(next(_serials))


def new_number() -> float:
    return tokens.number_token(next(_serials))


def new_number_list() -> float:
    return tokens.number_list_token(next(_serials))


def is_foreign(value: object) -> bool:
    return False


def has_custom_synthesizer(stack: Any) -> bool:
    return False


def struct_entries(value: object) -> dict[str, Any] | None:
    if not isinstance(value, CoreStruct):
        return None
    return {name: item for name, item in vars(value).items() if item is not None}


def _stranger(*args: Any) -> NoReturn:
    raise SynthError(
        "A value holds a reference that this app does not know. It was made by another App that is gone, "
        "or in another process."
    )


for_each_of = fragments = identify = identities = origin = resolve = token_of_number = visit = _stranger
configuration_of = keep_dependencies_within = prepare = string_maps = _stranger
