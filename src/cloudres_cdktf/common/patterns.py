"""Regular expressions that compile on first use.

An app imports some forty and uses a few. Compiling them all would take a tenth of a small app's time.
"""

from __future__ import annotations

import re
from typing import cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        member = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return member


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Use its methods, since the functions of `re` take only a real pattern."""
    return cast("re.Pattern[str]", _LazyPattern(source, flags))
