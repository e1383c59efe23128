"""The processor time of learning from examples, beside autoscraper and sluicer.

python benchmarks/learning_speed.py CORPUS [SET_OR_SITE...] [--all-samples]

It needs `pip install autoscraper==1.1.14 beautifulsoup4==4.12.3 sluicer==0.10.0`. The examples are the gold values of a
site's first three pages, with the first three records of each. Each learner gets those three pages and as many of the
examples as it can take. With --all-samples, unweave and sluicer also get the unlabelled samples, which autoscraper has
no use for.
"""

import argparse
import sys
import time
from contextlib import suppress
from statistics import geometric_mean, median

from autoscraper import AutoScraper
from gold import read_site, site_folders
from sluicer.extractor import NothingToLearn, compile_extractor

import unweave
from unweave.core.html import Document

EXAMPLE_PAGES = 3
EXAMPLE_RECORDS = 3
ROUNDS = 3
# autoscraper resolves links against this, and fetches nothing when it is given the markup.
ADDRESS = "https://shop.example/"


def examples_of(site):
    shown = site.gold[: min(EXAMPLE_PAGES, site.cut)]
    many = {name for gold in site.gold for name, value in gold.items() if isinstance(value, list) and len(value) > 1}

    def typed(name, value):
        if name == "records":
            return value[:EXAMPLE_RECORDS]
        values = value if isinstance(value, list) else [value]
        return values if name in many else values[0]

    return [{name: typed(name, value) for name, value in gold.items() if value} for gold in shown]


def flat(data):
    """The values of an example by the name of their field."""
    found = {}
    for record in (data, *data.get("records", ())):
        for name, value in record.items():
            if name != "records" and value:
                found.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    return found


def with_unweave(pages, examples):
    lines = [{"source": page.source, "data": data} for page, data in zip(pages, examples, strict=False)]
    return unweave.learn(pages, examples=lines)


def with_autoscraper(texts, examples):
    scraper = AutoScraper()
    # Its parser fails on some attribute names.
    with suppress(ValueError):
        for text, data in zip(texts, examples, strict=False):
            if data:
                scraper.build(ADDRESS, html=text, wanted_dict=flat(data), update=True)
    return scraper.stack_list


def with_sluicer(pages, examples):
    """It takes one value for each field."""
    first = next(filter(None, examples))
    want = {name: values[0] for name, values in flat(first["records"][0] if "records" in first else first).items()}
    with suppress(NothingToLearn):
        return compile_extractor([(page.content, None) for page in pages], listing="records" in first, want=want)
    return None


def measure(site, all_samples):
    """The best time of each learner that learned something. They take turns, so a busy machine slows all alike."""
    examples = examples_of(site)
    pages = site.pages[: site.cut if all_samples else len(examples)]
    texts = [Document(page).source_text for page in pages[: len(examples)]]
    learners = {
        "unweave": lambda: with_unweave(pages, examples),
        "autoscraper": lambda: with_autoscraper(texts, examples),
        "sluicer": lambda: with_sluicer(pages, examples),
    }
    best = {}
    for _ in range(ROUNDS):
        for name, learn in learners.items():
            forget()
            start = time.process_time()
            if learn():
                best[name] = min(best.get(name, float("inf")), time.process_time() - start)
    return best


def forget():
    """Empty unweave's caches, so that a round gains nothing from the one before."""
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("unweave") else ():
            if hasattr(member, "cache_clear"):
                member.cache_clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--all-samples", action="store_true")
    args = parser.parse_args()
    rows = []
    for site in map(read_site, site_folders(args.corpus, args.sites)):
        rows.append(row := measure(site, args.all_samples))
        print(f"{site.name:40}", *(f"{name} {seconds:.3f} s " for name, seconds in row.items()), flush=True)
        if peers := [seconds for name, seconds in row.items() if name != "unweave"]:
            row["the faster peer on each site"] = min(peers)
    ours = [row["unweave"] for row in rows]
    print(f"\nunweave on {len(rows)} sites: median {median(ours):.2f} s, slowest {max(ours):.2f} s")
    for peer in ("autoscraper", "sluicer", "the faster peer on each site"):
        if ratios := [row[peer] / row["unweave"] for row in rows if peer in row]:
            print(f"{geometric_mean(ratios):.2f} times as fast as {peer}, on the {len(ratios)} sites where it learned")


if __name__ == "__main__":
    main()
