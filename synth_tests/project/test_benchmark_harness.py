import sys

import pytest

from benchmarks.harness import Comparison, Contender, Sample, Target, measure, report, run_once


def python(name, code, folder, **options):
    return Contender(name, [sys.executable, "-S", "-c", code], folder, **options)


def test_contenders_take_turns_after_a_warm_up(tmp_path):
    def logging(name, **options):
        return python(name, f"open('log', 'a').write('{name}')", tmp_path, **options)

    samples = measure(Comparison("turns", [logging("a"), logging("b"), logging("c", runs=1)], runs=2))
    assert (tmp_path / "log").read_text() == "ab" + "abc" + "ab"
    assert [len(own) for own in samples] == [2, 2, 1]


def test_memory_counts_child_processes(tmp_path):
    child = "import time; held = b'x' * 200_000_000; time.sleep(1.5)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert 200e6 < run_once(python("parent", parent, tmp_path)).peak_bytes < 300e6


def test_a_failed_process_is_never_a_result(tmp_path):
    with pytest.raises(SystemExit, match="broken exited 1:\nno such stack"):
        run_once(python("broken", "raise SystemExit('no such stack')", tmp_path))


@pytest.mark.parametrize(("memory_target", "verdict"), [(0.5, "met"), (0.4, "MISSED")])
def test_ratios_of_medians_are_held_against_the_targets(tmp_path, capsys, memory_target, verdict):
    contenders = [python("ours", "", tmp_path), python("peer", "", tmp_path)]
    comparison = Comparison("ratios", contenders, time_target=0.3, memory_target=memory_target)
    met = report(comparison, [[Sample(1, 50), Sample(2, 50), Sample(9, 50)], [Sample(8, 100)]])
    printed = capsys.readouterr().out
    assert met is (verdict == "met")
    assert "Time: 0.250x, target 0.3x: met" in printed
    assert f"Memory: 0.500x, target {memory_target}x: {verdict}" in printed


def test_any_pair_of_contenders_can_have_a_target(tmp_path, capsys):
    slow, fast, peer = contenders = [python(name, "", tmp_path) for name in ("slow", "fast", "peer")]
    samples = [[Sample(4, 1)], [Sample(1, 1)], [Sample(10, 1)]]
    assert report(Comparison("pairs", contenders, targets=[Target(fast, peer, time=0.1)]), samples)
    assert "fast, over peer:\n- Time: 0.100x, target 0.1x: met" in capsys.readouterr().out
    assert not report(Comparison("pairs", contenders, targets=[Target(slow, peer, time=0.1)]), samples)


def test_a_memory_limit_needs_no_peer(tmp_path):
    comparison = Comparison("alone", [python("ours", "", tmp_path)], memory_limit=100)
    assert report(comparison, [[Sample(1, 100)]])
    assert not report(comparison, [[Sample(1, 101)]])
