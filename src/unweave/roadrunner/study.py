"""The paper's definitions and its algorithm, in one place for those who study or teach them."""

from unweave.roadrunner.encodings import Encoding, instance_of, type_of
from unweave.roadrunner.grammar import And, Hook, PCData, Plus, String, Tag, char_sample
from unweave.roadrunner.matching import NoCommonGrammar, match
from unweave.roadrunner.outline import schema_of
from unweave.roadrunner.tokens import tokenize
from unweave.roadrunner.types import (
    List,
    ListInstance,
    Optional,
    OptionalInstance,
    Tuple,
    U,
    is_rich,
    labelled,
    lub,
    subsumes,
    underused,
)

__all__ = [
    "And",
    "Encoding",
    "Hook",
    "List",
    "ListInstance",
    "NoCommonGrammar",
    "Optional",
    "OptionalInstance",
    "PCData",
    "Plus",
    "String",
    "Tag",
    "Tuple",
    "U",
    "char_sample",
    "instance_of",
    "is_rich",
    "labelled",
    "lub",
    "match",
    "schema_of",
    "subsumes",
    "tokenize",
    "type_of",
    "underused",
]
