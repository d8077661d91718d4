"""Loops that Terraform runs: `dynamic` blocks and `for` expressions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, overload

from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.expressions import typed
from cloudres_cdktf.expressions.capture import Problem, blaming, capture
from cloudres_cdktf.expressions.expressions import (
    Code,
    Expression,
    Foreign,
    Formula,
    call_template,
    keeper_of,
    uses_of,
)
from cloudres_cdktf.expressions.portable import BlockSource, encode
from cloudres_cdktf.expressions.references import Reference, Resolvable, Uncountable, type_of
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.hosts.core import SendableDynamic
from cloudres_cdktf.schema.model import DYNAMIC, NUMBER, STRING, Type

if TYPE_CHECKING:
    from cloudres_cdktf.expressions.collections import ListRef, MapRef
    from cloudres_cdktf.expressions.flexible import Ref
    from cloudres_cdktf.expressions.numbers import NumberRef
    from cloudres_cdktf.expressions.strings import StringRef
    from cloudres_cdktf.hosts.core import core

    Untyped = Sequence[Any] | Mapping[str, Any] | Ref | core.StringMap | core.NumberMap | core.AnyMap

Content = TypeVar("Content", covariant=True)
Result = TypeVar("Result")
Item = TypeVar("Item")
Element = TypeVar("Element", covariant=True)

_EACH = ("each.key", "each.value")
_CORE_FOR = ("key", "val")


class Loop:
    def __init__(self, source: Any, *, iterator: object = None, items: Any = None) -> None:
        self.source = source
        """A captured collection, as `for_each` takes it."""
        self.items = source if items is None else items
        """The same as a `for` expression takes it."""
        self.iterator = iterator
        """The TerraformIterator that it belongs to, whose variables also serve a resource's `for_each`."""
        self.key = _Variable(self, 0)
        self.value = _Variable(self, 1)


class _Variable(Expression):
    def __init__(self, loop: Loop, position: int) -> None:
        self.loop = loop
        self.position = position
        self.uses = frozenset([loop])
        self.keeper = keeper_of(loop.source)

    def render(self, renderer: Renderer) -> Code:
        open_loops = list(renderer.loops)
        names = renderer.loops.get(self.loop)
        inner = open_loops[open_loops.index(self.loop) + 1 :] if names else open_loops
        if names is None and self.loop.iterator is None:
            raise SynthError(
                "A variable of dynamic() or collect() is used outside the function that was given it."
            )
        names = names or (_CORE_FOR if renderer.in_for_expression else _EACH)
        if any(renderer.loops[loop] == names for loop in inner):
            raise SynthError(
                f"An inner loop hides {names[self.position]} of the iterator around it. "
                "Write the inner loop with dynamic(), and take TerraformIterator and Fn from cloudres_cdktf."
            )
        return Code(names[self.position], True)


class Comprehension(Expression):
    """A `for` expression. With `core_names`, the body is HCL that says `key` and `val` itself."""

    def __init__(
        self,
        loop: Loop,
        value: Any,
        key: Any = None,
        *,
        condition: Any = None,
        group: bool = False,
        core_names: bool = False,
    ) -> None:
        self.loop = loop
        self.value = value
        self.key = key
        self.condition = condition
        self.group = group
        self.core_names = core_names
        self._contain(loop.items, value, key, condition)
        self.uses -= {loop}

    def render(self, renderer: Renderer) -> Code:
        source = renderer.code(self.loop.items)
        numbered = ((f"key{number}", f"val{number}") for number in itertools.count(2))
        candidates = itertools.chain([] if renderer.in_for_expression else [_CORE_FOR], numbered)
        names = (
            _CORE_FOR if self.core_names else next(n for n in candidates if n not in renderer.loops.values())
        )
        with renderer.inside(self.loop, *names):
            head = f"for {names[0]}, {names[1]} in {source}:"
            tail = renderer.code(self.value) + (" ..." if self.group else "")
            tail += "" if self.condition is None else f" if {renderer.code(self.condition)}"
            if self.key is None:
                return Code(f"[ {head} {tail}]", True)
            return Code(f"{{ {head} {renderer.code(self.key)} => {tail} }}", True)


class _DynamicBlock(Expression):
    def __init__(self, loop: Loop, content: Any, block: str, labelled: bool) -> None:
        self.loop = loop
        self.content = content
        self.block = block
        self.labelled = labelled
        self.keeper = loop.key.keeper or keeper_of(content)

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        name = self._name(renderer)
        block = {"for_each": renderer.json(self.loop.source), "iterator": name}
        if self.labelled:
            block["labels"] = [f"${{{name}.key}}"]
        with renderer.inside(self.loop, f"{name}.key", f"{name}.value"):
            return {**block, "content": renderer.json(self.content)}

    def _name(self, renderer: Renderer) -> str:
        others = {use for use in uses_of(self.content) if isinstance(use, Loop) and use is not self.loop}
        hides_another = any(renderer.loops.get(loop, _EACH) == _EACH for loop in others)
        # CDKTF says `each`, which strings in the content may rely on.
        if self.loop.iterator is not None and not hides_another:
            return "each"
        taken = {key.partition(".")[0] for key, _ in renderer.loops.values()}
        names = (f"{self.block}_item{number or ''}" for number in itertools.count())
        return next(name for name in names if name not in taken)


