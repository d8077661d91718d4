import hashlib
import json
import shutil
import sys
import zipfile

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.fetch import stale_bindings
from cloudres_cdktf.terraform import Terraform
from cloudres_cdktf.terraform.lock_file import locked_versions, read_locks
from cloudres_cdktf.workflow import Workspace
from synth_tests.support.apps import stack_folder
from synth_tests.support.tools import program, write_cli_config

APP = """
from cloudres_cdktf import App, TerraformHclModule, TerraformStack

app = App()
for name, (providers, modules) in {stacks!r}.items():
    stack = TerraformStack(app, name)
    for provider, version in providers.items():
        entry = {{"source": f"acme/{{provider}}", "version": version}}
        stack.add_override(f"terraform.required_providers.{{provider}}", entry)
    for id, call in modules.items():
        TerraformHclModule(stack, id, **call)
app.synth()
"""
OTHER_BUILD = "h1:" + "A" * 43 + "="


@pytest.fixture(params=["terraform", pytest.param("tofu", marks=pytest.mark.compat)])
def binary(request, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", program(request.param))


def write_app(project, modules=None, **stacks):
    stacks = {name: (providers, modules or {}) for name, providers in stacks.items()}
    project.write("main.py", APP.format(stacks=stacks))
    return project


def validate(project, *stacks):
    """The errors and warnings."""
    report = Workspace.open(project.path).validate(*stacks)
    problems = [each for stack in report.stacks.values() for each in stack.problems]
    return " ".join(" ".join(map(str, problems)).split())


def installed(project, stack="dev"):
    return locked_versions(stack_folder(project.path, stack))


def pins(project):
    return json.loads((project.path / "cloudres.lock").read_text())


def fresh_clone(project):
    for ignored in ("imports", "cdktf.out", "../cache"):
        shutil.rmtree(project.path / ignored, ignore_errors=True)


def set_checksums(project, platforms, hashes):
    content = pins(project)
    for entry in content["checksums"]["acme/toy@1.0.0"].values():
        entry.update(platforms=platforms, hashes=hashes)
    project.write("cloudres.lock", json.dumps(content))


def test_a_fresh_clone_gets_the_versions_of_bindings_of_ranges_and_of_what_modules_bring(
    project, release, binary
):
    names = ("toy", "ranged", "inner")
    for name in names:
        release("1.0.0", "thing", provider=name)
    project.write("m/main.tf", 'terraform {\nrequired_providers {\ninner = { source = "acme/inner" }\n}\n}')
    project.configure(["acme/toy"]).get()
    assert validate(write_app(project, {"m": {"source": "./m"}}, dev={"ranged": ">= 1.0"})) == ""
    committed = (project.path / "cloudres.lock").read_text()
    for name in names:
        release("1.1.0", "thing", provider=name)

    fresh_clone(project)
    project.get()

    assert validate(project) == ""
    assert project.declaration("toy/provider.py").provider["constraint"] == "1.0.0"
    assert installed(project) == {"acme/ranged": "1.0.0", "acme/inner": "1.0.0"}
    assert (project.path / "cloudres.lock").read_text() == committed
    assert list(pins(project)["checksums"]) == [f"acme/{name}@1.0.0" for name in sorted(names)]
    assert "registry." not in committed


def test_a_project_without_pins_keeps_the_versions_of_its_bindings_and_of_each_stack(project, release):
    release("1.0.0", "thing")
    project.configure(["acme/toy"]).get()
    validate(write_app(project, old={"toy": ">= 1.0"}))
    (project.path / "cloudres.lock").unlink()
    release("1.1.0", "thing")
    validate(write_app(project, old={"toy": ">= 1.0"}, new={"toy": ">= 1.1"}), "new")
    (project.path / "cloudres.lock").unlink()
    release("1.2.0", "thing")

    assert "Updated cloudres.lock" in project.cli("get", env={"PATH": ""}).stdout

    fresh_clone(project)
    project.get()
    validate(write_app(project, **{name: {"toy": ">= 1.0"} for name in ("old", "new", "added")}))
    assert project.declaration("toy/provider.py").provider["version"] == "1.0.0"
    assert [installed(project, name)["acme/toy"] for name in ("old", "new", "added")] == [
        "1.0.0",
        *["1.1.0"] * 2,
    ]


def test_a_constraint_in_a_module_moves_only_the_provider_that_it_rules_out(project, release):
    for name in ("toy", "other"):
        release("1.0.0", provider=name)
    validate(write_app(project.configure(), dev={"toy": ">= 1.0", "other": ">= 1.0"}))
    for name in ("toy", "other"):
        release("1.1.0", provider=name)
    required = {"required_providers": {"toy": {"source": "acme/toy", "version": ">= 1.1"}}}
    project.write("m/main.tf.json", json.dumps({"terraform": required}))

    validate(write_app(project, {"m": {"source": "./m"}}, dev={"toy": ">= 1.0", "other": ">= 1.0"}))

    assert (
        installed(project)
        == pins(project)["providers"]["dev"]
        == {"acme/toy": "1.1.0", "acme/other": "1.0.0"}
    )


def test_after_a_pull_the_stack_and_the_bindings_follow_the_pins(project, release):
    release("1.0.0", "thing")
    write_app(project.configure(["acme/toy"]), dev={"toy": ">= 1.0"}).get()
    validate(project)
    old = (project.path / "cloudres.lock").read_text()
    release("1.1.0", "thing")
    project.get(force=True)
    validate(project)
    assert installed(project) == {"acme/toy": "1.1.0"}

    project.write("cloudres.lock", "\ufeff" + old.replace("\n", "\r\n"))

    assert stale_bindings(project.read()) == ["toy: cloudres.lock has version 1.0.0"]
    assert "are at 1.1.0, and cloudres.lock has 1.0.0. Run `cloudres get`." in validate(project)
    project.get()
    assert (validate(project), installed(project)) == ("", {"acme/toy": "1.0.0"})
    assert (project.path / "cloudres.lock").read_bytes().endswith(b"}\r\n")


def test_another_build_is_refused_and_another_platform_is_added(project, release, binary):
    release("1.0.0", "thing")
    write_app(project.configure(["acme/toy"]), dev={"toy": "1.0.0"}).get()
    validate(project)
    ((ours,), (here,)) = next(iter(pins(project)["checksums"]["acme/toy@1.0.0"].values())).values()

    set_checksums(project, [here], [OTHER_BUILD])
    assert "is not the build that is pinned" in validate(project)
    assert read_locks(stack_folder(project.path, "dev"))[0].hashes == {ours}
    fresh_clone(project)
    for force in (False, True):
        with pytest.raises(CloudresError, match=r"The checksums are those in cloudres\.lock"):
            project.get(force=force)

    # The mirror has the provider unpacked, so that the signed checksum of its archive cannot match.
    theirs = [OTHER_BUILD, "zh:00"]
    for command in (validate, type(project).get):
        set_checksums(project, ["plan9_arm"], theirs)
        command(project)
        assert list(pins(project)["checksums"]["acme/toy@1.0.0"].values()) == [
            {"hashes": sorted([*theirs, ours]), "platforms": [here, "plan9_arm"]}
        ]


def test_a_signed_checksum_from_another_platform_checks_the_archive(project, tmp_path, monkeypatch):
    platform = Terraform.find().platform()
    archive = tmp_path / f"mirror/registry.terraform.io/acme/toy/terraform-provider-toy_1.0.0_{platform}.zip"
    archive.parent.mkdir(parents=True)
    with zipfile.ZipFile(archive, "w") as files:
        files.write(shutil.which("true") or sys.executable, "terraform-provider-toy_v1.0.0")
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(write_cli_config(tmp_path / "tfrc", tmp_path / "mirror")))
    write_app(project.configure(), dev={"toy": "1.0.0"})

    def init(signed):
        theirs = {"terraform": {"platforms": ["plan9_arm"], "hashes": [OTHER_BUILD, f"zh:{signed}"]}}
        content = {"providers": {"dev": {"acme/toy": "1.0.0"}}, "checksums": {"acme/toy@1.0.0": theirs}}
        project.write("cloudres.lock", json.dumps({"format": 1, **content}))
        return validate(project), pins(project)["checksums"]["acme/toy@1.0.0"]["terraform"]["platforms"]

    errors, platforms = init("0" * 64)
    assert "is not the build that is pinned" in errors
    assert platforms == ["plan9_arm"]
    assert init(hashlib.sha256(archive.read_bytes()).hexdigest())[1] == [platform, "plan9_arm"]


