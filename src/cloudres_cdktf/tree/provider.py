"""The base of generated providers, and their provider-defined functions."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from constructs import Construct

from cloudres_cdktf.bindings.checks import check
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions import literal, typed
from cloudres_cdktf.expressions.capture import blaming, map_text
from cloudres_cdktf.expressions.expressions import Formula, call_template
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import Function
from cloudres_cdktf.tree import meta
from cloudres_cdktf.tree.configured import Configured
from cloudres_cdktf.tree.imports import GeneratesImports

_FUNCTIONS_SINCE = "1.8"


class Provider(Configured, GeneratesImports, core.TerraformProvider, jsii_type="cloudres.Provider"):
    _extra_keywords = ("alias", "version_constraint")

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        return meta.check_meta(
            extras, dict.fromkeys(extras, lambda value: meta.expect(value, str, "a string"))
        )

    def _create_in_core(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        provider = self._binding.declaration.provider
        config = {
            "terraformResourceType": provider["name"],
            "terraformProviderSource": provider["source"],
            "terraformGeneratorMetadata": {
                "providerName": provider["name"],
                "providerVersion": provider.get("constraint"),
            },
        }
        self._register_described(scope, id, config, constraint=extras.get("version_constraint"))
        if "alias" in extras:
            self.alias = extras["alias"]

    @property
    def alias_input(self) -> str | None:
        return self.alias

    def reset_alias(self) -> None:
        self.alias = None


def functions_of(binding: Binding) -> SimpleNamespace:
    functions = binding.declaration.functions
    return SimpleNamespace(**{name: _caller(binding, function) for name, function in functions.items()})


def _caller(binding: Binding, function: Function) -> Callable[..., Any]:
    qualified = f"provider::{binding.declaration.provider['name']}::{function.name}"
    parameters = [
        inspect.Parameter(p.name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for p in function.parameters
    ]
    if function.variadic:
        parameters.append(inspect.Parameter(function.variadic.name, inspect.Parameter.VAR_POSITIONAL))
    signature = inspect.Signature(parameters)

    def call(*args: Any, **keywords: Any) -> Any:
        arguments = []
        for position, value in enumerate(signature.bind(*args, **keywords).args):
            parameter = (
                function.parameters[position] if position < len(function.parameters) else function.variadic
            )
            assert parameter is not None
            with blaming(qualified, parameter.name):
                arguments.append(map_text(check(binding, parameter.type, value), literal))
        formula = Formula(call_template(qualified, len(arguments)), *arguments, needs=_FUNCTIONS_SINCE)
        return typed.reference(function.returns, formula)

    return call
