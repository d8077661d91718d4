"""The host on the real core. Our constructs are true `constructs` objects, and mix with any others.

Making a construct is one call to Node. Tokens are reserved in batches, and synthesis surveys the whole tree
in one call. Each of our references inside a prebuilt construct costs one call back to Python. jsii's
encoding drops nulls and rounds integers, so values cross as JSON text, and a number that JavaScript cannot
hold crosses as the expression `${123 /* exact */}`. A lock around jsii's public calls makes threads safe.
`crossings.py` strips the padding from tokens on their way to Node, and makes references of those that come
back.

Only a stock archive asset calls cdktf's zip library, which takes half of the core's loading time, so
`js/preload.js` puts off loading it until that call.

The shell reads a few private names of the core and of jsii, and two places look at the calling frame to
tell jsii and `typeguard` from a user's code. synth_tests/hosts/test_with_the_core.py has a test for each,
and pyproject.toml pins cdktf and cdktn to one minor version each.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from cloudres_cdktf.hosts.jsii.start import core as core  # isort: skip  # It starts Node, with its options.

import jsii
from constructs import Construct as Construct
from constructs import IConstruct as IConstruct
from constructs import IValidation as IValidation

from cloudres_cdktf.config.core_choice import JSII_CORES
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.hosts.jsii import crossings, kernel, wire
from cloudres_cdktf.hosts.jsii.sendables import Sendable as Sendable
from cloudres_cdktf.hosts.jsii.sendables import SendableDynamic as SendableDynamic
from cloudres_cdktf.hosts.jsii.sendables import SendableStruct as SendableStruct
from cloudres_cdktf.hosts.jsii.shells import adopt as adopt
from cloudres_cdktf.hosts.jsii.shells import declare as declare
from cloudres_cdktf.hosts.jsii.shells import declare_plain as declare_plain
from cloudres_cdktf.hosts.jsii.shells import join as join
from cloudres_cdktf.hosts.jsii.wire import canonical as canonical
from cloudres_cdktf.hosts.jsii.wire import handles as handles
from cloudres_cdktf.hosts.reports import ANNOTATION_LEVELS, Identity, Situation, Survey

Meta = jsii.JSIIAbstractClass

_LARGEST_BATCH = 2048
(_OTHER_CORE,) = set(JSII_CORES) - {core.__name__}

crossings.watch()


def start_app(app: Any, settings: dict[str, Any]) -> str:
    """Gives the core's version."""
    adopt(app, settings)
    version: str = app.node.get_context("cdktfVersion")
    return version


@cache
def start_folder() -> str:
    """Where the process was when the core started. CDKTF keeps default states there, whatever came after."""
    return str(wire.call("startFolder"))


def record_stacks(app: Any, stacks: dict[str, Any], version: str) -> None:
    """Updates `app.manifest`."""
    wire.call("recordStacks", app, stacks, version)


def write_foreign_files(constructs: Sequence[Any], outdir: str) -> None:
    """Has other libraries' constructs, such as a stock asset, write what they have to."""
    wire.call("writeFiles", constructs, outdir)


def write_under_stock_app(construct: Any) -> None:
    """Has the core's own synthesis call the construct's `_write_into_output`."""
    wire.call("writeUnderStockApp", construct)


def is_construct(value: object) -> bool:
    # Not isinstance: a construct made in Node may arrive as a proxy of its interfaces.
    return isinstance(value, Construct) or (is_foreign(value) and hasattr(value, "node"))


def locate(construct: Any) -> tuple[Any, str]:
    """Its scope and its id."""
    other = sys.modules.get(_OTHER_CORE)
    if other and isinstance(construct, other.TerraformStack | other.TerraformElement):
        raise SynthError(
            f"{construct.node.path}: this tree mixes the cdktf and cdktn cores, and cloudres_cdktf is on "
            f"{core.__name__}. Use libraries of one core, and choose it with CLOUDRES_CORE or by importing "
            "it before cloudres_cdktf."
        )
    scope, id = wire.call("locate", construct)
    return scope, id


def children(construct: Any) -> list[tuple[Any, Sequence[Any]]]:
    """Each with its aspects."""
    return [(child, _unwrapped(aspects)) for child, aspects in wire.call("children", construct)]


def survey(top: Any) -> Survey:
    constructs, aspects, dependencies, annotations = wire.call("survey", top, ANNOTATION_LEVELS)
    return Survey(constructs, [(scope, _unwrapped(own)) for scope, own in aspects], dependencies, annotations)


