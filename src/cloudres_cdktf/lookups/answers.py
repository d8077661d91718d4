"""Where the value of one attribute comes from: a test, the project's file, or Terraform."""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from cloudres_cdktf.common.suggestions import suggestion
from cloudres_cdktf.config.context import LOOKUPS
from cloudres_cdktf.config.files.lookup_file import (
    DRAFT_VARIABLE,
    LOOKUP_FILE,
    TERRAFORM_ENV_VARIABLE,
    LookupEntry,
    changing_lookups,
    read_lookups,
)
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import CloudresError, InputError, SynthError
from cloudres_cdktf.lookups.question import Question
from cloudres_cdktf.schema.model import DYNAMIC, Type
from cloudres_cdktf.tree.base.places import context, place_of


def sensitive_error(place: str) -> InputError:
    return InputError(
        f"{place}: this is sensitive, so it cannot be kept in {LOOKUP_FILE}. "
        "Read it from the data source itself, which gives a reference."
    )


class Answers:
    def __init__(self, source: Any, question: Question, environment: str) -> None:
        self._place, self._question, self._environment = place_of(source), question, environment
        self._project = Project.locate() or Path.cwd()
        self._draft = os.environ.get(DRAFT_VARIABLE)
        self._file = Path(self._draft or self._project / LOOKUP_FILE)
        supplied = context(source, LOOKUPS) or {}
        self._supplied = supplied.get(self._place.path, supplied.get(question.type))
        self._kept: Mapping[str, Any] = {}

    def value(self, name: str, type_: Type) -> Any:
        """As JSON, without the sensitive fields of its objects."""
        if self._supplied is not None:
            if not isinstance(self._supplied, Mapping) or name not in self._supplied:
                raise InputError(
                    f'{self._place.path}: its values in the context "{LOOKUPS}" have no "{name}".'
                )
            return self._supplied[name]
        if name not in self._kept and (entry := read_lookups(self._file).get(self._question.key)):
            self._kept = entry.values
        if name not in self._kept:
            self._refuse_to_read(name)
            self._keep(name, self._fresh(name, type_))
        return self._kept[name]

    def _refuse_to_read(self, name: str) -> None:
        variables = self._question.configuration.get("variable")
        if self._draft:
            return
        if os.environ.get("CI", "").lower() not in ("", "0", "false"):
            reason = "nothing is looked up while CI is set"
        elif _is_test():
            reason = f'a test looks nothing up. It can give values in the context "{LOOKUPS}"'
        elif variables:
            reason = f"only a refresh has the value of the provider's var.{next(iter(variables))}"
        else:
            return
        command = "lookups refresh" if variables else "synth"
        flag = f" --env {self._environment}" if self._environment else ""
        raise SynthError(
            f"{self._place.path}: {LOOKUP_FILE} has no `{name}` for these arguments and provider settings, "
            f"and {reason}. Run `cloudres {command}{flag}` with credentials, and commit the file."
        )

    @cached_property
    def _reading(self) -> tuple[dict[str, Any], dict[str, Any]]:
        from cloudres_cdktf.terraform.data_sources import read_data_source  # Most runs start nothing.

        place = self._place
        print(f"Looking up {place.path}", file=sys.stderr)
        try:
            return read_data_source(
                self._question.configuration,
                self._question.type,
                place_of(place.stack).name,
                self._project,
                Path(place.app.outdir),
                json.loads(os.environ.get(TERRAFORM_ENV_VARIABLE, "{}")),
            )
        except CloudresError as error:
            raise SynthError(f"{place.path}: {error}") from None

    def _fresh(self, name: str, type_: Type) -> Any:
        values, marks = self._reading
        if name not in values:
            raise InputError(f"{self._place.path}: {name}: unknown attribute. {suggestion(name, values)}")
        return _public(values[name], marks.get(name), type_, f"{self._place.path}: {name}")

    def _keep(self, name: str, value: Any) -> None:
        question = self._question
        with changing_lookups(self._file) as entries:
            new = LookupEntry(self._environment, self._place.path, question.type, question.key, {})
            entry = entries.get(question.key, new)
            schema = getattr(self._place.construct, "_schema_body", None)
            for other, kept in entry.values.items():
                field = schema and schema.fields.get(other)
                if self._fresh(other, field.type if field else DYNAMIC) != kept:
                    raise SynthError(
                        f"{self._place.path}: `{other}` has changed since it was looked up, "
                        f"so today's `{name}` may not belong with it. Run `cloudres lookups refresh`."
                    )
            self._kept = {**entry.values, name: value}
            entries[question.key] = entry._replace(values=self._kept)


def _public(value: Any, marks: Any, type_: Type, place: str) -> Any:
    """An object loses its sensitive fields, and reading one of them raises. Nothing else can lose a part."""
    if marks is True:
        raise sensitive_error(place)
    element = type_.element or DYNAMIC
    if isinstance(value, list):
        inner = dict(enumerate(marks or ()))
        return [_public(item, inner.get(at), element, place) for at, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    marks = marks or {}
    if type_.body is None:
        return {key: _public(item, marks.get(key), element, place) for key, item in value.items()}
    return {
        key: _public(value[key], marks.get(key), field.type, place)
        for key, field in type_.body.fields.items()
        if key in value and not field.sensitive and marks.get(key) is not True
    }


def _is_test() -> bool:
    """pytest's variable also reaches an app that a test starts."""
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    is_called = any(name.partition(".")[0] in ("_pytest", "unittest") for name in callers)
    return is_called or "PYTEST_CURRENT_TEST" in os.environ
