"""How often a scrape finds the next page of a list, and each record's own link.

    python benchmarks/list_links.py CORPUS [next | link] [SITE...]

`list_labels.json` is model-labelled. For the first page of each site, `next` holds the numbers, in document order, of
the elements that lead to the next page, and is empty where none does. `link` names the gold column that holds a
record's own link, or is null where records have none. Sites whose gold does not say have no `link`.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from gold import Site, read_site

from unweave.core.html import Document, Element
from unweave.features.pager import next_control
from unweave.run.scraping.lists import learn_list

LABELS = json.loads(Path(__file__).with_name("list_labels.json").read_text("utf-8"))
# As many pages as a scrape first learns from.
FIRST_PAGES = 3
# A site is right if this share of its gold links are found, or of its records where fewer were read than the gold has.
RIGHT_SHARE = 0.9


def next_is_right(site: Site, numbers: list[int]) -> bool:
    document = Document(site.pages[0])
    control = next_control(document)
    if control is None or not numbers:
        return control is None and not numbers
    elements = list(document.tree.iter_elements())
    return any(is_one_control(control.element, elements[number]) for number in numbers)


def is_one_control(first: Element, second: Element) -> bool:
    link = first.attr("href") or ""
    has_same_link = link[:1] not in ("", "#") and link == second.attr("href")
    return has_same_link or first == second or first in second.ancestors or second in first.ancestors


def own_link_is_right(site: Site, column: str | None) -> bool:
    # Saved pages do not know their address, and only the end of a link is compared.
    pages = [replace(page, url=Document(page).base_url or "https://site.example/") for page in site.pages[:FIRST_PAGES]]
    reader = learn_list(pages)
    if reader is None or column is None:
        return reader is not None and reader.link is None
    items = [item for page in pages for item in reader.items(Document(page))]
    found = [ending(item.url) for item in items if item.url]
    gold = [
        ending(record[column]) for data in site.gold[:FIRST_PAGES] for record in data["records"] if record.get(column)
    ]
    return sum(any(url.endswith(link) for url in found) for link in gold) >= RIGHT_SHARE * min(len(gold), len(items))


def ending(link: str) -> str:
    return unquote(link).partition("#")[0].split("//")[-1].lstrip("./").rstrip("/").replace("+", " ")


def report(title: str, verdicts: dict[str, bool]) -> None:
    wrong = [name for name, is_right in verdicts.items() if not is_right]
    print(f"{title}: right on {len(verdicts) - len(wrong)} of {len(verdicts)} sites", *wrong, sep="\n  ")


def main(corpus: str, what: str = "", *names: str) -> None:
    labels = {name: label for name, label in LABELS.items() if not names or name.startswith(names)}
    for key, judge in (("next", next_is_right), ("link", own_link_is_right)):
        if what in ("", key):
            labelled = {name: label[key] for name, label in labels.items() if key in label}
            verdicts = {name: judge(read_site(Path(corpus, name)), label) for name, label in labelled.items()}
            report(f"{key}, where there is one", {name: verdicts[name] for name in verdicts if labelled[name]})
            report(f"{key}, where there is none", {name: verdicts[name] for name in verdicts if not labelled[name]})


if __name__ == "__main__":
    main(*sys.argv[1:])
