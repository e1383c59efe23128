"""Archive formats. Each module has `read(stream, source, unpacking)`, which yields pages, or members to unpack.

A reader raises where the archive breaks off, after yielding what came before.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, NamedTuple

from unweave.core.lazy import lazy_exports
from unweave.sources.limits import Allowance
from unweave.sources.names import is_listed, is_listed_json
from unweave.sources.responses import is_json, is_page

__all__ = [
    "FAILURE_CODE_HEADER",
    "FAILURE_HEADER",
    "Attachments",
    "Member",
    "Unpacking",
    "page_of_record",
    "warc_records",
]

# The crawler reads its own archive with these.
if TYPE_CHECKING:
    from unweave.sources.archives.warc import FAILURE_CODE_HEADER, FAILURE_HEADER, page_of_record, warc_records
else:
    __getattr__ = lazy_exports(
        __name__, {"warc": ["FAILURE_CODE_HEADER", "FAILURE_HEADER", "page_of_record", "warc_records"]}
    )

type Attachments = Callable[[str], bytes | None]
"""The content of a file that stands beside a HAR file, by its name."""


class Member(NamedTuple):
    """A file in an archive. Its stream is open until the next member is asked for."""

    name: str
    stream: IO[bytes]
    attachments: Attachments | None = None


@dataclass
class Unpacking:
    """What all the layers of one file share."""

    allowance: Allowance
    takes_json: bool = False
    attachments: Attachments | None = None
    has_passed_json: bool = False

    def takes_member(self, name: str, names: Container[str]) -> bool:
        return is_listed(name, names) or (is_listed_json(name, names) and self._meets_json())

    def takes_response(self, url: str, status: int, content_type: str, body: bytes | str = b"<html") -> bool:
        return is_page(url, status, content_type, body) or (is_json(status, content_type) and self._meets_json())

    def _meets_json(self) -> bool:
        self.has_passed_json = not self.takes_json
        return self.takes_json
