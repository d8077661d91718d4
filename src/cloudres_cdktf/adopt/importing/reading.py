"""Has Terraform read the objects, and finds out which error belongs to which one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import attrs

from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.importing.plans import GENERATED, Planned, Planner
from cloudres_cdktf.adopt.importing.results import FailedObject
from cloudres_cdktf.adopt.importing.text import whole_words
from cloudres_cdktf.adopt.importing.wanted import Wanted
from cloudres_cdktf.schema.model import Body, Type
from cloudres_cdktf.terraform import Diagnostic
from cloudres_cdktf.workflow.model.results import Hidden
from cloudres_cdktf.workflow.secrets.masking import SHORTEST, marked

_MOST_READ_ALONE = 10
"""Each costs a run of Terraform."""


@attrs.frozen(eq=False, repr=False)
class Found:
    """An object as the provider read it, secrets included."""

    wanted: Wanted
    binding: GeneratedModule
    values: Mapping[str, Any]
    marks: Mapping[str, Any]
    """The shape of `values`, with True for what is sensitive."""
    change: Mapping[str, Any]
    """What Terraform planned for the configuration that it generated."""
    complaints: frozenset[str]
    """The errors in that configuration."""
    also_at: str | None


class Reader:
    def __init__(self, planner: Planner, bindings: Mapping[Wanted, GeneratedModule]) -> None:
        self._planner = planner
        self._bindings = bindings
        self._found: dict[Wanted, Found] = {}
        self._reasons: dict[Wanted, str] = {}

    def read(self) -> tuple[list[Found], list[FailedObject]]:
        """An error of the stack itself, such as a variable without a value, raises."""
        self._read(list(self._bindings))
        return (
            [self._found[each] for each in self._bindings if each in self._found],
            [each.failed(self._reasons[each]) for each in self._bindings if each in self._reasons],
        )

    def _read(self, batch: Sequence[Wanted]) -> None:
        planned = self._planner.read(batch)
        self._take(batch, planned)
        missing = [each for each in batch if each not in self._found and each not in self._reasons]
        addresses = {each.address for each in batch}
        loose = []
        for error in planned.errors:
            owners = [each for each in missing if _is_about(error, each)]
            if len(owners) == 1:
                self._fail(owners, [error])
            elif error.address not in addresses and not (error.file or "").endswith(GENERATED):
                loose.append(error)
        unexplained = [each for each in missing if each not in self._reasons]
        if not unexplained:
            return
        of_stack = [error for error in loose if error.file or error.address or not planned.saved]
        if of_stack and not self._found:
            self._planner.runner.report(
                [self._masked(error, batch) for error in of_stack], self._planner.copy
            )
        if not loose and len(unexplained) < len(batch):
            self._read(unexplained)
        elif len(unexplained) == 1 or len({(error.summary, error.detail) for error in loose}) <= 1:
            self._fail(unexplained, loose)
        elif len(unexplained) <= _MOST_READ_ALONE:
            # A provider's error on import comes without an address.
            for each in unexplained:
                self._read([each])
        else:
            for problem in self._planner.problems([self._masked(error, unexplained) for error in loose]):
                self._planner.runner.context.emit(problem)
            self._reasons |= dict.fromkeys(
                unexplained, "One of the errors above. Terraform does not say which."
            )

    def _take(self, batch: Sequence[Wanted], planned: Planned) -> None:
        new = {each.address for each in batch}
        managed = {
            (resource["type"], str(resource["values"].get("id"))): address
            for address, resource in planned.state.items()
            if address not in new
        }
        complaints: dict[str | None, set[str]] = {}
        for error in planned.errors:
            complaints.setdefault(error.address, set()).add(f"{error.summary} {error.detail}")
        for each in batch:
            if (resource := planned.state.get(each.address)) is None:
                continue
            change, id_ = planned.changes.get(each.address, {}), str(resource["values"].get("id"))
            if change and not {"importing", "generated_config"} & change.keys():
                self._reasons[each] = "The state has an object at this address already. Choose another name."
                continue
            type_ = Type("object", body=self._bindings[each].declaration.body)
            marks = _exact_marks(type_, resource["values"], resource.get("sensitive_values"))
            self._planner.runner.secrets.add(list(marked(resource["values"], marks)))
            self._found[each] = Found(
                each,
                self._bindings[each],
                resource["values"],
                marks,
                change,
                frozenset(complaints.get(each.address, ())),
                # Some types give every object the same id, which is then no part of the import id.
                managed.get((each.type, id_)) if id_ in each.id else None,
            )

    def _fail(self, wanted: Iterable[Wanted], errors: Sequence[Diagnostic]) -> None:
        for each in wanted:
            texts = [self._reasons[each]] if each in self._reasons else []
            for error in errors:
                masked = self._masked(error, [each])
                texts.append(self._planner.runner.secrets.mask(f"{masked.summary}\n{masked.detail}".strip()))
            self._reasons[each] = "\n".join(dict.fromkeys(texts)) or "Terraform did not read it."

    def _masked(self, error: Diagnostic, wanted: Iterable[Wanted]) -> Diagnostic:
        """A type that makes up secrets, such as a password, may be imported by that secret."""
        summary, detail = error.summary, error.detail
        for each in wanted:
            fields = self._bindings[each].declaration.body.fields.values()
            if any(field.sensitive and not field.settable for field in fields):
                for pattern in map(whole_words, each.names):
                    summary, detail = (
                        pattern.sub(Hidden.SENSITIVE.value, text) for text in (summary, detail)
                    )
        return attrs.evolve(error, summary=summary, detail=detail)


def inner_marks(marks: Any, key: Any) -> Any:
    if isinstance(marks, list):
        return marks[key] if isinstance(key, int) and key < len(marks) else None
    return marks.get(key) if isinstance(marks, dict) else marks


def _exact_marks(type_: Type, value: Any, marks: Any) -> Any:
    """Terraform's marks and the schema's. Terraform marks a whole set for one sensitive attribute in it."""
    body = type_.innermost_body
    if body is None or value is None:
        return marks
    if type_.element is None:
        return {
            name: field.sensitive or _exact_marks(field.type, value[name], inner_marks(marks, name))
            if (field := body.fields.get(name))
            else inner_marks(marks, name)
            for name in value
        }
    marks = None if type_.kind == "set" and _has_secrets(body) else marks
    if isinstance(value, dict):
        return {key: _exact_marks(type_.element, value[key], inner_marks(marks, key)) for key in value}
    return [_exact_marks(type_.element, item, inner_marks(marks, index)) for index, item in enumerate(value)]


@cache
def _has_secrets(body: Body) -> bool:
    return any(
        field.sensitive or ((inner := field.type.innermost_body) is not None and _has_secrets(inner))
        for field in body.fields.values()
    )


def _is_about(error: Diagnostic, wanted: Wanted) -> bool:
    if error.address:
        return error.address == wanted.address
    text = f"{error.summary}\n{error.detail}"
    names = [wanted.address, *([wanted.id] if len(wanted.id) >= SHORTEST else [])]
    return any(name in text and whole_words(name).search(text) for name in names)
