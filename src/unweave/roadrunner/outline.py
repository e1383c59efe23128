"""The parts of a grammar that yield data, under the anonymous labels of Figure 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

from unweave.roadrunner.grammar import Hook, PCData, Plus, Region, String


@dataclass(frozen=True)
class Part:
    """A #PCDATA, Hook or Plus node, and so one entry of a derivation.

    A value has a letter for a `label`, and a list of values has `list_1`, `list_2` and so on. An optional that holds
    only constant text counts as a value, because the samples were merely not rich for it.
    """

    node: PCData | Hook | Plus
    label: str = ""
    parts: Sequence[Part] = ()

    @property
    def has_data(self) -> bool:
        return bool(self.label) or any(part.has_data for part in self.parts)

    @property
    def constant(self) -> str:
        """The text of an optional that counts as a value."""
        return _constant_text(self.node.body) if self.label and isinstance(self.node, Hook) else ""


def outline(grammar: Region) -> list[Part]:
    letters = ("".join(letter) for width in count(1) for letter in product(ascii_uppercase, repeat=width))
    return _outline(grammar, letters, (f"list_{number}" for number in count(1)))


def _outline(region: Region, letters: Iterator[str], lists: Iterator[str]) -> list[Part]:
    parts = []
    for node in region:
        if isinstance(node, PCData):
            parts.append(Part(node, next(letters)))
        elif isinstance(node, Hook | Plus):
            label = next(lists) if isinstance(node, Plus) and _holds_data(node.body) else ""
            if isinstance(node, Hook) and _has_words(node.body) and not _holds_data(node.body):
                label = next(letters)
            parts.append(Part(node, label, _outline(node.body, letters, lists)))
    return parts


def _holds_data(region: Region) -> bool:
    return any(
        isinstance(node, PCData)
        or (isinstance(node, Hook) and _has_words(node.body))
        or (isinstance(node, Hook | Plus) and _holds_data(node.body))
        for node in region
    )


def _has_words(region: Region) -> bool:
    return any(map(str.isalnum, _constant_text(region)))


def _constant_text(region: Region) -> str:
    return " ".join(node.value for node in region if isinstance(node, String) and not node.attribute)


def schema_of(grammar: Region) -> str:
    """The schema as Figure 1 prints it, such as `A(B)?(C(DEF)+G)+`. After Z, labels are set apart by spaces."""
    return _schema(outline(grammar)).strip()


def _schema(parts: Sequence[Part]) -> str:
    printed = ""
    for part in parts:
        letters = part.label if len(part.label) == 1 else f" {part.label}"
        if isinstance(part.node, PCData):
            printed += letters
        elif part.has_data:
            inside = letters if part.constant else _schema(part.parts)
            printed += f"({inside.strip()}){'?' if isinstance(part.node, Hook) else '+'}"
    return printed
