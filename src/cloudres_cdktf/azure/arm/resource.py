"""The bases of typed constructs over azapi's resource and data source."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeGuard

from typing_extensions import Self

from cloudres_cdktf import Construct
from cloudres_cdktf.azure.arm import inputs
from cloudres_cdktf.azure.arm.api import HASH_LENGTH, ResourceApi, ResourceId
from cloudres_cdktf.azure.arm.common import ManagedServiceIdentityOutputReference, SystemDataOutputReference
from cloudres_cdktf.azure.arm.groups import Group
from cloudres_cdktf.azure.arm.outputs import ArmProperty, one, outputs_of
from cloudres_cdktf.bindings.rules import Rule
from cloudres_cdktf.expressions import StringRef, derive, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.expressions import Expression, Formula, step
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.data_azapi_resource import DataAzapiResource
from cloudres_cdktf.providers.azapi.resource import Resource
from cloudres_cdktf.schema.model import STRING
from cloudres_cdktf.tree.places import path_for, place_of

_VERSION_QUERY = "?api-version="


class ArmOutputs:
    """What a managed resource and a lookup both give. Subclasses add an `Output` for each property."""

    _api: ClassVar[ResourceApi]
    _version: str
    _place: Callable[[], str]
    _read_target: Callable[[str], Expression]

    # Annotated, or pyright would prefer the type that azapi declares.
    identity: ArmProperty[ManagedServiceIdentityOutputReference] = one(
        ManagedServiceIdentityOutputReference, "identity"
    )
    system_data = one(SystemDataOutputReference, "systemData")

    @property
    def azure_api_version(self) -> str:
        return self._version

    @property
    def type(self) -> StringRef:
        """The ARM resource type, without the API version."""
        return StringRef(Formula('split("@", {0})[0]', step(self._read_target("type"), ".type")))

    def _locate(self, name: str, path: str) -> Expression:
        with blaming(self._place):
            inputs.require_member(self._api, self._version, name)
        # Only `output` itself may cross to another stack: a longer path would be read there without `try`.
        return step(Formula("{0}", step(self._read_target(name), ".output")), f".{name}")

    def _exports(self) -> dict[str, str]:
        """Always the whole map, because changing it sends the resource to Azure again."""
        lacks = self._api.versions[self._version].lacks
        return {name: found.query for name, found in outputs_of(self.__class__).items() if name not in lacks}


class ArmLookup(ArmOutputs, DataAzapiResource):  # type: ignore[misc, override]
    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_id: str,
        *,
        api_version: str | None = None,
        provider: core.TerraformProvider | None = None,
    ) -> None:
        with blaming(lambda: path_for(self, scope, id)):
            self._version = inputs.check_version(self._api, api_version)
            _parse_id(self._api, resource_id)
        super().__init__(
            scope,
            id,
            type=f"{self._api.type}@{self._version}",
            resource_id=_without_version(resource_id),
            response_export_values=self._exports(),
            provider=provider,
        )


class ArmResource(ArmOutputs, Resource):  # type: ignore[misc, override]
    _inputs: ClassVar[inputs.Inputs]
    _is_name_read = False

    def __init__(
        self, scope: Construct, id: str, api_version: str | None, given: Mapping[str, Any], **arguments: Any
    ) -> None:
        """`given` holds the typed inputs. `arguments` go to `azapi_resource` as they are."""
        place = path_for(self, scope, id)
        repeat = next((name for name in ("count", "for_each") if arguments.get(name) is not None), None)
        with blaming(place):
            self._version = inputs.check_version(self._api, api_version)
            values = self._inputs.check(given, self._version)
            identity: Any = [inputs.identity_block(values["identity"])] if "identity" in values else None
            self._check_inputs(values, place)
            self._group = Group(scope, values, repeated=repeat is not None)
        default_name = self._api.default_name(id, place)
        name = values.get(self._api.name_argument)
        body = inputs.request_body(self._api, values)
        super().__init__(
            scope,
            id,
            type=f"{self._api.type}@{self._version}",
            name=_instance_name(default_name, repeat) if name is None else name,
            identity=identity,
            body=body,
            # A reference may turn out to be null, which must mean "not set" and not be sent.
            ignore_null_property=None if is_known(body) else True,
            response_export_values=self._exports(),
            **arguments,
        )
        self._given_provider = arguments.get("provider")
        self._given_repeat = repeat
        self.parent_id = self._group.id(self._given_provider)
        self.location = self._group.location(self._given_provider, f"{default_name}_group")
        defaulted = {"name": name is None, "location": "location" not in values}
        self._defaults = {key: self._stored(key) for key in defaulted if defaulted[key]}
        self._given_id, self._default_name = id, default_name
        self._follow_moves()
        self._tree_place.record.history.followers.append(self._follow_moves)

    def _follow_moves(self) -> None:
        """The default name comes from the oldest path, since another name would replace the resource."""
        place = self._tree_place
        *scopes, id = place.record.history.oldest(place.ids)
        id = self._given_id if id == place.id else id
        name = self._api.default_name(id, "/".join([place_of(place.stack).path, *scopes, id]))
        if name == self._default_name or not self._has_default("name"):
            return
        if self._is_name_read:
            raise Problem(
                "moved_from changes the default name, which is in use already. Call it before name_input or "
                f"import_from, or set {self._api.name_argument}."
            ).at(self._place())
        self.name = _instance_name(name, self._given_repeat)
        self._default_name, self._defaults["name"] = name, self._stored("name")

    @property
    def name_input(self) -> str | None:
        self._is_name_read = True
        return super().name_input

    def __setattr__(self, name: str, value: Any) -> None:
        # Python would take a new attribute in silence. A user's subclass may have attributes of its own.
        if (
            "_inputs" in vars(self.__class__)
            and not name.startswith("_")
            and not hasattr(self.__class__, name)
        ):
            if name in (*self._inputs.names, "api_version"):
                raise Problem("give this to the constructor.", name).at(self._place())
            self._refuse_misspelling(name)
        super().__setattr__(name, value)

    def _stored(self, attribute: str) -> object:
        return self._slot.read().get(attribute)

    def _has_default(self, attribute: str) -> bool:
        return attribute in self._defaults and self._defaults[attribute] is self._stored(attribute)

    def _check_inputs(self, values: Mapping[str, Any], place: str) -> None:
        """For the type's own rules, which raise `Problem` or warn."""

    @classmethod
    def is_instance(cls, value: object) -> TypeGuard[Self]:
        """False for what `get` returns, which is a data source."""
        return isinstance(value, cls)

    @classmethod
    def generate_config_for_import(
        cls,
        scope: Construct,
        import_to_id: str,
        import_from_id: str,
        provider: core.TerraformProvider | None = None,
        *,
        api_version: str | None = None,
    ) -> core.ImportableResource:
        """Marks an existing resource, for which `cloudres import` then writes the Python."""
        with blaming(lambda: path_for(object.__new__(cls), scope, import_to_id)):
            _parse_id(cls._api, import_from_id)
            version = inputs.check_version(cls._api, api_version or _version_in(import_from_id))
        import_id = f"{_without_version(import_from_id)}{_VERSION_QUERY}{version}"
        return super().generate_config_for_import(scope, import_to_id, import_id, provider)

    def import_from(
        self,
        id: Any = None,
        provider: core.TerraformProvider | None = None,
        *,
        key: Any = None,
        for_each: Any = None,
        identity: Any = None,
    ) -> None:
        """Adopts an existing resource by its ID, unless the plan would go on to replace it."""
        with blaming(self._place, "import_from"):
            self._refuse_replacement(_parse_id(self._api, id))
        if self._has_default("location"):
            inputs.warn(
                self._place(),
                "set `location`. If it is not the group's, Terraform replaces the imported resource.",
            )
        import_id = f"{_without_version(id)}{_VERSION_QUERY}{self._version}"
        super().import_from(import_id, provider, key=key, for_each=for_each, identity=identity)

    def move_from_id(self, id: str) -> None:
        self._warn_of_renaming()
        super().move_from_id(id)

    def add_move_target(self, move_target: str) -> None:
        self._warn_of_renaming()
        super().add_move_target(move_target)

    def _warn_of_renaming(self) -> None:
        if self._has_default("name"):
            inputs.warn(
                self._place(),
                f"the default name follows the construct path. Set {self._api.name_argument} to the moved "
                "resource's name, or Terraform replaces it.",
            )

    def _refuse_replacement(self, existing: ResourceId | None) -> None:
        name, argument = self.name_input, self._api.name_argument
        danger = "Terraform would destroy the imported resource and make another"
        if existing and (name != existing.name if is_known(name) else self._has_default("name")):
            raise Problem(f"the name differs, so {danger}. Set {argument}={existing.name!r}.")
        if existing is None and self._has_default("name"):
            raise Problem(f"with the default name, {danger}. Set {argument}.")
        if existing and self._group.differs_from(existing):
            raise Problem(f"the group differs, so {danger}. Set resource_group_id={existing.group_id!r}.")

    def _provider_rules(self) -> Sequence[Rule]:
        return (*super()._provider_rules(), self._later_changes)

    def _later_changes(self, values: Mapping[str, Any]) -> Iterator[str]:
        if problem := inputs.name_problem(self._api, self._version, values.get("name")):
            yield f"name: {problem}"
        if self._has_default("name") and self._repeated_by() != self._given_repeat:
            yield "Give count or for_each to the constructor, so that each instance gets its own name."
        if self._group.is_looked_up and self.provider is not self._given_provider:
            yield "Give provider to the constructor, so that the group is found in its subscription."


