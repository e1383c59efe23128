"""Where `extract` departs from S_W to keep to the contract."""

import re
from random import Random

import pytest
from islands.random_wrappers import random_word

from unweave.islands.study import END, START, Island, IslandWrapper

PEOPLE = IslandWrapper.of("<b>", "</b>", "<i>", "</i>")


def test_tuples_keep_their_order_and_their_duplicates():
    text = "<b>Zoe</b><i>1</i> <b>Al</b><i>2</i> <b>Zoe</b><i>1</i>"
    assert PEOPLE.extract(text) == [("Zoe", "1"), ("Al", "2"), ("Zoe", "1")]


def test_a_missing_value_is_not_borrowed_from_the_next_record():
    assert PEOPLE.extract("<b>Ada</b> <b>Bo</b><i>7</i> <b>Cy</b>") == [("Ada", None), ("Bo", "7"), ("Cy", None)]


def test_an_unterminated_value_does_not_reach_into_the_next_record():
    assert PEOPLE.extract("<b>Ada</b><i>5 <b>Bo</b><i>7</i>") == [("Ada", None), ("Bo", "7")]


def test_a_short_row_does_not_take_the_first_cell_of_the_next():
    wrapper = IslandWrapper.of("<tr><td>", "</td>", "<td>", "</td>")
    assert wrapper.extract("<tr><td>a</td><tr><td>b</td><td>c</td>") == [("a", None), ("b", "c")]


def test_an_empty_value_keeps_its_place():
    assert IslandWrapper.of("\n", ",", ",", ",", ",", "\n").extract("a,,c\n,e,f") == [
        ("a", None, "c"),
        (None, "e", "f"),
    ]


def test_the_ends_of_the_text_and_a_shared_separator_are_delimiters():
    assert IslandWrapper.of(START, ",", ",", END).extract("a,b") == [("a", "b")]
    assert IslandWrapper.of([START, ";"], ",", ",", [";", END]).extract("a,b;c,d") == [("a", "b"), ("c", "d")]


def test_openers_allow_a_missing_first_value_and_least_drops_fragments():
    text = "<b>Ada</b><i>5</i> <i>6</i> <b>Cy</b>"
    assert IslandWrapper(PEOPLE.islands, openers=2).extract(text) == [("Ada", "5"), (None, "6"), ("Cy", None)]
    assert IslandWrapper(PEOPLE.islands, least=2).extract(text) == [("Ada", "5")]


def test_a_value_is_reached_only_over_its_skipped_island():
    wrapper = IslandWrapper((Island(("<h3 id=",), (">",), skipped=True), Island((">",), ("<",))))
    assert wrapper.extract("<p>no</p><h3 id=1>yes</h3><p>no</p>") == [("yes",)]


def test_values_never_overlap_and_come_in_text_order():
    for seed in range(300):
        rng = Random(seed)
        islands = IslandWrapper.of(*(random_word(rng, "ab \n", 1, 2) for _ in range(6))).islands
        wrapper = IslandWrapper(islands, openers=rng.randint(1, 3))
        offsets = [at for row in wrapper.spans(random_word(rng, "ab \n", 0, 60)) for span in row if span for at in span]
        assert offsets == sorted(offsets), seed


@pytest.mark.parametrize("record", ["<b>a</b><i>b</i>", "<b>a</b>", "<b>a", "<b>a</b><i>b", "<i>b</i>"])
def test_extraction_reads_each_character_a_bounded_number_of_times(record, monkeypatch):
    """A delimiter that never comes must not be sought to the end of the text for every record."""
    read = []

    class CountingPattern:
        def __init__(self, language):
            self.pattern = re.compile("|".join(map(re.escape, language)))

        def search(self, text, at):
            found = self.pattern.search(text, at)
            read.append((found.end() if found else len(text)) - at)
            return found

    monkeypatch.setattr("unweave.islands.scanning._pattern", CountingPattern)
    text = record * 2000
    PEOPLE.extract(text)
    assert len(text) <= sum(read) <= 7 * len(text)
