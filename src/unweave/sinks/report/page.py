"""The report's sections: for each template its schema, a highlighted sample and the table, and then the problems."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import islice

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.core.page import Page
from unweave.core.result import Result
from unweave.core.schema import Field, FieldPath, Record, gather, walk
from unweave.core.wording import counted
from unweave.sinks.report.highlights import places_in
from unweave.sinks.report.snapshot import POLICY, Snapshot
from unweave.sinks.report.table import hues_of, nested_table
from unweave.wrapper import Wrapper

# A report is for a first look. `unweave check` judges a whole run.
PAGES_READ = 200
PAGES_IN_TABLE = 10
PROBLEMS_SHOWN = 50


@dataclass
class _Sample:
    page: Page
    source: str
    data: Record
    has_problems: bool


def render_report(wrapper: Wrapper, pages: Iterable[Page]) -> str:
    """The report on the first of `pages`. It runs no script and loads nothing."""
    samples: dict[str | None, list[_Sample]] = {template.name: [] for template in wrapper.templates}
    results = []
    for page in islice(pages, PAGES_READ):
        results.append(result := wrapper.result(page))
        if result.data is not None and len(samples[result.template]) < PAGES_IN_TABLE:
            samples[result.template].append(_Sample(page, result.source or "page", result.data, bool(result.problems)))
    sections = [
        _template_section(number, template, samples[template.name], results)
        for number, template in enumerate(wrapper.templates)
    ]
    styles = "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in ("report.css", "table.css"))
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(", ".join(template.name for template in wrapper.templates))} · unweave</title>
<style>{styles}</style>
{_header(wrapper.templates, results)}
{"".join(sections)}
{_problems_section(results)}
</html>
"""


def _header(templates: Sequence[Template], results: Sequence[Result]) -> str:
    troubled = sum(bool(result.problems) for result in results)
    extent = ("The first " if len(results) == PAGES_READ else "") + counted(len(results), "page")
    verdict = f'<a class="warning" href="#problems">{troubled:,} with problems</a>' if troubled else "no problems"
    links = "".join(f'<a href="#template-{number}">{escape(one.name)}</a>' for number, one in enumerate(templates))
    summary = f'<p class="aside">{extent}, {verdict}</p>' if results else ""
    return f"<header><h1>unweave</h1>{summary}<nav>{links if len(templates) > 1 else ''}</nav></header>"


def _template_section(number: int, template: Template, samples: Sequence[_Sample], results: Sequence[Result]) -> str:
    hues = hues_of(template.fields)
    lists = sum(field.many for _, field in walk(template.fields))
    fitting = sum(result.template == template.name and result.data is not None for result in results)
    facts = (
        f"{counted(len(hues), 'field')} and {counted(lists, 'list')}, learned from {counted(template.pages, 'page')}"
    )
    if samples:
        sample = max(samples, key=lambda one: (not one.has_problems, _filled_fields(template.fields, [one.data])))
        frame, shown = _highlighted(template, sample, hues)
        page = _card("Sample page", sample.source, frame)
        table = nested_table(template.fields, [(one.source, one.data) for one in samples])
        data = _card("Data", f"{len(samples)} of {counted(fitting, 'page')}", f'<div class="scroll">{table}</div>')
    else:
        page, data = _card("Sample page", "", '<p class="aside">None of the pages is of this template.</p>'), ""
        shown = set(hues)
    legend = "hollow marks are not visible on the sample" if len(shown) < len(hues) else ""
    schema = _card("Schema", legend, f'<div class="scroll schema">{_tree(template.fields, (), hues, shown)}</div>')
    return (
        f'<section id="template-{number}"><h2>{escape(template.name)}</h2><p class="aside">{facts}</p>'
        f'<div class="pair">{schema}{page}</div>{data}</section>'
    )


def _card(title: str, aside: str, body: str) -> str:
    return f'<div class="card"><h3>{title}<span class="aside">{escape(aside)}</span></h3>{body}</div>'


def _filled_fields(fields: Sequence[Field], records: Sequence[Record]) -> int:
    columns = [(field, gather(records, field.name)) for field in fields]
    return sum(_filled_fields(field.fields, values) if field.fields else bool(values) for field, values in columns)


def _highlighted(template: Template, sample: _Sample, hues: Mapping[FieldPath, int]) -> tuple[str, set[FieldPath]]:
    """The sample in a frame, and the fields that can be seen in it."""
    document = Document(sample.page)
    snapshot = Snapshot(document)
    shown = {
        path
        for path, element, value in places_in(document, template, sample.data)
        if snapshot.highlight(element, value, path[-1], hues[path])
    }
    return f'<iframe sandbox title="Sample page" srcdoc="{escape(snapshot.html())}"></iframe>', shown


def _tree(fields: Sequence[Field], path: FieldPath, hues: Mapping[FieldPath, int], shown: Collection[FieldPath]) -> str:
    items = []
    for field in fields:
        place = (*path, field.name)
        if field.fields:
            swatch = '<i class="swatch holder"></i>'
            samples, inner = "", _tree(field.fields, place, hues, shown)
        else:
            swatch = f'<i class="swatch{" shown" if place in shown else ""}" style="--hue: {hues[place]}"></i>'
            samples, inner = f'<span class="aside samples">{escape(" · ".join(field.samples))}</span>', ""
        items.append(
            f'<li><div class="field-line">{swatch}<code>{escape(field.name)}</code>'
            f'<span class="aside">{escape(field.kind)}</span>'
            f'<span class="aside filled" title="How often it is filled">{field.filled:.0%}</span>{samples}</div>{inner}'
        )
    return f"<ul>{''.join(items)}</ul>"


def _problems_section(results: Sequence[Result]) -> str:
    items = [
        f'<li><code>{escape(problem.code)}</code> <span class="aside">{escape(result.source or "")}</span>'
        f"<br>{escape(problem.message)}"
        for result in results
        for problem in result.problems
    ]
    if not items:
        return ""
    extent = f"the first {PROBLEMS_SHOWN} of {len(items):,}" if len(items) > PROBLEMS_SHOWN else ""
    listing = f'<ul class="scroll problems">{"".join(items[:PROBLEMS_SHOWN])}</ul>'
    return f'<section id="problems">{_card("Problems", extent, listing)}</section>'
