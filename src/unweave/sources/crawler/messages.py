"""What goes through the pipes to and from the fetching process. Each order gets one reply, in their order."""

from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from unweave.core.page import Page
from unweave.sources.responses import page_of_response

type Mode = Literal["plain", "auto", "render", "file"]
"""A page as it is sent, rendered if it is a shell, or rendered. A `file` need not be a page."""


class Get(Struct, tag=True):
    url: str
    mode: Mode = "plain"
    failed_before: bool = False


class Unfold(Struct, tag=True):
    """Lengthen the page that was rendered last, or also `turn` it, and reply with its next state or with Done."""

    turn: bool


class Answer(Struct, tag=True):
    """A response, or a state of a page in the browser. `url` is the address at the end of all redirects."""

    url: str
    status: int
    headers: dict[str, str]
    body: bytes
    other_frames: list[str] = []
    is_rendered: bool = False
    keeps_earlier: bool = True
    """Whether this state still shows all that the one before it did."""
    lacks_browser: str = ""
    """If the page should have been rendered and was not: how to get a browser."""
    refused_hosts: list[str] = []
    """The hosts from which the page in the browser has tried to load scripts or data, in vain."""

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "")

    def page(self) -> Page:
        return page_of_response(self.url, self.status, self.content_type, self.body)


class Failed(Struct, tag=True):
    """`reason` completes "Expected a page, but ...". A crawl passes over what is `unwanted` or `forbidden`."""

    reason: str
    kind: Literal["failed", "unwanted", "forbidden", "sign_in"] = "failed"

    @property
    def code(self) -> str:
        """The code of the page's problem."""
        return "sign_in" if self.kind == "sign_in" else "fetch_failed"


class Done(Struct, tag=True):
    """The page has no further state. If that may not be the end of its list, `doubt` says why."""

    doubt: str = ""


class GaveUp(Struct, tag=True):
    message: str
    can_resume: bool = True


type Order = Get | Unfold
type Reply = Answer | Failed | Done | GaveUp

_LENGTH_BYTES = 4


def send(pipe: IO[bytes], message: Struct) -> None:
    packed = msgspec.msgpack.encode(message)
    pipe.write(len(packed).to_bytes(_LENGTH_BYTES) + packed)
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any) -> Any:
    """The next message, which is of the type `kind`. Raises EOFError."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    if not length or len(packed := pipe.read(length)) < length:
        raise EOFError
    return msgspec.msgpack.decode(packed, type=kind)
