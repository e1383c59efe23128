"""Data in a page's scripts, and pages that are JSON. A path of keys is its own rule, so nothing here needs locating."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from unweave.auto import parameters
from unweave.auto.discover.metadata import LINE_BREAK
from unweave.auto.slots import Scope, Slot
from unweave.core.html import Document
from unweave.core.values import kind_of
from unweave.features.counting import glance, mean, spread
from unweave.features.memory import seen_text
from unweave.rules import (
    ANY_ENDING,
    JSON_LD,
    JSON_PAGE,
    ROOT_STEP,
    TYPE_STEP,
    Rule,
    extended,
    finder,
    follow,
    json_paragraphs,
    json_text,
    script_rules,
    selector,
)

# The start of a key that goes on with the identifier of its value, as "Product:17" or "item-17" does.
_KEY_STEM = re.compile(r"[^\W\d]*+(?:[:(/]|[-.]?(?=\d))")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[\w+/=.-]{24,}|1\d{9}(?:\d{3})?(?:\.\d+)?")

type Path = tuple[str | int, ...]
type Holders = dict[int, list[Any]]
"""The values at one path, by the index of their record."""


def json_candidates(documents: Sequence[Document]) -> Scope:
    """All the lists and slots of pages that are JSON."""
    pages = Scope([document.tree for document in documents], list(range(len(documents))), is_unseen=True)
    rule = Rule(JSON_PAGE, json=(ROOT_STEP,))
    holders = _holders(rule, pages)
    is_array = any(document.source_text.lstrip().startswith("[") for document in documents)
    _Descent(pages, is_whole=True).visit(rule, holders, is_array)
    return pages


def add_script_data(pages: Scope) -> None:
    """Add what the scripts of `pages` say beyond its slots: the likeliest few values of their state, and lists."""
    found = Scope(pages.records, pages.pages)
    some = spread(pages.records, parameters.PAGES_WITH_SCRIPTS_READ)
    programs = Counter(text for tree in some for text in {script.text for script in tree.select("script")})
    # Libraries and settings are the same on several pages, and take long to read.
    repeated = {text for text, count in programs.items() if count > max(1, parameters.HALF * len(some))}
    counts = Counter(rule for tree in some for rule in script_rules(tree, repeated))
    for rule in (rule for rule, count in counts.items() if count >= parameters.HALF * len(some)):
        first, *others = map(finder(rule), some)
        if not others or any(other != first for other in others):
            _Descent(found).visit(rule, _holders(rule, pages))
    # The single values of JSON-LD are slots already.
    found.slots = [slot for slot in found.slots if slot.rule and slot.rule.css != JSON_LD]
    texts = [seen_text(body) if (body := tree.select_one("body")) else "" for tree in pages.records]
    _keep_likeliest(found, texts, pages.slots)
    pages.slots += found.slots
    pages.lists += found.lists


def _holders(rule: Rule, pages: Scope) -> Holders:
    find = finder(rule)
    return {page: found for page, tree in enumerate(pages.records) if (found := find(tree))}


@dataclass
class _Descent:
    """Goes down the JSON of all records at once. If it `is_whole` it is the page, and none of it is passed over."""

    scope: Scope
    is_whole: bool = False
    lists_above: int = 0
    visits: list[int] = field(default_factory=lambda: [parameters.MOST_JSON_PATHS])
    """How many more paths may be visited, by this descent and those into its lists."""

    def visit(self, rule: Rule, holders: Holders, is_array: bool = False) -> None:
        self.visits[0] -= 1
        if self.visits[0] < 0 or len(rule.json) > parameters.DEEPEST_JSON_PATH or self._is_constant(holders):
            return
        self._add_slot(rule, holders, is_array)
        inner = {index: found for index, values in holders.items() if (found := _records_among(values))}
        are_records = _are_of_one_kind if rule.json == (ROOT_STEP,) else _differ
        if (self.is_whole and is_array) or any(map(are_records, inner.values())):
            self._add_list(rule, inner)
        else:
            self.descend(rule, inner)

    def descend(self, rule: Rule, holders: Holders) -> None:
        for step in _steps(holders, self.is_whole):
            found = {index: values for index, items in holders.items() if (values := follow(items, [step]))}
            is_array = any(isinstance(item.get(step), list) for items in holders.values() for item in items)
            if found:
                self.visit(extended(rule, step), found, is_array)

    def _is_constant(self, holders: Holders) -> bool:
        if self.is_whole or len(self.scope.records) == 1:
            return False
        first, *others = holders.values() or [[]]
        return all(other == first for other in others)

    def _add_slot(self, rule: Rule, holders: Holders, is_array: bool) -> None:
        texts = {
            index: found for index, values in holders.items() if (found := [*filter(None, map(json_text, values))])
        }
        some = [found[0] for found in glance([*texts.values()])]
        if not texts or (not self.is_whole and mean(map(_is_token, some)) > parameters.HALF):
            return
        is_many = (self.is_whole and is_array) or any(map(_differ, texts.values()))
        if any(json_paragraphs(values[0]) != json_text(values[0]) for values in holders.values()):
            rule = replace(rule, read="paragraphs")
        values = {index: LINE_BREAK.join(found) if is_many else found[0] for index, found in texts.items()}
        slot = Slot({}, values, read="lines" if is_many else "text", label=_label(rule), is_unseen=True, rule=rule)
        self.scope.slots.append(slot)

    def _add_list(self, rule: Rule, holders: Holders) -> None:
        if self.lists_above >= parameters.MOST_NESTED_JSON_LISTS:
            return
        owners = [index for index, items in holders.items() for _ in items]
        records = [item for items in holders.values() for item in items]
        pages = [self.scope.pages[owner] for owner in owners]
        scripts: Sequence[Any] = self.scope.anchors or [
            next(iter(selector(rule)(tree)), None) for tree in self.scope.records
        ]
        inner = Scope(
            records, pages, [scripts[owner] for owner in owners], owners, label=_label(rule), rule=rule, is_unseen=True
        )
        descent = _Descent(inner, self.is_whole, self.lists_above + 1, self.visits)
        descent.descend(Rule(), {index: [record] for index, record in enumerate(records)})
        if inner.slots or inner.lists:
            self.scope.lists.append(inner)


def _records_among(values: Iterable[Any]) -> list[dict[str, Any]]:
    return [value for value in values if isinstance(value, dict) and "@value" not in value]


def _differ(values: Sequence[Any]) -> bool:
    return any(value != values[0] for value in values)


def _are_of_one_kind(items: Sequence[dict[str, Any]]) -> bool:
    """Whether the objects at the root are records, and not the separate scripts or components of a page."""
    return _differ(items) and all(item.keys() == items[0].keys() for item in items)


def _steps(holders: Holders, is_whole: bool) -> list[str]:
    """The keys that the template wrote, and one step for all keys that are the identifiers of objects of one kind."""
    if any(_is_index(item) for items in holders.values() for item in items[:1]):
        return [ANY_ENDING]
    having: Counter[str] = Counter()
    stems: dict[str, str] = {}
    for items in holders.values():
        pairs = [pair for item in items for pair in islice(item.items(), parameters.MOST_JSON_KEYS)]
        having.update(dict.fromkeys((key for key, _ in pairs), 1))
        stems |= {key: stem[0] for key, value in pairs if isinstance(value, dict) and (stem := _KEY_STEM.match(key))}
    identified = {stem for key, stem in stems.items() if having[key] < len(holders) or key[len(stem) :].isdecimal()}
    least = 1 if is_whole else min(2, len(holders))
    steps = (
        stems[key] + ANY_ENDING if stems.get(key) in identified else key
        for key, count in having.items()
        if count >= least or key in stems
    )
    # These start the keys that frameworks keep for themselves.
    return [step for step in dict.fromkeys(steps) if not step.startswith(("@type", "@context", "@graph", "__", "$"))]


def _is_index(item: dict[str, Any]) -> bool:
    """Whether `item` only holds records of one kind under their names."""
    first = next(iter(item.values()), None)
    if len(item) < parameters.LEAST_INDEXED_RECORDS or not isinstance(first, dict) or len(first) < 2:
        return False
    return all(isinstance(value, dict) and value.keys() == first.keys() for value in item.values())


def _label(rule: Rule) -> str:
    steps = (str(step).removeprefix(TYPE_STEP).strip("*:(/-.@") for step in rule.json)
    return " ".join(filter(None, steps))


def _is_token(value: str) -> bool:
    """Whether it is a hash, a key or a clock's reading, which differs with each request."""
    is_slug = value.count("-") > 1 and not re.fullmatch(r"[\da-fA-F-]+", value) and value.islower()
    return bool(_TOKEN.fullmatch(value)) and not is_slug and kind_of(value) not in ("url", "image", "date")