def validate(top: Any, deep: bool) -> list[tuple[Any, str]]:
    """Without the core's own checks that run Terraform or that the synthesizer makes itself."""
    problems: list[tuple[Any, str]] = wire.call("validate", top, deep)
    return problems


@jsii.implements(core.IAspect)
class _AspectForCore:
    def __init__(self, aspect: Any) -> None:
        self.aspect = aspect

    def visit(self, node: Any) -> None:
        wire.keeping_traceback(self.aspect.visit_for_core, canonical(node))


def add_aspect(scope: Any, aspect: Any) -> None:
    """It is kept by the core, so that a stock App runs it too."""
    core.Aspects.of(scope).add(_AspectForCore(aspect))


def aspects_of(scope: Any) -> list[Any]:
    return _unwrapped(core.Aspects.of(scope).all)


def _unwrapped(aspects: Sequence[Any]) -> list[Any]:
    return [aspect.aspect if isinstance(aspect, _AspectForCore) else aspect for aspect in aspects]


def visit(aspect: Any, construct: Any) -> None:
    """Runs an aspect that lives in Node."""
    wire.call("visit", aspect, construct)


class _Reserve:
    """Tokens that the core has registered ahead, in growing batches."""

    def __init__(self, register: Callable[[int], list[Any]]) -> None:
        self._register, self._batch = register, 16
        self._left: list[Any] = []

    def take(self) -> Any:
        if not self._left:
            self._left = self._register(self._batch)[::-1]
            self._batch = min(self._batch * 2, _LARGEST_BATCH)
        return self._left.pop()


def _register_strings(count: int) -> list[str]:
    first = wire.call("reserveStrings", count)
    return [tokens.placeholder(serial) for serial in range(first, first + count)]


new_token = kernel.in_turn(_Reserve(_register_strings).take)
new_number, new_number_list = (
    kernel.in_turn(_Reserve(partial(wire.call, "reserve", cast)).take)
    for cast in ("asNumber", "asNumberList")
)


def is_foreign(value: object) -> bool:
    """Whether the object has a half in Node."""
    return hasattr(value, "__jsii_ref__")


def struct_entries(value: object) -> dict[str, Any] | None:
    """The values that are set, if it is a struct of the core or of a prebuilt provider."""
    names = getattr(type(value), "__jsii_name_mapping__", None)
    if names is None:
        return None
    return {name: item for name in names if (item := getattr(value, name)) is not None}


def identify(value: object) -> dict[str, Any]:
    """What an object stands for: a `token`, perhaps `isNull`, and a dynamic's `source` and `content`."""
    found: dict[str, Any] = wire.call("identify", value)
    return found


def token_of_number(number: float) -> str:
    token: str = wire.call("tokenOfNumber", number)
    return token


def for_each_of(iterator: Any) -> Any:
    return wire.call("forEachOf", iterator)


def origin(token: str) -> Any:
    """What a foreign entry of `depends_on` names: a construct, a token of ours, or None."""
    return wire.call("origin", token)


def resolve(value: Any, situation: Situation, bare: bool) -> Any:
    return wire.call("resolve", value, *situation, bare)


def identities(elements: Sequence[Any]) -> list[Identity]:
    return [Identity(*row) for row in wire.call("identities", elements)]


def fragments(elements: Sequence[Any], stack: Any, may_link: bool) -> list[tuple[Any, Any]]:
    """Each foreign element's metadata and Terraform JSON."""
    found: list[tuple[Any, Any]] = wire.call("fragments", elements, stack, may_link)
    return found


def string_maps(resources: Sequence[Any], names: Sequence[str]) -> list[list[str]]:
    """For each prebuilt resource, those of these attributes that are optional maps of strings."""
    found: list[list[str]] = wire.call("stringMaps", resources, names)
    return found


def keep_dependencies_within(elements: Sequence[Any]) -> None:
    """Takes out of foreign elements' `depends_on` what the handler `within` says is in another stack."""
    wire.call("keepDependenciesWithin", elements)


def prepare(stack: Any) -> None:
    """Has a stock stack make its backend and its links."""
    wire.call("prepare", stack)


def configuration_of(stack: Any) -> dict[str, Any]:
    """A stock stack's Terraform JSON."""
    configuration: dict[str, Any] = wire.call("configuration", stack)
    return configuration


def has_custom_synthesizer(stack: Any) -> bool:
    return bool(wire.call("hasCustomSynthesizer", stack))
