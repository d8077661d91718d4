"""The base of every generated construct: its constructor, its stored values and their checks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

from cloudres_cdktf.bindings.checks import check_fields
from cloudres_cdktf.bindings.holders import BodyHolder
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.bindings.slots import Slot
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions.callers import source_lines, warn_deprecated
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.expressions import uses_of
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.expressions.iterators import refuse_other_iterators
from cloudres_cdktf.expressions.loops import Dynamic, Series
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.schema.model import Body
from cloudres_cdktf.schema.rules import Doubt, Rule, broken_rules
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import check_position, path_for
from cloudres_cdktf.tree.base.sites import renderer_for

WRITE_ONLY_SINCE = "1.11"


class Configured(BodyHolder, TerraformElement):
    _extra_keywords: ClassVar[tuple[str, ...]] = ()
    _acts_as_stock = False
    _edited = False

    def __init__(self, /, *args: Any, **keywords: Any) -> None:
        scope, id = args if len(args) == 2 else self._take_position(args, keywords)
        check_position(self, scope, id)
        binding, body = self._binding, self._schema_body
        # An attribute of the same name comes first.
        is_named = "logical_id" in keywords and "logical_id" not in body.fields
        logical_id = keywords.pop("logical_id") if is_named else None
        try:
            only_attributes = _attribute_keywords(binding, body, self._extra_keywords).issuperset(keywords)
            given = {} if only_attributes else self._take_extras(keywords)
            values = check_fields(binding, body, keywords)
            if extras := given and self._check_extras(given):
                refuse_other_iterators(values, extras)
        except Problem as problem:
            raise problem.at(path_for(self, scope, id)) from None
        if body.deprecated:
            warn_deprecated(binding.declaration.type)
        own = vars(self)
        own["_slot"], own["_reference_cache"] = Slot(binding.root_type, values, self), {}
        own["_source_lines"] = source_lines()  # From here, fewer frames of ours lie above.
        self._join_with(scope, id, extras)
        self._start_name(logical_id)
        self._note_write_only(values)

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        raise NotImplementedError

    def _take_position(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Construct, str]:
        if len(args) == 3:
            self._unpack_config(args[2], keywords)
        elif len(args) > 3:
            raise InputError(f"{type(self).__name__} takes a scope, an id, and then keywords.")
        position = list(args[:2])
        for name in ("scope", "id")[len(position) :]:
            member = self._binding.shape(self._schema_body).keys.get(name)
            position.append(keywords.pop(f"{name}_" if member and member.field.settable else name, None))
        return position[0], position[1]

    def _unpack_config(self, config: Any, keywords: dict[str, Any]) -> None:
        expected = self._binding.declaration.config_name
        if not isinstance(config, self._binding.named(expected)):
            raise InputError(
                f"{type(self).__name__}: expected {expected} or keywords, got {type(config).__name__}."
            )
        for name, value in vars(config).items():
            if value is not None:
                keywords.setdefault(name, value)

    def _take_extras(self, keywords: dict[str, Any]) -> dict[str, Any]:
        """It leaves the keywords of attributes, and refuses any that is neither."""
        extras = {name: keywords.pop(name, None) for name in self._extra_keywords}
        shape = self._binding.shape(self._schema_body)
        for name in keywords:
            if name not in shape.keys:
                known = [member.name for member in shape.members if member.field.settable]
                raise Problem(f"unknown keyword. {suggestion(name, [*known, *self._extra_keywords])}", name)
        return {name: value for name, value in extras.items() if value is not None}

    def _accept(self, value: Any) -> None:
        self._refuse_self_reference(value)
        refuse_other_iterators({"": value}, vars(self).get("_meta_arguments", {}))
        self._edited = True

    def _refuse_self_reference(self, value: Any) -> None:
        if self in uses_of(value):
            raise Problem(
                "a construct cannot refer to itself. To build on what was set, read the attribute's "
                "`_input` property."
            )

    def _checked_override(self, path: str, value: Any) -> Any:
        if not path.startswith(("provisioner", "connection")):
            self._refuse_self_reference(value)
        return super()._checked_override(path, value)

    def _note_write_only(self, values: Fields) -> None:
        if self._binding.has_write_only and _sets_write_only(values):
            self._tree_place.record.require(WRITE_ONLY_SINCE)

    def _own_attributes(self) -> Any:
        values = self._slot.read()
        if self._edited:
            with blaming(self._place):
                _require_complete(values)
            self._note_write_only(values)
        return values

    def _provider_rules(self) -> Sequence[Rule]:
        return self._binding.rules

    def _rule_problems(self) -> list[str]:
        """Under a stock App, which runs no policies."""
        from cloudres_cdktf.config.values.block_values import values_of

        body = renderer_for(self.cdktf_stack, may_link=False).json(self._overridden(self._slot.read()))
        problems = broken_rules(self._provider_rules(), values_of(body, self._schema_body))
        return [problem for problem in problems if not isinstance(problem, Doubt)]


@cache
def _attribute_keywords(binding: Binding, body: Body, extras: tuple[str, ...]) -> frozenset[str]:
    return frozenset(binding.shape(body).keys).difference(extras)


def _require_complete(value: Any) -> None:
    """Setting one field of a block that was not given makes the block, perhaps without what it requires."""
    if type(value) is list:
        for item in value:
            _require_complete(item)
    elif type(value) in (dict, Fields):
        for name, field in value.body.fields.items() if type(value) is Fields else ():
            if field.required and name not in value:
                raise Problem("a value is required, since another field of this block is set.", f".{name}")
        for name, item in value.items():
            try:
                _require_complete(item)
            except Problem as problem:
                raise problem.under(f".{name}") from None


def _sets_write_only(value: Any) -> bool:
    if isinstance(value, Dynamic | Series):
        return _sets_write_only(value._content if isinstance(value, Dynamic) else value._parts)
    if type(value) is Fields and any(value.body.fields[name].write_only for name in value):
        return True
    inner = value.values() if type(value) in (dict, Fields) else value if type(value) is list else ()
    return any(map(_sets_write_only, inner))
