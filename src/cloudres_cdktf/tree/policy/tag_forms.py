"""The forms in which resources take tags. Each writes them into a block's JSON, beneath its own."""

from __future__ import annotations

from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any, TypeGuard

from cloudres_cdktf.config.blocks import bare, dynamic_blocks, objects
from cloudres_cdktf.hcl.expressions import inline_expression

Json = dict[str, Any]
TagsWithout = Callable[[Collection[str]], Json]
"""Gives the tags as JSON, less these keys."""
Form = Callable[[Json, TagsWithout], None]


def as_map(attribute: str) -> Form:
    def write(body: Json, tags_without: TagsWithout) -> None:
        own = body.get(attribute)
        if not (tags := tags_without(own if isinstance(own, dict) else ())):
            return
        # A key that is a reference may turn out to be one of the tags', and JSON allows no key twice.
        if own is None or (isinstance(own, dict) and all(map(_is_plain, own))):
            body[attribute] = tags | (own or {})
        else:
            body[attribute] = f"${{merge({inline_expression(tags)}, {inline_expression(own)})}}"

    return write


def as_pairs(attribute: str, **more: Any) -> Form:
    """A list of objects with `key` and `value`, as the awscc provider has."""

    def write(body: Json, tags_without: TagsWithout) -> None:
        own = body.get(attribute) or []
        keys = [isinstance(each, dict) and each.get("key") for each in own] if type(own) is list else [None]
        if not (pairs := _pairs(tags_without(list(filter(_is_plain, keys))), more)):
            return
        if all(map(_is_plain, keys)):
            body[attribute] = [*own, *pairs]
        else:
            listed = f"try([for pair in {inline_expression(own)} : pair], [])"
            added = _unless_among(pairs, f"[for pair in {listed} : pair.key]")
            body[attribute] = f"${{concat({listed}, {added})}}"

    return write


def in_autoscaling_group(body: Json, tags_without: TagsWithout) -> None:
    own, more = objects(body.get("tag")), {"propagate_at_launch": True}
    keys = [block.get("key") for block in own]
    if not (pairs := _pairs(tags_without(list(filter(_is_plain, keys))), more)):
        return
    loops = [loop for name, loop in dynamic_blocks(body) if name == "tag"]
    if all(map(_is_plain, keys)) and not loops:
        body["tag"] = [*own, *pairs]
        return
    taken = f"concat({', '.join([inline_expression(keys), *map(_generated_keys, loops)])})"
    content = {"key": "${tag.value.key}", "value": "${tag.value.value}", **more}
    added = {"for_each": f"${{{_unless_among(pairs, taken)}}}", "content": content}
    body["dynamic"] = {**body.get("dynamic", {}), "tag": [*loops, added]}


def in_launch_template(body: Json, tags_without: TagsWithout) -> None:
    """The template itself, and what it launches."""
    as_map("tags")(body, tags_without)
    name = "tag_specifications"
    types = [block.get("resource_type") for block in _blocks_in(body, name)]
    # AWS takes one block for each type, so none is added beside a type that only Terraform knows.
    if all(map(_is_plain, types)) and tags_without(()):
        missing = [{"resource_type": type_} for type_ in ("instance", "volume") if type_ not in types]
        body[name] = [*objects(body.get(name)), *missing]
    within(name, as_map("tags"))(body, tags_without)


def within(name: str, form: Form) -> Form:
    def write(body: Json, tags_without: TagsWithout) -> None:
        # An override's own dict may stand here, and the stack can be written again.
        body.update({key: deepcopy(body[key]) for key in (name, "dynamic") if key in body})
        for block in _blocks_in(body, name):
            form(block, tags_without)

    return write


def _blocks_in(body: Json, name: str) -> list[Json]:
    contents = [loop.get("content") for label, loop in dynamic_blocks(body) if label == name]
    return [block for blocks in (body.get(name), *contents) for block in objects(blocks)]


def _is_plain(text: Any) -> TypeGuard[str]:
    return isinstance(text, str) and "${" not in text and "%{" not in text


def _pairs(tags: Json, more: Json) -> list[Json]:
    return [{"key": key, "value": value, **more} for key, value in tags.items()]


def _unless_among(pairs: list[Json], keys: str) -> str:
    return f"[for added in {inline_expression(pairs)} : added if !contains({keys}, added.key)]"


def _generated_keys(loop: Json) -> str:
    """The keys of the `tag` blocks that a `dynamic` block makes."""
    items = f"[for key, value in {inline_expression(loop['for_each'])} : {{ key = key, value = value }}]"
    key = next((content.get("key") for content in objects(loop.get("content"))), None)
    return f"[for {bare(loop.get('iterator', 'tag'))} in {items} : {inline_expression(key)}]"
