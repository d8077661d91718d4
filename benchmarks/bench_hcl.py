"""What rendering HCL adds to the synthesis of a chain of Cloud Deploy targets."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import APPS, PYTHON, Comparison, Contender
from synth_tests.support.apps import stack_folder
from synth_tests.support.tools import ROOT

CHAIN = APPS / "chain.py"


def synthesis(scratch: Path, count: int, *, hcl: bool) -> Contender:
    project = scratch / f"{'hcl' if hcl else 'json'}-{count}"
    project.mkdir(exist_ok=True)

    def wrote_every_resource() -> None:
        text = (stack_folder(project, "chain") / ("main.tf" if hcl else "main.tf.json")).read_bytes()
        assert text.count(b'"mirror"') == count

    return Contender(
        f"{count:,} resources as {'HCL' if hcl else 'JSON'}",
        [PYTHON, CHAIN, "cloudres_cdktf", "cloudres_cdktf.providers.google", str(count)],
        project,
        env={"SYNTH_HCL_OUTPUT": "true" if hcl else "false"},
        check=wrote_every_resource,
    )


def comparisons(scratch: Path) -> Iterator[Comparison]:
    yield Comparison(
        "Synthesize 10,000 resources as HCL",
        [synthesis(scratch, 10_000, hcl=True), synthesis(scratch, 10_000, hcl=False)],
        runs=3,
        warm_up=False,
        time_target=1.2,
    )
    yield Comparison(
        "Render four times as many resources",
        [
            Contender(f"{count:,} resources", [PYTHON, "-m", "benchmarks.apps.render", str(count)], ROOT)
            for count in (20_000, 5_000)
        ],
        runs=2,
        warm_up=False,
        time_target=4.4,
    )
