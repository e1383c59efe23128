"""One self-contained HTML page on what a wrapper finds in some pages."""

from unweave.sinks.report.page import render_report

__all__ = ["render_report"]
