"""Wrappers over time: judging a whole run, comparing two runs, and repair."""

from unweave.upkeep.changes import LOSSES, NEWS, Change
from unweave.upkeep.checking import Report, check_results, has_drifted, notice_lines
from unweave.upkeep.doubt import casts_doubt, is_all_in_doubt
from unweave.upkeep.drift import FieldReport, drift_lines, field_reports
from unweave.upkeep.relearning import inherit, mark_taught, merged_examples, previous_template, template_taught_by
from unweave.upkeep.tally import ProblemTally, Tally

__all__ = [
    "LOSSES",
    "NEWS",
    "Change",
    "FieldReport",
    "ProblemTally",
    "Report",
    "Tally",
    "casts_doubt",
    "check_results",
    "drift_lines",
    "field_reports",
    "has_drifted",
    "inherit",
    "is_all_in_doubt",
    "mark_taught",
    "merged_examples",
    "notice_lines",
    "previous_template",
    "template_taught_by",
]
