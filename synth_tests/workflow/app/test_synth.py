import json
import shutil
import signal

import psutil
import pytest

from cloudres_cdktf.errors import NODE_MISSING
from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import cloudres, read_tree, stack_folder
from synth_tests.support.processes import run
from synth_tests.support.projects import APP, read_until, start, wait_for

SPOIL = """
import shutil
shutil.rmtree(outdir / "stacks/a/assets")
(outdir / "stacks/a/cdk.tf.json").write_text("half")
(outdir / "stacks/a/extra.tf").write_text("new")
"""


def test_the_app_gets_the_environment_that_the_cdktf_cli_gives(project):
    modules = ["./local", {"name": "up", "source": "../up"}, "a/vpc/aws@1.0"]
    settings = {
        "app": "python main.py",
        "output": "build/out",
        "context": {"k": 1},
        "terraformModules": modules,
    }
    (project.folder / "cdktf.json").write_text(json.dumps(settings))
    (project.folder / "main.py").write_text(APP + "print(json.dumps(dict(os.environ)))")
    (project.folder / "below").mkdir()
    project.stack("a")
    result = cloudres("synth", cwd=project.folder / "below", env={"TF_VAR_secret": "x"})
    env = json.loads(result.stdout.splitlines()[0])
    assert json.loads(env["CDKTF_CONTEXT_JSON"]) == {"k": 1, "cdktfRelativeModules": modules[:2]}
    assert (env["CDKTF_OUTDIR"], env["SYNTH_HCL_OUTPUT"]) == ("build/out", "false")
    assert env["CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS"] == "true"
    assert "TF_VAR_secret" not in env
    assert (project.folder / "build/out/stacks/a/cdk.tf.json").exists()


def test_app_and_output_flags_need_no_project_file_and_no_terraform(project):
    (project.stack("a").folder / "cdktf.json").unlink()
    assert "cloudres init" in project.fail("synth")
    project.run("synth", "-a", "python main.py", "-o", "out", env={"TERRAFORM_BINARY_NAME": "absent"})
    assert (project.folder / "out/stacks/a/cdk.tf.json").exists()


@pytest.fixture
def synthesized(project):
    project.stack("a").run("synth")
    (stack_folder(project.folder, "a") / "assets").mkdir()
    (stack_folder(project.folder, "a") / "assets" / "code.zip").write_text("zip")
    before = read_tree(project.folder / "cdktf.out")
    yield project.stack("b")
    assert read_tree(project.folder / "cdktf.out") == before
    assert not stack_folder(project.folder, "b").exists()


def test_a_failed_app_leaves_the_previous_output(synthesized):
    (synthesized.folder / "main.py").write_text(APP + SPOIL + "raise SystemExit('no quota')")
    assert "no quota\nError: `python main.py` ended with status 1" in synthesized.fail("synth")


def test_an_app_that_never_synthesizes_is_not_taken_for_its_previous_output(synthesized):
    assert "Does it call app.synth()?" in synthesized.fail("synth", "--app", "true")


def test_an_error_annotation_fails_the_synthesis(synthesized):
    synthesized.stack(
        "b", annotations=[{"constructPath": "b/x", "level": "@cdktf/error", "message": "too big"}]
    )
    assert "b/x: too big" in synthesized.fail("synth")


def test_stacks_in_a_circle_are_named(synthesized):
    assert "in a circle: a -> b -> a" in synthesized.stack("a", after="b").stack("b", after="a").fail("synth")


def test_sigterm_stops_the_app_and_leaves_the_previous_output(synthesized):
    waiting = "import time; print(os.getpid(), 'waits', flush=True); time.sleep(300)"
    (synthesized.folder / "main.py").write_text(APP + SPOIL + waiting)
    with start(synthesized.folder, "synth", "--app", "python main.py; true") as process:
        app = psutil.Process(int(read_until(process, "waits").split()[0]))
        process.terminate()
        assert process.stdout.read().strip() == "Interrupted."
    assert process.returncode == 130
    assert not app.is_running() or app.status() == psutil.STATUS_ZOMBIE


def test_annotations_count_under_skip_synth_too(project):
    assert "Run `cloudres synth` first" in project.fail("list", "--skip-synth")
    project.stack("a", annotations=[{"constructPath": "a/x", "level": "@cdktf/warn", "message": "old"}])
    assert "Warning: a/x: old" in project.run("synth").stderr
    manifest = project.folder / "cdktf.out" / "manifest.json"
    manifest.write_text(manifest.read_text().replace("/warn", "/error"))
    assert "a/x: old" in project.fail("list", "--skip-synth")


