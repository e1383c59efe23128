"""Click each wanted fact of each site once in the studio, and see whether its field is right on the other pages.

python benchmarks/studio_clicks.py CORPUS [SET_OR_SITE...] [--misses]

A site needs a `table.json`. All its fields are deleted first. The clicks go to the workbench, without a browser, and
are timed by the processor's clock until the first rows of the table are ready. Of the elements that show a fact on the
chosen page, the one is clicked whose like shows it on most other pages. A fact that no element shows, as text or in
the menu of a click, cannot be clicked and is counted apart.
"""

import argparse
import json
import re
import time
from collections import Counter, defaultdict
from itertools import chain
from statistics import fmean, median, quantiles
from typing import NamedTuple

from gold import f1, site_folders

import unweave
from unweave.core.html import Element
from unweave.core.links import absolute
from unweave.core.schema import values_at
from unweave.core.text import text_of
from unweave.studio import open_workbench
from unweave.studio.edits import Add, Keep
from unweave.studio.picking import Selection
from unweave.studio.view import FIRST_ITEMS, pick_of, rows_of, state_of

PAGES = 10
# A field is right if its mean F1 on the other pages is at least this. A little of the gold is wrong.
RIGHT = 0.9
# A longer text is compared by its words, so that one stray line does not lose the whole.
LONG_TEXT = 200
# So many values of a fact on a page are sought, and so many elements tried.
VALUES_SOUGHT = 4
ELEMENTS_TRIED = 6
ATTRIBUTES = ("href", "src", "data-src", "datetime", "title", "alt", "aria-label", "content", "value")


def plain(text):
    return re.sub(r"\W", "", str(text)).casefold()


def part_of(text, value):
    """Where `value` stands in `text`, but not in the middle of a word in Latin letters or of a number."""
    pattern = re.escape(value) if value in text else r"\W*".join(re.findall(r"\w", value))
    before, after = (r"\d" if char.isdigit() else "[A-Za-z]" for char in (value[0], value[-1]))
    return re.search(f"(?<!{before}){pattern}(?!{after})", text, re.NOFLAG if value in text else re.IGNORECASE)


class Occurrence(NamedTuple):
    element: Element
    attribute: str
    is_whole: bool

    @property
    def lineage(self):
        """What it shares with the same fact on other pages."""
        around = [node.tag for node in self.element.ancestors if type(node) is Element]
        cell = self.element.closest("td")
        column = sum(type(node) is Element for node in cell.previous_siblings) if cell else 0
        return self.attribute, self.element.tag, re.sub(r"\d", "", self.element.attr("class") or ""), column, *around


class PageIndex:
    def __init__(self, document):
        self.base = document.base_url
        self.body = document.tree.select_one("body")
        self.texts = {}
        self.attributes = defaultdict(list)
        for element in self.body.iter_elements():
            for name in ATTRIBUTES:
                if (value := element.attr(name)) and not element.closest("meta, link, noscript, svg, [type=hidden]"):
                    self.attributes[self.key(value)].append(Occurrence(element, name, True))

    def key(self, value):
        return plain(absolute(value, self.base) if re.fullmatch(r"\S*[/?]\S*|\S+\.html?", value) else value)

    def occurrences(self, value):
        wanted = plain(value)
        if not wanted:
            return []
        found = [Occurrence(each, "", self.text(each) == wanted) for each in self.smallest(self.body, wanted)]
        shown = [each for each in found if each.is_whole or part_of(text_of(each.element), value)]
        return shown + self.attributes[self.key(value)]

    def smallest(self, element, wanted):
        if wanted not in self.text(element) or element.tag in ("script", "style", "noscript", "svg", "template"):
            return []
        inner = [each for child in element if type(child) is Element for each in self.smallest(child, wanted)]
        return inner or [element]

    def text(self, element):
        if element not in self.texts:
            self.texts[element] = plain(text_of(element))
        return self.texts[element]


