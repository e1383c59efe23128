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
