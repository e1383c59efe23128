"""Which template a page belongs to."""

from collections.abc import Sequence

from unweave.core.html import Document
from unweave.core.method import Template
from unweave.wrapper.landmarks import share_found
from unweave.wrapper.verdict import SAME_LAYOUT, Verdict, judge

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


def _likeliest(templates: Sequence[Template], document: Document) -> list[tuple[float, Template]]:
    if len(templates) == 1:
        return [(share_found(templates[0].landmarks, document), templates[0])]
    # A page of a known template ends the search for the others' landmarks early.
    scored = [(layout, each) for each in templates if (layout := share_found(each.landmarks, document, SAME_LAYOUT))]
    if scored:
        return sorted(scored, key=lambda pair: (-pair[0], -len(pair[1].landmarks)))[:_MOST_TRIED]
    scored = [(share_found(template.landmarks, document), template) for template in templates]
    return sorted(scored, key=lambda pair: -pair[0] - share_found(pair[1].frame, document))[:_MOST_TRIED]
