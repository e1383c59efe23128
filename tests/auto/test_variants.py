"""One fact in several markups, and several facts in one."""

import pytest
from auto.weaving import GENRES, check, fill


def check_all(site, samples=8):
    return check(site, samples, exactly=False, all_fields=True)


PRICES = {
    "del and ins": ('<p class="price">{_paid}</p>', '<p class="price"><del>{_was}</del> <ins>{_paid}</ins></p>'),
    "text after del": ('<p class="price">{_paid}</p>', '<p class="price"><s>{_was}</s> {_paid}</p>'),
    "wrapped amounts": (
        '<p class="price"><span class="amount">{_paid}</span></p>',
        '<p class="price"><del><span class="amount">{_was}</span></del><span class="reader">Now:</span>'
        '<ins><span class="amount">{_paid}</span></ins></p>',
    ),
    "classes": (
        '<div class="cost"><span class="price">{_paid}</span></div>',
        '<div class="cost"><span class="price-old">{_was}</span> <span class="price-new">{_paid}</span></div>',
    ),
    "modifiers": (
        '<div><span class="price">{_paid}</span></div>',
        '<div><span class="price price--old">{_was}</span> <span class="price price--sale">{_paid}</span></div>',
    ),
    "style": (
        "<div><span>{_paid}</span></div>",
        '<div><span style="text-decoration: line-through">{_was}</span> <span>{_paid}</span></div>',
    ),
    "boxes": (
        '<div class="cost"><div class="regular-price"><b>{_paid}</b></div></div>',
        '<div class="cost"><p class="old-price"><b>{_was}</b></p><p class="special-price"><b>{_paid}</b></p></div>',
    ),
    "German": (
        '<div class="kauf"><span class="preis">{_paid}</span></div>',
        '<div class="kauf"><span class="preis streichpreis">{_was}</span> <span class="preis">{_paid}</span></div>',
    ),
}


def offer(fake, markup):
    data = {"_title": fake.title(), "_paid": fake.price(), "_was": fake.maybe(fake.price, 0.4)()}
    return fill("<h3>{_title}</h3>" + PRICES[markup][bool(data["_was"])], data), data


@pytest.mark.parametrize("markup", PRICES)
def test_one_column_holds_what_the_buyer_pays_on_a_page(markup):
    check_all(lambda fake: offer(fake, markup), 12)


@pytest.mark.parametrize("markup", PRICES)
def test_one_column_holds_what_the_buyer_pays_in_a_list(markup):
    def site(fake):
        cards, offers = zip(*(offer(fake, markup) for _ in range(fake.randint(5, 9))), strict=True)
        return "".join(f'<div class="card">{card}</div>' for card in cards), {"_offers": list(offers)}

    check_all(site, 3)


@pytest.mark.parametrize("marks", ["score score--{}", "score-{}", "text-{}", "{}"])
def test_a_class_that_tells_a_state_does_not_split_a_field(marks):
    def site(fake):
        teams = fake.records(_team=fake.city, _score=fake.count)
        card = '<li><h3>{_team}</h3><p><span class="{state}">{_score}</span></p></li>'
        cards = fill(card, teams, state=lambda _: marks.format(fake.choice(["rising", "steady", "falling"])))
        return f"<ul>{cards}</ul>", {"_teams": teams}

    check_all(site, 3)


@pytest.mark.parametrize("count", [1, 6])
def test_classes_that_each_page_hashes_anew_do_not_split_a_field(count):
    def site(fake):
        hashes = {name: f"css-{fake.randrange(16**6):06x}" for name in ("a", "b", "c", "d", "e")}
        books = fake.records(count, count + count // 2, _title=fake.title, _city=fake.city, _price=fake.price)
        card = (
            '<div class="{a}"><h3 class="{b}">{_title}</h3><p class="{c}">{_city}</p><p class="{d}">{_price}</p></div>'
        )
        return f'<div class="{hashes["e"]}">{fill(card, books, **hashes)}</div>', books[0] if count == 1 else {
            "_books": books
        }

    check_all(site, 4)


def test_ids_with_a_hash_do_not_split_a_list():
    def site(fake):
        books = fake.records(12, 14, _title=fake.title, _price=fake.price)
        ids = [f"item_{number}_{number * 7919:x}fe{number * 31:x}" for number in fake.sample(range(10, 30), 14)]
        card = '<div id="{id}"><h3>{_title}</h3><b>{_price}</b></div>'
        return fill(card, books, id=lambda _: ids.pop()), {"_books": books}

    check_all(site, 3)


@pytest.mark.parametrize(
    "item",
    [
        '<li><i class="fa fa-{0}"></i> {1}</li>',
        '<li><svg><use href="#{0}"></use></svg><span>{1}</span></li>',
        '<li><img src="/icons/{0}.svg"> {1}</li>',
        '<li class="detail" data-testid="{0}">{1}</li>',
    ],
)
def test_items_that_a_mark_tells_apart_are_fields(item):
    def site(fake):
        makers = {"_town": fake.city, "_owner": fake.person, "_firm": fake.company}
        houses = fake.records(_title=fake.title, **{name: fake.maybe(make, 0.8) for name, make in makers.items()})

        def details(house):
            return "".join(item.format(name[1:], house[name]) for name in makers if house[name])

        return fill("<article><h3>{_title}</h3><ul>{details}</ul></article>", houses, details=details), {
            "_houses": houses
        }

    check_all(site, 3)


def test_items_that_a_unit_tells_apart_are_fields():
    def site(fake):
        units = {"_rooms": "rooms", "_floors": "floors", "_area": "acres"}
        houses = fake.records(_title=fake.title, **{name: fake.maybe(fake.count, 0.8) for name in units})

        def details(house):
            return "".join(f"<span>{house[name]} {unit}</span> " for name, unit in units.items() if house[name])

        return fill("<article><h3>{_title}</h3><p>{details}</p></article>", houses, details=details), {
            "_houses": houses
        }

    check_all(site, 3)


def test_items_with_an_icon_each_stay_a_list():
    def site(fake):
        genres = fake.sample(GENRES, fake.randint(2, 6))
        items = "".join(f'<li><i class="icon-{genre.lower()}"></i> {genre}</li>' for genre in genres)
        return f'<h1>{fake.title()}</h1><ul class="genres">{items}</ul>', {"_genres": genres}

    check_all(site)


def test_amounts_under_other_labels_stay_apart_though_they_take_turns():
    def site(fake):
        homes = fake.records(_title=fake.title, _rent=fake.maybe(fake.price, 0.5))
        homes = [home | {"_bid": None if home["_rent"] else fake.price()} for home in homes]
        card = """<article><h3>{_title}</h3>[[<p class="let"><b>Rent:</b> <i>{_rent}</i></p>]]
            [[<p class="auction"><b>Highest bid:</b> <i>{_bid}</i></p>]]</article>"""
        return fill(card, homes), {"_homes": homes}

    check_all(site, 4)
