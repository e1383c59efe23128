"""Leave out the boilerplate of a page: menus, pagers, adverts, teasers for other pages, and links that only act."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from math import sqrt

from unweave.auto.discover.constants import is_called_a_fact
from unweave.auto.parameters import HALF, MOST, USUALLY
from unweave.auto.slots import Boilerplate, Scope, Slot
from unweave.core.html import Element
from unweave.core.links import LINK_ATTRIBUTES
from unweave.core.values import infer_type
from unweave.features.counting import glance, mean, spread
from unweave.features.markup import marks_of, page_title, words_in
from unweave.features.memory import seen_text
from unweave.features.texts import SENTENCE_LENGTH

# A list that holds this share of the text that varies is never boilerplate, whatever it looks like.
_MAIN_SHARE = 0.35
# With this share the list is all that the page is about.
_WHOLE_SHARE = 0.6
# A page with this many labelled facts, or a text this long, is about something of its own.
_SUBJECT_FACTS = 4
_STORY_LENGTH = 3 * SENTENCE_LENGTH
# A field that fewer records than this have is mostly an accident of some pages' markup.
_RARE = 0.2
_RARE_IN_LIST = 0.02
# A link with this much text is the title of another page, not a name or a tag.
_HEADLINE_LENGTH = 28
# A teaser shows its headline and at most this many times as much.
_TEASER_RATIO = 8
# The same text counts this many times less in a sidebar.
_ASIDE_DISCOUNT = 3
# A pager or a menu has a few other links too, such as "next".
_MAJORITY = 0.6
_PAGE_DIGITS = 3
_MENU_ITEMS = 3
# Controls have about as many captions on all pages together as on one.
_CAPTION_VARIETY = 1.5
# The end of a link's path says what it does.
_VERB_DEPTH = 3
_RECORDS_READ = 30
_CONTROLS = "a[href], button, select, label:has(input), [role=button]"
_CHOICES = "select, input[type=checkbox], input[type=radio]"
_ASIDE = "aside, [class*=sidebar i], [id*=sidebar i]"
_ACTIONS = frozenset(
    """add basket bookmark cache cached cart compare edit favorite favourite flag follow hide like login print reply
    report save share signin subscribe upvote vote wishlist""".split()  # noqa: SIM905
)


def _bulk(scope: Scope) -> float:
    """How much a scope says, with all that is inside it. Many short values say more than one long text."""
    texts = {
        value for slot in scope.slots if not slot.attribute and not slot.is_unseen for value in slot.values.values()
    }
    return sum(sqrt(len(text)) for text in texts) + sum(map(_bulk, scope.lists))


def importance(inner: Scope) -> float:
    """The bulk of a list, discounted where its markup sets it aside."""
    is_aside = inner.boilerplate or inner.anchors[0].closest(_ASIDE) is not None
    return _bulk(inner) / (_ASIDE_DISCOUNT if is_aside else 1)


def drop_boilerplate(pages: Scope) -> None:
    shown = [
        slot
        for slot in pages.slots
        if not (slot.is_unseen or slot.attribute or slot.boilerplate) and 2 * len(slot.values) > len(pages.records)
    ]
    is_excluded = Boilerplate.ELSEWHERE if len(shown) >= _SUBJECT_FACTS else Boilerplate.CERTAIN
    main = max(
        (inner for inner in pages.lists if inner.boilerplate < is_excluded and not _is_pager(inner)),
        key=importance,
        default=None,
    )
    whole = _bulk(pages) - sum(_bulk(inner) - importance(inner) for inner in pages.lists if inner is not main)
    if main and _bulk(main) < _MAIN_SHARE * whole and (main.boilerplate or _is_subject(shown)):
        main = None
    if (
        main
        and _bulk(main) >= _WHOLE_SHARE * whole
        and not _is_subject(shown)
        and len(main.slots) + len(main.lists) > 1
    ):
        pages.lists = [inner for inner in pages.lists if inner is main or _stands_beside(inner, main)]
        pages.slots = [slot for slot in pages.slots if _describes_list(slot)]
    _drop(pages, main)


def drop_rare(scope: Scope) -> None:
    """Remove unlabelled fields that few records have. This needs their rules, which may find them in more."""
    scope.slots = [slot for slot in scope.slots if len(slot.values) >= _least(scope) or is_called_a_fact(slot)]


def _least(scope: Scope) -> float:
    return (_RARE_IN_LIST if scope.anchors else _RARE) * len(scope.records)


def _is_subject(shown: Sequence[Slot]) -> bool:
    """Whether the pages are about more than their list, as a product's is beside its reviews."""
    has_story = any(mean(map(len, slot.values.values())) > _STORY_LENGTH for slot in shown)
    return has_story or sum(bool(slot.label) for slot in shown) >= _SUBJECT_FACTS


