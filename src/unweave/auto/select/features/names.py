"""Features of a name for a column, whether the page offers that name or a user asks for it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from unweave.auto.select.tables import Column, Evidence, Features
from unweave.auto.select.vocabulary import fact_kinds, named_by, stems

# What is known of a column that says much about its name.
_OF_COLUMN = """
    is_unseen is_text has_label has_header label_has_colon colon_before label_length pieces is_first_piece in_heading
    in_link in_h1 is_title share_of_page_title length distinct filled usual_peers_before length_beside_peers
    dearer_than_peers is_struck_out kind_link kind_image kind_number kind_words kind_date kind_money kind_prose
    has_caption caption_in_heading has_fixed_caption is_many list_columns copy_count leaves_site values_in_page
    is_group_heading is_year is_cut_short order magnitude is_proper_name ends_sentence word_count kind_measure kind_code
    kind_sentence in_cell is_declared heading_level page_longest_text is_longest_text variety_beside_peers attribute_alt
    attribute_title attribute_data
""".split()  # noqa: SIM905
_SUFFIXES = {"url": "link", "link": "link", "image": "image"}
_STRONG_SOURCES = ("label", "key", "marks", "before", "copies", "list", "values")


class Meaning(NamedTuple):
    """What a name says. In `author_url` the `stems` are those of "author", and the `suffix` is the kind "link"."""

    stems: frozenset[str]
    suffix: str
    facts: tuple[str, ...]
    """The common facts that it is a word for, or else those that its last words are."""
    is_whole: bool
    qualifiers: frozenset[str]
    """The facts that its other words name."""


@lru_cache(maxsize=1 << 14)
def meaning_of(name: str) -> Meaning:
    words, suffix = stems(name), ""
    if len(words) > 1 and words[-1] in _SUFFIXES:
        words, suffix = words[:-1], _SUFFIXES[words[-1]]
    if name in fact_kinds():
        return Meaning(frozenset(words), suffix, (name,), True, frozenset())
    for start in range(len(words)):
        if facts := [
            fact for fact, share in named_by(" ".join(words[start:])).items() if share == 1 and fact_kinds()[fact]
        ]:
            own = [fact for fact in facts if stems(fact) == words[start:]]
            return Meaning(
                frozenset(words), suffix, tuple(own or facts), not start, frozenset(named_by(" ".join(words[:start])))
            )
    return Meaning(frozenset(words), suffix, (), False, frozenset(named_by(name)))


def of_name(column: Column, name: str, standing: Features) -> Features:
    meaning = meaning_of(name)
    kinds = {meaning.suffix} if meaning.suffix else {kind for fact in meaning.facts for kind in fact_kinds()[fact]}
    features = {each: column.features.get(each, 0) for each in _OF_COLUMN} | standing
    for source, evidence in column.evidence.items():
        if evidence.stems or evidence.facts:
            features |= _support(source, evidence, meaning)
    likely = {} if meaning.suffix else column.facts
    return features | {
        "name_words": len(meaning.stems),
        "name_is_common_fact": name in fact_kinds(),
        "name_is_known": meaning.is_whole,
        "name_ends_known": bool(meaning.facts),
        "name_is_ambiguous": len(meaning.facts),
        "name_has_suffix": bool(meaning.suffix),
        "name_has_digit": any(map(str.isdigit, name)),
        "name_is_ascii": name.isascii(),
        "name_shortest_word": min(map(len, meaning.stems), default=0),
        "kind_fits": column.kind in kinds if kinds else 0.5,
        "fact_likelihood": max((likely.get(fact, -1) for fact in meaning.facts), default=-1),
        "fact_lead": max((column.leads.get(fact, 0) for fact in meaning.facts if fact in likely), default=0),
        f"name_is_{name if name in column.facts else 'rare'}": 1,
        "other_fact_likelihood": max((share for fact, share in likely.items() if fact not in meaning.facts), default=0),
        "best_word_match": max(features.get(f"{source}_match", 0) for source in _STRONG_SOURCES),
        "best_fact_match": max(features.get(f"{source}_fact", 0) for source in _STRONG_SOURCES),
        "best_other_fact": max(features.get(f"{source}_other_fact", 0) for source in _STRONG_SOURCES),
        "sources_agreeing": sum(
            bool(features.get(f"{source}_fact") or features.get(f"{source}_words") == 1) for source in column.evidence
        ),
        "qualifier_match": any(not meaning.qualifiers.isdisjoint(each.facts) for each in column.evidence.values()),
    }


def _support(source: str, evidence: Evidence, meaning: Meaning) -> Features:
    """Whether one source has the name's words, has just those, names its fact, or names another."""
    shared = len(meaning.stems & evidence.stems)
    texts = (set(stems(text)) for text in evidence.texts) if shared else ()
    own = max((evidence.facts.get(fact, 0) for fact in meaning.facts), default=0)
    return {
        f"{source}_words": shared / (len(meaning.stems) or 1),
        f"{source}_match": max((len(words & meaning.stems) / len(words | meaning.stems) for words in texts), default=0),
        f"{source}_fact": own,
        f"{source}_other_fact": max(evidence.facts.values(), default=0) - own,
    }


def name_words(column: Column, name: str) -> Features:
    """The name's own words, and where its fact is mentioned: a class `view` says less than a label "Views"."""
    words = [f"name:{stem}" for stem in stems(name)]
    for source, evidence in column.evidence.items():
        words += (f"mention:{source}:{fact}" for fact in meaning_of(name).facts if fact in evidence.facts)
    return dict.fromkeys(words, 1)


def of_request(name: str, offers: Mapping[Column, Features]) -> None:
    """Add to each column's features for an asked `name` what it calls itself, and how the others compare."""
    meaning = meaning_of(name)
    for column, features in offers.items():
        alike = [share for own, share in column.names.items() if _are_alike(meaning_of(own), meaning)]
        features["own_name_agrees"] = max(alike, default=0)
        features["own_name_confidence"] = next(iter(column.names.values()), 0)
        features["score"] = column.score
        features["agreement_and_worth"] = features["own_name_agrees"] * column.worth
    for each in ("own_name_agrees", "agreement_and_worth", "best_word_match", "best_fact_match", "fact_likelihood"):
        first, second = _two_largest([features[each] for features in offers.values()])
        for features in offers.values():
            features[f"{each}_lead"] = features[each] - (second if features[each] == first else first)


def _are_alike(one: Meaning, other: Meaning) -> bool:
    return one.suffix == other.suffix and (one.stems == other.stems or not set(one.facts).isdisjoint(other.facts))


def _two_largest(numbers: Sequence[float]) -> tuple[float, float]:
    first, second, *_ = sorted([*numbers, 0, 0], reverse=True)
    return first, second
