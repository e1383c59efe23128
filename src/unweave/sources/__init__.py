"""Pages in: files, folders, archives, remote stores, the web, and Python objects."""

from unweave.sources.inputs import Pages, read
from unweave.sources.objects import as_page
from unweave.sources.parts import Part

__all__ = ["Pages", "Part", "as_page", "read"]
