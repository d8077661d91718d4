import json
import re
import sys
from types import SimpleNamespace
from unittest import mock

import pytest
from cdktf_cdktf_provider_random.pet import Pet
from cdktf_cdktf_provider_random.provider import RandomProvider

from cloudres_cdktf import (
    App,
    Aspects,
    Construct,
    LocalBackend,
    TerraformCheck,
    TerraformImport,
    TerraformLocal,
    TerraformMoved,
    TerraformOutput,
    TerraformRemoved,
    TerraformStack,
    TerraformVariable,
    Token,
    literal,
)
from cloudres_cdktf.errors import InputError, SynthError
from cloudres_cdktf.providers.google.clouddeploy_target import ClouddeployTarget, ClouddeployTargetGke
from cloudres_cdktf.providers.google.clouddeploy_target_iam_policy import ClouddeployTargetIamPolicy
from cloudres_cdktf.providers.google.data_google_clouddeploy_target_iam_policy import (
    DataGoogleClouddeployTargetIamPolicy,
)
from cloudres_cdktf.providers.google.provider import GoogleProvider
from cloudres_cdktf.testing import ABSENT, PRESENT, containing, exactly, synthesize
from synth_tests.support.apps import read_stacks
from synth_tests.support.processes import run

DEV, PROD = "google_clouddeploy_target.dev", "google_clouddeploy_target.prod"

pytestmark = pytest.mark.jsii


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    app = App(outdir=folder / "cdktf.out")
    stack = TerraformStack(app, "main")
    google = GoogleProvider(stack, "google", project="p")
    europe = GoogleProvider(stack, "europe", alias="europe", region="europe-west1")
    RandomProvider(stack, "random")
    pet = Pet(stack, "pet", prefix="x", length=1)
    region = TerraformVariable(stack, "region", type="string")
    dev = ClouddeployTarget(stack, "dev", name="dev", location="l", project=Token.null_value(), labels={})
    prod = ClouddeployTarget(
        stack,
        "prod",
        name="prod",
        location=region.string_value,
        description=literal("one\n${HOME}\nthree\n"),
        require_approval=True,
        labels={"my-team": "a", "after": f"after-{dev.name}"},
        annotations=dev.annotations,
        gke={"cluster": "c", "internal_ip": True},
        execution_configs=[{"usages": ["RENDER", "DEPLOY"], "service_account": "robot"}],
        provider=europe,
        depends_on=[dev],
    )
    prod.add_override("gke.dns_endpoint", True)
    policy = DataGoogleClouddeployTargetIamPolicy(stack, "policy", name="prod")
    ClouddeployTargetIamPolicy(stack, "policy_copy", name="dev", policy_data=policy.policy_data)
    output = TerraformOutput(Construct(stack, "nested"), "big", value=[2**64 + 1, 0.1 + 0.2])
    config = synthesize(stack)
    return SimpleNamespace(**locals())


def failure(call, *arguments, **properties):
    with pytest.raises(AssertionError) as caught:
        call(*arguments, **properties)
    return str(caught.value).splitlines()


def test_the_dict_is_what_the_app_writes_and_no_file_is_written(made):
    assert [file for file in made.folder.rglob("*") if file.is_file()] == []
    made.app.synth()
    assert json.loads(json.dumps(made.config)) == read_stacks(made.folder)["main"]


def test_aspects_and_validations_run(tmp_path):
    app = App(outdir=tmp_path)
    stack = TerraformStack(app, "main")
    target = ClouddeployTarget(stack, "a", name="a", location="l")
    with pytest.raises(SynthError, match="google"):
        synthesize(stack)
    GoogleProvider(stack, "google")
    Aspects.of(app).add(lambda node: setattr(node, "description", "seen") if node is target else None)
    assert synthesize(stack).assert_has(target)["description"] == "seen"


def test_a_target_is_a_class_a_construct_or_the_start_of_an_address(made):
    output = f"output.{made.output.friendly_unique_id}"
    for target, addresses in [
        (ClouddeployTarget, [DEV, PROD]),
        ("google_clouddeploy_target", [DEV, PROD]),
        (PROD, [PROD]),
        (made.prod, [PROD]),
        ("google_clouddeploy", []),
        (ClouddeployTargetIamPolicy, ["google_clouddeploy_target_iam_policy.policy_copy"]),
        (DataGoogleClouddeployTargetIamPolicy, ["data.google_clouddeploy_target_iam_policy.policy"]),
        (made.policy, ["data.google_clouddeploy_target_iam_policy.policy"]),
        (GoogleProvider, ["provider.google", "provider.google.europe"]),
        (made.google, ["provider.google"]),
        (made.europe, ["provider.google.europe"]),
        (Pet, ["random_pet.pet"]),
        (made.pet, ["random_pet.pet"]),
        (RandomProvider, ["provider.random"]),
        (TerraformVariable, ["var.region"]),
        (TerraformOutput, [output]),
        (made.output, [output]),
        ("output", [output]),
    ]:
        assert list(made.config.find(target)) == addresses


