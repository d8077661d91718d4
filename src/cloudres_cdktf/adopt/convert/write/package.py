"""Writes the app as a package, with a module and a class for each source file.

The classes are no constructs, so every element keeps the stack as its scope, and its address. Terraform's
files may refer to each other in circles. So a class declares what it can, and gets a method for what has to
wait. A module imports only those that the stack starts before it, and takes anything else as a construct.
"""

from __future__ import annotations

import keyword
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.values import api
from cloudres_cdktf.adopt.convert.source.elements import needs_first
from cloudres_cdktf.adopt.convert.write import program
from cloudres_cdktf.adopt.printer import Printer
from cloudres_cdktf.adopt.writer import names_read, print_groups

STACK = "stack"
"""The first parameter of each class and method."""

_INIT = "__init__"


@attrs.frozen(eq=False)
class Part:
    """What one source file becomes."""

    file: str
    module: str
    variable: str

    @property
    def symbol(self) -> py.Symbol:
        name = py.class_name(self.module)
        return py.Symbol(f".{self.module}", f"{name}File" if keyword.iskeyword(name) else name)


@attrs.define(eq=False)
class StatementGroup:
    """The statements of one element."""

    statements: list[py.Statement]
    part: Part | None = None
    """None for what the stack declares itself."""
    position: int = 0
    """In the source."""


@attrs.frozen(eq=False)
class _Method:
    part: Part
    name: str
    groups: Sequence[StatementGroup]


def name_parts(files: Iterable[str], names: py.Names) -> dict[str, Part]:
    """This must come before any loop's parameter is named, since that would hide a part."""
    parts: dict[str, Part] = {}
    modules = set(keyword.kwlist)
    for file in files:
        module = py.identifier(Path(file).name.removesuffix(".json").rpartition(".")[0])
        while module in modules:
            module += "_"
        modules.add(module)
        parts[file] = Part(file, module, names.claim(module, f"{module}_tf"))
    return parts


