"""Where the constructs of one stack used to be. Users' names and addresses depend on the order here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from cloudres_cdktf.config.naming import Ids
from cloudres_cdktf.errors import SynthError

MOST_EARLIER_PATHS = 1000


def is_within(path: Ids, top: Ids) -> bool:
    return path[: len(top)] == top


class History:
    def __init__(self) -> None:
        self.moves: dict[Ids, list[Ids]] = {}
        """By the path of each construct that moved: the paths that it had, oldest first."""
        self.claims: defaultdict[Ids, list[Ids]] = defaultdict(list)
        """The same, the other way round."""
        self.followers: list[Callable[[], None]] = []
        """Each sets a default that comes from a path again."""

    def add(self, path: Ids, earlier: Ids) -> None:
        self.moves.setdefault(path, []).append(earlier)
        self.claims[earlier].append(path)
        for follow in self.followers:
            follow()

    def oldest(self, path: Ids) -> Ids:
        return next(self._paths_before(path, frozenset()), path)

    def earlier(self, path: Ids) -> list[Ids]:
        """Every path that it may have had, oldest first, since a state may date from any step."""
        found: dict[Ids, None] = {}
        for count, earlier in enumerate(self._paths_before(path, frozenset())):
            if count == MOST_EARLIER_PATHS:
                raise SynthError(
                    f"{'/'.join(path)}: the moves of it and its scopes combine into more than "
                    f"{MOST_EARLIER_PATHS} earlier paths. Remove the calls that every state has seen."
                )
            found[earlier] = None
        return list(found)

    def _paths_before(self, path: Ids, undone: frozenset[Ids]) -> Iterator[Ids]:
        """Undoes the nearest move first. `undone` has the constructs whose moves led to `path`."""
        for length in range(len(path), 0, -1):
            top = path[:length]
            # A path that was given to `moved_from` may lie in a scope that has moved on since.
            for moved in (top, *self.claims.get(top, ())) if undone else (top,):
                steps = () if moved in undone else self.moves.get(moved, [])
                for step in steps[: steps.index(top)] if top in steps else steps:
                    earlier = step + path[length:]
                    if not self._has_left(earlier, len(step), undone):
                        yield from self._paths_before(earlier, undone | {moved})
                        yield earlier

    def _has_left(self, path: Ids, scope_length: int, undone: frozenset[Ids]) -> bool:
        """Whether what had this path went its own way, and not with its scope."""
        return any(
            moved not in undone
            for length in range(scope_length + 1, len(path) + 1)
            for moved in self.claims.get(path[:length], ())
        )
