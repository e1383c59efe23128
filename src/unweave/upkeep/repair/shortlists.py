"""The few likely partners of each item, so that not every pair needs a close look."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence


def shortlists[Item](
    old: Sequence[Item], new: Sequence[Item], clues: Callable[[Item], Iterable[Hashable]], most: int
) -> list[Sequence[Item]]:
    """For each of `old`, at most so many of `new`: those with which it shares the most `clues`, and the rarest."""
    if len(new) <= most:
        return [new] * len(old)
    holders: defaultdict[Hashable, list[int]] = defaultdict(list)
    for number, item in enumerate(new):
        for clue in dict.fromkeys(clues(item)):
            holders[clue].append(number)
    chosen = []
    for item in old:
        votes: Counter[int] = Counter()
        for clue in dict.fromkeys(clues(item)):
            # A clue that very many share would bring the square back. Votes are whole, so that no order matters.
            if 0 < len(numbers := holders.get(clue, ())) <= 2 * most:
                for number in numbers:
                    votes[number] += 2 * most // len(numbers)
        best = sorted(votes, key=lambda number: (-votes[number], number))[:most]
        chosen.append([new[number] for number in sorted(best)])
    return list(chosen)
