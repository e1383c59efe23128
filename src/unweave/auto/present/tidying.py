"""Leave out what a person would not put in a table: the template's own words, furniture and copies."""

from unweave.auto.discover.labels import COLONS
from unweave.auto.discover.nodes import has_letters_or_digits
from unweave.auto.roles import Role, Scope


def drop_constants(scope: Scope) -> None:
    """Remove the roles that are part of the template, and the lists that are then empty."""
    scope.roles = [role for role in scope.roles if _varies(role, scope)]
    for inner in scope.lists:
        drop_constants(inner)
        if inner.headings:
            drop_constants(inner.headings)
    scope.lists = [inner for inner in scope.lists if (inner.roles or inner.lists) and not _is_fixed(inner, scope)]


def _varies(role: Role, scope: Scope) -> bool:
    distinct = {value for value in role.values.values() if has_letters_or_digits(value)}
    if len(distinct) != 1:
        return bool(distinct)
    [value] = distinct
    if value.endswith(COLONS):
        return False
    if len(role.values) == 1:
        return len(scope.records) == 1 or bool(role.label) or (bool(scope.anchors) and len(scope.records) <= 4)
    is_mark = bool(scope.anchors) and not role.attribute and len(role.values) < 0.8 * len(scope.records)
    return is_mark and len(value) < 30


def _is_fixed(inner: Scope, scope: Scope) -> bool:
    """Whether the list is the same in all the records that have it."""
    contents: dict[int, list[str]] = {}
    for owner, record in zip(inner.owners, inner.records, strict=True):
        contents.setdefault(owner, []).append(record.text)
    if len(contents) < 2 or not any("".join(texts).strip() for texts in contents.values()):
        return False
    return len({"".join("".join(texts).split()) for texts in contents.values()}) == 1


def drop_empty_lists(scope: Scope) -> None:
    for inner in scope.lists:
        drop_empty_lists(inner)
    scope.lists = [inner for inner in scope.lists if inner.roles or inner.lists]
