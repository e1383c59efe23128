"""Which template a page belongs to."""

from collections.abc import Sequence

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.wrapper.landmarks import SAME_LAYOUT, Layout, layout_of
from unweave.wrapper.verdict import Verdict, judge

# Running a template's rules costs far more than seeking its landmarks, so only the likeliest few are tried.
_MOST_TRIED = 3


def route(templates: Sequence[Template], document: Document) -> Verdict:
    """The verdict of the template that fits `document` best."""
    verdicts = []
    for layout, template in _likeliest(templates, document):
        verdict = judge(template, document, layout)
        if not verdict.problems:
            return verdict
        verdicts.append(verdict)
    return next((verdict for verdict in verdicts if verdict.data is not None), verdicts[0])


def _likeliest(templates: Sequence[Template], document: Document) -> list[tuple[Layout, Template]]:
    if len(templates) == 1:
        return [(layout_of(document, templates[0].landmarks), templates[0])]
    scored = [(layout_of(document, template.landmarks, least=SAME_LAYOUT), template) for template in templates]
    if near := [pair for pair in scored if pair[0].found]:
        return sorted(near, key=lambda pair: (-pair[0].found, pair[0].moved, -len(pair[1].landmarks)))[:_MOST_TRIED]
    # After a redesign or on an empty page, what is left of the landmarks and the frame must do.
    scored = [(layout_of(document, template.landmarks), template) for template in templates]
    return sorted(scored, key=lambda pair: -pair[0].found - layout_of(document, pair[1].frame).found)[:_MOST_TRIED]
