"""`lookup`, and the object that it gives."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.config.project import ENVIRONMENT
from cloudres_cdktf.errors import CloudresError, InputError
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.lookups.answers import Answers, sensitive_error
from cloudres_cdktf.lookups.question import question_of
from cloudres_cdktf.schema.model import DYNAMIC, Body, Type
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.places import place_of
from cloudres_cdktf.tree.elements.stack import Resource


def lookup(data_source: core.TerraformDataSource) -> LookupResult:
    """The data source's attributes as plain values, on which Python can loop and branch.

    Terraform reads an attribute the first time that the program does. `cloudres.lookups.json` then keeps it.

    A block is an object with attributes, a list or a set is a list, and a map is a dict. A prebuilt
    provider's data source has Terraform's attribute names, and its blocks are dicts. Type checkers see each
    attribute as `Any`.

    A provider's setting counts as a credential if it is marked as sensitive, or if its name has a word such
    as `token`, `secret`, `password` or `access_key`. Only a credential may be a `TerraformVariable`, and
    then only `cloudres lookups refresh` reads the lookup. That passes `TF_VAR_NAME` and the environment's
    variable files on through the app's process.
    """
    if not isinstance(data_source, core.TerraformDataSource):
        raise InputError(f"lookup: expected a data source, got {type(data_source).__name__}.")
    place = place_of(data_source)
    if not is_ours(place.stack):
        raise InputError(f"{place.path}: a lookup needs a stack that is a cloudres_cdktf.TerraformStack.")
    environment = os.environ.get(ENVIRONMENT, "")
    question = question_of(data_source, environment)

    def later_changes() -> list[str]:
        try:
            if question_of(data_source, environment).key == question.key:
                return []
        except CloudresError:
            pass
        return ["Its arguments or its provider's settings changed after `lookup`. Set them before."]

    _Watch(data_source, f"lookup{len(data_source.node.children)}", later_changes)
    answers = Answers(data_source, question, environment)
    binding, body = getattr(data_source, "_binding", None), getattr(data_source, "_schema_body", None)
    return LookupResult(f"{place.path}: ", answers.value, binding, body)


class _Watch(Resource):
    """Adds a validation on any core, and to a prebuilt data source too."""

    def __init__(self, scope: Any, id: str, validate: Callable[[], list[str]]) -> None:
        self._join_tree(scope, id, validate)


class LookupResult:
    """Has the attributes of a data source, or of one of its blocks, as plain values."""

    __slots__ = ("_binding", "_body", "_place", "_read")

    def __init__(
        self, place: str, read: Callable[[str, Type], Any], binding: Binding | None, body: Body | None
    ) -> None:
        self._place, self._read, self._binding, self._body = place, read, binding, body

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        place = self._place + name
        if self._binding is None or self._body is None:
            return self._shown(self._read(name, DYNAMIC), DYNAMIC, place)
        shape = self._binding.shape(self._body)
        if name not in shape.keys:
            known = [member.name for member in shape.members]
            raise AttributeError(f"{place}: unknown attribute. {suggestion(name, known)}")
        field = shape.keys[name].field
        if field.sensitive:
            raise sensitive_error(place)
        value = self._shown(self._read(field.name, field.type), field.type, place)
        return next(iter(value), None) if field.single and isinstance(value, list) else value

    def _shown(self, value: Any, type_: Type, place: str) -> Any:
        element = type_.element or DYNAMIC
        if isinstance(value, list):
            return [self._shown(item, element, f"{place}[{at}]") for at, item in enumerate(value)]
        if not isinstance(value, Mapping):
            return value
        if type_.body is None:
            return {key: self._shown(item, element, f"{place}[{key!r}]") for key, item in value.items()}

        def read(name: str, _: Type) -> Any:
            if name not in value:
                raise InputError(
                    f"{place}.{name}: the lookup has no such value. If the provider is newer than the entry, "
                    "run `cloudres lookups refresh`."
                )
            return value[name]

        return LookupResult(f"{place}.", read, self._binding, type_.body)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LookupResult | Mapping):
            return False
        raise InputError(f"{self._place.rstrip('.: ')}: compare its attributes, and not the whole.")

    __hash__ = None  # type: ignore[assignment]
