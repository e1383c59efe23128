"""Whether the code of `unweave export --to parsel` gives the wrapper's own values, under lxml's tree.

    python benchmarks/export_parsel.py CORPUS [SET_OR_SITE...] [--verbose]

Each site's wrapper is learned from the first half of its pages, and compared with its export on unseen ones. A field
agrees if it has exactly the same values, in the same order, on every page that the wrapper accepts.
"""

import argparse
from collections import Counter, defaultdict

from gold import read_site, site_folders

import unweave
from unweave.core.html import Document
from unweave.sinks.export import to_parsel

UNSEEN_PAGES = 8


def add_values(found, value, path=()):
    if isinstance(value, dict):
        for key, inner in value.items():
            add_values(found, inner, (*path, key))
    elif isinstance(value, list):
        for inner in value:
            add_values(found, inner, path)
    else:
        found[".".join(path)].append(value)


def compare(site, verbose):
    wrapper = unweave.learn(site.pages[: site.cut])
    wanted, got, tally = defaultdict(list), defaultdict(list), Counter()
    functions = {}
    for template in wrapper.templates:
        source, notes = to_parsel([template])
        exec(source, namespace := {})
        functions[template.name] = namespace["extract"]
        tally["not exported"] += len(notes)
    for page in site.pages[site.cut :][:UNSEEN_PAGES]:
        if not (result := wrapper.result(page)).problems:
            add_values(wanted, result.data, (result.template,))
            add_values(got, functions[result.template](Document(page).source_text), (result.template,))
    filled = [name for name, values in wanted.items() if any(values)]
    differing = [name for name in filled if wanted[name] != got[name]]
    for name in differing if verbose else ():
        pairs = (pair for pair in zip(wanted[name], got[name], strict=False) if pair[0] != pair[1])
        print(f"  {site.name} {name}: {len(wanted[name])} and {len(got[name])} values, {next(pairs, '')!s:.150}")
    tally.update({"fields": len(filled), "agree": len(filled) - len(differing)})
    tally.update({"sites": bool(filled), "sites in full": bool(filled) and not differing})
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("only", nargs="*")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    sets = defaultdict(Counter)
    for folder in site_folders(arguments.corpus, arguments.only):
        sets[folder.parent.name].update(compare(read_site(folder), arguments.verbose))
    for name, tally in [*sets.items(), ("all", sum(sets.values(), Counter()))]:
        share = tally["agree"] / (tally["fields"] or 1)
        print(
            f"{name:8} {tally['agree']} of {tally['fields']} fields agree ({share:.1%}), "
            f"all of them on {tally['sites in full']} of {tally['sites']} sites; {tally['not exported']} not exported"
        )


if __name__ == "__main__":
    main()
