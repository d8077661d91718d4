"""The construct tree without Node: `Construct` and its `node`, as the `constructs` library has them."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.hosts.reports import node_id

_LARGEST_INDEX = 2**32 - 2


class ConstructOrder(enum.Enum):
    PREORDER = "PREORDER"
    POSTORDER = "POSTORDER"


class MetadataEntry(NamedTuple):
    type: str
    data: Any
    trace: Sequence[str] | None = None


def _copied(value: Any) -> Any:
    """As a value comes back from Node, so that `f"{size}"` of a context's 2.0 is "2" on every core."""
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items() if item is not None}
    if type(value) is list:
        return [_copied(item) for item in value]
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 1e21 else value


class ConstructNode:
    PATH_SEP = "/"

    # Most nodes have none of these, and share the empty ones.
    _context: dict[str, Any] = {}  # noqa: RUF012
    _children: dict[str, Construct] = {}  # noqa: RUF012
    _dependencies: dict[int, Construct] = {}  # noqa: RUF012
    _entries: tuple[MetadataEntry, ...] = ()
    _checks: tuple[Any, ...] = ()
    _aspects: tuple[Any, ...] = ()
    _default_child: Construct | None = None
    _is_locked = False

    def __init__(self, host: Construct, scope: Construct | None, id: str) -> None:
        self._host = host
        self.scope = scope
        self.id = node_id(id)
        if scope is not None:
            scope.node._adopt(host, self.id)

    @staticmethod
    def of(construct: Construct) -> ConstructNode:
        return construct.node

    @property
    def path(self) -> str:
        return "/".join(filter(None, [scope.node.id for scope in self.scopes]))

    @property
    def scopes(self) -> list[Construct]:
        return [node._host for node in self._upwards()][::-1]

    @property
    def root(self) -> Construct:
        return self.scopes[0]

    @property
    def addr(self) -> str:
        import hashlib  # It loads OpenSSL, which a small app does without.

        ids = "".join(f"{scope.node.id}\n" for scope in self.scopes if scope.node.id != "Default")
        return "c8" + hashlib.sha1(ids.encode(), usedforsecurity=False).hexdigest()

    @property
    def children(self) -> list[Construct]:
        # The real core keeps children in a JavaScript object, which lists whole numbers first.
        numbered = sorted(filter(_is_index, filter(str.isdigit, self._children)), key=int)
        ordered = {id: self._children[id] for id in numbered} | self._children if numbered else self._children
        return list(ordered.values())

    @property
    def default_child(self) -> Construct | None:
        if self._default_child is not None:
            return self._default_child
        found = [self._children[id] for id in ("Default", "Resource") if id in self._children]
        if len(found) > 1:
            raise SynthError(f'{self.path} has a child "Default" and a child "Resource". Set default_child.')
        return found[0] if found else None

    @default_child.setter
    def default_child(self, child: Construct | None) -> None:
        self._default_child = child

    def try_find_child(self, id: str) -> Construct | None:
        return self._children.get(node_id(id))

    def find_child(self, id: str) -> Construct:
        if (child := self.try_find_child(id)) is None:
            raise SynthError(f"No child with id: '{id}'")
        return child

    def try_remove_child(self, child_name: str) -> bool:
        return self._children.pop(child_name, None) is not None

    def find_all(self, order: ConstructOrder | None = None) -> list[Construct]:
        children_first = order is ConstructOrder.POSTORDER
        found, waiting = [], [self._host]
        while waiting:
            found.append(construct := waiting.pop())
            if construct.node._children:
                children = construct.node.children
                waiting += children if children_first else children[::-1]
        return found[::-1] if children_first else found

    def set_context(self, key: str, value: Any) -> None:
        if self._children:
            raise SynthError(f"Cannot set context after children have been added: {','.join(self._children)}")
        self._context = {**self._context, key: _copied(value)}

    def try_get_context(self, key: str) -> Any:
        given = (node._context[key] for node in self._upwards() if node._context.get(key) is not None)
        return _copied(next(given, None))

    def get_context(self, key: str) -> Any:
        if (value := self.try_get_context(key)) is None:
            raise SynthError(f"No context value present for {key} key")
        return value

    def get_all_context(self, defaults: dict[str, Any] | None = None) -> dict[str, Any]:
        layers = [defaults or {}, *(scope.node._context for scope in self.scopes)]
        return {key: _copied(value) for layer in layers for key, value in layer.items() if value is not None}

    @property
    def metadata(self) -> list[MetadataEntry]:
        return list(self._entries)

    def add_metadata(
        self,
        type: str,
        data: Any,
        *,
        stack_trace: bool | None = None,
        stack_trace_override: Sequence[str] | None = None,
        trace_from_function: Any = None,
    ) -> None:
        if data is not None:
            self._entries += (MetadataEntry(type, data, stack_trace_override or None),)

    @property
    def dependencies(self) -> list[Construct]:
        return list(self._dependencies.values())

    def add_dependency(self, *deps: Construct) -> None:
        for dependency in deps:
            if not isinstance(dependency, Construct):
                raise InputError(
                    f"{self.path}: expected a construct to depend on, got {type(dependency).__name__}."
                )
            vars(self).setdefault("_dependencies", {})[id(dependency)] = dependency

    def remove_dependency(self, *deps: Construct) -> None:
        for dependency in deps:
            self._dependencies.pop(id(dependency), None)

    def add_validation(self, validation: Any) -> None:
        if not callable(getattr(validation, "validate", None)):
            raise InputError(f"{self.path}: a validation is an object with a validate() method.")
        self._checks += (validation,)

    def validate(self) -> list[str]:
        return [problem for check in self._checks for problem in check.validate()]

    @property
    def locked(self) -> bool:
        node: ConstructNode | None = self
        while node is not None and not node._is_locked:
            node = None if node.scope is None else node.scope.node
        return node is not None

    def lock(self) -> None:
        self._is_locked = True

    def with_(self, *mixins: Any) -> Construct:
        constructs = self.find_all()
        for mixin in mixins:
            for construct in filter(mixin.supports, constructs):
                mixin.apply_to(construct)
        return self._host

    def _upwards(self) -> Iterator[ConstructNode]:
        node = self
        yield node
        while node.scope is not None:
            yield (node := node.scope.node)

    def _adopt(self, child: Construct, id: str) -> None:
        if not id:
            raise SynthError("Only root constructs may have an empty ID")
        if self.locked:
            raise SynthError(f'Cannot add children to "{self.path}", which is locked.')
        if id in self._children:
            here = f"{type(self._host).__name__}{f' [{self.id}]' if self.id else ''}"
            raise SynthError(f"There is already a Construct with name '{id}' in {here}")
        self._children = self._children or {}
        self._children[id] = child


class Construct:
    node: ConstructNode

    def __init__(self, scope: Construct, id: str) -> None:
        if not (isinstance(scope, Construct) and isinstance(id, str)):
            raise InputError(
                f"{type(self).__name__}: expected a scope and a string id, got {type(scope).__name__} and "
                f"{type(id).__name__}."
            )
        self.node = ConstructNode(self, scope, id)

    @classmethod
    def is_construct(cls, x: Any) -> bool:
        return isinstance(x, Construct)

    def to_string(self) -> str:
        return self.node.path or "<root>"

    def with_(self, *mixins: Any) -> Construct:
        return self.node.with_(*mixins)


def _is_index(digits: str) -> bool:
    return (
        digits.isascii()
        and len(digits) <= 10
        and digits == str(int(digits))
        and int(digits) <= _LARGEST_INDEX
    )
