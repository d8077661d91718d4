import json
import sys

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import stale_bindings
from synth_tests.support.apps import cloudres, read_tree
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import provider_versions

NO_PROGRAMS = {"PATH": ""}


def pinned(project, package="toy"):
    return project.declaration(f"{package}/provider.py").provider["constraint"]


def test_every_spelling_of_a_provider_is_generated_and_pinned(project, binary):
    entries = ["null@*", "hashicorp/random@>= 3.0, < 99", {"name": "time", "source": "HashiCorp/time"}]
    result = project.configure(entries).cli("get", env={"TERRAFORM_BINARY_NAME": binary})

    for name in ("null", "random", "time"):
        assert pinned(project, name) == provider_versions(name)[-1]
        assert f"Generating {name}" in result.stderr
        assert f"-> imports/{name} (" in result.stdout
    assert {"pet", "string_resource", "provider"} <= project.modules("random")


def test_unchanged_input_starts_no_program_and_touches_no_file(project):
    project.write("modules/greeter/main.tf", 'variable "who" {}')
    project.configure(["null"], ["./modules/greeter"]).get()
    times = {path: path.stat().st_mtime_ns for path in project.path.rglob("*")}

    result = cloudres("get", cwd=project.path / "modules", env=NO_PROGRAMS)

    assert "up to date" in result.stdout
    assert {path: path.stat().st_mtime_ns for path in project.path.rglob("*")} == times


def test_the_version_moves_only_with_force_or_a_new_constraint(project, release):
    release("1.0.0", "old", "kept")
    project.configure(["acme/toy@~> 1.0"]).get()
    release("1.1.0", "new", "kept")
    release("2.0.0", "kept")

    (project.imports / "toy/kept.py").unlink()
    project.get()
    assert (pinned(project), project.modules("toy")) == ("1.0.0", {"old", "kept", "provider"})

    project.get(force=True)
    assert (pinned(project), project.modules("toy")) == ("1.1.0", {"new", "kept", "provider"})

    project.configure(["acme/toy@>= 1.0"]).get()
    assert (pinned(project), project.modules("toy")) == ("2.0.0", {"kept", "provider"})


def test_a_project_from_cdktf_stays_at_the_version_it_had(project, release):
    release("1.0.0", "thing")
    release("1.1.0", "thing")
    project.write("imports/toy/_jsii/__init__.py", "publication.publish()")
    project.write("imports/versions.json", '{"registry.terraform.io/acme/toy": "1.0.5"}')
    project.configure(["acme/toy@~> 1.0"])
    with pytest.raises(CloudresError, match=r"are at 1\.0\.5\. `cloudres get --force`"):
        project.get()

    project.write("imports/versions.json", '{"registry.terraform.io/acme/toy": "1.0.0"}')
    project.get()

    assert pinned(project) == "1.0.0"


def test_a_subset_has_the_same_files_as_the_whole(project):
    project.configure(["random", "null"]).get()
    whole = read_tree(project.imports / "random")

    project.cli("get", "--only", "random_p*", "--only", "shuffle")

    assert project.modules("random") >= {"pet", "password", "shuffle", "provider"}
    assert "integer" not in project.modules("random")
    assert "resource" in project.modules("null")
    subset = read_tree(project.imports / "random")
    assert all(text == whole[name] for name, text in subset.items() if not name.startswith("__init__"))
    assert not project.get(only=["shuffle", "random_p*"]).generated
    assert stale_bindings(project.read()) == []

    project.get()
    assert read_tree(project.imports / "random") == whole


def test_an_entry_can_keep_its_subset(project, toy_schema):
    project.configure([{"source": "acme/toy", "only": ["toy_a*"]}])
    project.get(schema=project.dump(toy_schema("ant", "bee")))
    assert project.modules("toy") == {"ant", "provider"}


def test_a_saved_dump_needs_no_terraform_and_takes_the_version_from_the_lock_file(project):
    terraform = Terraform(project.path / "tf", 'resource "null_resource" "a" {}').init()
    dump = terraform.run("providers", "schema", "-json").stdout
    project.write("tf/schema.json", dump.encode("utf-16"))  # As PowerShell's `>` saves it.
    project.configure(["null"])

    project.cli("get", "--schema", "tf/schema.json", env=NO_PROGRAMS)

    assert pinned(project, "null") == provider_versions("null")[-1]
    assert "up to date" in project.cli("get", env=NO_PROGRAMS).stdout


def test_a_dump_of_unknown_version_keeps_the_constraint_and_a_changed_one_regenerates(project, toy_schema):
    project.configure(["acme/toy@~> 1.2"]).get(schema=project.dump(toy_schema("ant")))
    assert pinned(project) == "~> 1.2"
    project.get(schema=project.dump(toy_schema("bee")))
    assert project.modules("toy") == {"bee", "provider"}


def test_a_dump_works_without_a_project_and_its_package_is_kept(project, toy_schema):
    project.dump(toy_schema("ant"))
    project.cli("get", "--schema", "schema.json")
    project.configure().get()
    assert project.modules("toy") == {"ant", "provider"}


def test_the_output_folder_comes_from_the_flag_or_the_project(project):
    project.write("m/main.tf", "")
    project.configure(modules=["./m"], codeMakerOutput=None)
    assert "Warning" not in project.cli("get").stderr
    assert project.cli("get", "-o", "src/gen", "-l", "python", "--silent").stdout == ""
    assert read_tree(project.path / "imports") == read_tree(project.path / "src/gen") != {}


