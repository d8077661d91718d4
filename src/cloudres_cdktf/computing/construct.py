"""`compute`, and what it puts into a stack: a data source, the files that it runs, and a local."""

# Each overload takes a function that may return None, and so they overlap.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from types import FunctionType
from typing import Any, overload

from cloudres_cdktf.computing import program
from cloudres_cdktf.computing.carrying import Luggage
from cloudres_cdktf.computing.shapes import shapes_of, terraform_type
from cloudres_cdktf.config.outdir import ASSETS
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.expressions import ListRef, MapRef, NumberRef, Ref, StringRef, derive, typed
from cloudres_cdktf.expressions.capture import Problem, blaming, capture_argument
from cloudres_cdktf.expressions.expressions import Formula, uses_of
from cloudres_cdktf.expressions.loops import Loop
from cloudres_cdktf.hosts.core import Construct
from cloudres_cdktf.schema.model import BOOL, STRING, Type
from cloudres_cdktf.tree.base.places import path_for
from cloudres_cdktf.tree.elements.assets.hashes import digest
from cloudres_cdktf.tree.elements.assets.writers import FileWriter
from cloudres_cdktf.tree.elements.named_values import TerraformLocal
from cloudres_cdktf.tree.elements.resources import TerraformDataSource

_ISSENSITIVE_SINCE = "1.8"
_PYTHON = "python" if sys.platform == "win32" else "python3"
# The provider's result is never sensitive. No characters of the arguments are, exactly when they are.
_RESULT = 'jsondecode(format("%s%s", {0}.result.value, substr({0}.query.arguments, 0, 0)))'


@overload
def compute(scope: Construct, id: str, function: Callable[..., bool | None], *arguments: Any) -> Ref: ...
@overload
def compute(scope: Construct, id: str, function: Callable[..., str | None], *arguments: Any) -> StringRef: ...
@overload
def compute(
    scope: Construct, id: str, function: Callable[..., float | None], *arguments: Any
) -> NumberRef: ...
@overload
def compute(
    scope: Construct, id: str, function: Callable[..., Sequence[str] | Set[str] | None], *arguments: Any
) -> ListRef[str, StringRef]: ...
@overload
def compute(
    scope: Construct, id: str, function: Callable[..., Mapping[str, str] | None], *arguments: Any
) -> MapRef[str, StringRef]: ...
@overload
def compute(scope: Construct, id: str, function: Callable[..., object], *arguments: Any) -> Any: ...
def compute(scope: Construct, id: str, function: Callable[..., object], *arguments: Any) -> Any:
    """A reference to `function(*arguments)`, which Terraform runs at each plan, once it knows the arguments.

    The function may use plain data, other plain functions and the standard library. The class of the
    reference follows its return annotation.

    The return annotation may be `str`, `int`, `float`, `bool`, or a `list`, `set` or `dict` of them, each
    with or without `| None`. Without one you get an `AnyRef`. Arguments arrive as JSON values, and a
    parameter that is annotated as a set or a tuple gets one. Plain data and compiled patterns from outside
    the function are shipped as they are at this call. A reference, a construct, a class or another package
    is an error that names the line.
    """
    where = path_for(compute, scope, id)
    with blaming(where):
        if not isinstance(function, FunctionType):
            raise Problem(f"expected a function made by `def` or `lambda`, got {type(function).__name__}.")
        argument_shapes, result_shape = shapes_of(function, len(arguments))
        parts = Luggage(function, Project.locate() or Path.cwd()).parts
        captured = capture_argument(list(arguments), f"{where}: arguments")
        if any(isinstance(use, Loop) for use in uses_of(captured)):
            raise Problem(
                "an argument is the item of a loop, and the function runs only once. "
                "Pass the whole collection, and loop in the function."
            )
    source = _Computation(scope, id, terraform_resource_type="external")
    files = _ShippedFunction(source, {"parts": parts, "arguments": argument_shapes, "result": result_shape})
    encoded = typed.reference(STRING, Formula("jsonencode({0})", captured))
    is_sensitive = typed.reference(BOOL, Formula("issensitive({0})", encoded, needs=_ISSENSITIVE_SINCE))
    # Isolated, so that neither the machine's packages nor its locale can change the result.
    source.add_override("program", [_PYTHON, "-I", "-S", "-X", "utf8", f"{files.folder}/program.py"])
    source.add_override("query", {"arguments": encoded, "sensitive": is_sensitive})
    type_ = terraform_type(result_shape)
    result = TerraformLocal(source, "result", derive(type_, _converted(_RESULT, type_), source))
    return typed.reference(type_, result._expression)


def _converted(code: str, type_: Type) -> str:
    """JSON gives tuples and objects. Only those of one simple type are sure to convert."""
    is_simple = (type_.element or type_).kind in ("string", "number", "bool")
    return f"to{type_.kind}({code})" if is_simple or type_.kind == "set" else code


class _Computation(TerraformDataSource):
    def _terraform_fragment(self) -> dict[str, Any]:
        required = {"required_providers": {"external": {"source": "hashicorp/external"}}}
        return {"terraform": required, **super()._terraform_fragment()}


class _ShippedFunction(FileWriter):
    def __init__(self, scope: _Computation, function: Mapping[str, Any]) -> None:
        super().__init__(scope, "function")
        self._files = {
            "program.py": Path(program.__file__).read_bytes(),
            "function.json": json.dumps(function, indent=2).encode(),
        }
        # With the hash, a plan that was saved cannot run a later version of the function.
        self.folder = f"{ASSETS}/compute/{digest(self._files.values())}"

    def _write_files(self, stack_folder: Path) -> None:
        (stack_folder / self.folder).mkdir(parents=True, exist_ok=True)
        for name, content in self._files.items():
            (stack_folder / self.folder / name).write_bytes(content)
