"""The rule types, and the one interpreter that learning, extraction, the studio and export share."""

from unweave.rules.cuts import cut_text
from unweave.rules.embedded import TYPE_STEP, flattened, follow, json_text, objects, parse_json, type_of
from unweave.rules.extraction import Records, Visit, alternatives, record_finder, record_reader
from unweave.rules.reading import Place, Reader, all_values, each_of, finder, one_value, reader, records_of, selector
from unweave.rules.siblings import records_at
from unweave.rules.template import AutoTemplate
from unweave.rules.threads import indent_of, parents_by_indent, parents_in
from unweave.rules.types import JSON_LD, SELF, TEXT, AutoField, Cut, Label, Reading, Rule, Run, Thread
from unweave.rules.written import with_typed_rules

__all__ = [
    "JSON_LD",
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
    "each_of",
    "finder",
    "flattened",
    "follow",
    "indent_of",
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
    "selector",
    "type_of",
    "with_typed_rules",
]
