import itertools

import pytest

from cloudres_cdktf import DataResource, Fn, InputError
from cloudres_cdktf.bindings.checks import check_field
from cloudres_cdktf.bindings.shortcuts import shortcut_for
from cloudres_cdktf.providers.google import clouddeploy_target as module
from cloudres_cdktf.schema.model import BOOL, DYNAMIC, NUMBER, STRING, Field, Type

REFERENCE = Fn.upper("a")
SCALARS = [
    *("", "a", "é", "\ud800", "${var.a}", "x" * 200, REFERENCE, f"{REFERENCE}!", f"{REFERENCE}!"[:40]),
    *(str(object()), 0, 1, -(2**70), 2**600, 1.5, float("nan"), False, True, None),
]
STRUCTS = [module.ClouddeployTargetGke(), module.ClouddeployTargetExecutionConfigs(usages=["RENDER"])]
VALUES = [
    *(SCALARS + STRUCTS),
    *([item] * times for item in SCALARS + STRUCTS for times in range(4)),
    *({key: item} for key, item in itertools.product(SCALARS[:9], SCALARS)),
    {1: "a"},
]
TYPES = [STRING, NUMBER, BOOL, DYNAMIC]
TYPES += [Type(kind, element) for kind in ("list", "set", "map") for element in TYPES]
FIELDS = [
    *(Field("a", type_, optional=True) for type_ in TYPES),
    Field("a", Type("list", STRING), required=True, min_items=1, max_items=2),
    *module.ClouddeployTarget._schema_body.fields.values(),
]


def test_a_shortcut_gives_a_copy_of_what_the_whole_check_gives(stack):
    id_, taken = DataResource(stack, "a").id, 0
    references = [id_, f"a {id_}", [id_], {"a": id_}, {f"{id_}!": "a"}, DataResource(stack, "b", count=2).id]
    for field, value in itertools.product(FIELDS, VALUES + references):
        if (quick := shortcut_for(field)(value)) is not None:
            whole = check_field(module.ClouddeployTarget._binding, field, value)
            assert (type(quick), repr(quick)) == (type(whole), repr(whole))
            assert quick is not value or not isinstance(value, list | dict)
            taken += 1
    assert taken > len(FIELDS)


@pytest.mark.parametrize("keys", [("internal_ip", "internalIp"), ("internalIp", "internal_ip")])
def test_two_spellings_of_a_key_are_refused_in_either_order(keys):
    with pytest.raises(InputError, match="internal_ip: the key is given twice"):
        module.ClouddeployTargetGke(**dict.fromkeys(keys, True))
