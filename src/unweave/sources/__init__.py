"""Pages in: files, folders, archives, remote stores, the web, and Python objects."""

from unweave.sources.inputs import Pages, is_one_of_a_series, is_web_page, read, reads_file
from unweave.sources.limits import MAX_PAGE_BYTES
from unweave.sources.objects import as_page
from unweave.sources.parts import Part
from unweave.sources.responses import says_gone

__all__ = [
    "MAX_PAGE_BYTES",
    "Pages",
    "Part",
    "as_page",
    "is_one_of_a_series",
    "is_web_page",
    "read",
    "reads_file",
    "says_gone",
]
