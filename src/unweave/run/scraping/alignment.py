"""Which fields of a list's records and of the items' own pages state the same fact.

The answer is kept in the names: fields of one name are one column. So a wrapper's join stays the same from night to
night, and a person can change it by renaming.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from unweave.core.method import Template
from unweave.core.schema import Field, Record
from unweave.core.wording import numbered
from unweave.features.texts import ELLIPSES
from unweave.rules import AutoField
from unweave.run.scraping.items import words_of

# A list may be a little older than its items' pages.
_LEAST_AGREEMENT = 0.7
_LINK_TYPES = ("url", "image")
# The start of a text is a teaser for it if it is this long. A shorter one may be a name with which it begins.
_TEASER_LENGTH = 40
_AMOUNT = re.compile(r"\d+(?:[.,]\d+)*")
_NO_CENTS = re.compile(r"[.,]0{1,2}$")
_WEAK_NAME = re.compile(r"(?:text|value|field|number|label|link|item|info|content)(?:_\d+)?|.*_\d+")
# How well two values agree. Where one field fits several, the best fit wins.
_EQUAL, _CUT, _WITHIN = 1.0, 0.9, 0.8


def same_facts(
    listed: Sequence[Field], own: Sequence[Field], pairs: Sequence[tuple[Record, Record]]
) -> list[tuple[Field, Field]]:
    """The fields of `listed` and `own` that agree on `pairs` of a record and its page's data. Each has one partner."""
    scored = [
        (score, first.name == second.name, first, second)
        for first in listed
        for second in own
        if first.many == second.many and not first.fields and not second.fields
        if (score := _agreement(first, second, pairs))
    ]
    found: list[tuple[Field, Field]] = []
    for _, _, first, second in sorted(scored, key=lambda each: (round(each[0], 1), each[1]), reverse=True):
        if all(first is not taken[0] and second is not taken[1] for taken in found):
            found.append((first, second))
    return found


def better_names(facts: Sequence[tuple[Field, Field]], taken: Sequence[Field]) -> dict[str, str]:
    """New names for those of a list's fields that their item's page names better, as by a label."""
    names = {field.name for field in taken}
    return {
        listed.name: own.name
        for listed, own in facts
        if own.name not in names and not _WEAK_NAME.fullmatch(own.name)
        if _WEAK_NAME.fullmatch(listed.name) or (_has_label(own) and not _has_label(listed))
    }


def _has_label(field: Field) -> bool:
    return isinstance(field, AutoField) and bool(field.label)


def with_shared_names(template: Template, shared: dict[str, str], listed: Sequence[str]) -> Template:
    """An item's `template` with the list's name for each `shared` field, and with no other of the `listed` names."""
    names = dict(shared)
    taken = {*listed, *(field.name for field in template.fields)}
    for field in template.fields:
        if field.name in listed and field.name not in shared:
            names[field.name] = next(free for free in numbered(f"item_{field.name}") if free not in taken)
            taken.add(names[field.name])
    return replace(template, fields=renamed(template.fields, names))


def renamed(fields: Sequence[Field], names: dict[str, str]) -> list[Field]:
    return [replace(field, name=names.get(field.name, field.name)) for field in fields]


def fuller(listed: Any, own: Any) -> Any:
    """One fact's value. The item's page has the last word, unless the list says the same and more."""
    if not own:
        return listed or own
    if isinstance(listed, str) and isinstance(own, str) and len(listed) > len(own) and not listed.endswith(ELLIPSES):
        return listed if "://" not in listed and words_of(own) in words_of(listed) != words_of(own) else own
    if isinstance(listed, list) and isinstance(own, list) and all(value in listed for value in own):
        return listed
    return own


def _agreement(listed: Field, own: Field, pairs: Sequence[tuple[Record, Record]]) -> float:
    both = [
        (first, second)
        for record, data in pairs
        if (first := record.get(listed.name)) and (second := data.get(own.name))
    ]
    has_one_name = listed.name == own.name
    if not both:
        return _WITHIN if has_one_name else 0
    if has_one_name and listed.type == own.type == "image":
        return _CUT  # A thumbnail is the same fact as its picture.
    is_link = listed.type in _LINK_TYPES or own.type in _LINK_TYPES
    scores = [_similarity(first, second, has_one_name, is_link) for first, second in both]
    # Two columns that always say "yes" agree by chance.
    is_telling = has_one_name or len({str(first) for first, _ in both}) > 1 or len(str(both[0][0])) > len("yes")
    return fmean(scores) if is_telling and fmean(map(bool, scores)) >= _LEAST_AGREEMENT else 0


def _similarity(listed: Any, own: Any, has_one_name: bool, is_link: bool) -> float:
    if listed == own:
        return _EQUAL
    if isinstance(listed, list):
        return _WITHIN if set(listed) <= set(own) else 0
    if not isinstance(listed, str) or not isinstance(own, str):
        return 0
    if is_link:
        return _CUT if listed.partition("?")[0] == own.partition("?")[0] else 0
    first, second = words_of(listed), words_of(own)
    if first.strip() and first == second:
        return _EQUAL
    is_teaser = listed.rstrip("] ").endswith(ELLIPSES) or len(listed) >= _TEASER_LENGTH or has_one_name
    if is_teaser and first.strip() and second.startswith(first):
        return _CUT
    shorter, longer = sorted((first, second), key=len)
    # "Acme" in "Acme Kettle" is a brand in a name. "In stock" in "In stock (3 left)" is most of what that says.
    is_within = shorter.strip() and shorter in longer and (has_one_name or 2 * len(shorter) > len(longer))
    return _WITHIN if is_within or _is_one_amount(listed, own) else 0


def _is_one_amount(first: str, second: str) -> bool:
    """As "£12.50" and "12,50 GBP incl. VAT" are, but not "Kettle 12" and "SKU-12"."""
    amounts = [list(_amounts(text)) for text in (first, second)]
    starts_with_it = all(re.match(r"\W*(?:[A-Z]{3} )?\d", text) for text in (first, second))
    return starts_with_it and amounts[0][:1] == amounts[1][:1] and min(map(len, amounts)) == 1


def _amounts(text: str) -> Iterator[str]:
    return (re.sub(r"\D", "", _NO_CENTS.sub("", amount)) for amount in _AMOUNT.findall(text))
