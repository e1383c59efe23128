"""What selection tells its user: what it left out, what it took for each name, and why."""

from collections.abc import Collection, Mapping, Sequence

from unweave.auto.parameters import DECIDING_FEATURES, HALF, LISTS_NAMED
from unweave.auto.select.asked import Match
from unweave.auto.select.choosing import merit
from unweave.auto.select.fields import Names, path_of
from unweave.auto.select.model import Model
from unweave.auto.select.scoring import main_of
from unweave.auto.select.tables import Column, Table
from unweave.core.method import Candidate
from unweave.core.text import collapse
from unweave.core.wording import counted, shorten


def listed(pages: Table, kept: Collection[Column], names: Names) -> list[Candidate]:
    return [Candidate(path_of(each, names), each in kept, each.score, _sample(each)) for each in _ranked(pages, kept)]


def of_left_out(pages: Table, kept: Collection[Column], names: Names) -> list[str]:
    count = len(pages.all_columns()) - len(kept)
    if not count:
        return []
    lists = [inner for inner in pages.lists if not any(column in kept for column in inner.all_columns())]
    lists.sort(key=lambda inner: -inner.features["list_share"])
    lines = [
        f"Left out {counted(count, 'field')}. --explain shows why, --keep NAME brings one back, and --all keeps all."
    ]
    for inner in lists[:LISTS_NAMED]:
        best = min(inner.all_columns(), key=lambda column: (not column.features["is_text"], column.rank))
        size = counted(round(len(inner.pages) / len(set(inner.pages))), "record")
        lines.append(f"  The list {names[inner]!r} has about {size} a page, such as {_sample(best)!r}.")
    if len(lists) > LISTS_NAMED:
        lines.append(f"  And {counted(len(lists) - LISTS_NAMED, 'smaller list')}.")
    return lines


def of_matches(asked: Sequence[str], matches: Mapping[str, Match], names: Names) -> list[str]:
    def line(name: str) -> str:
        if name not in matches:
            return f"  {name} stays empty: these pages do not seem to state it."
        column, likelihood = matches[name]
        doubt = f" This is doubtful; --example {name}=VALUE settles it." if likelihood < HALF else ""
        return f"  {name} is the column {'.'.join(path_of(column, names))}, such as {_sample(column)!r}.{doubt}"

    return [*map(line, asked)]


def explanation(pages: Table, kept: Collection[Column], names: Names, model: Model) -> list[str]:
    main = main_of(pages)
    subject = (
        f"The pages are about the list {names[main]!r} ({main.main:.2f})." if main else "Each page is about one thing."
    )
    lines = [f"{subject} The candidates, each with its score and the features that decided:"]
    for column in _ranked(pages, kept):
        verdict = "kept" if column in kept else "left out"
        lines.append(f"  {verdict:8}  {column.score:.2f}  {'.'.join(path_of(column, names))}  {_sample(column)!r}")
        lines.append(f"{'':18}{_deciding(column, model)}")
    return lines


def _ranked(pages: Table, kept: Collection[Column]) -> list[Column]:
    return sorted(pages.all_columns(), key=lambda column: (column not in kept, -merit(column), column.rank))


def _deciding(column: Column, model: Model) -> str:
    """The features that moved its score most, with + for those that spoke for keeping it."""
    features = column.features | model.words(column.words) | column.standing
    moved = model.worth.contributions(features)
    if column.standing:
        moved.update(model.keep.contributions(features))
    deciding = sorted(moved.keys() - {"worth", "wanted"}, key=lambda name: (-abs(moved[name]), name))[
        :DECIDING_FEATURES
    ]
    return ", ".join(f"{'+' if moved[name] > 0 else '-'}{name}={features.get(name, 0):.2g}" for name in deciding)


def _sample(column: Column) -> str:
    return shorten(collapse(column.some_values[0]))
