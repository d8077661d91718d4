"""The text around the statements: the stack's class, and the lines that synthesize it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.convert.expressions.values import api
from cloudres_cdktf.adopt.convert.write.settings import FOLDER
from cloudres_cdktf.adopt.printer import Printer
from cloudres_cdktf.adopt.writer import names_read, print_groups

Groups = Sequence[Sequence[py.Statement]]

IN_METHOD = " " * 8

_STACK = """\
class {name}({base}):
    def __init__(self, scope: {construct}, id: str) -> None:
        super().__init__(scope, id)

{body}
"""
_MAIN = """\
if __name__ == "__main__":
    app = {app}()
    {name}(app, {stack})
    app.synth()
"""


def stack_class_name(stack: str) -> str:
    name = py.class_name(stack).removesuffix("Stack") + "Stack"
    return "ConvertedStack" if name in ("Stack", "TerraformStack") else name


def one_file(groups: Groups, stack: str, folder: Path) -> str:
    """`folder` leads from the file's own to the configuration's."""
    name = stack_class_name(stack)
    printer = Printer([name])
    main = main_block(printer, py.Name(name), stack)
    return module_text(printer, stack_class(printer, groups, name, folder), main)


def module_text(printer: Printer, *definitions: str) -> str:
    return "\n\n".join(["\n".join(printer.imports()), *definitions])


def main_block(printer: Printer, stack_class: py.Code, stack: str) -> str:
    parts = {"app": api("App"), "name": stack_class, "stack": py.text(stack)}
    return _MAIN.format(**{key: printer.expression(code) for key, code in parts.items()})


def stack_class(printer: Printer, groups: Groups, name: str, folder: Path) -> str:
    base, construct = printer.expression(api("TerraformStack")), printer.expression(api("Construct"))
    constant = printer.statement(_folder_constant(folder)) if FOLDER.name in names_read(groups) else ""
    body = print_groups(printer, groups, IN_METHOD)
    return f"{constant}\n\n\n" + _STACK.format(name=name, base=base, construct=construct, body=body)


def _folder_constant(folder: Path) -> py.Statement:
    here: py.Code = py.Call(py.Symbol("pathlib", "Path"), [py.Name("__file__")])
    here = py.Dotted(py.Call(py.Dotted(here, "resolve")), "parent")
    for _ in range(folder.parts.count("..")):
        here = py.Dotted(here, "parent")
    if below := "/".join(part for part in folder.parts if part != ".."):
        here = py.Infix("/", [here, py.text(below)])
    return py.Statement(here, FOLDER.name)
