import copy
import functools
import inspect
import json
import re

import pytest

from cloudres_cdktf import (
    App,
    Aspects,
    Construct,
    DataResource,
    Fn,
    InputError,
    Policies,
    SynthError,
    TerraformElement,
    TerraformHclModule,
    TerraformIterator,
    TerraformLocal,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
    Testing,
    Token,
    Unknown,
    UnknownValueError,
    dynamic,
    expression,
    literal,
)
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.providers.hcloud.data_hcloud_network import DataHcloudNetwork
from cloudres_cdktf.providers.hcloud.network import Network
from cloudres_cdktf.providers.hcloud.network_subnet import NetworkSubnet
from cloudres_cdktf.providers.hcloud.provider import HcloudProvider
from cloudres_cdktf.testing import assert_violates, synthesize, violations

pytestmark = pytest.mark.every_core


def approved(element):
    if not element.values.get("require_approval"):
        yield "It needs approval."


def always(element):
    yield "No."


def seen(scope):
    """The elements that a policy gets, by address."""
    found = {}
    Policies.of(scope).add(lambda element: found.update({element.address: element}))
    violations(scope)
    return found


def values_of(construct):
    (element,) = seen(construct).values()
    return element.values


def this_line():
    return inspect.currentframe().f_back.f_lineno


@pytest.fixture
def text(stack):
    return TerraformVariable(stack, "text", type="string").string_value


def test_it_sees_what_aspects_and_every_override_have_done(stack, target):
    Policies.of(stack).add(approved)
    made = {id: target(id, require_approval=True) for id in ("fine", "aspect", "own", "stacks", "text")}
    Aspects.of(made["aspect"]).add(lambda node: node.reset_require_approval(), priority=10**6)
    made["own"].add_override("require_approval", False)
    made["text"].add_override("require_approval", "false")
    stack.add_override("resource.google_clouddeploy_target.stacks.require_approval", None)
    stack.add_override("resource.google_clouddeploy_target.raw", {"name": "raw"})
    assert [(found.path, found.address.partition(".")[2]) for found in violations(stack)] == [
        ("main", "raw"),
        *((f"main/{id}", id) for id in ("aspect", "own", "stacks", "text")),
    ]


def test_it_gets_every_kind_of_element_below_its_scope_and_no_other(stack):
    class Custom(TerraformElement):
        def to_terraform(self):
            return {"resource": {"terraform_data": {"custom": {"input": 1}}}}

    group = Construct(stack, "group")
    DataResource(stack, "outside")
    resource = DataResource(group, "r", count=2, lifecycle={"prevent_destroy": True})
    DataResource(group, "gone").move_to_id("terraform_data.outside")
    DataHcloudNetwork(group, "d", name="n")
    TerraformHclModule(group, "m", source="a/b/c", variables={"size": 1})
    TerraformOutput(group, "o", value=1)
    Custom(group, "custom")
    found = {element.path: element for element in seen(group).values()}
    assert {path: (one.kind, one.type, one.values) for path, one in found.items()} == {
        "main/group/r": ("resource", "terraform_data", {"count": 2, "lifecycle": {"prevent_destroy": True}}),
        "main/group/d": ("data", "hcloud_network", {"name": "n"}),
        "main/group/m": ("module", "module", {"source": "a/b/c", "size": 1}),
        "main/group/custom": ("resource", "terraform_data", {"input": 1}),
    }
    assert found["main/group/r"].construct is resource
    assert found["main/group/r"].address == f"terraform_data.{resource.friendly_unique_id}"


def test_all_violations_come_in_one_error_and_nothing_is_written(app, stack, tmp_path):
    Policies.of(app).add(always)
    Policies.of(stack).add(lambda element: "Hm.", level="warning", name="doubt")
    _, first = DataResource(stack, "a"), this_line()
    _, second = DataResource(TerraformStack(app, "other"), "b"), this_line()
    with pytest.raises(SynthError) as raised:
        app.synth()
    assert [re.sub(r"\S+test_policies", "FILE", line) for line in str(raised.value).splitlines()[1:-1]] == [
        f"  error: main/a: No. [always, FILE.py:{first}]",
        f"  warning: main/a: Hm. [doubt, FILE.py:{first}]",
        f"  error: other/b: No. [always, FILE.py:{second}]",
    ]
    assert list((tmp_path / "out").rglob("*.json")) == []


def test_a_warning_is_one_annotation_however_often_the_app_is_synthesized(app, stack, tmp_path):
    Policies.of(app).add(always, level="warning")
    DataResource(stack, "a")
    app.synth()
    app.synth()
    (note,) = json.loads((tmp_path / "out/manifest.json").read_text())["stacks"]["main"]["annotations"]
    assert (note["constructPath"], note["level"]) == ("main/a", "@cdktf/warn")
    assert note["message"].startswith("No. [always, ")


