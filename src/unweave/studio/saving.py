"""The wrapper file that the studio saves to, and the draft beside it that holds the edits until then."""

from pathlib import Path

from unweave.core.wording import numbered
from unweave.wrapper import Wrapper


class WrapperFile:
    """`is_opened` says that the wrapper being edited was read from `path`."""

    def __init__(self, path: Path, is_opened: bool = False) -> None:
        self.path = path
        self.draft: Path | None = None
        self._own_content = self._content() if is_opened else None

    @property
    def holds_other_work(self) -> bool:
        """Whether saving would replace something that the studio neither read nor wrote."""
        return self._content() not in (None, self._own_content)

    def save(self, wrapper: Wrapper, *, beside: bool = False) -> None:
        """With `beside`, it goes to a new file, as later saves do too."""
        path = unused(self.path) if beside else self.path
        wrapper.save(path)
        self.path = path
        self._own_content = self._content()
        self.discard_draft()

    def write_draft(self, wrapper: Wrapper) -> None:
        draft = self.draft or unused(self.path.with_name(f"{self.path.stem}-unsaved.json"))
        wrapper.save(draft)
        self.draft = draft

    def discard_draft(self) -> None:
        if self.draft:
            self.draft.unlink(missing_ok=True)
        self.draft = None

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() else None


def unused(path: Path) -> Path:
    """`path`, or the first like it with a number that no file has."""
    return next(free for free in map(path.with_stem, numbered(path.stem, "-")) if not free.exists())
