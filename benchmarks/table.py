"""Score the whole table that a user gets: its facts, its junk and its names. docs/quality.md explains the measure.

python benchmarks/table.py CORPUS [SET_OR_SITE...] [--mode all|ask] [--samples 3] [--columns]

The last line of the output is JSON, with the figures of each set.
"""

import argparse
import csv
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from gold import site_folders
from measure import LIST, Column, Key, Page, columns, gold_values, words
from score import in_part, read_site, run

Bags = list[list[str]]  # the values on each unseen page
MATCH = 0.5
LONG_TEXT = 300
MOST_SHARED_WORDS = 6
PADDED = 0.94  # so that the column without the extra words is preferred
SAME_WORD = {
    "link": "url",
    "href": "url",
    "img": "image",
    "photo": "image",
    "picture": "image",
    "thumbnail": "image",
    "num": "count",
    "number": "count",
    "total": "count",
}
THREAD_COLUMNS = {"position", "depth", "parent"}
IDLE_WORDS = {"of", "the", "item", "product", "full", "main", "value"}


@dataclass
class Result:
    site: str
    figures: dict[str, float] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    error: str = ""


def name_words(name: str) -> frozenset[str]:
    """A name without what does not change its meaning: word order, plurals and a few synonyms."""
    singular = (w[:-3] + "y" if w.endswith("ies") else w.removesuffix("s") for w in words(name.replace("_", " ")))
    found = {SAME_WORD.get(word, word) for word in singular}
    return frozenset((found - {"url"} if "image" in found else found) - IDLE_WORDS or found)


def is_named(column: Column, accepted: list[str]) -> bool:
    """A field of an inner list may lean on the list's name, as `cast.name` does."""
    *outer, last = [step for step in column if step != LIST]
    readings = [last, *(f"{name} {last}" for name in outer[-1:])]
    readings += outer[-1:] if last in ("name", "title", "text") and column.count(LIST) else []
    return not {name_words(name) for name in readings}.isdisjoint(map(name_words, accepted))


def agreement(gold: list[Counter[str]], got: list[Counter[str]]) -> float:
    """The mean F1 over the pages on which either has a value."""
    scores = [2 * (a & b).total() / (a.total() + b.total()) for a, b in zip(gold, got, strict=False) if a or b]
    return statistics.fmean(scores or [0])


def text_overlap(gold: Bags, got: Bags) -> float:
    """Long texts are compared by their runs of five letters, so that one stray line does not lose the whole."""

    def runs(bag: list[str]) -> Counter[str]:
        text = "".join(words(" ".join(bag)))
        return Counter(text[i : i + 5] for i in range(len(text)))

    return agreement([*map(runs, gold)], [*map(runs, got)]) ** 3


def mean_length(bags: Bags) -> float:
    return statistics.fmean([sum(map(len, bag)) for bag in bags if bag] or [0])


def likeness(spellings: list[Bags], got: Bags, bases: list[str], once: bool) -> float:
    """How well a column gives a fact, in the best of its spellings. A few words in all its values cost little."""
    values = [value for bag in got for value in bag]
    own, best = Key(values), 0.0
    is_padded = len(own.prefix + own.suffix) <= MOST_SHARED_WORDS and not any(
        "/" in v and " " not in v for v in values[:1]
    )
    count = (lambda keys: Counter(set(keys))) if once else Counter
    for gold in spellings:
        if once and mean_length(gold) >= LONG_TEXT and 0.6 < mean_length(got) / mean_length(gold) < 1.6:
            best = max(best, text_overlap(gold, got))
        key = Key([value for bag in gold for value in bag])
        wanted = [key(bag, base) for bag, base in zip(gold, bases, strict=False)]
        for reader, credit in [(key, 1), (own, PADDED)][: 1 + is_padded]:
            found = [count(reader(bag, base, keys)) for bag, base, keys in zip(got, bases, wanted, strict=False)]
            best = max(best, credit * agreement([count(keys) for keys in wanted], found))
    return best


