"""A grammar as a wrapper file holds it: a list of strings, one a token or bracket.

["<ul>", "(", "<li>", "'Price:'", "<a href>", "href=#PCDATA", "#PCDATA", "</a>", "</li>", ")+", "</ul>"]
"""

import re
from collections.abc import Iterator, Sequence

from unweave.roadrunner.grammar import And, Hook, Node, PCData, Plus, Region, String, Tag

_OPENING_TAG = re.compile(r"<([^\s/]\S*)(?: (.+))?>", re.DOTALL)
_DATA = re.compile(r"(?:([\w-]+)=)?(?:#PCDATA|'(.*)')", re.DOTALL)
_PATTERNS: dict[str, type[Hook | Plus]] = {")?": Hook, ")+": Plus}


def write_grammar(region: Region) -> Iterator[str]:
    for node in region:
        if isinstance(node, Tag):
            yield str(node)
        elif isinstance(node, Hook | Plus):
            yield "("
            yield from write_grammar(node.body)
            yield ")?" if isinstance(node, Hook) else ")+"
        else:
            data = f"'{node.value}'" if isinstance(node, String) else "#PCDATA"
            yield f"{node.attribute}={data}" if node.attribute else data


def read_grammar(items: Sequence[str]) -> And:
    """The grammar that `items` spell. Raises ValueError if they spell none, or one that is not well formed."""
    regions: list[list[Node]] = [[]]
    unclosed: list[Tag | None] = []  # None stands for a bracket
    depth = 0
    for index, item in enumerate(items):
        if item == "(":
            regions.append([])
            unclosed.append(None)
        elif item in _PATTERNS and unclosed and unclosed[-1] is None and regions[-1]:
            unclosed.pop()
            body = And(regions.pop())
            regions[-1].append(_PATTERNS[item](body))
        elif unclosed and (tag := unclosed[-1]) and item == str(tag.partner()):
            unclosed.pop()
            regions[-1].append(tag.partner())
            depth -= 1
        elif found := _OPENING_TAG.fullmatch(item):
            tag = Tag(found[1], found[2] or "", depth)
            unclosed.append(tag)
            regions[-1].append(tag)
            depth += 1
        elif found := _DATA.fullmatch(item):
            regions[-1].append(PCData(found[1] or "") if found[2] is None else String(found[2], found[1] or ""))
        else:
            raise ValueError(f"item {index} of the grammar, {item!r}, is out of place or not a token")
    if unclosed:
        raise ValueError(f"the grammar never closes {unclosed[-1] or '('}")
    return And(regions[0])
