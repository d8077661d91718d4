"""Compares a stub with the module that `bind` builds. As a script, it does so for whole packages."""

import ast
import gc
import importlib
import inspect
import pkgutil
import sys
from pathlib import Path

from cloudres_cdktf import App, TerraformStack, Token


def public(names):
    return {name for name in names if not name.startswith("_")}


def import_all(package):
    names = [module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__)]
    return [importlib.import_module(f"{package}.{name}") for name in names if name != "_rules"]


class Agreement:
    def __init__(self, module):
        self.module = module
        statements = ast.parse(Path(module.__file__).with_suffix(".pyi").read_bytes()).body
        self.classes = {node.name: node for node in statements if isinstance(node, ast.ClassDef)}
        self.assigned = {
            node.targets[0].id: node.value for node in statements if isinstance(node, ast.Assign)
        }
        self.visited = set()
        self.reference = Token.as_any("${var.anything}")

    def check(self, stack):
        assert public([*self.classes, *self.assigned]) == set(self.module.__all__)
        for name, value in self.assigned.items():
            if isinstance(value, ast.Name):
                assert getattr(self.module, name) is getattr(self.module, value.id), name
        element, config, *others = self.classes.values()
        self.check_struct(config)
        for node in others:
            if node.bases and ast.unparse(node.bases[0]) == "_t.Struct":
                self.check_struct(node)
        construct = getattr(self.module, element.name)
        self.check_members(construct(stack, self.module.__name__, **self.keywords(element)), element)

    def keywords(self, node):
        """Every keyword in the stub. None leaves one unset, but the runtime still has to know it."""
        constructor = next(each for each in node.body if getattr(each, "name", "") == "__init__")
        cls = getattr(self.module, node.name)
        required = [
            each for each in cls._binding.declaration.members(cls._schema_body) if each.field.required
        ]
        values = {each.name: self.least(each.field) for each in required}
        arguments = zip(constructor.args.kwonlyargs, constructor.args.kw_defaults, strict=True)
        assert {each.arg for each, default in arguments if default is None} == set(values), node.name
        return {each.arg: values.get(each.arg) for each in constructor.args.kwonlyargs}

    def least(self, field):
        if not field.block:
            return self.reference
        fields = field.type.innermost_body.fields.values()
        block = {each.name: self.least(each) for each in fields if each.required}
        return block if field.single else [block] * field.min_items

    def check_struct(self, node):
        keywords = self.keywords(node)
        declared = {each.target.id for each in node.body if isinstance(each, ast.AnnAssign)}
        assert declared == set(keywords), node.name
        struct = getattr(self.module, node.name)(**keywords)
        assert [name for name in declared if not hasattr(struct, name)] == [], node.name

    def check_members(self, instance, node):
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        built = public(vars(type(instance))) - {"TF_RESOURCE_TYPE", "functions"}
        assert public(each.name for each in methods) - {"import_from", "functions"} == built, node.name
        gives_inputs = ast.unparse(node.bases[0]) in ("_t.Provider", "_t.Module", "_t.Action")
        for method in methods:
            if "_b.property" in map(ast.unparse, method.decorator_list):
                value = getattr(instance, method.name)
                if not gives_inputs and not isinstance(method.returns, ast.BinOp):
                    self.check_value(value, ast.unparse(method.returns), f"{node.name}.{method.name}")
            elif method.name == "import_from":
                offered = [each.arg for each in method.args.args[1:] + method.args.kwonlyargs]
                assert offered == list(inspect.signature(instance.import_from).parameters)

    def check_value(self, value, hint, place):
        if hint.startswith("_t."):
            assert type(value).__name__ == hint.removeprefix("_t.").partition("[")[0], place
        elif hint != "_typing.Any":
            assert type(value) is getattr(self.module, hint), place
            if hint not in self.visited:
                self.visited.add(hint)
                self.check_helper(value, self.classes[hint])

    def check_helper(self, helper, node):
        base = node.bases[0]
        if base.value.attr == "ReferenceTo":
            self.check_members(helper, node)
        else:
            item = helper.get(0 if base.value.attr == "ListOf" else "key")
            self.check_value(item, base.slice.elts[0].id, node.name)


def check_modules(modules):
    stack = TerraformStack(App(), "main")
    for module in modules:
        Agreement(module).check(stack)


if __name__ == "__main__":
    gc.disable()
    package, step = sys.argv[1:]
    modules = import_all(package)
    for module in modules:
        assert module.__all__, module
    check_modules(modules[:: int(step)])
    print(len(modules))
