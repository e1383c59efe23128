"""Compare extracted data with a site's gold values. docs/quality.md explains the measure."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any
from urllib.parse import urljoin

Column = tuple[str, ...]  # keys from the top of a page's data down to a value; LIST marks a list
Row = dict[Any, list[str]]
LIST = "[]"
WORD = re.compile(r"\d+|[^\W\d_]+")
URL = re.compile(r"(https?:|\.{0,2}/)\S*|\S+\.(s?html?|php|cgi|pl|aspx?|jpe?g|png|gif)(\?\S*)?", re.I)


@dataclass
class Page:
    name: str
    base: str
    gold: dict[str, Any]
    data: Any = None


@dataclass
class Tally:
    """Right, extracted and wanted values of one gold attribute, and the column they came from."""

    column: Column = ()
    right: float = 0
    got: float = 0
    wanted: float = 0
    misses: list[tuple[str, list[str], list[str]]] = field(default_factory=list)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.got + self.wanted) if self.right else 0.0


def listed(value: Any) -> list[str]:
    return [str(v) for v in (value if isinstance(value, list) else [value]) if v is not None]


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def usual_start(values: list[list[str]]) -> list[str]:
    """The words that begin all values, then any further words, not numbers, that begin nine in ten."""
    start = list(commonprefix(values))
    while following := Counter(v[len(start)] for v in values if len(v) > len(start) and v[: len(start)] == start):
        word, count = following.most_common(1)[0]
        if word.isdigit() or count < 0.9 * len(values):
            break
        start.append(word)
    return [] if "".join(start).isdigit() else start


class Key:
    """Reduces values of one attribute to what is compared.

    Case, spacing and punctuation are dropped, and so are words that begin or end the gold
    values ("107 minutes" equals "107"). Links are compared after resolving them. Where the gold
    is `whole_nodes`, a fair part of a node counts as that node. Where it is `any_of`, it lists
    several mentions of one fact, and one is enough.
    """

    def __init__(self, gold: list[str], whole_nodes: bool = False, any_of: bool = False) -> None:
        self.whole_nodes, self.any_of = whole_nodes, any_of
        self.is_url = sum(bool(URL.fullmatch(v)) for v in gold) > 0.8 * len(gold)
        distinct = [list(w) for w in {tuple(words(v)) for v in gold} if w]
        varied = len(distinct) > 1 and not self.is_url
        self.prefix = usual_start(distinct) if varied else []
        self.suffix = usual_start([w[::-1] for w in distinct])[::-1] if varied else []

    def __call__(self, values: list[str], base: str, gold: Collection[str] = ()) -> list[str]:
        """The keys of `values`. Pieces of a key in `gold`, or `gold` joined up, count as `gold`."""
        keys = [key for value in values if (key := self.reduce(value, base))]
        text = "".join(keys)
        if gold and text == "".join(gold) and len(keys) <= max(len(gold), len(text) // 20):
            return list(gold)
        if self.whole_nodes:
            return [k if k in gold else next((g for g in gold if k in g and 4 * len(k) >= len(g)), k) for k in keys]
        return keys

    def reduce(self, value: str, base: str) -> str:
        if self.is_url and base:
            with suppress(ValueError):
                value = urljoin(base, value)
        parts = words(value)
        if self.prefix and parts[: len(self.prefix)] == self.prefix:
            parts = parts[len(self.prefix) :] or parts
        if self.suffix and parts[-len(self.suffix) :] == self.suffix:
            parts = parts[: -len(self.suffix)] or parts
        return "".join(parts)


def leaves(data: Any, column: Column = ()) -> Iterator[tuple[Column, str]]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from leaves(value, (*column, name))
    elif isinstance(data, list):
        for item in data:
            yield from leaves(item, (*column, LIST))
    elif data is not None:
        yield column, str(data)


def columns(data: Any, column: Column = ()) -> Row:
    found: Row = defaultdict(list)
    for path, value in leaves(data, column):
        found[path].append(value)
    return found


def rows(data: Any, table: Column, at: Column = ()) -> Iterator[Row]:
    """One row per item of the list at `table`, with the values of the records that enclose it."""
    if at == table:
        yield columns(data, at)
    elif table[len(at)] == LIST:
        for item in data if isinstance(data, list) else ():
            yield from rows(item, table, (*at, LIST))
    elif isinstance(data, dict):
        step = table[len(at)]
        outer = columns({k: v for k, v in data.items() if k != step}, at)
        for row in rows(data.get(step), table, (*at, step)):
            yield outer | row


def gold_values(gold: dict[str, Any]) -> dict[tuple[str, str], list[str]]:
    """Every gold value of a page, by ("field" or "record", attribute)."""
    found = {("field", name): listed(value) for name, value in gold.get("fields", {}).items()}
    for record in gold.get("records", ()):
        for name, value in record.items():
            found.setdefault(("record", name), []).extend(listed(value))
    return found


def tally_field(pages: list[Page], flat: list[Row], attribute: tuple[str, str], key: Key, column: Column) -> Tally:
    """Each page counts once, with partial credit where an attribute has several values."""
    tally = Tally(column)
    for page, found in zip(pages, flat, strict=True):
        gold = gold_values(page.gold).get(attribute, [])
        values = found.get(column, [])
        gold_keys = key(gold, page.base)
        wanted, got = set(gold_keys), set(key(values, page.base, gold_keys))
        if key.any_of and wanted & got:
            wanted &= got
        tally.wanted += bool(wanted)
        tally.got += bool(got)
        if wanted != got:
            tally.misses.append((page.name, gold, values))
        if wanted & got:
            tally.right += 2 * len(wanted & got) / (len(wanted) + len(got))
    return tally


def best_columns(pages: list[Page], flat: list[Row], attribute: tuple[str, str], key: Key) -> list[Column]:
    """The five columns whose values overlap most with an attribute's."""
    right: Counter[Column] = Counter()
    got: Counter[Column] = Counter()
    wanted = 0
    for page, found in zip(pages, flat, strict=True):
        gold_keys = key(gold_values(page.gold).get(attribute, []), page.base)
        gold = set(gold_keys)
        wanted += len(gold)
        for column, values in found.items():
            keys = set(key(values, page.base, gold_keys))
            got[column] += len(keys)
            right[column] += len(keys & gold)
    return sorted(+right, key=lambda column: -right[column] / (got[column] + wanted))[:5]


