"""Several copies of the bindings in one app, as when a library carries its own."""

import json
import types
from pathlib import Path

import pytest

from cloudres_cdktf import Aspects, InputError, SynthError
from cloudres_cdktf.azure import cloud_hsm_cluster
from cloudres_cdktf.providers.azapi.resource import Resource as AzapiResource
from cloudres_cdktf.providers.google import clouddeploy_target, provider
from cloudres_cdktf.providers.google.clouddeploy_automation import ClouddeployAutomation
from cloudres_cdktf.providers.google.clouddeploy_target import (
    ClouddeployTarget,
    ClouddeployTargetGke,
    ClouddeployTargetRun,
)
from cloudres_cdktf.providers.google.clouddeploy_target_iam_policy import ClouddeployTargetIamPolicy
from cloudres_cdktf.providers.google.data_google_clouddeploy_target_iam_policy import (
    DataGoogleClouddeployTargetIamPolicy,
)
from cloudres_cdktf.providers.google.provider import GoogleProvider
from cloudres_cdktf.terraform.requirements import Requirement
from cloudres_cdktf.testing import synthesize

pytestmark = pytest.mark.every_core

REQUIRED = {"name": "n", "location": "l"}
SHIPPED = GoogleProvider._binding.declaration.provider["constraint"]


def copy_of(module, constraint=SHIPPED, source="hashicorp/google"):
    text = Path(module.__file__).read_text().replace(SHIPPED, constraint).replace("hashicorp/google", source)
    copy = types.ModuleType("library.imports")
    exec(text, vars(copy))
    return copy


def version(stack):
    return synthesize(stack)["terraform"]["required_providers"]["google"]["version"]


def warnings(app):
    app.synth()
    notes = json.loads(Path(app.outdir, "manifest.json").read_text())["stacks"]["main"]["annotations"]
    return [f"{note['constructPath']}: {note['message']}" for note in notes]


def test_isinstance_holds_between_copies_for_one_provider_and_type(stack, target):
    copy = copy_of(clouddeploy_target, "5.0.0", "registry.opentofu.org/HashiCorp/google")

    class Theirs(copy.ClouddeployTarget):
        pass

    class Mine(ClouddeployTarget):
        pass

    ours, theirs = target(), Theirs(stack, "theirs", **REQUIRED)
    assert isinstance(theirs, ClouddeployTarget) and isinstance(ours, copy.ClouddeployTarget)
    assert issubclass(Theirs, ClouddeployTarget)
    assert isinstance(stack.node.find_child("google"), copy_of(provider).GoogleProvider)
    assert not isinstance(theirs, Mine | ClouddeployAutomation | GoogleProvider | ClouddeployTargetGke)
    assert not isinstance(ours, Theirs)
    assert not isinstance(ours, copy_of(clouddeploy_target, source="hashicorp/google-beta").ClouddeployTarget)
    assert not isinstance(copy.ClouddeployTargetGke(), ClouddeployTarget)
    assert not issubclass(DataGoogleClouddeployTargetIamPolicy, ClouddeployTargetIamPolicy)


def test_isinstance_holds_between_copies_for_one_azure_type(stack):
    copy = copy_of(cloud_hsm_cluster)
    theirs = copy.CloudHsmCluster(stack, "hsm", resource_group_name="g", location="l")
    assert isinstance(theirs, cloud_hsm_cluster.CloudHsmCluster)
    assert not isinstance(theirs, cloud_hsm_cluster.DataCloudHsmCluster)
    assert issubclass(copy.DataCloudHsmCluster, cloud_hsm_cluster.DataCloudHsmCluster)
    assert issubclass(copy.CloudHsmClusterSku, cloud_hsm_cluster.CloudHsmClusterSku)
    assert not issubclass(AzapiResource, cloud_hsm_cluster.CloudHsmCluster)


