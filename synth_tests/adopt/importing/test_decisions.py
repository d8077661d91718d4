"""What is made of the errors of providers that cannot run here, and which values become references."""

import pytest

from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.importing.reading import Found
from cloudres_cdktf.adopt.importing.references import References
from cloudres_cdktf.adopt.importing.trials import Draft, draft
from cloudres_cdktf.adopt.importing.wanted import Wanted
from cloudres_cdktf.schema.declaration import Declaration
from cloudres_cdktf.workflow.secrets.masking import Secrets

FIELDS = [
    ("id", "string", "optional computed"),
    ("arn", "string", "computed"),
    ("zone", "string", "optional computed"),
    ("zone_id", "string", "optional computed"),
    ("size", "number", "optional"),
    ("count_max", "number", "optional"),
    ("mode", "string", "optional deprecated"),
    ("pin", "string", "optional sensitive"),
]


def found(type_="acme_disk", provider=None, **values):
    literal = {"format": 1, "kind": "resource", "type": type_, "class": "A", "config": "B", "fields": FIELDS}
    binding = GeneratedModule("a", Declaration({**literal, "provider": {"source": "acme/acme"}}))
    return Found(Wanted(type_, "a", "1", provider), binding, values, {"pin": True}, {}, frozenset(), None)


def after(errors, **values):
    tried = Draft(found(**values), Secrets())
    again = tried.learn([(text, (name,)) for name, text in errors], {}, last=False)
    return tried.gather(tried.sample).settings if again else tried.errors


def test_one_side_of_a_conflict_goes():
    errors = [("zone", '"zone": conflicts with zone_id'), ("zone_id", '"zone_id": conflicts with zone')]
    assert after(errors, id="1", zone="a", zone_id="z1") == {"zone": "a"}


def test_a_computed_value_gives_way_to_one_that_the_user_set():
    errors = [("size", '"size": only one of `size,zone` can be specified, but `size,zone` were specified.')]
    assert after(errors, size=2, zone="a") == {"size": 2}


def test_an_empty_value_comes_back_when_another_needs_it():
    errors = [("size", '"size": all of `count_max,size` must be specified')]
    assert after(errors, size=2, count_max=0) == {"size": 2, "count_max": 0}


def test_one_empty_value_comes_back_when_any_one_will_do():
    text = "one of `count_max,size` must be specified"
    assert after([("size", text), ("count_max", text)], size=0, count_max=0) == {"size": 0}


def test_a_value_that_the_user_set_is_never_dropped_and_its_error_hides_a_short_secret():
    errors = [("pin", "expected pin to be longer, got 1234")]
    assert after(errors, pin="1234") == ["expected pin to be longer, got (sensitive)"]


def test_only_objects_with_the_same_empty_values_share_a_trial():
    objects = [found(id="1", size=1), found(id="2", size=2), found(id="3", size=0), found(id="4")]
    one, same, zero, unset = draft(objects, Secrets()).values()
    assert one is same
    assert len({one, zero, unset}) == 3
    assert len(set(draft([found(mode="default"), found(mode="other")], Secrets()).values())) == 2


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [
        ("disk_id", 42, "id"),
        ("boot_disks", "42", "id"),
        ("anything", "arn:acme:disk/42", "arn"),
        ("size", 42, None),
        ("server_id", "42", None),
        ("disk_id", "43", None),
    ],
)
def test_a_short_id_is_a_reference_only_in_an_attribute_that_names_its_type(attribute, value, expected):
    disk, server = found(id="42", arn="arn:acme:disk/42"), found("acme_server", id="7")
    reference = References({server: (), disk: ()}).find(server, attribute, value)
    assert (reference and reference.attribute) == expected


def test_no_reference_leads_to_another_account_an_unknown_value_or_one_of_two_owners():
    server, disk, far = found("acme_server"), found(id="42"), found(id="42", provider="acme.other")
    assert References({server: (), far: ()}).find(server, "disk_id", "42") is None
    assert References({server: (), disk: ["id"]}).find(server, "disk_id", "42") is None
    assert References({server: (), disk: (), found(id="42"): ()}).find(server, "disk_id", "42") is None
    assert References({server: (), disk: (), far: ()}).find(server, "disk_id", "42").target is disk
