"""The host of this process. Importing this module fixes it, and starts Node if it needs to."""

from typing import TYPE_CHECKING

from cloudres_cdktf.hosts.chosen import CHOICE

if TYPE_CHECKING or CHOICE.name != "python":
    from cloudres_cdktf.hosts.jsii import *  # noqa: F403
else:
    from cloudres_cdktf.hosts.python import *  # noqa: F403