def pair_rows(wanted: list[Row], got: list[Row]) -> Iterator[tuple[int | None, int | None]]:
    """Pair gold records with rows, those that share most values first."""
    holders = defaultdict(list)
    for index, row in enumerate(got):
        for name, values in row.items():
            for value in values:
                holders[name, value].append(index)
    pairs = []
    for position, record in enumerate(wanted):
        cells = [(name, value) for name, values in record.items() for value in values]
        rarest = sorted((holders[cell] for cell in cells if holders[cell]), key=len)[:2]
        for i in {i for group in rarest for i in group[:200]}:
            pairs.append((-sum(v in got[i].get(n, ()) for n, v in cells), abs(i - position), position, i))
    free, unused = set(range(len(wanted))), set(range(len(got)))
    for *_, position, i in sorted(pairs):
        if position in free and i in unused:
            free.remove(position)
            unused.remove(i)
            yield position, i
    yield from ((position, None) for position in sorted(free))
    yield from ((None, index) for index in sorted(unused))


def tally_table(pages: list[Page], table: Column, choice: dict[str, Column], keys: dict[str, Key]) -> dict[str, Tally]:
    """A value is right only inside the row that is paired with its gold record."""
    tallies = {name: Tally(choice.get(name, ())) for name in keys}
    for page in pages:
        wanted = [{n: listed(r.get(n)) for n in keys} for r in page.gold.get("records", ())]
        got = [{n: row.get(choice.get(n), []) for n in keys} for row in rows(page.data, table)]
        wanted_keys = [{n: keys[n](r[n], page.base) for n in keys} for r in wanted]
        on_page = {n: [key for r in wanted_keys for key in r[n]] for n in keys}
        got_keys = [{n: keys[n](r[n], page.base, on_page[n]) for n in keys} for r in got]
        for w, g in pair_rows(wanted_keys, got_keys):
            stray = w is None and table != () and not any(got_keys[g].values())  # such as an advert's row
            for name, tally in tallies.items():
                a = Counter(() if w is None else wanted_keys[w][name])
                b = Counter(() if g is None else keys[name](got[g][name], page.base, list(a.elements())))
                tally.wanted += a.total()
                tally.got += b.total() or stray
                tally.right += (a & b).total()
                if a != b:
                    tally.misses.append(
                        (page.name, [] if w is None else wanted[w][name], [] if g is None else got[g][name])
                    )
    return tallies


def tally_records(pages: list[Page], options: dict[str, list[Column]], keys: dict[str, Key]) -> dict[str, Tally]:
    """Score the list that fits the gold records best."""
    paths = {column for found in options.values() for column in found}
    tables = {column[: i + 1] for column in paths for i, step in enumerate(column) if step == LIST} | {()}

    def fits(column: Column, table: Column) -> bool:
        shared = len(commonprefix([column, table]))
        return LIST not in column[shared:] or shared == len(table) > 0

    results = []
    for table in sorted(tables):
        choice = {
            name: fit for name, found in options.items() if (fit := next((c for c in found if fits(c, table)), None))
        }
        results.append(tally_table(pages, table, choice, keys))
    return max(results, key=lambda tallies: sum(tally.f1 for tally in tallies.values()))


def compare(pages: list[Page], keys: dict[tuple[str, str], Key], named: bool) -> dict[str, Tally]:
    """Score the attributes in `keys` on `pages`: by their names if `named`, else by their best column."""
    flat = [columns(page.data) for page in pages]
    options = {}
    for (kind, name), key in keys.items():
        if named:
            column = (name,) if kind == "field" else ("records", LIST, name)
            options[kind, name] = [c for c in (column, (*column, LIST)) if any(c in found for found in flat)]
        else:
            options[kind, name] = best_columns(pages, flat, (kind, name), key)
    result = {
        name: max(
            (tally_field(pages, flat, (kind, name), keys[kind, name], c) for c in found or [("",)]), key=lambda t: t.f1
        )
        for (kind, name), found in options.items()
        if kind == "field"
    }
    in_records = {name: found for (kind, name), found in options.items() if kind == "record"}
    if in_records:
        tallies = tally_records(pages, in_records, {name: keys["record", name] for name in in_records})
        result |= {f"records.{name}": tally for name, tally in tallies.items()}
    return {name: tally for name, tally in result.items() if tally.wanted}