def _instance_name(name: str, repeat: str | None) -> str:
    """Instance 0 keeps the plain name, so that adding `count` replaces nothing."""
    if repeat is None:
        return name
    key = "count.index" if repeat == "count" else "each.key"
    hashed = f'format("%s%.{HASH_LENGTH}s", {{1}}, sha256(format("%s/%v", {{0}}, {key})))'
    template = f"count.index == 0 ? {{0}} : {hashed}" if repeat == "count" else hashed
    derived: str = derive(STRING, template, name, name[:-HASH_LENGTH])
    return derived


def _parse_id(api: ResourceApi, resource_id: Any) -> ResourceId | None:
    """None for a reference."""
    if not is_known(resource_id):
        return None
    parsed = api.parse_id(_without_version(resource_id)) if isinstance(resource_id, str) else None
    if parsed is None:
        raise Problem(f"expected an ID of the form {api.id_form}.")
    return parsed


def _without_version(resource_id: str) -> str:
    if is_known(resource_id):
        return resource_id.partition(_VERSION_QUERY)[0]
    derived: str = derive(STRING, 'split("?", {0})[0]', resource_id)
    return derived


def _version_in(resource_id: str) -> str | None:
    return resource_id.partition(_VERSION_QUERY)[2] or None if is_known(resource_id) else None
