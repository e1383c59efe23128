"""Which records of a run are compared, and what identifies each. Output files have no schema, so samples must tell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from unweave.core.errors import InputError
from unweave.core.result import Result
from unweave.core.schema import FieldPath, Record, values_at
from unweave.upkeep.diff.noise import Noise, Parameter, parameters_of

# A large crawl meets a few items twice, changed in between. Past this share of its records, the key is no key.
MOST_CLASHES = 0.1
SOURCE, TEMPLATE = "source", "template"

# A key that is chosen unasked may be missing from this share of the records.
_MOST_WITHOUT_KEY = 0.1
# A page with more fields than its records have is compared whole, unless a list has this many times its values.
_WEIGHT_OF_ONE_THING = 5
_IDENTIFIER = re.compile(r"(?:^|_)(?:id|sku|isbn\d*|gtin\d*|ean|upc|asin|mpn|doi|key|code|ref)$", re.IGNORECASE)
_LINK = re.compile(r"https?://|/")
_AMOUNT = re.compile(r"\W*\d+[.,]\d+\W*|[^\w#]+\d+|\d+\W+|\d{1,3}")

type Level = tuple[str | None, FieldPath]
"""A template, and the path of some of its records, which is empty for the page itself."""


def key_text(value: Any) -> str:
    """What identifies a key's value, whether a format has kept it as a number or as text."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


class Sample:
    """The first records of a run, by their level."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.levels: defaultdict[Level, list[Record]] = defaultdict(list)
        for result in results:
            if result.data is not None:
                self._add(result, (), result.data)

    def _add(self, result: Result, path: FieldPath, record: Record) -> None:
        self.levels[result.template, path].append({SOURCE: result.source} | record if not path else record)
        for name, value in record.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    self._add(result, (*path, name), item)

    def names(self, level: Level) -> list[str]:
        """The fields of a level that hold single values."""
        single: dict[str, bool] = {}
        for record in self.levels.get(level, ()):
            for name, value in record.items():
                single[name] = single.get(name, True) and not isinstance(value, list | dict)
        return [name for name in single if single[name]]

    def weight(self, level: Level) -> int:
        """How much speaks for comparing the records of a level: their values, with those of any list in them.

        A page holds all its lists, so only its own values count, and for more if it seems to be about one thing.
        """
        template, path = level
        sizes = {
            inner: sum(map(len, records))
            for (name, inner), records in self.levels.items()
            if name == template and inner[: len(path)] == path
        }
        if path or not sizes:
            return sum(sizes.values())
        own = len(self.names(level)) - 1
        is_about_one_thing = all(own > len(self.names((template, inner))) for inner in sizes if inner)
        return sizes[()] * _WEIGHT_OF_ONE_THING if is_about_one_thing else sizes[()]

    def column(self, level: Level, name: str) -> list[Any]:
        """A field's values in every template that has it at this path, since two runs may name a template apart."""
        alike = (records for (_, path), records in self.levels.items() if path == level[1])
        return [record[name] for records in alike for record in records if name in record]

    def paths(self) -> list[str]:
        """All fields, each with the lists around it."""
        names = ((path, name) for (_, path), records in self.levels.items() for one in records for name in one)
        return [".".join((*path, name)) for path, name in dict.fromkeys(names)]


@dataclass
class Key:
    """The `names` of the fields that identify a record, each with as much of its path as the user gave."""

    names: Sequence[str]
    noise: Noise
    has_whole_paths: bool = False

    def __post_init__(self) -> None:
        self._fields = [name.rpartition(".")[2] for name in self.names]
        self._paths: dict[str | None, FieldPath] = {}
        self.missing = 0
        """How many records had no value in the key."""

    def find_in(self, sample: Sample) -> bool:
        """Note where the key's records stand in each template of `sample`, and say whether any has them."""
        levels = [level for level in sample.levels if all(_has(sample, level, name) for name in self.names)]
        if self.has_whole_paths:
            levels = [level for level in levels if ".".join((*level[1], self._fields[0])) == self.names[0]]
        # A page may have a title, and so may each of its records.
        levels.sort(key=lambda level: (_is_unique(sample, level, self._fields), sample.weight(level)))
        self._paths |= dict(levels)
        return bool(levels)

    def records(self, result: Result) -> list[tuple[str, Any, Record]]:
        """The records of `result` that have the key, as a Listing holds them."""
        if result.data is None or not (result.template in self._paths or self.find_in(Sample([result]))):
            return []
        path = self._paths[result.template]
        found = []
        for record in values_at([result.data], path) if path else (result.data,):
            values = [record[name] if name in record else _of_page(result, name) for name in self._fields]
            if None in values:
                self.missing += 1
            elif len(values) == 1:
                found.append((self.text(values[0], self._fields[0]), values[0], record))
            else:
                found.append(("\0".join(map(self.text, values, self._fields, strict=True)), values, record))
        return found

    def text(self, value: Any, name: str) -> str:
        if not isinstance(value, str):
            return key_text(value)
        return self.noise.steady_link(value, name) if "=" in value else value

    def fields_in(self, sample: Sample) -> set[str]:
        """The fields of the records that have this key."""
        levels = [level for level in self._paths.items() if level in sample.levels]
        return {name for level in levels for record in sample.levels[level] for name in record}

    def fields_around(self, sample: Sample) -> list[str]:
        """The fields of the pages, and of any records, that hold this key's records."""
        steps = ((template, path, depth) for template, path in self._paths.items() for depth in range(len(path)))
        names = (
            ".".join((*path[:depth], name))
            for template, path, depth in steps
            for record in sample.levels.get((template, path[:depth]), ())[:1]
            for name in record
            if name not in (SOURCE, path[depth])
        )
        return list(dict.fromkeys(names))

    def learn_noise(self, old: Sample, new: Sample) -> None:
        """Records cannot be paired before their keys are steady, so a key's parameters are judged apart."""
        for level in self._paths.items():
            for name in self._fields:
                self.noise.parameters |= _changing_parameters(name, old.column(level, name), new.column(level, name))


