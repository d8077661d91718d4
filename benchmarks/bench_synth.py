"""Synthesis of a chain of Cloud Deploy targets on each core, beside the fastest peer and two floors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import APPS, PEER_PYTHON, PYTHON, Comparison, Contender, Target
from synth_tests.support.apps import read_stacks

Ceilings = tuple[float, float | None]
"""On time and on memory, as ratios over the peer."""


def targets(project: Path) -> dict[str, Any]:
    return read_stacks(project)["chain"]["resource"]["google_clouddeploy_target"]


def project(scratch: Path, name: str, count: int) -> Path:
    folder = scratch / f"{name}-{count}"
    folder.mkdir(exist_ok=True)
    return folder


def ours(scratch: Path, core: str, count: int, repeats: int = 1) -> Contender:
    folder = project(scratch, core, count)

    def wrote_all() -> None:
        assert len(targets(folder)) == count

    command = [PYTHON, APPS / "chain.py", "cloudres_cdktf", "cloudres_cdktf.providers.google", str(count)]
    name, env = f"{core} core, {count:,}", {"CLOUDRES_CORE": core}
    return Contender(name, command, folder, env=env, check=wrote_all, repeats=repeats)


def beside_the_peer(
    scratch: Path, count: int, *, cdktf: Ceilings, python: Ceilings, **settings: Any
) -> Comparison:
    on_cdktf, on_python = ours(scratch, "cdktf", count, 3), ours(scratch, "python", count, 10)

    def writing_the_same(name: str, command: list[str | Path], repeats: int = 1) -> Contender:
        folder = project(scratch, name.split()[0], count)

        def check() -> None:
            same = targets(folder) == targets(on_cdktf.cwd) == targets(on_python.cwd)
            assert same, f"{name} and our cores wrote different resources"

        env = {"CDKTF_OUTDIR": "cdktf.out"}
        return Contender(name, [*command, str(count)], folder, env=env, check=check, repeats=repeats)

    peer = writing_the_same(
        "cdktn 0.24, prebuilt google", [PEER_PYTHON, APPS / "chain.py", "cdktn", "cdktn_provider_google"]
    )
    floor = writing_the_same("dicts and json.dumps", [PYTHON, APPS / "plain_dicts.py"], 10)
    bare_folder = project(scratch, "bare", count)

    def bare_wrote_all() -> None:
        assert len(targets(bare_folder)) == count

    bare_command = [PYTHON, APPS / "core_alone.py", str(count)]
    bare = Contender("cdktf alone, no attributes", bare_command, bare_folder, check=bare_wrote_all)
    return Comparison(
        f"Synthesize {count:,} resource{'s' * (count > 1)}",
        [on_cdktf, on_python, peer, bare, floor],
        targets=[Target(on_cdktf, peer, *cdktf), Target(on_python, peer, *python), Target(on_python, floor)],
        **settings,
    )


def comparisons(scratch: Path) -> Iterator[Comparison]:
    yield beside_the_peer(scratch, 1, cdktf=(0.22, 0.21), python=(0.03, None), runs=7)
    yield beside_the_peer(scratch, 1_000, cdktf=(0.30, 0.23), python=(0.05, 0.06), runs=3, warm_up=False)
    yield beside_the_peer(scratch, 10_000, cdktf=(0.35, 0.33), python=(0.08, None), runs=3, warm_up=False)
    yield Comparison(
        "Ten times as many resources on the python core",
        [ours(scratch, "python", 100_000), ours(scratch, "python", 10_000, 10)],
        runs=3,
        warm_up=False,
        time_target=11,
        memory_target=10,
    )
