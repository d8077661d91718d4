"""Synthesis of a chain of Cloud Deploy targets, beside the fastest peer and the core with no bindings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import PEER_PYTHON, PYTHON, Comparison, Contender
from synth_tests.support.apps import read_stacks

APPS = Path(__file__).with_name("apps")


def targets(project: Path) -> dict[str, Any]:
    return read_stacks(project)["chain"]["resource"]["google_clouddeploy_target"]


def comparison(scratch: Path, count: int, **settings: Any) -> Comparison:
    ours, peer, floor = folders = [scratch / f"{name}-{count}" for name in ("ours", "peer", "floor")]
    for folder in folders:
        folder.mkdir()

    def peer_wrote_the_same() -> None:
        assert targets(ours) == targets(peer), "the two bindings wrote different resources"

    def floor_wrote_all() -> None:
        assert len(targets(floor)) == len(targets(ours)) == count

    chain = APPS / "chain.py"
    contenders = [
        Contender(
            "cloudres-cdktf",
            [PYTHON, chain, "cloudres_cdktf", "cloudres_cdktf.providers.google", str(count)],
            ours,
        ),
        Contender(
            "cdktn 0.24, prebuilt google",
            [PEER_PYTHON, chain, "cdktn", "cdktn_provider_google", str(count)],
            peer,
            env={"CDKTF_OUTDIR": "cdktf.out"},
            check=peer_wrote_the_same,
        ),
        Contender(
            "cdktf alone, no attributes",
            [PYTHON, APPS / "core_alone.py", str(count)],
            floor,
            check=floor_wrote_all,
        ),
    ]
    return Comparison(f"Synthesize {count:,} resource{'s' * (count > 1)}", contenders, **settings)


def comparisons(scratch: Path) -> Iterator[Comparison]:
    yield comparison(scratch, 1, runs=5, time_target=0.22)
    yield comparison(scratch, 1_000, runs=3, time_target=0.45, memory_target=0.25)
    yield comparison(scratch, 10_000, runs=2, warm_up=False, time_target=0.8)
