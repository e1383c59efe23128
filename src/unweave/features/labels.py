"""Labels: the template's words that say what the value beside them is."""

import re

LONGEST_LABEL = 50
COLONS = (":", "：")
KEY_TAGS = frozenset({"th", "dt", "label", "legend"})
"""Elements that HTML defines as the label of another."""

_LEADING_LABEL = re.compile(rf"[^\W\d][^:：]{{0,{LONGEST_LABEL}}}?(?::(?!//)(?!(?<=\d:)\d)|：)")


def could_be_label(text: str) -> bool:
    return 0 < len(text) <= LONGEST_LABEL and any(map(str.isalpha, text))


def leading_label(text: str) -> str:
    """The "Size:" of "Size: 5", or ""."""
    match = _LEADING_LABEL.match(text)
    return match[0] if match else ""


def label_key(label: str) -> str:
    """What "Director:" and "Directors" have in common."""
    return label.casefold().rstrip(":： ").replace("(s)", "").removesuffix("s")
