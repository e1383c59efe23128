"""Give each chosen column and list one of the names that the model ranked, each name once in a record."""

from collections.abc import Collection, Mapping

from unweave.auto.parameters import (
    CLASS_PREFERENCE,
    GUESS_ABOVE,
    HALF,
    HEADER_PREFERENCE,
    LABEL_PREFERENCE,
    NAME_ABOVE,
    OWN_WORD_ABOVE,
)
from unweave.auto.select.choosing import in_reading_order
from unweave.auto.select.features import meaning_of
from unweave.auto.select.list_names import offered_list_names
from unweave.auto.select.offers import class_names, label_name, plural, snake_case, supported_names
from unweave.auto.select.scoring import main_of
from unweave.auto.select.tables import Column, Table
from unweave.auto.select.vocabulary import fact_kinds
from unweave.core.wording import numbered
from unweave.features.labels import COLONS

type Part = Column | Table
type Choices = dict[str, float]

# What can always be said truly.
_PLAIN_NAMES = {"money": "amount", "words": "text", "sentence": "text", "prose": "text", "measure": "value"}
_RANGE_MARKS = frozenset("-–—~")
# Above any likelihood, so that no other part takes the name first.
_SETTLED = 10
_CERTAIN = 2


def named(pages: Table, columns: Collection[Column], first: Collection[Column] = ()) -> dict[Part, str]:
    """`columns` and the lists that hold them, in the order of the output. The `first` get first pick of names."""
    namer = _Namer(set(columns), main_of(pages), named(pages, first) if first else {})
    return namer.names_in(pages)


class _Namer:
    def __init__(self, kept: set[Column], main: Table | None, settled: Mapping[Part, str]) -> None:
        self.kept, self.main, self.settled = kept, main, settled

    def names_in(self, table: Table) -> dict[Part, str]:
        columns = [column for column in table.columns if column in self.kept]
        lists = [inner for inner in table.lists if not self.kept.isdisjoint(inner.all_columns())]
        lists.sort(key=lambda inner: inner is not self.main)
        lead = self._lead(table)
        choices: dict[Part, Choices] = {inner: self._list_choices(inner) for inner in lists}
        choices |= {column: {"name": 1} if column is lead else self._column_choices(column) for column in columns}
        for part in choices.keys() & self.settled.keys():
            choices[part] = {self.settled[part]: _SETTLED}
        names = _assigned(choices)
        for link in columns:
            if link.kind == "link" and link.caption in names and link not in self.settled:
                _name_after_caption(link, names[link.caption], link.caption is lead, names)
        ordered: list[Part] = [*in_reading_order((column, names[column]) for column in columns), *lists]
        names = {part: names[part] for part in ordered}
        for inner in lists:
            names |= self.names_in(inner)
        return names

    def _lead(self, table: Table) -> Column | None:
        """The one text of a list whose records have little else, such as tags with their links."""
        kept = [column for column in table.all_columns() if column in self.kept]
        if table.outer is None or table is self.main or any(column.table is not table for column in kept):
            return None
        texts = [column for column in kept if not column.is_address] if len(kept) > 1 else kept
        return texts[0] if len(texts) == 1 else None

    def _stands_in(self, column: Column, shown: Column) -> bool:
        """Whether an attribute is kept in place of a text that is cut short, and so takes its name."""
        is_cut = bool(column.attribute) and shown not in self.kept and shown.features["is_cut_short"] > 0
        return is_cut and any(copy is column or copy in column.copies for copy in shown.copies)

    def _list_choices(self, inner: Table) -> Choices:
        offered = offered_list_names(inner, inner is self.main)
        if lead := self._lead(inner):
            label = label_name(inner.label)
            own = {name if name == label else plural(name): share for name, share in _choices(lead).items()}
            own.pop("titles", None)
            own.pop("texts", None)
            # A label, or a class in the plural, is the page's own name for all the values.
            best = offered[0]
            return own | {best: own.get(best, 0) + (NAME_ABOVE if best == offered[-1] else HALF)}
        return {name: (_CERTAIN if inner is self.main else HALF) - at / 100 for at, name in enumerate(offered)}

    def _column_choices(self, column: Column) -> Choices:
        choices = _choices(column)
        if shown := next((each for each in column.table.columns if self._stands_in(column, each)), None):
            choices = _choices(shown)
        best = max(choices, key=choices.__getitem__)
        if column.features["is_title"] and column.features["in_h1"]:
            return choices | {"name" if "name" in column.evidence["key"].texts else "title": _CERTAIN}
        if self.main and not column.table.outer and best == "url":
            return {"page_url": choices[best]}
        if _is_end_of_range(column):
            return {f"{best}_{('min', 'max')[column.piece]}": choices[best]}
        if column.is_many:
            return {plural(name) if name in fact_kinds() else name: share for name, share in choices.items()}
        return choices


