"""Which control leads to more of a list."""

import pytest

from unweave import Page
from unweave.core.html import Document
from unweave.features.pager import next_control

HERE = "https://shop.example/kettles/?page=2"


def control(markup, url=HERE):
    return next_control(Document(Page(f"<body>{markup}", url=url)))


@pytest.mark.parametrize(
    "markup",
    [
        "<a href=?page=1>Zurück</a> <a href=?x=3>Nächste Seite</a>",
        "<a href=?x=3>次のページへ</a>",
        "<a href=?x=3><img alt='Следующая'></a>",
        "<ul><li><a href=?x=1>1</a><li class=active><a href=?x=2>2</a><li><a href=?x=3>3</a><li><a href=?x=4>4</a>",
        "<div dir=rtl class=pagination><a href=?x=1>›</a> <a href=?x=3>‹</a></div>",
        "<div class=carousel><a href=?x=9>Next</a></div> <link rel=next href=?x=3>",
        "<button>Load more</button> <a href=?x=3>Next</a>",
    ],
)
def test_the_link_to_the_next_page(markup):
    assert control(markup).url == "https://shop.example/kettles/?x=3"


@pytest.mark.parametrize(
    "markup",
    [
        "<a href=?page=1>1</a> <b>2</b> <span class='next disabled'>Next</span>",
        "<a href='?page=3&sort=price'>By price</a> <a href='?page=2&per_page=48'>48</a>",
        "<a href=?stars=1>1</a> <a href=?stars=2>2</a> <a href=?stars=3>3</a>",
        "<a href=/delivery>Next day delivery</a> <a href=/about>Learn more</a>",
        "<div class=filters><button>Show more</button></div>",
        "<p>A text <button>Show more</button></p>" * 4,
        "<form><input type=email><button>Next</button></form>",
        "<b>2022</b> <a href=/2023>2023</a>",
    ],
)
def test_what_is_no_way_on(markup):
    assert control(markup) is None


@pytest.mark.parametrize(
    ("markup", "lengthens"),
    [
        ("<button>Load more kettles</button>", True),
        ("<b>2</b> <a href=\"javascript:__doPostBack('grid','Page$3')\">3</a>", False),
        ("<a href=#page=3>Next</a>", False),
    ],
)
def test_what_must_be_pressed(markup, lengthens):
    found = control(markup)
    assert (found.url, found.lengthens) == (None, lengthens)
