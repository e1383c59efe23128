"""Name fields and lists from what the page says about them, or else from what their values are."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from unweave.auto.counting import mean, spread
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.markup import (
    HEADING_TAGS,
    LAYOUT_WORDS,
    NAMING_ATTRIBUTES,
    classes_of,
    is_generated,
    is_meaningful,
    words_in,
)
from unweave.auto.roles import Role, Scope
from unweave.core.html import Element
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.text import text_of
from unweave.core.values import infer_type

_MOST_WORDS = 4
_ANCESTORS_READ = 4
# Words in a class that by themselves name a fact. Others, such as a site's prefix, are then left out.
_FACTS = {
    word: word
    for word in """address age author availability brand caption category city color comments company country date
    description director discount duration email excerpt genre headline image location logo name phone price publisher
    rank rating review reviews score size snippet source status stock subtitle summary tag tags time title type user
    username version views votes year""".split()  # noqa: SIM905
} | {
    "desc": "description",
    "byline": "author",
    "autor": "author",
    "pubdate": "date",
    "tel": "phone",
    "heading": "title",
    "titlelink": "title",
    "titleline": "title",
}
_QUALIFIERS = frozenset(
    {"old", "new", "sale", "original", "short", "start", "end", "total", "count", "min", "max", "street", "release"}
)
# Words that fit any element.
_VAGUE = LAYOUT_WORDS | frozenset(
    """area blank body card content contents data detail details entry field form group header html info inner item items
    label line link links list meta node page part result results search section serp simple table target text tile txt
    value view widget""".split()  # noqa: SIM905
)
_FILLER = frozenset({"the", "a", "an", "this", "of", "as", "on", "at", "is", "in", "from", "to", "for"})
_BY_TYPE = {"money": "price", "integer": "number", "decimal": "number", "datetime": "date", "percentage": "percent"}


def snake_case(text: str) -> str:
    """`text` as a name, in its own script."""
    text = re.sub(
        r"(?<=[a-z])(?=[A-Z][a-z])", " ", text.replace("(s)", "s").replace("%", " percent ").replace("#", " number ")
    )
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in re.sub("['’]", "", text))
    words = spaced.lower().split()
    if len(words) > _MOST_WORDS:
        words = [word for word in words if word not in _FILLER]
    while words and words[-1] in _FILLER and len(words) > 1:
        words.pop()
    return "_".join(words[:_MOST_WORDS]) if any(map(str.isalpha, "".join(words))) else ""


def unique(names: Iterable[Sequence[str]]) -> list[str]:
    """The best free name of each field, given its names in order of merit."""
    taken: dict[str, None] = {}
    for choices in names:
        numbered = (f"{choices[0]}_{number}" for number in range(2, len(taken) + 3))
        taken[next(name for name in (*choices, *numbered) if name not in taken)] = None
    return list(taken)


def role_names(scope: Scope, roles: Sequence[Role]) -> dict[Role, list[str]]:
    """The names that each role could have, the best first."""
    title = title_role(scope, roles)
    names = {role: _text_names(role, scope, role is title) for role in roles if not role.attribute or role.is_unseen}
    for role in roles:
        if role not in names:
            caption = next(
                (other for other in names if not other.is_unseen and not other.attribute and _is_caption(other, role)),
                None,
            )
            own = "" if caption is None or caption is title else names[caption][0]
            names[role] = _attribute_names(role, scope, own, is_main=title is None or caption is title)
    return names


def title_role(scope: Scope, roles: Sequence[Role]) -> Role | None:
    """The field that says what a record is: its heading, or else the text of its main link."""

    def merit(role: Role) -> tuple[float, float]:
        element = role.element
        heading = element.closest(",".join(sorted(HEADING_TAGS)))
        is_named = any(
            {"title", "name", "headline"} & set(words_in(name))
            for near in _near(role, scope)
            for name in classes_of(near)
        )
        length = mean(map(len, role.values.values()))
        rank = 7 - int(heading.tag[1]) if heading else 0
        is_link = element.closest("a[href]") is not None and not _is_address(role)
        score = rank + 2 * is_named + 2 * is_link if scope.anchors else (rank == 6) * 6
        is_fit = (
            length < 2 * SENTENCE_LENGTH
            and _kind(role) == "text"
            and len(set(role.values.values())) > len(role.values) / 3
        )
        return is_fit * score * (len(role.values) > 0.7 * len(scope.records)), min(length, 40)

    shown = [role for role in roles if not role.attribute and not role.is_unseen and not (role.cut and role.label)]
    merits = {role: merit(role) for role in shown}
    best = max(shown, key=merits.__getitem__, default=None)
    return best if best and merits[best][0] else None


def _is_address(role: Role) -> bool:
    return all(" " not in value and "." in value for value in islice(role.values.values(), 8))


def _is_caption(text: Role, attribute: Role) -> bool:
    index = next((index for index in text.spots if index in attribute.spots), None)
    if index is None or (text.cut and text.cut.piece != text.cut.free):
        return False
    spot, holder = text.spots[index], attribute.spots[index].element
    return (
        spot.element == holder
        or holder in spot.element.ancestors
        or (holder.parent == spot.element and not spot.is_loose)
    )


def _kind(role: Role) -> str:
    return infer_type(spread(list(role.values.values()), 24))[0]


def _text_names(role: Role, scope: Scope, is_title: bool) -> list[str]:
    label = _label_name(role.label)
    if role.is_unseen:
        return [label or "value", *(f"{prefix}_{label}" for prefix in ["page"])]
    kind, is_piece = _kind(role), bool(role.cut and len(role.cut.words) > 2)
    header = snake_case(role.header)
    hints = [name for hint in role.hints if hint != "page title" and (name := _label_name(hint))]
    named, classed = [*_attribute_given(role, scope)], [*_class_given(role, scope)]
    by_value = _value_name(role, kind)
    names = [label, header, *named[:1], *hints[:1], *named[1:], *classed]
    if is_title:
        names = [
            label * role.label.endswith(":"),
            header,
            *(name for name in names[2:] if name in ("name", "title")),
            "title",
            *names,
        ]
    elif is_piece and not label and kind != "text":
        ends = ("min", "max") if role.cut and role.cut.words[1].strip() in "-–—~" and len(role.cut.words) == 3 else ()
        names = [f"{by_value}_{ends[role.cut.piece]}" if ends and role.cut else by_value, *names]
    elif is_piece and role.cut and role.cut.words[1].strip() in "-–—~" and kind != "text":
        names = [f"{label}_{('min', 'max')[role.cut.piece > 0]}"]
    names = [name for name in names if name] or [by_value]
    return [*names, *(f"{names[0]}_{by_value}" for _ in [0] if by_value not in ("text", names[0]))]


def _label_name(label: str) -> str:
    name = snake_case(label)
    return (
        "author"
        if name in ("by", "posted_by", "written_by", "author_name")
        else ""
        if name in _FILLER | {"and"}
        else name
    )


def _value_name(role: Role, kind: str) -> str:
    values = list(role.values.values())
    if (
        kind == "integer"
        and mean(
            b.rstrip(".") == str(int(a.rstrip(".")) + 1)
            for a, b in zip(values, values[1:30], strict=False)
            if a.rstrip(".").isdecimal()
        )
        > 0.7
    ):
        return "rank"
    if kind != "text":
        return _BY_TYPE.get(kind, kind)
    if len(set(values)) == 1:
        return snake_case(values[0]) or "text"
    for name, pattern in _LOOKS.items():
        if mean(bool(pattern.search(value)) for value in values[:24]) > 0.8:
            return name
    return "description" if mean(map(len, values)) >= SENTENCE_LENGTH else "text"


_LOOKS = {
    "date": re.compile(r"^\w+ \w+ ago$|^.{0,20}\b(19|20)\d\d\b.{0,12}\d:\d\d|^\d\d?/\d\d?/\d\d(\d\d)?( |$)"),
    "email": re.compile(r"^[\w.+-]{1,64}@[\w.-]+$"),
    "phone": re.compile(r"^\+?[\d (]{2,8}[) .-]{1,2}[\d .-]{6,14}$"),
    "size": re.compile(r"^[\d.,]+ ?[kKMG]i?[bB]?$"),
    "url": re.compile(r"^[\w-]{1,63}(\.[\w-]{1,63}){0,4}\.[a-z]{2,6}(/\S*)?$"),
    "price": re.compile(r"^[$€£¥₹]\s?\d"),
}


def _attribute_names(role: Role, scope: Scope, caption: str, is_main: bool) -> list[str]:
    attribute = role.attribute
    own = [
        name for name in (_label_name(role.label), *_attribute_given(role, scope), *_class_given(role, scope)) if name
    ]
    if attribute in LINK_ATTRIBUTES:
        kind = "url" if attribute == "href" else "image"
        words = caption or snake_case(text_of(role.element)) * (
            len({text_of(spot.element) for spot in islice(role.spots.values(), 8)}) == 1
        )
        qualified = [name if name.endswith(kind) else f"{name}_{kind}" for name in (words, *own) if name]
        is_plain = kind == "image" or is_main or not words
        return [kind, *qualified] if is_plain and (scope.anchors or kind == "image") else [*qualified, kind]
    if attribute == "id" or attribute.startswith("data-"):
        return [snake_case(attribute.removeprefix("data-")) or "id"]
    if attribute == "alt":
        return ["image_alt"]
    by_value = "date" if attribute == "datetime" else _value_name(role, _kind(role))
    if caption:
        return [f"{caption}_{'iso' if attribute == 'datetime' else 'full'}"]
    return (
        ["title", "full_title"]
        if is_main and attribute == "title" and by_value == "text" and scope.anchors
        else [*own, by_value]
    )


def _near(role: Role, scope: Scope) -> Iterator[Element]:
    """The value's element, and the ancestors in its record that show little else."""
    index, spot = next(iter(role.spots.items()))
    size = len(text_of(spot.element))
    for element in islice([spot.element, *spot.element.ancestors], _ANCESTORS_READ):
        is_record = element == scope.records[index]
        if (
            type(element) is not Element
            or len(text_of(element)) > 1.3 * size + 12
            or (is_record and len(scope.roles) > 1)
        ):
            return
        yield element
        if is_record:
            return