def _keep_likeliest(
    scope: Scope, texts: Sequence[str], known: Sequence[Slot] = (), most: int = parameters.MOST_SCRIPT_SLOTS
) -> None:
    """Leave in `scope` few slots and lists: first those of objects that the `texts` of the pages show too."""

    def is_shown(slot: Slot, among: Scope) -> bool:
        pairs = [(value, texts[among.pages[index]]) for index, value in glance([*slot.values.items()])]
        return mean(len(value) > parameters.CHANCE_LENGTH and value in text for value, text in pairs) > parameters.HALF

    shown = {_parent(slot) for slot in scope.slots if is_shown(slot, scope)}

    def distance(slot: Slot) -> int:
        """How many steps its object stands below one that the page shows."""
        path = _parent(slot)
        near = range(min(len(path), parameters.STEPS_BELOW_SHOWN + 1))
        return next(
            (steps for steps in near if path[: len(path) - steps] in shown), len(path) + parameters.STEPS_BELOW_SHOWN
        )

    ranked = list(_without_copies(sorted(scope.slots, key=distance), known))
    far = [slot for slot in ranked if distance(slot) > parameters.STEPS_BELOW_SHOWN]
    kept = set(ranked[:most])
    # A page that shows next to nothing has all its facts here.
    if not scope.anchors and (shown or sum(not slot.is_unseen for slot in known) > 1):
        kept -= set(far[parameters.MOST_UNRELATED_SCRIPT_SLOTS :])
    scope.slots = [slot for slot in scope.slots if slot in kept]
    lists = [inner for inner in scope.lists if _is_new_list(inner)]
    lists.sort(key=lambda inner: (not any(is_shown(slot, inner) for slot in inner.slots), -_size(inner)))
    scope.lists = lists[: parameters.MOST_INNER_SCRIPT_LISTS if scope.anchors else parameters.MOST_SCRIPT_LISTS]
    for inner in scope.lists:
        is_first = inner is lists[0] and not scope.anchors
        _keep_likeliest(inner, texts, most=most if is_first else parameters.MOST_UNRELATED_SCRIPT_SLOTS)


def _parent(slot: Slot) -> Path:
    return (slot.rule.selector, *slot.rule.json[:-1]) if slot.rule else ()


def _without_copies(slots: Iterable[Slot], known: Sequence[Slot]) -> Iterator[Slot]:
    """The `slots` that say something new."""
    by_values = {tuple(sorted(slot.values.items())): slot for slot in reversed(known)}
    for slot in slots:
        if by_values.setdefault(tuple(sorted(slot.values.items())), slot) is slot:
            yield slot


def _is_new_list(inner: Scope) -> bool:
    """A list with one value in each record is a slot already, if it stands in JSON-LD."""
    is_json_ld = inner.rule is not None and inner.rule.css == JSON_LD
    return len(inner.slots) + len(inner.lists) > (1 if is_json_ld else 0)


def _size(inner: Scope) -> int:
    return sum(len(slot.values) for slot in inner.slots)
