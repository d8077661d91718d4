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


@given(st.lists(st.tuples(VALUES, st.sampled_from([1, 9, 110])), min_size=1, max_size=4))
def test_so_is_that_of_a_large_object_with_runs_of_like_values(runs):
    values = [value for value, times in [*runs, ({}, 101)] for _ in range(times)]
    wide = {
        f"{at:04}": {"at": [at, f"n{at}"][: 1 + at % 2], "same": value} for at, value in enumerate(values)
    }
    assert as_json(wide) == json.dumps(wide, indent=2, sort_keys=True, ensure_ascii=False)


@pytest.mark.parametrize("blocks", [1, 200])
@pytest.mark.parametrize("damaged", [tokens.placeholder(1)[:63], tokens.number_token(1)])
@pytest.mark.parametrize("holding", [lambda x: x, lambda x: [1, x], lambda x: {json.dumps(x): 1}])
def test_a_damaged_token_is_found_in_a_value_an_item_and_a_key(blocks, damaged, holding):
    with pytest.raises(SynthError, match=r"main: locals\.a"):
        text_of("main", {"locals": {f"a{at}": holding(damaged) for at in range(blocks)}})
