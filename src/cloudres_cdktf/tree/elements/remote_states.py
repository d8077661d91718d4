"""The data sources that read another configuration's outputs from its state."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.config import state
from cloudres_cdktf.config.backend_kinds import BACKEND_CLASSES, READER_CLASSES
from cloudres_cdktf.expressions import ListRef, NumberRef, Ref
from cloudres_cdktf.expressions.capture import blaming
from cloudres_cdktf.expressions.expressions import Expression, step
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, Type
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.assembly import backend_configuration
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import path_for, place_of
from cloudres_cdktf.tree.base.standins import ConstructType
from cloudres_cdktf.tree.elements import settings


class TerraformRemoteState(TerraformElement, core.TerraformRemoteState, stands_for="TerraformRemoteState"):
    """The base of the data sources that read the outputs in another state."""

    TF_RESOURCE_TYPE = "terraform_remote_state"
    _overrides_listed_as = "terraform_remote_state"
    _followed_backend: Any = None

    def __init__(
        self, scope: Construct, id: str, backend: str, *, defaults: Any = None, workspace: str | None = None
    ) -> None:
        given = {"defaults": defaults, "workspace": workspace}
        self._read_state(scope, id, backend, "DataTerraformRemoteStateConfig", given)

    def _read_state(
        self, scope: Construct, id: str, backend: str, struct: str, given: dict[str, Any]
    ) -> None:
        with blaming(lambda: path_for(self, scope, id)):
            config = settings.checked(struct, given)
        beside: dict[str, Any] = {
            name: config.pop(name) for name in ("defaults", "workspace") if name in config
        }
        self._state_body: dict[str, Any] = {"backend": backend, "config": config, **beside}
        self._join_stack(scope, id, "data.terraform_remote_state")

    def get(self, output: str) -> Ref:
        """A reference of any type to one of the state's outputs."""
        return Ref(DYNAMIC, self._state_output(output))

    def get_string(self, output: str) -> str:
        """A reference to one of the state's outputs, as a string."""
        return TextRef(DYNAMIC, self._state_output(output))

    def get_number(self, output: str) -> float:
        """A reference to one of the state's outputs, as a number."""
        return NumberRef(self._state_output(output))

    def get_boolean(self, output: str) -> Ref:
        """A reference to one of the state's outputs, as a boolean."""
        return Ref(BOOL, self._state_output(output))

    def get_list(self, output: str) -> list[str]:
        """A reference to one of the state's outputs, as a list."""
        return ListRef(Type("list", DYNAMIC), self._state_output(output))

    def _state_output(self, name: str) -> Expression:
        with blaming(self._place):
            meta.expect(name, str, "an output's name")
        self._fix_name()
        return step(self._expression, f".outputs.{name}")

    def _own_attributes(self) -> Any:
        if self._followed_backend is None:
            return self._state_body
        producer = place_of(place_of(self._followed_backend).stack)
        configuration = backend_configuration(self._followed_backend)
        producer.record.backend_as_read = state.declared_backend(configuration)
        return state.remote_state(configuration, producer.name)

    def _terraform_fragment(self) -> dict[str, Any]:
        body = self._overridden(self._written_attributes())
        return {"data": {"terraform_remote_state": {self._fix_name(): body}}}


def _declare(kind: str, name: str) -> Any:
    struct = f"DataTerraformRemoteState{kind}Config"

    def init(self: TerraformRemoteState, scope: Construct, id: str, **given: Any) -> None:
        self._read_state(scope, id, kind.lower(), struct, given)

    init.__wrapped__ = settings.LateSignature(struct, "self", "scope", "id")  # type: ignore[attr-defined]
    bases = (TerraformRemoteState, getattr(core, name))
    summary = f"Reads the outputs of a state in Terraform's `{kind.lower()}` backend."
    namespace = {"__init__": init, "__module__": __name__, "__doc__": summary}
    return ConstructType(name, bases, namespace, stands_for=name)


REMOTE_STATES = {name: _declare(kind, name) for kind, name in READER_CLASSES.items()}
globals().update(REMOTE_STATES)


def reader_of(backend: Any, scope: Construct, id: str) -> TerraformRemoteState:
    """It reads the state where the backend keeps it in the end, after every override."""
    kinds = (kind for kind in READER_CLASSES if isinstance(backend, getattr(core, BACKEND_CLASSES[kind])))
    reader: TerraformRemoteState = object.__new__(REMOTE_STATES[READER_CLASSES[next(kinds, "Remote")]])
    reader._followed_backend = backend
    reader._join_stack(scope, id, "data.terraform_remote_state")
    reader._source_lines = ()
    return reader