def test_a_nearer_scope_cannot_turn_an_error_into_a_warning(app, stack):
    Policies.of(app).add(always)
    Policies.of(DataResource(stack, "a")).add(always, level="warning")
    assert [found.level for found in violations(app)] == ["error"]


def test_a_waiver_covers_one_policy_in_one_subtree(app, stack):
    Policies.of(app).add(always)
    Policies.of(app).add(functools.partial(approved))
    group = Construct(stack, "group")
    inner, _ = DataResource(group, "inner"), DataResource(stack, "group2")
    Policies.of(group).waive(always, reason="Old.")
    assert [found.policy for found in violations(group)] == ["approved"]
    Policies.of(inner).waive("approved", reason="Older.")
    assert [found.waiver for found in violations(app, waived=True)] == ["Old.", "Older."]
    assert [found.path for found in violations(app)] == ["main/group2"] * 2


def test_each_way_to_synthesize_judges_the_stacks_that_it_gives(tmp_path):
    app = App(outdir=tmp_path, skip_validation=True)
    good, bad = TerraformStack(app, "good"), TerraformStack(app, "bad")
    Policies.of(app).add(always)
    DataResource(bad, "a")
    synthesize(good)
    for run in (app.synth, lambda: synthesize(bad), lambda: Testing.synth(bad, True)):
        with pytest.raises(SynthError, match="error: bad/a: No."):
            run()


USES = [
    *("'a' in f'{v}'", "'a' in f'{values}'", "'a' in str(values)", "'{}'.format(v)"),
    *("bool(v)", "v == 'a'", "'a' != v", "v == v", "v in ('a', 'b')", "v in {'a'}", "'a' in v", "v < 1"),
    *("str(v)", "int(v)", "len(v)", "list(v)", "v[0]", "v.get('a')", "v.startswith('a')", "[v] == ['a']"),
]


def test_an_unknown_value_passes_for_nothing(target, text):
    values = values_of(target(description=text, project=text))
    for use in [*USES, "[v] == [other]"]:
        with pytest.raises(UnknownValueError, match="only Terraform knows `description`"):
            eval(use, {"v": values["description"], "other": values["project"], "values": values})
    assert values["description"].expression == "${var.text}"


def test_what_a_policy_returns_after_yielding_counts_too(stack, target):
    def both(element):
        yield "First."
        return "Second."

    Policies.of(stack).add(both)
    assert [found.message for found in violations(target())] == ["First.", "Second."]


def is_on(value):
    return value is True


@pytest.mark.parametrize(
    ("policy", "unjudged"),
    [
        (lambda it: "No." if it.values.get("require_approval") is False else None, "require_approval"),
        (lambda it: "No." if is_on(it.values["require_approval"]) else None, "require_approval"),
        (lambda it: "No." if it.values["untyped"]["public"] is True else None, "untyped.public"),
        (lambda it: "No." if it.values["untyped"]["public"] is None else None, None),
        (lambda it: "No." if it.values["description"] is None or it.values["name"] is True else None, None),
        (lambda it: None if isinstance(it.values["require_approval"], Unknown) else "No.", None),
    ],
)
def test_an_unknown_flag_does_not_pass_a_test_of_identity(stack, target, text, policy, unjudged):
    flag = TerraformVariable(stack, "flag").boolean_value
    target(require_approval=flag, description=text).add_override("untyped.public", flag)
    Policies.of(stack).add(policy)
    expected = [f"This cannot be judged: only Terraform knows `{unjudged}`."] if unjudged else []
    assert [found.message for found in violations(stack)] == expected


def test_files_beside_the_stack_are_judged(app, stack, target, tmp_path):
    target(require_approval=True)
    target("fine", require_approval=True)
    Policies.of(app).add(approved)
    app.synth()
    folder = tmp_path / "out/stacks/main"
    (folder / "extra.tf").write_text(
        'resource "a_b" "c" {\n  port = 22\n  name = "x-${var.y}"\n  require_approval = true\n}\n'
    )
    (folder / "more.tf.json").write_text('{"module": {"m": {"source": "./m"}}}')
    (folder / "my_override.tf").write_text(
        'resource "google_clouddeploy_target" "t" { require_approval = false }'
    )
    with pytest.raises(SynthError, match=r"main: It needs approval. \[approved, module.m in .*/more.tf.json"):
        app.synth()
    assert [(found.path, found.file.rpartition("/")[2]) for found in violations(app)] == [
        ("main", "more.tf.json"),
        ("main/t", "my_override.tf"),
    ]
    values = seen(stack)["a_b.c"].values
    assert (values["port"], values["name"].expression) == (22, "x-${var.y}")


