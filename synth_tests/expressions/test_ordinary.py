import itertools
import json

import pytest

from cloudres_cdktf import DataResource, Fn, InputError
from cloudres_cdktf.expressions import capture, render
from cloudres_cdktf.expressions.ordinary import ordinary_template
from cloudres_cdktf.tree.synth.synthesis import resolve

pytestmark = pytest.mark.every_core


def test_a_template_that_is_told_quickly_comes_out_as_it_would_otherwise(stack, monkeypatch):
    id_ = str.__str__(DataResource(stack, "a").id)
    pieces = ["", "a ", "$", "%", "{", "}", "\r", "\ufeff", "é", "-8.1e+298", "<a object at 0x1>", "${var.a}"]
    pieces += [id_, id_[:40], id_[40:], id_.lower(), json.dumps(id_), str.__str__(Fn.upper(id_))]
    texts = ["".join(parts) for parts in itertools.product(pieces, repeat=3)]
    usual = [text for text in texts if ordinary_template(text)]
    assert f"a {id_}{id_}" in usual
    quickly = [resolve(stack, text) for text in usual]

    for module in (capture, render):
        monkeypatch.setattr(module, "ordinary_template", lambda text: None)
    assert [resolve(stack, text) for text in usual] == quickly
    with pytest.raises(InputError, match="destroys the reference"):
        resolve(stack, id_[:40])
