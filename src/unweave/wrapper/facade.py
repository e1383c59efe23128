"""A wrapper: what was learned about the templates of a site."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from unweave.core.errors import Mismatch, WrapperError
from unweave.core.examples import Example
from unweave.core.files import replacing
from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Record
from unweave.sources import as_page
from unweave.wrapper import file
from unweave.wrapper.display import schema_html, schema_text
from unweave.wrapper.jsontext import read_text
from unweave.wrapper.methods import method_of, reads_tree
from unweave.wrapper.routing import route
from unweave.wrapper.screening import unreadable


class Wrapper:
    """Turns pages into data. It comes from `unweave.learn` or `unweave.load`.

    `notes` is the summary of learning, and is not saved.
    """

    def __init__(
        self, templates: Sequence[Template], examples: Sequence[Example] = (), notes: Sequence[str] = ()
    ) -> None:
        self.templates = tuple(templates)
        self.examples = tuple(examples)
        self.notes = tuple(notes)
        self._reads_tree = any(reads_tree(method_of(template)) for template in templates)

    def extract(self, page: object, *, types: bool = False) -> Record:
        """The data of one page. Raises Mismatch if the page cannot be read or does not fit."""
        result = self.result(page, types=types)
        if result.problems or result.data is None:
            raise Mismatch(result.problems, result.data)
        return result.data

    def result(self, page: object, *, types: bool = False) -> Result:
        """The line of output for one page, which lists its problems where `extract` would raise."""
        document = Document(as_page(page))
        source = document.page.source or document.page.url
        if problem := unreadable(document, self._reads_tree):
            return Result(source=source, template=None, data=None, problems=[problem])
        template, data, problems, notices = route(self.templates, document)
        if types and template and data is not None:
            from unweave.core.values import convert_record

            data, unconverted = convert_record(data, template.fields)
            problems = problems + unconverted
        result = Result(source=source, template=template.name if template else None, data=data, problems=problems)
        if notices:
            result.notices = notices
        return result

    def with_markdown(self) -> Wrapper:
        """A wrapper that gives long texts as Markdown. Raises WrapperError unless it is of the default method."""
        from unweave.rules import AutoTemplate

        templates = [each.with_markdown() for each in self.templates if isinstance(each, AutoTemplate)]
        if len(templates) < len(self.templates):
            raise WrapperError("Only a wrapper of the default method can give Markdown.")
        return Wrapper(templates, self.examples, self.notes)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the wrapper file. It appears whole or not at all."""
        with replacing(path) as temporary:
            temporary.write_bytes(self.dumps().encode())

    def dumps(self) -> str:
        """The text of the wrapper file."""
        return file.encode(self.templates, self.examples)

    @classmethod
    def loads(cls, text: str) -> Wrapper:
        """The wrapper in the text of a wrapper file. Raises WrapperError."""
        try:
            return cls(*file.decode(text))
        except ValueError as error:
            raise WrapperError(f"Cannot load the wrapper: {error}.") from None

    def __reduce__(self) -> tuple[Callable[[str], Wrapper], tuple[Any, ...]]:
        # Templates cache compiled selectors, which do not pickle.
        return Wrapper.loads, (self.dumps(),)

    def __str__(self) -> str:
        return "\n\n".join(map(schema_text, self.templates))

    def _repr_html_(self) -> str:
        return "".join(map(schema_html, self.templates))

    def __repr__(self) -> str:
        return f"<Wrapper of {', '.join(template.name for template in self.templates)}>"


def load(path: str | PathLike[str]) -> Wrapper:
    """Read a wrapper file. No code in it is run. Raises WrapperError."""
    try:
        return Wrapper(*file.decode(read_text(Path(path))))
    except ValueError as error:
        raise WrapperError(f"Cannot load the wrapper {path}: {error}.") from None