class PackageWriter:
    def __init__(self, groups: Sequence[StatementGroup], names: py.Names) -> None:
        self._own = [group for group in groups if not group.part]
        self._makers = {s.target: (group, s) for group in groups for s in group.statements if s.target}
        self._reads = {
            group: sorted(names_read([group.statements]) & self._makers.keys()) for group in groups
        }
        self._methods = list(self._schedule([group for group in groups if group.part], names))
        self._parts = list(dict.fromkeys(method.part for method in self._methods))
        self._inputs = {method: self._inputs_of(method) for method in self._methods}
        self._shared = {name for inputs in self._inputs.values() for name in inputs}

    def files(self, stack: str, folder: Path) -> Iterator[tuple[str, str]]:
        """`folder` leads from the package's own to the configuration's."""
        name = program.stack_class_name(stack)
        printer = Printer([name])
        groups = [*(group.statements for group in self._own), [self._call(each) for each in self._methods]]
        yield "__init__.py", program.module_text(printer, program.stack_class(printer, groups, name, folder))
        printer = Printer()
        yield (
            "__main__.py",
            program.module_text(printer, program.main_block(printer, py.Symbol(".", name), stack)),
        )
        for part in self._parts:
            printer = Printer([part.symbol.name])
            summary = printer.expression(py.text(f"Converted from {Path(part.file).name}."))
            methods = [self._definition(printer, method) for method in self._methods if method.part is part]
            head = f'class {part.symbol.name}:\n    """{summary[1:-1]}"""'
            yield f"{part.module}.py", program.module_text(printer, head, *methods)

    def _needs(self, group: StatementGroup) -> Iterator[StatementGroup]:
        return (self._makers[name][0] for name in self._reads[group] if self._makers[name][0] is not group)

    def _schedule(self, groups: Sequence[StatementGroup], names: py.Names) -> Iterator[_Method]:
        """`groups` come after those that they need."""
        started: set[Part] = set()
        while groups:
            part, ready = self._next(groups)
            taken = self._in_source_order(ready)
            first = next((each.target for each in reversed(taken[0].statements) if each.target), "triggers")
            yield _Method(part, names.claim(f"add_{first}") if part in started else _INIT, taken)
            started.add(part)
            groups = [group for group in groups if group not in ready]

    def _in_source_order(self, groups: set[StatementGroup]) -> list[StatementGroup]:
        ordered = sorted(groups, key=lambda group: group.position)
        return list(needs_first(ordered, lambda group: filter(groups.__contains__, self._needs(group))))

    def _next(self, pending: Sequence[StatementGroup]) -> tuple[Part, set[StatementGroup]]:
        """A file that can be finished, or else the one that most others wait for, with what is ready."""
        remaining, ready = set(pending), dict[Part, set[StatementGroup]]()
        unfinished: set[Part] = set()
        for group in pending:
            assert group.part
            own = ready.setdefault(group.part, set())
            if all(other in own or other not in remaining for other in self._needs(group)):
                own.add(group)
            else:
                unfinished.add(group.part)
        waits = {
            (group.part, other.part)
            for group in pending
            for other in self._needs(group)
            if other.part and other.part is not group.part and other in ready.get(other.part, ())
        }
        awaited = Counter(part for _, part in waits)
        part = max(
            filter(ready.__getitem__, ready),
            key=lambda p: (p not in unfinished, p in unfinished and awaited[p]),
        )
        return part, ready[part]

    def _inputs_of(self, method: _Method) -> Mapping[str, Part | None]:
        """The variables that it reads and does not make, with the part that has each."""
        own = set(method.groups)
        read = (name for group in method.groups for name in self._reads[group])
        return {name: self._makers[name][0].part for name in read if self._makers[name][0] not in own}

    def _parameters(self, method: _Method) -> tuple[list[Part], list[str]]:
        """The parts that it takes whole, and the constructs that it takes one by one."""
        inputs = self._inputs[method]
        earlier = self._parts[: self._parts.index(method.part)]
        whole = [part for part in earlier if part in inputs.values()]
        return whole, [name for name, part in inputs.items() if part is not method.part and part not in whole]

    def _call(self, method: _Method) -> py.Statement:
        whole, single = self._parameters(method)
        keywords: dict[str, py.Code] = {part.variable: py.Name(part.variable) for part in whole}
        for name in single:
            part = self._inputs[method][name]
            keywords[name] = py.Dotted(py.Name(part.variable), name) if part else py.Name(name)
        if method.name == _INIT:
            return py.Statement(
                py.Call(method.part.symbol, [py.Name("self")], keywords), method.part.variable
            )
        return py.Statement(
            py.Call(py.Dotted(py.Name(method.part.variable), method.name), [py.Name("self")], keywords)
        )

    def _definition(self, printer: Printer, method: _Method) -> str:
        whole, single = self._parameters(method)
        types = {part.variable: part.symbol for part in whole} | {
            name: self._class_of(name) for name in single
        }
        keywords = [f"{name}: {printer.expression(type_)}" for name, type_ in types.items()]
        parameters = [
            "self",
            f"{STACK}: {printer.expression(api('TerraformStack'))}",
            *"*" * bool(types),
            *keywords,
        ]
        holders = {method.part: "self"} | {part: part.variable for part in whole}
        owners = {name: self._makers[name][0].part for name in self._shared}
        printer.spellings = {"self": STACK} | {
            name: f"{holders[part]}.{name}" for name, part in owners.items() if part in holders
        }
        body = print_groups(
            printer, [group.statements for group in method.groups], program.IN_METHOD, self._shared
        )
        return f"    def {method.name}({', '.join(parameters)}) -> None:\n{body}"

    def _class_of(self, name: str) -> py.Symbol:
        calls = (code for code in py.walk(self._makers[name][1].value) if isinstance(code, py.Call))
        constructor = next(calls).function
        constructor = constructor.target if isinstance(constructor, py.Dotted) else constructor
        assert isinstance(constructor, py.Symbol)
        return constructor
