"""`TerraformResource` and `TerraformDataSource`, which take any type. Generated classes build on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cloudres_cdktf.bindings.holders import UntypedAttributes
from cloudres_cdktf.errors import SynthError
from cloudres_cdktf.expressions import is_known
from cloudres_cdktf.expressions.capture import Problem, blaming, camel_case, capture, capture_argument
from cloudres_cdktf.expressions.expressions import BareAddress
from cloudres_cdktf.expressions.portable import encode, fix_names
from cloudres_cdktf.expressions.references import exact_repr
from cloudres_cdktf.hosts.core import Construct, core
from cloudres_cdktf.hosts.reports import Identity
from cloudres_cdktf.tree.base import meta
from cloudres_cdktf.tree.base.dependencies import Dependency
from cloudres_cdktf.tree.base.places import path_for
from cloudres_cdktf.tree.elements import imports
from cloudres_cdktf.tree.elements.move_targets import MoveById, MoveToTarget
from cloudres_cdktf.tree.elements.repeats import MetaArgument, Repeatable
from cloudres_cdktf.tree.elements.triggers import ACTIONS_SINCE, ActionEvent, trigger_block

RESOURCE_ONLY = ("connection", "provisioners")


class ProvidedElement(UntypedAttributes, Repeatable):
    """A resource, a data source, an ephemeral resource or an action."""

    _config_section: str
    _provided_type: str
    _generator_entries: Mapping[str, Any] | None
    _has_moved_away = False

    _untyped = Repeatable._untyped

    lifecycle: Any = MetaArgument()
    provider: Any = MetaArgument()

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        terraform_resource_type: str,
        terraform_generator_metadata: Any = None,
        connection: Any = None,
        count: Any = None,
        depends_on: Any = None,
        for_each: Any = None,
        lifecycle: Any = None,
        provider: Any = None,
        provisioners: Any = None,
    ) -> None:
        given = {"count": count, "depends_on": depends_on, "for_each": for_each}
        given.update(lifecycle=lifecycle, provider=provider)
        if self._config_section == "resource":
            given.update(connection=connection, provisioners=provisioners)
        with blaming(lambda: path_for(self, scope, id)):
            meta.expect(terraform_resource_type, str, "a string as terraform_resource_type")
            generator = meta.generator_entries(terraform_generator_metadata)
            checked = meta.check_meta({name: value for name, value in given.items() if value is not None})
        self._join_as(scope, id, terraform_resource_type, generator, checked)

    def _join_as(
        self,
        scope: Construct,
        id: str,
        type_: str,
        generator: Mapping[str, Any] | None,
        meta_arguments: dict[str, Any],
        validate: Callable[[], list[str]] | None = None,
    ) -> None:
        section = self._config_section
        self._join_stack(scope, id, type_ if section == "resource" else f"{section}.{type_}", validate)
        own = vars(self)
        own["_provided_type"] = own["_overrides_listed_as"] = type_
        own["_generator_entries"] = generator
        self._start_meta(meta_arguments)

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
    def terraform_meta_arguments(self) -> Mapping[str, Any]:
        written = encode(self._meta_body())
        return {camel_case(name): value for name, value in written.items() if name != "provisioner"}

    def _element_identity(self) -> Identity:
        generator = self._generator_entries
        provider = generator["provider_name"] if generator else None
        return Identity(self._terraform_address(), not self._has_moved_away, provider)

    def _terraform_fragment(self) -> dict[str, Any]:
        body = self._commented_body()
        fragment = {self._config_section: {self._provided_type: {self._fix_name(): body}}}
        parent = self._tree_place.parent
        if self._config_section == "data" and parent and hasattr(parent.construct, "_holds_data_sources"):
            return {"check": {parent.construct.friendly_unique_id: fragment}}
        return fragment


class TerraformDataSource(ProvidedElement, core.TerraformDataSource, stands_for="TerraformDataSource"):
    """The base of every data source: something that Terraform reads and does not manage."""

    _config_section = "data"

    @classmethod
    def is_terraform_data_source(cls, x: Any) -> bool:
        """Whether `x` is a data source, ours or the core's."""
        return isinstance(x, core.TerraformDataSource)


