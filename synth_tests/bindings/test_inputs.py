import enum
import re

import attrs
import pytest

from cloudres_cdktf import InputError, SynthError, TerraformVariable, Token
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.google import clouddeploy_target as module
from cloudres_cdktf.providers.google.clouddeploy_automation import ClouddeployAutomation
from cloudres_cdktf.providers.google.clouddeploy_delivery_pipeline import ClouddeployDeliveryPipeline
from cloudres_cdktf.providers.google.provider import GoogleProvider
from cloudres_cdktf.tree.synth.synthesis import resolve, synthesize_stack

pytestmark = pytest.mark.every_core


def written(stack, name="t"):
    body = synthesize_stack(stack)["resource"]["google_clouddeploy_target"][name]
    return {key: value for key, value in body.items() if key not in ("//", "name", "location")}


@pytest.mark.jsii
def test_generated_classes_are_the_cores(target):
    made = target()
    assert isinstance(made, core.TerraformResource)
    assert core.TerraformResource.is_terraform_resource(made)
    assert isinstance(made.gke, core.ComplexObject)
    assert isinstance(made.execution_configs, core.ComplexList)
    assert isinstance(made.effective_labels, core.StringMap)
    assert attrs.has(module.ClouddeployTargetGke)
    assert made.TF_RESOURCE_TYPE == made.terraform_resource_type == "google_clouddeploy_target"


@pytest.mark.parametrize(
    "config",
    [
        {"usages": ["RENDER"], "service_account": "x"},
        {"usages": ("RENDER",), "serviceAccount": "x"},
        module.ClouddeployTargetExecutionConfigs(usages=["RENDER"], service_account="x"),
    ],
)
def test_every_spelling_of_a_block_gives_the_same_json(stack, target, config):
    target(execution_configs=(config,))
    assert written(stack) == {"execution_configs": [{"usages": ["RENDER"], "service_account": "x"}]}


def test_a_providers_map_keys_are_untouched(stack):
    GoogleProvider(stack, "google", default_labels={"my-team": "y", "costCenter": "z"})
    assert synthesize_stack(stack)["provider"]["google"] == [
        {"default_labels": {"my-team": "y", "costCenter": "z"}}
    ]