class Site:
    def __init__(self, folder):
        self.name = f"{folder.parent.name}/{folder.name}"
        self.table = json.loads((folder / "table.json").read_text("utf-8"))
        names = sorted(self.table["pages"])[:PAGES]
        self.bench, _ = open_workbench([unweave.Page((folder / "pages" / n).read_bytes(), source=n) for n in names])
        # The pages of another template have a table of their own.
        self.pages = max(self.bench.groups, key=lambda pages: (self.bench.fits(pages[0]), len(pages)))
        self.index = {page: PageIndex(self.bench.document(page)) for page in self.pages}

    def holders(self, page):
        gold = self.table["pages"][self.bench.document(page).page.source]
        return [gold.get("fields", {}), *gold.get("records", [])]

    def values(self, page, spelling):
        return [value for holder in self.holders(page) for value in holder.get(spelling, [])]

    def spellings(self, fact):
        names = {name for page in self.pages for holder in self.holders(page) for name in holder}
        return sorted(name for name in names if name.partition("|")[0] == fact)

    def place_of(self, page, fact, holder):
        """Where a person would click for a fact."""
        choices = []
        for spelling in self.spellings(fact):
            shown, support = defaultdict(list), Counter()
            for other in self.pages:
                # Of a list of values, a person would click one that has several.
                lists = sorted((each.get(spelling, []) for each in self.holders(other)), key=len, reverse=True)
                for value in [value for values in lists for value in values][:VALUES_SOUGHT]:
                    found = self.index[other].occurrences(value)
                    support.update({each.lineage for each in found})
                    for each in found if other == page else ():
                        shown[each.lineage].append((each, value))
            for lineage, found in shown.items():
                each, value = found[0]
                is_in_menu = bool(each.element.closest("nav, [role=navigation], [class*=menu], select"))
                order = not is_in_menu, spelling == fact or len(value) < LONG_TEXT, support[lineage], not each.attribute
                choices.append(((*order, each.is_whole, bool(each.element.closest("h1"))), each, value))
        choices.sort(key=lambda choice: choice[0], reverse=True)
        places = filter(None, (self.offer(page, *choice[1:]) for choice in choices[:ELEMENTS_TRIED]))
        first = next(places, None)
        # A fact of the records is clicked in a record, and not in a filter beside the list that has the same words.
        in_records = (each for each in chain([first], places) if self.bench.pick(page, each.node).holder == holder)
        return next(in_records, first) if first and holder else first

    def offer(self, page, occurrence, value):
        node = list(self.bench.document(page).tree.iter_elements()).index(occurrence.element)
        text, selection = text_of(occurrence.element), Selection(node)
        if not occurrence.is_whole:
            part = part_of(text, value)
            selection = Selection(node, part[0], len("".join(text[: part.start()].split())))
        key = self.index[page].key
        offers = pick_of(self.bench, page, selection)["offers"]
        return next((offer.place for offer in offers if key(offer.place.value) == key(value)), None)

    def score(self, clicked, fact, path):
        def bag(page, values):
            keys = [self.index[page].key(value) for value in values]
            if any(len(key) > LONG_TEXT for key in keys) and " " in values[0]:
                return Counter(re.findall(r"\w+", " ".join(values).casefold()))
            return Counter(keys if self.table["kind"] == "list" else set(keys))

        def agreement(spelling):
            pages = [page for page in self.pages if page != clicked]
            pairs = [(bag(page, self.values(page, spelling)), bag(page, self.found(page, path))) for page in pages]
            return fmean([f1(wanted, got) for wanted, got in pairs if wanted or got] or [0])

        return max(map(agreement, self.spellings(fact)))

    def found(self, page, path):
        return values_at([self.bench.verdict(page).data or {}], path)


def try_site(site, seconds, show_misses):
    """The score of each fact, or None where it cannot be clicked."""
    bench, wanted = site.bench, site.table["wanted"]
    page = max(site.pages, key=lambda page: sum(bool(site.values(page, fact)) for fact in wanted))
    bench.edit(page, Keep([]))
    records = site.holders(page)[1:]
    # A list is begun with a fact that each record has once.
    is_single = {
        fact: all(len(holder.get(fact, [])) <= 1 for p in site.pages for holder in site.holders(p)) for fact in wanted
    }
    facts = sorted(wanted, key=lambda fact: (not is_single[fact], -sum(fact in record for record in records)))
    scores = {}
    for fact in facts:
        if not any(site.values(other, fact) for other in site.pages if other != page) or not site.values(page, fact):
            continue
        has_list = any(field.fields for field in bench.sheet(page).template.fields)
        is_listed = any(fact in record for record in records)
        holder = ("items",) if has_list and is_listed else ()
        if (place := site.place_of(page, fact, holder)) is None:
            scores[fact] = None
            continue
        shape = "records" if is_listed and not has_list else "one" if is_single[fact] else "many"
        start = time.process_time()
        try:
            path, remark = bench.edit(page, Add(place, fact, shape, "items", holder)).path, ""
            state_of(bench, page)
            rows_of(bench, page, FIRST_ITEMS)
        except unweave.UnweaveError as error:
            path, remark = None, str(error)
        seconds.append(time.process_time() - start)
        scores[fact] = site.score(page, fact, path) if path else 0
        if show_misses and scores[fact] < RIGHT:
            print(f"  {site.name} {fact} {scores[fact]:.2f} {shape} {place.value[:40]!r} {remark}")
            for other in site.pages if path else ():
                gold, found = (Counter(each) for each in (site.values(other, fact), site.found(other, path)))
                if Counter(map(site.index[other].key, gold.elements())) != Counter(
                    map(site.index[other].key, found.elements())
                ):
                    lacking, extra = ([value[:50] for value in each][:3] for each in (gold - found, found - gold))
                    print(f"      {gold.total()} wanted, {found.total()} found, lacks {lacking}, has {extra}")
                    break
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--misses", action="store_true", help="show the fields that are not right")
    args = parser.parse_args()
    seconds, scores = [], []
    for folder in site_folders(args.corpus, args.sites):
        if (folder / "table.json").exists():
            site = Site(folder)
            own = list(try_site(site, seconds, args.misses).values())
            clicked = [score for score in own if score is not None]
            print(f"{site.name:44} {sum(score >= RIGHT for score in clicked)} of {len(clicked)}", flush=True)
            scores += own
    clicked = [score for score in scores if score is not None]
    right = sum(score >= RIGHT for score in clicked)
    print(
        f"{right} of {len(clicked)} clicked fields are right ({right / len(clicked):.1%}), mean F1 {fmean(clicked):.3f}"
    )
    print(f"{len(scores) - len(clicked)} facts could not be clicked")
    print(f"A click took {median(seconds):.2f} s in the median, and 90% within {quantiles(seconds, n=10)[-1]:.2f} s")


if __name__ == "__main__":
    main()
