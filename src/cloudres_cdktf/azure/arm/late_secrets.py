"""Has Terraform choose between `body` and `sensitive_body`, where only it knows whether a value is secret."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from cloudres_cdktf.azure.arm.origins import Origins, Secrecy
from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.expressions import Expression
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hcl.expressions import inline_expression
from cloudres_cdktf.hosts.reports import OMITTED
from cloudres_cdktf.tree.base.element import type_address
from cloudres_cdktf.tree.elements.configured import WRITE_ONLY_SINCE
from cloudres_cdktf.tree.synth.finishing import write_required_version
from cloudres_cdktf.tree.synth.synthesis import SynthesizedStack

BODIES = ("body", "sensitive_body")

# A conditional has the marks of the side that it does not take, so this is known even while `v` is not.
_IS_SECRET = (
    '[for marked in [true ? "" : jsonencode(v)] : '
    "nonsensitive(issensitive(marked) || ephemeralasnull(marked) == null)][0]"
)
_SAY_WHICH = "Put Fn.sensitive around it, or Fn.nonsensitive if it is no secret."


def sort_secrets(stacks: Sequence[SynthesizedStack]) -> None:
    """This comes after the policies, which can then still read a body's other properties."""
    classes = {type(element) for stack in stacks for element in stack.contents.elements}
    origins = Origins({stack.place.path: stack.configuration for stack in stacks}, _schemas(*classes))
    for stack in stacks:
        written = {block.address: block.body for block in blocks(stack.configuration, "resource")}
        for place, identity in stack.identities.items():
            if hasattr(type(place.construct), "_arm") and identity.address in written:
                block = written[identity.address]
                origin_of = partial(origins.of, stack.place.path, for_each=block.get("for_each"))
                if _sort(block, place.path, origin_of):
                    place.record.require(WRITE_ONLY_SINCE)
        write_required_version(stack.configuration, stack.place.record.minimum_version)


class SortedAlone(Expression):
    """One of the two bodies under a stock App, where a resource sees only its own block."""

    def __init__(self, resource: Any, block: dict[str, Any], key: str) -> None:
        self.keeper = resource._tree_place.keeper
        self._resource, self._block, self._key = resource, block, key

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        block, origins = renderer.json(self._block), Origins({}, _schemas(type(self._resource)))
        _sort(block, self._resource._place(), partial(origins.of, "", for_each=block.get("for_each")))
        return block.get(self._key, OMITTED)


def _schemas(*classes: Any) -> dict[str, Any]:
    generated = (each for each in classes if hasattr(each, "_schema_body"))
    return {start: each._schema_body for each in generated if (start := type_address(each))}


class _Parts(NamedTuple):
    """The code of an object in each of the two bodies."""

    public: str
    secret: str


def _sort(block: dict[str, Any], place: str, origin_of: Callable[[Any], Secrecy]) -> bool:
    """Whether it left anything to Terraform."""

    def parts(public: dict[str, Any], secret: Any, path: str) -> _Parts | None:
        inner, doubtful = {}, {}
        for key, value in public.items():
            if isinstance(value, dict) and not origin_of(list(value)):
                below = secret.get(key, {}) if isinstance(secret, dict) else secret
                if found := parts(value, below, f"{path}.{key}"):
                    inner[key] = found
            elif origin := origin_of(value):
                if reason := _obstacle(origin, block, secret):
                    raise SynthError(f"{place}: {path}.{key}: {reason}. {_SAY_WHICH}")
                doubtful[key] = value
        return _merged(public, secret, inner, doubtful) if inner or doubtful else None

    body, secrets = map(block.get, BODIES)
    found = parts(body, {} if secrets is None else secrets, "body") if isinstance(body, dict) else None
    if found:
        # azapi takes even an empty sensitive_body for a change.
        block["body"] = f"${{{found.public}}}"
        block["sensitive_body"] = f"${{[for v in [{found.secret}] : [null, v][min(length(v), 1)]][0]}}"
    return found is not None


def _obstacle(origin: Secrecy, block: dict[str, Any], secret: Any) -> str | None:
    if origin is Secrecy.REMOTE_STATE:
        return "this reads a remote state, and Terraform does not say which of its outputs are secret"
    if not isinstance(secret, dict) or block.get("sensitive_body_version"):
        return "this may be a secret, and cannot join the sensitive_body or its versions that you set"
    return None


def _merged(
    public: dict[str, Any], secret: dict[str, Any], inner: dict[str, _Parts], doubtful: dict[str, Any]
) -> _Parts:
    """A list that has a known secret is whole in `secret` already, which therefore comes last."""
    settled = {key: value for key, value in public.items() if key not in doubtful}
    settled |= {key: f"${{{each.public}}}" for key, each in inner.items()}
    publics, secrets = [inline_expression(settled)] if settled else [], []
    if doubtful:
        publics.append(_entries(doubtful, f"!{_IS_SECRET}"))
        secrets.append(_entries(doubtful, _IS_SECRET))
    if inner:
        secrets.append(_entries({key: f"${{{each.secret}}}" for key, each in inner.items()}, "length(v) > 0"))
    if known := {key: value for key, value in secret.items() if key not in inner}:
        secrets.append(inline_expression(known))
    return _Parts(*(f"merge({', '.join(codes)})" if codes[1:] else codes[0] for codes in (publics, secrets)))


def _entries(entries: dict[str, Any], condition: str) -> str:
    return f"{{for k, v in {inline_expression(entries)} : k => v if {condition}}}"
