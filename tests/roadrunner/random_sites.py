"""Random types, prefix mark-up encodings and rich samples, for the tests of Theorem 8.1."""

from itertools import count

from unweave.roadrunner.study import (
    Encoding,
    List,
    ListInstance,
    Optional,
    OptionalInstance,
    Tuple,
    U,
    is_rich,
    labelled,
)

# So few names make symbols recur in every way that Definition 4.10 allows.
NAMES = ["b", "i", "u"]


def random_type(rng, depth=3):
    attributes = [random_attribute(rng, depth) for _ in range(rng.randint(1, 3))]
    if all(isinstance(attribute, Optional) for attribute in attributes):
        attributes.insert(rng.randint(0, len(attributes)), U)
    return Tuple(*attributes)


def random_attribute(rng, depth):
    attribute = List(random_type(rng, depth - 1)) if depth and rng.random() < 0.4 else U
    return Optional(attribute) if rng.random() < 0.3 else attribute


def random_instance(rng, sigma, values):
    if sigma == U:
        return values()
    if isinstance(sigma, Tuple):
        return Tuple(*(random_instance(rng, child, values) for child in sigma.children))
    [child] = sigma.children
    if isinstance(sigma, List):
        return ListInstance(*(random_instance(rng, child, values) for _ in range(rng.randint(1, 3))))
    return OptionalInstance(random_instance(rng, child, values)) if rng.random() < 0.6 else None


def rich_sample(rng, sigma, values):
    instances = []
    while not is_rich(instances, sigma):
        instances.append(random_instance(rng, sigma, values))
    rng.shuffle(instances)
    return instances


def random_prefix_encoding(rng, sigma):
    """Random delimiters. Those of a point of choice are drawn again until they differ from its child's."""
    nodes = dict(labelled(sigma))
    tagging = {label: random_delimiters(rng, is_leaf=node == U) for label, node in nodes.items()}
    while violations := (encoding := Encoding(sigma, tagging)).violations():
        for violation in violations:
            for label in (parent := violation.split()[0], f"{parent}.0"):
                tagging[label] = random_delimiters(rng, is_leaf=nodes[label] == U)
    return encoding


def random_delimiters(rng, is_leaf):
    start, end = padding(rng), padding(rng)
    for _ in range(rng.randint(0 if is_leaf and start and end else 1, 2)):
        name = rng.choice(NAMES)
        start, end = f"{padding(rng)}<{name}>{start}", f"{end}</{name}>{padding(rng)}"
    return start, end


def padding(rng):
    """Well-formed mark-up without data, most often none."""
    if rng.random() < 0.65:
        return ""
    name = rng.choice(NAMES)
    return f"<{name}>{padding(rng)}</{name}>{padding(rng)}"


def block_encoding(rng, sigma):
    """Mark-up that a browser leaves as it is, with a class for each node and a block of its own for each value."""
    tagging = {}
    for number, (label, node) in enumerate(labelled(sigma)):
        name = rng.choice(["div", "p"] if node == U else ["div", "section", "article"])
        tagging[label] = f'<{name} class="{spelled(number)}">', f"</{name}>"
    start, end = tagging["root"]
    tagging["root"] = f"<html><head></head><body>{start}", f"{end}</body></html>"
    return Encoding(sigma, tagging)


def distinct_words():
    """A function that never gives the same word twice."""
    numbers = count(1000)
    return lambda: spelled(next(numbers) * 7919 % 100_003)


def spelled(number):
    return "".join(["ba", "ke", "li", "mo", "nu", "pa", "re", "si", "to", "vu"][int(digit)] for digit in f"{number:02}")