def test_registry_modules_keep_their_versions_with_bindings_or_without(project, registry, binary):
    source = f"{registry.host}/acme/greeter/null"
    registry.publish("1.0.0", {"main.tf": ""})
    project.configure(
        modules=[f"{source}@~> 1.0", {"name": "zip", "source": f"http://{registry.host}/1.0.0.zip"}]
    )
    write_app(project, {"m": {"source": source, "version": "~> 1.0"}}, dev={}).get()
    validate(project)
    registry.publish("1.1.0", {"main.tf": 'variable "required" {}'})

    fresh_clone(project)
    project.get()

    assert project.declaration("greeter/__init__.py").module["version"] == "1.0.0"
    assert validate(project) == ""
    assert pins(project)["modules"] == {"dev": {f"{source}@~> 1.0": "1.0.0"}}
    assert "http" not in json.dumps(pins(project))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<<<<<< HEAD\n{}", "After a merge"),
        ("[" * 100_000, "is not valid JSON"),
        ("[]", 'has no "format"'),
        ('{"format": 2}', "A later release"),
        ('{"format": 1, "providers": {"dev": {"acme/toy": "${x}"}}}', '"dev", "acme/toy"'),
        ('{"format": 1, "bindings": {"toy": {"source": "acme/toy"}}}', '"toy", "constraint"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_pin_file_is_named_and_kept(project, text, message):
    file = project.configure(["null"]).write("cloudres.lock", text)
    with pytest.raises(CloudresError, match=message):
        project.get()
    assert file.read_text() == text
