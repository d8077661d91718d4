"""Rewrites a module so that each operation that could misread a placeholder shows its operands first.

`a == b` becomes `@operate("eq", a, b)()`. The inner call checks, and gives a callable with no frame of its
own, so the operation still happens in the program's frame. A test in line skips both for plain values.
"""

from __future__ import annotations

import ast
import copy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cloudres_cdktf.guard import MARK, operands

_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
    **{ast.In: "contains", ast.NotIn: "contains"},
    **{ast.Mod: "mod", ast.BitAnd: "__and__", ast.Sub: "__sub__"},
}
_HIDING = ("encode", "bytes", "bytearray", "write", "write_text")
_TEXT_METHODS = {name for name in vars(str) if not name.startswith("_")} - {"join", "maketrans"}
_LOOPING = {"list", "tuple", "set", "frozenset", "enumerate", "reversed", "zip", "iter"}
_LOGGING = {"debug", "info", "warning", "warn", "error", "exception", "critical"}
_READS_NAMES = {"locals", "globals", "vars", "dir"}
_NOT_RUN = ("annotation", "returns", "type_params", "pattern")
_PARTS = (ast.JoinedStr, ast.FormattedValue, ast.BinOp, ast.UnaryOp, ast.Slice, ast.keyword)
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)
_DEEPEST = 20_000


def rewrite(module: ast.Module, *, with_asserts: bool = True) -> ast.Module:
    with deep_trees():
        _Rewriter(module, with_asserts).visit(module)
        return ast.fix_missing_locations(module)


