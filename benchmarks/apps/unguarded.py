"""unguarded.py SCRIPT [ARGUMENTS]: runs a script with the runner's garbage collection, but no guard."""

import sys

from cloudres_cdktf.common.collector import collect_seldom

collect_seldom()
del sys.argv[0]
with open(sys.argv[0], "rb") as script:
    exec(compile(script.read(), sys.argv[0], "exec"), {"__name__": "__main__"})
