"""Find the columns that a user asks for by name."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from unweave.auto.parameters import ASKED_ABOVE
from unweave.auto.select.fields import list_field, list_of_values, value_field
from unweave.auto.select.model import Model
from unweave.auto.select.scoring import asked_likelihoods, main_of
from unweave.auto.select.tables import Column, Origins, Table
from unweave.core.method import RECORDS
from unweave.rules import AutoField


class Match(NamedTuple):
    column: Column
    likelihood: float


def match_names(pages: Table, names: Sequence[str], model: Model) -> dict[str, Match]:
    likelihoods = {name: asked_likelihoods(pages, name, model) for name in names}
    return assign(likelihoods, main_of(pages))


def assign(likelihoods: Mapping[str, Mapping[Column, float]], main: Table | None) -> dict[str, Match]:
    """The surest pairs first. One column serves one name, and a name that no column fits gets none."""
    pairs = [
        (name, Match(*pair)) for name, own in likelihoods.items() for pair in own.items() if _fits_row(pair[0], main)
    ]
    matches: dict[str, Match] = {}
    taken: set[Column] = set()
    for name, match in sorted(pairs, key=lambda pair: -pair[1].likelihood):
        if match.likelihood >= ASKED_ABOVE and name not in matches and match.column not in taken:
            matches[name] = match
            taken.add(match.column)
            taken.update(copy for copy in match.column.copies if not (copy.label or copy.header) or copy.is_unseen)
    return matches


def _fits_row(column: Column, main: Table | None) -> bool:
    """Whether it can be a field of a row: its own value, a list of values in it, or a value above all rows."""
    table, subject = column.table, main or column.table.root
    if table is subject:
        return True
    if table.outer is subject:
        return not column.is_many and not column.is_heading
    is_above = not column.is_unseen and not column.is_many and column.around.position < subject.around.position
    return table.outer is None and is_above


def asked_fields(
    names: Sequence[str], matches: Mapping[str, Match], main: Table | None, origins: Origins
) -> list[AutoField]:
    """Exactly `names`, in their order. On a page that is a list they are the fields of its records."""
    fields = [
        (name in matches and _field(matches[name].column, name, main, origins)) or AutoField(name=name)
        for name in names
    ]
    return [list_field(origins.scopes[main], RECORDS, fields, main=True)] if main else fields


def _field(column: Column, name: str, main: Table | None, origins: Origins) -> AutoField | None:
    field = value_field(column, origins, name)
    if column.table is (main or column.table.root):
        return field
    if column.table.outer:
        return list_of_values(origins.scopes[column.table], field, name)
    return replace(field, rule=field.rule and replace(field.rule, heading=True, otherwise=None), backup=None)
