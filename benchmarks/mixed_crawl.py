"""Learn all pages of a corpus as one crawl, shuffled into one folder under meaningless names.

python benchmarks/mixed_crawl.py CORPUS [SET_OR_SITE...]
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from gold import best_columns, read_site, site_folders

import unweave

# Sites below this are listed.
NOTABLE_F1 = 0.97


def extract_shuffled(sites):
    """The wrapper of all pages together, and each site's results."""
    places = [(site, index) for site in sites for index in range(len(site.pages))]
    random.Random(0).shuffle(places)
    results = {site.name: [None] * len(site.pages) for site in sites}
    with TemporaryDirectory() as folder:
        for number, (site, index) in enumerate(places):
            Path(folder, f"{number:06}.html").write_bytes(site.pages[index].content)
        run = unweave.extract(unweave.read(folder), jobs=None)
        for (site, index), result in zip(places, run, strict=True):
            results[site.name][index] = result
    return run.wrapper, results


def grouping_f1(results, sizes):
    """The F1 of a site's pages against the template that fits them best."""
    own = Counter(result.template for result in results if result.template)
    return max((2 * count / (len(results) + sizes[name]) for name, count in own.items()), default=0.0)


def extraction_f1(site, results):
    return fmean(score for score, _ in best_columns(site.gold, [result.data for result in results]).values())


def f1_alone(site):
    try:
        return extraction_f1(site, unweave.extract(site.pages))
    except unweave.UnweaveError as error:
        print(f"{site.name}: {error}")
        return 0.0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    args = parser.parse_args()
    sites = [read_site(folder) for folder in site_folders(args.corpus, args.sites)]
    start = time.perf_counter()
    wrapper, results = extract_shuffled(sites)
    seconds = time.perf_counter() - start
    sizes = Counter(result.template for of_site in results.values() for result in of_site)
    rows = []
    for site in sites:
        mixed = results[site.name]
        row = grouping_f1(mixed, sizes), extraction_f1(site, mixed), f1_alone(site)
        rows.append(row)
        if row[0] < NOTABLE_F1 or row[1] < NOTABLE_F1 * row[2]:
            templates = dict(Counter(result.template for result in mixed))
            print("{:36} grouping {:.3f}  mixed {:.3f}  alone {:.3f}  {}".format(site.name, *row, templates))
    print(f"{sizes.total()} pages of {len(sites)} sites gave {len(wrapper.templates)} templates in {seconds:.0f} s")
    print(
        "mean F1: grouping {:.3f}, extraction mixed {:.3f}, alone {:.3f}".format(*map(fmean, zip(*rows, strict=True)))
    )


if __name__ == "__main__":
    main()
