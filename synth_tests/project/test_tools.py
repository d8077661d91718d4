"""The set-up script, on a machine with Terraform and no micromamba."""

import shutil
import sys

from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT, program, provider_versions


def install(clone, path, *names):
    (clone / "scripts").mkdir(exist_ok=True)
    script = shutil.copy(ROOT / "scripts" / "tools.py", clone / "scripts")
    return run([sys.executable, script, *names], env={"PATH": path}, check=False)


def test_the_users_own_terraform_fills_the_mirror(tmp_path):
    (tmp_path / "terraform").symlink_to(program("terraform"))
    result = install(tmp_path, tmp_path, "google-newest", "postgres")
    assert result.returncode == 0, result.stderr
    assert "psql is not on PATH" in result.stderr
    found = (tmp_path / ".tools" / "mirror").glob("*/hashicorp/google/*/*/terraform-provider-google*")
    assert {(file.parts[-6], file.parts[-3]) for file in found if file.stat().st_size} == {
        ("registry.terraform.io", provider_versions("google")[-1]),
        ("registry.opentofu.org", provider_versions("google")[-1]),
    }
    assert install(tmp_path, tmp_path, "google-newest").stdout == ""


def test_it_says_what_to_install_when_there_is_no_terraform_either(tmp_path):
    result = install(tmp_path, tmp_path, "terraform")
    assert result.returncode == 1
    assert "Put terraform on PATH, or install micromamba" in result.stderr
