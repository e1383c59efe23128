"""What is known beforehand: features that can only speak for an answer, or only against it.

With so few sites, a tree would otherwise learn the opposite from one of them.
"""

import re

type Trends = tuple[re.Pattern[str], re.Pattern[str]]


def _trends(rising: str, falling: str) -> Trends:
    return re.compile("|".join(rising.split())), re.compile("|".join(falling.split()))


_ASIDE = r"\w*says_\w+ \w*is_set_aside in_(navigation|aside|footer|control)"
_LARGE_LIST = r"list_(share|top_share|beside_others|share_of_text|new_links|share_of_new_links|presence)"
_FACT = rf"""{_LARGE_LIST} in_main in_h1 is_title is_declared \w+_names_fact \w+_words_(min|max|sum) filled_beside_\w+
    label_has_colon has_header copy_in_json in_page_summary caption_in_heading"""
_JUNK = (
    rf"{_ASIDE} list_rank list_controls starts_with_mark ends_with_mark holds_address is_icon_file is_initial is_hidden"
)
_FITTING_NAME = r"""(?!name_|kind_)\w+_(words|match) (?!\w*other)\w+_fact kind_fits fact_likelihood fact_lead
    sources_agreeing \w+_words_(min|max|sum)"""
_OTHER_NAME = r"\w*other_fact\w*"

WORTH = _trends(_FACT, _JUNK)
MAIN = _trends(
    rf"""{_LARGE_LIST} (wanted|best)_in_list lead_over_other_lists share_of_wanted list_(kinds|usual_texts|variety)
    list_has_(headline|headers|image|money)""",
    rf"{_ASIDE} list_rank (wanted|best)_outside_lists wanted_in_other_list page_(longest_text|labelled_values)",
)
NAMES = _trends(_FITTING_NAME, _OTHER_NAME)
KEEP = _trends(
    rf"{_FACT} worth wanted in_main_list list_is_main lead_over_\w+ worth_of_(caption|neighbours) name_confidence",
    rf"{_JUNK} (equals|inside|words_in|holds|like|same_(kind|fact)_like|same_(name|fact|element|value)_as)_better\w*",
)
ASKED = _trends(
    rf"{_FITTING_NAME} \w+_lead own_name_agrees agreement_and_worth worth wanted score in_main_list", _OTHER_NAME
)
