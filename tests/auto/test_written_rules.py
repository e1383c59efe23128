"""Rules that a person writes, in a wrapper file or after `--select`."""

import json

import pytest

import unweave

PAGE = unweave.Page(
    '<h1>Salt</h1><dl><dt>Maker:</dt><dd><a href="/kim">Kim</a></dd><dt>Year:</dt><dd>1999</dd></dl>',
    url="https://shop.example/",
)


def wrapper_with(rule, version=2):
    template = {"method": "auto", "fields": [{"name": "value", "rule": rule}]}
    return unweave.Wrapper.loads(json.dumps({"format": version, "templates": [template]}))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("select", "stored", "value"),
    [
        ("h1::text", {"css": "h1"}, "Salt"),
        ("dd:nth-of-type(2)", {"css": "dd:nth-of-type(2)", "by_position": True}, "1999"),
        ("a::attr(href)", {"css": "a", "attribute": "href"}, "https://shop.example/kim"),
        ("//a/@href", {"xpath": "//a/@href", "attribute": "href"}, "https://shop.example/kim"),
        ("descendant::h1/text()", {"xpath": "descendant::h1/text()"}, "Salt"),
        (
            ".//dt[normalize-space()='Year:']/following-sibling::dd",
            {"label": {"words": ["Year:"], "tag": "dt"}, "xpath": "following-sibling::dd"},
            "1999",
        ),
    ],
)
def test_a_selector_is_saved_as_a_rule_of_its_kind(version, select, stored, value):
    wrapper = wrapper_with({"select": select}, version)
    assert json.loads(wrapper.dumps())["templates"][0]["fields"][0]["rule"] == stored
    assert wrapper.extract(PAGE) == wrapper_with(stored).extract(PAGE) == {"value": value}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"css": "h1", "xpath": "//h1"}, "no `label` or `xpath`"),
        ({"css": "h1", "select": "h1"}, "select"),
        ({"css": "//h1"}, "cannot be used"),
        ({"label": {"words": []}}, "no words"),
        ({"label": {"words": ["Year:"], "tag": "dt."}}, "no tag"),
        ({"css": "dd", "thread": {"replies": "below"}}, "below"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused_on_loading(rule, cause):
    with pytest.raises(unweave.WrapperError, match=cause):
        wrapper_with(rule)
