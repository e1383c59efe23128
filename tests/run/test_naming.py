import json

import pytest
from shop import product_html

import unweave


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("head", "name"),
    [
        (json_ld({"director": {"@type": "Person"}, "@type": "Movie"}), "movie"),
        (json_ld({"@graph": [{"@type": "WebSite"}, {"@type": "Person"}, {"@type": ["TVSeries"]}]}), "tv_series"),
        (json_ld({"@type": "Person"}), "person"),
        ('<meta property="og:type" content="video.tv_show">', "tv_show"),
        ('<script type="application/ld+json">{"@type": </script>', "product"),
    ],
)
def test_a_template_is_named_after_what_its_pages_are_about(head, name):
    wrapper = unweave.learn(product_html(number).replace("<title>", f"{head}<title>") for number in range(3))
    assert [template.name for template in wrapper.templates] == [name]
