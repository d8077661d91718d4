"""Looks for every public name of CDKTF's package (a folder) in ours (a module name), and prints a report."""

import ast
import gc
import inspect
import json
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import attrs


def parameters(function):
    return [argument.arg for argument in function.args.args[1:] + function.args.kwonlyargs]


def stub_parameters(path):
    """By class and method: the parameter names that editors offer."""
    classes = {}
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ClassDef):
            methods = classes[node.name] = {}
            for method in node.body:
                if isinstance(method, ast.FunctionDef):
                    methods.setdefault(method.name, set()).update(parameters(method))
        elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Name):
            alias = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            classes[alias.id] = classes[node.value.id]
    return classes


def missing_from_class(theirs, cls, stub, compared):
    fields = attrs.fields_dict(cls) if attrs.has(cls) else {}
    for member in (node for node in theirs.body if isinstance(node, ast.FunctionDef)):
        name = member.name
        if name.startswith("_") and name != "__init__":
            continue
        compared["members"] += 1
        decorators = {getattr(decorator, "attr", "") for decorator in member.decorator_list}
        found = inspect.getattr_static(cls, name, fields.get(name))
        if found is None:
            yield name
        elif "setter" in decorators:
            if not getattr(found, "fset", hasattr(found, "__set__")):
                yield f"{name} (setter)"
        elif wanted := parameters(member):
            compared["keywords"] += len(wanted)
            offered = stub.get(name) or inspect.signature(getattr(cls, name)).parameters
            yield from (f"{name}({keyword})" for keyword in wanted if keyword not in offered)


def main(oracle, package):
    gc.disable()
    compared, missing = Counter(), []
    for path in sorted(Path(oracle).glob("[!_]*/__init__.py")):
        compared["modules"] += 1
        module = import_module(f"{package}.{path.parent.name}")
        stubs = stub_parameters(Path(module.__file__).with_suffix(".pyi"))
        classes, _, _ = path.read_bytes().partition(b"\n__all__ = ")
        for theirs in (node for node in ast.parse(classes).body if isinstance(node, ast.ClassDef)):
            compared["classes"] += 1
            place = f"{path.parent.name}.{theirs.name}"
            if theirs.name in stubs and hasattr(module, theirs.name):
                names = missing_from_class(theirs, getattr(module, theirs.name), stubs[theirs.name], compared)
                missing += [f"{place}.{name}" for name in names]
            else:
                missing.append(place)
    print(json.dumps({"compared": compared, "missing": missing}))


if __name__ == "__main__":
    main(*sys.argv[1:])