def test_an_aspect_changes_a_librarys_resource_with_the_apps_structs(stack, target):
    copy = copy_of(clouddeploy_target)
    theirs = copy.ClouddeployTarget(stack, "theirs", clouddeploy_target.ClouddeployTargetConfig(**REQUIRED))

    def make_private(node):
        if isinstance(node, ClouddeployTarget):
            node.gke = ClouddeployTargetGke(internal_ip=True)

    Aspects.of(stack).add(make_private)
    synthesize(stack).assert_has(theirs, name="n", gke={"internal_ip": True})
    assert isinstance(theirs.gke_input, ClouddeployTargetGke)
    assert not isinstance(theirs.gke_input, ClouddeployTargetRun)
    with pytest.raises(InputError, match="expected ClouddeployTargetGke, got ClouddeployTargetRun"):
        theirs.gke = ClouddeployTargetRun(location="l")


def test_constraints_that_overlap_are_all_written(stack):
    copy_of(provider, "6.20.0").GoogleProvider(stack, "theirs", alias="theirs")
    GoogleProvider(stack, "google")
    assert version(stack) == f"6.20.0, {SHIPPED}"


@pytest.mark.parametrize("decided_by", ["argument", "override"])
def test_constraints_that_exclude_each_other_are_an_error_until_the_user_decides(stack, decided_by):
    GoogleProvider(stack, "google")
    copy_of(provider, "5.0.0").GoogleProvider(stack, "theirs", alias="theirs")
    with pytest.raises(SynthError, match=f"main/google asks for {SHIPPED}\n  main/theirs asks for 5.0.0"):
        version(stack)
    if decided_by == "argument":
        GoogleProvider(stack, "third", alias="third", version_constraint="5.0.0")
    else:
        stack.add_override("terraform.required_providers.google.version", "5.0.0")
    assert version(stack) == "5.0.0"


def test_chosen_constraints_and_sources_must_agree_too(stack):
    GoogleProvider(stack, "a", version_constraint="~> 6.0")
    GoogleProvider(stack, "b", alias="b", version_constraint="~> 7.0")
    with pytest.raises(SynthError, match="Give them the same version_constraint"):
        version(stack)
    copy_of(provider, source="fork/google").GoogleProvider(stack, "c", alias="c")
    with pytest.raises(SynthError, match="main/a is the provider hashicorp/google and main/c is fork/google"):
        version(stack)


def test_a_resource_from_bindings_for_another_version_gives_one_warning(app, stack, target):
    target()
    copy_of(clouddeploy_target, "6.20.0").ClouddeployTarget(stack, "fits", **REQUIRED)
    for id in "ab":
        copy_of(clouddeploy_target, "5.0.0").ClouddeployTarget(stack, id, **REQUIRED)
    (warning,) = warnings(app)
    assert warning.startswith(f"main/a: Its bindings are for google 5.0.0, and the stack uses {SHIPPED}.")
    GoogleProvider(stack, "chosen", alias="chosen", version_constraint="~> 7.0")
    assert warnings(app) == []


def test_a_prebuilt_provider_takes_part(app, prebuilt, imported):
    stack = type(app.node.find_child("main"))(app, "mixed")
    imported("random.provider.RandomProvider")(stack, "ours", version_constraint="2.0.0")
    prebuilt("provider", "RandomProvider")(stack, "theirs", alias="theirs")
    assert synthesize(stack)["terraform"]["required_providers"]["random"]["version"] == "2.0.0"
    stack.node.try_remove_child("ours")
    imported("random.provider.RandomProvider")(stack, "ours")
    with pytest.raises(SynthError, match="mixed/theirs asks for 3.*\n  mixed/ours asks for 3"):
        synthesize(stack)


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        *(
            (one, True)
            for one in ("< 1", "> 1.2.3, < 1.2.5", ">= 1, != 1.0.0", "~> 6.1, ~> 6.9.2", "1.0.0-rc1")
        ),
        *((one, False) for one in ("1.0.0, 1.0.1", "> 1.2.3, < 1.2.4", "~> 6.1, >= 7", "2.0.0, != 2.0.0")),
    ],
)
def test_whether_any_version_meets_a_constraint(constraint, expected):
    assert Requirement("a/b", constraint).can_be_met is expected
