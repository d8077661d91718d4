"""Programs whose cost could grow faster than their size, at a usual size and at ten times it."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import APPS, PYTHON, Comparison, Contender, Target
from synth_tests.support.apps import read_stacks

# Ten times as long, with room for noise. Starting Node hides most of the growth, so less is allowed there.
CEILINGS = {"python": 12, "cdktf": 3.6}


def occurrences(project: Path, text: str) -> int:
    return str(read_stacks(project)).count(text)


def written_or_refused(project: Path, size: int) -> bool:
    return (project / "refused.txt").exists() or occurrences(project, "var.text") > 0


# A case of apps/growth.py: its title, its usual size, and whether a run did the work.
CASES: dict[str, tuple[str, int, Callable[[Path, int], bool]]] = {
    "stacks": (
        "stacks that each depend on the two before",
        20,
        lambda project, size: len(read_stacks(project)) == size,
    ),
    "groups": (
        "a group of resources that depends on another",
        50,
        lambda project, size: occurrences(project, "terraform_data.first_") == size * size,
    ),
    "literal": (
        "lines with `${` in `literal()`",
        1_000,
        lambda project, size: occurrences(project, "{NAME_") == size,
    ),
    "digits": (
        "digits in a string",
        8_000,
        lambda project, size: occurrences(project, "1234567890") == size // 10,
    ),
    "slices": ("times `x = x[1:-1]` on a reference", 7, written_or_refused),
    "pairs": ("times `x = [x, x]` on a reference", 3, written_or_refused),
    "archives": (
        "small archive assets",
        30,
        lambda project, size: len(list(project.glob("cdktf.out/**/archive.zip"))) == size,
    ),
}


def contender(scratch: Path, case: str, core: str, size: int) -> Contender:
    project = scratch / f"{case}-{core}-{size}"
    project.mkdir()
    (project / "cdktf.json").write_text("{}")
    for index in range(size if case == "archives" else 0):
        (project / f"functions/{index}").mkdir(parents=True)
        (project / f"functions/{index}/main.py").write_text(f"NUMBER = {index}\n")

    def check() -> None:
        assert CASES[case][2](project, size), f"{project.name} did not write what was asked"

    command = [PYTHON, APPS / "growth.py", case, str(size)]
    return Contender(
        f"{size:,} on the {core} core", command, project, env={"CLOUDRES_CORE": core}, check=check
    )


def comparisons(scratch: Path) -> Iterator[Comparison]:
    for case, (title, size, _) in CASES.items():
        targets = [
            Target(
                contender(scratch, case, core, size * 10),
                contender(scratch, case, core, size),
                ceiling,
                ceiling,
            )
            for core, ceiling in CEILINGS.items()
        ]
        contenders = [each for target in targets for each in (target.ours, target.beside)]
        yield Comparison(f"Growth: {title}", contenders, runs=2, warm_up=False, targets=targets)
