"""The base of typed constructs over `azapi_resource`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeGuard

from typing_extensions import Self

from cloudres_cdktf import Construct
from cloudres_cdktf.azure.arm import ids, inputs
from cloudres_cdktf.azure.arm.bodies import holds_null, split_secrets
from cloudres_cdktf.azure.arm.groups import Group
from cloudres_cdktf.azure.arm.late_secrets import BODIES, SortedAlone, sort_secrets
from cloudres_cdktf.azure.arm.lookup import ArmOutputs
from cloudres_cdktf.azure.arm.parents import find_parent, parent_keywords
from cloudres_cdktf.bindings.checks import is_null
from cloudres_cdktf.expressions import derive, is_known
from cloudres_cdktf.expressions.capture import Problem, blaming
from cloudres_cdktf.expressions.fields import Fields
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.azapi.resource import Resource
from cloudres_cdktf.schema.arm_api import HASH_LENGTH, NameForm, ResourceApi, ResourceId
from cloudres_cdktf.schema.model import STRING
from cloudres_cdktf.schema.rules import Rule
from cloudres_cdktf.tree.base.overrides import without_removals
from cloudres_cdktf.tree.base.places import path_for, place_of
from cloudres_cdktf.tree.elements.resources import RESOURCE_ONLY

_PASSED_ON = (*inputs.META_KEYWORDS, *RESOURCE_ONLY, "locks")


def other_keywords(api: ResourceApi) -> tuple[str, ...]:
    """Those of a constructor that are no fields of the type."""
    own = ["tags"] * api.tags + ["identity"] * bool(api.identity)
    return *parent_keywords(api), *own, "api_version", *_PASSED_ON


class ArmResource(ArmOutputs, Resource):  # type: ignore[override]
    _is_name_read = False

    def __init__(self, scope: Construct, id: str, **keywords: Any) -> None:
        api, place = self._api, path_for(self, scope, id)
        arguments = inputs.take(keywords, (*_PASSED_ON, "tags") if api.tags else _PASSED_ON)
        where = inputs.take(keywords, parent_keywords(api))
        repeat = next((name for name in ("count", "for_each") if arguments.get(name) is not None), None)
        with blaming(place):
            self._version = inputs.check_version(api, keywords.pop("api_version", None))
            identity = self._checked_identity(keywords.pop("identity", None)) if api.identity else None
            fields = self._checked_inputs(keywords)
            name, location = (
                inputs.unless_null(fields.pop(api.name_argument, None)),
                fields.pop("location", None),
            )
            is_nowhere = is_null(location)
            location, is_located = inputs.unless_null(location), api.located and not is_nowhere
            self._parent = find_parent(
                self._arm, api, scope, where, location, repeated=repeat is not None, located=is_located
            )
            body, secrets = split_secrets(self._arm.declaration, fields)
        inputs.warn_of_unlisted(place, fields, api.versions[self._version].unlisted)
        is_fixed = api.default_name is not None and api.default_name.kind == "fixed"
        defaulted = {"name": name is None and not is_fixed, "location": location is None and is_located}
        if name is None:
            name = _instance_name(self._plain_name(id, place), None if is_fixed else repeat)
        super().__init__(
            scope,
            id,
            type=f"{api.type}@{self._version}",
            name=name,
            identity=identity,
            body=body,
            sensitive_body=secrets,
            # A reference that turns out to be null means "not set". azapi can only drop every null or none.
            ignore_null_property=None
            if is_known([body, secrets]) or holds_null([body, secrets or {}])
            else True,
            **arguments,
        )
        self._start_exports()
        self._tree_place.keeper.last_steps.add(sort_secrets)
        self._given_provider = arguments.get("provider")
        self._given_repeat = repeat
        self.parent_id = self._parent.id(self._given_provider)
        if arguments.get("locks") is None and api.locks_parent:
            self.locks = [self._stored("parent_id")]
        if is_nowhere:
            self._keep_deployed_location()
        self.location = self._parent.location(self._given_provider, f"{NameForm().name_for(id, place)}_group")
        self._defaults = {key: self._stored(key) for key in defaulted if defaulted[key]}
        self._given_id = id
        if self._has_default("name"):
            self._named_as = id, place
            self._follow_moves()
            self._tree_place.record.history.followers.append(self._follow_moves)

    def _commented_body(self) -> dict[str, Any]:
        block = super()._commented_body()
        overrides = without_removals(self._override_tree)
        if holds_null(overrides.get("body", {})) and "ignore_null_property" not in overrides:
            block.pop("ignore_null_property", None)
        if self._tree_place.is_in_our_app or is_known(block.get("body")):
            return block
        read = {key: block[key] for key in (*BODIES, "sensitive_body_version", "for_each") if key in block}
        return block | {key: SortedAlone(self, read, key) for key in BODIES}

    def _keep_deployed_location(self) -> None:
        """azapi would replace a resource that has a location, once none is given."""
        lifecycle = dict(self._meta_arguments.get("lifecycle") or {})
        ignored = lifecycle.get("ignore_changes") or []
        if isinstance(ignored, list):
            self.lifecycle = lifecycle | {"ignore_changes": [*ignored, "location"]}

    def _follow_moves(self) -> None:
        """The default name comes from the oldest path, since another name would replace the resource."""
        place = self._tree_place
        *scopes, id = place.record.history.oldest(place.ids)
        id = self._given_id if id == place.id else id
        named_as = id, "/".join([place_of(place.stack).path, *scopes, id])
        if not self._has_default("name") or self._plain_name(*named_as) == self._plain_name(*self._named_as):
            return
        if self._is_name_read:
            raise Problem(
                "moved_from changes the default name, which is in use already. Call it before name_input or "
                f"import_from, or set {self._api.name_argument}."
            ).at(self._place())
        self.name = _instance_name(self._plain_name(*named_as), self._given_repeat)
        self._named_as, self._defaults["name"] = named_as, self._stored("name")

    @property
    def _takes_tags(self) -> bool:
        """azapi has `tags` for every type, and refuses them for most."""
        return self._api.tags

    @property
    def name_input(self) -> str | None:
        self._is_name_read = True
        return super().name_input

    def _checked_identity(self, given: Any) -> Any:
        if given is None:
            if self._api.identity == "required":
                raise Problem("a value is required: expected a struct or a dict.", "identity")
            return None
        inputs.require_member(self._api, self._version, "identity")
        declared = self._arm.declaration.body.fields["identity"].type.body
        assert declared is not None
        return [inputs.identity_block(given, declared)]

    def _checked_inputs(self, keywords: Mapping[str, Any]) -> Fields:
        api = self._api
        fields = inputs.check_keywords(self._arm, self._arm.declaration.body, keywords, other_keywords(api))
        for name in fields:
            inputs.require_member(api, self._version, name)
        if api.default_name is None and is_null(fields.get(api.name_argument)):
            raise Problem("a value is required, got null: expected a string.", api.name_argument)
        if problem := inputs.name_problem(api, self._version, fields.get(api.name_argument)):
            raise Problem(problem, api.name_argument)
        return fields

    def _plain_name(self, id: str, path: str) -> str:
        """The default name, without what `count` or `for_each` adds."""
        assert self._api.default_name is not None
        return self._api.default_name.name_for(id, path)

    def __setattr__(self, name: str, value: Any) -> None:
        # Python would take a new attribute in silence. A user's subclass may have attributes of its own.
        if "_arm" in vars(self.__class__) and not name.startswith("_") and not hasattr(self.__class__, name):
            if name in vars(self.__class__)["__signature__"].parameters:
                raise Problem("give this to the constructor.", name).at(self._place())
            self._refuse_misspelling(name)
        super().__setattr__(name, value)

    def _stored(self, attribute: str) -> Any:
        return self._slot.read().get(attribute)

    def _has_default(self, attribute: str) -> bool:
        return attribute in self._defaults and self._defaults[attribute] is self._stored(attribute)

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
            ids.checked_id(cls._api, import_from_id)
            version = inputs.check_version(cls._api, api_version or ids.version_in(import_from_id))
        import_id = ids.with_version(import_from_id, version)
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
            self._refuse_replacement(ids.checked_id(self._api, id))
        if self._has_default("location"):
            inputs.warn(
                self._place(),
                "set `location`. If it is not the group's, Terraform replaces the imported resource.",
            )
        import_id = ids.with_version(id, self._version)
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
        if existing and self._parent.differs_from(existing.parent_id):
            in_group = isinstance(self._parent, Group)
            what, argument = ("group", "resource_group_id") if in_group else ("parent", "parent")
            raise Problem(f"the {what} differs, so {danger}. Set {argument}={existing.parent_id!r}.")

    def _provider_rules(self) -> Sequence[Rule]:
        return (*super()._provider_rules(), self._later_changes)

    def _later_changes(self, values: Mapping[str, Any]) -> Iterator[str]:
        if problem := inputs.name_problem(self._api, self._version, values.get("name")):
            yield f"name: {problem}"
        if self._has_default("name") and self._repeated_by() != self._given_repeat:
            yield "Give count or for_each to the constructor, so that each instance gets its own name."
        if self._parent.is_looked_up and self.provider is not self._given_provider:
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
