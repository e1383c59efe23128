"""Leave out the furniture of a page: menus, pagers, adverts, share buttons and links that only act."""

from collections import Counter

from unweave.auto.counting import mean, spread
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.roles import Role, Scope
from unweave.core.html import Element
from unweave.core.links import LINK_ATTRIBUTES

# A page is about one list if that list holds this share of the text that varies.
_MAIN_SHARE = 0.4
# Beside such a list, another is data only if it is of comparable size.
_SIDE_SHARE = 0.25
# A field that fewer records than this have is mostly an accident of some pages' markup.
_RARE = 0.2
_RARE_IN_LIST = 0.03
_CONTROLS = "a[href], button, select, label:has(input), [role=button]"


def bulk(scope: Scope) -> int:
    """How much different text a scope holds, with all that is inside it."""
    texts = {value for role in scope.roles if not role.attribute and not role.is_unseen for value in role.values.values()}
    return sum(map(len, texts)) + sum(map(bulk, scope.lists))


def drop_furniture(pages: Scope) -> None:
    main = max(pages.lists, key=lambda inner: bulk(inner) / (1 + inner.is_furniture), default=None)
    if main and bulk(main) >= _MAIN_SHARE * bulk(pages) and _is_results(main, pages):
        main.is_furniture = False
        pages.lists = [inner for inner in pages.lists if inner is main or (bulk(inner) >= _SIDE_SHARE * bulk(main) and not _is_links(inner))]
        pages.roles = [role for role in pages.roles if _describes_list(role)]
    _drop(pages)


def _is_results(main: Scope, pages: Scope) -> bool:
    """Whether the list is what the page is about, unlike the reviews of a product."""
    facts = [role for role in pages.roles if role.label and not role.is_unseen and not role.is_furniture]
    has_subject = any(role.rule and role.rule.json and "List" not in str(role.rule.json[0]) and role.label == "name" for role in pages.roles)
    return len(set(main.owners)) >= 0.7 * len(pages.records) and (bulk(main) > 0.8 * bulk(pages) or (len(facts) < 4 and not has_subject))


def _describes_list(role: Role) -> bool:
    if role.is_unseen:
        return role.label == "page title"
    return not role.attribute and not role.is_furniture and (not _is_control(role) or _element(role).closest("h1") is not None)


def _drop(scope: Scope) -> None:
    captioned = {spot.element for role in scope.roles if not role.attribute and len(set(role.values.values())) > 1 for spot in role.spots.values()}
    scope.roles = [role for role in scope.roles if not _is_furniture(role, scope, captioned)]
    scope.lists = [inner for inner in scope.lists if not _is_furniture_list(inner, scope)]
    for inner in scope.lists:
        _drop(inner)
    scope.lists = [inner for inner in scope.lists if inner.roles or inner.lists]


def _element(role: Role) -> Element:
    return next(iter(role.spots.values())).element


def _is_control(role: Role) -> bool:
    element = _element(role)
    return element.closest(_CONTROLS) is not None


def _is_furniture(role: Role, scope: Scope, captioned: set[Element]) -> bool:
    share = len(role.values) / len(scope.records)
    if role.is_unseen:
        return share < _RARE
    in_list = bool(scope.anchors)
    if share < (_RARE_IN_LIST if in_list else _RARE) and (not role.label or role.attribute):
        return True
    if role.is_furniture and not role.label and (role.attribute or _is_control(role) or len(set(role.values.values())) < 2):
        return True
    if role.attribute == "href" and not in_list:
        # A link whose words never change does something, such as print or log in, unless a label says what it is.
        link = _element(role)
        return not role.label and link not in captioned and captioned.isdisjoint(link.iter_elements())
    return False


def _is_links(scope: Scope) -> bool:
    """Whether the records are little more than short links, as those of a menu are."""
    records = spread(scope.records, 30)
    linked = sum(len(record.text.strip()) if record.tag == "a" else sum(len(link.text.strip()) for link in record.select(_CONTROLS)) for record in records)
    text = sum(len(" ".join(record.text.split())) for record in records)
    return linked >= 0.6 * text and (text < len(records) * SENTENCE_LENGTH / 2 or bool(scope.lists))


def _is_furniture_list(inner: Scope, scope: Scope) -> bool:
    owners = len(set(inner.owners))
    if owners < (_RARE_IN_LIST if scope.anchors else _RARE) * len(scope.records):
        return True
    if inner.is_furniture:
        return True
    if scope.anchors or owners < 2:
        return False
    # The same teasers on every page, whatever the page is about.
    texts = Counter(text for _, text in {(owner, record.text) for owner, record in zip(inner.owners, inner.records, strict=True)})
    return mean(count > owners / 2 and count > 1 for count in texts.elements() for count in [texts[count]]) > 0.8 and _is_links(inner) and len(inner.records) > 4 * owners
