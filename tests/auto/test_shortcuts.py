"""The quick ways of reading give what the plain ways give, on random input."""

import json
import random
from urllib.parse import urljoin

import pytest

import unweave
from unweave.core.html import Document

LABELS = ["By:", "By: ", " By:\n", "By", "Made by:", "Made\n by:", "Made\xa0by:", "it's", "a|b", "|", " "]
TAGS = ["p", "b", "td", "div", "a", "svg", "template", "table", "select", "script", "body"]
STARTS = ["text()", "b", "a", "td[not(.//td)]", "div[contains(@class, 'key')]", "div", "body", "html"]
TESTS = ["'By:'", "'Made by:'", "'By' or normalize-space()='By:'", '"it\'s"', "'a|b'", "'descendant::b'"]
ENDS = ["", "[1]", "[last()]", "/following-sibling::*[1]", "/..", "/../*[descendant::b]", " | .//p"]


def soup(rng):
    def piece():
        tag = rng.choice(TAGS)
        opening = f"<{tag} class='{rng.choice(['key', 'a keys', 'Key', ''])}'>"
        labelled = f"{opening}{rng.choice(LABELS)}</{tag}>"
        return rng.choice([opening, f"</{tag}>", rng.choice(LABELS), labelled, labelled, f"<i>{rng.random()}</i>"])

    return unweave.Page("".join(piece() for _ in range(rng.randint(0, 60))))


def listing(rules):
    """A wrapper that lists the values of each rule, in the page and in some records."""
    fields = [{"name": f"f{n}", "list": True, "filled": 0, "rule": rule} for n, rule in enumerate(rules)]
    fields = [*fields, {"name": "records", "list": True, "rule": {"select": "div, table"}, "fields": fields}]
    return unweave.Wrapper.loads(json.dumps({"format": 1, "templates": [{"method": "auto", "fields": fields}]}))


def read(wrapper, page):
    return wrapper.templates[0].extract(Document(page))[0]


@pytest.mark.parametrize("seed", range(40))
def test_rules_that_share_a_search_for_labels_find_what_each_finds_alone(seed):
    rng = random.Random(seed)
    selects = [
        f".//{rng.choice(STARTS)}[normalize-space()={rng.choice(TESTS)}]{rng.choice(ENDS)}"
        for _ in range(rng.randint(1, 30))
    ]
    quick = listing({"select": select} for select in selects)
    plain = listing({"select": f"({select})".replace("[descendant::", "[.//")} for select in selects)
    for _ in range(20):
        page = soup(rng)
        assert read(quick, page) == read(plain, page), page.content


@pytest.mark.parametrize("base", ["https://a.example", "https://a.example/b//c/d;e?f#g", "file:///a/", "urn:a"])
def test_links_are_resolved_as_the_standard_library_does(base):
    rng = random.Random(base)
    pieces = ["/", "/", "../", ".", "a", "b.c", "?", "#", ";", ":", "=", "%20", "é", "@"]
    links = ["".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(3000)]
    page = unweave.Page("".join(f'<a href="{link}"></a>' for link in links), url=base)
    found = read(listing([{"select": "a", "attribute": "href"}]), page)["f0"]
    assert found == [urljoin(base, link) for link in links]


def test_every_kind_of_white_space_is_collapsed():
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    page = unweave.Page("".join(f"<p>{space}a{space}b</p><p>a {space}b{space}</p>" for space in spaces))
    assert set(read(listing([{"select": "p"}]), page)["f0"]) == {"a b"}