def _stands_beside(inner: Scope, main: Scope) -> bool:
    share = importance(inner) / (_bulk(main) or 1)
    return share > _MAIN_SHARE or not (
        _is_links(inner) or inner.boilerplate or inner.anchors[0].closest("form:has(input[type=checkbox])")
    )


def _describes_list(slot: Slot) -> bool:
    if slot.is_unseen or slot.attribute:
        return False
    return (
        bool(slot.label)
        or slot.element.closest("h1") is not None
        or not (_is_control(slot) or (slot.boilerplate and slot.element.closest(_ASIDE)))
    )


def _drop(scope: Scope, main: Scope | None, in_main: bool = False) -> None:
    scope.slots = [slot for slot in scope.slots if slot.is_unseen or not (_is_boilerplate(slot) or _is_action(slot))]
    if not scope.anchors:
        # On its own, a link does something, such as print or log in, or leads on to another page.
        named = {
            location.element
            for slot in scope.slots
            if slot.label and not slot.attribute
            for location in slot.locations.values()
        }
        scope.slots = [
            slot
            for slot in scope.slots
            if slot.is_unseen or slot.label or (slot.element in named if slot.attribute == "href" else _is_own(slot))
        ]
    scope.lists = [inner for inner in scope.lists if inner is main or not _is_boilerplate_list(inner, scope, in_main)]
    for inner in scope.lists:
        _drop(inner, None, in_main or inner is main)
    scope.lists = [inner for inner in scope.lists if inner.slots or inner.lists]


def _is_own(slot: Slot) -> bool:
    """Whether an unlabelled value is about its page, and is no teaser for another, caption of a control or icon."""
    values = list(slot.values.values())
    is_stock = len(values) >= _SUBJECT_FACTS and 2 * len(set(values)) <= len(values)
    if slot.attribute in LINK_ATTRIBUTES | {"alt"}:
        return not is_stock
    if not _is_control(slot) or slot.element.closest("h1") or is_called_a_fact(slot):
        return True
    if slot.element.closest("button"):
        return not is_stock
    in_title = mean(
        slot.values[page][:_HEADLINE_LENGTH] in page_title(location.element)
        for page, location in slot.locations.items()
    )
    return mean(map(len, values)) < _HEADLINE_LENGTH or in_title > 0


def _is_control(slot: Slot) -> bool:
    return slot.element.closest(_CONTROLS) is not None


def _is_boilerplate(slot: Slot) -> bool:
    """Whether the slot stands where the markup says that boilerplate does, and nothing says that it is data."""
    if not slot.boilerplate:
        return False
    if slot.attribute or len(set(slot.values.values())) < 2:
        return True
    return not slot.label and (
        slot.boilerplate > Boilerplate.LIKELY or _is_control(slot) or slot.element.closest("footer") is not None
    )


