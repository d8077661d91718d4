"""Backends. Each is declared by its type and by the struct that lists its settings."""

from __future__ import annotations

from typing import Any

from cloudres_cdktf.config import state
from cloudres_cdktf.config.backend_kinds import BACKEND_CLASSES
from cloudres_cdktf.expressions.capture import blaming
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.tree.base.element import TerraformElement
from cloudres_cdktf.tree.base.places import path_for, place_of
from cloudres_cdktf.tree.base.standins import ConstructType
from cloudres_cdktf.tree.elements import settings
from cloudres_cdktf.tree.elements.remote_states import reader_of

_LOCKFILE_SINCE = "1.10"


class TerraformBackend(TerraformElement, core.TerraformBackend, stands_for="TerraformBackend"):
    """The base of the backends, which say where a stack's state is kept."""

    _overrides_listed_as = "backend"
    _backend_settings: dict[str, Any] = {}  # noqa: RUF012

    def __init__(self, scope: Construct, id: str, name: str) -> None:
        self._backend_type = name
        self._join_stack(scope, id, None)

    @classmethod
    def is_backend(cls, x: Any) -> bool:
        """Whether `x` is a backend, ours or the core's."""
        return isinstance(x, core.TerraformBackend)

    def get_remote_state_data_source(
        self, scope: Construct, name: str, from_stack: str
    ) -> core.TerraformRemoteState:
        """Makes a data source in `scope` that reads the state which this backend keeps."""
        return reader_of(self, scope, name)

    @property
    def _name(self) -> str:
        return self._backend_type

    def _own_attributes(self) -> Any:
        return self._backend_settings

    def _terraform_fragment(self) -> dict[str, Any]:
        block = {self._backend_type: self._overridden(self._written_attributes())}
        return {"terraform": block if self._backend_type == "cloud" else {"backend": block}}

    def _terraform_metadata(self) -> dict[str, Any]:
        metadata = {"backend": self._backend_type, **super()._terraform_metadata()}
        if self._backend_type in ("remote", "cloud"):
            hostname = str(self._backend_settings.get("hostname") or "app.terraform.io")
            metadata["cloud"] = "tfc" if str.startswith(hostname, "app.terraform.io") else "tfe"
        return metadata


def _declare(kind: str, name: str) -> Any:
    struct = f"{name}Config"

    def init(self: TerraformBackend, scope: Construct, **given: Any) -> None:
        with blaming(lambda: path_for(self, scope, "backend")):
            self._backend_settings = values = settings.checked(struct, given)
        TerraformBackend.__init__(self, scope, "backend", kind.lower())
        if kind == "Local" and not values.get("path"):
            values.update(state.default_backend(place_of(self.cdktf_stack).name, host.start_folder()))
        if "use_lockfile" in values:
            self._tree_place.record.require(_LOCKFILE_SINCE)

    init.__wrapped__ = settings.LateSignature(struct, "self", "scope")  # type: ignore[attr-defined]
    summary = (
        f"Keeps the stack's state in Terraform's `{kind.lower()}` backend, with its settings as keywords."
    )
    namespace = {"__init__": init, "__module__": __name__, "__doc__": summary}
    return ConstructType(name, (TerraformBackend, getattr(core, name)), namespace, stands_for=name)


BACKENDS = {name: _declare(kind, name) for kind, name in BACKEND_CLASSES.items()}
globals().update(BACKENDS)
