"""The text that a reader sees."""

import pytest

from unweave import Page
from unweave.core.html import Document
from unweave.core.text import collapse, text_of
from unweave.features.memory import learning_memory, seen_text
from unweave.rules import Rule, one_value

LAYOUTS = [
    ("<p>One <b>bold</b>ly\n said.</p> <p>Two</p>", "One boldly said.\n\nTwo"),
    ("One<br>two<br> <br>Three<br>", "One\ntwo\n\nThree"),
    ("<h2>Parts</h2><ul><li>lid</li> <li>jug</li></ul>End", "Parts\n\nlid\njug\n\nEnd"),
    ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", "a b\nc d"),
    ("Run:<pre>if a:\n    <b>b</b>()\n\nc()\n</pre>Done", "Run:\n\nif a:\n    b()\n\nc()\n\nDone"),
    ("<pre><div>  a</div><div>b</div></pre>", "  a\nb"),
    ("<div><div><p>Deep</p></div></div><script>x()</script><p> </p>", "Deep"),
]


def tree(html):
    return Document(Page(f"<main>{html}</main>")).tree


@pytest.mark.parametrize(("html", "expected"), LAYOUTS)
def test_a_long_text_keeps_its_paragraphs_and_lines(html, expected):
    assert one_value(Rule("main", read="paragraphs"))(tree(html)) == expected


@pytest.mark.parametrize(("html", "expected"), LAYOUTS)
def test_learning_and_extraction_see_the_same_words(html, expected):
    main = tree(html).select_one("main")
    with learning_memory():
        assert seen_text(main) == text_of(main) == collapse(expected)


def test_a_selected_pre_keeps_its_lines():
    assert one_value(Rule("pre", read="paragraphs"))(tree("<pre>a\n  b</pre>")) == "a\n  b"


def test_paragraphs_leave_out_the_children_that_stop_names():
    page = tree("<h1>Title</h1><p>One</p><div class=share>Share</div>Two")
    assert one_value(Rule("main", read="paragraphs", stop="h1, .share"))(page) == "One\n\nTwo"


def masked(text, key=0x4A):
    return bytes([key, *(byte ^ key for byte in text.encode())]).hex()


LONG = "The rest of the story waits behind a link, and runs on for far longer than the start does."
SHOWN = [
    ("$47<sup>90</sup>", "$47.90"),
    ("<sup>$</sup><span>1,047</span> <sup>90</sup>", "$1,047.90"),
    ("1.299<sup>90</sup> zł", "1.299,90 zł"),
    ("$47<sup>.90</sup>", "$47.90"),
    ("$47.<sup>90</sup>", "$47.90"),
    ('€<b>47</b><span class="price-cents">90</span>', "€47.90"),
    ("10<sup>23</sup> per m<sup>2</sup>, 10<sup>-3</sup>", "10²³ per m², 10⁻³"),
    ("2<sup>n</sup> and 10<sup>1.5</sup>", "2^n and 10^(1.5)"),
    ("the 1<sup>st</sup> of 2010<sup>[3]</sup>", "the 1st of 2010[3]"),
    ("1<sup>1</sup>/<sub>2</sub> cups of H<sub>2</sub>O, 101<sub>2</sub>", "1 1/2 cups of H2O, 101₂"),
    ("<math><msup><mn>10</mn><mn>4</mn></msup></math>", "10^4"),
    ("<math><mn>2</mn><mfrac><mn>1</mn><mrow><mi>a</mi><mo>+</mo><mn>3</mn></mrow></mfrac></math>", "2 1/(a+3)"),
    ("<math><semantics><msqrt><mn>2</mn></msqrt><annotation>sqrt 2</annotation></semantics></math>", "√(2)"),
    ("<ruby>雪<rp>(</rp><rt>ゆき</rt><rp>)</rp></ruby>です", "雪です"),
    ('Good <img alt="👍🏽" src=a.png><img alt="A kettle" src=b.png>', "Good 👍🏽"),
    ("Size <select><option>S<option selected>M</select>", "Size M"),
    ("<select><optgroup><option>S<option>M</select>", "S"),
    ('10.<span style="display: none">77</span>0.<i hidden>5</i>1', "10.0.1"),
    ("<style>.x9, #y {display:none}</style><p>One</p><p class=x9>Decoy</p><p id=y>Decoy</p>", "One"),
    ("<style>.tab {display:none} .tab.on {display:block}</style>A <p class='tab on'>B</p>", "A B"),
    ("<style>.wide {display:none} @media (min-width:9em) {.wide {display:block}}</style>A <p class=wide>B", "A B"),
    ("<style>@media print {.ad {display:none}}</style>A <p class=ad>B</p>", "A B"),
    ("<div hidden>A tab</div>", "A tab"),
    (f"Start. <span hidden>{LONG}</span>", f"Start. {LONG}"),
    (f'<a class=__cf_email__ data-cfemail="{masked("zoë@a.example")}">[email protected]</a>!', "zoë@a.example!"),
    ('<span data-cfemail="zz">broken</span>', "broken"),
    ("<x-a><template shadowrootmode=open><slot>none</slot> of <slot name=b>5</slot></template>4</x-a>", "4 of 5"),
    ("<x-a><template shadowmode=open>A <x-b><template shadowmode=open>B</template></x-b></template></x-a>", "A B"),
]


@pytest.mark.parametrize(("html", "expected"), SHOWN)
def test_a_value_is_what_a_reader_is_shown(html, expected):
    main = tree(html).select_one("main")
    with learning_memory():
        assert seen_text(main) == text_of(main) == expected


def test_a_masked_link_leads_to_its_address():
    link = tree(f'<a href="/cdn-cgi/l/email-protection#{masked("kim@a.example")}">Write</a>').select_one("a")
    assert link.attr("href") == "mailto:kim@a.example"


@pytest.mark.parametrize("encode", [str, str.encode])
def test_the_empty_elements_of_xhtml_hold_nothing(encode):
    page = """<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a.js"/></head>
        <body><p><b class="icon"/>One<br/>two</p></body></html>"""
    body = Document(Page(encode(page))).tree.select_one("body")
    assert (text_of(body), text_of(body.select_one("b")), len(body.select("br"))) == ("One two", "", 1)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("windows-874", "cp874", "หนังสือ"), ("iso-8859-1", "cp1252", "€ “x”"), ("gb2312", "gbk", "朱镕基"),
     ("latin1", "utf-8-sig", "é"), (None, "utf-16", "é"), ("Windows-31J", "cp932", "吾輩①")],
)  # fmt: skip
def test_the_source_is_decoded_as_the_tree_is(label, codec, text):
    assert Document(Page(f"<p>{text}".encode(codec), encoding=label)).source_text == f"<p>{text}"
