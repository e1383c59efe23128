"""Random island wrappers, and documents that they mark."""

from unweave.islands.study import IslandWrapper, MarkedText

SYMBOLS = "<>[]{}|#"
LETTERS = "abc"


def random_word(rng, alphabet, shortest, longest):
    return "".join(rng.choices(alphabet, k=rng.randint(shortest, longest)))


def random_wrapper(rng):
    """One to three islands, with one or two alternatives for each delimiter. No delimiter is part of another."""
    sizes = [rng.randint(1, 2) for _ in range(2 * rng.randint(1, 3))]
    words = []
    while len(words) < sum(sizes):
        word = random_word(rng, SYMBOLS, 2, 3)
        if not any(word in other or other in word for other in words):
            words.append(word)
    return IslandWrapper.of(*([words.pop() for _ in range(size)] for size in sizes))


def marked_document(rng, wrapper):
    """A completely marked document. Its values and filler hold pieces of delimiters, to mislead a learner."""

    def noise(shortest):
        return random_word(rng, 3 * LETTERS + SYMBOLS, shortest, 4)

    while True:
        text, rows = noise(0), []
        for _ in range(rng.randint(1, 3)):
            row = []
            for island in wrapper.islands:
                text += rng.choice(island.left)
                value = noise(1)
                row.append((len(text), len(text) + len(value)))
                text += value + rng.choice(island.right) + noise(0)
            rows.append(tuple(row))
        tuples = {tuple(text[start:end] for start, end in row) for row in rows}
        # Noise may spell a delimiter by chance, and then the marks would be wrong.
        if list(wrapper.spans(text)) == rows and wrapper.relation(text) == tuples:
            return MarkedText(text, rows, complete=True)
