"""What the browser shows of a workbench."""

from typing import Any

from unweave.core.schema import walk
from unweave.sinks.report.snapshot import Snapshot
from unweave.sinks.report.table import hues_of, nested_table
from unweave.studio.workbench import Workbench


def state_of(bench: Workbench, page: int) -> dict[str, Any]:
    """The table of the template of `page`, whose bodies are the pages in `rows`, and the list of all pages."""
    sheet = bench.sheet(page)
    fields = sheet.template.fields
    rows = [other for other in range(len(bench.documents)) if bench.sheet(other) is sheet]
    described = dict(walk(fields))
    return {
        "revision": bench.revision,
        "template": sheet.template.name,
        "columns": [
            {"path": path, "hue": hue, "type": described[path].type, "filled": described[path].filled}
            for path, hue in hues_of(fields).items()
        ],
        "rows": rows,
        "table": nested_table(fields, [(_source(bench, row), bench.verdict(row).data or {}) for row in rows]),
        "pages": [
            {
                "page": other,
                "source": _source(bench, other),
                "doubts": [doubt.reason for doubt in bench.doubts(other)],
                "hasProblems": bool(bench.verdict(other).problems),
            }
            for other in bench.doubtful_first()
        ],
        "canUndo": bench.can_undo,
        "canRedo": bench.can_redo,
        "unsaved": bench.has_unsaved_edits,
    }


def sample_of(bench: Workbench, page: int, dressed: bool) -> str:
    """The page without its scripts. Each value is marked with the index of its column."""
    document, template = bench.document(page), bench.sheet(page).template
    snapshot = Snapshot(document, numbered=True, online=dressed)
    hues = hues_of(template.fields)
    keys = {path: str(index) for index, path in enumerate(hues)}
    for path, element, value in template.places(document) if bench.verdict(page).data is not None else ():
        snapshot.highlight(element, value, path[-1], hues[path], keys[path])
    return snapshot.html()


def pick_of(bench: Workbench, page: int, node: int, selected: str) -> dict[str, Any]:
    """What can be done with a click: the values to add, the list that they would join, and the cells that have them."""
    pick = bench.pick(page, node)
    offers = pick.offers(selected)
    return {
        "holder": [step.field.name for step in pick.steps],
        "offers": [offer._asdict() for offer in offers],
        "cells": [
            {"at": cell.address, "value": offer.value} for offer in offers for cell in pick.cells_holding(offer.value)
        ],
    }


def _source(bench: Workbench, page: int) -> str:
    # A file's name may hold bytes that are no text.
    return (bench.document(page).page.source or "").encode(errors="replace").decode()
