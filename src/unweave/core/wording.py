"""Small pieces of messages."""

# Enough of a value to recognise it.
_SHOWN_LENGTH = 60


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shorten(text: str, length: int = _SHOWN_LENGTH) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
