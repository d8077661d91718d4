"""`Tags`: entries for the `tags` or `labels` of every resource below a construct."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import Ref, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, is_sequence
from cloudres_cdktf.expressions.expressions import uses_of
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.hcl.expressions import inline_expression
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.tree.base.element import identities_of, is_ours
from cloudres_cdktf.tree.base.places import Place, place_in_our_app, place_of
from cloudres_cdktf.tree.base.sites import renderer_for

_ATTRIBUTES = ("tags", "labels")
# The other name means something else there. Google's `tags` bind Resource Manager tags, and a change of
# them replaces a project. The `labels` of an EKS node group are those of Kubernetes.
_ONLY_ATTRIBUTE = {"google": "labels", "aws": "tags", "azurerm": "tags"}
# Its `labels` are its settings, such as the address to notify.
_NEVER_TAGGED = ("google_monitoring_notification_channel",)
_REMOVED = object()


class _TagChange(NamedTuple):
    key: str
    value: Any
    included: Sequence[str]
    excluded: Sequence[str]

    def covers(self, type_: str) -> bool:
        return any(fnmatchcase(type_, pattern) for pattern in self.included) and not any(
            fnmatchcase(type_, pattern) for pattern in self.excluded
        )


class Tags:
    """The tags of one construct. A nearer scope wins, and a resource's own value wins over all.

    Both methods can be limited by resource types, which may be patterns such as `aws_*`.
    """

    def __init__(self, scope: Construct) -> None:
        self._place = place_in_our_app(scope, "Tags")

    @classmethod
    def of(cls, scope: Construct) -> Tags:
        return cls(scope)

    def add(
        self,
        key: str,
        value: str | Ref,
        *,
        include_resource_types: Sequence[str] | None = None,
        exclude_resource_types: Sequence[str] | None = None,
    ) -> None:
        with blaming(self._place.path or "App", "Tags.add"):
            captured = capture(value)
            if captured is None or type_of(captured).kind not in _kinds_for(captured):
                raise Problem(f"a tag's value is a string, got {type(value).__name__}.")
            self._note(key, captured, include_resource_types, exclude_resource_types)

    def remove(
        self,
        key: str,
        *,
        include_resource_types: Sequence[str] | None = None,
        exclude_resource_types: Sequence[str] | None = None,
    ) -> None:
        """Takes back what this scope or an outer one has added. A resource's own value stays."""
        with blaming(self._place.path or "App", "Tags.remove"):
            self._note(key, _REMOVED, include_resource_types, exclude_resource_types)

    def _note(self, key: str, value: Any, included: Any, excluded: Any) -> None:
        if not (isinstance(captured := capture(key), str) and is_known(captured) and captured):
            raise Problem("a tag's key is plain text that is not empty, with no reference in it.")
        change = _TagChange(captured, value, _patterns(included, "*"), _patterns(excluded))
        self._place.keeper.tags.setdefault(self._place, []).append(change)


def _kinds_for(value: Any) -> tuple[str, ...]:
    """As for any string attribute, Terraform converts a reference to another scalar."""
    return ("string",) if is_known(value) else ("string", "number", "bool", "dynamic")


def _patterns(given: Any, *default: str) -> tuple[str, ...]:
    if given is None:
        return default
    if not (is_sequence(given) and all(isinstance(pattern, str) for pattern in given)):
        raise Problem('resource types are a list of strings, such as ["aws_*"].')
    return tuple(given)


def link_tags(home: Place, elements: Sequence[Any]) -> None:
    """Makes the links for what the stack's tags read from other stacks."""
    renderer = renderer_for(home.stack, may_link=True)
    for _, _, _, tags in _tagged(elements):
        renderer.json(tags)


def write_tags(home: Place, elements: Sequence[Any], configuration: dict[str, Any]) -> None:
    """This comes after every override, so that a value which one has set is the resource's own."""
    renderer = renderer_for(home.stack, may_link=False)
    bodies = {block.address: block.body for block in blocks(configuration, "resource")}
    for element, address, attribute, tags in _tagged(elements):
        if address not in bodies:
            continue
        own = bodies[address].get(attribute)
        added = {key: tags[key] for key in sorted(tags) if not (isinstance(own, dict) and key in own)}
        _refuse_self_reference(element, added)
        if written := renderer.json(added):
            bodies[address][attribute] = _beneath(written, own)


def _beneath(tags: dict[str, Any], own: Any) -> Any:
    # A key that is a reference may turn out to be one of the tags', and JSON allows no key twice.
    if own is None or (isinstance(own, dict) and not any("${" in key or "%{" in key for key in own)):
        return tags | (own or {})
    return f"${{merge({inline_expression(tags)}, {inline_expression(own)})}}"


def _refuse_self_reference(element: Any, tags: dict[str, Any]) -> None:
    for key, value in tags.items():
        if element in uses_of(value):
            raise SynthError(
                f"{place_of(element).path}: the tag {key} refers to this resource, so it cannot be on it. "
                f"Write Tags.of(resource).remove({key!r})."
            )


def _tagged(elements: Sequence[Any]) -> Iterator[tuple[Any, str, str, dict[str, Any]]]:
    """Each resource that gets any, with its address, the attribute that takes them, and its tags."""
    resources = [element for element in elements if isinstance(element, core.TerraformResource)]
    others = [resource for resource in resources if not is_ours(resource)]
    foreign = iter(host.string_maps(others, _ATTRIBUTES) if others else ())
    for resource, (address, is_written, _) in zip(resources, identities_of(resources), strict=True):
        maps = _string_maps(resource) if is_ours(resource) else next(foreign)
        if not (maps and address and is_written):
            continue
        type_ = address.partition(".")[0]
        attribute = _ONLY_ATTRIBUTE.get(type_.partition("_")[0], maps[0])
        if attribute in maps and type_ not in _NEVER_TAGGED and (tags := _tags_of(place_of(resource), type_)):
            yield resource, address, attribute, tags


def _string_maps(resource: Any) -> list[str]:
    """A map that is required is what the resource is about, such as a selector, and no place for tags."""
    schema = getattr(type(resource), "_schema_body", None) if getattr(resource, "_takes_tags", True) else None
    fields = (schema.fields.get(name) for name in _ATTRIBUTES) if schema else ()
    return [
        field.name
        for field in fields
        if field and field.optional and field.type.kind == "map" and field.type.element.kind == "string"
    ]


def _tags_of(place: Place, type_: str) -> dict[str, Any]:
    changes = (change for scope in reversed(place.upwards()) for change in place.keeper.tags.get(scope, ()))
    latest = {change.key: change.value for change in changes if change.covers(type_)}
    return {key: value for key, value in latest.items() if value is not _REMOVED}