def test_hcl_and_json_take_each_others_place_and_plan_alike(project):
    project.stack("a", {"group/x": {"input": 'a"b\n'}}).run("deploy", "--auto-approve")
    folder = stack_folder(project.folder, "a")
    project.run("synth", "--hcl")
    assert [file.name for file in folder.glob("*.tf*") if file.name != "cloudres_record.tf.json"] == [
        "main.tf"
    ]
    project.run("diff", "--skip-synth", "--detailed-exitcode")
    assert "REPLACE a/group/x" in project.run("diff", "--skip-synth", "--replace", "group/x").stdout
    project.run("synth")
    assert [file.name for file in folder.glob("*.tf*") if file.name != "cloudres_record.tf.json"] == [
        "cdk.tf.json"
    ]


def test_list_shows_dependencies_in_order_and_keeps_the_apps_prints_off_its_output(project):
    (project.folder / "main.py").write_text(APP + "print('hello')")
    project.stack("web", after=["db", "net"]).stack("db", after=["net"]).stack("net")
    assert project.run("list").stdout == "net\ndb   depends on net\nweb  depends on db, net\n"
    assert json.loads(project.run("list", "--json").stdout)[1]["dependencies"] == ["net"]


def test_watch_synthesizes_on_save_and_outlives_a_failure(project):
    project.stack("a")
    with start(project.folder, "synth", "--watch") as process:
        try:
            read_until(process, "Watching")
            shutil.copy(project.folder / "main.py", project.folder / "main.bak")
            (project.folder / "main.py").write_text("raise SystemExit('typo')")
            assert "Changed: main.py\ntypo" in read_until(process, "Watching")
            project.stack("b")
            (project.folder / "main.bak").replace(project.folder / "main.py")
            wait_for(stack_folder(project.folder, "b"))
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stdout.read()


def imports_of(project, *arguments):
    imports = project.run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return {line.rpartition("|")[2].strip() for line in imports.splitlines()}


def test_a_command_loads_only_what_it_needs(project):
    unneeded = {"jsii", "cdktf", "rich", "watchfiles", "cloudres_cdktf.codegen"}
    assert not imports_of(project.stack("a"), "synth") & {*unneeded, "cloudres_cdktf.workflow.engine"}
    assert not imports_of(project, "diff") & unneeded
    assert imports_of(project, "--help") & {"click", "attrs", "cloudres_cdktf.workflow"} == {"click"}


def test_closed_streams_are_no_error(project):
    project.stack("a")
    assert run(["sh", "-c", "cloudres synth >&- <&-"], cwd=project.folder).stderr == ""
    assert stack_folder(project.folder, "a").exists()


def test_a_result_never_changes(project):
    workspace = Workspace.open(project.stack("a", {"x": {"input": "first"}}).folder)
    [first] = workspace.synth()
    project.stack("a", {"y": {}})
    workspace.synth()
    assert first.configuration["resource"]["terraform_data"]["x"]["input"] == "first"
    assert list(first.constructs) == ["terraform_data.x"]


def note(level):
    return {"annotations": [{"constructPath": "a/x", "level": f"@cdktf/{level}", "message": "trop cher é"}]}


@pytest.mark.parametrize(
    ("stack", "env", "status", "words"),
    [
        ({}, {}, 0, "Synthesized a into sortie é"),
        ({}, {"PYTHONIOENCODING": "ascii"}, 0, "Synthesized a into sortie \\xe9"),
        (note("warn"), {}, 0, "Warning: a/x: trop cher é"),
        (note("error"), {}, 1, "Error: The app reported errors"),
        ({}, {"TF_WORKSPACE": "a/b"}, 1, "Error: 'a/b' cannot name a workspace"),
    ],
)
def test_synth_says_how_it_went(project, stack, env, status, words):
    project.stack("a", **stack)
    (project.folder / "cdktf.json").write_text(json.dumps({"app": "python main.py", "output": "sortie é"}))
    plain = cloudres("synth", cwd=project.folder, env=env, check=False)
    assert plain.returncode == status
    assert words in plain.stdout + plain.stderr


def test_a_missing_node_is_one_sentence_whatever_the_app_imports_first(project):
    (project.folder / "main.py").write_text("import constructs")
    result = project.run("synth", env={"JSII_NODE": "no-such-node", "CLOUDRES_CORE": None}, check=False)
    assert (result.returncode, result.stderr) == (1, f"Error: {NODE_MISSING}\n")
