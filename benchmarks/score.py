"""Score the command line on the real sites of a corpus. docs/quality.md explains the measure.

python benchmarks/score.py CORPUS [SET_OR_SITE...] [--mode teach] [--part tune] [--misses 3]

The last line of the output is JSON, with the figures of each set.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from gold import MOST_SAMPLES, site_folders
from measure import Key, Page, Tally, columns, compare, gold_values, listed, words

BASE = re.compile(rb"""<base\s[^>]*href\s*=\s*["']?([^"'\s>]+)""", re.I)
CANONICAL = re.compile(rb"""<link\s(?=[^>]*rel\s*=\s*["']?canonical)[^>]*href\s*=\s*["']?(https?://[^"'\s>]+)""", re.I)
EXAMPLE_PAGES = 3
EXAMPLE_RECORDS = 3


@dataclass
class Result:
    site: str
    tallies: dict[str, Tally] = field(default_factory=dict)
    columns: int = 0
    learn_seconds: float = 0
    error: str = ""

    @property
    def f1(self) -> float:
        return statistics.fmean([tally.f1 for tally in self.tallies.values()] or [0])


def in_part(site: Path, part: str | None) -> bool:
    return not part or (zlib.crc32(site.name.encode()) % 3 == 0) == (part == "check")


def read_site(site: Path) -> tuple[list[Page], list[Page]]:
    """The sample pages to learn from, and the unseen pages to score on."""
    pages = []
    for line in (site / "gold.jsonl").read_text("utf-8").splitlines():
        gold = json.loads(line)
        content = (site / "pages" / gold["page"]).read_bytes()
        address, base = (
            found[1].decode("utf-8", "replace") if (found := p.search(content)) else "" for p in (CANONICAL, BASE)
        )
        pages.append(Page(gold["page"], urljoin(address, base), gold))
    cut = min(MOST_SAMPLES, max(2, (len(pages) + 1) // 2))
    return pages[:cut], pages[cut:]


def examples(samples: list[Page]) -> list[Page]:
    """What a person would type: the values of three pages, and only the first three records of each."""
    shown = []
    for page in samples[:EXAMPLE_PAGES]:
        gold = {"fields": page.gold.get("fields", {}), "records": page.gold.get("records", [])[:EXAMPLE_RECORDS]}
        shown.append(Page(page.name, page.base, gold))
    return shown


def example_line(site: Path, page: Page, many: set[str]) -> str:
    fields = {name: listed(value) for name, value in page.gold["fields"].items()}
    data: dict[str, Any] = {name: values if name in many else values[0] for name, values in fields.items() if values}
    if page.gold["records"]:
        data["records"] = page.gold["records"]
    return json.dumps({"source": str(site / "pages" / page.name), "data": data}) + "\n"


def pooled(pages: list[Page]) -> dict[tuple[str, str], list[str]]:
    gold = defaultdict(list)
    for page in pages:
        for attribute, values in gold_values(page.gold).items():
            gold[attribute] += values
    return gold


def run(command: list[str], limit: float) -> str:
    """Standard output of `command`. Exit status 3 (some pages did not fit) still has results."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=limit)
    if done.returncode not in (0, 3):
        raise RuntimeError(f"exit {done.returncode}: {done.stderr.strip()[-200:]}")
    return done.stdout


def score_site(site: Path, tool: list[str], mode: str, limit: float) -> Result:
    samples, unseen = read_site(site)
    source = json.loads((site / "source.json").read_text("utf-8"))
    any_of = set(source.get("any_of", ()))
    result = Result(f"{site.parent.name}/{site.name}")
    taught = mode in ("teach", "islands")
    shown = examples(samples) if taught else samples
    # A value that never varies in the samples cannot be told from the template.
    fair = {a for a, vs in pooled(samples).items() if len({tuple(words(v)) for v in vs}) > 1 and pooled(shown)[a]}
    with tempfile.TemporaryDirectory() as scratch:
        wrapper, typed = f"{scratch}/wrapper.json", Path(scratch, "examples.jsonl")
        learn = [*tool, "learn", *(str(site / "pages" / page.name) for page in samples), "-o", wrapper]
        if taught:
            many = {n for page in samples for n, v in page.gold.get("fields", {}).items() if len(listed(v)) > 1}
            typed.write_text("".join(example_line(site, page, many - any_of) for page in shown), "utf-8")
            learn += ["--examples", str(typed)]
        if mode == "ask":
            learn += ["--fields", ",".join(sorted(name for _, name in fair))]
        if mode in ("match", "islands"):
            learn += ["--method", mode]
        try:
            start = time.perf_counter()
            run(learn, limit)
            result.learn_seconds = time.perf_counter() - start
            output = run([*tool, "extract", "-w", wrapper, *(str(site / "pages" / p.name) for p in unseen)], limit)
            lines = [json.loads(line) for line in output.split("\n") if line]
            data = {Path(line["source"]).name: line["data"] for line in lines}
        except (RuntimeError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired) as error:
            result.error, data = " ".join(str(error).split())[-200:], {}
    for page in unseen:
        page.data = data.get(page.name)
    result.columns = len({column for page in unseen for column in columns(page.data)})
    keys = {
        attribute: Key(values, attribute[1] in source.get("whole_nodes", ()), attribute[1] in any_of)
        for attribute, values in pooled(samples + unseen).items()
        if attribute in fair
    }
    result.tallies = compare(unseen, keys, named=taught or mode == "ask")
    return result


def show(result: Result, misses: int) -> None:
    print(
        f"{result.site:44} F1 {result.f1:.3f} {result.columns:4} columns {result.learn_seconds:5.1f} s  {result.error}"
    )
    for name, tally in result.tallies.items() if misses else ():
        if tally.misses:
            print(f"    {name}: F1 {tally.f1:.3f} from {'.'.join(tally.column) or 'no column'}")
            for page, wanted, got in tally.misses[:misses]:
                print(f"        {page}: wanted {str(wanted)[:110]}, got {str(got)[:110]}")


def summary(results: list[Result]) -> dict[str, float]:
    return {
        "sites": len(results),
        "f1": round(statistics.fmean(r.f1 for r in results), 3),
        "perfect": sum(r.f1 >= 0.98 for r in results),
        "errors": sum(bool(r.error) for r in results),
        "median_columns": statistics.median(r.columns for r in results),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--mode", choices=["auto", "teach", "ask", "match", "islands"], default="auto")
    parser.add_argument("--part", choices=["tune", "check"], help="two thirds of the sites, or the other third")
    parser.add_argument("--tool", default=f"{shlex.quote(sys.executable)} -m unweave", help="the command to score")
    parser.add_argument("--misses", type=int, default=0, metavar="N", help="show N misses an attribute")
    parser.add_argument("--limit", type=float, default=120, help="seconds that one command may take")
    args = parser.parse_args()
    sites = [site for site in site_folders(args.corpus, args.sites) if in_part(site, args.part)]
    by_set = defaultdict(list)
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(
            partial(score_site, tool=shlex.split(args.tool), mode=args.mode, limit=args.limit),
            sites or sys.exit("no such sites"),
        ):
            if result.tallies:
                show(result, args.misses)
                by_set[result.site.split("/")[0]].append(result)
    print(json.dumps({name: summary(results) for name, results in by_set.items()}))


if __name__ == "__main__":
    main()