@contextmanager
def deep_trees() -> Iterator[None]:
    """Python compiles a long chain of `+` from source, but from a tree only with a higher limit."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class _NotPlainError(Exception):
    """No test of its names can show that the expression is harmless."""


class _Rewriter(ast.NodeTransformer):
    def __init__(self, module: ast.Module, with_asserts: bool) -> None:
        nodes = list(ast.walk(module))
        self._with_asserts = with_asserts
        self._imported = {name for node in nodes for name in _names_from_tried_modules(node)}
        self._may_name = not any(isinstance(node, ast.Name) and node.id in _READS_NAMES for node in nodes)
        self._has_temporaries = self._may_name
        self._temporaries = 0
        self._is_slow_way = False

    def generic_visit(self, node: ast.AST) -> Any:
        kept = {name: getattr(node, name) for name in _NOT_RUN if hasattr(node, name)}
        vars(node).update(dict.fromkeys(kept))
        super().generic_visit(node)
        vars(node).update(kept)
        return node

    def _leave(self, node: ast.AST) -> ast.AST:
        return node

    visit_Raise = visit_TypeAlias = visit_Constant = _leave

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.test = self.visit(node.test) if self._with_asserts else node.test
        return node

    @contextmanager
    def _temporaries_allowed(self, allowed: bool) -> Iterator[None]:
        earlier, self._has_temporaries = self._has_temporaries, allowed
        yield
        self._has_temporaries = earlier

    def visit_ClassDef(self, node: ast.AST) -> Any:
        with self._temporaries_allowed(False):
            return self.generic_visit(node)

    # Generators from one place would share a temporary, and may run in several threads.
    visit_GeneratorExp = visit_ClassDef

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Any:
        body, node.body = node.body, []
        self.generic_visit(node)
        with self._temporaries_allowed(self._may_name):
            node.body = [self.visit(statement) for statement in body]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        with self._temporaries_allowed(False):
            node.iter = _looped(self.visit(node.iter))
        node.ifs = [self.visit(condition) for condition in node.ifs]
        return node

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        node.iter = _looped(node.iter)
        return node

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        patterns = (part for case in node.cases for part in ast.walk(case.pattern))
        if values := [part.value for part in patterns if isinstance(part, ast.MatchValue)]:
            texts = tuple(value.value for value in values if isinstance(value, ast.Constant))
            node.subject = _helper("matched", node.subject, node.subject, _constant(texts))
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        self.generic_visit(node)
        spec = node.format_spec
        if isinstance(spec, ast.JoinedStr) and node.conversion == -1:
            if all(isinstance(part, ast.Constant) for part in spec.values):
                node.value = _helper("formatted", node.value, node.value, copy.deepcopy(spec))
            else:
                node.value, node.format_spec = _operation("format", node.value, node.value, spec), None
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        function = node.func
        if _is_message(function):
            return node
        if _name_of(function) in _LOOPING:
            self.generic_visit(node)
            node.args = [_looped(argument) for argument in node.args]
            return node
        return self._visit_operation(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        left, right = node.left, node.comparators[0]
        if isinstance(node.ops[0], ast.Is | ast.IsNot) and type(getattr(right, "value", None)) is bool:
            # The `is` stays in the bytecode, where policies look for it.
            self.generic_visit(node)
            node.left = _helper("flag", left, node.left)
            return node
        if isinstance(left, ast.Call) and _name_of(left.func) == "len" and getattr(right, "value", None) == 0:
            self.generic_visit(left)  # It asks only whether there is any text.
            node.comparators = [self.visit(each) for each in node.comparators]
            return node
        return self._visit_operation(node)

    def _visit_operation(self, node: ast.expr) -> Any:
        if not self._is_watched(node):
            return self.generic_visit(node)
        if self._is_slow_way or _hides_text(node):
            return _shown(self.generic_visit(node))
        tests: dict[tuple[str, str], ast.expr] = {}
        try:
            quick = self._plain(node, tests, is_whole=True)
        except _NotPlainError:
            return _shown(self.generic_visit(node))
        if not tests:
            return quick
        # The test that names a value comes first, so that it always runs.
        conditions = [
            _test(name, kind, value if isinstance(value, ast.Name) else self._named(name, value))
            for (name, kind), value in sorted(tests.items(), key=lambda test: isinstance(test[1], ast.Name))
        ]
        self._is_slow_way = True
        slow = self.visit(copy.deepcopy(quick))
        self._is_slow_way = False
        condition = conditions[0] if len(conditions) == 1 else ast.BoolOp(ast.And(), conditions)
        return ast.copy_location(ast.IfExp(condition, quick, slow), node)

    visit_Subscript = visit_BinOp = _visit_operation

    def _named(self, name: str, value: ast.expr) -> ast.expr:
        return ast.NamedExpr(ast.Name(name, ast.Store()), self.visit(value))

    def _is_watched(self, node: ast.expr) -> bool:
        match node:
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return False
            case ast.Compare(ops=[_], comparators=[right]):
                return not (_is_no_text(node.left) or _is_no_text(right))
            case ast.Subscript(ctx=ast.Load(), slice=ast.Constant(value=index)):
                return isinstance(index, int)
            case ast.Subscript(ctx=ast.Load()):
                return not isinstance(node.slice, ast.Tuple)
            case ast.BinOp(op=ast.Mod()):
                return not (_is_no_text(node.left) or _is_no_text(node.right))
            case ast.BinOp(op=ast.BitAnd() | ast.Sub()):
                return _is_set(node.left) or _is_set(node.right)
            case ast.Call(func=ast.Attribute(attr=name)) if name in _TEXT_METHODS or name in operands.METHODS:
                return True
            case ast.Call(func=function):
                while isinstance(function, ast.Attribute):
                    function = function.value
                return _name_of(function) in self._imported or _name_of(node.func) in operands.BUILTINS
        return False

    def _plain(
        self, node: Any, tests: dict[tuple[str, str], Any], kind: str = "scalar", *, is_whole: bool = False
    ) -> Any:
        """A copy that is harmless if the values that this adds to `tests` are plain."""
        if isinstance(node, ast.Constant):
            return node
        if isinstance(node, ast.Name):
            tests.setdefault((node.id, kind), node)
            return node
        kinds = {} if is_whole and _ignores_its_owner(node) else _kinds_of_operands(node, is_whole)
        if kinds is None:
            # One value may be worked out ahead of the names, if that cannot change them.
            keeps_order = not tests or (_is_path(node) and all(name[0] != "@" for name, _ in tests))
            if is_whole or isinstance(node, ast.Starred) or not (self._has_temporaries and keeps_order):
                raise _NotPlainError
            self._temporaries += 1
            tests[f"@{self._temporaries}", kind] = node
            return ast.copy_location(_load(str(self._temporaries)), node)

        def plain(part: Any) -> Any:
            return part if part is None else self._plain(part, tests, kinds.get(id(part), "scalar"))

        result: Any = copy.copy(node)
        for name, value in ast.iter_fields(node):
            if name == "func" and isinstance(value, ast.Attribute) and not _ignores_its_owner(node):
                result.func = ast.copy_location(
                    ast.Attribute(plain(value.value), value.attr, value.ctx), value
                )
            elif isinstance(value, list) and name != "ops":
                setattr(result, name, [plain(item) for item in value])
            elif isinstance(value, ast.expr) and name != "func":
                setattr(result, name, plain(value))
        return result


def _kinds_of_operands(node: ast.AST, is_whole: bool) -> dict[int, str] | None:
    """For what gives plain values from plain ones, the operands that may also be collections."""
    match node:
        case ast.Call(func=ast.Name(id="len"), args=[sized]):
            return {id(sized): "sized"}
        case ast.Call(func=ast.Name(id="int" | "float" | "min" | "max")):
            return {}
        case ast.Call(func=ast.Attribute(attr=name)) if name in _TEXT_METHODS and not _hides_text(node):
            return {}
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[table]):
            return {id(table): "table"}
        case ast.Compare(ops=[operator]) if type(operator) in _OPERATORS:
            return {}
        case ast.Subscript() if is_whole:
            return {id(node.value): "sized"}
        case ast.Subscript():
            is_text = isinstance(node.slice, ast.Slice) or isinstance(node.value, ast.Call)
            return {} if is_text and _kinds_of_operands(node.value, False) is not None else None
    return {} if isinstance(node, (*_PARTS, *_DISPLAYS)) else None


def _hides_text(node: ast.AST) -> bool:
    """Such a call is always shown, since a reference's repr has no mark for the quick test to find."""
    return isinstance(node, ast.Call) and getattr(node.func, "attr", _name_of(node.func)) in _HIDING


