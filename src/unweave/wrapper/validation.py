"""What a loaded template must hold, beyond the types of its keys."""

from collections import Counter
from collections.abc import Iterable

from unweave.core.method import Template
from unweave.core.schema import TYPES, page_lists, walk
from unweave.wrapper.fingerprint import check_selectors
from unweave.wrapper.value_kinds import VALUE_KINDS


def validate(template: Template) -> None:
    """Raise ValueError if hand edits have left `template` unusable."""
    _check_fields(template)
    _check_main_list(template)
    check_selectors(template)
    template.validate()


def require_distinct(names: Iterable[str], kind: str) -> None:
    for name, count in Counter(names).items():
        if not name:
            raise ValueError(f"a {kind} has an empty name")
        if count > 1:
            raise ValueError(f"{count} {kind}s are named {name!r}")


def _check_fields(template: Template) -> None:
    if not template.fields:
        raise ValueError("there are no fields")
    for siblings in [template.fields, *(field.fields for _, field in walk(template.fields))]:
        require_distinct((field.name for field in siblings), "field")
    for path, field in walk(template.fields):
        if field.value_kind and field.value_kind not in VALUE_KINDS:
            raise ValueError(f"the value_kind of {'.'.join(path)!r} should be one of {', '.join(VALUE_KINDS)}")
        if field.type not in TYPES:
            raise ValueError(f"the type of {'.'.join(path)!r} should be one of {', '.join(TYPES)}")


def _check_main_list(template: Template) -> None:
    flagged = [path for path, field in walk(template.fields) if field.main]
    names = " and ".join(repr(".".join(path)) for path in flagged)
    if len(flagged) > 1:
        raise ValueError(f'only one list can be "main", but {names} are')
    if flagged and flagged[0] not in dict(page_lists(template.fields)):
        raise ValueError(f'{names} cannot be "main", which is for a list of records that stands in no other list')
