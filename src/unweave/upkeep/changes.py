"""What a repair did to each field."""

from typing import Literal

from msgspec import Struct

Kind = Literal["same", "moved", "unseen", "doubtful", "gone", "new"]
NEWS: tuple[Kind, ...] = ("doubtful", "gone", "new")
LOSSES: tuple[Kind, ...] = ("doubtful", "gone")


class Change(Struct, frozen=True):
    """A field that is `doubtful` or `gone` keeps its name and has no value. One that is `new` is only reported."""

    template: str
    field: str
    kind: Kind
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.template}: {self.field} is {self.kind}" + (f" ({self.detail})." if self.detail else ".")