def _choices(column: Column) -> Choices:
    """A wrong name is worse than a plain one, and what the page calls a fact is no worse than what we do."""
    supported = supported_names(column)
    if not column.facts:
        return {next(iter(supported), _plain_name(column)): NAME_ABOVE / 2}
    choices = {
        name: share
        for name, share in column.names.items()
        if share >= (NAME_ABOVE if name in supported else GUESS_ABOVE)
    }
    best = next(iter(choices), "")
    for name in _own_words(column):
        if (
            best in meaning_of(name).facts
            and choices.get(name, 0) >= OWN_WORD_ABOVE * choices[best]
            and not best.startswith(name)
        ):
            choices[name] = choices[best] + NAME_ABOVE
    marks = column.evidence["marks"].texts
    for name in class_names(marks[0], column.table.shared_words) if len(marks) == 1 else ():
        # An author who gives an element one class has named it.
        if name in choices and not best.startswith(name):
            choices[name] += CLASS_PREFERENCE
    is_label = column.label.endswith(COLONS) or not column.cut_words
    for words, preference in ((column.label if is_label else "", LABEL_PREFERENCE), (column.header, HEADER_PREFERENCE)):
        if (name := label_name(words)) and column.features["is_text"]:
            choices[name] = column.names.get(name, 0) + preference
    return {_plain_name(column): NAME_ABOVE / 2} | choices


def _is_end_of_range(column: Column) -> bool:
    between = column.cut_words[1:-1]
    return len(between) == 1 and between[0].strip() in _RANGE_MARKS and column.kind in ("money", "number")


def _own_words(column: Column) -> list[str]:
    """What the page declares it as, and its classes that are one plain name."""
    keys = column.evidence["key"].texts[-1:]
    return [*map(snake_case, keys), *(mark for mark in column.evidence["marks"].texts if mark.isalpha())]


def _plain_name(column: Column) -> str:
    return _PLAIN_NAMES.get(column.kind, column.kind)


def _assigned(choices: Mapping[Part, Choices]) -> dict[Part, str]:
    """The surest pairs of a part and a name first. A part whose names are all taken gets its best with a number."""
    pairs = [(share * _standing(part), part, name) for part, own in choices.items() for name, share in own.items()]
    names: dict[Part, str] = {}
    taken: set[str] = set()
    for _, part, name in sorted(pairs, key=lambda pair: -pair[0]):
        if part not in names and name not in taken:
            names[part] = name
            taken.add(name)
    for part, own in choices.items():
        if part not in names:
            names[part] = next(name for name in numbered(max(own, key=own.__getitem__)) if name not in taken)
            taken.add(names[part])
    return names


def _standing(part: Part) -> float:
    """Of two columns that could both be called `title`, the one that is wanted more is."""
    return 1 + part.wanted if isinstance(part, Column) else 1 + HALF


def _name_after_caption(link: Column, caption: str, is_lead: bool, names: dict[Part, str]) -> None:
    taken = set(names.values())
    is_title = is_lead or caption in ("title", "name")
    if names[link] == "url" and (is_title or not {"title", "name"} & taken):
        return
    if names[link] not in fact_kinds() or names[link] == "url":
        choices = ("url", f"{caption}_url") if is_title else (f"{caption}_url",)
        names[link] = next((name for name in choices if name not in taken), names[link])
