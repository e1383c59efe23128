"""Learn all pages of a corpus as one crawl, shuffled into one folder under meaningless names.

python benchmarks/mixed_crawl.py CORPUS [SET_OR_SITE...]
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from gold import Site, best_columns, read_site, site_folders

import unweave
from unweave.core.result import Result

# Sites below this are listed.
NOTABLE_F1 = 0.97


def extract_shuffled(sites: Sequence[Site]) -> tuple[unweave.Wrapper, dict[str, list[Result]]]:
    """The wrapper of all pages together, and each site's results."""
    places = [(site, index) for site in sites for index in range(len(site.pages))]
    random.Random(0).shuffle(places)
    with TemporaryDirectory() as folder:
        for number, (site, index) in enumerate(places):
            content = site.pages[index].content
            Path(folder, f"{number:06}.html").write_bytes(content.encode() if isinstance(content, str) else content)
        run = unweave.extract(unweave.read(folder), jobs=None)
        results = {(site.name, index): result for (site, index), result in zip(places, run, strict=True)}
    return run.wrapper, {site.name: [results[site.name, index] for index in range(len(site.pages))] for site in sites}


def grouping_f1(results: Sequence[Result], sizes: Counter[str | None]) -> float:
    """The F1 of a site's pages against the template that fits them best."""
    own = Counter(result.template for result in results if result.template)
    return max((2 * count / (len(results) + sizes[name]) for name, count in own.items()), default=0.0)


def extraction_f1(site: Site, results: Iterable[Result]) -> float:
    return fmean(score for score, _ in best_columns(site.gold, [result.data for result in results]).values())


def f1_alone(site: Site) -> float:
    try:
        return extraction_f1(site, unweave.extract(site.pages))
    except unweave.UnweaveError as error:
        print(f"{site.name}: {error}")
        return 0.0


def main() -> None:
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
            print(f"{site.name:36} grouping {row[0]:.3f}  mixed {row[1]:.3f}  alone {row[2]:.3f}  {templates}")
    print(f"{sizes.total()} pages of {len(sites)} sites gave {len(wrapper.templates)} templates in {seconds:.0f} s")
    print(
        "mean F1: grouping {:.3f}, extraction mixed {:.3f}, alone {:.3f}".format(*map(fmean, zip(*rows, strict=True)))
    )


if __name__ == "__main__":
    main()
