"""The learner, on marks with exact offsets."""

from random import Random

import pytest
from islands.random_wrappers import marked_document, random_wrapper

from unweave.islands.study import Inconsistent, Learner, MarkedDocument, MarkedText, induce


@pytest.mark.parametrize("seed", range(16))
def test_guesses_are_consistent_and_settle_on_the_target(seed):
    rng = Random(seed)
    target, learner = random_wrapper(rng), Learner()
    seen, guesses = [], []
    for _ in range(500):
        seen.append(marked_document(rng, target))
        guesses.append(learner.add(seen[-1]))
        if len(guesses) == 1 or guesses[-1] != guesses[-2]:
            assert all(list(guesses[-1].spans(example.text)) == example.rows for example in seen)
    assert len(set(guesses[-100:])) == 1
    for _ in range(50):
        text = marked_document(rng, target).text
        assert guesses[-1].extract(text) == target.extract(text)


def test_the_papers_marked_documents_are_examples_too():
    learner = Learner()
    learner.add(MarkedDocument(["Chair: [", "Ada", "] <", "ada@x.org", "> etc."]))
    guess = learner.add(MarkedDocument(["also [", "Bo Li", "] <", "bo@y.net", ">!"]))
    assert guess.extract("Now [Cy] <cy@z.io> and [Di] <di@z.io>") == [("Cy", "cy@z.io"), ("Di", "di@z.io")]


def test_a_guess_stays_until_an_example_contradicts_it():
    learner = Learner()
    first = learner.add(MarkedText("x(a)y(b)z", [((2, 3),), ((6, 7),)], complete=True))
    assert learner.add(MarkedText("q(c)", [((2, 3),)], complete=True)) is first
    widened = learner.add(MarkedText("r[d]s[e]", [((2, 3),), ((6, 7),)], complete=True))
    assert widened.islands[0].left == ("(", "[")


def test_there_is_no_guess_until_every_island_has_a_value():
    learner = Learner()
    assert learner.add(MarkedText("(a)", [((1, 2), None)])) is None
    assert learner.add(MarkedText("(b)[c]", [((1, 2), (4, 5))])).extract("(d)[e]") == [("d", "e")]


def test_a_contradictory_example_is_refused_and_forgotten():
    learner = Learner()
    learner.add(MarkedText("(a)", [((1, 2),)], complete=True))
    with pytest.raises(Inconsistent, match="'a'"):
        learner.add(MarkedText("(a)", [], complete=True))
    assert learner.add(MarkedText("[b]", [((1, 2),)], complete=True)).extract("(c)") == [("c",)]


def test_values_that_touch_have_no_delimiter():
    with pytest.raises(Inconsistent, match="'kg'"):
        induce([MarkedText("(12kg)", [((1, 3), (3, 5))])])
