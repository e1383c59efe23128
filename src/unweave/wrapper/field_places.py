"""Where each field stands, by tags alone. That outlives a new build which renames every class."""

from collections.abc import Sequence

from unweave.core.html import Element
from unweave.features.counting import commonest, spread
from unweave.rules import AutoField, Place, finder, record_finder

_PROBED_RECORDS = 5
# Further up, a page's optional parts would make the path differ from one sample to the next.
_MOST_STEPS = 4


def record_places(fields: Sequence[AutoField], records: Sequence[Place]) -> None:
    """Give each of `fields` the place that it mostly has in `records`, which are pages at first."""
    probed = spread(records, _PROBED_RECORDS)
    positions: dict[Element, int] = {}
    for field in fields:
        if field.fields:
            inner = [place for record in probed[:2] for place in record_finder(field)(record).places]
            record_places(field.fields, inner if field.rule else probed)
        elif field.rule and not field.rule.json:
            firsts = ((record, found[0]) for record in probed if (found := finder(field.rule)(record)))
            paths = [_path(first, record, positions) for record, first in firsts if type(first) is Element]
            field.place = commonest(paths)[0] if paths else ""


def _path(element: Element, record: Place, positions: dict[Element, int]) -> str:
    steps: list[str] = []
    while element != record and len(steps) < _MOST_STEPS and type(parent := element.parent) is Element:
        if element not in positions:
            positions |= {each: number for number, each in enumerate(parent.select(":scope > *"), 1)}
        steps.append(f"{element.tag}:{positions[element]}")
        element = parent
    return " > ".join(reversed(steps))
