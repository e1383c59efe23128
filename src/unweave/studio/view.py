"""What the browser shows of a workbench."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any

from unweave.core.schema import main_path, walk
from unweave.core.wording import shorten
from unweave.sinks.report import Snapshot, heading_rows, hues_of, page_rows
from unweave.studio.cells import Address
from unweave.studio.picking import Selection
from unweave.studio.workbench import Workbench

# Of each list, so many items are drawn at first. More follow as they are scrolled to.
FIRST_ITEMS = 30
# Enough values of a column to recognise it.
_SAMPLES = 3


def state_of(bench: Workbench, page: int) -> dict[str, Any]:
    """The tabs, and of the tab that has `page` its pages and the head of its table. `rows_of` gives the rest."""
    fields = bench.sheet(page).template.fields if bench.fits(page) else ()
    described, hues = dict(walk(fields)), hues_of(fields)
    return {
        "revision": bench.revision,
        "page": page,
        "tabs": [
            {"template": bench.sheet(pages[0]).template.name if bench.fits(pages[0]) else None, "pages": pages}
            for pages in bench.groups
        ],
        "columns": [
            {"path": path, "hue": hue, "type": described[path].type, "filled": described[path].filled}
            for path, hue in hues.items()
        ],
        "head": heading_rows(fields, hues),
        "firstItems": FIRST_ITEMS,
        "pages": [
            {
                "page": other,
                "source": _source(bench, other),
                "changes": len(bench.changes.get(bench.document(other), ())),
                "lastChange": _last_position(bench.changes.get(bench.document(other), ())),
            }
            for other in bench.group(page)
        ],
        "canUndo": bench.can_undo,
        "canRedo": bench.can_redo,
        "unsaved": bench.has_unsaved_edits,
    }


def checks_of(bench: Workbench, page: int) -> list[dict[str, Any]]:
    """The pages of the tab that has `page`, the most unusual first. This takes longest, so it is asked for last."""
    return [
        {
            "page": other,
            "anomalies": [anomaly.reason for anomaly in bench.anomalies(other)],
            "hasProblems": bool(bench.verdict(other).problems),
        }
        for other in bench.unusual_first(bench.group(page))
    ]


def rows_of(bench: Workbench, page: int, limit: int) -> dict[str, Any]:
    """The rows of one page, with at most `limit` items of each list, and what its changed cells held before."""
    changes = bench.changes.get(bench.document(page), {})
    return {
        "html": page_rows(
            bench.sheet(page).template.fields, _source(bench, page), bench.verdict(page).data or {}, limit
        ),
        "changes": [{"at": at, "was": _as_text(old)} for at, old in changes.items()],
    }


def sample_of(bench: Workbench, page: int, online: bool) -> str:
    """The page without its scripts. Each value is marked with the index of its column."""
    document = bench.document(page)
    snapshot = Snapshot(document, numbered=True, online=online)
    if bench.verdict(page).data is not None:
        template = bench.sheet(page).template
        hues = hues_of(template.fields)
        keys = {path: str(index) for index, path in enumerate(hues)}
        main = main_path(template.fields)
        # A page opens at its first highlight, which should not be in the pager below its list.
        for path, element, value in sorted(template.places(document), key=lambda each: each[0][: len(main)] != main):
            snapshot.highlight(element, value, path[-1], hues[path], keys[path])
    return snapshot.html()


def pick_of(bench: Workbench, page: int, selection: Selection) -> dict[str, Any]:
    """What can be done with a click: the values to add, where they could go, and the cells that have them."""
    pick = bench.pick(page, selection.node)
    offers = pick.offers(selection)
    return {
        "offers": offers,
        "destinations": pick.destinations(),
        "listName": pick.list_name,
        "cells": [
            {"at": cell.address, "item": item}
            for offer in offers
            for cell, item in pick.cells_holding(offer.place.value)
        ],
    }


def left_out_of(bench: Workbench, page: int, name: str) -> list[dict[str, Any]]:
    """The columns that the table of `page` could have too, the best first, or else the likeliest for `name`."""
    sheet = bench.sheet(page)
    paths = sheet.candidates.left_out(sheet.record, sheet.template.fields, name.strip())
    return [{"path": path, "samples": [*map(shorten, sheet.candidates.samples(path)[:_SAMPLES])]} for path in paths]


def _as_text(value: Any) -> str:
    return shorten(", ".join(value) if isinstance(value, list) else str(value or ""))


def _last_position(addresses: Iterable[Address]) -> int:
    return max((step for address in addresses for step in address if isinstance(step, int)), default=0)


def _source(bench: Workbench, page: int) -> str:
    """A page's name, without the folder that all pages share."""
    sources = [document.page.source or "" for document in bench.documents]
    shared = re.sub(r"[^/\\]*$", "", commonprefix(sources))
    # A file's name may hold bytes that are no text.
    return (sources[page].removeprefix(shared) or sources[page]).encode(errors="replace").decode()
