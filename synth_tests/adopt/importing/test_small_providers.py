"""Imports through the real random and time providers."""

import stat

import pytest

from cloudres_cdktf.adopt.importing import FailedObject, ImportedObject, import_objects
from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.workflow import Workspace
from synth_tests.adopt.importing.sites import SMALL_PROVIDERS, Site, ids_of, imports, other_changes
from synth_tests.support.apps import read_tree, stack_folder

PASSWORD = "correct-horse-battery"
ROWS = [
    ("random_integer", "port", "5,0,10"),
    ("random_string", "random", "a${b}%{c}"),
    ("random_id", "random", "p-9hUg"),
    ("random_uuid", "class", "aabbccdd-eeff-0011-2233-445566778899"),
    ("random_password", "db", PASSWORD),
    ("time_static", "Default", "2020-02-12T06:36:13Z"),
    ("time_offset", "week-later", "2020-02-12T06:36:13Z,0,0,7,0,0,0"),
    ("time_sleep", "pause", "30s,"),
]


@pytest.fixture
def site(tmp_path, small_bindings):
    return Site(tmp_path / "my projéct", SMALL_PROVIDERS, bindings=small_bindings)


def test_a_list_becomes_code_that_plans_only_its_imports(tmp_path, small_bindings, binary):
    site = Site(tmp_path, SMALL_PROVIDERS, bindings=small_bindings, binary=binary)
    result = site.import_rows(ROWS)

    assert "Wrote 8 of 8" in result.stdout
    assert "db_import_id" in result.stdout
    assert PASSWORD not in site.code + result.stdout + result.stderr
    assert "from imports.random.integer import Integer" in site.code
    assert 'port = Integer(stack, "port", max=10, min=0) port.import_from("5,0,10")' in site.code
    assert "min_lower" not in site.code, "an empty value that makes no difference is left out"
    assert "offset_hours=0" in site.code, "one that does is kept"
    plan = site.adopt().plan(f"-var=db_import_id={PASSWORD}")
    assert imports(plan) == ids_of(ROWS)
    assert other_changes(plan) == {}
    site.assert_lints_and_types()


def test_marked_objects_keep_their_address_provider_and_id(site):
    providers = 'other = RandomProvider(stack, "other", alias="other")\n'
    providers += 'from cloudres_cdktf import TerraformVariable\nlow = TerraformVariable(stack, "low")\n'
    site.providers += providers
    site.write_app("""
        from cloudres_cdktf import Construct
        from imports.random.integer import Integer

        Integer.generate_config_for_import(Construct(stack, "web"), "port", "5,1,10", other)
        Integer.generate_config_for_import(stack, "size", f"7,{low.string_value},10")
    """)
    assert "cloudres import main --out FILE" in site.cloudres("diff", "--var", "low=2").stdout
    unset = site.cloudres("import", "--skip-synth", "--out", "imported.py", check=False)
    assert unset.returncode == 1
    assert "No value for required variable" in unset.stderr
    marked = imports(site.terraform().plan("-var=low=2", f"-generate-config-out={site.folder / 'unused.tf'}"))

    result = site.cloudres("import", "--skip-synth", "--out", "imported.py", "--var", "low=2")

    assert "add_imported(stack, random_other=...)" in result.stdout
    plan = site.adopt("stack, random_other=other").plan("-var=low=2")
    assert imports(plan) == marked
    assert sorted(marked.values()) == ["5,1,10", "7,2,10"]
    assert other_changes(plan) == {}
    resources = plan["configuration"]["root_module"]["resources"]
    assert sorted(each["provider_config_key"] for each in resources) == ["random", "random.other"]


def test_each_failure_has_its_own_reason_and_loses_no_other_object(site):
    rows = [
        ("random_integer", "malformed", "five"),
        ("random_integer", "good", "5,1,10"),
        ("random_bytes", "key", "not base64!"),
        ("time_rotating", "expired", "2020-02-12T06:36:13Z,0,0,1,0,0"),
        ("random_intger", "misspelt", "1"),
        ("aws_vpc", "elsewhere", "vpc-1"),
    ]
    result = site.import_rows(rows, check=False)

    assert result.returncode == 1
    assert "Wrote 1 of 6" in result.stdout
    for heading, reason in [
        ("random_integer.malformed (objects.csv:2)", "Import Random Integer Error"),
        ("random_bytes.key (objects.csv:4)", "Import Random bytes Error"),
        ("time_rotating.expired (objects.csv:5)", "Cannot import non-existent remote object"),
        ("random_intger.misspelt (objects.csv:6)", "imports.random: there is no resource random_intger"),
        ("aws_vpc.elsewhere (objects.csv:7)", "The stack has no provider aws"),
    ]:
        assert f"Not imported: {heading}\n  {reason}" in result.stderr
    assert 'good.import_from("5,1,10")' in site.code


