"""The table from which `convert` writes calls of `Fn` says what `Fn` does."""

import inspect

from cloudres_cdktf import Fn, expression
from cloudres_cdktf.adopt.convert.expressions.functions import signatures
from cloudres_cdktf.expressions.references import type_of
from cloudres_cdktf.schema.model import DYNAMIC

KINDS = {"Any": "dynamic", "Text": "string", "Number": "number", "Items": "list"}
# These have a translation of their own, add a version constraint, or are no function of Terraform's.
OTHERS = """
    base64gunzip bcrypt cidrcontains conditional convert ephemeralasnull issensitive lookup_nested range
    raw_string templatestring urldecode
"""


def test_each_method_of_fn_has_its_signature():
    methods = {name for name in vars(Fn) if not name.startswith("_")}
    assert {each.method for each in signatures().values()} == methods - set(OTHERS.split())

    for name, signature in signatures().items():
        method = getattr(Fn, signature.method)
        declared = inspect.signature(method)
        kinds = [KINDS[each.annotation] for each in declared.parameters.values()]
        assert kinds == [each.kind for each in signature.parameters] + ["list"] * signature.variadic, name
        held = type_of(method(*[expression("var.x")] * len(kinds)))
        assert held == (signature.held or DYNAMIC), name
        assert signature.returns == (DYNAMIC if declared.return_annotation == "Any" else held), name
