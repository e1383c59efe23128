"""A taught field keeps to its own value and its own list, and the summary says where that is in doubt."""

import pytest
from shop import framed, shelf_tools, tool

import unweave
from unweave import Page
from unweave.core.errors import LearnError


def page(markup, number):
    return Page(framed("Ironmongery", f"<h1>Tool {number}</h1>{markup(number)}"), source=f"{number}.html")


def taught(markup, **data):
    return unweave.learn([page(markup, number) for number in range(6)], examples=[{"source": "1.html", "data": data}])


def notes_with(wrapper, words):
    return [note for note in wrapper.notes if words in note]


def gappy(number):
    return [
        {"name": item["name"], "maker": item["maker"] if (number + place) % 3 else None, "price": item["price"]}
        for place, item in enumerate(shelf_tools(number))
    ]


@pytest.mark.parametrize("cell", ["<div>{}</div>", "<p><span>{}</span></p>"])
def test_a_value_that_only_its_position_tells_does_not_take_the_next_fields(cell):
    def markup(number):
        cells = ("".join(cell.format(value) for value in item.values() if value) for item in gappy(number))
        return "".join(f"<div class='item'>{each}</div>" for each in cells)

    assert taught(markup, tools=gappy(1)[:1]).extract(page(markup, 9)) == {"tools": gappy(9)}


def trip(number):
    there = (tool(number)["maker"], tool(number + 1)["maker"])
    back = there[::-1] if number == 1 else (tool(number + 2)["maker"], tool(number + 3)["maker"])
    return dict(zip(["a", "b", "c", "d"], there + back, strict=True))


def test_fields_that_share_their_example_go_to_its_places_in_order():
    def markup(number):
        leg = "<section><h2>{}</h2><table><tr><td>Depart<td><b>{}</b><tr><td>Arrive<td><b>{}</b></table></section>"
        stops = list(trip(number).values())
        return leg.format("Outward", *stops[:2]) + leg.format("Return", *stops[2:])

    wrapper = taught(markup, **trip(1))
    assert wrapper.extract(page(markup, 9)) == trip(9)
    assert notes_with(wrapper, "Two rules fit the examples for a.")


def two_people(number):
    seller, maker = (f"{tool(each)['maker']}{number}" for each in (1 if number == 1 else 7, number))
    return f"<p class='seller'>{seller}</p><p class='maker'>{maker}</p>"


@pytest.mark.parametrize(("name", "number"), [("maker", 9), ("seller_name", 7)])
def test_of_two_places_the_one_with_the_fields_name_is_meant(name, number):
    wrapper = taught(two_people, **{name: tool(1)["maker"] + "1"})
    assert wrapper.extract(page(two_people, 9)) == {name: tool(number)["maker"] + "9"}


def test_the_summary_names_the_page_that_settles_between_two_rules():
    def markup(number):
        return f"<p class='a'>{tool(number)['name']}</p><p class='b'>{tool(40 if number == 4 else number)['name']}</p>"

    wrapper = taught(markup, what=tool(1)["name"])
    [note] = notes_with(wrapper, "Two rules fit the examples for what. On 4.html")
    assert tool(4)["name"] in note and tool(40)["name"] in note
    assert not notes_with(wrapper, "no page needs labelling")
    examples = [{"source": "4.html", "data": {"what": tool(40)["name"]}}]
    assert not notes_with(unweave.learn([page(markup, number) for number in range(6)], examples=examples), "Two rules")


def people(number, role):
    return [tool(100 * role + 10 * number + index)["name"] for index in range(1 + (number + role + 1) % 3)]


@pytest.mark.parametrize(
    "group",
    [
        "<h4>{}</h4><div class='chips'>{}</div>",
        "<div><b>{}:</b> {}</div>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
    ],
)
@pytest.mark.parametrize("role", [0, 1, 2])
def test_one_item_gives_its_own_list_and_not_the_next(group, role):
    def markup(number):
        labels = ["Makers", "Sellers", "Owners"]
        links = (" ".join(f"<a class='chip'>{name}</a>" for name in people(number, each)) for each in range(3))
        return f"<div id='credits'>{''.join(map(group.format, labels, links, strict=True))}</div>"

    wrapper = taught(markup, names=people(1, role)[:1])
    assert [wrapper.extract(page(markup, number))["names"] for number in (7, 8)] == [people(7, role), people(8, role)]


def paragraphs(number):
    return [tool(10 * number + index)["story"] + "." for index in range(1 + (number + 1) % 3)]


@pytest.mark.parametrize("joint", [" ", "\n\n"])
@pytest.mark.parametrize(("before", "after"), [("<p>", "</p>"), ("", "<br><br>")])
def test_a_long_text_keeps_its_paragraphs_however_it_was_typed(joint, before, after):
    def markup(number):
        return f"<div class='story'>{''.join(before + text + after for text in paragraphs(number))}</div>"

    wrapper = taught(markup, text=joint.join(paragraphs(1)))
    assert wrapper.extract(page(markup, 10)) == {"text": "\n\n".join(paragraphs(10))}


def test_an_example_of_one_paragraph_gives_all_of_them():
    def markup(number):
        texts = paragraphs(number) if number > 5 else paragraphs(number)[:1]
        return f"<div class='story'>{''.join(f'<p>{text}</p>' for text in texts)}</div>"

    assert taught(markup, text=paragraphs(1)[0]).extract(page(markup, 10)) == {"text": "\n\n".join(paragraphs(10))}


@pytest.mark.parametrize(
    "picture",
    [
        "<div class='photo' style='background-image:url({})'></div>",
        "<picture><source srcset='{}'><img class='photo' src='data:image/gif;base64,R0lG'></picture>",
        "<img class='photo' src='data:image/gif;base64,R0lG' data-lazy='{}'>",
    ],
)
def test_a_picture_is_found_wherever_its_address_stands(picture):
    def markup(number):
        return picture.format(f"https://img.example/{number}.jpg")

    wrapper = taught(markup, image="https://img.example/1.jpg")
    assert wrapper.extract(page(markup, 9)) == {"image": "https://img.example/9.jpg"}


def test_a_gallery_may_load_its_later_pictures_lazily():
    def photos(number):
        return [f"https://img.example/{number}-{index}.jpg" for index in range(2 + number % 3)]

    def markup(number):
        first, *rest = photos(number)
        lazy = "".join(f"<img src='data:image/gif;base64,R0lG' data-src='{each}'>" for each in rest)
        return f"<div class='gallery'><img src='{first}'>{lazy}</div>"

    assert taught(markup, photos=photos(1)).extract(page(markup, 8)) == {"photos": photos(8)}


def test_an_example_is_typed_without_hidden_words():
    def markup(number):
        return f"<p class='size'>Size <span hidden>unknown</span> {number} cm</p>"

    assert taught(markup, size="Size 1 cm").extract(page(markup, 9)) == {"size": "Size 9 cm"}


def test_a_value_that_only_a_comment_holds_is_named_as_such():
    def markup(number):
        return f"<!-- <p>{tool(number)['name']}</p> -->"

    with pytest.raises(LearnError, match=r"stands only in an HTML comment on 1\.html"):
        taught(markup, name=tool(1)["name"])
    wrapper = taught(markup, title="Tool 1", name=tool(1)["name"])
    assert wrapper.extract(page(markup, 9)) == {"title": "Tool 9", "name": None}
    assert notes_with(wrapper, "HTML comment")
