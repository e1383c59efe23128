"""Keep each fact once, where it is most surely found."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from unweave.auto.discover.metadata import LINE_BREAK
from unweave.auto.slots import Scope, Slot
from unweave.core.links import LINK_ATTRIBUTES
from unweave.features.counting import commonest, grouped, mean, spread
from unweave.features.labels import label_key
from unweave.features.texts import ELLIPSES

_RECORDS_READ = 60
# A copy may differ in a few records, where the template cut it short or wrote it another way.
_NEARLY_ALWAYS = 0.85
# A shorter text may stand inside another by chance.
_TELLING_LENGTH = 4
# A longer value is words, in which marks do not matter, and a still longer one may have been cut short.
_NUMBER_LENGTH = 12
_EXCERPT_LENGTH = 40
# A title for search engines is the page's own, with at most this many times as much added.
_TITLE_PADDING = 5
_ABOUT_THE_PREVIEW = frozenset({"width", "height", "site_name", "locale", "alt", "secure_url", "thumbnailUrl"})
_IN_JSON_LD = {"published_time": "datePublished", "modified_time": "dateModified", "url": "url"}
_NOT_WORD = re.compile(r"[\W_]+")

Texts = dict[int, str]


def drop_copies(scope: Scope) -> None:
    """Remove the slots that say nothing that another does not. The names that they had become its hints."""
    some = set(spread(range(len(scope.records)), _RECORDS_READ))
    kept: dict[Slot, Texts] = {}
    listed = [_by_owner(inner, _plain_values(slot)) for inner in scope.lists for slot in inner.slots]
    for slot in sorted(scope.slots, key=lambda slot: _rank(slot, scope)):
        indices = [index for index in slot.values if index in some] or list(slot.values)
        texts = _plain_values(slot)
        original = next((other for other, theirs in kept.items() if _is_copy(slot, texts, other, theirs)), None)
        if original is not None:
            original.hints += [slot.label] * bool(slot.label)
            _fall_back(original, slot, scope)
        elif not _is_derived(slot, {index: texts[index] for index in indices}, [*kept.values()], listed):
            kept[slot] = texts
    scope.slots = [slot for slot in scope.slots if slot in kept and not _restates(slot, kept)]
    _drop_copied_lists(scope)


def _restates(slot: Slot, kept: dict[Slot, Texts]) -> bool:
    """Whether it is metadata for search engines and social networks, and the page says the same in its own way."""
    if not slot.is_unseen or slot.rule is None:
        return False
    name = slot.label.rpartition(":")[2].rpartition(" ")[2]
    if slot.rule.json:
        return name in _ABOUT_THE_PREVIEW and (name not in ("width", "height") or "image" in slot.label)
    if name in _ABOUT_THE_PREVIEW or name == "type":
        return True
    if name == "title":
        texts = kept[slot]
        quoted = (
            mean(
                len(part := theirs.get(page, "")) > len(text) / _TITLE_PADDING and part in text
                for page, text in texts.items()
            )
            for other, theirs in kept.items()
            if not other.is_unseen and not other.attribute
        )
        if any(share >= _NEARLY_ALWAYS for share in quoted):
            return True
    keys = {step for other in kept if other.rule for step in other.rule.json[-2:]}
    return _IN_JSON_LD.get(name) in keys


def _drop_copied_lists(scope: Scope) -> None:
    """Remove lists whose every column another list has too, as one for small screens does."""
    kept: dict[Scope, list[Texts]] = {}
    for inner in sorted(scope.lists, key=lambda inner: (-len(inner.records), not inner.label)):
        columns = _columns(inner)
        if not columns or not any(all(column in theirs for column in columns) for theirs in kept.values()):
            kept[inner] = columns
    scope.lists = [inner for inner in scope.lists if inner in kept]


def _columns(inner: Scope) -> list[Texts]:
    """Each text of a list, at any depth, joined up for each record that holds the list."""
    own = [_plain_values(slot) for slot in inner.slots if slot.attribute not in ("alt", "title", *LINK_ATTRIBUTES)]
    deeper = [column for nested in inner.lists for column in _columns(nested)]
    return [_by_owner(inner, texts) for texts in (*own, *deeper) or map(_plain_values, inner.slots)]


def _rank(slot: Slot, scope: Scope) -> tuple[bool, float, bool, bool, float]:
    """Of two copies the one that comes first is kept: seen, often filled, whole, and with the safest rule."""
    is_heading = not slot.is_unseen and not slot.attribute and slot.element.closest("h1") is not None
    filled = round(len(slot.values) / len(scope.records), 2)
    values = slot.values.values()
    is_short = any(value.endswith(ELLIPSES) for value in values) or all(len(value) == 1 for value in values)
    return (
        slot.is_unseen,
        -filled,
        is_short,
        bool(slot.attribute) and slot.attribute not in LINK_ATTRIBUTES,
        slot.cost - is_heading - bool(slot.label),
    )


def _plain(text: str) -> str:
    return _NOT_WORD.sub("", text.casefold())


def _plain_values(slot: Slot) -> Texts:
    return {index: _plain(value) for index, value in slot.values.items()}


def _by_owner(inner: Scope, texts: Texts) -> Texts:
    parts = grouped(texts, inner.owners.__getitem__)
    return {owner: "".join(texts[index] for index in indices) for owner, indices in parts.items()}


def _is_copy(slot: Slot, texts: Texts, other: Slot, theirs: Texts) -> bool:
    if slot.is_unseen or slot.attribute == "alt":
        return (
            mean(
                _says_no_more(slot.values[index], other.values.get(index, ""), text, theirs.get(index, ""))
                for index, text in texts.items()
            )
            >= _NEARLY_ALWAYS
        )
    # "Ordered" and "Shipped" are two facts, even if the samples have the same day for both.
    mine, yours = slot.label or slot.header, other.label or other.header
    if mine and yours and label_key(mine) != label_key(yours) and not slot.attribute:
        return False
    if _are_initials(texts, theirs):
        return True
    if slot.attribute in LINK_ATTRIBUTES:
        return all(_same_page(value, other.values.get(index, "")) for index, value in slot.values.items())
    return all(
        _is_start(slot.values[index], text, theirs.get(index, ""))
        and _same_numbers(slot.values[index], other.values.get(index, ""))
        for index, text in texts.items()
    )


def _are_initials(texts: Texts, names: Texts) -> bool:
    """Whether each is the first letter of a name, as stands in for a missing portrait."""
    are_first = all(text.isalpha() and names.get(index, "")[:1] == text for index, text in texts.items())
    return are_first and len(set(texts.values())) > 1


def _same_page(link: str, other: str) -> bool:
    return link.partition("#")[0] == other.partition("#")[0]


def _is_start(value: str, text: str, whole: str) -> bool:
    return text == whole or (value.endswith(ELLIPSES) and whole.startswith(text))


def _same_numbers(one: str, other: str) -> bool:
    """Marks do not matter between words, but 1.5 is not 15."""
    return len(one) > _NUMBER_LENGTH or re.findall(r"-?\d+", one) == re.findall(r"-?\d+", other)


def _says_no_more(value: str, other: str, text: str, theirs: str) -> bool:
    if text == theirs or (len(text) > _EXCERPT_LENGTH and text[:-_TELLING_LENGTH] in theirs):
        return True
    try:
        return float(value) == float(re.sub(r"[^\d.]", "", other))
    except ValueError:
        return False


def _is_derived(slot: Slot, texts: Texts, others: Sequence[Texts], listed: Sequence[Texts]) -> bool:
    """Whether the slot only puts other values into fixed words, as "Buy X now" or the page's title does."""
    is_secondary = slot.is_unseen or slot.attribute in ("alt", "title", "aria-label", "content")
    if (
        slot.attribute in LINK_ATTRIBUTES
        or len(texts) < 2
        or (not is_secondary and (slot.attribute or slot.label or slot.element.closest("h1")))
    ):
        return False
    if is_secondary and any(
        mean(text == theirs.get(index) for index, text in texts.items()) >= _NEARLY_ALWAYS for theirs in listed
    ):
        return True
    if slot.read == "lines" and slot.is_unseen:
        lines = {index: [*map(_plain, slot.values[index].split(LINE_BREAK))] for index in texts}
        return any(
            mean(line in theirs.get(index, "") for index, own in lines.items() for line in own) >= _NEARLY_ALWAYS
            for theirs in (*others, *listed)
        )
    rests = []
    for index, text in texts.items():
        for part in sorted((theirs.get(index, "") for theirs in others), key=len, reverse=True):
            if len(part) >= _TELLING_LENGTH:
                text = text.replace(part, "|")
        rests.append(text)
    rest, share = commonest(rests)
    return "|" in rest and share >= _NEARLY_ALWAYS and (is_secondary or len(rest.strip("|")) >= _TELLING_LENGTH)


def _fall_back(original: Slot, copy: Slot, scope: Scope) -> None:
    """Read the page's metadata where the markup fails, if every sample had the same value in both."""
    is_twin = copy.is_unseen and copy.values == original.values and len(copy.values) == len(scope.records)
    is_link = original.attribute in LINK_ATTRIBUTES
    if (
        is_twin
        and not original.is_unseen
        and original.rule
        and not (original.rule.otherwise or original.cut or is_link)
    ):
        original.rule = replace(original.rule, otherwise=copy.rule)
