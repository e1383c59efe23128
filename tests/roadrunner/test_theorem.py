"""Theorem 8.1 and the lemmas behind it, on seeded random cases. THEOREM_CASES sets their number."""

import os
from random import Random

from roadrunner.random_sites import (
    block_encoding,
    distinct_words,
    random_instance,
    random_prefix_encoding,
    random_type,
    rich_sample,
)

from unweave.roadrunner.study import char_sample, instance_of, is_rich, lub, match, subsumes, tokenize, type_of

CASES = int(os.environ.get("THEOREM_CASES", "120"))


def random_case(seed):
    """Values come from a pool of three, so that samples often agree by chance."""
    rng = Random(seed)
    sigma = random_type(rng)
    return rng, sigma, random_prefix_encoding(rng, sigma), lambda: rng.choice("xyz")


def test_match_recovers_the_encoding_the_type_and_the_instances():
    for seed in range(CASES):
        rng, sigma, enc, values = random_case(seed)
        instances = rich_sample(rng, sigma, values)
        pages = [enc(instance) for instance in instances]
        grammar = match(pages)
        assert grammar == enc(sigma), seed
        assert type_of(grammar) == sigma, seed
        assert [instance_of(grammar, page) for page in pages] == instances, seed
        rng.shuffle(pages)
        assert match(pages, backward=seed % 2 == 0) == grammar, seed


def test_match_computes_the_least_upper_bound_of_any_two_templates():
    for seed in range(CASES // 2):
        rng, sigma, enc, values = random_case(seed)
        one, other = (lub(*(random_instance(rng, sigma, values) for _ in range(rng.randint(1, 2)))) for _ in "ab")
        assert match([enc(one), enc(other)]) == enc(lub(one, other)), seed


def test_instances_are_rich_just_when_their_least_upper_bound_is_the_type():
    for seed in range(CASES):
        rng = Random(seed)
        sigma = random_type(rng, depth=2)
        instances = [random_instance(rng, sigma, lambda rng=rng: rng.choice("xyz")) for _ in range(3)]
        bound = lub(*instances)
        assert all(subsumes(bound, instance) for instance in instances), seed
        assert subsumes(sigma, bound), seed
        assert is_rich(instances, sigma) == (bound == sigma), seed


def test_a_characteristic_sample_gives_back_its_grammar():
    for seed in range(CASES // 2):
        _, sigma, enc, _ = random_case(seed)
        assert match(char_sample(enc(sigma))) == enc(sigma), seed


def test_the_theorem_holds_for_pages_that_pass_through_the_html_parser():
    for seed in range(CASES // 4):
        rng = Random(seed)
        sigma = random_type(rng)
        enc = block_encoding(rng, sigma)
        pages = [str(enc(instance)) for instance in rich_sample(rng, sigma, distinct_words())]
        assert match(map(tokenize, pages)) == enc(sigma), seed