def test_a_chosen_constraint_is_not_undone_by_an_alias(stack):
    GoogleProvider(stack, "google", version_constraint="~> 7.0")
    GoogleProvider(stack, "other", alias="other")
    assert synthesize_stack(stack)["terraform"]["required_providers"]["google"]["version"] == "~> 7.0"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"lables": {}}, "main/t: lables: unknown keyword. Did you mean `labels`?"),
        ({"depend_on": []}, "Did you mean `depends_on`?"),
        (
            {"associated_entities": [{"entity_id": "e", "gke_clusters": [{}, {"clustr": "c"}]}]},
            "main/t: associated_entities[0].gke_clusters[1].clustr: unknown key. Did you mean `cluster`?",
        ),
        ({"labels": {"a": 1}}, 'main/t: labels["a"]: expected a string, got int.'),
        ({"labels": {1.5: "a"}}, "map keys are strings, got float"),
        ({"require_approval": "yes"}, "require_approval: expected a bool, got str."),
        ({"require_approval": 1}, "require_approval: expected a bool, got int."),
        ({"multi_target": {"target_ids": "a"}}, "multi_target.target_ids: expected a list, got str."),
        ({"multi_target": {"target_ids": {"a"}}}, "A set has no order"),
        ({"name": None}, "main/t: name: a value is required: expected a string."),
        ({"name": Token.null_value()}, "name: a value is required, got null"),
        ({"run": {}}, "main/t: run.location: a value is required"),
        ({"gke": [{}, {}]}, "gke: expected at most 1 block, got 2."),
        ({"gke": "x"}, "gke: expected a struct or a dict, got str."),
        ({"gke": {"proxy_url": "a", "proxyUrl": "b"}}, "given twice"),
        ({"etag": "x"}, "main/t: etag: the provider computes this attribute"),
        ({"description": "\ud800"}, "lone surrogate"),
        ({"count": -1}, "count: expected a whole number"),
        ({"count": True}, "count: expected a number, got bool"),
        ({"for_each": ["a"]}, "for_each: expected an iterator"),
        ({"provider": "google"}, "provider: expected a provider construct, got str."),
        ({"lifecycle": {"prevent_destory": True}}, "Did you mean `prevent_destroy`?"),
        ({"lifecycle": {"ignore_changes": "labels"}}, 'expected a list, or "all"'),
    ],
)
def test_bad_input_is_named_at_the_users_line_and_leaves_no_construct(stack, target, arguments, message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        target(**arguments)
    assert __file__ in [str(entry.path) for entry in raised.traceback]
    assert stack.node.try_find_child("t") is None


def test_too_few_blocks_are_refused(stack):
    required = dict.fromkeys(["name", "location", "delivery_pipeline", "service_account"], "x")
    with pytest.raises(InputError, match=r"main/a: rules: expected at least 1 item\(s\), got 0"):
        ClouddeployAutomation(stack, "a", rules=[], selector={"targets": [{}]}, **required)


def test_an_error_never_shows_the_value(target):
    with pytest.raises(InputError) as raised:
        target(require_approval="hunter2")
    assert "hunter2" not in str(raised.value)


def test_a_struct_of_another_resource_is_refused(stack):
    with pytest.raises(
        InputError, match="expected ClouddeployDeliveryPipelineTimeouts, got ClouddeployTargetTimeouts"
    ):
        ClouddeployDeliveryPipeline(
            stack, "p", name="n", location="l", timeouts=module.ClouddeployTargetTimeouts()
        )


def test_a_reference_of_the_wrong_shape_is_refused(target):
    other = target("other")
    with pytest.raises(InputError, match="description: expected a string, got a reference to a map"):
        target(description=other.labels)
    with pytest.raises(InputError, match="expected a list, got a reference to a string"):
        target(multi_target={"target_ids": other.name})
    with pytest.raises(InputError, match="Pass one of its attributes"):
        target(description=other)


def test_writes_are_checked_like_arguments(target):
    made = target()
    with pytest.raises(InputError, match="main/t: etag: the provider computes"):
        made.etag = "x"
    with pytest.raises(InputError, match=r"main/t: gke\.cluster: expected a string"):
        made.gke.cluster = 1
    with pytest.raises(InputError, match="main/t: name: a value is required"):
        made.name = None
    with pytest.raises(InputError, match="unknown attribute. Did you mean `labels`"):
        made.lables = {}
    with pytest.raises(InputError, match="holds no such item"):
        made.execution_configs.get(0).verbose = True


def test_values_are_copied_in_and_out(stack, target):
    labels, usages = {"a": "1"}, ["RENDER"]
    made = target(labels=labels, execution_configs=[{"usages": usages}])
    labels["b"] = "2"
    usages.append("DEPLOY")
    made.labels_input["c"] = "3"
    made.execution_configs_input[0].usages.append("VERIFY")
    assert written(stack) == {"labels": {"a": "1"}, "execution_configs": [{"usages": ["RENDER"]}]}


def test_nested_helpers_write_through(stack, target):
    made = target(execution_configs=[{"usages": ["RENDER"]}], anthos_cluster={"membership": "m"})
    made.gke.cluster = "c"
    made.execution_configs.get(0).verbose = True
    made.anthos_cluster.reset_membership()
    made.put_run(location="r")
    made.put_timeouts(module.ClouddeployTargetTimeouts(create="1m"))
    made.put_associated_entities(value=[{"entity_id": "e"}])
    made.associated_entities.get(0).put_gke_clusters([{"cluster": "g"}])
    made.custom_target.internal_value = {"custom_target_type": "k"}
    assert made.gke.internal_value == made.gke_input == module.ClouddeployTargetGke(cluster="c")
    assert written(stack) == {
        "gke": {"cluster": "c"},
        "execution_configs": [{"usages": ["RENDER"], "verbose": True}],
        "run": {"location": "r"},
        "timeouts": {"create": "1m"},
        "associated_entities": [{"entity_id": "e", "gke_clusters": [{"cluster": "g"}]}],
        "custom_target": {"custom_target_type": "k"},
    }


def test_a_write_changes_neither_the_struct_nor_the_other_places_that_got_it(stack, target):
    cluster = module.ClouddeployTargetAssociatedEntitiesGkeClusters(cluster="c", internal_ip=True)
    entity = module.ClouddeployTargetAssociatedEntities(entity_id="e", gke_clusters=[cluster, cluster])
    made = target(associated_entities=[entity, entity])
    module.ClouddeployTarget(stack, "other", name="n", location="l", associated_entities=[entity])
    read_before = made.associated_entities_input
    made.associated_entities.get(0).gke_clusters.get(0).cluster = "changed"
    made.associated_entities.get(1).gke_clusters.get(1).reset_internal_ip()
    detached = module.ClouddeployTargetAssociatedEntitiesOutputReference(made, "associated_entities", 0)
    detached.internal_value = entity
    detached.entity_id = "detached"

    given = {"cluster": "c", "internal_ip": True}
    assert [each["gke_clusters"] for each in written(stack)["associated_entities"]] == [
        [given | {"cluster": "changed"}, given],
        [given, {"cluster": "c"}],
    ]
    unchanged = {"entity_id": "e", "gke_clusters": [given, given]}
    assert written(stack, "other") == {"associated_entities": [unchanged]}
    assert entity.to_terraform() == read_before[0].to_terraform() == unchanged


def test_a_block_made_by_one_write_still_needs_its_required_values(stack, target):
    target()
    pipeline = ClouddeployDeliveryPipeline(
        stack, "p", name="n", location="l", serial_pipeline={"stages": [{}]}
    )
    pipeline.serial_pipeline.stages.get(0).strategy.canary.canary_deployment.verify = True
    with pytest.raises(InputError, match="main/p: .*canary_deployment.percentages: a value is required"):
        synthesize_stack(stack)


def test_empty_blocks_and_collections_are_kept_and_null_differs_from_unset(stack, target):
    target(gke={}, labels={}, execution_configs=[], description=Token.null_value(), project=None)
    assert written(stack) == {"gke": {}, "labels": {}, "execution_configs": [], "description": None}


def test_a_config_stands_for_the_keywords(stack, target):
    config = module.ClouddeployTargetConfig(name="n", location="l", gke={"cluster": "c"}, count=2)
    module.ClouddeployTarget(stack, "t", config)
    assert config.gke.to_terraform() == {"cluster": "c"}
    assert attrs.evolve(config, name="m").name == "m"
    assert written(stack) == {"gke": {"cluster": "c"}, "count": 2}


def test_position_by_keyword_and_enums(stack, target):
    class Region(str, enum.Enum):
        EU = "eu"

    module.ClouddeployTarget(scope=stack, id_="t", id="x", name="n", location="l", project=Region.EU)
    assert written(stack) == {"id": "x", "project": "eu"}


def test_helpers_can_be_made_as_in_cdktf(stack, target):
    made = target()
    gke = module.ClouddeployTargetGkeOutputReference(made, "gke")
    entities = module.ClouddeployTargetAssociatedEntitiesList(made, "associated_entities", True)
    gke.cluster = "c"
    assert gke.cluster_input == "c"
    assert resolve(stack, [gke.cluster, entities.get(1).gke_clusters.get(0).cluster]) == [
        "${google_clouddeploy_target.t.gke[0].cluster}",
        "${tolist(google_clouddeploy_target.t.associated_entities).1.gke_clusters[0].cluster}",
    ]


def test_a_subclass_may_extend_the_attributes(stack, target):
    class Described(module.ClouddeployTarget):
        def _synthesize_attributes(self):
            return {**super()._synthesize_attributes(), "description": "added"}

    Described(stack, "t", name="n", location="l")
    assert written(stack) == {"description": "added"}


def test_overrides_keep_their_values(stack, target):
    made = target(labels={"a": "1", "b": "2"})
    made.add_override("labels.b", None)
    made.add_override("future", {"big": 2**70, "none": None, "list": (1, None)})
    assert written(stack) == {"labels": {"a": "1"}, "future": {"big": 2**70, "none": None, "list": [1, None]}}


def test_two_constructs_of_one_address_are_refused(stack):
    TerraformVariable(stack, "a.b")
    TerraformVariable(stack, "ab")
    with pytest.raises(SynthError, match=r"main/a\.b and main/ab are both var\.ab"):
        synthesize_stack(stack)


def test_a_name_that_terraform_refuses_is_an_error(stack):
    TerraformVariable(stack, "2nd")
    with pytest.raises(SynthError, match="Start the id with a letter"):
        synthesize_stack(stack)