class TerraformResource(ProvidedElement, core.TerraformResource, stands_for="TerraformResource"):
    """The base of every resource: an object that Terraform creates, updates and deletes."""

    _config_section = "resource"
    _import_blocks: Mapping[str, dict[str, Any]] = {}
    _declared_move: MoveById | MoveToTarget | None = None
    _action_triggers: tuple[dict[str, Any], ...] = ()

    connection: Any = MetaArgument()
    provisioners: Any = MetaArgument()

    @classmethod
    def is_terraform_resource(cls, x: Any) -> bool:
        """Whether `x` is a resource, ours or the core's."""
        return isinstance(x, core.TerraformResource)

    def import_from(
        self,
        id: Any = None,
        provider: core.TerraformProvider | None = None,
        *,
        key: Any = None,
        for_each: Any = None,
        identity: Any = None,
    ) -> None:
        """Adopts an existing object.

        With count or for_each, give the instance's `key`, once for each; or an `id` made from the resource's
        iterator; or a `for_each` of the import's own, whose keys are the instances'.
        """
        with blaming(self._place, "import_from"):
            if self._is_instance:
                raise Problem("call this on the construct, and give the instance as key=.")
            repeat = self._repeated_by()
            if repeat == "for_each" and key is None and for_each is None and not is_known([id, identity]):
                for_each = self._meta_arguments.get("for_each")
            if (repeat is None) != (key is None and for_each is None):
                raise Problem(
                    f"with {repeat}, give key= or for_each=." if repeat else "only instances have keys."
                )
            block = imports.import_block(id, self._check_identity(identity), provider, for_each)
            fix_names(block)
            if provider is not None and self.provider is None:
                # Terraform wants an import and its resource to name the same provider.
                self.provider = provider
            elif provider is not None and self.provider.fqn != provider.fqn:
                raise Problem("the resource has another provider. Give both the same one.")
            if for_each is not None and key is None:
                block["to"] = BareAddress("{0}[each.key]", self._expression)
            elif key is not None:
                block["to"] = BareAddress("{0}[{1}]", self._expression, capture_argument(key, "key"))
            else:
                block["to"] = Dependency(self)
        self._import_blocks = {
            **self._import_blocks,
            f"{exact_repr(key)} {exact_repr(id if for_each is not None else None)}": block,
        }
        if version := imports.minimum_version(block):
            self._tree_place.record.require(version)

    def add_action_trigger(
        self,
        *,
        events: Sequence[ActionEvent],
        actions: Sequence[ProvidedElement | str],
        condition: Any = None,
    ) -> None:
        """Has Terraform run the actions, in this order, at each of the events if the condition holds."""
        with blaming(self._place, "add_action_trigger"):
            self._require_whole("")
            block = trigger_block(self._tree_place, events, actions, condition)
            self._check_meta_uses("", block)
        self._action_triggers += (block,)
        self._tree_place.record.require(ACTIONS_SINCE)

    def _meta_body(self) -> dict[str, Any]:
        body = super()._meta_body()
        if self._action_triggers:
            body["lifecycle"] = {**body.get("lifecycle", {}), "action_trigger": list(self._action_triggers)}
        return body

    def move_to(self, move_target: str, index: str | float | None = None) -> None:
        """Moves its object to the resource that has this move target, or to its instance `index`."""
        with blaming(self._place, "move_to"):
            meta.expect(index, str | float | None, "a key or a position as index")
        self._note_move(MoveToTarget(self._checked_for_move(move_target), index), away=True)

    def move_to_id(self, id: str) -> None:
        """Moves its object to another Terraform address."""
        self._note_move(MoveById(self._terraform_address(), self._checked_for_move(id)), away=True)

    def move_from_id(self, id: str) -> None:
        """Takes over the object that the state has under another Terraform address."""
        self._note_move(MoveById(self._checked_for_move(id), self._terraform_address()), away=False)

    def add_move_target(self, move_target: str) -> None:
        """Gives it a name by which another resource's `move_to` can find it."""
        self.cdktf_stack.move_targets.add_resource_target(self, self._checked_for_move(move_target))

    def has_resource_move(self) -> Any:
        """The move that was declared on it, or None."""
        return self._declared_move and self._declared_move.as_struct()

    def _checked_for_move(self, given: Any) -> str:
        with blaming(self._place):
            if self._is_instance:
                raise Problem("to move one instance, use TerraformMoved.")
            text: str = capture(meta.expect(given, str, "a string"))
        return text

    def _note_move(self, move: MoveById | MoveToTarget, *, away: bool) -> None:
        if self._declared_move is not None:
            raise SynthError(
                f"{self._place()}: a resource can move only once in a deploy, and this one has a move "
                "already. Keep one of them, or chain them with TerraformMoved."
            )
        self._declared_move, self._has_moved_away = move, away

    def _check_identity(self, identity: Any) -> Any:
        return identity

    def _terraform_fragment(self) -> dict[str, Any]:
        fragment = {} if self._has_moved_away else super()._terraform_fragment()
        if self._declared_move:
            fragment["moved"] = [self._declared_move.block(self)]
        if self._import_blocks:
            fragment["import"] = list(self._import_blocks.values())
        return fragment

    def _terraform_metadata(self) -> dict[str, Any]:
        metadata = super()._terraform_metadata()
        if self._import_blocks:
            metadata["imports"] = {self._provided_type: [self._fix_name()]}
        if self._declared_move:
            metadata["moved"] = {self._provided_type: [self._fix_name()]}
        return metadata