@typed.entered
class Dynamic(BlockSource, Uncountable, Generic[Content]):
    """One block or value for each item of a collection."""

    _type = Type("list", DYNAMIC)

    def __init__(self, loop: Loop, content: Any) -> None:
        self._loop = loop
        self._content = content

    @staticmethod
    def _of_core(token: str, source: Any, content: Any) -> Dynamic[Any]:
        """What a stock iterator's `dynamic` holds. Its variables are always `each` in a block."""
        result: Dynamic[Any] = Dynamic(Loop(capture(source), iterator=token), content)
        result._expression = Foreign(token)
        return result

    @cached_property
    def _expression(self) -> Expression:  # type: ignore[override]
        with blaming("dynamic"):
            return Comprehension(self._loop, capture(self._content))

    def _dynamic_blocks(self, name: str, labelled: bool) -> list[Expression]:
        return [_DynamicBlock(self._loop, self._content, name, labelled)]

    @property
    def __jsii_type__(self) -> str:
        raise InputError(
            "Only cloudres bindings take dynamic(). For others, use TerraformIterator's dynamic()."
        )


class Series(BlockSource, Uncountable):
    """Fixed and dynamic blocks of one name, in order."""

    _type = Type("list", DYNAMIC)

    def __init__(self, parts: list[Any]) -> None:
        self._parts = parts
        lists = [part if isinstance(part, Dynamic) else [part] for part in parts]
        self._expression = Formula(call_template("concat", len(lists)), *lists)

    def _dynamic_blocks(self, name: str, labelled: bool) -> list[Expression]:
        # JSON cannot interleave the two kinds, so a fixed block becomes a loop of one.
        loops = (part if isinstance(part, Dynamic) else Dynamic(Loop([1]), part) for part in self._parts)
        return [block for loop in loops for block in loop._dynamic_blocks(name, labelled)]


class IteratorDynamic(SendableDynamic, Resolvable, Dynamic[Any]):
    """The result of `iterator.dynamic(...)`, which prebuilt providers take too."""

    def _iterator_and_content(self) -> tuple[Any, Any]:
        with blaming("dynamic"):
            return self._loop.iterator, encode(capture(self._content))


class Blocks(Protocol[Element]):
    """A generated `...List` or `...Map`."""

    def get(self, index: Any, /) -> Element: ...

    @property
    def internal_value(self) -> Any: ...


@overload
def dynamic(items: ListRef[Any, Item], content: Callable[[Item], Result]) -> Dynamic[Result]: ...
@overload
def dynamic(items: Blocks[Item], content: Callable[[Item], Result]) -> Dynamic[Result]: ...
@overload
def dynamic(items: Untyped, content: Callable[[Any], Result]) -> Dynamic[Result]: ...
def dynamic(items: Any, content: Callable[[Any], Any]) -> Dynamic[Any]:
    """One block, or one list item, for each value of a collection that Terraform knows.

    `content` is called once, with a reference to the current value.
    """
    return dynamic_items(items, lambda key, value: content(value))


@overload
def dynamic_items(
    items: MapRef[Any, Item], content: Callable[[StringRef, Item], Result]
) -> Dynamic[Result]: ...
@overload
def dynamic_items(
    items: ListRef[Any, Item], content: Callable[[NumberRef, Item], Result]
) -> Dynamic[Result]: ...
@overload
def dynamic_items(items: Untyped | Blocks[Any], content: Callable[[Any, Any], Result]) -> Dynamic[Result]: ...
def dynamic_items(items: Any, content: Callable[[Any, Any], Any]) -> Dynamic[Any]:
    """As `dynamic`, with each value's key or position too."""
    with blaming("dynamic"):
        loop, key, value = loop_over(items)
    return Dynamic(loop, content(key, value))


def loop_over(items: Any) -> tuple[Loop, Any, Any]:
    """A loop, with references to its current key and value."""
    source = capture(items)
    type_ = type_of(source)
    if source is None or type_.kind in ("string", "number", "bool"):
        raise Problem(f"expected a list or a map, got {type(items).__name__}.")
    loop = Loop(source)
    key_type = {"list": NUMBER, "map": STRING}.get(type_.kind, DYNAMIC)
    if isinstance(source, Reference):
        value = source._item(loop.value)
    else:
        value = typed.reference(type_.element or DYNAMIC, loop.value)
    return loop, typed.reference(key_type, loop.key), value
