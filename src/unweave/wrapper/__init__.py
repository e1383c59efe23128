"""The Wrapper facade, its file format, and the checks that every extraction runs."""

from unweave.wrapper.display import results_html, table_text
from unweave.wrapper.facade import Wrapper, load
from unweave.wrapper.findings import examine
from unweave.wrapper.finishing import finish
from unweave.wrapper.jsontext import read_text, values_in
from unweave.wrapper.methods import DEFAULT_METHOD, METHOD_NAMES, method_named, method_of, reads_tree
from unweave.wrapper.profiling import profile
from unweave.wrapper.regions import texts_in
from unweave.wrapper.routing import route
from unweave.wrapper.screening import stand_in, unreadable
from unweave.wrapper.shape import Shape, shape_of
from unweave.wrapper.value_kinds import VALUE_KINDS, is_of_kind
from unweave.wrapper.verdict import Verdict, is_empty_list

__all__ = [
    "DEFAULT_METHOD",
    "METHOD_NAMES",
    "VALUE_KINDS",
    "Shape",
    "Verdict",
    "Wrapper",
    "examine",
    "finish",
    "is_empty_list",
    "is_of_kind",
    "load",
    "method_named",
    "method_of",
    "profile",
    "read_text",
    "reads_tree",
    "results_html",
    "route",
    "shape_of",
    "stand_in",
    "table_text",
    "texts_in",
    "unreadable",
    "values_in",
]
