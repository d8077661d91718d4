"""The names that the stubs of generated Azure modules use. Only type checkers read this module.

Users commit their stubs, so a name here may be widened but never removed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    from cloudres_cdktf.azure.arm import common
    from cloudres_cdktf.azure.arm.actions import ArmRead as ArmRead
    from cloudres_cdktf.azure.arm.actions import ArmRun as ArmRun
    from cloudres_cdktf.azure.arm.common import ArmEnum as ArmEnum
    from cloudres_cdktf.azure.arm.lookup import ArmLookup as ArmLookup
    from cloudres_cdktf.azure.arm.outputs import ArmList as ArmList
    from cloudres_cdktf.azure.arm.outputs import ArmMap as ArmMap
    from cloudres_cdktf.azure.arm.outputs import ArmObject as ArmObject
    from cloudres_cdktf.azure.arm.resource import ArmResource as ArmResource
    from cloudres_cdktf.hosts.core import core
    from cloudres_cdktf.providers.azapi import data_azapi_resource, resource, resource_action
    from cloudres_cdktf.runtime import annotations as t

    ManagedServiceIdentity = common.ManagedServiceIdentity
    ManagedServiceIdentityDict = common.ManagedServiceIdentityDict
    ManagedServiceIdentityType = common.ManagedServiceIdentityType

    Listed = TypeVar("Listed")

    Choice: TypeAlias = Listed | t.StringRef | t.IResolvable
    Choices: TypeAlias = t.Values[Choice[Listed]] | t.ListRef[str, t.StringRef]
    Identity: TypeAlias = common.ManagedServiceIdentity | common.ManagedServiceIdentityDict
    ParentInput: TypeAlias = core.TerraformElement | t.Str
    Retry: TypeAlias = resource.ResourceRetryDict
    ResourceRetry: TypeAlias = resource.ResourceRetry | resource.ResourceRetryDict
    ResourceTimeouts: TypeAlias = resource.ResourceTimeouts | resource.ResourceTimeoutsDict
    ReadTimeouts: TypeAlias = data_azapi_resource.DataAzapiResourceTimeoutsDict
    RunTimeouts: TypeAlias = resource_action.ResourceActionTimeoutsDict
