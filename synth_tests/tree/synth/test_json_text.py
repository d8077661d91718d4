import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cloudres_cdktf import SynthError
from cloudres_cdktf.hosts import tokens
from cloudres_cdktf.tree.synth.finishing import text_of
from cloudres_cdktf.tree.synth.json_text import as_json

# Few keys, so that objects repeat them at one depth and at several.
TEXTS = st.sampled_from(["a", "b", "", "1", "true"]) | st.text(max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
)


@given(VALUES)
def test_the_text_is_that_of_the_standard_library(value):
    assert as_json(value) == json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False)


@pytest.mark.parametrize("damaged", [tokens.placeholder(1)[:63], tokens.number_token(1)])
@pytest.mark.parametrize("holding", [lambda x: x, lambda x: [1, x], lambda x: {json.dumps(x): 1}])
def test_a_damaged_token_is_found_in_a_value_an_item_and_a_key(damaged, holding):
    with pytest.raises(SynthError, match=r"main: locals\.a"):
        text_of("main", {"locals": {"a": holding(damaged), "b": "whole"}})
