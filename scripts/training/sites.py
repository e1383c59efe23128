"""Labelled candidates: each site's columns, with how well each gives each of the site's facts on unseen pages."""

import json
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import measure
import table as scorer
from score import read_site
from training.invented import InventedSite

from unweave.auto.candidates import candidates
from unweave.auto.select.fields import fields_of
from unweave.auto.select.tables import Column, Table, describe
from unweave.core.html import Document
from unweave.core.page import Page
from unweave.features.memory import learning_memory
from unweave.rules import AutoTemplate

# More pages would change no label.
UNSEEN_PAGES = 12
# A column is compared with a fact only if they share this much of their words, which is quick to tell.
SHARED_WORDS = 0.2
INVENTED = "invented/"
# Invented sites only fill what the corpus lacks: small, plain pages.
INVENTED_WEIGHT = 0.3
FEW_SAMPLES_WEIGHT = 0.5


@dataclass
class Site:
    """`gives` has the columns that held a value on an unseen page. Without `is_whole`, it may lack true facts."""

    name: str
    samples: int
    pages: Table
    is_list: bool
    is_whole: bool
    names: dict[str, list[str]]
    wanted: list[str]
    fine: list[str]
    absent: list[str]
    weight: float = 1
    is_real: bool = True
    gives: dict[Column, dict[str, float]] = field(default_factory=dict)
    rows: dict[Table, float] = field(default_factory=dict)
    """How many records each list had for each that was expected."""


def corpus_site(folder: Path, most_samples: int | None) -> Site | None:
    samples, unseen = read_site(folder)
    is_list = any(page.gold.get("records") for page in samples)
    if most_samples and (len(samples) <= most_samples or (most_samples == 1 and not is_list)):
        return None
    samples = samples[:most_samples]
    documents = {page.name: Document(Page((folder / "pages" / page.name).read_bytes())) for page in (*samples, *unseen)}
    file = folder / "table.json"
    gold = json.loads(file.read_text("utf-8")) if file.exists() else _partial_gold([*samples, *unseen])
    name = f"{folder.parent.name}/{folder.name}"
    site = labelled(name, samples, unseen[:UNSEEN_PAGES], documents, gold, is_whole=file.exists())
    site.weight = FEW_SAMPLES_WEIGHT if most_samples else 1
    return site


def invented_site(seed: int) -> Site:
    invented = InventedSite(seed)
    made = {str(number): invented.page(number) for number in range(invented.samples + 4)}
    pages = [measure.Page(name, "", gold) for name, (_, gold) in made.items()]
    documents = {name: Document(Page(html)) for name, (html, _) in made.items()}
    gold = invented.table() | {"pages": {page.name: page.gold for page in pages}}
    site = labelled(
        f"{INVENTED}{seed}", pages[: invented.samples], pages[invented.samples :], documents, gold, is_whole=True
    )
    site.weight, site.is_real = INVENTED_WEIGHT, False
    return site


def _partial_gold(pages: list[measure.Page]) -> dict[str, Any]:
    names = {name: [] for page in pages for _, name in measure.gold_values(page.gold)}
    return {
        "kind": "list" if any(page.gold.get("records") for page in pages) else "page",
        "wanted": list(names),
        "names": names,
        "absent": [],
        "pages": {page.name: page.gold for page in pages},
    }


def labelled(
    name: str,
    samples: list[measure.Page],
    unseen: list[measure.Page],
    documents: dict[str, Document],
    gold: dict[str, Any],
    is_whole: bool,
) -> Site:
    with learning_memory():
        pages, origins = describe(candidates([documents[page.name] for page in samples]))
        names: dict[Column | Table, str] = {each: str(id(each)) for each in (*origins.slots, *origins.scopes)}
        template = AutoTemplate(fields=fields_of(pages, origins, names, tidy=False))
    data = [template.extract(documents[page.name])[0] for page in unseen]
    found = [
        {path[-1] if path[-1] != measure.LIST else path[-2]: v for path, v in measure.columns(each).items()}
        for each in data
    ]
    fair, facts = scorer.fair_facts(samples, unseen, gold), scorer.facts_on(unseen, gold)
    wanted = [fact for fact in fair if fact in gold["wanted"]]
    fine = [fact for fact in fair if fact not in wanted]
    site = Site(
        name, len(samples), pages, gold["kind"] == "list", is_whole, gold["names"], wanted, fine, gold["absent"]
    )
    bags = {column: [own.get(names[column], []) for own in found] for column in origins.slots}
    site.gives = {column: {} for column, own in bags.items() if any(own)}
    bases = [page.base for page in unseen]
    got = {column: _page_words(bags[column]) for column in site.gives}
    true = {fact: {word for each in spellings for word in _page_words(each)} for fact, spellings in facts.items()}
    for column, fact in product(site.gives, facts):
        if len(got[column] & true[fact]) >= SHARED_WORDS * min(len(got[column]), len(true[fact])):
            likeness = scorer.likeness(facts[fact], bags[column], bases, once=not site.is_list)
            if likeness:
                site.gives[column][fact] = likeness
    expected = sum(len(gold["pages"][page.name].get("records", ())) for page in unseen) or 1
    site.rows = {
        inner: sum(len((each or {}).get(names[inner], ())) for each in data) / expected for inner in pages.lists
    }
    return site


def _page_words(bags: list[list[str]]) -> set[tuple[int, str]]:
    return {(page, word) for page, bag in enumerate(bags) for value in bag for word in measure.words(value)}
