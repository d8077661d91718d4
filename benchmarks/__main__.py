"""Run the benchmarks. Each bench_AREA.py has `comparisons(scratch)`, which yields `harness.Comparison`s."""

import argparse
import compileall
import importlib
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks import harness
from synth_tests.support.tools import isolate

AREAS = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


def describe_machine() -> str:
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout.strip()
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, Python {platform.python_version()}, Node {node}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
    parser.add_argument("--runs", type=int, help="timed runs of each contender")
    parser.add_argument("--only", default="", metavar="TEXT", help="comparisons whose title has this text")
    arguments = parser.parse_args()
    if unknown := set(arguments.areas) - set(AREAS):
        parser.error(f"no area named {', '.join(sorted(unknown))}; choose from {', '.join(AREAS)}")

    results = []
    with tempfile.TemporaryDirectory(prefix="cloudres-bench-") as folder:
        isolate(Path(folder))
        os.environ["CLOUDRES_CORE"] = "cdktf"
        # Installers compile the dependencies and the peers, but not an editable package.
        compileall.compile_dir(harness.ROOT / "src", quiet=1)
        print(describe_machine())
        for area in arguments.areas or AREAS:
            scratch = Path(folder, area)
            scratch.mkdir()
            for comparison in importlib.import_module(f"benchmarks.bench_{area}").comparisons(scratch):
                if arguments.only in comparison.title:
                    results.append(harness.report(comparison, harness.measure(comparison, arguments.runs)))
    if not results:
        parser.error(f"no comparison has {arguments.only!r} in its title")
    return 0 if all(results) else 1


sys.exit(main())
