import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unweave.core.jsonstream import items_at

SINGLE = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
VALUES = st.recursive(SINGLE, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5)


class Trickle(io.StringIO):
    def read(self, size):
        return super().read(3)


@given(VALUES, st.lists(VALUES, max_size=4), st.sampled_from([None, 2]))
def test_items_are_those_of_the_whole_text_wherever_a_read_ends(before, items, indent):
    text = json.dumps({"before": before, "items": items, "after": before}, indent=indent)
    assert list(items_at(Trickle(text), ["items"], len(text))) == items
    with pytest.raises(ValueError):
        list(items_at(Trickle(text[:-1]), ["items"], len(text)))
