"""The names that generated stubs use. Only type checkers read this module.

Users commit their stubs, so a name here may be widened but never removed.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeAlias, TypedDict, TypeVar

if TYPE_CHECKING:
    from constructs import Construct as Construct

    from cloudres_cdktf.bindings.blocks import ObjectList, ObjectMap, OutputReference
    from cloudres_cdktf.bindings.maps import AnyMap as AnyMap
    from cloudres_cdktf.bindings.maps import BooleanMap as BooleanMap
    from cloudres_cdktf.bindings.maps import NumberMap as NumberMap
    from cloudres_cdktf.bindings.maps import StringMap as StringMap
    from cloudres_cdktf.bindings.structs import Struct as Struct
    from cloudres_cdktf.expressions import Dynamic
    from cloudres_cdktf.expressions import ListRef as ListRef
    from cloudres_cdktf.expressions import MapRef as MapRef
    from cloudres_cdktf.expressions import NumberRef as NumberRef
    from cloudres_cdktf.expressions import Ref as Ref
    from cloudres_cdktf.expressions import StringRef as StringRef
    from cloudres_cdktf.hosts.core import core
    from cloudres_cdktf.tree.elements.generated import Action as Action
    from cloudres_cdktf.tree.elements.generated import DataSource as DataSource
    from cloudres_cdktf.tree.elements.generated import EphemeralResource as EphemeralResource
    from cloudres_cdktf.tree.elements.generated import GeneratedResource
    from cloudres_cdktf.tree.elements.module import Module as Module
    from cloudres_cdktf.tree.elements.provider import Provider as Provider

    Resource: TypeAlias = GeneratedResource

    Item = TypeVar("Item", covariant=True)
    Stored = TypeVar("Stored")
    Accepted = TypeVar("Accepted")

    class Items(Protocol[Item]):
        """A sequence other than `str`, whose `__contains__` takes only strings."""

        def __contains__(self, value: object, /) -> bool: ...
        def __getitem__(self, index: int, /) -> Item: ...
        def __iter__(self) -> Iterator[Item]: ...
        def __len__(self) -> int: ...

    IResolvable: TypeAlias = core.IResolvable
    TerraformProvider: TypeAlias = core.TerraformProvider

    # Terraform converts between strings and numbers, so each takes the other's references.
    Str: TypeAlias = str | NumberRef | IResolvable
    Num: TypeAlias = float | StringRef | IResolvable
    Bool: TypeAlias = bool | IResolvable

    Values: TypeAlias = Sequence[Accepted | None] | IResolvable
    Entries: TypeAlias = Mapping[str, Accepted | None] | IResolvable
    StrListInput: TypeAlias = Items[Str | None] | IResolvable | ListRef[float, NumberRef]
    NumListInput: TypeAlias = Values[Num] | ListRef[str, StringRef]
    AnyListInput: TypeAlias = Items[Any] | IResolvable
    StrMapInput: TypeAlias = Entries[Str] | MapRef[float, NumberRef]
    NumMapInput: TypeAlias = Entries[Num] | MapRef[str, StringRef]
    AnyMapInput: TypeAlias = Entries[Any]

    class Opaque(Generic[Item]):
        """Nothing has this type. It makes an alias recursive, so that mypy does not unfold it.

        To word an error, mypy would otherwise expand shared dicts as a tree, and run out of memory on wafv2.
        """

    Blocks: TypeAlias = Sequence[Accepted | IResolvable | Dynamic[Accepted]]
    Object: TypeAlias = (
        Accepted | Blocks[Accepted] | IResolvable | Dynamic[Accepted] | Opaque["Object[Accepted]"]
    )
    Objects: TypeAlias = Blocks[Accepted] | IResolvable | Dynamic[Accepted] | Opaque["Objects[Accepted]"]
    # mypy reads the dicts in a tuple as structs only if None is part of the same alias.
    OptionalObjects: TypeAlias = (
        Blocks[Accepted] | IResolvable | Dynamic[Accepted] | Opaque["OptionalObjects[Accepted]"] | None
    )
    ObjectsByKey: TypeAlias = (
        Mapping[str, Accepted | IResolvable]
        | IResolvable
        | Dynamic[Accepted]
        | Opaque["ObjectsByKey[Accepted]"]
    )

    class ConditionDict(TypedDict):
        condition: Bool | str
        error_message: Str

    class LifecycleDict(TypedDict, total=False):
        create_before_destroy: bool | None
        prevent_destroy: bool | None
        ignore_changes: Items[str] | Literal["all"] | None
        replace_triggered_by: Items[Any] | None
        precondition: Sequence[core.Precondition | ConditionDict] | None
        postcondition: Sequence[core.Postcondition | ConditionDict] | None

    Key: TypeAlias = Str | Num
    Count: TypeAlias = Num | core.TerraformCount
    DependsOn: TypeAlias = Items[core.ITerraformDependable | str | IResolvable]
    ForEach: TypeAlias = core.ITerraformIterator
    Lifecycle: TypeAlias = core.TerraformResourceLifecycle | LifecycleDict
    Connection: TypeAlias = (
        core.SSHProvisionerConnection | core.WinrmProvisionerConnection | Mapping[str, Any]
    )
    Provisioners: TypeAlias = Sequence[
        core.FileProvisioner | core.LocalExecProvisioner | core.RemoteExecProvisioner | Mapping[str, Any]
    ]
    ModuleProviders: TypeAlias = Sequence[
        TerraformProvider | core.TerraformModuleProvider | Mapping[str, Any]
    ]

    class Holder(Generic[Stored, Accepted]):
        @property
        def internal_value(self) -> Stored | None:
            """What was set, or None."""

        @internal_value.setter
        def internal_value(self, value: Accepted | None) -> None: ...

    class ReferenceTo(Holder[Stored, Accepted], OutputReference): ...

    class ListOf(Holder[Stored, Accepted], ObjectList, Generic[Item, Stored, Accepted]):
        def _item(self, expression: Any) -> Item: ...
        def get(self, index: Num) -> Item: ...
        def __getitem__(self, index: Num) -> Item: ...

    class MapOf(Holder[Stored, Accepted], ObjectMap, Generic[Item, Stored, Accepted]):
        def _item(self, expression: Any) -> Item: ...
        def get(self, key: Str) -> Item: ...
        def __getitem__(self, key: Str) -> Item: ...