def test_a_policy_relates_elements(stack):
    def has_subnet(element):
        if element.address.startswith("hcloud_network.") and not element.referenced_by(NetworkSubnet):
            yield "It needs a subnet."

    def subnet(id, network_id, **more):
        return NetworkSubnet(
            stack, id, network_id=network_id, type="cloud", network_zone="z", ip_range="r", **more
        )

    networks = [Network(stack, id, name=id, ip_range="r") for id in ("a", "a2", "repeated", "lone")]
    found = DataHcloudNetwork(stack, "lone-data", name="hcloud_network.lone.id")
    subnet("direct", Token.as_number(networks[0].id), depends_on=[networks[3]])
    subnet(
        "local", TerraformLocal(stack, "l", TerraformLocal(stack, "id", networks[1].id).as_string).as_number
    )
    each = TerraformIterator.from_map({"k": networks[2].id, "d": found.id})
    subnet("looped", Token.as_number(each.value), for_each=each)
    DataResource(stack, "other", input=networks[3].id)
    Policies.of(stack).add(has_subnet)
    assert [one.path for one in violations(stack)] == ["main/lone"]

    elements = seen(stack)
    looped, lone = elements["hcloud_network_subnet.looped"], elements["hcloud_network.lone"]
    assert [one.construct for one in looped.references(Network)] == [networks[2]]
    assert looped.references(DataHcloudNetwork) == looped.references("data.hcloud_network") != []
    assert [one.path for one in lone.referenced_by("terraform_data")] == ["main/other"]
    with pytest.raises(InputError, match="Give a class"):
        lone.references(networks[0])


def test_a_policy_that_uses_an_unknown_value_fails_closed(stack, target):
    Policies.of(stack).add(approved)
    made = target(require_approval=TerraformVariable(stack, "flag", default=True).boolean_value)
    assert assert_violates(made, approved, "only Terraform knows `require_approval`").level == "error"


def test_values_are_plain_where_they_can_be_and_unknown_elsewhere(stack, target, text):
    items = TerraformVariable(stack, "items", type="list(string)").list_value
    made = target(
        description=literal("${a} %{b} $${c}"),
        project=Token.null_value(),
        name=f"a-{text}",
        location="%{ if true }x%{ endif }",
        labels={"known": "a", "unknown": text, "null": None},
        gke={"cluster": "c"},
        execution_configs=dynamic(items, lambda item: {"usages": [item]}),
        multi_target={"target_ids": ["a", text]},
    )
    made.add_override("run", [{"location": 7}])
    made.add_override("associated_entities", {"entity_id": "e"})
    made.add_override("require_approval", "${false}")
    assert repr(dict(sorted(values_of(made).items()))) == (
        "{'associated_entities': [{'entity_id': 'e'}], 'description': '${a} %{b} $${c}', "
        "'execution_configs': <unknown execution_configs>, 'gke': {'cluster': 'c'}, "
        "'labels': {'known': 'a', 'unknown': <unknown labels.unknown>}, 'location': <unknown location>, "
        "'multi_target': {'target_ids': ['a', <unknown multi_target.target_ids[1]>]}, "
        "'name': <unknown name>, 'require_approval': False, 'run': {'location': '7'}}"
    )


def test_a_map_with_unknown_keys_answers_only_what_is_certain(target, text):
    labels = values_of(target(labels=Fn.merge([{"a": "1"}, expression("var.more"), {"b": "2"}])))["labels"]
    assert ("a" in labels, labels["b"], bool(labels)) == (True, "2", True)
    assert all(isinstance(value, Unknown) for value in (labels["a"], labels.get("c")))
    keyed = values_of(target("keyed", labels={text: "x"}))["labels"]
    assert [value.upper() for value in keyed.values()] == ["X"]
    for use in ("'c' in m", "len(m)", "m == {}", "set(m)", "[k for k in m if k == 'c']"):
        for partly_known in (labels, keyed):
            with pytest.raises(UnknownValueError, match="`labels"):
                eval(use, {"m": partly_known})


def test_what_is_known_is_what_terraform_makes_of_it(stack, terraform):
    given = [
        *(literal("$${a}%{b}\r${"), "\ufeff{a\r", 2**70, -0.5, "${-3}", '${"a${"b"}"}', "${[1, {a = true}]}"),
        *('a ${~ "b" ~} c', Fn.merge([{"a": 1, "b": 2}, {"b": [3]}]), {literal("${k}"): 1e-7}),
    ]
    made = DataResource(stack, "a", input=given)
    TerraformOutput(stack, "o", value=made.output)
    assert values_of(made)["input"] == terraform().apply()["o"]


