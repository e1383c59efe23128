"""Sample pages, grouped by template."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from unweave.run.index_pages import articles_among
from unweave.run.parts import parts_of, worded_slots
from unweave.run.sampling import Sample
from unweave.run.similarity import Similarity, shared_markup, shared_words, similarity
from unweave.run.sites import one_site_among
from unweave.wrapper import Shape

# Pages of unrelated sites share less markup than this, even plain ones that are all tables.
_RELATED_MARKUP = 0.3
# Nor do they share this much of their texts, as a site's pages do even when every class has a new hash.
_RELATED_WORDS = 0.2
# Close pages share this much markup and text. The less markup differs, the more the text may, as in free descriptions.
_CLOSE = (Similarity(0.35, 0.6, 0), Similarity(0.6, 0.5, 0), Similarity(0.8, 0.4, 0))
# A group joins another if this share of its own text stands at the other's slots. The figures are for one page, two
# and more: the fewer they are, the less they would learn by themselves, and the weaker the sign of another kind.
_DISTANT_TEXT = (0.3, 0.45, 0.7)
# A group's core is the slots that this share of its samples fill. Another group has that core if it knows most of them,
# each from a fair part of its own samples.
_CORE_PRESENCE = 0.8
_CORE_SHARE = 0.85
_KNOWN_PRESENCE = 0.1
_SAMPLES_WITH_CORE = 3
# Comparing a page with only a few of each group keeps the time linear. One that is nearly a copy adds nothing.
_MOST_REPRESENTATIVES = 10
_NEAR_COPY = 0.95
# More samples than this rarely change a rule, unless they show a part that the others lack.
EVEN_PAGES = 30
_NOVEL_PAGES = 20
# A rare part is learned from this many pages, if there are so many, so that its rule is no accident.
PAGES_OF_A_PART = 10


@dataclass(eq=False)
class Group:
    """Samples of one template. `representatives` are the few shapes that other pages are compared with."""

    samples: list[Sample]
    representatives: list[Shape]

    def absorb(self, other: Group) -> None:
        self.samples = sorted(self.samples + other.samples)
        for shape in other.representatives:
            has_room = len(self.representatives) < _MOST_REPRESENTATIVES
            if has_room and not any(min(similarity(shape, known)[:2]) >= _NEAR_COPY for known in self.representatives):
                self.representatives.append(shape)

    def slot_counts(self) -> Counter[str]:
        """How many of the samples have text at each slot."""
        return Counter(slot for sample in self.samples for slot in sample.shape.contents)

    def teachers(self, required: Collection[Sample] = ()) -> list[Sample]:
        """The `required` samples, an even few, and then those that show the most parts which these hardly do."""
        chosen = [sample for rank, sample in enumerate(self.samples) if rank < EVEN_PAGES or sample in required]
        if not (rest := [sample for sample in self.samples if sample not in chosen]):
            return chosen
        worded = worded_slots([sample.shape for sample in self.samples])
        parts = {sample.digest: parts_of(sample.shape, worded) for sample in self.samples}
        shown = Counter(part for sample in chosen for part in parts[sample.digest])
        anywhere = Counter(part for own in parts.values() for part in own)

        def novelty(sample: Sample) -> int:
            lacking = (part for part in parts[sample.digest] if shown[part] < PAGES_OF_A_PART)
            # A part that only one page has teaches nothing, and a common one most, until it has been shown.
            return sum(
                (min(anywhere[part], PAGES_OF_A_PART) - 1) * (PAGES_OF_A_PART - shown[part]) ** 2 for part in lacking
            )

        while rest and len(chosen) < EVEN_PAGES + _NOVEL_PAGES and novelty(best := max(rest, key=novelty)):
            rest.remove(best)
            chosen.append(best)
            shown.update(parts[best.digest])
        return sorted(chosen)


def group(samples: Iterable[Sample]) -> list[Group]:
    """The groups of `samples`, the largest first."""
    groups: list[Group] = []
    for sample in sorted(samples):
        close = [each for each in groups if is_close(sample.shape, each.representatives)]
        alone = Group([sample], [sample.shape])
        if not close:
            groups.append(alone)
            continue
        for other in (*close[1:], alone):
            close[0].absorb(other)
        groups = [each for each in groups if each not in close[1:]]
    return _largest_first(part for each in _join_distant(_largest_first(groups)) for part in _divided(each))


def of_another_template(samples: Sequence[Sample]) -> list[Sample]:
    """Those of `samples` that must be kept apart from the others, however much markup they share."""
    return one_site_among(samples) or articles_among(samples)


def _divided(mixed: Group) -> list[Group]:
    if not (apart := of_another_template(mixed.samples)):
        return [mixed]
    return _divided(_joined(apart)) + _divided(_joined([sample for sample in mixed.samples if sample not in apart]))


def _joined(samples: Sequence[Sample]) -> Group:
    first, *others = (Group([sample], [sample.shape]) for sample in samples)
    for other in others:
        first.absorb(other)
    return first


def is_close(shape: Shape, representatives: Sequence[Shape]) -> bool:
    """Whether `shape` is surely of the same template as one of `representatives`."""
    for known in representatives:
        if shared_markup(shape, known) >= _RELATED_MARKUP:
            found = similarity(shape, known)
            if any(found.markup >= least.markup and found.text >= least.text for least in _CLOSE):
                return True
    return False


def _join_distant(groups: list[Group]) -> list[Group]:
    for guest in reversed(groups.copy()):
        hosts = [other for other in groups if other is not guest and are_related(guest, other)]
        nearest = max(hosts, key=lambda host: _distant_similarity(guest, host), default=None)
        least = _DISTANT_TEXT[min(len(guest.samples), len(_DISTANT_TEXT)) - 1]
        if nearest is None or _distant_similarity(guest, nearest) < least:
            nearest = next((host for host in hosts if _share_core(guest, host)), None)
        if nearest:
            nearest.absorb(guest)
            groups.remove(guest)
    return groups


def are_related(first: Group, second: Group) -> bool:
    """Whether two groups may be of one site."""
    return any(
        _share_markup(*pair) or shared_words(*pair) >= _RELATED_WORDS
        for pair in product(first.representatives, second.representatives)
    )


def _share_markup(first: Shape, second: Shape) -> bool:
    """Much of it, or all that `first` has, as a page does that lacks a large optional part."""
    if shared_markup(first, second) >= _RELATED_MARKUP:
        return True
    return first.marks <= second.marks and any(not mark.startswith("body") for mark in first.marks)


def _share_core(guest: Group, host: Group) -> bool:
    """Whether each group has the other's core, however much else their pages hold, as those of a manual do."""
    host_core = _core(host)
    return bool(host_core) and _has_core(guest, host_core) and _has_core(host, _core(guest))


def _core(group: Group) -> list[str]:
    """The slots where nearly all samples have text, and not the same. Too few samples show none."""
    if len(group.samples) < _SAMPLES_WITH_CORE:
        return []
    checksums: defaultdict[str, list[int]] = defaultdict(list)
    for sample in group.samples:
        for slot, content in sample.shape.contents.items():
            checksums[slot].append(content.checksum)
    least = _CORE_PRESENCE * len(group.samples)
    return [slot for slot, found in checksums.items() if len(found) >= least and len(set(found)) > 1]


def _has_core(group: Group, core: Sequence[str]) -> bool:
    shown = group.slot_counts()
    return sum(shown[slot] >= _KNOWN_PRESENCE * len(group.samples) for slot in core) >= _CORE_SHARE * len(core)


def _distant_similarity(guest: Group, host: Group) -> float:
    pairs = product(guest.representatives, host.representatives)
    return max((similarity(*pair).own_text for pair in pairs if _share_markup(*pair)), default=0.0)


def _largest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda each: (-len(each.samples), each.samples[0]))
