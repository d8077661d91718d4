"""The core in use, and the host's base classes. Type checkers see cdktf's on every core."""

from typing import TYPE_CHECKING

from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.chosen import CHOICE

__all__ = [
    "CORE_NAME",
    "Construct",
    "IConstruct",
    "IValidation",
    "Meta",
    "Sendable",
    "SendableDynamic",
    "SendableStruct",
    "core",
]

CORE_NAME = CHOICE.name

if TYPE_CHECKING:
    import cdktf as core
    from constructs import Construct, IConstruct, IValidation
    from jsii import JSIIAbstractClass as Meta

    from cloudres_cdktf.hosts.jsii.sendables import Sendable, SendableDynamic, SendableStruct
else:
    core, Construct, Meta = host.core, host.Construct, host.Meta
    IConstruct, IValidation = host.IConstruct, host.IValidation
    Sendable, SendableDynamic, SendableStruct = host.Sendable, host.SendableDynamic, host.SendableStruct
