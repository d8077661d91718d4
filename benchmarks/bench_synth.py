"""Guarded synthesis of a chain of Cloud Deploy targets on each core, beside a peer and two floors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import APPS, PEER_PYTHON, PYTHON, Comparison, Contender, Target
from synth_tests.support.apps import read_stacks

OVER_THE_FLOOR = 1.2
"""For the cdktf core, whose time is nearly all Node's."""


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

    chain = [APPS / "chain.py", "cloudres_cdktf", "cloudres_cdktf.providers.google", str(count)]
    command = [PYTHON, "-m", "cloudres_cdktf", *chain]
    name, env = f"{core} core, {count:,}", {"CLOUDRES_CORE": core, "PYTHONDONTWRITEBYTECODE": ""}
    return Contender(name, command, folder, env=env, check=wrote_all, repeats=repeats)


def beside_the_peer(
    scratch: Path, count: int, *, time: float, memory: float, cdktf_memory: float, **settings: Any
) -> Comparison:
    """The ceilings are ratios over the peer, and the first two are the Python core's."""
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
    bare = Contender("cdktf alone, no attributes", bare_command, bare_folder, check=bare_wrote_all, repeats=3)
    return Comparison(
        f"Synthesize {count:,} resource{'s' * (count > 1)}",
        [on_cdktf, on_python, peer, bare, floor],
        targets=[
            Target(on_cdktf, bare, OVER_THE_FLOOR),
            Target(on_cdktf, peer, memory=cdktf_memory),
            Target(on_python, peer, time, memory),
            Target(on_python, floor),
        ],
        **settings,
    )


def comparisons(scratch: Path) -> Iterator[Comparison]:
    yield beside_the_peer(scratch, 1, time=0.03, memory=0.022, cdktf_memory=0.22, runs=7)
    yield beside_the_peer(scratch, 1_000, time=0.035, memory=0.038, cdktf_memory=0.24, runs=3, warm_up=False)
    yield beside_the_peer(scratch, 10_000, time=0.05, memory=0.14, cdktf_memory=0.31, runs=3, warm_up=False)
    yield Comparison(
        "Ten times as many resources on the python core",
        [ours(scratch, "python", 100_000), ours(scratch, "python", 10_000, 10)],
        runs=3,
        warm_up=False,
        time_target=12,
        memory_target=10,
    )
