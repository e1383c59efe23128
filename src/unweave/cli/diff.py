"""`unweave diff`."""

import shutil
import sys
from collections.abc import Iterator
from itertools import batched, chain
from os.path import commonprefix
from pathlib import Path
from typing import Any

import click
import msgspec

import unweave
from unweave.cli import options
from unweave.cli.console import EXIT_PROBLEMS, say, show_text
from unweave.core.wording import counted, shorten
from unweave.wrapper import table_text

# Columns line up within so many lines, so that a long diff starts at once.
_ALIGNED_LINES = 1000
_HEADER = ("change", "key", "field", "old", "new")
# A key and two values share a line of the terminal with the short columns.
_SHORT_COLUMNS_WIDTH, _LEAST_VALUE_WIDTH = 28, 16
# How much of the start that two long values share is shown before they part.
_CONTEXT_LENGTH = 8


def _names(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [name.strip() for text in given for name in text.split(",") if name.strip()]


@click.command()
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@click.option(
    "--key",
    metavar="FIELD",
    multiple=True,
    callback=_names,
    help="The field that identifies a record. Repeatable.  [default: one that is unique in both]",
)
@click.option("--ignore", metavar="FIELD", multiple=True, callback=_names, help="Leave this field out. Repeatable.")
@click.option("--tolerance", metavar="AMOUNT", help="How far a number may move without a change, such as 0.05 or 2%.")
@click.option(
    "--complete", is_flag=True, help="NEW is the whole site, so the records of a page that it lacks are gone."
)
def diff(old: Path, new: Path, key: list[str], ignore: list[str], tolerance: str | None, complete: bool) -> None:
    """Say which records were added, changed and removed.

    OLD and NEW are outputs in JSON Lines, JSON, CSV or Parquet. A terminal gets a table, and a pipe JSON Lines.

    \b
    Example:
      unweave diff monday.jsonl tuesday.jsonl --key sku
    """
    found = unweave.diff(old, new, key=key, ignore=ignore, tolerance=tolerance, complete=complete)
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(msgspec.json.encode(difference) + b"\n" for difference in found)
        sys.stdout.buffer.flush()
    elif found:
        for rows in batched(chain([_HEADER], _rows(found)), _ALIGNED_LINES, strict=False):
            show_text("\n".join(table_text(rows)))
    added, removed, changed = (found.counts[kind] for kind in ("added", "removed", "changed"))
    say(
        [
            *found.notes,
            f"{counted(added, 'record')} added, {removed:,} removed, and {counted(changed, 'value')} changed.",
        ]
    )
    if found.clashes:
        sys.exit(EXIT_PROBLEMS)


def _rows(found: unweave.Diff) -> Iterator[tuple[str, ...]]:
    width = max((shutil.get_terminal_size().columns - _SHORT_COLUMNS_WIDTH) // 3, _LEAST_VALUE_WIDTH)
    for one in found:
        old, new = (_text(value, but=one.key) for value in (one.old, one.new))
        key = _text(one.key)
        # Addresses differ at their end.
        key = key if len(key) <= width else f"…{key[1 - width :]}"
        shared = len(commonprefix([old, new]))
        if shared > _CONTEXT_LENGTH and max(len(old), len(new)) > width:
            old, new = (f"…{text[shared - _CONTEXT_LENGTH :]}" for text in (old, new))
        yield one.change, key, one.field or "", shorten(old, width), shorten(new, width)


def _text(value: Any, but: Any = None) -> str:
    """A value on one line. A record shows its values, `but` for its key."""
    if isinstance(value, dict):
        value = [inner for inner in value.values() if inner != but]
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    return "" if value is None else " ".join(str(value).split())