def locate(key: Key, old: Sample, new: Sample) -> Key:
    """`key`, once it knows where its records stand. Raises InputError if a run that has data lacks it."""
    for sample in (old, new):
        if sample.levels and not key.find_in(sample):
            paths = (".".join((*level[1], name)) for level in sample.levels for name in sample.names(level))
            raise InputError(
                f"No record of the {'old' if sample is old else 'new'} run has {' and '.join(map(repr, key.names))}. "
                f"Choose a key from: {', '.join(dict.fromkeys(paths))}."
            )
    key.learn_noise(old, new)
    return key


def likely_keys(old: Sample, new: Sample) -> Iterator[str]:
    """The fields that are unique in both samples, the likeliest key first."""
    for level in sorted(new.levels or old.levels, key=lambda level: -new.weight(level) - old.weight(level)):
        ranks = {}
        for name in new.names(level) or old.names(level):
            before, after = old.column(level, name), new.column(level, name)
            if (old.levels and not before) or (new.levels and not after):
                continue
            key = Key([name], Noise(parameters=_changing_parameters(name, before, after)))
            texts = [[key.text(value, name) for value in column if value is not None] for column in (before, after)]
            if _is_key(texts[0], len(before)) and _is_key(texts[1], len(after)):
                ranks[name] = _rank(name, *texts)
        yield from (".".join((*level[1], name)) for name in sorted(ranks, key=ranks.__getitem__, reverse=True))


def _of_page(result: Result, name: str) -> str | None:
    return result.source if name == SOURCE else result.template if name == TEMPLATE else None


def _is_key(values: Sequence[str], records: int) -> bool:
    return len(set(values)) == len(values) >= (1 - _MOST_WITHOUT_KEY) * records


def _rank(name: str, old: Sequence[str], new: Sequence[str]) -> tuple[Any, ...]:
    """A price or a rank may be unique too. A key is what stays, is no amount, and is called or written like one."""
    values = [*old, *new]
    shared = len(set(old) & set(new))
    is_identifier = _IDENTIFIER.search(name) is not None
    is_amount = not is_identifier and all(map(_AMOUNT.fullmatch, values))
    return shared > 0, not is_amount, is_identifier, shared, name != SOURCE, all(map(_LINK.match, values))


def _has(sample: Sample, level: Level, given: str) -> bool:
    template, path = level
    name = given.rpartition(".")[2]
    if given == TEMPLATE or (given == SOURCE and not path):
        return True
    return f".{'.'.join((template or '', *path, name))}".endswith(f".{given}") and name in sample.names(level)


def _is_unique(sample: Sample, level: Level, names: Sequence[str]) -> bool:
    keys = [tuple(record.get(name) for name in names) for record in sample.levels[level]]
    return len(set(keys)) >= (1 - MOST_CLASHES) * len(keys)


def _changing_parameters(name: str, old: Sequence[Any], new: Sequence[Any]) -> set[Parameter]:
    """The parameters of links that have no value in both runs, if the links are as distinct without them."""
    links = [[value for value in column if isinstance(value, str)] for column in (old, new)]
    values: list[defaultdict[str, set[str]]] = [defaultdict(set), defaultdict(set)]
    for column, seen in zip(links, values, strict=True):
        for link in column:
            for parameter, value in parameters_of(link).items():
                seen[parameter].add(value)
    noise = Noise(
        parameters={(name, one) for one in values[0].keys() & values[1] if not values[0][one] & values[1][one]}
    )
    steady = [{noise.steady_link(link, name) for link in column} for column in links]
    are_distinct = all(
        len(bare) >= (1 - MOST_CLASHES) * len(set(column)) for bare, column in zip(steady, links, strict=True)
    )
    return noise.parameters if are_distinct and len(steady[0] & steady[1]) > 1 else set()
