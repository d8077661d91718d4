"""`cloudres migrate` on projects that run on stock CDKTF and cdktn."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from cloudres_cdktf.adopt.migrating import SourceLine, migrate
from synth_tests.adopt.migrating.conftest import OldProject
from synth_tests.adopt.migrating.programs import DIFFERENT, REFUSED, SAME, WITH_INTERFACES
from synth_tests.support.apps import read_tree, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.tools import ROOT, TOOLS, program

SMALL = """\
from cdktf import App, TerraformOutput, TerraformStack
app = App()
TerraformOutput(TerraformStack(app, "main"), "x", value=1)
app.synth()
"""


def on_windows(text):
    return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()


def test_a_project_that_stock_cdktf_deployed_plans_no_change_after_the_migration(old, tmp_path):
    old.write({**SAME, "main.py": on_windows(SAME["main.py"])})
    (old.path / "main.py").chmod(0o755)
    run([sys.executable, "main.py"], cwd=old.path, env={"PYTHONDONTWRITEBYTECODE": 1})
    for name in ("first", "second"):
        for command in (["init"], ["apply", "-auto-approve"]):
            run([program("terraform"), *command], cwd=stack_folder(old.path, name))
    before = read_tree(old.path)
    # The providers in the stacks' folders are the only ones to be had.
    (tmp_path / "empty").mkdir()
    mirror = f"filesystem_mirror {{\n path = {json.dumps(str(tmp_path / 'empty'))}\n}}"
    (tmp_path / "offline.tfrc").write_text(f"provider_installation {{\n{mirror}\n}}\n")
    offline = {"TF_CLI_CONFIG_FILE": tmp_path / "offline.tfrc", "CLOUDRES_CACHE_DIR": tmp_path / "cache"}

    printed = old.cli("migrate", "--write", env=offline).stdout

    assert "The configurations mean the same." in printed
    assert "can use the Python core" in printed
    assert "  check.sh:3\n  main.py:27\n" in printed
    assert "The app does not run tests/test_names.py" in printed
    assert old.settings["terraformProviders"] == ["hashicorp/random@3.7.2"]
    assert (old.settings["core"], old.settings["context"]) == ("cdktf", {"keepCdktfFileName": True})
    assert (old.path / "main.py").read_bytes() == on_windows(
        SAME["main.py"]
        .replace("import os, cdktf", "import os, cloudres_cdktf as cdktf")
        .replace("from cdktf import", "from cloudres_cdktf import")
        .replace(
            "import cdktf_cdktf_provider_random.pet", "import imports.random as cdktf_cdktf_provider_random"
        )
        .replace("from cdktf_cdktf_provider_random", "from imports.random")
    )
    assert (old.path / "main.py").stat().st_mode & 0o777 == 0o755
    originals = read_tree(old.path / ".cloudres/before-migration/1")
    assert set(originals) == {".gitignore", "cdktf.json", "main.py", "parts/café.py", "tests/test_names.py"}
    assert before.items() <= (read_tree(old.path) | originals).items()

    python = {"CLOUDRES_CORE": "python"}
    old.cli("diff", "*", "--detailed-exitcode", env=python)
    assert not (stack_folder(old.path, "first") / "main.tf.json").exists()
    tests = "from tests.test_names import *; test_the_base_is_made()"
    run([sys.executable, "-c", tests], cwd=old.path, env=python)


def test_each_difference_has_its_place_and_its_cause_and_nothing_is_written(mirror, tmp_path):
    old = OldProject(tmp_path / "project")
    old.write({"main.py": DIFFERENT, "files/a.txt": "a"})
    before = read_tree(old.path)

    printed = old.cli("migrate", "--write", "--json", status=2).stdout

    assert read_tree(old.path) == before
    assert sorted(path.name for path in old.path.iterdir()) == ["cdktf.json", "files", "main.py"]
    assert "hunter2" not in printed
    report = json.loads(printed)
    found = {(each["path"], each["attribute"]): each for each in report["differences"]}
    causes = {
        **{(f"main/{id}", "prefix"): "string method" for id in ("replace", "split", "slice", "strip")},
        ("main/sum", "length"): "Arithmetic",
        ("main/late", "input"): "A struct copies",
        ("main/text", "value"): "is now text",
        ("main/struct", "value"): "camel-case",
        ("main/ssh", "connection.private_key"): "`connection`",
        ("main/teams", "default"): "to snake case",
        ("main/none", "a"): "`None`",
        ("main/big", ""): "2^53",
        ("main/escaped", ""): "backslashes",
        ("main/lookup", ""): "`Fn.lookup`",
        ("main/dollar", ""): "`$`",
        ("main/zero", ""): "Arithmetic",
        ("main/false", ""): "what Terraform refuses",
        ("main/group", ""): "parentheses",
        ("main/trigger", "lifecycle.replace_triggered_by[0]"): "what Terraform refuses",
        ("main/after", "depends_on"): "add_dependency",
        ("main/unstable", "prefix"): "each time it runs",
        ("main/secret", "value"): "string method",
        ("main/aspect", "separator"): "aspects on the app",
        **{(f"main/{id}", "value"): "covers file names" for id in ("sha", "hash")},
        ("main/raw", "value"): "`Fn.raw_string`",
        ("main/raw-dollar", "value"): "`Fn.raw_string`",
        ("main", "backend.local"): "Terraform refuses two",
        ("main", "experiments"): "no known cause",
        **{(f"main/by-{name}", ""): "constructs do not match" for name in ("cdktf", "cloudres_cdktf")},
        ("main", "archive.zip"): "file times",
    }
    assert found.keys() == causes.keys()
    assert [place for place, words in causes.items() if words not in found[place]["cause"]] == []
    replaced = found["main/replace", "prefix"]
    assert replaced["source"] == {"file": "main.py", "line": 15}
    assert json.loads(replaced["old"]) == "${random_id.base.id}"
    assert json.loads(replaced["new"]) == '${replace(random_id.base.id, "-", "_")}'
    assert (report["same"], report["written"]) == (False, False)


def test_one_run_lists_all_that_is_refused_and_force_writes_even_so(old):
    old.write({"main.py": REFUSED})

    report = migrate(old.path, write=True, force=True)

    assert [(each.source.line, each.message[:32]) for each in report.refusals] == [
        (9, "main/a: unknown key `dir`."),
        (9, "main/a: unknown key `quite`."),
        (11, "Python cannot test whether this "),
        (12, "Python cannot test whether this "),
        (14, "main/first: value: main/many has"),
        (16, "Python cannot take the length of"),
    ]
    assert report.refusals[0].source == SourceLine("main.py", 9)
    assert "Remove it to keep the plan" in report.refusals[0].remedy
    assert (report.same, report.compared, report.failure, report.written) == (False, False, "", True)
    assert (old.path / "main.py").read_text().startswith("from cloudres_cdktf import *")


WITH_REFERENCES = """\
import json
from cdktf import App, TerraformOutput, TerraformStack, TerraformVariable
app = App()
stack = TerraformStack(app, "main")
name = TerraformVariable(stack, "name", type="string").string_value
long = f"{name}/" * 60 + "!"
TerraformOutput(stack, "json", value=json.dumps([name or "none", json.dumps([long, name])]))
app.synth()
"""


def test_escapes_and_checks_are_no_difference_and_the_guard_is_turned_on(old):
    old.write(
        {"main.py": WITH_REFERENCES + "import other", "other.py": "from __main__ import long\nlen(long)"}
    )
    (refusal,) = migrate(old.path).refusals
    assert refusal.source == SourceLine("other.py", 2) and "Fn.length_of" in refusal.message

    old.write({"main.py": WITH_REFERENCES})
    assert migrate(old.path, write=True).same
    assert old.settings["app"] == "python -m cloudres_cdktf main.py"


@pytest.mark.compat
def test_a_cdktn_project_in_a_folder_below_gets_its_core_and_bindings_that_it_can_import(old):
    main = "from constructs import Construct\n" + SMALL.replace("cdktf", "cdktn").replace(
        "app.synth()",
        "from cdktn_provider_random.provider import RandomProvider\n"
        "RandomProvider(app.node.children[0], 'random')\napp.synth()",
    )
    old.write({"infra/app.py": main}, app="true && python -u infra/app.py", codeMakerOutput=None)

    old.cli("migrate", "--write", "--context", "stage=prod")

    assert old.settings["terraformProviders"] == ["hashicorp/random@3.9.1"]
    assert (old.settings["core"], old.settings["codeMakerOutput"]) == ("cdktn", "infra/imports")
    assert "context" not in old.settings
    old.cli("validate")
    assert "There is nothing to migrate." in old.cli("migrate").stdout


@pytest.mark.compat
def test_a_provider_that_cannot_be_had_keeps_its_prebuilt_package(old, tmp_path):
    old.write({"app/__main__.py": REFUSED.partition("for name")[0] + "app.synth()\n"}, app="python -m app")
    missing = {"TERRAFORM_BINARY_NAME": "none-here"}

    printed = old.cli("migrate", "--write", env=missing).stdout

    assert "keeps CDKTF's bindings and packages" in printed
    assert "because app/__main__.py imports cdktf_cdktf_provider_random" in printed
    assert "terraformProviders" not in old.settings
    assert "from cloudres_cdktf import *\nfrom cdktf_cdktf" in (old.path / "app/__main__.py").read_text()


@pytest.mark.compat
def test_the_bindings_that_cdktf_generated_are_replaced_and_kept(old, tmp_path):
    old = OldProject(tmp_path / "project")
    main = SMALL.replace(
        "app.synth()",
        "from imports.greeter import Greeter\nfrom imports.random.provider import RandomProvider\n"
        "from imports.own import NAME\nstack = app.node.children[0]\nRandomProvider(stack, 'random')\n"
        "Greeter(stack, 'greeter', name=NAME)\napp.synth()",
    )
    module = 'variable "name" {\n  type = string\n  default = null\n}\n'
    old.write(
        {"main.py": main, "modules/greeter/main.tf": module},
        terraformProviders=["random@~> 3.7.0"],
        terraformModules=["./modules/greeter"],
        sendCrashReports="false",
        projectId="x",
        context={"cdktfStaticModuleAssetHash": "v1"},
    )
    cdktf = program(TOOLS / "cdktf-cli/node_modules/.bin/cdktf")
    run([cdktf, "get"], cwd=old.path, env={"HOME": tmp_path, "CDKTF_HOME": tmp_path})
    (old.path / "imports/own.py").write_text("from cdktf import Fn\nNAME = Fn.upper('x')\n")
    before = read_tree(old.path)

    printed = old.cli("migrate", "--write").stdout

    assert "can use the Python core" in printed
    assert not list(old.path.glob("imports/*/_jsii"))
    assert (
        before.items() <= (read_tree(old.path) | read_tree(old.path / ".cloudres/before-migration/1")).items()
    )
    assert "up to date" in old.cli("get").stdout
    old.cli("validate", env={"CLOUDRES_CORE": "python"})


@pytest.mark.compat
def test_the_old_program_runs_in_an_environment_with_an_older_cdktf(old):
    python = program(TOOLS / "oracle/bin/python")
    files = {
        "main.py": SMALL,
        "later.py": "import cdktf_cdktf_provider_google.clouddeploy_target as target\n",
    }
    google = {"name": "google", "version": "6.13.0", "only": ["google_clouddeploy_target"]}
    old.write(files, terraformProviders=[google])
    run([python, "main.py"], cwd=old.path)
    before = read_tree(old.path)

    notes = " ".join(migrate(old.path, app="python main.py").notes)
    assert "written by version 0.20 of the core, but the old program ran on 0.21" in notes
    assert "cdktf_cdktf_provider_google is not installed" in notes
    assert read_tree(old.path) == before

    report = migrate(old.path, old_app=f"{python} main.py", write=True)
    assert (report.same, report.bindings) == (True, ["hashicorp/google 6.13.0"])
    run([sys.executable, "-c", "from later import target; target.ClouddeployTarget"], cwd=old.path)


@pytest.mark.compat
def test_the_documented_command_migrates_beside_a_prebuilt_provider_for_cdktf_0_20(old):
    main = SMALL.replace(
        "app.synth()",
        "from cdktf_cdktf_provider_google.provider import GoogleProvider\n"
        "GoogleProvider(app.node.children[0], 'google', project='p')\napp.synth()",
    )
    google = {"name": "google", "version": "6.13.0", "only": ["google_clouddeploy_target"]}
    old.write({"main.py": main}, terraformProviders=[google])
    (old.path / ".venv").symlink_to(Path(program(TOOLS / "oracle/bin/python")).parents[1])
    (command,) = re.findall(
        r"^uv run (?:.*\\\n)*.*", (ROOT / "docs/guides/migrating.md").read_text(), re.MULTILINE
    )
    words = shlex.split(command.replace("\\\n", ""))
    words = [word.replace("PATH/TO/cloudres-cdktf", str(ROOT)) for word in words]

    printed = run([*words, "--write"], cwd=old.path, env={"UV_PYTHON": sys.executable}).stdout

    assert "The configurations mean the same." in printed
    assert "from imports.google.provider import" in (old.path / "main.py").read_text()


def test_cdktfs_documented_aspect_and_validation_can_use_the_python_core(old):
    old.write({"main.py": WITH_INTERFACES})

    report = migrate(old.path, write=True)

    assert (report.same, report.python_core_obstacle) == (True, None)
    assert (
        "from cloudres_cdktf import Construct, IConstruct, IValidation" in (old.path / "main.py").read_text()
    )


@pytest.mark.parametrize(
    ("files", "installed", "app", "message"),
    [
        ({}, "infra", "python -c 'import infra.app'", "site/infra/app.py in place of"),
        ({"main.py": "import cdktf, infra.app"}, "infra", "python main.py", "site/infra/app.py in place of"),
        ({}, "renamed", "python -m renamed.app", "runs none of the files"),
    ],
)
def test_there_is_no_verdict_where_an_installed_copy_runs(old, tmp_path, files, installed, app, message):
    old.write({"src/infra/app.py": SMALL, **files}, app=app)
    OldProject(tmp_path / "site").write({f"{installed}/app.py": SMALL + "# An earlier version."})
    before = read_tree(old.path)

    assert message in old.cli("migrate", "--write", status=1, env={"PYTHONPATH": tmp_path / "site"}).stderr
    assert read_tree(old.path) == before


def test_bindings_in_cdktfs_default_folder_stay_there(old):
    old.write({"main.py": SMALL, ".gen/versions.json": "{}"}, codeMakerOutput=None)

    assert migrate(old.path).settings["codeMakerOutput"] == ".gen"


@pytest.mark.parametrize(
    ("app", "message"),
    [
        ("python -c 'raise KeyError(7)'", "The old program must run"),
        ("python -I main.py", "It must keep PYTHONPATH"),
    ],
)
def test_an_app_that_cannot_be_compared_is_an_error(old, app, message):
    old.write({"main.py": SMALL.replace("cdktf", "cloudres_cdktf")}, app=app, core="python")
    before = read_tree(old.path)
    assert message in old.cli("migrate", "--write", "--force", status=1).stderr
    assert read_tree(old.path) == before


def test_a_bare_name_is_refused_where_the_prebuilt_package_has_another_namespace(old, tmp_path):
    code = "terraformResourceType: 'github', providerVersion: '5.45.0',\n"
    code += "terraformProviderSource: 'integrations/github'"
    old.write({"package/lib/provider/index.js": code})
    archive = Path(tmp_path, "site/cdktf_cdktf_provider_github/_jsii/provider-github@12.0.0.jsii.tgz")
    archive.parent.mkdir(parents=True)
    shutil.move(shutil.make_archive(str(tmp_path / "made"), "gztar", old.path, "package"), archive)

    result = old.cli("provider", "add", "github@5.45.0", status=1, env={"PYTHONPATH": tmp_path / "site"})

    assert "such as integrations/github@5.45.0" in result.stderr
    assert "terraformProviders" not in old.settings


def test_both_programs_run_in_the_chosen_environment_and_its_settings_stay_its_own(old):
    main = SMALL.replace("app.synth()", "assert app.node.try_get_context('stage') == 'prod'\napp.synth()")
    old.write({"main.py": main}, environments={"prod": {"context": {"stage": "prod"}}})

    old.cli("migrate", "--write", "--env", "prod")

    assert "cloudres_cdktf" in (old.path / "main.py").read_text()
    assert not {"context", "output"} & old.settings.keys()
