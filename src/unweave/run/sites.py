"""Plain pages of different sites, which share so much markup that they pass for variants of one template."""

from collections.abc import Sequence

from unweave.features.counting import grouped
from unweave.run.sampling import Sample

_LEAST_PAGES = 2


def one_site_among(samples: Sequence[Sample]) -> list[Sample]:
    """The samples of one site, if the others are of other sites.

    Both sides must have slots of their own. Sites that run the very same template share one, since the same rules
    read them and no selector could tell their pages apart.
    """
    by_imprint = grouped(samples, lambda sample: sample.shape.imprint)
    if 0 in by_imprint or any(len(pages) < _LEAST_PAGES for pages in by_imprint.values()):
        return []
    for imprint, own in by_imprint.items():
        others = [pages for other, pages in by_imprint.items() if other != imprint]
        if others and all(_has_own_slot(own, other) and _has_own_slot(other, own) for other in others):
            return own
    return []


def _has_own_slot(own: Sequence[Sample], others: Sequence[Sample]) -> bool:
    """Whether `own` pages all hold data at a slot that the `others` lack."""
    slots = set.intersection(*({*sample.shape.contents} for sample in own))
    slots.difference_update(*(sample.shape.contents for sample in others))
    return any(len({sample.shape.contents[slot].checksum for sample in own}) > 1 for slot in slots)
