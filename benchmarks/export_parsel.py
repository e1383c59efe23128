"""Whether the code of `unweave export --to parsel` gives the wrapper's own values, under lxml's tree.

    python benchmarks/export_parsel.py CORPUS [SET_OR_SITE...] [--verbose]

Each site's wrapper is learned from the first half of its pages, and compared with its export on unseen ones. A field
agrees if it has exactly the same values, in the same order, on every page that the wrapper accepts.
"""

import argparse
from collections import Counter, defaultdict

from gold import Site, read_site, site_folders

import unweave
from unweave.sinks.export import to_parsel, try_parsel

UNSEEN_PAGES = 8


def compare(site: Site, verbose: bool) -> Counter[str]:
    wrapper = unweave.learn(site.pages[: site.cut])
    trial = try_parsel(wrapper, site.pages[site.cut :][:UNSEEN_PAGES])
    for difference in trial.differences.values() if verbose else ():
        print(f"  {site.name} {difference}")
    return Counter(
        {
            "fields": len(trial.fields),
            "agree": len(trial.fields) - len(trial.differences),
            "sites": bool(trial.fields),
            "sites in full": bool(trial.fields) and not trial.differences,
            "not exported": len(to_parsel(wrapper.templates)[1]),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("only", nargs="*")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    sets: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for folder in site_folders(arguments.corpus, arguments.only):
        sets[folder.parent.name].update(compare(read_site(folder), arguments.verbose))
    for name, tally in [*sets.items(), ("all", sum(sets.values(), Counter[str]()))]:
        share = tally["agree"] / (tally["fields"] or 1)
        print(
            f"{name:8} {tally['agree']} of {tally['fields']} fields agree ({share:.1%}), "
            f"all of them on {tally['sites in full']} of {tally['sites']} sites; {tally['not exported']} not exported"
        )


if __name__ == "__main__":
    main()