def _is_action(slot: Slot) -> bool:
    """Whether it is the caption of a control that never changes, or a link that votes, hides, adds or the like."""
    if slot.attribute not in ("", "href") or not _is_control(slot):
        return False
    captions = {seen_text(location.element) for location in islice(slot.locations.values(), _RECORDS_READ)}
    if len(captions) > 1 or len(slot.locations) < 2:
        return False
    if not slot.attribute:
        return slot.element.matches(_CONTROLS) and not slot.label
    paths = [{*words_in(link.partition("?")[0])[-_VERB_DEPTH:]} for link in islice(slot.values.values(), _RECORDS_READ)]
    marks = {word for mark in (*captions, *marks_of(slot.element)) for word in words_in(mark)}
    return not _ACTIONS.isdisjoint(marks | set.intersection(*paths))


def _link_texts(record: Element) -> list[str]:
    return [seen_text(link) for link in ([record] if record.matches(_CONTROLS) else record.select(_CONTROLS))]


def _is_links(scope: Scope) -> bool:
    """Whether the records are little more than links, as those of a menu are."""
    records = spread(scope.records, _RECORDS_READ)
    linked = sum(len(text) for record in records for text in _link_texts(record))
    return 2 * linked >= sum(len(seen_text(record)) for record in records)


def _is_boilerplate_list(inner: Scope, scope: Scope, in_main: bool) -> bool:
    owners = len(set(inner.owners))
    if owners < _least(scope) or _is_pager(inner) or _is_form(inner):
        return True
    if inner.boilerplate and (_is_links(inner) or _are_teasers(inner) or inner.boilerplate > Boilerplate.LIKELY):
        return True
    if scope.anchors:
        # Boxes of teasers, each under its heading, pass for a list of lists.
        return not in_main and _are_teasers(inner)
    return _are_teasers(inner) or _is_everywhere(inner, owners) or _are_controls(inner)


def _is_form(scope: Scope) -> bool:
    records = spread(scope.records, _RECORDS_READ)
    return mean(record.select_one(_CHOICES) is not None for record in records) > HALF


def _are_controls(scope: Scope) -> bool:
    """Whether a few words, over and over, are all that the records show."""
    texts = [seen_text(record) for record in scope.records]
    is_repetitive = len(set(texts)) <= _CAPTION_VARIETY * len(texts) / len(set(scope.owners)) < len(texts) / 2
    return is_repetitive and not scope.label and not scope.lists and (_is_links(scope) or not any(texts))


def _is_pager(scope: Scope) -> bool:
    texts = [seen_text(record).strip("[] ") for record in spread(scope.records, _RECORDS_READ)]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) <= _PAGE_DIGITS]
    counts_up = mean(after > before for before, after in pairwise(numbers)) > HALF
    return not scope.label and len(numbers) > _MAJORITY * len(texts) and (counts_up or _is_links(scope))


def _are_teasers(scope: Scope) -> bool:
    """Whether the records advertise other pages, each by a headline, or by a picture and a price."""
    records = spread(scope.records, _RECORDS_READ)
    headlines = [max(map(len, _link_texts(record)), default=0) for record in records]
    is_brief = sum(len(seen_text(record)) for record in records) < _TEASER_RATIO * sum(headlines)
    if mean(map(bool, headlines)) > USUALLY and mean(headlines) >= _HEADLINE_LENGTH and is_brief:
        return True
    if mean(record.select_one("a img") is not None for record in records) <= USUALLY:
        return False
    return any(
        infer_type(glance([*slot.values.values()]))[0] == "money" for part in scope.nested() for slot in part.slots
    )


def _is_everywhere(scope: Scope, owners: int) -> bool:
    """Whether most pages have most of the same links, whatever each is about."""
    counts = Counter(
        text for _, text in {(owner, record.text) for owner, record in zip(scope.owners, scope.records, strict=True)}
    )
    shared = sum(count for count in counts.values() if count > max(1, MOST * owners))
    return shared > _MAJORITY * counts.total() and len(scope.records) > _MENU_ITEMS * owners and _is_links(scope)
