import json

import pytest

from cloudres_cdktf.errors import CloudresError
from cloudres_cdktf.terraform import Terraform as Runner
from cloudres_cdktf.terraform.requirements import Requirement, canonical_source
from cloudres_cdktf.terraform.schemas import load_schema, locked_versions
from synth_tests.support.standin import StandIn
from synth_tests.support.terraform import Terraform
from synth_tests.support.tools import MIRROR, provider_versions

VERSIONS = ["0.9.0", "1.0.0", "1.2.0", "1.2.7", "1.10.0", "2.0.0", "2.1.0-beta1"]
CONSTRAINTS = [
    *["", "1.2", "= 1.2.7", "~> 1", "~>1.2", "~> 1.2.0", "~> 0.9", "> 1.0, <= 1.2.7", "< 1.10.0, != 1.2.7"],
    *[">= 2", "2.1.0-beta1", "> 2.0.0", "1.0.0, > 1.0.0"],
]

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def commands(monkeypatch):
    """The Terraform commands that have run."""
    commands, run = [], Runner.run

    def recording(self, arguments, **options):
        commands.append(arguments[1])
        return run(self, arguments, **options)

    monkeypatch.setattr(Runner, "run", recording)
    return commands


def test_a_cached_schema_is_the_same_and_starts_nothing(commands):
    fresh = load_schema(Requirement("random"))
    assert commands == ["init", "providers"]

    cached = load_schema(Requirement("registry.terraform.io/HashiCorp/random", ">= 3"))

    assert commands == ["init", "providers"]
    assert (cached.address, cached.version) == (fresh.address, provider_versions("random")[-1])
    assert json.dumps(cached.raw, default=dict, sort_keys=True) == json.dumps(fresh.raw, sort_keys=True)
    assert cached.body("resource", "random_pet").fields["length"].type.kind == "number"
    assert cached.body("data", "random_pet") is None


def test_terraform_picks_the_newest_version_and_refresh_reads_it_again(commands):
    load_schema(Requirement("null"))
    load_schema(Requirement("null"), newest=True)
    assert commands[2:] == ["init"]
    load_schema(Requirement("null"), refresh=True)
    assert commands[3:] == ["init", "providers"]


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    load_schema(Requirement("null"))
    [archive] = (tmp_path / "cache").rglob("*.zip")
    archive.write_bytes(archive.read_bytes()[:100])
    assert "null_resource" in load_schema(Requirement("null")).types("resource")

    monkeypatch.setenv("CLOUDRES_CACHE_DIR", str(archive))
    assert "null_resource" in load_schema(Requirement("null")).types("resource")


def test_a_development_build_is_not_cached_as_a_release(tmp_path, monkeypatch, binary):
    [build] = MIRROR.glob(f"registry.terraform.io/hashicorp/null/{provider_versions('null')[-1]}/*")
    overrides = f'dev_overrides {{\n"hashicorp/null" = {json.dumps(str(build))}\n}}'
    mirror = f"filesystem_mirror {{\npath = {json.dumps(str(MIRROR))}\n}}"
    (tmp_path / "dev.tfrc").write_text(f"provider_installation {{\n{overrides}\n{mirror}\n}}")
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", str(tmp_path / "dev.tfrc"))
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)

    assert "null_resource" in load_schema(Requirement("null")).types("resource")
    assert list((tmp_path / "cache").rglob("*.zip")) == []


def test_the_plugin_cache_is_used_and_the_users_data_folder_is_not(tmp_path, monkeypatch):
    (tmp_path / "plugins").mkdir()
    monkeypatch.setenv("TF_PLUGIN_CACHE_DIR", str(tmp_path / "plugins"))
    monkeypatch.setenv("TF_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("TF_WORKSPACE", "production")
    monkeypatch.setenv("TF_CLI_ARGS_init", "-lockfile=readonly")

    assert load_schema(Requirement("null")).version == provider_versions("null")[-1]
    assert (tmp_path / "plugins/registry.terraform.io/hashicorp/null").is_dir()
    assert not (tmp_path / "data").exists()


def test_constraints_pick_the_version_that_terraform_picks(tmp_path):
    with StandIn() as standin:
        for version in VERSIONS:
            standin.serve("acme/toy", version, {})
        for number, constraint in enumerate(CONSTRAINTS):
            entry = {"source": "acme/toy"} | ({"version": constraint} if constraint else {})
            config = {"terraform": {"required_providers": {"toy": entry}}}
            terraform = Terraform(tmp_path / str(number), config, env=standin.env())
            terraform.run("init", check=False)

            allowed = list(filter(Requirement("acme/toy", constraint).allows, VERSIONS))
            assert allowed[-1:] == list(locked_versions(terraform.folder).values()), constraint


@pytest.mark.parametrize("constraint", ["^3", "v3.9.0", ">=3 <4", "3.*", "latest", "1.0,", "=> 1"])
def test_a_constraint_that_terraform_would_refuse_is_named(constraint):
    with pytest.raises(CloudresError, match="is not a version constraint"):
        Requirement("random", constraint)


def test_sources_of_one_provider_compare_equal():
    spellings = ["aws", "HashiCorp/AWS", "registry.opentofu.org/hashicorp/aws"]
    assert set(map(canonical_source, spellings)) == {"hashicorp/aws"}
    assert canonical_source("tf.example.test/hashicorp/aws") == "tf.example.test/hashicorp/aws"
