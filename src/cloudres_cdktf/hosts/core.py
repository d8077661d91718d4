"""The core in use: `cdktf`, its fork `cdktn`, or the Python core's classes of the same names."""

from typing import TYPE_CHECKING

from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.chosen import CHOICE

__all__ = ["CORE_NAME", "Construct", "core"]

CORE_NAME = CHOICE.name

if TYPE_CHECKING:
    import cdktf as core
    from constructs import Construct
else:
    core, Construct = host.core, host.Construct