def facts_on(pages: list[Page], table: dict[str, Any]) -> dict[str, list[Bags]]:
    """Each fact's spellings. In table.json a second spelling of `price` is `price|2`."""
    values = [{name: found for (_, name), found in gold_values(table["pages"][page.name]).items()} for page in pages]
    facts = defaultdict(list)
    for name in sorted({name for found in values for name in found}):
        facts[name.partition("|")[0]].append([found.get(name, []) for found in values])
    return facts


def fair_facts(samples: list[Page], unseen: list[Page], table: dict[str, Any]) -> list[str]:
    """The facts that vary in the samples and stand on an unseen page."""
    seen, later = facts_on(samples, table), facts_on(unseen, table)
    varied = {name for name, (bags, *_) in seen.items() if len({tuple(words(v)) for bag in bags for v in bag}) > 1}
    return [name for name in table["names"] if name in varied and name in later]


def judge(
    unseen: list[Page], table: dict[str, Any], fair: list[str], asked: bool
) -> tuple[dict[str, float], list[str]]:
    wanted, fine = [f for f in fair if f in table["wanted"]], [f for f in fair if f not in table["wanted"]]
    flat, facts, bases = (
        [columns(page.data) for page in unseen],
        facts_on(unseen, table),
        [page.base for page in unseen],
    )
    got = {column: [found.get(column, []) for found in flat] for column in {c: None for found in flat for c in found}}
    threads = {
        column[:-1] for column in got if column[-2:] == (LIST, "depth") and any("0" in bag for bag in got[column])
    }
    got = {
        column: bags for column, bags in got.items() if column[:-1] not in threads or column[-1] not in THREAD_COLUMNS
    }
    last = {column: next(step for step in reversed(column) if step != LIST) for column in got}
    once = table["kind"] == "page"
    pairs = [
        (likeness(facts[fact], got[column], bases, once), fact, column)
        for fact in (wanted if asked else facts)
        for column in got
        if not asked or last[column] == fact
    ]
    named = {(fact, c) for _, fact, c in pairs if is_named(c, [fact, *table["names"][fact]])}
    matched: dict[str, tuple[float, Column]] = {}
    for score, fact, column in sorted(
        pairs, key=lambda p: (-round(p[0], 1), p[1] not in wanted, p[1:] not in named, -p[0], p[1:])
    ):
        if (asked or score >= MATCH) and fact not in matched and all(column != c for _, c in matched.values()):
            matched[fact] = score, column
    scores = {fact: matched.get(fact, (0, ()))[0] for fact in wanted}
    lines = [f"missing   {fact}" for fact in wanted if fact not in matched]
    owner = {column: fact for fact, (_, column) in matched.items()}
    for column, bags in got.items():
        fact = owner.get(column)
        verdict = (
            "junk" if not fact else "misnamed" if (fact, column) not in named else "good" if fact in wanted else "fine"
        )
        sample = " | ".join(list(dict.fromkeys(v[:45] for bag in bags for v in bag))[:3])
        lines.append(f"{verdict:9} {'.'.join(column)}{f' = {fact} {matched[fact][0]:.2f}' if fact else ''}: {sample}")
    found = statistics.fmean(scores.values() or [0])
    if asked:
        return {
            "found": found,
            "absent": statistics.fmean([name not in last.values() for name in table["absent"]] or [1]),
        }, lines
    ready = sum(score for fact, score in scores.items() if score and (fact, matched[fact][1]) in named) / (
        len(scores) or 1
    )
    clean = sum(1 if fact in wanted or (fact, c) in named else 0.5 for fact, (_, c) in matched.items()) / (
        len(got) or 1
    )
    gives = {(fact, column) for score, fact, column in pairs if score >= MATCH}
    claims = [
        (fact, column) for fact, column in named if fact in wanted and name_words(last[column]) == name_words(fact)
    ]
    depth = int(table["kind"] == "list")
    misleading = {
        c for fact, c in claims if (fact, c) not in gives and c.count(LIST) == depth and (owner.get(c), c) not in named
    }
    return {
        "table": statistics.harmonic_mean([ready, clean]),
        "found": found,
        "ready": ready,
        "clean": clean,
        "lost": found < 0.5,
        "kept": statistics.fmean([fact in matched for fact in fine] or [1]),
        "misleading": len(misleading) / (len(wanted) or 1),
    }, lines