def _attribute_given(role: Role, scope: Scope) -> Iterator[str]:
    for element in _near(role, scope):
        if value := element.attr("itemprop"):
            yield snake_case(value.split()[0] if value.split() else "")
        for attribute in NAMING_ATTRIBUTES[1:]:
            yield from filter(None, [_class_name(element.attr(attribute) or "", frozenset())])


def _class_given(role: Role, scope: Scope) -> Iterator[str]:
    index = next(iter(role.spots))
    record = scope.records[index]
    context = (
        frozenset(word for name in classes_of(record) for word in words_in(name)) if scope.anchors else frozenset()
    )
    yield from _names_in(list(_near(role, scope)), [spot.element for spot in islice(role.spots.values(), 8)], context)


def _names_in(near: Sequence[Element], peers: Sequence[Element], context: frozenset[str]) -> list[str]:
    """Names from classes and ids, those that name a known kind of fact first."""
    names = []
    for element in near:
        for name in (*classes_of(element), element.attr("id") or ""):
            is_stable = element != peers[0] or all(peer.has_class(name) or peer.attr("id") == name for peer in peers)
            if is_stable and (found := _class_name(name, context)):
                names.append(found)
    return sorted(dict.fromkeys(names), key=lambda name: not set(name.split("_")) & {*_FACTS.values()})


