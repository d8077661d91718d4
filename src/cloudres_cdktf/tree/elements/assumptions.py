"""Has Terraform check each reference that the program took to be true, as in `name or "default"`."""

from __future__ import annotations

import json
import os
import re
import threading
import weakref
from collections import defaultdict
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.config.assumptions import OUTPUT_PREFIX, message_for
from cloudres_cdktf.config.blocks import blocks, objects
from cloudres_cdktf.expressions import truth
from cloudres_cdktf.expressions.expressions import Attribute, Code, Expression, Foreign, Formula, uses_of
from cloudres_cdktf.expressions.loops import Comprehension, Loop
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hcl_syntax.templates import escaped
from cloudres_cdktf.hosts import host
from cloudres_cdktf.tree.base.places import Place, place_of
from cloudres_cdktf.tree.base.sites import renderer_for
from cloudres_cdktf.tree.elements.outputs import TerraformOutput

# Where the value cannot be evaluated, Terraform says so where it is used, or does not use it.
_IS_TRUE = r"""try(!contains(["null", "false", "0", "\"\"", "[]", "{{}}"], jsonencode({0})), true)"""
_ALWAYS = "can(path.module)"
"""Terraform refuses a condition that refers to nothing."""
_INSIDE_A_RESOURCE = lazy_pattern(r"(?<![\w.-])(each|count|self)\.")
_NAME = lazy_pattern(r"[\w-]+")
_ADDRESS = lazy_pattern(r"\w\.[^\W\d]")
_this_thread = threading.local()


def note_stack(stack: Any) -> None:
    """This thread's newest stack checks the values that refer to no construct."""
    _this_thread.stack = weakref.ref(stack)


class _Truth(Formula):
    """The condition for a value, over every item of the loops that it is in."""

    def __init__(self, tested: Expression) -> None:
        condition = Formula(_IS_TRUE, tested)
        while loops := [use for use in condition.uses if isinstance(use, Loop)]:
            condition = Formula("try(alltrue({0}), true)", Comprehension(max(loops, key=_depth), condition))
        super().__init__("{0}", condition)
        self.tested = tested

    def render(self, renderer: Renderer) -> Code:
        code = super().render(renderer)
        if _INSIDE_A_RESOURCE.search(code):
            return Code(_ALWAYS)
        return code if any(map(host.is_construct, self.uses)) else Code(f"{_ALWAYS} && {code}")


def _depth(loop: Loop) -> int:
    return 1 + max((_depth(use) for use in uses_of(loop.items) if isinstance(use, Loop)), default=0)


class _Assumption(TerraformOutput):
    """The checks of one line. Terraform neither stores nor shows an output that is null."""

    def __init__(self, home: Place, file: str, line: int) -> None:
        super().__init__(home.stack, f"{OUTPUT_PREFIX}{len(home.record.assumptions) + 1}", value=None)
        path, project = Path(os.path.realpath(file)), os.path.realpath(host.start_folder())
        # The same on every machine.
        shown = path.relative_to(project).as_posix() if path.is_relative_to(project) else path.name
        self._source_lines = ((os.path.abspath(file), line),)
        self.message = escaped(message_for(shown, line))
        self.conditions: dict[object, _Truth] = {}

    def _own_attributes(self) -> Any:
        checks = [{"condition": each, "error_message": self.message} for each in self.conditions.values()]
        return {**super()._own_attributes(), "precondition": checks}


def _assume(tested: Expression, file: str, line: int) -> None:
    condition = _Truth(tested)
    if home := _home_of(condition):
        outputs = home.record.assumptions
        if (file, line) not in outputs:
            outputs[file, line] = _Assumption(home, file, line)
        same = (place_of(tested.element), tested.path) if isinstance(tested, Attribute) else tested
        outputs[file, line].conditions.setdefault(same, condition)


def _home_of(condition: _Truth) -> Place | None:
    """The stack that has the value, so that the check adds no link. Of several, the one made last."""
    owners = [host.origin(use.token) if isinstance(use, Foreign) else use for use in condition.uses]
    homes = {place_of(owner).home for owner in owners if host.is_construct(owner)}
    if len(homes) > 1:
        constructs = host.survey(place_of(next(filter(host.is_construct, owners))).app).constructs
        return [place for place in map(place_of, constructs) if place in homes][-1]
    newest = getattr(_this_thread, "stack", lambda: None)()
    return homes.pop() if homes else newest and place_of(newest)


def hold_back_users(home: Place, configuration: dict[str, Any]) -> None:
    """A value that is known only at apply is also checked by each resource that uses it, before it changes.

    They refer to it already, so this adds no dependency.
    """
    renderer = renderer_for(home.stack, may_link=False)
    by_name = defaultdict(list)
    for block in blocks(configuration, "resource"):
        text = json.dumps(block.body)
        for name in set(_NAME.findall(text)):
            by_name[name].append((block.body, text))
    for assumption in home.record.assumptions.values():
        for condition in assumption.conditions.values():
            if (code := _code_for_users(condition, renderer)) is None:
                continue
            written = json.dumps(code)[1:-1]
            whole = re.compile(rf"(?<![\w.-]){re.escape(written)}(?![\w-])")
            for body, text in min((by_name[name] for name in _NAME.findall(written)), key=len, default=()):
                if whole.search(text):
                    check = {
                        "condition": f"${{{_IS_TRUE.format(code)}}}",
                        "error_message": assumption.message,
                    }
                    lifecycle = objects(body.setdefault("lifecycle", {}))[0]
                    lifecycle["precondition"] = [*objects(lifecycle.get("precondition")), check]


def _code_for_users(condition: _Truth, renderer: Renderer) -> str | None:
    """None where the output's own check is enough, or a resource could not make it."""
    if any(isinstance(use, Loop) for use in condition.tested.uses):
        return None
    code = condition.tested.render(renderer)
    if inside := set(_INSIDE_A_RESOURCE.findall(code)):
        return code if inside == {"count"} else None
    is_known_early = all(getattr(use, "_address_prefix", None) == "var" for use in condition.uses)
    return code if _ADDRESS.search(code) and not is_known_early else None


truth.checkers.append(_assume)
