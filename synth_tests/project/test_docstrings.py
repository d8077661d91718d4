"""What an editor shows for the public API."""

import ast
import inspect
import sys
from pathlib import Path

import cloudres_cdktf
from synth_tests.support import signatures

PACKAGE = Path(cloudres_cdktf.__file__).parent


def is_handwritten(value):
    """Generated classes have their docstrings in stubs, and the stand-ins for the core's are the core's."""
    module = getattr(value, "__module__", None) or ""
    return (
        module.startswith(signatures.PACKAGE)
        and not module.startswith((f"{signatures.PACKAGE}.hosts", f"{signatures.PACKAGE}.azure"))
        and not Path(sys.modules[module].__file__).with_suffix(".pyi").exists()
    )


def methods(cls):
    for base in filter(is_handwritten, cls.__mro__):
        for name, member in vars(base).items():
            function = getattr(member, "__func__", member)
            # One under another name is shared by the operations that a reference refuses.
            if inspect.isfunction(function) and function.__name__ == name and name[0] != "_":
                yield f"{base.__name__}.{name}", function


def test_every_public_class_function_and_method_has_a_docstring():
    found = {name: signatures.find(name) for name in signatures.exported_names()}
    public = {
        name: value
        for name, value in found.items()
        if (inspect.isclass(value) or inspect.isfunction(value)) and is_handwritten(value)
    }
    for cls in list(filter(inspect.isclass, public.values())):
        public.update(methods(cls))
    assert {"Fn.zipmap", "S3Backend", "workflow.Plan", "Workspace.deploy"} <= public.keys()
    assert [name for name, value in public.items() if not value.__doc__] == []


def test_the_classes_of_handwritten_stubs_have_docstrings():
    for stub in ("__init__.pyi", "runtime/builtin.pyi"):
        classes = [
            node for node in ast.parse((PACKAGE / stub).read_bytes()).body if type(node) is ast.ClassDef
        ]
        assert [node.name for node in classes if node.name[0] != "_" and not ast.get_docstring(node)] == []