@pytest.mark.parametrize(
    ("providers", "arguments", "message"),
    [
        (["null", "acme/absent"], [], "could not fetch the provider acme/absent."),
        (["random@99.0"], [], "no available releases match the given constraints 99.0.0"),
        (["random@^3"], [], "'^3' is not a version constraint for the provider hashicorp/random"),
        (["random", "acme/random"], [], "would both be the package random"),
        (["null"], ["--only", "nul_*"], "--only 'nul_*' matches no resource"),
        ([{"name": "null", "only": "x"}], [], "must be a list of patterns"),
        ([{"name": "null", "only": ["x"]}], [], "'x', which matches no type of hashicorp/null"),
        (["null"], ["--schema", "absent.json"], "Cannot read the schema file absent.json"),
        (["null"], ["--schema", "cdktf.json"], "holds no provider schemas"),
    ],
)
def test_a_bad_request_gets_one_message(project, providers, arguments, message):
    refusal = project.configure(providers).refusal("get", *arguments)
    assert message in refusal
    assert ".tf.json" not in refusal


def test_a_missing_binary_and_a_broken_project_get_one_message(project):
    assert "Neither terraform nor tofu" in project.configure(["null"]).refusal("get", env=NO_PROGRAMS)
    assert "generates Python" in project.configure(["null"], language="go").refusal("get")
    project.write("cdktf.json", '{"terraformProviders": ["null",]}')
    assert "line 1" in project.refusal("get")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"provider_schemas": ', "is not valid JSON"),
        ('{"nesting_mode": "list", "max_items": "1"}', '"max_items" must be a whole number, not "1"'),
        ("[" * 100_000, "nested too deeply"),
        ('{"provider_schemas": {"acme/toy": []}}', "holds no provider schemas"),
        ('{"provider_schemas": {"acme/toy": {"resource_schemas": {"toy_a": 1}}}}', "is malformed"),
        (
            '{"provider_schemas": {"acme/toy": {}}, "provider_versions": {"acme/toy": "2.0.0"}}',
            "is of acme/toy 2",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_dump_is_refused(project, text, message):
    project.configure(["acme/toy@~> 1.0"])
    with pytest.raises(CloudresError, match=message):
        project.get(schema=project.write("schema.json", text))


def test_null_in_a_dump_means_absent(project):
    block = {
        "attributes": {"a": {"type": "string", "optional": True, "description": None}},
        "block_types": None,
    }
    project.configure().get(schema=project.dump({"resource_schemas": {"toy_ant": {"block": block}}}))
    assert list(project.declaration("toy/ant.py").body.fields) == ["a"]


def test_ctrl_c_stops_terraform_and_leaves_the_bindings(project):
    project.configure(["null"]).get()
    before = read_tree(project.imports)
    script = f"#!{sys.executable}\nimport os, signal\nos.kill(os.getppid(), signal.SIGINT)\nsignal.pause()\n"
    interrupting = project.write("terraform", script)
    interrupting.chmod(0o755)

    result = project.cli("get", "--force", env={"TERRAFORM_BINARY_NAME": interrupting}, check=False)

    assert (result.returncode, result.stderr.split()[-1]) == (130, "Interrupted.")
    assert read_tree(project.imports) == before


def test_stale_bindings_are_named_with_the_reason(project, toy_schema):
    project.write("m/main.tf", "")
    project.write("n/main.tf", "")
    project.configure(["acme/toy@~> 1.0"], ["./m", "./n"]).get(schema=project.dump(toy_schema("ant")))
    assert stale_bindings(project.read()) == []

    project.write("m/more.tf", "")
    project.configure(["acme/toy@~> 2.0", "null"], ["./m"])

    assert stale_bindings(project.read()) == [
        "toy: its version in cdktf.json has changed",
        "null: its bindings have not been generated",
        "m: the module's files have changed",
        "n: cdktf.json no longer lists it",
    ]


def test_provider_add_keeps_the_file_and_generates(project, release):
    release("1.4.2", "thing")
    project.configure(projectId="kept")

    project.cli("provider", "add", "acme/toy")

    assert project.read().settings["terraformProviders"] == ["acme/toy@~> 1.4"]
    assert project.read().settings["projectId"] == "kept"
    assert project.cli("provider", "list").stdout.splitlines()[1].split() == [
        *["toy", "acme/toy", "~>", "1.4", "1.4.2", "up", "to", "date"]
    ]
    assert "could not fetch" in project.refusal("provider", "add", "acme/toy@2.0.0")
    assert "could not fetch" in project.refusal("provider", "add", "acme/absent")


def test_provider_add_changes_the_constraint_of_an_entry_in_place(project):
    project.configure([{"name": "null", "source": "null"}, "random"])

    project.cli("provider", "add", "hashicorp/null@>= 3.0", "hashicorp/random@>= 3.1", "null")

    assert project.read().settings["terraformProviders"] == [
        {"name": "null", "source": "null", "version": ">= 3.0"},
        "random@>= 3.1",
    ]
    listed = json.loads(project.cli("provider", "list", "--json", env=NO_PROGRAMS).stdout)
    assert [(each["name"], each["version"], each["stale"]) for each in listed] == [
        (name, provider_versions(name)[-1], "") for name in ("null", "random")
    ]
