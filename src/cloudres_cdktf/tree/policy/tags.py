"""`Tags`: entries for the `tags` or `labels` of every resource below a construct."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

from cloudres_cdktf.config.blocks import blocks
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import Ref, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, is_sequence
from cloudres_cdktf.expressions.expressions import uses_of
from cloudres_cdktf.expressions.loops import Loop
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.schema.model import STRING, Field
from cloudres_cdktf.tree.base.element import identities_of, is_ours
from cloudres_cdktf.tree.base.places import Place, place_in_our_app, place_of
from cloudres_cdktf.tree.base.sites import renderer_for
from cloudres_cdktf.tree.policy import tag_forms

_ATTRIBUTES = ("tags", "labels", "resource_labels", "user_labels")
# The other names mean something else there. Google's `tags` bind Resource Manager tags, and a change of
# them replaces a project. The `labels` of an EKS node group are those of Kubernetes.
_ONLY_ATTRIBUTES = {"google": _ATTRIBUTES[1:], "aws": ("tags",), "azurerm": ("tags",)}
_OWN_FORMS = {
    "aws_autoscaling_group": tag_forms.in_autoscaling_group,
    "aws_launch_template": tag_forms.in_launch_template,
    "google_sql_database_instance": tag_forms.within("settings", tag_forms.as_map("user_labels")),
    # Its `labels` are its settings, such as the address to notify.
    "google_monitoring_notification_channel": tag_forms.as_map("user_labels"),
}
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

    In one scope, the later call wins. A resource whose map is a reference gets `merge(TAGS, REFERENCE)`. A
    value from an iterator is refused on a resource whose `for_each` is another. These types differ from the
    rest:

    - A type with both `tags` and `labels`, and any of aws or azurerm, gets only `tags`.
    - A type of google gets `labels`, or else `resource_labels` or `user_labels`, which a SQL instance has
      in `settings`. Its `tags` are Resource Manager tags, and changing them can replace it.
    - `aws_autoscaling_group` gets `tag` blocks with `propagate_at_launch`.
    - `aws_launch_template` gets them in `tags` and in each `tag_specifications` block. Blocks for
      `instance` and `volume` are added if they are missing.
    - Where `tags` is a list of `key` and `value`, as in our bindings for awscc, they are added to it.
    - A typed Azure class gets them if its type has tags. The plain `azapi_resource` always does, so exclude
      it where Azure takes none.
    - A map that holds settings gets none. That is a required one, or the `labels` of
      `google_monitoring_notification_channel`.
    - A `TerraformResource` without bindings gets none, nor does a map inside another block, such as
      Kubernetes' `metadata`.
    """

    def __init__(self, scope: Construct) -> None:
        self._place = place_in_our_app(scope, "Tags")

    @classmethod
    def of(cls, scope: Construct) -> Tags:
        """The tags for this construct and all below it."""
        return cls(scope)

    def add(
        self,
        key: str,
        value: str | Ref,
        *,
        include_resource_types: Sequence[str] | None = None,
        exclude_resource_types: Sequence[str] | None = None,
    ) -> None:
        """Adds a tag to each resource in the scope that takes tags. The two lists narrow the types."""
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
    for element, address, form, tags in _tagged(elements):
        if address in bodies:
            form(bodies[address], partial(_rendered, renderer, element, tags))


def _rendered(renderer: Renderer, element: Any, tags: dict[str, Any], own: Collection[str]) -> Any:
    added = {key: tags[key] for key in sorted(tags) if key not in own}
    for key, value in added.items():
        if element in (uses := uses_of(value)):
            problem = "refers to this resource"
        elif any(isinstance(use, Loop) and use.iterator not in (None, element.for_each) for use in uses):
            problem = "uses an iterator that is not this resource's for_each"
        else:
            continue
        raise SynthError(
            f"{place_of(element).path}: the tag {key} {problem}, so it cannot be on it. "
            f"Write Tags.of(resource).remove({key!r})."
        )
    return renderer.json(added)


def _tagged(elements: Sequence[Any]) -> Iterator[tuple[Any, str, tag_forms.Form, dict[str, Any]]]:
    """Each resource that gets any, with its address, the form in which it takes them, and its tags."""
    resources = [element for element in elements if isinstance(element, core.TerraformResource)]
    others = [resource for resource in resources if not is_ours(resource)]
    foreign = iter(host.string_maps(others, _ATTRIBUTES) if others else ())
    for resource, (address, is_written, _) in zip(resources, identities_of(resources), strict=True):
        fields = _optional_fields(resource)
        maps = _string_maps(fields) if is_ours(resource) else next(foreign)
        if not (address and is_written):
            continue
        type_ = address.partition(".")[0]
        maps = [name for name in maps if name in _ONLY_ATTRIBUTES.get(type_.partition("_")[0], maps)]
        form = _OWN_FORMS.get(type_) or (tag_forms.as_map(maps[0]) if maps else _pairs_form(fields))
        if form and (tags := _tags_of(place_of(resource), type_)):
            yield resource, address, form, tags


def _optional_fields(resource: Any) -> dict[str, Field]:
    """A map that is required is what the resource is about, such as a selector, and no place for tags."""
    schema = getattr(type(resource), "_schema_body", None) if getattr(resource, "_takes_tags", True) else None
    fields = (schema.fields.get(name) for name in _ATTRIBUTES) if schema else ()
    return {field.name: field for field in fields if field and field.optional}


def _string_maps(fields: Mapping[str, Field]) -> list[str]:
    return [name for name, field in fields.items() if field.type[:2] == ("map", STRING)]


def _pairs_form(fields: Mapping[str, Field]) -> tag_forms.Form | None:
    field = fields.get("tags")
    item = (
        field.type.innermost_body
        if field and field.type.kind in ("list", "set") and not field.block
        else None
    )
    names = set(item.fields) if item else set()
    if names - {"propagate_at_launch"} != {"key", "value"}:
        return None
    return tag_forms.as_pairs("tags", **dict.fromkeys(names - {"key", "value"}, True))


def _tags_of(place: Place, type_: str) -> dict[str, Any]:
    changes = (change for scope in reversed(place.upwards()) for change in place.keeper.tags.get(scope, ()))
    latest = {change.key: change.value for change in changes if change.covers(type_)}
    return {key: value for key, value in latest.items() if value is not _REMOVED}
