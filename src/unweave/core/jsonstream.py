"""One long array of a JSON text, an item at a time.

The standard decoder reads each item, since the streaming parsers refuse half of a surrogate pair, which JSON allows
and recording proxies write.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

_BLOCK = 64 * 1024
_SPACE = re.compile(r"\s*")
# The longest piece that the decoder reports from its start when the text ends inside it: an escaped pair.
_LONGEST_TOKEN = len(r"\ud83d\ude00")


class ItemTooLong(ValueError):
    """A value is longer than the caller allows."""


def items_at(text: IO[str], path: Sequence[str], longest: int) -> Iterator[Any]:
    """The items of the array under the keys of `path`. Raises ValueError after those that precede a fault."""
    return _Reader(text, longest).items(path)


class _Reader:
    def __init__(self, text: IO[str], longest: int) -> None:
        self._text = text
        self._longest = longest
        self._buffer, self._at = "", 0
        self._decode = json.JSONDecoder().raw_decode

    def items(self, path: Sequence[str]) -> Iterator[Any]:
        opening, closing = "{}" if path else "[]"
        self._take(opening)
        if self._peek() == closing:
            self._take(closing)
            return
        while True:
            if not path:
                yield self._value()
            elif self._key() == path[0]:
                yield from self.items(path[1:])
            else:
                self._value()
            if self._take("," + closing) == closing:
                return

    def _key(self) -> Any:
        key = self._value()
        self._take(":")
        return key

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = self._decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos >= len(self._buffer) - _LONGEST_TOKEN
                if not may_go_on:
                    raise ValueError(f"it is not valid JSON ({error.msg})") from None
                if not self._read():
                    raise ValueError("it ends inside a value") from None
            else:
                # A number may go on in the next block.
                if end < len(self._buffer) - _LONGEST_TOKEN or not isinstance(value, int | float) or not self._read():
                    self._at = end
                    return value

    def _take(self, marks: str) -> str:
        if (mark := self._peek()) not in marks:
            raise ValueError(f"it has {mark!r} where {' or '.join(map(repr, marks))} should be")
        self._at += 1
        return mark

    def _peek(self) -> str:
        while (space := _SPACE.match(self._buffer, self._at)) and space.end() == len(self._buffer):
            self._at = space.end()
            if not self._read():
                raise ValueError("it ends too early")
        assert space
        self._at = space.end()
        return self._buffer[self._at]

    def _read(self) -> bool:
        """Reads that grow with the value keep the time linear, though each try decodes it from its start."""
        held = len(self._buffer) - self._at
        if held > self._longest:
            raise ItemTooLong(f"one of its values is longer than {self._longest:,} characters")
        if more := self._text.read(min(max(held, _BLOCK), self._longest + 1 - held)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
