"""Mangled pages raise only unweave's own errors. UNWEAVE_TEST_SEEDS sets the number of sites."""

import json
import os
import random
import re

import pytest
from auto.random_sites import RandomSite
from auto.weaving import pages

import unweave

SEEDS = range(int(os.environ.get("UNWEAVE_TEST_SEEDS", "20")))
SCRAPS = [
    *(
        "<table>",
        "</table>",
        "<tr>",
        "<td>",
        "<dt>",
        "<dd>",
        "<li>",
        "<br>",
        "<hr>",
        "<b>",
        "</div>",
        "<!--",
        "<p></p>",
    ),
    *("<svg><title>", "<math><mi>", "<select><option>", "<template>", "<frameset>", "<textarea>", "<o:p>", "<a'b>"),
    *('<td colspan="0" rowspan="99999">', '<th colspan="x">', '<td rowspan="-1" colspan="²">', '<base href="//[">'),
    *('<a href="http://[">', '<img src="" data-src>', '<time datetime="">', '<meta itemprop=" " content="x">'),
    *('<p class="" id="">', """<p class='a"b [c' id="1 2">""", '<p itemprop="\\">', '<link rel="canonical">'),
    *("\x00", "\u202e", "&#xD800;", "&nbsp;", ":", " - ", "'\"", "²", "١٢٣", "导演：", "9" * 5000, "$", "{0}", "\\"),
    '<script type="application/ld+json">[null, 1, {"@type": [{}], "": [[]], "@graph": 3}]</script>',
    '<script type="application/ld+json">{"@type": "A", "a.b": {"c": 1e999}, "d": "\\ud800"}</script>',
]


def mangled(html, rng, strength):
    tokens = re.findall(r"<[^>]*>|[^<]+", html)
    for _ in range(strength):
        at = rng.randrange(len(tokens))
        span = slice(at, at + rng.randint(1, 8))
        match rng.randrange(5):
            case 0:
                tokens[span] = [""]
            case 1:
                tokens[span] *= rng.randint(2, 4)
            case 2:
                tokens[span] = tokens[span][::-1]
            case 3:
                tokens[at] = tokens[at][: rng.randint(0, len(tokens[at]))]
            case 4:
                tokens.insert(at, rng.choice(SCRAPS))
    return "".join(tokens)


@pytest.mark.parametrize("seed", SEEDS)
def test_mangled_pages_give_data_or_one_of_our_errors(seed):
    rng = random.Random(seed)
    htmls = [page.content for page in pages(RandomSite(seed), range(rng.randint(3, 7)))]
    # A fault in the template stands on every page, and so finds its way into the rules.
    for _ in range(rng.randint(0, 4)):
        tag, scrap = rng.choice(re.findall(r"<[^>]*>", htmls[0])), rng.choice(SCRAPS)
        changed = rng.choice([scrap, tag + scrap])
        htmls = [html.replace(tag, changed) for html in htmls]
    broken = [unweave.Page(mangled(html, rng, rng.choice([0, 2, 8, 30]))) for html in htmls]
    try:
        wrapper = unweave.learn(broken[2:], all_fields=seed % 3 == 0)
    except unweave.UnweaveError as error:
        assert str(error)
        return
    reloaded = unweave.Wrapper.loads(wrapper.dumps())
    for page in broken[:3]:
        data = outcome(wrapper, page)
        assert json.loads(json.dumps(data, ensure_ascii=False).encode()) == data == outcome(reloaded, page)


def outcome(wrapper, page):
    try:
        return wrapper.extract(page)
    except unweave.Mismatch as mismatch:
        return mismatch.data
