"""Time whole processes side by side. Only ratios within one run mean anything."""

from __future__ import annotations

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import attrs
import psutil

ROOT = Path(__file__).resolve().parent.parent
APPS = ROOT / "benchmarks" / "apps"
TOOLS = ROOT / ".tools"
PYTHON = Path(sys.executable)
CLOUDRES = PYTHON.with_name("cloudres")
PEER_PYTHON = TOOLS / "cdktn" / "bin" / "python"
"""Has cdktn and its prebuilt google provider."""
CDKTN_CLI = TOOLS / "cdktn-cli" / "node_modules" / ".bin" / "cdktn"

SAMPLE_SECONDS = 0.01
SAMPLES_BETWEEN_SCANS = 10


@attrs.frozen
class Contender:
    name: str
    command: Sequence[str | Path]
    cwd: Path
    env: Mapping[str, str] = attrs.Factory(dict)
    """Added to the environment."""
    before: Callable[[], object] | None = None
    """Runs untimed before each run."""
    check: Callable[[], object] | None = None
    """Runs untimed after each run, and raises if the work was not done."""
    runs: int | None = None
    """Fewer runs and no warm-up, for a peer that takes minutes."""
    repeats: int = 1
    """Runs in each turn, for one so short that a single run would catch only a moment of the machine."""


@attrs.frozen
class Target:
    """Ceilings on one contender's ratios over another. A ratio with no ceiling is only shown."""

    ours: Contender
    beside: Contender
    time: float | None = None
    memory: float | None = None


@attrs.frozen
class Comparison:
    """The first contender is ours. Ratios are ours over each other one, and targets are over the second."""

    title: str
    contenders: Sequence[Contender]
    runs: int = 5
    warm_up: bool = True
    time_target: float | None = None
    memory_target: float | None = None
    memory_limit: int | None = None
    """A ceiling on our peak memory, in bytes."""
    targets: Sequence[Target] = ()
    """For other pairs than the first two."""

    def all_targets(self) -> list[Target]:
        if self.time_target is None and self.memory_target is None:
            return list(self.targets)
        ours, beside = self.contenders[:2]
        return [Target(ours, beside, self.time_target, self.memory_target), *self.targets]


@attrs.frozen
class Sample:
    seconds: float
    peak_bytes: int

    def over(self, other: Sample) -> tuple[float, float]:
        return self.seconds / other.seconds, self.peak_bytes / max(other.peak_bytes, 1)


def watch_memory(root: psutil.Process, finished: threading.Event, totals: list[int]) -> None:
    """Sample the resident memory of a process and its descendants. Finding them is the slow part."""
    family = [root]
    while not finished.wait(SAMPLE_SECONDS):
        if len(totals) % SAMPLES_BETWEEN_SCANS == 0:
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
        total = 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
        totals.append(total)


def run_once(contender: Contender) -> Sample:
    if contender.before:
        contender.before()
    finished, totals = threading.Event(), [0]
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        start = time.perf_counter()
        process = psutil.Popen(
            [str(part) for part in contender.command],
            cwd=contender.cwd,
            env={**os.environ, **contender.env},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        watcher = threading.Thread(target=watch_memory, args=(process, finished, totals))
        watcher.start()
        try:
            status = process.wait()
            seconds = time.perf_counter() - start
        finally:
            finished.set()
            watcher.join()
        if status:
            log.seek(0)
            raise SystemExit(f"{contender.name} exited {status}:\n{log.read()[-4000:]}")
    if contender.check:
        contender.check()
    return Sample(seconds, max(totals))


def take_turn(contender: Contender) -> Sample:
    """The mean time, since a long run also takes in the machine's slow moments."""
    samples = [run_once(contender) for _ in range(contender.repeats)]
    seconds = statistics.fmean(sample.seconds for sample in samples)
    return Sample(seconds, max(sample.peak_bytes for sample in samples))


def measure(comparison: Comparison, runs: int | None = None) -> list[list[Sample]]:
    """Each contender's samples. They take turns, so that a slow spell of the machine falls on all of them."""
    if comparison.warm_up:
        for contender in comparison.contenders:
            if contender.runs is None:
                run_once(contender)
    samples: list[list[Sample]] = [[] for _ in comparison.contenders]
    for turn in range(runs or comparison.runs):
        for contender, own in zip(comparison.contenders, samples, strict=True):
            if contender.runs is None or turn < contender.runs:
                own.append(take_turn(contender))
    return samples


def median(samples: Sequence[Sample]) -> Sample:
    return Sample(
        statistics.median(sample.seconds for sample in samples),
        round(statistics.median(sample.peak_bytes for sample in samples)),
    )


def judge(what: str, found: float, target: float | None, unit: str = "x") -> bool:
    met = target is None or found <= target
    verdict = "" if target is None else f", target {target:g}{unit}: {'met' if met else 'MISSED'}"
    print(f"- {what}: {found:.3f}{unit}{verdict}")
    return met


def report(comparison: Comparison, samples: Sequence[Sequence[Sample]]) -> bool:
    """Print a Markdown table, and say whether every target was met."""
    medians = [median(own) for own in samples]
    ours = medians[0]
    ratios = [ours.over(other) for other in medians]
    print(f"\n### {comparison.title}\n")
    print("| | Runs | Median | Range | Peak memory | Our time | Our memory |\n|---|---|---|---|---|---|---|")
    for contender, own, middle, ratio in zip(comparison.contenders, samples, medians, ratios, strict=True):
        times = [sample.seconds for sample in own]
        shares = " | " if middle is ours else f"{ratio[0]:.3f}x | {ratio[1]:.3f}x"
        print(
            f"| {contender.name} | {len(own) * contender.repeats} | {middle.seconds:.3f} s "
            f"| {min(times):.2f}-{max(times):.2f} s | {middle.peak_bytes / 1e6:.0f} MB | {shares} |"
        )
    by_name = {
        contender.name: middle for contender, middle in zip(comparison.contenders, medians, strict=True)
    }
    verdicts = []
    for target in comparison.all_targets():
        print(f"\n{target.ours.name}, over {target.beside.name}:")
        time_ratio, memory_ratio = by_name[target.ours.name].over(by_name[target.beside.name])
        verdicts += [judge("Time", time_ratio, target.time), judge("Memory", memory_ratio, target.memory)]
    if comparison.memory_limit:
        print()
        verdicts.append(judge("Peak memory", ours.peak_bytes / 1e9, comparison.memory_limit / 1e9, " GB"))
    sys.stdout.flush()
    return all(verdicts)
