"""Time and memory of the whole command: its start, more pages, more records, more cores, and each format.

python benchmarks/scale.py CORPUS [SET_OR_SITE...]

The times are those of the clock on the wall, so the machine must be idle. It needs the extras `parquet` and `excel`.
"""

import argparse
import gzip
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gold import MOST_SAMPLES, site_folders

SITES = ("lists/books-toscrape", "lists/ohio-opinions", "swde/book-christianbook")
PAGES = 5000
RECORDS = 20_000
FORMAT_PAGES = 1000
REPEATS = 2
# Short runs vary more.
SHORT_REPEATS = 10
UNWEAVE = ("-m", "unweave")
# How a list begins, and one record, for each way in which records are read.
LAYOUTS = {
    "cards": ("<ul>", "<li class=card><h3>{0}</h3><p class=price>${1}</p><p><b>Maker:</b> {2}</p></li>"),
    "runs of siblings": ("<div>", "<h3>{0}</h3><p class=price>${1}</p><p class=maker>{2}</p>"),
    "rows with spans": ("<table>", "<tr><td rowspan=2>{0}<td>${1}<td>{2}<tr><td>${1}0<td>{2}s"),
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process. It starts as a copy of this one, which therefore never holds pages or wrappers."""


def run(*arguments: object) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):
        raise SystemExit(f"{' '.join(command)} failed.")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def best(commands: Sequence[Sequence[object]], repeats: int = REPEATS) -> list[Cost]:
    """The fastest run of each command. They take turns, so that a busy moment does not fall on one alone."""
    rounds = [[run(*command) for command in commands] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def learned(samples: Sequence[Path], scratch: Path) -> tuple[object, ...]:
    """The command that extracts with a wrapper of `samples`."""
    wrapper = scratch / "wrapper.json"
    wrapper.unlink(missing_ok=True)
    run(*UNWEAVE, "learn", *samples, "-o", wrapper)
    return (*UNWEAVE, "extract", "-w", wrapper)


def samples_of(site: Path) -> list[Path]:
    pages = sorted((site / "pages").iterdir())
    return pages[: min(MOST_SAMPLES, (len(pages) + 1) // 2)]


def pages_of(site: Path, count: int) -> Iterator[Path]:
    return islice(cycle(sorted((site / "pages").iterdir())), count)


def linked(site: Path, count: int, scratch: Path) -> Path:
    folder = scratch / f"{site.name}-{count}"
    folder.mkdir()
    for number, page in enumerate(pages_of(site, count)):
        (folder / f"{number:06}.html").symlink_to(page.resolve())
    return folder


def archived(site: Path, count: int, scratch: Path) -> Path:
    path = scratch / "pages.warc.gz"
    with path.open("wb") as archive:
        for number, page in enumerate(pages_of(site, count)):
            body = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page.read_bytes()
            head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{number}\r\n"
            archive.write(gzip.compress(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"))
    return path


def invented(layout: str, records: int, scratch: Path) -> Path:
    rng, (opening, record) = Random(records), LAYOUTS[layout]

    def name() -> str:
        return " ".join("".join(rng.choices("aeioulmnrst", k=6)).title() for _ in range(2))

    path = scratch / f"{records}.html"
    with path.open("w") as page:
        page.write(f"<h1>{name()}</h1>{opening}")
        page.writelines(record.format(name(), rng.randint(1, 999), name()) for _ in range(records))
    return path


def print_table(heading: str, names: Sequence[str], measure: Callable[[str], dict[str, float]], mean: bool) -> None:
    def print_row(name: str, row: dict[str, float]) -> None:
        print(f"| {name} |", " | ".join(f"{n:,.0f}" if n >= 20 else f"{n:.2f}" for n in row.values()), "|", flush=True)

    rows: list[dict[str, float]] = []
    for name in names:
        rows.append(measure(name))
        if len(rows) == 1:
            print(f"\n| {heading} |", " | ".join(rows[0]), "|\n|---" + "|--:" * len(rows[0]) + "|")
        print_row(name, rows[-1])
    if mean:
        print_row("geometric mean", {key: geometric_mean(row[key] for row in rows) for key in rows[0]})


def print_start(site: Path, scratch: Path) -> None:
    extract = learned(samples_of(site), scratch)
    bare, whole = best([("-c", "pass"), (*extract, *pages_of(site, 1))], SHORT_REPEATS)
    print(f"One page: {whole.seconds:.3f} s, or {whole.seconds - bare.seconds:.3f} s more than a bare interpreter.")


def more_pages(site: Path, scratch: Path) -> dict[str, float]:
    extract = learned(samples_of(site), scratch)
    few, many = linked(site, PAGES // 10, scratch), linked(site, PAGES, scratch)
    small, large, shared = best([(*extract, few, "-j", 1), (*extract, many, "-j", 1), (*extract, many)])
    return {
        "pages a second, one core": PAGES / large.seconds,
        "all cores against one": large.seconds / shared.seconds,
        "time for 10 times the pages": large.seconds / small.seconds,
        f"MB, {PAGES // 10:,} pages": small.megabytes,
        f"MB, {PAGES:,} pages": max(large.megabytes, shared.megabytes),
    }


def more_records(layout: str, scratch: Path) -> dict[str, float]:
    extract = learned([invented(layout, records, scratch) for records in (7, 10, 14)], scratch)
    start, small, large = best(
        [(*extract, invented(layout, n, scratch)) for n in (10, RECORDS // 10, RECORDS)], SHORT_REPEATS
    )
    return {
        f"seconds, {RECORDS:,} records": large.seconds,
        "time for 10 times the records": large.seconds / small.seconds,
        "the same without the start": (large.seconds - start.seconds) / (small.seconds - start.seconds),
        "MB": large.megabytes,
    }


def print_formats(site: Path, scratch: Path) -> None:
    extract = learned(samples_of(site), scratch)
    folder = linked(site, FORMAT_PAGES, scratch)
    ways: dict[str, tuple[object, ...]] = {
        "files to JSON Lines": (folder,),
        "from .warc.gz": (archived(site, FORMAT_PAGES, scratch),),
        "with --types": (folder, "--types"),
        **{f"to .{end}": (folder, "-o", scratch / f"out.{end}") for end in ("csv", "sqlite", "parquet", "xlsx")},
    }
    costs = dict(zip(ways, best([(*extract, *way, "-j", 1) for way in ways.values()]), strict=True))
    heading = f"{FORMAT_PAGES:,} pages of {site.name}, one core"
    print_table(heading, [*ways], lambda way: {"seconds": costs[way].seconds, "MB": costs[way].megabytes}, mean=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*", default=SITES)
    args = parser.parse_args()
    sites = {folder.name: folder for folder in site_folders(args.corpus, args.sites)}
    if not sites:
        raise SystemExit(f"Found none of the sites in {args.corpus}.")
    first = next(iter(sites.values()))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        # Compiled modules are kept, as they are in an installed package, whatever the environment says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        print_start(first, scratch)
        print_table("site", [*sites], lambda site: more_pages(sites[site], scratch), mean=True)
        print_table("one page of", [*LAYOUTS], lambda layout: more_records(layout, scratch), mean=False)
        print_formats(first, scratch)


if __name__ == "__main__":
    main()
