"""Which template a page belongs to."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.wrapper.endings import cut_short, without_last_value
from unweave.wrapper.fingerprint import INTACT, SAME_LAYOUT, Layout, layout_of
from unweave.wrapper.verdict import Verdict, judge

# Running a template's rules costs far more than seeking its fingerprint, so only the likeliest few are tried.
_MOST_TRIED = 3
# A page with only these problems is of the template, and no other may take it over and hide them.
_CODES_OF_OWN_PAGES = ("competing_value", "skipped_records")


def route(templates: Sequence[Template], document: Document) -> Verdict:
    """The verdict of the template that fits `document` best."""
    verdict = _best_verdict(templates, document)
    endings = {each.ending for each in ([verdict.template] if verdict.template else templates)}
    if len(endings) == 1 and (problem := cut_short(document, endings.pop(), verdict.template is not None)):
        # Whatever else is wrong with the page follows from this.
        return Verdict(verdict.template, without_last_value(verdict.data, document), [problem])
    return verdict


def _best_verdict(templates: Sequence[Template], document: Document) -> Verdict:
    verdicts = []
    for layout, template in islice(_likeliest(templates, document), _MOST_TRIED):
        verdict = judge(template, document, layout)
        if all(problem.code in _CODES_OF_OWN_PAGES for problem in verdict.problems):
            return verdict
        verdicts.append(verdict)
    return next((verdict for verdict in verdicts if verdict.data is not None), verdicts[0])


def _likeliest(templates: Sequence[Template], document: Document) -> Iterator[tuple[Layout, Template]]:
    """Lazily, so that no template is sought after one that fits."""
    if len(templates) == 1:
        yield layout_of(document, templates[0].fingerprint), templates[0]
        return
    near, has_intact = [], False
    # Of two templates whose fingerprints are whole, the one that asks more of a page is the likelier.
    for template in sorted(templates, key=lambda template: (not template.single, -len(template.fingerprint))):
        layout = layout_of(document, template.fingerprint, least=SAME_LAYOUT)
        if layout.found and template.single and len(document.tree.select(template.single)) > 1:
            continue
        if layout == INTACT and template.fingerprint:
            has_intact = True
            yield layout, template
        elif layout.found:
            near.append((layout, template))
    yield from sorted(near, key=lambda pair: (not pair[1].fingerprint, -pair[0].found, pair[0].moved))
    if not has_intact and not any(template.fingerprint for _, template in near):
        # After a redesign or on an empty page, what is left of the fingerprint and the frame must do.
        scored = [(layout_of(document, each.fingerprint), each) for each in templates if each.fingerprint]
        yield from sorted(scored, key=lambda pair: -pair[0].found - layout_of(document, pair[1].frame).found)