@pytest.mark.parametrize(
    ("properties", "addresses"),
    [
        ({"require_approval": True}, [PROD]),
        ({"require_approval": 1}, []),
        ({"requireApproval": ABSENT}, [DEV]),
        ({"require_approval": PRESENT}, [PROD]),
        ({"require_approval": mock.ANY}, [PROD]),
        ({"project": None}, [DEV]),
        ({"project": ABSENT}, [PROD]),
        ({"name": re.compile("^d")}, [DEV]),
        ({"labels": {}}, [DEV]),
        ({"labels": {"my-team": "a"}}, [PROD]),
        ({"labels": {"my_team": "a"}}, []),
        ({"labels": exactly({"my-team": "a"})}, []),
        ({"gke": {"internalIp": True, "dns_endpoint": True, "proxy_url": ABSENT}}, [PROD]),
        ({"gke": ClouddeployTargetGke(cluster="c")}, [PROD]),
        ({"gke": exactly(ClouddeployTargetGke(cluster="c"))}, []),
        ({"execution_configs": [{"usages": ("RENDER", "DEPLOY")}]}, [PROD]),
        ({"execution_configs": [{"usages": ["DEPLOY", "RENDER"]}]}, []),
        ({"execution_configs": [{"usages": ["RENDER"]}]}, []),
        ({"execution_configs": [{"usages": ["RENDER", "DEPLOY", mock.ANY]}]}, []),
        ({"execution_configs": containing({"usages": containing("DEPLOY", "RENDER")})}, [PROD]),
        ({"execution_configs": containing({"usages": containing("DEPLOY", "VERIFY")})}, []),
        ({"execution_configs": exactly([{"usages": PRESENT}])}, []),
        ({"execution_configs": []}, []),
        ({"name": containing("d")}, []),
        ({"location": "${var.region}"}, [PROD]),
    ],
    ids=repr,
)
def test_matching(made, properties, addresses):
    assert list(made.config.find(ClouddeployTarget, **properties)) == addresses
    assert list(made.config.find(ClouddeployTarget, properties)) == addresses


def test_references_and_constructs_are_expected_as_the_program_gave_them(made):
    made.config.assert_has(
        made.prod,
        location=made.region.string_value,
        description=literal("one\n${HOME}\nthree\n"),
        labels={"after": f"after-{made.dev.name}"},
        annotations=made.dev.annotations,
        provider=made.europe,
        depends_on=[made.dev],
    )
    assert made.config.find(made.prod, labels={"after": f"after-{made.dev.uid}"}) == {}


def test_numbers_are_exact_unless_approximate_is_asked_for(made):
    made.config.assert_has(made.output, value=[2**64 + 1, pytest.approx(0.3)])
    assert made.config.find(made.output, value=[2**64, PRESENT]) == {}
    assert made.config.find(made.output, value=[PRESENT, 0.3]) == {}
    assert made.config.find(Pet, length=True) == {}


def test_exactly_covers_a_whole_element(made):
    assert made.config.assert_has(Pet, exactly({"prefix": "x", "length": 1})) == {"prefix": "x", "length": 1}
    assert failure(made.config.assert_has, Pet, exactly({"prefix": "x"}))[2:] == [
        "  length: expected nothing, found 1"
    ]


def test_none_matches_neither_a_value_nor_an_unset_key(made):
    assert failure(made.config.assert_has, Pet, {"prefix": None, "separator": None}) == [
        "No random_pet matches.",
        "random_pet.pet",
        '  prefix: expected null, found "x"',
        "  separator: expected null, found nothing (None is an explicit null; use ABSENT for unset)",
    ]


def test_a_miss_shows_each_difference_with_the_closest_element_first(made):
    expected = {"name": "prod", "labels": {"my_team": "a"}, "execution_configs": [{"usages": ["RENDER"]}]}
    assert failure(made.config.assert_has, ClouddeployTarget, expected) == [
        "No google_clouddeploy_target matches.",
        PROD,
        "  labels.my_team: expected \"a\", found nothing (did you mean 'my-team'?)",
        '  execution_configs[0].usages[1]: expected nothing, found "DEPLOY"',
        DEV,
        '  name: expected "prod", found "dev"',
        '  labels.my_team: expected "a", found nothing',
        '  execution_configs: expected [{"usages": ["RENDER"]}], found nothing',
    ]
    assert failure(made.config.assert_has, ClouddeployTarget, name="prd")[1] == PROD


