"""Make names of a page's words: its labels, its classes and its keys."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

from unweave.core.wording import numbered
from unweave.features.markup import LAYOUT_WORDS, is_generated, is_meaningful, is_utility, words_in

_MOST_WORDS = 4
# A label with more words, or a name with more letters, is a sentence.
_LONGEST_LABEL = 6
_LONGEST_NAME = 36
# In a script without spaces, so many letters are a sentence already.
_LONGEST_UNSPACED = 12
_FILLER = frozenset({"the", "a", "an", "and", "this", "of", "as", "on", "at", "is", "in", "from", "to", "for"})
# Words that by themselves name a fact, so that the rest of a class, such as a site's prefix, can go.
FACTS = frozenset(
    """abstract actor address age author availability brand caption category character city comments company country
    cuisine date description director discount domain downloads duration email excerpt genre headline isbn language
    likes location model name phone price publisher rank rating review reviews salary score seller shop sku snippet
    source status stock subtitle summary tag tags teaser time title type user username version views votes
    year""".split()  # noqa: SIM905
)
_SPELLINGS = {
    "desc": "description",
    "descr": "description",
    "byline": "author",
    "tel": "phone",
    "heading": "title",
    "pubdate": "date",
    "timestamp": "date",
    "addr": "address",
    "copy": "description",
    "flair": "label",
}
_QUALIFIERS = frozenset(
    {"old", "sale", "original", "short", "start", "end", "total", "count", "street", "release", "job"}
)
# Words that fit any element.
_VAGUE = LAYOUT_WORDS | frozenset(
    """area blank body card content contents data detail details entry false field form group header html info inner
    item items label line link links list meta node page part result results search section serp simple table target
    text tile true value view widget
    absmiddle before border chip class collapse divider drop faceout footer ghost handle head lazy lazyload lazyloaded
    load lockup media metadata more output overlay parser reduced rounded shadow spacer start tiny typography unstyled
    variant""".split()  # noqa: SIM905
)
# A shorter word in a class is usually an abbreviation that only the site knows.
_SHORTEST_WORD = 4


def snake_case(text: str) -> str:
    """`text` as a name, in its own script."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text.replace("(s)", "s").replace("%", " percent "))
    text = re.sub(r"^#", "number ", re.sub("['’]", "", text))
    words = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in text).lower().split()
    if len(words) > _MOST_WORDS:
        words = [word for word in words if word not in _FILLER]
    while words and words[-1] in _FILLER:
        words.pop()
    name = "_".join(list(dict.fromkeys(words))[:_MOST_WORDS])
    return name if any(map(str.isalpha, name)) else ""


def label_name(label: str) -> str:
    name = snake_case(label)
    longest = _LONGEST_NAME if name.isascii() else _LONGEST_UNSPACED * (1 + (" " in label))
    if len(label.split()) > _LONGEST_LABEL or len(name) > longest:
        return ""
    if len(name) == 1 and name.upper() != name and not label.rstrip().endswith(":"):
        return ""
    return "author" if name in ("by", "posted_by", "written_by", "submitted_by", "author_name") else name


def key_name(path: str) -> str:
    """A name for a key of the page's metadata, such as "aggregateRating ratingValue" or "offers price"."""
    *outer, key = [snake_case(step) for step in path.split()] or [""]
    if outer and key in ("name", "text", "value"):
        return outer[-1]
    return f"{outer[-1]}_{key}" if outer and key in ("url", "description", "image", "width", "height", "title") else key


def class_name(name: str, context: frozenset[str] = frozenset()) -> str:
    """The name in a class or an id, or "". The words of `context` belong to its surroundings."""
    # Build tools keep the author's name beside their hash: "Card_price__3xK9z", "styles__Price-sc-1a2b".
    parts = [part for part in re.split(r"__|--", name.partition("-sc-")[0]) if part and not is_generated(part)]
    words = [_SPELLINGS.get(word, word) for part in parts for word in words_in(part) if not word.isdigit()]
    if is_utility(name):
        return ""
    if FACTS.intersection(words):
        # In "review-venue" the last word is the fact, and the known one only its prefix.
        is_last = len(words) > 1 and words[-2] in FACTS and len(words[-1]) > _SHORTEST_WORD and words[-1] not in _VAGUE
        known = words[-2:] if is_last else [word for word in words if word in FACTS or word in _QUALIFIERS][-2:]
        return "_".join(dict.fromkeys([word for word in known if word not in context] or known))
    own = [word for word in words if word not in _VAGUE and word not in context]
    is_clear = is_meaningful(name) and all(
        len(word) >= _SHORTEST_WORD or word in ("id", "no", "sku", "ean") for word in own[-2:]
    )
    return "_".join(own[-2:]) if is_clear else ""


def names_fact(name: str) -> bool:
    return not FACTS.isdisjoint(name.split("_"))


def plural(name: str) -> str:
    if name.endswith(("s", "staff", "cast", "crew")) or not name.isascii():
        return name
    return (
        name[:-1] + "ies"
        if re.search(r"[^aeiou]y$", name)
        else name + ("es" if name.endswith(("x", "ch", "sh")) else "s")
    )


def unique(names: Iterable[Sequence[str]]) -> list[str]:
    """The best free name of each field, given its names in order of merit."""
    taken: dict[str, None] = {}
    for choices in names:
        taken[next(name for name in chain(choices, numbered(choices[0])) if name not in taken)] = None
    return list(taken)