def has_main_rows(sheet: Path, unseen: list[Page], table: dict[str, Any]) -> bool:
    """Whether a CSV has about one row for each record of a list page, or for each page about one thing."""
    if not sheet.exists():
        return False
    expected = (
        sum(len(table["pages"][page.name]["records"]) for page in unseen) if table["kind"] == "list" else len(unseen)
    )
    csv.field_size_limit(sys.maxsize)
    with sheet.open(encoding="utf-8", newline="") as file:
        return abs(sum(1 for _ in csv.DictReader(file)) - expected) <= 0.2 * expected


def score_site(site: Path, tool: list[str], mode: str, limit: float, most: int | None) -> Result:
    result = Result(f"{site.parent.name}/{site.name}")
    table = json.loads((site / "table.json").read_text("utf-8"))
    samples, unseen = read_site(site)
    samples = samples[:most]
    fair = fair_facts(samples, unseen, table)
    wanted = [fact for fact in fair if fact in table["wanted"]]
    with tempfile.TemporaryDirectory() as scratch:
        wrapper, sheet = f"{scratch}/wrapper.json", Path(scratch, "table.csv")
        extract = [*tool, "extract", "-w", wrapper, *(str(site / "pages" / page.name) for page in unseen)]
        options = {"auto": [], "all": ["--all"], "ask": ["--fields", ",".join(sorted(wanted + table["absent"]))]}[mode]
        try:
            run(
                [*tool, "learn", *(str(site / "pages" / page.name) for page in samples), *options, "-o", wrapper], limit
            )
            output = run(extract, limit)
            data = {
                Path(line["source"]).name: line["data"] for line in map(json.loads, filter(None, output.split("\n")))
            }
            subprocess.run([*extract, "-o", sheet], capture_output=True, timeout=limit)
        except (RuntimeError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired) as error:
            result.error, data = " ".join(str(error).split())[-200:], {}
        main_rows = has_main_rows(sheet, unseen, table)
    for page in unseen:
        page.data = data.get(page.name)
    result.figures, result.lines = judge(unseen, table, fair, mode == "ask")
    result.figures["rows"] = main_rows
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--mode", choices=["auto", "all", "ask"], default="auto")
    parser.add_argument("--part", choices=["tune", "check"], help="two thirds of the sites, or the other third")
    parser.add_argument("--tool", default=f"{shlex.quote(sys.executable)} -m unweave", help="the command to score")
    parser.add_argument("--samples", type=int, metavar="N", help="learn from at most N pages")
    parser.add_argument("--columns", action="store_true", help="show the verdict on each column")
    parser.add_argument("--limit", type=float, default=120, help="seconds that one command may take")
    args = parser.parse_args()
    sites = [
        site
        for site in site_folders(args.corpus, args.sites)
        if (site / "table.json").exists() and in_part(site, args.part)
    ]
    by_set = defaultdict(list)
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        job = partial(score_site, tool=shlex.split(args.tool), mode=args.mode, limit=args.limit, most=args.samples)
        for result in pool.map(job, sites or sys.exit("no such sites")):
            print(
                f"{result.site:44}", *(f"{name} {value:.2f} " for name, value in result.figures.items()), result.error
            )
            print(*(f"    {line}\n" for line in result.lines if args.columns), sep="", end="")
            by_set[result.site.split("/")[0]].append(result)
    print(
        json.dumps(
            {
                name: {"sites": len(results), "errors": sum(bool(r.error) for r in results)}
                | {
                    figure: round(statistics.fmean(r.figures[figure] for r in results), 3)
                    for figure in results[0].figures
                }
                for name, results in by_set.items()
            }
        )
    )


if __name__ == "__main__":
    main()
