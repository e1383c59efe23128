"""The processor time of learning and extraction on three made-up pages, and on pages ten times their size.

python benchmarks/growth.py
"""

import time
from collections.abc import Callable
from random import Random

import unweave

ROWS = 10
SAMPLES = 3


def table(columns: int, random: Random) -> str:
    head = "".join(f"<th>Column {number}" for number in range(columns))
    rows = ("".join(f"<td>{random.randrange(10**6)}" for _ in range(columns)) for _ in range(ROWS))
    return f"<table><tr>{head}<tr>{'<tr>'.join(rows)}</table>"


def listing(records: int, random: Random) -> str:
    item = "<li class=item><a href=/p/{0}>Name {0}</a><span class=price>${1}</span></li>"
    return f"<ul>{''.join(item.format(random.randrange(10**7), random.randrange(999)) for _ in range(records))}</ul>"


def thread(comments: int, random: Random) -> str:
    parts, depth = [], 0
    for _ in range(comments):
        parts.append(f"<li><b>user{random.randrange(10**5)}</b><p>It was said {random.randrange(10**6)} times</p><ol>")
        closed = random.randint(0, depth + 1)
        parts.append("</ol></li>" * closed)
        depth += 1 - closed
    return f"<ol>{''.join(parts)}{'</ol></li>' * depth}</ol>"


def seconds(content: Callable[[int, Random], str], size: int) -> tuple[float, float]:
    pages = [f"<h1>Page {number}</h1>{content(size, Random(number))}" for number in range(SAMPLES)]
    start = time.process_time()
    wrapper = unweave.learn(pages, all_fields=True)
    learned = time.process_time()
    wrapper.result(pages[0])
    return learned - start, time.process_time() - learned


def main() -> None:
    seconds(listing, 10)  # Loads the learner.
    print("| Each page has | Learning, s | Extracting one, ms |\n|---|--:|--:|")
    for content, unit, size in ((table, "columns", 100), (listing, "records", 5000), (thread, "comments", 200)):
        for count in (size, 10 * size):
            learning, extracting = seconds(content, count)
            print(f"| {count:,} {unit} | {learning:.1f} | {1000 * extracting:.0f} |")


if __name__ == "__main__":
    main()
