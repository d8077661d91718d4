"""`TerraformProvider`, the base of generated providers, and their provider-defined functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from cloudres_cdktf.bindings.checks import check
from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.expressions import literal, typed
from cloudres_cdktf.expressions.capture import blaming, map_text
from cloudres_cdktf.expressions.expressions import Formula, call_template
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.schema.model import Function
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.overrides import merged
from cloudres_cdktf.tree.base.places import path_for
from cloudres_cdktf.tree.elements.configured import Configured
from cloudres_cdktf.tree.elements.imports import GeneratesImports
from cloudres_cdktf.tree.elements.settings import with_snake_keys

if TYPE_CHECKING:
    from inspect import Signature

_FUNCTIONS_SINCE = "1.8"


class TerraformProvider(TerraformElement, core.TerraformProvider, stands_for="TerraformProvider"):
    """The base of every provider's configuration. A stack needs one for each provider that it uses."""

    _chosen_alias: str | None = None

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        terraform_resource_type: str,
        terraform_generator_metadata: Any = None,
        terraform_provider_source: str | None = None,
    ) -> None:
        with blaming(lambda: path_for(self, scope, id)):
            meta.expect(terraform_resource_type, str, "a string as terraform_resource_type")
            generator = meta.generator_entries(terraform_generator_metadata)
        self._join_as(scope, id, terraform_resource_type, generator or {}, terraform_provider_source)

    def _join_as(
        self, scope: Construct, id: str, name: str, generator: Mapping[str, Any], source: str | None
    ) -> None:
        self._join_stack(scope, id, None)
        vars(self).update(
            _provided_type=name,
            _overrides_listed_as=name,
            _generator_entries=generator,
            _provider_source=source,
        )

    _provided_type: str
    _generator_entries: Mapping[str, Any]
    _provider_source: str | None

    @classmethod
    def is_terraform_provider(cls, x: Any) -> bool:
        """Whether `x` is a provider, ours or the core's."""
        return isinstance(x, core.TerraformProvider)

    @property
    def terraform_resource_type(self) -> str:
        return self._provided_type

    @property
    def terraform_generator_metadata(self) -> core.TerraformProviderGeneratorMetadata | None:
        return (
            core.TerraformProviderGeneratorMetadata(**self._generator_entries)
            if self._generator_entries
            else None
        )

    @property
    def terraform_provider_source(self) -> str | None:
        return self._provider_source

    @property
    def alias(self) -> str | None:
        return self._chosen_alias

    @alias.setter
    def alias(self, value: str | None) -> None:
        with blaming(self._place, "alias"):
            self._chosen_alias = None if value is None else meta.expect(value, str, "a string")

    @property
    def fqn(self) -> str:
        return self._provided_type if self.alias is None else f"{self._provided_type}.{self.alias}"

    @property
    def meta_attributes(self) -> Mapping[str, Any]:
        return {} if self.alias is None else {"alias": self.alias}

    def _element_identity(self) -> Identity:
        return Identity(f"provider.{self.fqn}", True, self._generator_entries.get("provider_name"))

    def _terraform_fragment(self) -> dict[str, Any]:
        name, generator = self._provided_type, self._generator_entries
        chosen = ", ".join(dict.fromkeys(self._tree_place.record.version_constraints.get(name, ())))
        version = chosen or generator.get("provider_version") or generator.get("provider_version_constraint")
        requirement = {"source": self._provider_source, "version": version}
        attributes = self._written_attributes()
        body = self._overridden(attributes if isinstance(self, Configured) else with_snake_keys(attributes))
        return {
            "terraform": {"required_providers": {name: {k: v for k, v in requirement.items() if v}}},
            "provider": {name: [merged(body, dict(self.meta_attributes), self._place())]},
        }


class Provider(Configured, GeneratesImports, TerraformProvider):
    _extra_keywords = ("alias", "version_constraint")

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        return meta.check_meta(
            extras, dict.fromkeys(extras, lambda value: meta.expect(value, str, "a string"))
        )

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        provider = self._binding.declaration.provider
        generator = {"provider_name": provider["name"], "provider_version": provider.get("constraint")}
        self._join_as(scope, id, provider["name"], generator, provider["source"])
        self._chosen_alias = extras.get("alias")
        self._version_constraint = constraint = extras.get("version_constraint")
        if constraint:
            self._tree_place.record.version_constraints.setdefault(provider["name"], []).append(constraint)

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

    def call(*args: Any, **keywords: Any) -> Any:
        arguments = []
        for position, value in enumerate(_signature(function).bind(*args, **keywords).args):
            parameter = (
                function.parameters[position] if position < len(function.parameters) else function.variadic
            )
            assert parameter is not None
            with blaming(qualified, parameter.name):
                arguments.append(map_text(check(binding, parameter.type, value), literal))
        formula = Formula(call_template(qualified, len(arguments)), *arguments, needs=_FUNCTIONS_SINCE)
        return typed.reference(function.returns, formula)

    return call


def _signature(function: Function) -> Signature:
    from inspect import Parameter, Signature  # Few apps call a provider's function.

    parameters = [Parameter(each.name, Parameter.POSITIONAL_OR_KEYWORD) for each in function.parameters]
    rest = [Parameter(function.variadic.name, Parameter.VAR_POSITIONAL)] if function.variadic else []
    return Signature([*parameters, *rest])
