"""This process's environment variables, as the programs that it starts must get them."""

from __future__ import annotations

import os
import sys


def process_variables() -> dict[str, str]:
    """On Windows `os.environ` has its names in capitals, and Terraform tells `TF_VAR_a` by its case."""
    startup = getattr(sys.modules.get("nt"), "environ", ())
    spellings = {name.upper(): name for name in startup if name.upper().startswith("TF_")}
    return {spellings.get(name, name): value for name, value in os.environ.items()}
