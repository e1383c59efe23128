"""The sites of a corpus, and a plain measure of extracted data against their gold values.

A corpus is a folder of sets, each a folder of sites. A site has `pages/` and `gold.jsonl`, with a line a page:
`page` (its file name), `fields` (values of the page) and `records` (its main list).
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import unweave
from unweave.core.schema import FieldPath, Record

MOST_SAMPLES = 30

type Column = Counter[tuple[int, str]]


@dataclass
class Site:
    name: str
    pages: list[unweave.Page]
    gold: list[Record]
    """For each page, the data that it should give."""

    @property
    def cut(self) -> int:
        """Pages before this one are for learning, and the rest are unseen."""
        return min(MOST_SAMPLES, max(2, (len(self.pages) + 1) // 2))


def read_site(folder: Path) -> Site:
    lines = [json.loads(line) for line in (folder / "gold.jsonl").read_text("utf-8").splitlines()]
    pages = [unweave.Page((folder / "pages" / line["page"]).read_bytes(), source=line["page"]) for line in lines]
    gold = [{**line.get("fields", {}), "records": line.get("records", [])} for line in lines]
    return Site(f"{folder.parent.name}/{folder.name}", pages, gold)


def site_folders(corpus: str | Path, prefixes: Sequence[str] = ()) -> list[Path]:
    folders = sorted(gold.parent for gold in Path(corpus).glob("*/*/gold.jsonl"))
    return [each for each in folders if f"{each.parent.name}/{each.name}".startswith(tuple(prefixes) or "")]


def columns(pages_data: Iterable[object]) -> defaultdict[FieldPath, Column]:
    """For each path of keys, a count of (page, value). Case, spacing and punctuation are dropped."""
    found: defaultdict[FieldPath, Column] = defaultdict(Counter)

    def visit(value: object, path: FieldPath, page: int) -> None:
        if isinstance(value, dict):
            for key, inner in value.items():
                visit(inner, (*path, key), page)
        elif isinstance(value, list):
            for inner in value:
                visit(inner, path, page)
        elif value is not None and (plain := re.sub(r"\W", "", str(value)).casefold()):
            found[path][page, plain] += 1

    for page, data in enumerate(pages_data):
        visit(data, (), page)
    return found


def f1(wanted: Column, got: Column) -> float:
    return 2 * (wanted & got).total() / ((wanted.total() + got.total()) or 1)


def best_columns(gold: Iterable[Record], pages_data: Iterable[object]) -> dict[FieldPath, tuple[float, FieldPath]]:
    """For each gold attribute, the F1 and the path of the column that fits it best."""
    got = columns(pages_data)
    return {
        attribute: max(((f1(wanted, values), path) for path, values in got.items()), default=(0.0, ()))
        for attribute, wanted in columns(gold).items()
    }
