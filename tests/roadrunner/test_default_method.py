"""On sites where `match` is exact, the default method must find the same values."""

from random import Random

import pytest
from roadrunner.random_sites import block_encoding, distinct_words, random_type, rich_sample

import unweave


def values_in(data):
    if isinstance(data, dict | list):
        return [value for item in (data.values() if isinstance(data, dict) else data) for value in values_in(item)]
    return [] if data is None else [data]


@pytest.mark.parametrize("seed", range(30))
def test_the_default_method_extracts_the_same_values_as_match(seed):
    rng = Random(seed)
    sigma = random_type(rng, depth=2)
    enc, words = block_encoding(rng, sigma), distinct_words()
    samples, unseen = ([str(enc(instance)) for instance in rich_sample(rng, sigma, words)] for _ in range(2))
    exact, default = unweave.learn(samples, method="match"), unweave.learn(samples)
    for page in samples + unseen:
        assert sorted(values_in(default.extract(page))) == sorted(values_in(exact.extract(page)))
