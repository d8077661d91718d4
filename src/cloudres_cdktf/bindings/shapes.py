"""What the runtime knows of a generated module, worked out once and on first use."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from cloudres_cdktf.bindings.shortcuts import shortcut_for
from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.schema.declaration import Declaration, Helper, Member
from cloudres_cdktf.schema.model import Body, Type
from cloudres_cdktf.schema.rules import Rule, rules_for

_WORD_START = lazy_pattern(r"(?:[_-]+|(?<=\d))([A-Za-z]|(?<=[_-])\d)")
_UNTYPED_IN_CDKTF = {
    *("aws_quicksight_analysis", "aws_quicksight_dashboard", "aws_quicksight_template"),
    *("aws_wafv2_rule_group", "aws_wafv2_web_acl"),
}


class Shape:
    """The keys that one block or object takes."""

    def __init__(self, members: tuple[Member, ...]) -> None:
        self.members = members
        self.required = [member.field.name for member in members if member.field.required]
        self.keys: dict[str, Member] = {}
        # Later spellings win, so a derived name never hides a real one.
        for member in members:
            derived = (_camel(member.field.name), _camel(member.name.rstrip("_")), *member.spellings)
            self.keys.update(dict.fromkeys(derived, member))
        self.keys.update({member.field.name: member for member in members})
        self.keys.update({member.name: member for member in members})
        self.shortcuts = {member.name: (member.field.name, shortcut_for(member.field)) for member in members}
        self.by_field = {member.field.name: member for member in members}


class Binding:
    _reader = Declaration

    def __init__(
        self, literal: Mapping[str, Any], module: str, build: Callable[[Any, str], type] | None = None
    ) -> None:
        """`build` makes the class of a name. A binding that only checks values needs none."""
        self._build = build
        self.declaration = self._reader(literal)
        self.module = module
        self.was_untyped = self.declaration.kind == "module" or self.declaration.type in _UNTYPED_IN_CDKTF
        """CDKTF took any value here, so programs rely on Terraform's conversions, such as 80 to "80"."""
        self.root_type = Type("object", body=self.declaration.body)
        self.classes: dict[str, type] = {}
        self.shape: Callable[[Body], Shape] = cache(lambda body: Shape(self.declaration.members(body)))

    def struct_class(self, body: Body) -> Any:
        return self.named(self.declaration.struct_name(body))

    def helper_class(self, body: Body, nesting: tuple[str, ...]) -> Any:
        return self.named(self.declaration.helper_names[Helper(self.declaration.struct_name(body), nesting)])

    def named(self, name: str) -> type:
        if name not in self.classes:
            assert self._build is not None
            self.classes.setdefault(name, self._build(self, name))
        return self.classes[name]

    @cached_property
    def helpers(self) -> dict[str, Helper]:
        return {name: helper for helper, name in self.declaration.helper_names.items()}

    @cached_property
    def generator(self) -> Mapping[str, Any]:
        provider = self.declaration.provider
        return {"provider_name": provider["name"], "provider_version": provider.get("version")}

    @cached_property
    def rules(self) -> Sequence[Rule]:
        declaration = self.declaration
        return rules_for(declaration.provider.get("source", ""), declaration.kind, declaration.type)

    @cached_property
    def has_write_only(self) -> bool:
        declaration = self.declaration
        bodies = [declaration.body, *map(declaration.struct_body, declaration.struct_names)]
        return any(field.write_only for body in bodies for field in body.fields.values())


def _camel(name: str) -> str:
    return _WORD_START.sub(lambda match: match[1].upper(), name)
