"""A tight loop in which nearly every step is an operation that the guard watches."""

import sys


def tally(names: list[str], rounds: int) -> int:
    seen: dict[str, int] = {}
    total = 0
    for _ in range(rounds):
        for name in names:
            if name.startswith("web") or name == "db-7":
                total += len(name.replace("-", "_").upper())
            parts = name.split("-")
            if parts[0] != "db" and "7" in name:
                total += len(name[:5])
            seen[name] = seen.get(name, 0) + 1
    return total + len(seen)


names = [f"{kind}-{number}" for kind in ("web", "db") for number in range(500)]
print(tally(names, int(sys.argv[1])))
