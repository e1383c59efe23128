"""Errors, which stop a call, and problems, which are reported beside a page's data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct


class Problem(Struct, frozen=True):
    """One thing that is wrong with one page. The message says what was expected and what was found."""

    code: str
    field: str | None
    message: str


class UnweaveError(Exception):
    """The base of every error that unweave raises. Its message is meant for the user."""


class InputError(UnweaveError):
    """A path, an argument or an examples file cannot be used."""


class WrapperError(UnweaveError):
    """A wrapper file is damaged, or comes from a newer release."""


class LearnError(UnweaveError):
    """No wrapper can be learned from these pages or examples."""


class BadRunError(UnweaveError):
    """A run was too bad to replace an earlier output. What it gave is in the file at `path`."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message, path)
        self.path = path

    def __str__(self) -> str:
        return str(self.args[0])


class Mismatch(UnweaveError):
    """A page cannot be read, or does not fit the wrapper. `data` holds only what is certain, or None."""

    def __init__(self, problems: Sequence[Problem], data: dict[str, Any] | None = None) -> None:
        super().__init__(problems, data)
        self.problems = list(problems)
        self.data = data

    def __str__(self) -> str:
        return " ".join(problem.message for problem in self.problems)
