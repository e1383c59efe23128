"""Leave out the template's own words, which are the same in every sample."""

from unweave.auto.discover.labels import COLONS, label_key
from unweave.auto.discover.likeness import SENTENCE_LENGTH
from unweave.auto.discover.lists import lifted
from unweave.auto.discover.nodes import has_letters_or_digits
from unweave.auto.locate.choose import locate_list
from unweave.auto.markup import classes_of
from unweave.auto.present.words import class_name, names_fact
from unweave.auto.roles import Role, Scope

# A mark such as "sponsored" is short, and is a mark only if this share of the records or fewer have it.
_MARK_LENGTH = 30
_MARK_SHARE = 0.8
# In so few records, one value is as much as an optional field can be expected to show.
_FEW_RECORDS = 4


def drop_constants(scope: Scope) -> None:
    """Remove the roles that are part of the template, and the lists that are then empty."""
    parts: list[Role | Scope] = [*scope.roles, *scope.lists]
    labels = {label_key(words) for part in parts for words in (part.label, part.section)}
    scope.roles = [role for role in scope.roles if _varies(role, scope, labels)]
    for inner in scope.lists:
        drop_constants(inner)
        if inner.headings:
            drop_constants(inner.headings)
    scope.lists = [inner for inner in scope.lists if (inner.roles or inner.lists) and not _is_fixed(inner)]


def drop_empty_lists(scope: Scope) -> None:
    for inner in scope.lists:
        drop_empty_lists(inner)
    scope.lists = [inner for inner in scope.lists if inner.roles or inner.lists]


def unwrap_lists(scope: Scope) -> None:
    """Replace each list whose records are left with one inner list and nothing else by that list."""
    for place, outer in enumerate(scope.lists):
        unwrap_lists(outer)
        if not outer.roles and (inner := lifted(outer)):
            locate_list(inner, scope.records)
            if inner.headings:
                locate_list(inner.headings, scope.records)
            scope.lists[place] = inner if inner.rule else outer


def is_called_a_fact(role: Role) -> bool:
    """Whether a label, or a class such as "old-price", says that the role is data however rare it is."""
    if role.attribute or role.is_unseen:
        return False
    return bool(role.label) or any(names_fact(class_name(name)) for name in classes_of(role.element))


def _varies(role: Role, scope: Scope, labels: set[str]) -> bool:
    distinct = {value for value in set(role.values.values()) if has_letters_or_digits(value)}
    keys = set(map(label_key, distinct))
    if len(keys) != 1:
        return bool(keys)
    value = min(distinct)
    if value.endswith(COLONS) or (keys <= labels and not role.is_unseen):
        return False
    if not role.is_unseen and role.element.closest("th, dt, label"):
        return False
    if len(role.values) == 1:
        return (
            len(scope.records) == 1
            or is_called_a_fact(role)
            or (len(scope.records) <= _FEW_RECORDS and (bool(scope.anchors) or _is_written(role, value)))
        )
    is_optional = len(role.values) < _MARK_SHARE * len(scope.records)
    return len(distinct) > 1 or (
        bool(scope.anchors) and not role.attribute and is_optional and len(value) < _MARK_LENGTH
    )


def _is_written(role: Role, value: str) -> bool:
    """Whether it is a text in the page's JSON-LD, such as the steps of a recipe."""
    return role.rule is not None and bool(role.rule.json) and len(value) >= SENTENCE_LENGTH and " " in value


def _is_fixed(inner: Scope) -> bool:
    """Whether the list is the same in all the records that have it."""
    contents: dict[int, str] = {}
    for owner, record in zip(inner.owners, inner.records, strict=True):
        contents[owner] = contents.get(owner, "") + "".join(record.text.split())
    return len(contents) > 1 and len(set(contents.values())) == 1 and all(contents.values())
