"""The processor time of extraction, with all checks, beside hand-written selectors and beside parsing alone.

python benchmarks/extraction_speed.py CORPUS [SET_OR_SITE...]

The taught wrapper learns from what the selectors give on three pages. All are timed on pages that no wrapper has seen.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from gold import Site, columns, read_site, site_folders
from hand_written import SPIDERS, Spider, with_frostwork, with_parsel, with_selectolax

import unweave
from unweave.core.html import Document

EXAMPLE_PAGES = 3
EXAMPLE_RECORDS = 3
MOST_TIMED_PAGES = 12
ROUNDS = 7
# Below this share of equal values, the contenders would not be doing the same job.
LEAST_AGREEMENT = 0.95
RATIOS = (
    ("taught", "parsel"),
    ("taught", "selectolax"),
    ("taught", "frostwork"),
    ("unlabelled", "parsel"),
    ("unlabelled", "selectolax"),
    ("parse", "selectolax"),
    ("parse", "frostwork"),
)

Contender = Callable[[unweave.Page], Any]


def on_content(extract: Callable[[bytes], Any], page: unweave.Page) -> Any:
    assert isinstance(page.content, bytes)
    return extract(page.content)


def teach(samples: Sequence[unweave.Page], by_hand: Contender) -> unweave.Wrapper:
    def filled(record: dict[str, Any]) -> dict[str, Any]:
        if "records" in record:
            return {"records": [*map(filled, record["records"][:EXAMPLE_RECORDS])]}
        return {name: value for name, value in record.items() if value}

    examples = [{"source": page.source, "data": filled(by_hand(page))} for page in samples[:EXAMPLE_PAGES]]
    return unweave.learn(samples, examples=examples)


def contenders(site: Site, spider: Spider) -> dict[str, Contender]:
    samples, selectolax = site.pages[: site.cut], partial(on_content, with_selectolax(spider))
    taught, unlabelled = teach(samples, selectolax), unweave.learn(samples)
    frostwork = with_frostwork(spider)
    return {
        "parsel": partial(on_content, with_parsel(spider)),
        "selectolax": selectolax,
        **({"frostwork": partial(on_content, frostwork)} if frostwork else {}),
        "parse": lambda page: Document(page).tree,
        "taught": lambda page: taught.result(page).data,
        "unlabelled": lambda page: unlabelled.result(page).data,
    }


def agreement(outputs: Iterable[Sequence[Any]]) -> float:
    """Of all the values that any output has, the share that all have, on the same page and under the same name."""
    first, *others = [columns(output) for output in outputs]
    shared = total = 0
    for path in {path for found in (first, *others) for path in found}:
        least = most = first[path]
        for found in others:
            least, most = least & found[path], most | found[path]
        shared, total = shared + least.total(), total + most.total()
    return shared / total


def best_milliseconds(works: Mapping[str, Contender], pages: Sequence[unweave.Page]) -> dict[str, float]:
    """The time for a page. The contenders take turns, so that a busy machine slows all alike."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(ROUNDS):
        for name, work in works.items():
            start = time.process_time()
            for page in pages:
                work(page)
            best[name] = min(best[name], 1000 * (time.process_time() - start) / len(pages))
    return best


def measure(folder: Path) -> dict[str, float]:
    site = read_site(folder)
    works, pages = contenders(site, SPIDERS[site.name]), site.pages[site.cut :][:MOST_TIMED_PAGES]
    compared = [work for name, work in works.items() if name not in ("parse", "unlabelled")]
    same = agreement([*map(work, pages)] for work in compared)
    return {
        "kB": sum(len(page.content) for page in pages) / len(pages) / 1000,
        "same values": same,
        "unlabelled columns": len(columns(map(works["unlabelled"], pages))),
        **best_milliseconds(works, pages),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    args = parser.parse_args()
    folders = {f"{folder.parent.name}/{folder.name}": folder for folder in site_folders(args.corpus, args.sites)}
    rows = {name: measure(folder) for name, folder in folders.items() if name in SPIDERS}
    if not rows:
        raise SystemExit(f"Expected some of these sites in {args.corpus}: {', '.join(SPIDERS)}.")
    print_ratios(rows)
    print_times(rows)
    if min(row["same values"] for row in rows.values()) < LEAST_AGREEMENT:
        raise SystemExit("On some site the values differ too much for its times to be compared.")


def print_ratios(rows: Mapping[str, Mapping[str, float]]) -> None:
    print("| times as fast | all sites | lists | detail pages | worst | best |\n|---" + "|--:" * 5 + "|")
    for ours, peer in RATIOS:
        lists, details = (
            [
                row[peer] / row[ours]
                for name, row in rows.items()
                if peer in row and bool(SPIDERS[name].records) == is_list
            ]
            for is_list in (True, False)
        )
        if not (both := lists + details):
            continue
        means = (f"{geometric_mean(ratios):.2f}" if ratios else "" for ratios in (both, lists, details))
        print(f"| {ours} against {peer} |", " | ".join(means), f"| {min(both):.2f} | {max(both):.2f} |")


def print_times(rows: Mapping[str, Mapping[str, float]]) -> None:
    keys = [*max(rows.values(), key=len)]
    means = {key: geometric_mean(row[key] for row in rows.values() if key in row) for key in keys}
    print("\n| ms a page |", " | ".join(keys), "|\n|---" + "|--:" * len(keys) + "|")
    for name, row in {**rows, "geometric mean": means}.items():
        digits = {key: 0 if key in ("kB", "unlabelled columns") else 2 for key in keys}
        cells = (f"{row[key]:.{digits[key]}f}" if key in row else "" for key in keys)
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
