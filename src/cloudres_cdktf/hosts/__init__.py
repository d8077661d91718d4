"""What the synthesizer stands on: base classes, the tree, tokens, and constructs of other libraries.

`host` is the one in use: `jsii`, on the real cdktf or cdktn core, or `python`, which needs no Node.
Importing this package fixes it, and starts Node if it needs to.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from cloudres_cdktf.hosts.chosen import CHOICE

if TYPE_CHECKING:
    from cloudres_cdktf.hosts.interface import Host

host: Host
if CHOICE.name == "python":
    from cloudres_cdktf.hosts import python
    from cloudres_cdktf.hosts.python.guard import ImportGuard

    host = python
    sys.meta_path.insert(0, ImportGuard())
else:
    from cloudres_cdktf.hosts import jsii

    host = jsii
