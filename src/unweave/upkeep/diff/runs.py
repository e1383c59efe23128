"""`unweave.diff`: two outputs in, their differences out."""

import sqlite3
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from unweave.core.errors import InputError, UnweaveError
from unweave.core.result import Result
from unweave.core.wording import counted, shorten
from unweave.upkeep.diff.comparison import Comparison, Difference, Listing
from unweave.upkeep.diff.keys import MOST_CLASHES, TEMPLATE, Key, Sample, likely_keys, locate
from unweave.upkeep.diff.noise import Noise, Tolerance, names_field
from unweave.upkeep.diff.reading import read_output

type Run = str | PathLike[str] | Iterable[Result]

# Enough to find the fields, and nearly always to see which of them repeat.
_SAMPLED_BYTES = 1_000_000
_NAMES_LENGTH = 200


class Diff:
    """The differences between two runs, which can be gone through any number of times. They are kept on disk."""

    def __init__(self, key: Sequence[str], differences: Iterable[Difference]) -> None:
        self.key = tuple(key)
        """The fields by which records were paired."""
        self.counts: Counter[str] = Counter()
        """How many lines there are of each kind of change."""
        self.notes: list[str] = []
        """Sentences on what was not compared, and why."""
        self.clashes = 0
        """How many records were not compared, since an earlier one of their run had their key."""
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for difference in differences:
            self.counts[difference.change] += 1
            self._file.write(msgspec.json.encode(difference) + b"\n")

    def __len__(self) -> int:
        return self.counts.total()

    def __iter__(self) -> Iterator[Difference]:
        decode, position = msgspec.json.Decoder(Difference).decode, 0
        while self._file.seek(position) == position and (line := self._file.readline()):
            position += len(line)
            yield decode(line)

    def __repr__(self) -> str:
        return f"<Diff by {', '.join(self.key)}: {counted(len(self), 'difference')}>"


def diff(
    old: Run,
    new: Run,
    *,
    key: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] = (),
    tolerance: float | str | None = None,
    complete: bool = False,
) -> Diff:
    """The records that were added, changed and removed between two runs, each an output file or results.

    `key` is the field, or the fields, that identify a record, and by default one that is unique in both runs. `ignore`
    names fields to leave out, and `tolerance` is how far a number may move, such as 0.05 or "2%". A record whose page
    the new run lacks is removed only if that run is `complete`. Raises InputError.
    """
    runs = _repeatable(old), _repeatable(new)
    samples = _sample(runs[0]()), _sample(runs[1]())
    ignored = _as_names(ignore)
    _check_ignored(ignored, samples)
    allowed = None if tolerance is None else Tolerance.parse(tolerance)

    def compare(names: Sequence[str], may_clash: bool) -> Diff | str:
        """The diff by these fields, or else why they are no key."""
        found = locate(Key(names, Noise(ignored, allowed), has_whole_paths=not key), *samples)
        listings = [_listings(run(), found) for run in runs]
        with closing(Comparison(listings[0], listings[1], found.noise, complete)) as comparison:
            most = MOST_CLASHES if may_clash else 0
            if any(count > most * comparison.records[side] for side, count in comparison.clashes.items()):
                return _clash_text(comparison, names)
            result = Diff(names, comparison.differences())
        result.clashes = comparison.clashes.total()
        result.notes += _notes(comparison, found, samples)
        return result

    try:
        return _by_given_key(compare, _as_names(key), samples) if key else _by_any_key(compare, samples)
    except (sqlite3.Error, OSError) as error:
        raise UnweaveError(f"Cannot keep the runs on disk: {error}. TMPDIR can name another folder.") from error


type _Compare = Callable[[Sequence[str], bool], Diff | str]


def _by_given_key(compare: _Compare, names: Sequence[str], samples: Sequence[Sample]) -> Diff:
    templates = [{template for template, _ in sample.levels} for sample in samples]
    # Two shops may sell the same book, and each has its own price.
    has_sites = TEMPLATE not in names and len(templates[0] & templates[1]) > 1
    result = compare(names, not has_sites)
    if isinstance(result, str) and has_sites:
        result = compare([TEMPLATE, *names], True)
        if isinstance(result, Diff):
            result.notes.insert(0, f"Compared by template and {', '.join(names)}, as the key alone repeats.")
    if isinstance(result, str):
        raise InputError(f"{result} Choose a key that is unique, or several fields that are so together.")
    return result


def _by_any_key(compare: _Compare, samples: Sequence[Sample]) -> Diff:
    if not any(sample.levels for sample in samples):
        raise InputError("Neither run has any data.")
    for name in dict.fromkeys(likely_keys(*samples)):
        if isinstance(result := compare([name], False), Diff):
            result.notes.insert(0, f"Compared by {name}, which is unique in both runs. --key names another key.")
            return result
    raise InputError("No field is unique in both runs. Name the fields that together identify a record with --key.")


def _repeatable(run: Run) -> Callable[[], Iterable[Result]]:
    if isinstance(run, str | PathLike):
        return lambda: read_output(Path(run))
    results = list(run) if isinstance(run, Iterator) else run
    return lambda: results


def _sample(results: Iterable[Result]) -> Sample:
    first, size = [], 0
    for result in results:
        if not isinstance(result, Result):
            raise InputError(f"Expected the path of an output, or results, but got {type(result).__name__}.")
        if result.data is not None:
            first.append(result)
            if (size := size + len(msgspec.json.encode(result))) > _SAMPLED_BYTES:
                break
    return Sample(first)


def _as_names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _check_ignored(ignored: Sequence[str], samples: Sequence[Sample]) -> None:
    paths = dict.fromkeys(path for sample in samples for path in sample.paths())
    for name in ignored:
        if paths and not any(names_field(name, path) for path in paths):
            raise InputError(f"No field is called {name!r}. Ignore one of: {', '.join(paths)}.")


def _listings(results: Iterable[Result], key: Key) -> Iterator[Listing]:
    return (Listing(result.source, key.records(result), result.problems) for result in results)


def _clash_text(comparison: Comparison, names: Sequence[str]) -> str:
    assert comparison.first_clash
    side, key, sources = comparison.first_clash
    where = f" in {' and '.join(dict.fromkeys(filter(None, sources)))}" if any(sources) else ""
    count = counted(comparison.clashes[side], "record")
    return f"The {side} run has {count} with the {' and '.join(names)} of a different one, such as {key!r}{where}."


def _notes(comparison: Comparison, key: Key, samples: Sequence[Sample]) -> Iterator[str]:
    if comparison.clashes:
        yield f"{_clash_text(comparison, key.names)} Only the first of each key was compared."
    if key.missing:
        yield f"Left out {counted(key.missing, 'record')} with no {' and '.join(key.names)}."
    if comparison.unseen:
        yield (
            f"Not counted as removed: {counted(comparison.unseen, 'record')} whose page failed or was not fetched. "
            "If the new run is the whole site, give --complete."
        )
    if parameters := sorted(f"{parameter} in {name}" for name, parameter in key.noise.parameters):
        yield f"Ignored parameters that change on every fetch: {', '.join(parameters)}."
    if around := key.fields_around(samples[1]):
        yield f"Not compared, as they stand outside the key's records: {shorten(', '.join(around), _NAMES_LENGTH)}."
    old, new = (key.fields_in(sample) for sample in samples)
    if old and new and (unshared := sorted(old ^ new)):
        yield f"Not compared, as only one run has them: {', '.join(unshared)}."
