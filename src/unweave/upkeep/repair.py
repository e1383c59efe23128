"""An old template's names and nesting, on the rules of one that was learned from the redesigned pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.schema import Field, FieldPath, Record, gather, stated
from unweave.rules import AutoField, AutoTemplate
from unweave.upkeep.changes import Change, Kind
from unweave.upkeep.list_depths import with_other_depths
from unweave.upkeep.matching import LEAST_POINTS, Match, match_fields
from unweave.upkeep.similarity import COPY_AGREEMENT, Column, columns_of, value_similarity
from unweave.wrapper import profile

# A field that less than this share of the records had may well be missing from a few new pages.
_RARE = 0.3


def match_templates(olds: Sequence[Template], new: Template, documents: Sequence[Document]) -> list[list[Match]]:
    """For each of `olds`, a match for each of its fields in `new`, which was learned from `documents`."""
    new = with_other_depths(new) if isinstance(new, AutoTemplate) else new
    records = _records(new, documents)
    profile(new.fields, records)
    columns = columns_of(new.fields, records)
    return [match_fields(columns_of(old.fields, _records(old, documents)), columns) for old in olds]


def mend(old: Template, matches: Sequence[Match], documents: Sequence[Document]) -> tuple[AutoTemplate, list[Change]]:
    """`old` with the rules of its matches. A field without one keeps its own rule if that still finds its values."""
    draft = AutoTemplate(name=old.name, fields=[*map(_transplanted, matches)])
    records = _records(draft, documents)
    profile(draft.fields, records)
    review = _Review(old.name)
    return replace(draft, fields=review.settle(matches, draft.fields, records, ())), review.changes


def new_fields(mended: Template, fresh: Template, documents: Sequence[Document]) -> list[Change]:
    """The fields of `fresh`, learned from the same pages, whose values `mended` does not extract."""
    records = _records(fresh, documents)
    profile(fresh.fields, records)
    known = [column for _, column in _leaves(columns_of(mended.fields, _records(mended, documents)))]
    return [
        Change(mended.name, ".".join(path), "new", _such_as(column.field))
        for path, column in _leaves(columns_of(fresh.fields, records))
        if column.values and all(column.agreement(other) < COPY_AGREEMENT for other in known)
    ]


def _transplanted(match: Match) -> AutoField:
    old = match.old
    if not isinstance(match.new, AutoField):
        return _copy(old)
    inner = [*map(_transplanted, match.inner)]
    return replace(match.new, name=old.name, many=old.many, main=old.main, taught_as=old.taught_as, fields=inner or ())


def _copy(old: Field) -> AutoField:
    inner = [*map(_copy, stated(old.fields))] or ()
    if isinstance(old, AutoField):
        return replace(old, fields=inner)
    return AutoField(name=old.name, many=old.many, main=old.main, taught_as=old.taught_as, fields=inner)


@dataclass
class _Review:
    """Empties the fields whose old rules have stopped working, and notes what became of each."""

    template: str
    changes: list[Change] = field(default_factory=list)

    def settle(
        self, matches: Sequence[Match], drafts: Sequence[AutoField], records: Sequence[Record], path: FieldPath
    ) -> list[AutoField]:
        return [
            self._settle(match, draft, records, (*path, draft.name))
            for match, draft in zip(matches, drafts, strict=True)
        ]

    def _settle(self, match: Match, draft: AutoField, records: Sequence[Record], path: FieldPath) -> AutoField:
        old, values = match.old, gather(records, draft.name)
        if old.fields:
            inner = self.settle(match.inner or [*map(Match, stated(old.fields))], draft.fields, values, path)
            return replace(draft, fields=[*inner, *(_copy(each) for each in old.fields if each.thread_number)])
        if match.new and values:
            self._note(path, "same" if _has_same_rule(old, draft) else "moved", _such_as(draft))
        elif values and not match.rivals and value_similarity(old, Column(draft, records)) >= LEAST_POINTS:
            self._note(path, "same", _such_as(draft))
        elif not values and old.filled < _RARE:
            self._note(path, "unseen", "it was rare, so it keeps its rule")
            return _copy(old)
        else:
            rivals = " or ".join(repr(rival.samples[0]) for rival in match.rivals[:3])
            self._note(path, "doubtful" if rivals else "gone", f"it could be {rivals}" if rivals else "")
            return replace(_copy(old), rule=None, backup=None)
        return draft

    def _note(self, path: FieldPath, kind: Kind, detail: str) -> None:
        self.changes.append(Change(self.template, ".".join(path), kind, detail))


def _has_same_rule(old: Field, new: AutoField) -> bool:
    return isinstance(old, AutoField) and (old.rule, old.cut) == (new.rule, new.cut)


def _such_as(found: Field) -> str:
    return f"such as {found.samples[0]!r}" if found.samples else ""


def _records(template: Template, documents: Sequence[Document]) -> list[Record]:
    return [template.extract(document)[0] or {} for document in documents]


def _leaves(columns: Sequence[Column], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Column]]:
    for column in columns:
        if column.inner:
            yield from _leaves(column.inner, (*path, column.field.name))
        else:
            yield (*path, column.field.name), column