def test_json_is_decoded_from_text_and_from_jsonencode(stack, text):
    document = {"Action": ["s3:*"], "Resource": "${aws:username}", "Sid": None}
    inputs = [literal(json.dumps(document)), Fn.jsonencode(document), Fn.jsonencode([f"{text}/*"]), text]
    (element,) = seen(DataResource(stack, "a", input=inputs)).values()
    as_text, encoded, (partly,), unknown = map(element.decode_json, element.values["input"])
    assert as_text == encoded == document
    assert (partly.expression, unknown.expression) == ("${var.text}/*", "${var.text}")


def test_values_are_read_only_and_a_copy_is_not(target):
    values = values_of(target(multi_target={"target_ids": ["a"]}))
    for change in (values.clear, values["multi_target"].popitem, values["multi_target"]["target_ids"].pop):
        with pytest.raises(InputError, match="only reads"):
            change()
    assert copy.deepcopy(values)["multi_target"]["target_ids"].pop() == "a"


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (lambda element: False, "main/a: the policy mine gave a bool"),
        (lambda element: element.values["nmae"], "main/a: the policy mine raised KeyError: 'nmae'"),
    ],
)
def test_a_broken_policy_stops_the_synthesis_even_as_a_warning(app, stack, check, message):
    Policies.of(DataResource(stack, "a")).add(check, name="mine", level="warning")
    with pytest.raises((InputError, SynthError), match=message):
        app.synth()


def test_mistakes_in_the_calls_are_refused(stack):
    policies = Policies.of(stack)
    policies.add(always)
    for message, call in {
        "is a function": lambda: policies.add(DataResource),
        "'error' or 'warning'": lambda: policies.add(always, level="warn"),
        "needs a reason": lambda: policies.waive(always, reason=" "),
        "Expected a construct": lambda: Policies.of("main"),
        "Did you mean `always`": lambda: violations(stack, "allways"),
    }.items():
        with pytest.raises(InputError, match=message):
            call()


def test_a_miss_of_assert_violates_shows_what_was_found(stack):
    Policies.of(stack).add(always)
    DataResource(stack, "a")
    assert_violates(stack, "always", re.compile(r"^No\.$"))
    with pytest.raises(
        AssertionError, match=r"always finds nothing with 'Yes' in main.\n  error: main/a: No."
    ):
        assert_violates(stack, always, "Yes")


def network_with_a_bad_label(app):
    stack = TerraformStack(app, "net")
    HcloudProvider(stack, "hcloud")
    return Network(stack, "n", name="n", ip_range="10.0.0.0/8", labels={"a b": "c"})


def test_a_providers_rules_are_a_policy(app, tmp_path):
    network = network_with_a_bad_label(app)
    Policies.of(app).add(always)
    with pytest.raises(SynthError, match=r"'a b'.*\[provider_rules, .*\n  error: net/n: No."):
        app.synth()
    Policies.of(network).waive("provider_rules", reason="The API takes it now.")
    assert [found.policy for found in violations(app)] == ["always"]
    unchecked = App(outdir=tmp_path / "unchecked", skip_validation=True)
    network_with_a_bad_label(unchecked)
    unchecked.synth()


@pytest.mark.jsii
def test_a_stock_app_refuses_policies_and_still_runs_the_providers_rules(tmp_path):
    app = core.App(outdir=str(tmp_path))
    with pytest.raises(SynthError, match="net/n: this App would ignore Policies"):
        Policies.of(network_with_a_bad_label(app))
    with pytest.raises(RuntimeError, match="has the key 'a b'"):
        app.synth()


def test_a_prebuilt_resource_is_judged_with_its_line_in_either_kind_of_stack(app, stack, prebuilt):
    Policies.of(app).add(lambda element: repr(element.values))
    lines = []
    for scope in (stack, core.TerraformStack(app, "stock")):
        pet, line = prebuilt("pet", "Pet")(scope, "pet", length=1), this_line()
        pet.add_override("prefix", DataResource(Construct(scope, "other"), "x").id)
        lines.append((f"{scope.node.id}/pet", "{'length': 1, 'prefix': <unknown prefix>}", line))
    found = [one for one in violations(app) if one.address == "random_pet.pet"]
    assert [(one.path, one.message, one.line) for one in found] == lines
    assert all(one.file.endswith("test_policies.py") for one in found)
