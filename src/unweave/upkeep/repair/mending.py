"""An old template's names and nesting, on the rules of one that was learned from the redesigned pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import Field, FieldPath, Record, gather, stated
from unweave.core.wording import shorten
from unweave.features.counting import grouped
from unweave.rules import AutoField, AutoTemplate
from unweave.upkeep.changes import Change, Kind
from unweave.upkeep.repair.alternatives import cuts_in, with_alternatives
from unweave.upkeep.repair.columns import COPY_AGREEMENT, Column, columns_of, leaves, studied_records
from unweave.upkeep.repair.matching import LEAST_POINTS, Match, match_fields
from unweave.upkeep.repair.similarity import value_similarity
from unweave.wrapper import profile, texts_in

# A field that less than this share of the records had may well be missing from a few new pages.
_RARE = 0.3
# So many of a new column's values show whether an old field has them already.
_PROBED_VALUES = 20


class Redesign:
    """The columns of the template `new`, learned from `documents`, among which fields of the `olds` are sought."""

    def __init__(self, new: Template, documents: Sequence[Document], olds: Sequence[Template]) -> None:
        if isinstance(new, AutoTemplate):
            cuts = [cut for old in olds if isinstance(old, AutoTemplate) for cut in cuts_in(old.fields)]
            new = with_alternatives(new, cuts)
        self._records = studied_records(new, documents)
        profile(new.fields, self._records)
        self._columns = columns_of(new.fields, self._records)

    def values(self) -> set[str]:
        return set(texts_in(self._records))

    def matches(self, old: Template, documents: Sequence[Document], earlier: Sequence[Result]) -> list[Match]:
        """A match for each field of `old`. The `earlier` results are of a run from before the redesign."""
        before = [result.data for result in earlier if result.data and result.template in (None, old.name)]
        found = match_fields(columns_of(old.fields, studied_records(old, documents), before), self._columns)
        if not isinstance(old, AutoTemplate) or not any(map(_has_moved_list, found)):
            return found
        # The rules inside a record may have outlived the rule of their list.
        relisted = replace(old, fields=[*map(_in_new_list, found)])
        return match_fields(columns_of(old.fields, studied_records(relisted, documents), before), self._columns)


def mend(old: Template, matches: Sequence[Match], documents: Sequence[Document]) -> tuple[AutoTemplate, list[Change]]:
    """`old` with the rules of its matches. A field without one keeps its own if that still finds its values."""
    draft = AutoTemplate(name=old.name, fields=[*map(_transplanted, matches)])
    records = studied_records(draft, documents)
    profile(draft.fields, records)
    review = _Review(old.name)
    return replace(draft, fields=review.settle(matches, draft.fields, records, ())), review.changes


def new_fields(mended: Template, fresh: Template, documents: Sequence[Document]) -> list[Change]:
    """The fields of `fresh`, learned from the same pages, whose values `mended` does not extract."""
    known = [column for _, column in leaves(columns_of(mended.fields, studied_records(mended, documents)))]
    holders = grouped(((value, column) for column in known for value in column.shown), lambda pair: pair[0])
    changes = []
    for path, column in leaves(columns_of(fresh.fields, studied_records(fresh, documents))):
        rarest = sorted(column.shown, key=lambda value: (len(holders.get(value, ())) or len(known), value))
        votes = Counter(
            other for value in rarest[:_PROBED_VALUES] for _, other in holders.get(value, ())[:_PROBED_VALUES]
        )
        if column.values and all(column.agreement(other) < COPY_AGREEMENT for other, _ in votes.most_common(3)):
            changes.append(Change(mended.name, ".".join(path), "new", f"such as {shorten(column.values[0])!r}"))
    return changes


def _has_moved_list(match: Match) -> bool:
    return bool(match.inner and match.new and not _has_same_rule(match.old, match.new))


def _in_new_list(match: Match) -> AutoField:
    """The old field, with new rules only for its lists."""
    old = _copy(match.old)
    if match.inner and isinstance(match.new, AutoField):
        return replace(old, rule=match.new.rule, backup=None, fields=[*map(_in_new_list, match.inner)])
    return old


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
        elif values and _still_holds(old, Column(draft, records), match.rivals):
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


def _still_holds(old: Field, found: Column, rivals: Sequence[Field]) -> bool:
    """Whether what the old rule `found` is the field, though learning has not singled it out."""
    rule = old.rule if isinstance(old, AutoField) else None
    if rule is None or rule.by_position:
        return not rivals and value_similarity(old, found) >= LEAST_POINTS
    # Its label or its class is still there, which is a sign of its own.
    return value_similarity(old, found) >= (0 if rule.label else LEAST_POINTS)


def _has_same_rule(old: Field, new: Field) -> bool:
    return isinstance(old, AutoField) and isinstance(new, AutoField) and (old.rule, old.cut) == (new.rule, new.cut)


def _such_as(found: Field) -> str:
    return f"such as {found.samples[0]!r}" if found.samples else ""
