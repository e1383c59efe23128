"""How the time of `match` and of island extraction grows with the page, and which sites `match` can wrap.

python benchmarks/published_methods.py [SITE ...]    # a site is a folder that holds pages/
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from timeit import repeat

from unweave.islands.study import IslandWrapper
from unweave.roadrunner.study import NoCommonGrammar, match, tokenize

RECORD_COUNTS = (100, 400, 1600, 6400, 25600)


def page(records: int) -> str:
    """A list of records, each with an optional value and a list of its own."""
    rng = Random(records)

    def record(number: int) -> str:
        optional = f"<tt>note {number}</tt>" * rng.randint(0, 1)
        inner = "".join(f"<b>{rng.random()}</b>" for _ in range(rng.randint(1, 3)))
        return f"<li><i>title {number}</i><span>{optional}</span><p>{inner}</p></li>"

    return f"<h1>{records}</h1><ul>{''.join(map(record, range(records)))}</ul>"


def milliseconds(work: Callable[[], object]) -> float:
    return 1000 * min(repeat(work, number=1, repeat=3))


def print_growth() -> None:
    wrapper = IslandWrapper.of("<i>", "</i>", "<tt>", "</tt>")
    print("records   tokens   match, ms   µs a token       kB   islands, ms")
    for records in RECORD_COUNTS:
        html = page(records)
        pages = [tokenize(html), tokenize(page(records // 2))]
        tokens = sum(map(len, pages))
        matching, scanning = milliseconds(partial(match, pages)), milliseconds(partial(wrapper.extract, html))
        per_token = 1000 * matching / tokens
        print(f"{records:7} {tokens:8} {matching:11.0f} {per_token:12.1f} {len(html) / 1000:8.0f} {scanning:13.1f}")


def print_coverage(site: Path) -> None:
    """The paper's test: a site counts as wrapped if one grammar covers all its pages."""
    try:
        match(tokenize(path.read_bytes()) for path in sorted(site.glob("pages/*")))
    except NoCommonGrammar:
        print(f"{site.name}: not wrapped")
    else:
        print(f"{site.name}: wrapped")


if __name__ == "__main__":
    print_growth()
    for folder in sys.argv[1:]:
        print_coverage(Path(folder))
