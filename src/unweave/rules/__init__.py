"""The rule types, and the one interpreter that learning, extraction, the studio and export share."""

from unweave.rules.cuts import cut_text
from unweave.rules.embedded import (
    ANY_ENDING,
    ROOT_STEP,
    TYPE_STEP,
    data_in,
    flattened,
    follow,
    json_paragraphs,
    json_text,
    objects,
    parse_json,
    short_name,
    type_of,
)
from unweave.rules.extraction import Records, Visit, alternatives, record_finder, record_reader
from unweave.rules.reading import (
    Place,
    Reader,
    all_values,
    each_of,
    finder,
    json_ld_in,
    one_value,
    reader,
    records_of,
    selector,
)
from unweave.rules.scripts import extended, script_rules
from unweave.rules.siblings import records_at
from unweave.rules.template import AutoTemplate
from unweave.rules.threads import indent_of, parents_by_indent, parents_in
from unweave.rules.types import JSON_LD, JSON_PAGE, SELF, TEXT, AutoField, Cut, Label, Reading, Rule, Run, Thread
from unweave.rules.written import with_typed_rules

__all__ = [
    "ANY_ENDING",
    "JSON_LD",
    "JSON_PAGE",
    "ROOT_STEP",
    "SELF",
    "TEXT",
    "TYPE_STEP",
    "AutoField",
    "AutoTemplate",
    "Cut",
    "Label",
    "Place",
    "Reader",
    "Reading",
    "Records",
    "Rule",
    "Run",
    "Thread",
    "Visit",
    "all_values",
    "alternatives",
    "cut_text",
    "data_in",
    "each_of",
    "extended",
    "finder",
    "flattened",
    "follow",
    "indent_of",
    "json_ld_in",
    "json_paragraphs",
    "json_text",
    "objects",
    "one_value",
    "parents_by_indent",
    "parents_in",
    "parse_json",
    "reader",
    "record_finder",
    "record_reader",
    "records_at",
    "records_of",
    "script_rules",
    "selector",
    "short_name",
    "type_of",
    "with_typed_rules",
]
