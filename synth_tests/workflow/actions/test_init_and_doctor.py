import json
import sys

import pytest

from synth_tests.support.apps import cloudres, read_stacks, read_tree
from synth_tests.support.processes import run
from synth_tests.support.tools import program


def test_a_new_project_passes_its_test_and_deploys_with_no_environment_activated(tmp_path):
    assert "cd 'my infra'" in cloudres("init", "my infra", cwd=tmp_path).stdout
    folder, tools = tmp_path / "my infra", tmp_path / "tools"
    assert "1 passed" in run([sys.executable, "-m", "pytest", "-q"], cwd=folder).stdout
    tools.mkdir()
    for name in ("node", "terraform"):
        (tools / name).symlink_to(program(name))
    env = {"PATH": tools, "VIRTUAL_ENV": None}
    assert "dev: applied (1 created)" in cloudres("deploy", "--auto-approve", cwd=folder, env=env).stdout
    assert "PROBLEM" not in cloudres("doctor", cwd=folder, env=env).stdout


def test_init_overwrites_nothing_and_says_what_it_left(tmp_path):
    theirs = {"main.py": b"print()", "pyproject.toml": b"[tool.poetry]\n", ".gitignore": b"*.tfstate*\r\n"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    printed = cloudres("init", cwd=tmp_path).stdout
    assert "pyproject.toml was kept as it is. Add to it: cloudres-cdktf pytest" in printed
    assert "poetry run cloudres deploy" in printed
    files = read_tree(tmp_path)
    assert theirs.items() <= files.items()
    assert json.loads(files["cdktf.json"])["app"] == "python -m cloudres_cdktf infra.py"
    again = cloudres("init", cwd=tmp_path, check=False)
    assert (again.returncode, read_tree(tmp_path)) == (1, files)


@pytest.mark.compat
def test_a_new_project_installs_and_runs_with_uv(tmp_path):
    cloudres("init", "--tool", "uv", cwd=tmp_path)
    uv_run, env = ["uv", "run", "--python", sys.executable], {"VIRTUAL_ENV": None}
    assert "1 passed" in run([*uv_run, "pytest", "-q"], cwd=tmp_path, env=env).stdout
    run([*uv_run, "cloudres", "synth"], cwd=tmp_path, env=env)
    assert list(read_stacks(tmp_path)) == ["dev"]


def test_doctor_reports_every_problem_at_once(tmp_path):
    cloudres("init", "--provider", "random", cwd=tmp_path)
    (tmp_path / "node").write_text("#!/bin/sh\necho v16.20.0")
    (tmp_path / "node").chmod(0o755)
    result = cloudres(
        "doctor",
        cwd=tmp_path,
        env={"PATH": tmp_path, "VIRTUAL_ENV": None, "CLOUDRES_CORE": None},
        check=False,
    )
    problems = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("PROBLEM")]
    assert (result.returncode, problems) == (1, ["Node", "Terraform", "Bindings"])
    assert "too old" in result.stdout and "cloudres get" in result.stdout


def test_doctor_reports_a_broken_project_file_beside_the_rest(tmp_path):
    (tmp_path / "cdktf.json").write_text("{")
    printed = cloudres("doctor", cwd=tmp_path, check=False).stdout
    assert "ok       Python" in printed and "PROBLEM  Project" in printed and "line 1" in printed


def test_the_projects_core_reaches_the_app_and_doctor_asks_no_node_of_the_python_core(tmp_path):
    cloudres("init", "--core", "python", cwd=tmp_path)
    env = {"CLOUDRES_CORE": None, "JSII_NODE": "no-such-node"}
    printed = cloudres("doctor", cwd=tmp_path, env=env).stdout
    assert 'python, because "core" in cdktf.json names it' in printed and "Not needed" in printed
    failed = cloudres(
        "synth", "--app", "echo core=$CLOUDRES_CORE; exit 3", cwd=tmp_path, env=env, check=False
    )
    assert failed.stdout == "core=python\n" and "status 3" in failed.stderr
    (tmp_path / "cdktf.json").write_text('{"core": "pyton"}')
    assert "python, cdktf or cdktn" in cloudres("synth", cwd=tmp_path, check=False).stderr
