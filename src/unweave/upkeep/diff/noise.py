"""Which differences between two values are changes, and which are only noise."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from unweave.core.errors import InputError
from unweave.core.links import VISIT_PARAMETERS
from unweave.core.schema import Record
from unweave.core.values import ANY_FORMAT, read_number
from unweave.upkeep.diff.times import differ_only_in_times

_LINK = re.compile(r"[^\s?;]*+[?;][^\s=]*+=\S*+")
_PARAMETER = re.compile(r"[?&;]([^=?&;#]+)=([^?&;#]*)")
# These never say what a link leads to, so one link is enough to tell.
_TRACKING = re.compile(
    rf"{VISIT_PARAMETERS}|(?:g|fb|ms)clk?id|csrf\w*|x-(?:amz|goog)-[\w-]+|signature|expires|_",
    re.IGNORECASE,
)
# Fewer links than this may all have changed by chance.
_LEAST_LINKS = 3
_ONE_NUMBER = re.compile(r"(\D*?)([-+−]?\d(?:[\d.,' \xa0\u202f]*\d)?)(\D*)")
# A record of a thread has all three, and the first two shift whenever a comment is added above it.
_THREAD_POSITIONS, _THREAD_DEPTH = frozenset({"position", "parent"}), "depth"

type Parameter = tuple[str, str]
"""The name of a field that holds links, and that of a parameter of these."""


class Tolerance(NamedTuple):
    amount: Decimal
    is_share: bool

    @classmethod
    def parse(cls, given: float | str) -> Tolerance:
        text = str(given).strip()
        try:
            amount = Decimal(text.removesuffix("%"))
            if amount >= 0:
                return cls(amount / 100, True) if text.endswith("%") else cls(amount, False)
        except InvalidOperation:
            pass
        raise InputError(f"Expected a tolerance such as 0.05 or 2%, but got {text!r}.")

    def allows(self, old: float, new: float) -> bool:
        before, after = Decimal(str(old)), Decimal(str(new))
        return abs(after - before) <= (self.amount * abs(before) if self.is_share else self.amount)


@dataclass
class Noise:
    """`ignored` fields are named by their path or its end. `parameters` change on every fetch."""

    ignored: Collection[str] = ()
    tolerance: Tolerance | None = None
    parameters: set[Parameter] = field(default_factory=set)

    def changes(self, old: Record, new: Record, path: str = "") -> Iterator[tuple[str, Any, Any]]:
        """Each changed field that both records have, with its two values. A list is one value."""
        for name, after in new.items():
            before = old.get(name, after)
            if before == after or self._is_left_out(path, name, new):
                continue
            if isinstance(before, dict) or isinstance(after, dict):
                yield from self.changes(_as_record(before, after), _as_record(after, before), f"{path}{name}.")
            elif not self._are_alike(before, after, f"{path}{name}"):
                yield f"{path}{name}", before, after

    def steady_link(self, link: str, name: str) -> str:
        """A value of the field `name`, without the parameters that change on every fetch."""
        kept = [
            f"{parameter}={value}"
            for parameter, value in parameters_of(link).items()
            if (name, parameter) not in self.parameters and not _TRACKING.fullmatch(parameter)
        ]
        bare = _PARAMETER.sub("", link) if _LINK.fullmatch(link) else link
        return f"{bare}?{'&'.join(kept)}" if kept else bare

    def learn(self, pairs: Iterable[tuple[Record, Record]]) -> None:
        """Take for noise each parameter that differs in all of these records, each as it was and as it is."""
        seen: Counter[Parameter] = Counter()
        stayed: set[Parameter] = set()
        for old, new in pairs:
            for name, before, after in _paired_texts("", old, new):
                if (earlier := parameters_of(before)) and _PARAMETER.sub("", before) == _PARAMETER.sub("", after):
                    for parameter, value in parameters_of(after).items():
                        if parameter in earlier:
                            seen[name, parameter] += 1
                        if earlier.get(parameter) == value:
                            stayed.add((name, parameter))
        self.parameters |= {found for found, count in seen.items() if count >= _LEAST_LINKS} - stayed

    def _is_left_out(self, path: str, name: str, record: Record) -> bool:
        if name in _THREAD_POSITIONS and _THREAD_DEPTH in record and record.keys() >= _THREAD_POSITIONS:
            return True
        return any(names_field(ignored, f"{path}{name}") for ignored in self.ignored)

    def _are_alike(self, old: Any, new: Any, path: str) -> bool:
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and all(self._are_alike(*pair, path) for pair in zip(old, new, strict=True))
        if isinstance(old, dict) and isinstance(new, dict):
            return not any(self.changes(old, new, f"{path}."))
        # A flat table has one way to write nothing, and only text.
        if old in (None, "", []) or new in (None, "", []):
            return old in (None, "", []) and new in (None, "", [])
        before, after, name = str(old), str(new), path.rpartition(".")[2]
        if old == new or before == after:
            return True
        if _LINK.fullmatch(before) or _LINK.fullmatch(after):
            return self.steady_link(before, name) == self.steady_link(after, name)
        if self.tolerance and _are_close(before, after, self.tolerance):
            return True
        return differ_only_in_times(before, after)


def names_field(given: str, path: str) -> bool:
    """Whether `given` is the dotted `path` inside a record, an end of it, or that path with the lists around it."""
    return f".{path}".endswith(f".{given}") or given.endswith(f".{path}")


def parameters_of(text: str) -> dict[str, str]:
    """The parameters of a link, and none for any other text."""
    if not _LINK.fullmatch(text):
        return {}
    found: dict[str, str] = {}
    for name, value in _PARAMETER.findall(text):
        found[name] = f"{found[name]},{value}" if name in found else value
    return found


def _as_record(value: Any, other: Any) -> Record:
    return value if isinstance(value, dict) else dict.fromkeys(other, value)


def _paired_texts(name: str, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    if isinstance(old, str) and isinstance(new, str):
        yield name, old, new
    elif isinstance(old, dict) and isinstance(new, dict):
        for inner in old.keys() & new.keys():
            yield from _paired_texts(inner, old[inner], new[inner])
    elif isinstance(old, list) and isinstance(new, list):
        for before, after in zip(old, new, strict=False):
            yield from _paired_texts(name, before, after)


def _are_close(old: str, new: str, tolerance: Tolerance) -> bool:
    """Whether both are one number amid the same words, and close under each decimal mark that reads both."""
    before, after = _ONE_NUMBER.fullmatch(old), _ONE_NUMBER.fullmatch(new)
    if not before or not after or (before[1], before[3]) != (after[1], after[3]):
        return False
    readings = read_number(before[2]), read_number(after[2])
    by_mark = [[found.get(mark, found.get(ANY_FORMAT)) for found in readings] for mark in ".,"]
    verdicts = [tolerance.allows(one, other) for one, other in by_mark if one is not None and other is not None]
    return bool(verdicts) and all(verdicts)