def test_text_of_several_lines_gets_a_line_diff(made):
    lines = failure(made.config.assert_has, made.prod, description=literal("one\n${HOME}\nthree"))
    assert lines[-4:] == ['     "one\\n"', '     "$${HOME}\\n"', '    -"three"', '    +"three\\n"']


def test_a_missing_type_lists_the_nearest_addresses(made):
    lines = failure(made.config.assert_has, "random_pets")
    assert lines[0] == "No random_pets matches."
    assert lines[1].startswith("The stack has none. It has random_pet.pet, ")


def test_a_wrong_count_names_the_matches_and_explains_the_misses(made):
    made.config.assert_count(ClouddeployTarget, 2)
    made.config.assert_count(ClouddeployTarget, 0, name="staging")
    assert failure(made.config.assert_count, ClouddeployTarget, 0, require_approval=ABSENT) == [
        f"Expected 0 of google_clouddeploy_target to match, found 1: {DEV}."
    ]
    assert failure(made.config.assert_count, ClouddeployTarget, 2, require_approval=True)[1:] == [
        DEV,
        "  require_approval: expected true, found nothing",
    ]


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"require_aproval": ABSENT}, "require_aproval: unknown key. Did you mean `require_approval`?"),
        ({"gke": {"clustre": ABSENT}}, "gke.clustre: unknown key. Did you mean `cluster`?"),
        ({"execution_configs": containing({"usage": []})}, "execution_configs.usage: unknown key"),
        ({"execution_configs": [{"usages": {"RENDER"}}]}, "a set has no order"),
    ],
)
def test_an_expectation_that_could_never_match_is_an_error(made, properties, message):
    with pytest.raises(InputError, match=re.escape(message)):
        made.config.assert_count(ClouddeployTarget, 0, **properties)


def test_misuse_is_an_error(made, tmp_path):
    stranger = TerraformVariable(TerraformStack(App(outdir=tmp_path), "other"), "region")
    endless = []
    endless.append(endless)
    for call, message in [
        (lambda: synthesize(made.app), "expected a TerraformStack, got App"),
        (lambda: made.config.find(ClouddeployTargetGke), "got the class ClouddeployTargetGke"),
        (lambda: made.config.find(stranger), "other/region is not in the stack main"),
        (lambda: made.config.find(Pet, "pet"), "keywords or a dict, got str"),
        (lambda: made.config.find(Pet, {"length": 1}, prefix="x"), "not both"),
        (lambda: made.config.find(Pet, keepers=endless), "contains itself"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_pytest_points_at_the_users_line(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from cloudres_cdktf import App, TerraformOutput, TerraformStack\n"
        "from cloudres_cdktf.testing import synthesize\n"
        "def test_it():\n"
        "    stack = TerraformStack(App(), 's')\n"
        "    TerraformOutput(stack, 'o', value=1)\n"
        "    synthesize(stack).assert_has('output.o', value=2)\n"
    )
    printed = run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, check=False).stdout
    assert "test_mine.py:6: AssertionError" in printed
    assert "value: expected 2, found 1" in printed
    assert "configuration.py" not in printed


def test_every_kind_of_block_is_seen():
    stack = TerraformStack(App(), "main")
    GoogleProvider(stack, "google")
    target = ClouddeployTarget(stack, "t", name="t", location="l")
    check = TerraformCheck(stack, "up", assertions=[{"condition": True, "error_message": "Down."}])
    made = {
        "resource": target,
        "check": check,
        "data": DataGoogleClouddeployTargetIamPolicy(check, "policy", name="t"),
        "variable": TerraformVariable(stack, "v"),
        "locals": TerraformLocal(stack, "l", 1),
        "import": TerraformImport(stack, "i", to=target, import_id="t"),
        "moved": TerraformMoved(stack, "m", from_="random_pet.old", to=target),
        "removed": TerraformRemoved(stack, "r", from_="random_pet.gone"),
        "backend": LocalBackend(stack, path="a.tfstate"),
    }
    config = synthesize(stack)

    for section, construct in made.items():
        assert len(config.find(section)) == 1, section
        assert config.find(section) == config.find(construct) == config.find(type(construct))
    with pytest.raises(AssertionError, match=r"Expected 0 of check to match, found 1: check\.up"):
        config.assert_count("check", 0)
    config.assert_has("moved.random_pet.old", to="google_clouddeploy_target.t")
    config.assert_has("local.l", value=1)
    config.assert_has("terraform", required_version=">= 1.7")
