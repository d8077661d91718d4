"""Terraform's `for` expressions, splats and `try`, with references that keep their types."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, overload

from cloudres_cdktf.common.patterns import lazy_pattern
from cloudres_cdktf.errors import InputError
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.calls import call
from cloudres_cdktf.expressions.capture import Problem, blaming, capture
from cloudres_cdktf.expressions.collections import ListRef, MapRef
from cloudres_cdktf.expressions.expressions import Code, Expression, Formula, Symbolic, uses_of
from cloudres_cdktf.expressions.loops import Comprehension, Loop, loop_over
from cloudres_cdktf.expressions.references import Reference, type_of
from cloudres_cdktf.schema.model import DYNAMIC, Type

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.loops import Untyped
    from cloudres_cdktf.expressions.numbers import NumberRef
    from cloudres_cdktf.expressions.render import Renderer
    from cloudres_cdktf.expressions.strings import StringRef

Result = TypeVar("Result")
Plain = TypeVar("Plain")
Item = TypeVar("Item")
Element = TypeVar("Element", covariant=True)

_ONE_STEP = lazy_pattern(r"\{0\}|\{0:p\}[.\[](?!.*\{0).*")


class Looped(Protocol[Element]):
    """A typed collection, or a construct that has instances."""

    def _item(self, expression: Expression, /) -> Element: ...


@overload
def for_list(
    items: Looped[Item], value: Callable[[Item], Result], *, where: Callable[[Item], Any] | None = None
) -> ListRef[Any, Result]: ...
@overload
def for_list(
    items: Looped[Item],
    value: Callable[[Any, Item], Result],
    *,
    where: Callable[[Any, Item], Any] | None = None,
) -> ListRef[Any, Result]: ...
@overload
def for_list(
    items: Untyped, value: Callable[..., Result], *, where: Callable[..., Any] | None = None
) -> ListRef[Any, Result]: ...
def for_list(items: Any, value: Callable[..., Any], *, where: Any = None) -> ListRef[Any, Any]:
    """`[for item in items : value if where]`. Each function takes the item, or its key and the item."""
    with blaming("for_list"):
        loop, result, condition = _evaluated(items, value, where)
        result = capture(result)
    return ListRef(Type("list", _plain_type(result)), Comprehension(loop, result, condition=condition))


@overload
def for_map(
    items: Looped[Item],
    entry: Callable[[Item], tuple[Any, Result]],
    *,
    where: Callable[[Item], Any] | None = None,
) -> MapRef[Any, Result]: ...
@overload
def for_map(
    items: Looped[Item],
    entry: Callable[[Any, Item], tuple[Any, Result]],
    *,
    where: Callable[[Any, Item], Any] | None = None,
) -> MapRef[Any, Result]: ...
@overload
def for_map(
    items: Untyped | Looped[Any],
    entry: Callable[..., tuple[Any, Any]],
    *,
    where: Callable[..., Any] | None = None,
    group: bool = False,
) -> MapRef[Any, Any]: ...
def for_map(
    items: Any, entry: Callable[..., Any], *, where: Any = None, group: bool = False
) -> MapRef[Any, Any]:
    """As `for_list`, where `entry` gives a key and a value. With `group`, a key has a list of its values."""
    with blaming("for_map"):
        loop, pair, condition = _evaluated(items, entry, where)
        if type(pair) is not tuple or len(pair) != 2 or pair[0] is None:
            raise Problem("the function must give a pair, as in `lambda item: (key, value)`.")
        key, value = map(capture, pair)
    element = Type("list", _plain_type(value)) if group else _plain_type(value)
    return MapRef(Type("map", element), Comprehension(loop, value, key, condition=condition, group=group))


def _evaluated(items: Any, body: Callable[..., Any], where: Any) -> tuple[Loop, Any, Any]:
    loop, key, item = loop_over(items)
    if not isinstance(items, Symbolic) and hasattr(items, "_item"):
        item = items._item(loop.value)

    def result_of(function: Callable[..., Any]) -> Any:
        import inspect  # Most apps do without its import time.

        parameters = inspect.signature(function).parameters.values()
        wants_key = sum(each.default is each.empty for each in parameters) == 2
        return function(key, item) if wants_key else function(item)

    result = result_of(body)
    if where is None:
        return loop, result, None
    condition = capture(result_of(where))
    if condition is None or type_of(condition).kind not in ("bool", "string", "dynamic"):
        raise Problem("expected a condition, such as Op.gt(item, 0).", "where")
    return loop, result, condition


class _Splat(Expression):
    def __init__(self, loop: Loop, path: Expression) -> None:
        self.loop = loop
        self.path = path
        self._contain(loop.source, path)
        self.uses -= {loop}

    def render(self, renderer: Renderer) -> Code:
        each = f"{renderer.code(self.loop.source):p}[*]"
        with renderer.inside(self.loop, each, each):
            # It is no operand, since a step that follows would apply to each item.
            return Code(self.path.render(renderer), False)


@overload
def splat(items: Looped[Item], path: Callable[[Item], Result]) -> ListRef[Any, Result]: ...
@overload
def splat(items: Any, path: Callable[[Any], Any] | None = None) -> ListRef[Any, Any]: ...
def splat(items: Any, path: Callable[[Any], Any] | None = None) -> ListRef[Any, Any]:
    """`items[*].path`. Null gives an empty list, and a value that is no list counts as a list of one."""
    with blaming("splat"):
        loop = Loop(capture(items))
        if (isinstance(items, Reference) and items._type.kind in ("list", "set", "tuple")) or (
            getattr(items, "count", None) is not None and hasattr(items, "_instance_view")
        ):
            item = items._item(loop.value)
        else:
            item = typed.reference(DYNAMIC, loop.value)
        result = path(item) if path else item
        if not (isinstance(result, Symbolic) and _is_path(result._expression, loop)):
            raise Problem("the function may only read attributes and keys. Use for_list for anything else.")
    return ListRef(Type("list", _plain_type(result)), _Splat(loop, result._expression))


def _is_path(expression: Any, loop: Loop) -> bool:
    if isinstance(expression, _Splat) and isinstance(expression.loop.source, Symbolic):
        if loop in expression.path.uses:
            return False
        expression = expression.loop.source._expression
    while type(expression) is Formula and _ONE_STEP.fullmatch(expression.template):
        target, *keys = expression.arguments
        if loop in uses_of(keys):
            return False
        expression = target._expression if isinstance(target, Symbolic) else target
    return expression is loop.value


@overload
def try_(value: StringRef, /, *fallbacks: str | None) -> StringRef: ...
@overload
def try_(value: NumberRef, /, *fallbacks: float | None) -> NumberRef: ...
@overload
def try_(value: ListRef[Plain, Item], /, *fallbacks: list[Any] | None) -> ListRef[Plain, Item]: ...
@overload
def try_(value: MapRef[Plain, Item], /, *fallbacks: Mapping[str, Any] | None) -> MapRef[Plain, Item]: ...
@overload
def try_(value: Any, /, *fallbacks: Any) -> Any: ...
def try_(value: Any, /, *fallbacks: Any) -> Any:
    """The first of these that Terraform can evaluate. A null counts as a value: Fn.coalesce skips those."""
    if not fallbacks:
        raise InputError("try_: give a fallback after the value, such as None.")
    expression = call("try", more=[value, *fallbacks])
    first, *others = expression.arguments
    type_ = _plain_type(first)
    return typed.reference(type_ if all(_suits(type_, other) for other in others) else DYNAMIC, expression)


def _suits(type_: Type, fallback: Any) -> bool:
    is_empty = type(fallback) in (list, dict) and not fallback
    return fallback is None or type_of(fallback) == (Type(type_.kind, DYNAMIC) if is_empty else type_)


def _plain_type(value: Any) -> Type:
    type_ = type_of(value)
    return DYNAMIC if type_.innermost_body else type_
