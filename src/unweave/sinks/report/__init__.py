"""One self-contained HTML page on what a wrapper finds in some pages, and its parts, which the studio shows too."""

from unweave.sinks.report.page import render_report
from unweave.sinks.report.snapshot import NUMBER_ATTRIBUTE, ONLINE_POLICY, POLICY, Snapshot
from unweave.sinks.report.table import heading_rows, hues_of, page_rows

__all__ = [
    "NUMBER_ATTRIBUTE",
    "ONLINE_POLICY",
    "POLICY",
    "Snapshot",
    "heading_rows",
    "hues_of",
    "page_rows",
    "render_report",
]
