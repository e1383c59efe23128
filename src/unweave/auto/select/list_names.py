"""Name lists: by their label, by what their records are, or by the heading above them."""

from itertools import islice

from unweave.auto.parameters import HALF
from unweave.auto.select.kinds import VAGUE
from unweave.auto.select.names import PEERS_READ, names_in
from unweave.auto.select.words import class_name, label_name, plural, snake_case
from unweave.auto.slots import Scope
from unweave.core.html import Element
from unweave.features.counting import commonest, spread
from unweave.features.labels import COLONS
from unweave.features.markup import HEADING_TAGS, HEADINGS, marks_of, words_in
from unweave.features.memory import seen_text

_ANCESTORS_READ = 3
# A longer heading is a sentence, or the title of one page.
_HEADING_WORDS = 3
# A heading that is less of its box heads what is in the box.
_HEADING_SHARE = 0.25
_RECORD_NOUNS = frozenset(
    """actor answer article author book breadcrumb car cast category chapter character comment course edition episode
    event feature film game genre hotel image ingredient job keyword listing member movie offer person photo player post
    product property question quote recipe reply result review song step story tag topic track user
    video""".split()  # noqa: SIM905
)
_ANY_RECORD = frozenset({"item", "list", "row", "card", "tile", "box", "entry", "container", "wrapper", "wrap", "grid"})


def list_names(inner: Scope, is_main: bool, item: str = "") -> list[str]:
    """The names that a list could have, the best first. `item` names its value, if its items are single values."""
    first = inner.anchors[0]
    near = [first, *(node for node in islice(first.ancestors, _ANCESTORS_READ) if type(node) is Element)]
    marks = [(first.attr("itemtype") or "").rpartition("/")[2], *(mark for node in near for mark in marks_of(node))]
    nouns = [plural(noun) for mark in marks if (noun := _noun(mark))]
    is_labelled = inner.label.endswith(COLONS) or not is_main or len(inner.label.split()) == 1
    itemprop = snake_case(first.attr("itemprop") or "")
    given = [label_name(inner.label) * is_labelled, plural(itemprop) * (itemprop not in ("", "item_list_element"))]
    classes = names_in(near[:-1], inner.anchors[:PEERS_READ])
    # A site's own word for its records is believed only if it is plain, as "resultats" is and "popbox" is not.
    plurals = [name for name in classes if name.endswith("s") and (not is_main or name in marks)]
    usual = "results" if any("search" in words_in(mark) for mark in marks) else "rows" if first.tag == "tr" else "items"
    own = first.attr("class") or ""
    if is_main:
        names = [*given, *nouns[:1], *plurals, plural(own) * (own.isalpha() and own == class_name(own)), usual]
    else:
        items = [plural(item)] * (item not in ("", "title", *VAGUE))
        names = [*given, _heading(inner), *nouns[:1], *plurals[:1], *items, usual]
    return [name for name in names if name]


def _noun(mark: str) -> str:
    """What a class calls its records. In "category-filter" or "has-comments" the noun is about something else."""
    words = [word for word in words_in(mark) if word not in _ANY_RECORD and word.isalpha()]
    if not words or not {"has", "no", "with"}.isdisjoint(words):
        return ""
    return next((noun for noun in _RECORD_NOUNS if words[-1] in (noun, plural(noun))), "")


def _heading(inner: Scope) -> str:
    """The words that stand just above the list in most records that have it."""
    firsts = dict(zip(reversed(inner.owners), reversed(inner.anchors), strict=True))
    words, share = commonest(map(_heading_above, spread([*firsts.values()], PEERS_READ)))
    return label_name(words) if share > HALF and len(firsts) > 1 and len(words.split()) <= _HEADING_WORDS else ""


def _heading_above(record: Element) -> str:
    for node in islice((record, *record.ancestors), _ANCESTORS_READ + 1):
        before = next((other for other in node.previous_siblings if type(other) is Element and seen_text(other)), None)
        if type(before) is Element:
            heading = before if before.tag in HEADING_TAGS else before.select_one(HEADINGS)
            return (
                seen_text(heading)
                if heading and len(seen_text(heading)) > _HEADING_SHARE * len(seen_text(before))
                else ""
            )
    return ""
