"""Calls to Terraform modules: the base of generated ones, and the untyped `TerraformHclModule`."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jsii
from constructs import Construct

from cloudres_cdktf.expressions import ListRef, NumberRef, Ref
from cloudres_cdktf.expressions.capture import Problem, blaming, capture, copy_list, is_sequence
from cloudres_cdktf.expressions.expressions import Expression, member_of, uses_of
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.expressions.render import encode
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.project import Project
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, Type
from cloudres_cdktf.tree import meta
from cloudres_cdktf.tree.configured import Configured
from cloudres_cdktf.tree.registry import place_of
from cloudres_cdktf.tree.repeats import Repeatable

_META_KEYS = {"source", "version", "providers", "for_each", "depends_on"}


def _check_providers(value: Any) -> list[Any]:
    def check_entry(entry: Any) -> Any:
        if isinstance(entry, Mapping):
            return core.TerraformModuleProvider(
                **{"module_alias" if key == "moduleAlias" else str(key): item for key, item in entry.items()}
            )
        return entry if isinstance(entry, core.TerraformModuleProvider) else meta.check_provider(entry)

    if not is_sequence(value):
        raise Problem(f"expected a list, got {type(value).__name__}.")
    return copy_list(value, check_entry)


_CHECKS = {
    "providers": _check_providers,
    "skip_asset_creation_from_local_modules": lambda value: meta.expect(value, bool, "a bool"),
}


class _Call(Repeatable):
    def _call_module(
        self, scope: Construct, id: str, source: str, version: str | None, extras: dict[str, Any], near: Path
    ) -> None:
        """A local source is relative to the cdktf.json at or above `near`."""
        config = {"source": source, **({"version": version} if version else {})}
        config["projectFolder"] = str(Project.locate(near) or Path.cwd())
        skip = {
            "skipAssetCreationFromLocalModules": extras.pop("skip_asset_creation_from_local_modules", False)
        }
        self._meta_arguments = {}
        self._register_in_core(scope, id, config | skip, described=True)
        for provider in extras.pop("providers", ()):
            jsii.invoke(self, "addProvider", [provider])
        for name, value in extras.items():
            self._set_meta(name, value)

    def _with_count(self, attributes: dict[str, Any]) -> dict[str, Any]:
        """The core's modules know nothing of count."""
        count = self._meta_arguments.get("count")
        return attributes if count is None else {**attributes, "count": encode(meta.number_of(count))}

    def _output_expression(self, name: str) -> Expression:
        return member_of(self._read_target(name), name)

    def get_string(self, output: str) -> Any:
        return TextRef(DYNAMIC, self._untyped(output))

    def interpolation_for_output(self, module_output: str) -> Ref:
        return Ref(DYNAMIC, self._untyped(module_output))


class Module(_Call, Configured, core.TerraformModule, jsii_type="cloudres.Module"):
    _extra_keywords = (
        "count",
        "depends_on",
        "for_each",
        "providers",
        "skip_asset_creation_from_local_modules",
    )

    def _check_extras(self, extras: dict[str, Any]) -> dict[str, Any]:
        return meta.check_meta(extras, _CHECKS)

    def _create_in_core(self, scope: Construct, id: str, extras: dict[str, Any]) -> None:
        module = self._binding.declaration.module
        near = Path(sys.modules[self._binding.module].__file__ or "").parent
        self._call_module(scope, id, module["source"], module.get("version"), extras, near)

    def _encoded_attributes(self) -> Any:
        return self._with_count(Configured._encoded_attributes(self))


def output_property(name: str) -> property:
    return property(lambda self: TextRef(DYNAMIC, self._output_expression(name)))


class TerraformHclModule(_Call, core.TerraformHclModule, jsii_type="cloudres.HclModule"):
    """A call to any module, with untyped inputs. An input that is None is left unset."""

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
        providers: Sequence[core.TerraformProvider | core.TerraformModuleProvider | Mapping[str, Any]]
        | None = None,
        skip_asset_creation_from_local_modules: bool | None = None,
    ) -> None:
        given = {
            "count": count,
            "depends_on": depends_on,
            "for_each": for_each,
            "providers": providers,
            "skip_asset_creation_from_local_modules": skip_asset_creation_from_local_modules,
        }
        self._module_inputs: dict[str, Any] = {}
        with blaming(lambda: place_of(self, scope, id)):
            meta.expect(source, str, "a string as the source")
            extras = meta.check_meta(
                {name: value for name, value in given.items() if value is not None}, _CHECKS
            )
            for name, value in (variables or {}).items():
                self._store_input(name, value)
        self._call_module(scope, id, source, version, extras, Path.cwd())

    @property
    def variables(self) -> Mapping[str, Any]:
        return dict(self._module_inputs)

    def set(self, variable: str, value: Any) -> None:
        with blaming(self._place):
            self._store_input(variable, value)

    def get(self, output: str) -> Any:
        return Ref(DYNAMIC, self._untyped(output))

    def get_number(self, output: str) -> NumberRef:
        return NumberRef(self._untyped(output))

    def get_boolean(self, output: str) -> Ref:
        return Ref(BOOL, self._untyped(output))

    def get_list(self, output: str) -> ListRef[str, Any]:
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

    def _encoded_attributes(self) -> Any:
        return self._with_count(
            encode({name: value for name, value in self._module_inputs.items() if value is not None})
        )