def _ignores_its_owner(node: ast.AST) -> bool:
    """Whether only the arguments of a call matter, as in `re.sub(...)` and `self.table.get(...)`."""
    if not (isinstance(node, ast.Call) and _is_path(node.func)) or _name_of(node.func) == "len":
        return False
    name = getattr(node.func, "attr", None)
    is_of_module = isinstance(node.func, ast.Attribute) and _name_of(node.func.value) == "re"
    return is_of_module or (name not in _TEXT_METHODS and name not in operands.COLLECTION_METHODS)


def _is_path(node: ast.AST) -> bool:
    while isinstance(node, ast.Attribute) or (
        isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)
    ):
        node = node.value
    return isinstance(node, ast.Name)


def _test(name: str, kind: str, first_use: ast.expr) -> ast.expr:
    """`type(x) is str and MARK not in x or type(x) in KIND`"""
    again = ast.Name(name, ast.Load())
    is_table = kind == "table"
    text_use, quiet_use = (again, first_use) if is_table else (first_use, again)
    is_text = ast.Compare(ast.Call(_load("type"), [text_use], []), [ast.Is()], [_load("str")])
    is_unmarked = ast.Compare(_constant(MARK), [ast.NotIn()], [again])
    is_quiet = ast.Compare(ast.Call(_load("type"), [quiet_use], []), [ast.In()], [_load(kind)])
    is_plain_text = ast.BoolOp(ast.And(), [is_text, is_unmarked])
    if is_table:
        return ast.BoolOp(ast.Or(), [is_quiet, is_plain_text, ast.Call(_load("is_plain_list"), [again], [])])
    return ast.BoolOp(ast.Or(), [is_plain_text, is_quiet])


def _shown(node: Any) -> ast.expr:
    if isinstance(node, ast.Compare):
        kind = type(node.ops[0])
        result = _operation(_OPERATORS[kind], node, node.left, node.comparators[0])
        return ast.copy_location(ast.UnaryOp(ast.Not(), result), node) if kind is ast.NotIn else result
    if isinstance(node, ast.BinOp):
        return _operation(_OPERATORS[type(node.op)], node, node.left, node.right)
    if isinstance(node, ast.Subscript):
        index = node.slice
        if isinstance(index, ast.Slice):
            bounds = [bound or _constant(None) for bound in (index.lower, index.upper, index.step)]
            index = ast.Call(_load("slice"), bounds, [])
        return _operation("getitem", node, node.value, index)
    place = copy.copy(node)
    if isinstance(method := node.func, ast.Attribute) and method.end_lineno != node.lineno:
        # As Python does, blame the line of the method in a chain.
        place.lineno, place.col_offset = (
            method.end_lineno,
            max((method.end_col_offset or 0) - len(method.attr), 0),
        )
    shown = _helper("call", place, node.func, *node.args)
    shown.keywords = node.keywords
    return ast.copy_location(ast.Call(shown, [], []), place)


def _operation(name: str, place: ast.AST, left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_helper("operate", place, _constant(name), left, right), [], []), place)


def _looped(items: ast.expr) -> ast.expr:
    may_be_text = not isinstance(
        items, (*_DISPLAYS, ast.Starred, ast.Constant, ast.GeneratorExp, ast.ListComp)
    )
    return _helper("looped", items, items) if may_be_text else items


def _helper(name: str, place: ast.AST, *arguments: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(_load(name), list(arguments), []), place)


def _load(name: str) -> ast.Name:
    return ast.Name(f"@{name}", ast.Load())


def _constant(value: Any) -> ast.Constant:
    return ast.Constant(value)


def _name_of(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) else None


def _is_message(function: ast.expr) -> bool:
    """What is only printed or logged changes no value."""
    if isinstance(function, ast.Attribute):
        return function.attr in _LOGGING and "log" in ast.unparse(function.value).lower()
    return _name_of(function) == "print"


def _is_set(node: ast.expr) -> bool:
    return isinstance(node, ast.Set | ast.SetComp) or (
        isinstance(node, ast.Call) and _name_of(node.func) == "set"
    )


def _is_no_text(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return _name_of(node.func) in ("len", "type")
    return isinstance(node, ast.Constant) and not isinstance(node.value, str)


def _names_from_tried_modules(node: ast.AST) -> Iterator[str]:
    for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
        module = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
        if module.partition(".")[0] in operands.MODULES and not getattr(node, "level", 0):
            yield alias.asname or alias.name.partition(".")[0]
