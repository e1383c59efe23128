"""Time and memory of the command line: its start, the cost of the checks, more pages, and more cores.

python benchmarks/scale.py CORPUS [SET_OR_SITE...]
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from gold import read_site, site_folders

import unweave
from unweave.core.html import Document
from unweave.wrapper.routing import route
from unweave.wrapper.screening import unreadable

SITES = ("lists/books-toscrape", "lists/ohio-opinions", "swde/book-christianbook", "details/myanimelist")
PAGES = 5000
REPEATS = 3
STARTS = 15


def run(*arguments):
    """The seconds that a process takes, and the megabytes of the largest process among it and its workers."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def linked_pages(site, count, folder):
    folder.mkdir()
    for number, page in enumerate(islice(cycle(sorted((site / "pages").iterdir())), count)):
        (folder / f"{number:06}.html").symlink_to(page.resolve())
    return folder


def cost_of_checks(wrapper, pages):
    """The processor time of routing and checking, as a share of that of parsing."""

    def seconds(work):
        start = time.process_time()
        for page in pages:
            work(Document(page))
        return time.process_time() - start

    steps = (
        lambda document: document.tree,
        wrapper.templates[0].extract,
        lambda document: unreadable(document) or route(wrapper.templates, document),
    )
    parse, rules, checked = (min(seconds(step) for _ in range(STARTS)) for step in steps)
    return (checked - rules) / parse


def measure(folder, scratch):
    site = read_site(folder)
    wrapper = unweave.learn(site.pages[: site.cut])
    wrapper.save(scratch / "wrapper.json")
    extract = ("-m", "unweave", "extract", "-w", scratch / "wrapper.json")
    one, few, many = (linked_pages(folder, count, scratch / str(count)) for count in (1, PAGES // 10, PAGES))
    start = median(run(*extract, one)[0] - run("-c", "pass")[0] for _ in range(STARTS))
    small, large, shared = (
        min(run(*extract, *arguments) for _ in range(REPEATS))
        for arguments in ((few, "-j", 1), (many, "-j", 1), (many,))
    )
    return {
        "start, s": start,
        "checks / parse": cost_of_checks(wrapper, site.pages),
        "pages / s, one core": PAGES / large[0],
        "time, 10x pages": large[0] / small[0],
        "MB, few pages": small[1],
        "MB, 10x pages": max(large[1], shared[1]),
        "all cores / one": large[0] / shared[0],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*", default=SITES)
    args = parser.parse_args()
    rows = []
    for folder in site_folders(args.corpus, args.sites):
        with TemporaryDirectory() as scratch:
            rows.append(measure(folder, Path(scratch)))
        print(folder.name, {name: round(figure, 2) for name, figure in rows[-1].items()}, flush=True)
    print("geometric mean", {name: round(geometric_mean(row[name] for row in rows), 2) for name in rows[0]})


if __name__ == "__main__":
    main()
