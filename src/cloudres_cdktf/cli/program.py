"""What the `cloudres` executable runs.

Importing click takes half as long as a small app on the Python core. `cloudres synth` with no flag has
nothing to parse, so it loads click only if it has a warning or an error to show.
"""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cloudres_cdktf.workflow import Event

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    # A command makes little garbage. Searching for it, above all at exit, would take a fifth of its start.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        if sys.argv[1:] == ["synth"]:
            _synthesize()
        else:
            from cloudres_cdktf.cli.commands import main

            main(prog_name="cloudres")
    finally:
        gc.freeze()


def _synthesize() -> None:
    try:
        from cloudres_cdktf.cli.synthesizing import synthesize
        from cloudres_cdktf.config.project import Project

        result = synthesize(Project.find(), None, _show, hcl=False)
        print(result.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding), flush=True)
    except (Exception, KeyboardInterrupt) as error:
        from cloudres_cdktf.cli.commands import end_with

        end_with(error)


def _show(event: Event) -> None:
    from cloudres_cdktf.cli.display import Display

    Display().show(event)