def test_values_that_the_provider_reads_but_refuses_are_left_out_and_the_update_is_said(site):
    result = site.import_rows([("time_rotating", "century", "2020-02-12T06:36:13Z,100,0,0,0,0")])

    zeros = ["rotation_days", "rotation_hours", "rotation_minutes", "rotation_months"]
    assert f"The first deploy updates in place: {', '.join(zeros)}." in result.stderr
    assert other_changes(site.adopt().plan()) == {"time_rotating.century": (["update"], zeros)}


def test_importing_into_a_deployed_stack_changes_neither_its_state_nor_its_folder(site, monkeypatch):
    kept = """
        from imports.random.integer import Integer
        from imports.random.pet import Pet

        Integer(stack, "kept", min=4, max=4)
    """
    site.synthesize(kept + '    Integer(stack, "left", min=3, max=3)').apply()
    site.write_app(kept + '    Pet(stack, "undeployed")')
    site.cloudres("synth", "--hcl")
    site.cloudres("diff", "--skip-synth")
    (site.folder / "objects.json").write_text("""[
        {"type": "random_integer", "name": "kept", "id": "1,1,9"},
        {"type": "random_integer", "name": "left", "id": "2,1,9"},
        {"type": "random_integer", "name": "twin", "id": "4,4,4"},
        {"type": "random_integer", "name": "undeployed", "id": "7,7,7"}
    ]""")
    before = read_tree(site.folder)
    modes = set()

    def watch(_event):
        copies = stack_folder(site.folder, "main").parent.glob(".*")
        modes.update(stat.S_IMODE(copy.stat().st_mode) for copy in copies)

    monkeypatch.chdir(site.folder)
    workspace = Workspace.open(skip_synth=True, on_event=watch)
    report = import_objects(workspace, out="imported.py", from_list="objects.json")

    after = read_tree(site.folder)
    del after["imported.py"]
    assert after == before
    assert modes == {0o700}
    assert report.imported == (
        ImportedObject("random_integer.twin", also_at="random_integer.kept"),
        ImportedObject("random_integer.undeployed"),
    )
    assert report.failed == (
        FailedObject(
            "random_integer.kept", "objects.json, item 1", "The stack has a resource at this address already."
        ),
        FailedObject(
            "random_integer.left",
            "objects.json, item 2",
            "The state has an object at this address already. Choose another name.",
        ),
    )
    assert 'undeployed.override_logical_id("undeployed")' in site.code


def test_a_file_is_replaced_only_by_force_and_never_while_the_app_uses_it(site):
    rows = [("random_integer", "port", "5,1,10")]
    site.file.write_text("mine = 1\n")
    assert "--force" in site.import_rows(rows, check=False).stderr
    nothing = site.import_rows([("random_integer", "port", "five")], "--force", check=False)
    assert (nothing.returncode, site.code) == (1, "mine = 1")

    site.import_rows(rows, "--force", "--skip-synth")
    written = site.code
    site.adopt()
    refused = site.import_rows([("random_integer", "b", "6,1,10")], "--force", "--skip-synth", check=False)
    assert "The app uses imported.py" in refused.stderr
    assert site.code == written != "mine = 1"
    with pytest.raises(CloudresError, match="nothing to import"):
        import_objects(Workspace.open(site.folder, skip_synth=True), out=site.folder / "more.py")
    with pytest.raises(CloudresError, match=r"ends in \.py"):
        import_objects(Workspace.open(site.folder), out=site.folder / "objects.csv", force=True)


def test_an_error_of_terraform_is_printed_once(tmp_path, small_bindings):
    site = Site(tmp_path, SMALL_PROVIDERS, bindings=small_bindings)
    site.write_app("from cloudres_cdktf import TerraformVariable\nTerraformVariable(stack, 'size')")

    result = site.import_rows([("random_integer", "port", "5,1,9")], check=False)

    assert (result.returncode, result.stderr.count('variable "size" is not set')) == (1, 1)