def _class_name(name: str, context: frozenset[str]) -> str:
    # Build tools keep the author's name beside their hash: "Card_price__3xK9z", "styles__Price-sc-1a2b".
    parts = [part for part in re.split(r"__|--|-sc-", name) if part and not is_generated(part)]
    words = [word for part in parts for word in words_in(part) if not word.isdigit()]
    facts = [_FACTS.get(word, word) for word in words if word in _FACTS or word in _QUALIFIERS]
    if set(facts) - _QUALIFIERS and not re.match(r"(text|font|bg|fa|icon|glyphicon|[a-z]-(size|color))-", name):
        return "_".join(dict.fromkeys(facts[-2:]))
    if not is_meaningful(name):
        return ""
    return "_".join([word for word in words if word not in _VAGUE and word not in context and len(word) > 2][-2:])


def list_names(inner: Scope, is_main: bool, item: str) -> list[str]:
    """The names that a list could have. `item` is the name of its value, if its items are single values."""
    first = inner.anchors[0]
    containers = [element for element in islice(first.ancestors, 2) if type(element) is Element]
    peers = spread(inner.anchors, 8)
    own = [snake_case(first.attr("itemprop") or ""), *_names_in([first], peers, frozenset())]
    around = _names_in(containers, peers, frozenset())
    words = {
        word
        for element in (first, *containers)
        for name in (*classes_of(element), element.attr("id") or "")
        for word in words_in(name)
    }
    usual = "results" if words & {"result", "results", "search"} else "rows" if first.tag == "tr" else "items"
    label = _label_name(inner.label) if not is_main or len(inner.label.split()) < 3 else ""
    item = "" if item in ("text", "title", "number", "description") else item
    names = [label, *(_plural(name) for name in (*own, *around, item) if name)]
    if is_main:
        names = [name for name in names if "_" not in name or name == label]
    return [name for name in (*names, usual) if name]


def _plural(name: str) -> str:
    if name.endswith("s") or not name.isascii():
        return name
    return (
        name[:-1] + "ies"
        if re.search(r"[^aeiou]y$", name)
        else name + ("es" if name.endswith(("x", "ch", "sh")) else "s")
    )
