"""What the guard adds to a synthesis, and to a loop that does nothing but what it watches."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import APPS, PYTHON, Comparison, Contender


def with_and_without(scratch: Path, script: str, *arguments: str, repeats: int) -> list[Contender]:
    ways: dict[str, list[str | Path]] = {
        "guarded": ["-m", "cloudres_cdktf"],
        "plain": [APPS / "unguarded.py"],
    }
    env = {"CLOUDRES_CORE": "python", "PYTHONDONTWRITEBYTECODE": ""}
    return [
        Contender(name, [PYTHON, *runner, APPS / script, *arguments], scratch, env=env, repeats=repeats)
        for name, runner in ways.items()
    ]


def comparisons(scratch: Path) -> Iterator[Comparison]:
    chain = ("chain.py", "cloudres_cdktf", "cloudres_cdktf.providers.google")
    for count in (1, 1_000):
        yield Comparison(
            f"Synthesize {count:,} resource{'s' * (count > 1)} under the guard",
            with_and_without(scratch, *chain, str(count), repeats=10),
            time_target=1.1,
        )
    yield Comparison(
        "A tight loop over plain strings under the guard",
        with_and_without(scratch, "plain_strings.py", "2000", repeats=2),
        time_target=2.4,
    )
