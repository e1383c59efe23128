"""The judgement of a whole run, for cron and CI."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from unweave.core.errors import InputError, Problem
from unweave.core.method import Template
from unweave.core.result import Result
from unweave.core.schema import FieldPath, Record, main_path, page_lists, paths_called, values_at, walk
from unweave.core.wording import counted
from unweave.upkeep.drift import FieldReport, drift_lines, field_reports
from unweave.upkeep.tally import ProblemTally, Tally

# Any large crawl has a few pages that were deleted or refused.
DEFAULT_BAD_SHARE = 0.1
_SHOWN_NOTICES = 5


class Report(Struct):
    """`reasons` say why `drift` is true."""

    drift: bool
    reasons: list[str]
    pages: int
    bad_pages: int
    problems: dict[str, ProblemTally]
    fields: list[FieldReport]
    notices: dict[str, ProblemTally]


def check_results(
    results: Iterable[Result],
    templates: Sequence[Template],
    *,
    required: Sequence[str] = (),
    min_records: int = 0,
    max_bad: float | None = None,
) -> Report:
    """Judge `results` as a whole.

    A page is bad if it has problems, lacks a `required` field in any record, or has fewer than `min_records` in its
    main list. `max_bad` is the share of bad pages to accept: by default a tenth, or one page if there are others.
    """
    demands = _Demands(templates, required, min_records)
    tally = Tally()
    for _ in tally.watch(map(demands.apply, results), templates):
        pass
    fields = field_reports(tally, templates)
    reasons = drift_lines(fields)
    bad = tally.pages_with_problems
    accepted = _accepted(tally.pages) if max_bad is None else max_bad * tally.pages
    if bad > accepted:
        reasons.insert(0, f"{bad:,} of {counted(tally.pages, 'page')} had problems.")
    if not tally.pages:
        reasons.append("There were no pages.")
    return Report(bool(reasons), reasons, tally.pages, bad, tally.problems, fields, tally.notices)


def has_drifted(tally: Tally, templates: Sequence[Template]) -> bool:
    """Whether the site has changed so that the run's data cannot be compared with an earlier run's.

    Notices do not count, nor do pages that could not be fetched or read.
    """
    return tally.pages_misfit > _accepted(tally.pages) or any(each.drift for each in field_reports(tally, templates))


def notice_lines(notices: Mapping[str, ProblemTally]) -> list[str]:
    """The commonest of a run's notices, for its summary."""
    commonest = sorted(notices.values(), key=lambda found: -found.pages)
    lines = [
        f"Notice on {counted(found.pages, 'page')}, first {found.source}: {found.first.message}"
        for found in commonest[:_SHOWN_NOTICES]
    ]
    if len(commonest) > len(lines):
        lines.append(f"`unweave check --json` lists {counted(len(commonest) - len(lines), 'further notice')}.")
    return lines


def _accepted(pages: int) -> float:
    return max(DEFAULT_BAD_SHARE * pages, 1) if pages > 1 else 0


class _Demands:
    """What the user asks of every page, for the templates that have such a field or list."""

    def __init__(self, templates: Sequence[Template], required: Sequence[str], min_records: int) -> None:
        paths = {each.name: {".".join(path): path for path, _ in walk(each.fields)} for each in templates}
        all_paths = dict.fromkeys(name for known in paths.values() for name in known)
        meant = [_path_meant(name, all_paths) for name in required]
        self._required = {key: [known[name] for name in meant if name in known] for key, known in paths.items()}
        self._min_records = min_records
        self._lists = {each.name: path for each in templates if (path := _counted_list(each))}
        if min_records and not self._lists:
            raise InputError("The wrapper has no list whose records could be counted.")

    def apply(self, result: Result) -> Result:
        if result.template is None or result.data is None:
            return result
        judged = replace(result, problems=[*result.problems, *self._unmet(result.template, result.data)])
        judged.notices = result.notices
        return judged

    def _unmet(self, template: str, data: Record) -> Iterator[Problem]:
        for path in self._required[template]:
            if not _is_always_filled(data, path):
                name = ".".join(path)
                yield Problem("required", name, f"Expected a value in the required field {name}, but found none.")
        listed = self._lists.get(template)
        if listed and (found := len(values_at([data], listed))) < self._min_records:
            main = ".".join(listed)
            message = f"Expected at least {counted(self._min_records, 'record')} in {main}, but found {found}."
            yield Problem("few_records", main, message)


def _path_meant(name: str, paths: Collection[str]) -> str:
    found = paths_called(name, paths)
    if len(found) != 1:
        lead = "several fields" if found else "no field"
        raise InputError(f"The wrapper has {lead} called {name!r}. Require one of: {', '.join(found or paths)}.")
    return found[0]


def _counted_list(template: Template) -> FieldPath:
    """The user asks for records to be counted, so any list will do where there is no main one."""
    lists = [path for path, _ in page_lists(template.fields)] + [(each.name,) for each in template.fields if each.many]
    return main_path(template.fields) or next(iter(lists), ())


def _is_always_filled(data: Record, path: FieldPath) -> bool:
    records = values_at([data], path[:-1])
    return bool(records) and all(record.get(path[-1]) for record in records)
