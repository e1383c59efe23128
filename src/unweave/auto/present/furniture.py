"""Leave out the furniture of a page: menus, pagers, adverts, teasers for other pages, and links that only act."""

from collections import Counter

from unweave.auto.counting import mean, spread
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.roles import Role, Scope
from unweave.core.html import Element
from unweave.core.text import text_of
from unweave.core.values import infer_type

# A list that holds this share of the text that varies is never furniture, whatever it looks like.
_MAIN_SHARE = 0.35
# With this share the list is all that the page is about.
_WHOLE_SHARE = 0.6
# A field that fewer records than this have is mostly an accident of some pages' markup.
_RARE = 0.2
_RARE_IN_LIST = 0.02
# A link with this much text is the title of another page, not a name or a tag.
_HEADLINE_LENGTH = 28
_CONTROLS = "a[href], button, select, label:has(input), [role=button]"


def bulk(scope: Scope) -> int:
    """How much different text a scope holds, with all that is inside it."""
    texts = {
        value for role in scope.roles if not role.attribute and not role.is_unseen for value in role.values.values()
    }
    return sum(map(len, texts)) + sum(map(bulk, scope.lists))


def main_list(pages: Scope) -> Scope | None:
    """The list that the pages are mostly about, if there is one."""
    main = max(pages.lists, key=lambda inner: bulk(inner) / (1 + 2 * inner.is_furniture), default=None)
    return (
        main
        if main
        and bulk(main)
        >= _MAIN_SHARE
        * (bulk(pages) - sum(bulk(inner) for inner in pages.lists if inner.is_furniture and inner is not main))
        else None
    )


def drop_furniture(pages: Scope) -> None:
    main = main_list(pages)
    if main and _are_listings(pages, main):
        pages.lists = [
            inner for inner in pages.lists if inner is main or not _is_links(inner) or bulk(inner) > bulk(main) / 3
        ]
        pages.roles = [role for role in pages.roles if _describes_list(role)]
    _drop(pages, main)


def drop_rare(scope: Scope) -> None:
    """Remove unlabelled fields that few records have. This needs their rules, which may find them in more."""
    least = (_RARE_IN_LIST if scope.anchors else _RARE) * len(scope.records)
    scope.roles = [
        role
        for role in scope.roles
        if len(role.values) >= least or (role.label and not role.attribute and not role.is_unseen)
    ]


def _are_listings(pages: Scope, main: Scope) -> bool:
    """Whether the pages are only about their list, unlike a product with its reviews."""
    shown = [
        role
        for role in pages.roles
        if not role.is_unseen and not role.attribute and len(role.values) > len(pages.records) / 2
    ]
    has_story = any(mean(map(len, role.values.values())) > 3 * SENTENCE_LENGTH for role in shown)
    return bulk(main) >= _WHOLE_SHARE * bulk(pages) and not has_story and sum(bool(role.label) for role in shown) < 4


def _describes_list(role: Role) -> bool:
    if role.is_unseen:
        return False
    return not role.attribute and (bool(role.label) or not _is_control(role) or role.element.closest("h1") is not None)


def _drop(scope: Scope, main: Scope | None) -> None:
    scope.roles = [role for role in scope.roles if role.is_unseen or not _is_furniture(role)]
    if not scope.anchors:
        # On its own, a link does something, such as print or log in, or leads on to another page.
        named = {
            spot.element for role in scope.roles if role.label and not role.attribute for spot in role.spots.values()
        }
        scope.roles = [
            role
            for role in scope.roles
            if role.is_unseen or role.attribute != "href" or role.label or role.element in named
        ]
    scope.lists = [inner for inner in scope.lists if inner is main or not _is_furniture_list(inner, scope)]
    for inner in scope.lists:
        _drop(inner, None)
    scope.lists = [inner for inner in scope.lists if inner.roles or inner.lists]


def _is_control(role: Role) -> bool:
    return role.element.closest(_CONTROLS) is not None


def _is_furniture(role: Role) -> bool:
    if not role.is_furniture:
        return False
    if role.attribute or _is_control(role):
        return not role.label or bool(role.attribute)
    return len(set(role.values.values())) < 2 or (
        role.element.closest("nav, footer, dialog") is not None and not role.label
    )


def _link_texts(record: Element) -> list[str]:
    return [text_of(link) for link in ([record] if record.matches(_CONTROLS) else record.select(_CONTROLS))]


def _is_links(scope: Scope) -> bool:
    """Whether the records are little more than links, as those of a menu are."""
    records = spread(scope.records, 30)
    return sum(len(text) for record in records for text in _link_texts(record)) >= 0.5 * sum(
        len(text_of(record)) for record in records
    )


def _is_furniture_list(inner: Scope, scope: Scope) -> bool:
    owners = len(set(inner.owners))
    if owners < (_RARE_IN_LIST if scope.anchors else _RARE) * len(scope.records):
        return True
    if inner.is_furniture and (
        _is_links(inner) or _are_teasers(inner) or inner.anchors[0].closest("nav, footer, select")
    ):
        return True
    return not scope.anchors and (_are_teasers(inner) or _is_everywhere(inner, owners))


def _are_teasers(scope: Scope) -> bool:
    """Whether the records advertise other pages, each by a headline, or by a picture and a price."""
    records = spread(scope.records, 30)
    headlines = [max(map(len, _link_texts(record)), default=0) for record in records]
    lengths = [len(text_of(record)) for record in records]
    if mean(map(bool, headlines)) > 0.8 and mean(headlines) >= _HEADLINE_LENGTH and sum(lengths) < 8 * sum(headlines):
        return True
    is_pictured = mean(record.select_one("a img") is not None for record in records) > 0.8
    return is_pictured and any(
        infer_type(spread([*role.values.values()], 12))[0] == "money" for part in scope.nested() for role in part.roles
    )


def _is_everywhere(scope: Scope, owners: int) -> bool:
    """Whether most pages have most of the same links, whatever each is about."""
    counts = Counter(
        text for _, text in {(owner, record.text) for owner, record in zip(scope.owners, scope.records, strict=True)}
    )
    shared = sum(count for count in counts.values() if count > max(1, 0.7 * owners))
    return shared > 0.6 * counts.total() and len(scope.records) > 3 * owners and _is_links(scope)
