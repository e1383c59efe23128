"""What a rule costs: its risk of failing on pages not yet seen. A cost means something only beside the others."""

# What an element is known by.
NAMED = 1.0
"""An id, an `itemprop` or a test id."""
MAIN_HEADING = 1.5
COLUMN = 1.5
"""A table's columns are the one kind of position that a template keeps."""
CLASS = 2.0
MARKED_LABEL = 2.2
"""Words that a colon or their tag marks as a label."""
TELLING = 3.0
"""A tag such as `time`, a worded data attribute, or the start of an id."""
STYLE_CLASS = 3.5
BARE_TAG = 4.0
FEATURE = 4.0
"""Something that the element holds or lacks."""
PLAIN_WORDS = 4.5
"""Words that merely never changed."""
POSITION = 6.0

# Surcharges for one more thing that may differ on another page. The small ones only order rules that are else alike.
TINY = 0.2
STEP = 0.3
SMALL = 0.5
LARGE = 1.0
REACH = 0.6
"""For each level up to a marked ancestor. A far one holds much else, so it says less."""
WHOLE_PAGE = 3.0
"""Outside a record, the next page is likely to have one more element of a plain tag or a style."""
UNEVEN = 8.0
"""Times the share of the samples in which a position is another."""

# What a rule's faults on the samples add: once for having any, and by their share of the records.
ANY_FAULT = 3.0
WRONG = 60.0
MISSED = 30.0
UNEXPECTED = 0.3
"""The share of a fault for records where discovery saw no such list, since it may be discovery that erred."""
AMBIGUOUS = 3.0
"""It gives the right value first, but matches others after it."""

# Limits on the total.
SURE = 3.5
"""A cheaper rule may overrule discovery, or stand as a backup."""
TRUSTED = 4.5
"""A dearer rule does not find what the slot is, only where it was."""
PLAUSIBLE = 9.0
LAST_RESORT = 13.5
USELESS = MISSED + ANY_FAULT
