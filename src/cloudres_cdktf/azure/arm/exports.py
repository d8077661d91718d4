"""Decides which parts of Azure's response azapi keeps in state, and finds them there.

Azure leaves properties out or sends them as null, and Terraform would find that only at apply, after the
resource exists. So every reference falls back to null, or to an empty collection.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions.expressions import Code, Expression, Formula, member_of, step
from cloudres_cdktf.expressions.render import Renderer
from cloudres_cdktf.schema.model import Field
from cloudres_cdktf.tree.elements.repeats import Repeatable

_PLAIN_KEY = re.compile("[A-Za-z_][A-Za-z0-9_]*")
_EMPTY = {"list": "[]", "map": "{}", "object": "{}"}


def query_for(field: Field, above: tuple[str, ...] = ()) -> str:
    """The JMESPath that exports it."""
    keys = (key if _PLAIN_KEY.fullmatch(key) else json.dumps(key) for key in (*above, *field.keys))
    path, empty = ".".join(keys) or "@", _EMPTY.get(field.type.kind)
    return f"{path} || `{empty}`" if empty else path


def fixed_exports(fields: Iterable[Field]) -> dict[str, str]:
    return {field.name: query_for(field) for field in fields}


class Spot:
    """A place in a response. Evaluating its own `expression` may fail."""

    def __init__(self, expression: Expression, secret: bool = False) -> None:
        self.expression, self.secret = expression, secret

    def below(self, field: Field) -> Spot:
        expression = self.expression
        for key in field.keys:
            expression = member_of(expression, key)
        return Spot(expression, self.secret or field.sensitive)

    def read(self, kind: str, holds_secret: bool = False) -> Expression:
        expression = self._with_fallback(kind)
        return Formula("sensitive({0})", expression) if self.secret or holds_secret else expression

    def _with_fallback(self, kind: str) -> Expression:
        # `try` alone would pass a null through; looping over one fails, which reaches the fallback.
        if kind == "list":
            return Formula("try([for item in {0} : item], [])", self.expression)
        if kind in _EMPTY:
            return Formula("try({{ for name, item in {0} : name => item }}, {{}})", self.expression)
        return Formula("try({0}, null)", self.expression)


class _ExportedSpot(Spot):
    """Has an export of its own. The query has the fallback, so an export that is missing is an error."""

    def __init__(self, exports: Exports, output: Expression, fields: tuple[Field, ...]) -> None:
        self._exports, self._output, self._fields = exports, output, fields
        name = ".".join(field.name for field in fields)
        query = query_for(fields[-1], tuple(key for field in fields[:-1] for key in field.keys))
        expression = _ExportRead(member_of(output, name), lambda: exports.add(name, query))
        super().__init__(expression, any(field.sensitive for field in fields))

    def below(self, field: Field) -> Spot:
        return _ExportedSpot(self._exports, self._output, (*self._fields, field))

    def _with_fallback(self, kind: str) -> Expression:
        return self.expression


class _ExportRead(Formula):
    """It asks for its export when it is written, so an aspect that only probes a property exports nothing."""

    def __init__(self, expression: Expression, export: Callable[[], None]) -> None:
        super().__init__("{0}", expression)
        self._export = export

    def render(self, renderer: Renderer) -> Code:
        self._export()
        return super().render(renderer)


class Exports(Expression):
    """The queries for what the app reads of one element, beside those that its program set."""

    def __init__(self, element: Any, argument: str) -> None:
        self.keeper = element._tree_place.keeper
        self._place = f"{element._place()}: {argument}"
        self._queries: dict[str, str] = {}
        self._written: Any = {}
        self.given: Any = None

    def resolve(self, renderer: Renderer, bare: bool) -> Any:
        # Its readers may be rendered after it, so it goes on adding to the dict that it gave.
        self._written = {} if self.given is None else renderer.json(self.given)
        for name, query in self._queries.items():
            self.add(name, query)
        return self._written

    def add(self, name: str, query: str) -> None:
        self._queries[name] = query
        if type(self._written) is not dict or self._written.setdefault(name, query) != query:
            raise SynthError(
                f"{self._place}: the app reads `{name}`, which this would hide. "
                "Make it a dict of queries, under names that the typed outputs do not have."
            )


class Exporting(Repeatable):
    """An azapi element with typed outputs."""

    _exports_argument: ClassVar[str] = "response_export_values"
    _output_attribute: ClassVar[str] = "output"
    _exports: Exports | None = None
    """None where the constructor has set one map of all outputs."""

    def _export_on_demand(self) -> None:
        self._exports = Exports(self, self._exports_argument)

    def _locate(self, field: Field) -> Spot:
        # Only `output` itself may cross to another stack, since Terraform drops an output that is null.
        output = Formula("{0}", step(self._read_target(field.name), f".{self._output_attribute}"))
        if self._exports is None:
            return Spot(member_of(output, field.name), field.sensitive)
        return _ExportedSpot(self._exports, output, (field,))

    def _commented_body(self) -> dict[str, Any]:
        body = super()._commented_body()
        if self._exports is not None:
            self._exports.given = body.get(self._exports_argument)
            body[self._exports_argument] = self._exports
        return body
