"""Learning a wrapper from many pages."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from pathlib import Path

from unweave.core.errors import LearnError
from unweave.core.html import Document
from unweave.core.method import Lesson
from unweave.core.page import Page
from unweave.run.examples import Examples, as_examples
from unweave.sources import as_page
from unweave.wrapper import Wrapper
from unweave.wrapper.methods import DEFAULT_METHOD, method_named
from unweave.wrapper.profile import profile
from unweave.wrapper.screening import unreadable


def learn(
    pages: Iterable[object],
    *,
    examples: Examples | None = None,
    method: str = DEFAULT_METHOD,
    all_fields: bool = False,
) -> Wrapper:
    """Learn a wrapper from sample pages."""
    taught = as_examples(examples)
    documents = [document for page in pages if not unreadable(document := Document(as_page(page)))]
    if not documents:
        raise LearnError("None of the pages can be read.")
    documents.sort(key=lambda document: _digest(document.page))
    by_source = {document.page.source: document for document in documents}
    paired = [
        (by_source.get(each.source) or Document(as_page(Path(each.source))) if each.source else None, each)
        for each in taught
    ]
    learned = method_named(method)(Lesson(documents, paired, all_fields))
    template = learned.template
    template.pages = len(documents)
    profile(template.fields, [data for document in documents if (data := template.extract(document)[0])])
    return Wrapper([template], taught, learned.notes)


def _digest(page: Page) -> bytes:
    return blake2b(page.content.encode() if isinstance(page.content, str) else page.content).digest()
