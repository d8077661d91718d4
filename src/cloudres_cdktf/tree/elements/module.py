"""Calls to Terraform modules: `TerraformModule`, the untyped `TerraformHclModule`, and generated ones."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import ListRef, NumberRef, Ref, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, copy_list, is_sequence
from cloudres_cdktf.expressions.expressions import Expression, member_of, uses_of
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, Type
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.places import path_for
from cloudres_cdktf.tree.elements.configured import Configured
from cloudres_cdktf.tree.elements.repeats import Repeatable

_META_KEYS = {"source", "version", "providers", "for_each", "depends_on"}
_SKIP_ASSET = "skip_asset_creation_from_local_modules"

PassedProvider = Union[core.TerraformProvider, "core.TerraformModuleProvider", Mapping[str, Any]]


def _check_provider_entry(entry: Any) -> Any:
    if isinstance(entry, Mapping):
        entry = core.TerraformModuleProvider(
            **{"module_alias" if key == "moduleAlias" else str(key): item for key, item in entry.items()}
        )
    meta.check_provider(entry.provider if isinstance(entry, core.TerraformModuleProvider) else entry)
    return entry


def _check_providers(value: Any) -> list[Any]:
    if not is_sequence(value):
        raise Problem(f"expected a list, got {type(value).__name__}.")
    return copy_list(value, _check_provider_entry)


_CHECKS = {
    "providers": _check_providers,
    "source": lambda value: meta.expect(value, str, "a string"),
    _SKIP_ASSET: lambda value: meta.expect(value, bool, "a bool"),
}


class TerraformModule(Repeatable, core.TerraformModule, stands_for="TerraformModule"):
    """The base of every call of a Terraform module."""

    _module_providers: Mapping[str, Any] = {}

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        source: str,
        version: str | None = None,
        count: Any = None,
        depends_on: Sequence[core.ITerraformDependable | str] | None = None,
        for_each: core.ITerraformIterator | None = None,
        providers: Sequence[PassedProvider] | None = None,
        skip_asset_creation_from_local_modules: bool | None = None,
    ) -> None:
        given = {"count": count, "depends_on": depends_on, "for_each": for_each, "providers": providers}
        given[_SKIP_ASSET] = skip_asset_creation_from_local_modules
        with blaming(lambda: path_for(self, scope, id)):
            meta.expect(source, str | Ref, "a string as the source")
            extras = meta.check_meta(
                {name: value for name, value in given.items() if value is not None}, _CHECKS
            )
        self._call_module(scope, id, source, version, extras, Path.cwd())

    def _call_module(
        self, scope: Construct, id: str, source: str, version: str | None, extras: dict[str, Any], near: Path
    ) -> None:
        """A local source is relative to the cdktf.json at or above `near`."""
        self._join_stack(scope, id, "module")
        self._skips_asset: bool | None = extras.pop(_SKIP_ASSET, None)
        if not self._skips_asset and is_known(source) and source.startswith(("./", "../")):
            # Most apps have no local module, and need none of what this loads.
            from cloudres_cdktf.tree.elements.assets.constructs import local_module_source

            source = local_module_source(self, source, Project.locate(near) or Path.cwd())
        self._module_source, self._module_version = (
            source,
            None if type(version) is str and not version else version,
        )
        self._overrides_listed_as = f"module.{source}"
        for provider in extras.pop("providers", ()):
            self.add_provider(provider)
        self._start_meta(extras)

    @property
    def source(self) -> str:
        return self._module_source

    @property
    def version(self) -> str | None:
        return self._module_version

    @property
    def skip_asset_creation_from_local_modules(self) -> bool | None:
        return self._skips_asset

    @property
    def providers(self) -> list[Any] | None:
        return list(self._module_providers.values()) or None

    def add_provider(self, provider: PassedProvider) -> None:
        """Passes a provider on to the module."""
        with blaming(self._place, "providers"):
            entry = _check_provider_entry(provider)
        name = _provider_of(entry).terraform_resource_type
        name += f".{entry.module_alias}" if isinstance(entry, core.TerraformModuleProvider) else ""
        if name in self._module_providers:
            raise SynthError(
                f"{self._place()}: two providers are passed as {name}. Give each its own module_alias."
            )
        self._module_providers = {**self._module_providers, name: entry}

    def get_string(self, output: str) -> Any:
        """A reference to one of the module's outputs, as a string."""
        return TextRef(DYNAMIC, self._untyped(output))

    def interpolation_for_output(self, module_output: str) -> Ref:
        """A reference of any type to one of the module's outputs."""
        return Ref(DYNAMIC, self._untyped(module_output))

    def _output_expression(self, name: str) -> Expression:
        return member_of(self._read_target(name), name)

    def _meta_body(self) -> dict[str, Any]:
        body = {"source": capture(self._module_source), **super()._meta_body()}
        if self._module_version is not None:
            body["version"] = capture(self._module_version)
        if self._module_providers:
            body["providers"] = {
                name: _provider_of(entry).fqn for name, entry in self._module_providers.items()
            }
        return body

    def _terraform_fragment(self) -> dict[str, Any]:
        if host.children(self):
            raise SynthError(
                f"{self._place()}: a module cannot be the scope of other constructs. Put them beside it."
            )
        return {"module": {self._fix_name(): self._commented_body()}}


