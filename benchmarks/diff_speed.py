"""The time and memory of `unweave diff`, beside a program that holds the old run in a dict.

python benchmarks/diff_speed.py [RECORDS]
"""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PER_PAGE = 20
PEER = """
import csv, json, sys
def records(path):
    with open(path, encoding="utf-8") as file:
        if path.endswith(".csv"):
            yield from csv.DictReader(file)
        else:
            yield from (record for line in file for record in json.loads(line)["data"]["items"])
old = {record["sku"]: record for record in records(sys.argv[1])}
for record in records(sys.argv[2]):
    if old.pop(record["sku"], None) != record:
        print(json.dumps(record))
"""


def pages(count, day):
    """On the second day one price in a hundred has changed, and one record in a thousand is another."""
    for start in range(0, count, PER_PAGE):
        numbers = (n + count if day and n % 1000 == 1 else n for n in range(start, start + PER_PAGE))
        items = [
            {
                "sku": f"K-{n * 7919 % 99_999_989}",
                "name": f"Kettle number {n}",
                "price": f"£{n % 90 + (day if n % 100 == 0 else 0)}.50",
                "url": f"https://shop.example/kettles/{n}",
            }
            for n in numbers
        ]
        yield f"https://shop.example/?page={start // PER_PAGE}", items


def write(path, count, day):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            table = csv.writer(file)
            table.writerow(["source", "sku", "name", "price", "url"])
            table.writerows([source, *item.values()] for source, items in pages(count, day) for item in items)
        else:
            for source, items in pages(count, day):
                line = {"source": source, "template": "shelf", "data": {"items": items}, "problems": []}
                print(json.dumps(line), file=file)


def cost(*arguments):
    """The seconds of processor time, and the peak memory in MB."""
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(count):
    for ending in (".jsonl", ".csv"):
        with TemporaryDirectory() as folder:
            paths = [Path(folder, f"{day}{ending}") for day in (0, 1)]
            for day, path in enumerate(paths):
                write(path, count, day)
            seconds, memory = cost("-m", "unweave", "diff", *paths, "--key", "sku")
            peer_seconds, peer_memory = cost("-c", PEER, *paths)
        print(
            f"{count:,} records in {ending}: {seconds:.1f} s and {memory:.0f} MB, "
            f"{seconds / peer_seconds:.1f} and {memory / peer_memory:.2f} times the peer's"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
