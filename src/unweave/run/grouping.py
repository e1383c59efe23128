"""Sample pages, grouped by template."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from unweave.run.kinship import Kinship, kinship, shared_markup
from unweave.run.sampling import Sample
from unweave.wrapper.shape import Shape

# Pages of unrelated sites share less markup than this, even plain ones that are all tables.
RELATED_MARKUP = 0.3
# Close kin share this much markup and text. The less markup differs, the more the text may, as in free descriptions.
_CLOSE = (Kinship(0.35, 0.6, 0), Kinship(0.6, 0.5, 0), Kinship(0.8, 0.4, 0))
# A group joins another if this share of its own text stands at the other's spots. The figures are for one page, two
# and more: the fewer they are, the less they would learn by themselves, and the weaker the sign of another kind.
_DISTANT_TEXT = (0.3, 0.45, 0.7)
# Comparing a page with only a few of each group keeps the time linear. One that is nearly a copy adds nothing.
_MOST_SPOKESMEN = 10
_NEAR_COPY = 0.95
# More samples than this rarely change a rule, unless they show a spot that the others lack.
EVEN_PAGES = 30
_NOVEL_PAGES = 15
# A part must be on this many of those pages, or the method would leave it out as too rare.
WITNESSES = 10


@dataclass(eq=False)
class Group:
    """Samples of one template. `spokesmen` are the few shapes that other pages are compared with."""

    samples: list[Sample]
    spokesmen: list[Shape]

    def absorb(self, other: "Group") -> None:
        self.samples = sorted(self.samples + other.samples)
        for shape in other.spokesmen:
            has_room = len(self.spokesmen) < _MOST_SPOKESMEN
            if has_room and not any(min(kinship(shape, known)[:2]) >= _NEAR_COPY for known in self.spokesmen):
                self.spokesmen.append(shape)

    def well_shown_spots(self) -> frozenset[str]:
        shown = Counter(spot for sample in self.samples for spot in sample.shape.contents)
        return frozenset(spot for spot, count in shown.items() if count >= WITNESSES)

    def teachers(self, required: Collection[Sample] = ()) -> list[Sample]:
        """The `required` samples, an even few, and then those that show the most spots which these hardly do."""
        chosen = [sample for rank, sample in enumerate(self.samples) if rank < EVEN_PAGES or sample in required]
        rest = [sample for sample in self.samples if sample not in chosen]
        shown = Counter(spot for sample in chosen for spot in sample.shape.contents)
        anywhere = Counter(spot for sample in self.samples for spot in sample.shape.contents)

        def novelty(sample: Sample) -> int:
            lacking = (spot for spot in sample.shape.contents if shown[spot] < WITNESSES)
            # A spot that only one page has teaches nothing, and a common one most.
            return sum((min(anywhere[spot], WITNESSES) - 1) ** 2 for spot in lacking)

        while rest and len(chosen) < EVEN_PAGES + _NOVEL_PAGES and novelty(best := max(rest, key=novelty)):
            rest.remove(best)
            chosen.append(best)
            shown.update(best.shape.contents.keys())
        return sorted(chosen)


def group(samples: Iterable[Sample]) -> list[Group]:
    """The groups of `samples`, the largest first."""
    groups: list[Group] = []
    for sample in sorted(samples):
        kin = [each for each in groups if is_close(sample.shape, each.spokesmen)]
        alone = Group([sample], [sample.shape])
        if not kin:
            groups.append(alone)
            continue
        for other in (*kin[1:], alone):
            kin[0].absorb(other)
        groups = [each for each in groups if each not in kin[1:]]
    return _largest_first(_join_distant_kin(_largest_first(groups)))


def is_close(shape: Shape, spokesmen: Sequence[Shape]) -> bool:
    """Whether `shape` is surely of the same template as one of `spokesmen`."""
    for known in spokesmen:
        if shared_markup(shape, known) >= RELATED_MARKUP:
            found = kinship(shape, known)
            if any(found.markup >= least.markup and found.text >= least.text for least in _CLOSE):
                return True
    return False


def _join_distant_kin(groups: list[Group]) -> list[Group]:
    for guest in reversed(groups.copy()):
        hosts = [(_distant_kinship(guest, other), other) for other in groups if other is not guest]
        closeness, host = max(hosts, key=lambda pair: pair[0], default=(0.0, guest))
        if closeness >= _DISTANT_TEXT[min(len(guest.samples), len(_DISTANT_TEXT)) - 1]:
            host.absorb(guest)
            groups.remove(guest)
    return groups


def _distant_kinship(guest: Group, host: Group) -> float:
    pairs = ((first, second) for first in guest.spokesmen for second in host.spokesmen)
    return max((kinship(*pair).own_text for pair in pairs if shared_markup(*pair) >= RELATED_MARKUP), default=0.0)


def _largest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda each: (-len(each.samples), each.samples[0]))