def _provider_of(entry: Any) -> Any:
    return entry.provider if isinstance(entry, core.TerraformModuleProvider) else entry


class Module(Configured, TerraformModule):
    _extra_keywords = ("count", "depends_on", "for_each", "providers", _SKIP_ASSET, "source")

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        return meta.check_meta(extras, _CHECKS)

    def _join_with(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        module = self._binding.declaration.module
        near = Path(sys.modules[self._binding.module].__file__ or "").parent
        if source := extras.pop("source", None):
            self._call_module(scope, id, source, None, extras, near)
        else:
            self._call_module(scope, id, module["source"], module.get("version"), extras, near)


def output_property(name: str) -> property:
    return property(lambda self: TextRef(DYNAMIC, self._output_expression(name)))


class TerraformHclModule(TerraformModule, core.TerraformHclModule, stands_for="TerraformHclModule"):
    """A call to any module, with untyped inputs. An input that is None is left unset."""

    _acts_as_stock = False

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        source: str,
        variables: Mapping[str, Any] | None = None,
        version: str | None = None,
        count: Any = None,
        depends_on: Sequence[core.ITerraformDependable | str] | None = None,
        for_each: core.ITerraformIterator | None = None,
        providers: Sequence[PassedProvider] | None = None,
        skip_asset_creation_from_local_modules: bool | None = None,
        logical_id: str | None = None,
    ) -> None:
        self._module_inputs: dict[str, Any] = {}
        with blaming(lambda: path_for(self, scope, id)):
            for name, value in (variables or {}).items():
                self._store_input(name, value)
        super().__init__(
            scope,
            id,
            source=source,
            version=version,
            count=count,
            depends_on=depends_on,
            for_each=for_each,
            providers=providers,
            skip_asset_creation_from_local_modules=skip_asset_creation_from_local_modules,
        )
        self._start_name(logical_id)

    @property
    def variables(self) -> Mapping[str, Any]:
        return dict(self._module_inputs)

    def set(self, variable: str, value: Any) -> None:
        """Gives one of the module's variables a value."""
        with blaming(self._place):
            self._store_input(variable, value)

    def get(self, output: str) -> Any:
        """A reference of any type to one of the module's outputs."""
        return Ref(DYNAMIC, self._untyped(output))

    def get_number(self, output: str) -> NumberRef:
        """A reference to one of the module's outputs, as a number."""
        return NumberRef(self._untyped(output))

    def get_boolean(self, output: str) -> Ref:
        """A reference to one of the module's outputs, as a boolean."""
        return Ref(BOOL, self._untyped(output))

    def get_list(self, output: str) -> ListRef[str, Any]:
        """A reference to one of the module's outputs, as a list."""
        return ListRef(Type("list", DYNAMIC), self._untyped(output))

    def _store_input(self, name: str, value: Any) -> None:
        try:
            if name in _META_KEYS:
                raise Problem("this is a meta-argument, not an input. Give it as a keyword.")
            value = capture(value)
            if self in uses_of(value):
                raise Problem("a module cannot refer to itself.")
        except Problem as problem:
            raise problem.under(f"variables.{name}") from None
        self._note_repeat_override(name, value)
        self._module_inputs[name] = value

    def _own_attributes(self) -> Any:
        return {name: value for name, value in self._module_inputs.items() if value is not None}
