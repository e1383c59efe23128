"""The paper's definitions: S_W, marked documents and their subproblems."""

from itertools import combinations_with_replacement, pairwise
from random import Random

import pytest
from islands.random_wrappers import random_word

from unweave.islands.study import IslandWrapper, MarkedDocument, MarkedText, Subproblem


def brute_force(wrapper, text, islands=None):
    """Every way to read `text` as x l v r ..., tried without any thought."""
    is_first = islands is None
    islands = wrapper.islands if is_first else islands
    if not islands:
        return {()}
    left, right = islands[0].left, islands[0].right
    found = set()
    for cuts in combinations_with_replacement(range(len(text) + 1), 4):
        x, l_word, v, r_word, rest = (text[start:end] for start, end in pairwise((0, *cuts, len(text))))
        if l_word in left and r_word in right and v and not any(word in v for word in right):
            x_is_clear = is_first or not any(word in x for word in left)
            found |= {(v, *later) for later in brute_force(wrapper, rest, islands[1:]) if x_is_clear}
    return found


def tiny_wrapper(rng, width):
    """Over three letters, delimiters overlap and hold one another in every way."""
    return IslandWrapper.of(
        *([random_word(rng, "abc", 1, 2) for _ in range(rng.randint(1, 3))] for _ in range(2 * width))
    )


def test_the_relation_equals_a_brute_force_reading_of_the_definition():
    with_tuples = 0
    for seed in range(200):
        rng = Random(seed)
        wrapper, text = tiny_wrapper(rng, rng.randint(1, 2)), random_word(rng, "abc", 0, 12)
        assert wrapper.relation(text) == brute_force(wrapper, text), seed
        with_tuples += bool(wrapper.relation(text))
    assert with_tuples > 30


def test_the_marked_tuple_of_an_example_is_in_the_relation_and_every_tuple_has_an_example():
    for seed in range(60):
        rng = Random(seed)
        wrapper, text = tiny_wrapper(rng, 2), random_word(rng, "abc", 8, 12)
        cuts = combinations_with_replacement(range(len(text) + 1), 4)
        marked = (MarkedDocument(text[a:b] for a, b in pairwise((0, *cut, len(text)))) for cut in cuts)
        assert {parts[1::2] for parts in marked if parts.is_example_of(wrapper)} == wrapper.relation(text), seed


def test_the_relation_lets_a_record_borrow_from_the_next():
    wrapper = IslandWrapper.of("<b>", "</b>", "<i>", "</i>")
    assert wrapper.relation("<b>Ada</b> <b>Bo</b><i>7</i>") == {("Ada", "7"), ("Bo", "7")}


def test_a_marked_document_splits_into_one_problem_more_than_it_has_values():
    marked = MarkedDocument(["see (", "a", ") and [", "b", "] or {", "c", "}."])
    assert marked.subproblems() == [
        Subproblem(1, "", "see ("),
        Subproblem(3, "a", ") and ["),
        Subproblem(3, "b", "] or {"),
        Subproblem(2, "c", "}."),
    ]
    assert marked.is_example_of(IslandWrapper.of(*"()[]{}"))
    assert not marked.is_example_of(IslandWrapper.of(*"()[]"))


@pytest.mark.parametrize(
    "parts",
    [
        ["", "a", ")[", "b", "]"],
        ["(", "a", ")[", "b", ""],
        ["(", "a)", ")[", "b", "]"],
        ["(", "a", ")[[", "b", "]"],
        ["(", "", ")[", "b", "]"],
    ],
    ids=["no left", "no right", "right inside the value", "left inside the gap", "empty value"],
)
def test_each_condition_of_being_an_example_counts(parts):
    assert not MarkedDocument(parts).is_example_of(IslandWrapper.of(*"()[]"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: IslandWrapper.of("("), "pairs"),
        (lambda: IslandWrapper.of("(", ""), "empty"),
        (lambda: IslandWrapper.of(), "island"),
        (lambda: MarkedDocument(["(", "a"]), "2n"),
        (lambda: MarkedText("abc", [((1, 9),)]), "lie in the text"),
        (lambda: MarkedText("abc", [((0, 2), (1, 3))]), "overlap"),
        (lambda: MarkedText("abc", [(None,)]), "at least one"),
    ],
)
def test_malformed_wrappers_and_marks_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
