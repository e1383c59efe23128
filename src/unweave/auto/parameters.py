"""The tuned constants of the default method, by step, each with its reason."""

# Shares --------------------------------------------------------------------------------------------------------------
# The scale on which learning judges how many of some nodes agree. It is coarse on purpose: a threshold that needs finer
# tuning would fit only the sites that it was tuned on.

FEW = 0.1
MINORITY = 0.2
SOME = 0.3
HALF = 0.5
MAJORITY = 0.6
MOST = 0.7
USUALLY = 0.8
REGULAR = 0.85
NEARLY_ALL = 0.9
ALL_BUT_ACCIDENTS = 0.95


# Discover ------------------------------------------------------------------------------------------------------------
# Which nodes of the samples are one slot, and which are the records of a list.

# How much is read. So many nodes show the structure of all, so many parents how their children stand, and so many lines
# how their inline markup does.
PROFILE_NODES = 16
ROWS_COMPARED = 24
LINES_READ = 200
LINE_TEXTS_READ = 12
PLACE_NODES_COMPARED = 4
# Comparing every kind with every other is quadratic, and the large ones come first.
KINDS_TRIED = 30

# Similarity of structure, from 0 to 1. Records in a variant of their markup still share this much of it.
VARIANT_SIMILARITY = 0.45
# Nodes this alike are of one kind.
ONE_KIND = 0.5
# Structures this alike come from one template, whatever their classes.
ONE_TEMPLATE = 0.55
# Cells this alike are records that a table only lays out.
GRID_SIMILARITY = 0.65
# Links or structures this alike are a list, whatever their places and classes suggest.
TWINS = 0.75

# Fields or a list? More siblings than this are not written out one by one in a template, except for a table's cells.
MOST_FIELDS = 8
# So many plain siblings or lines in every parent are fields, even if nothing tells them apart.
FEW_FIELDS = 4
# How much more a node must resemble those in its place in other records than its neighbours, to be a field.
PLACE_ADVANTAGE = 0.2
# Texts that start alike for so long are made by one template.
OPENING_LENGTH = 40
# A list has this many records in the average parent, and a heading stands over this many.
LIST_SIZE = 1.5
GROUP_SIZE = 1.3
# No record is in nearly every parent this much longer than all the others together, or longer by a whole page's text.
CONTENT_RATIO = 3
PAGE_LENGTH = 1500
# A section has a heading and a text. A record with this many regular fields, such as an answer, is the template's.
RECORD_FIELDS = 3
# The parts of one list, or two markups of one fact, meet within this many ancestors.
NEAR_LEVELS = 3
# If chance would put two things into this many records together and none has both, they exclude each other.
EXCLUSIVE_RECORDS = 3

# Records of several siblings. A part that fewer records have stands between them, as an advert does.
RUN_PART_SHARE = 0.25
# Pictures that are further apart than this many records are adverts among them.
ADVERT_DISTANCE = 3
# A part weighs as much as its text is long, and an empty one still counts for this.
EMPTY_PART_LENGTH = 10
# What counts against a part as the start of each record, beside a regularity from 0 to 1.
LEADER_LEAVES_PARTS_OUT = 4
LEADER_SOMETIMES_MISSING = 2
LEADER_NOT_FIRST = 0.3

# Labels. A line with more texts than this is a record or a section.
TEXTS_IN_A_LINE = 3
# How often a label is found again in the other parents. Words that are marked as labels need less proof.
LABEL_RECURRENCE = 0.45
MARKED_LABEL_RECURRENCE = 0.12
# The share of pages that must have a label, for its value to be a fact wherever it stands.
LABELLED_SHARE = 0.4
# A line's label, and even more a section's, stands about once in a parent. More often, it is part of a list's records.
LINE_REPEATS = 1.5
SECTION_REPEATS = 1.2
# More words before a colon, or around a count, are a sentence.
LABEL_WORDS = 4
UNIT_WORDS = 3
# The first letters of a unit are the same in the singular and the plural.
UNIT_LETTERS = 4
# After a label, a longer text is a section of the page: among like siblings, anywhere, and where a colon marks it.
LABELLED_LINE_LENGTH = 200
LONGEST_FACT = 300
LONGEST_LABELLED_WHOLE = 600

# An author's text. No price, date or measure is longer than this.
SINGLE_VALUE_LENGTH = 40
# A shorter link is "more" or a footnote, and not the title of an entry.
SHORTEST_TITLE = 10
# A text of this many characters has several sentences.
PROSE_LENGTH = 200
# Where links make up more of a line than this leaves, they are its fields and the words only join them.
LEAST_SHARE_OF_WORDS = 0.4
# A document repeats this many kinds of block.
DOCUMENT_TAGS = 4

# The template's own words. A shorter text that never changes may be the caption of a link or picture that does.
CAPTION_LENGTH = 60
# A badge such as "Sponsored" is no longer than this.
BADGE_LENGTH = 30
# In so few records, one value is as much as an optional field can be expected to show.
FEW_RECORDS = 4


# Cuts and attributes -------------------------------------------------------------------------------------------------
# Which parts of a text, an attribute or a script are values.

# So many distinct texts show the words that all share. With fewer than the second, they may share them by chance.
TEXTS_COMPARED = 60
TEXTS_BEYOND_CHANCE = 5
# A longer text is an author's.
LONGEST_TEXT_CUT = 120
# A date, a price or a phone number has at most so many tokens, and its digits come early.
MOST_TOKENS_OF_VALUE = 9
WORDS_BEFORE_DIGITS = 3
# The forms of a noun agree in so many letters.
STEM_LENGTH = 4
# A word this short is a unit or a preposition, and neither a label nor the noun of what is counted.
LONGEST_SIGN = 3

# So many elements show which attributes those of a slot have.
ATTRIBUTE_NODES_READ = 40
# A record's position on the page is short, and its code is longer.
POSITION_DIGITS = 3
SHORTEST_CODE = 4
# Past the first few, the data-* attributes of an element are for its scripts.
MOST_CUSTOM_ATTRIBUTES = 3
# Deeper than this, JSON-LD describes other things than the page's own.
DEEPEST_JSON_LD = 3
# Reading a page's programs takes longer than parsing it, and so many pages show which of them hold data.
PAGES_WITH_SCRIPTS_READ = 4
# An application's state may be megabytes. These bound the search in one body of data, far beyond real records.
MOST_JSON_PATHS = 3000
MOST_JSON_KEYS = 300
DEEPEST_JSON_PATH = 12
MOST_NESTED_JSON_LISTS = 3
# Fewer objects with the same keys are fields, as a price before and after tax are.
LEAST_INDEXED_RECORDS = 6
# Nearly all of a state is machinery, so only the likeliest few of its values and lists are candidates.
MOST_SCRIPT_SLOTS = 24
MOST_UNRELATED_SCRIPT_SLOTS = 6
MOST_SCRIPT_LISTS = 3
MOST_INNER_SCRIPT_LISTS = 1
# The offer of a product, and the seller of that, are still about the product that the page shows.
STEPS_BELOW_SHOWN = 2
# A text this short stands in any page by chance.
CHANCE_LENGTH = 3


# Locate --------------------------------------------------------------------------------------------------------------
# Which rule is the most likely to hold on other pages. A rule's cost is its risk of failing there, and means something
# only beside the others.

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
PER_LETTER = 0.001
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

# How a path changes the risk of its steps.
FROM_RECORD = 1.5
"""A path from the record rests on no mark at all."""
ANCHOR_RELIEF = 3
"""Under a marked ancestor, an element's own marks are this many times less of a risk."""
LABEL_RELIEF = 4
"""So is a path that ends at a label."""

# Which words can be a label.
BESIDE_LENGTH = 12
"""Text beside a value that is no more than a unit."""
LABELLED_SECTION_LENGTH = 400
"""An ancestor with more text is a whole section of the page, and its first words do not name the value."""
SHARED_WORD_LINE_LENGTH = 120
"""Longer texts share a word by chance."""
PAIR_WORDS = 3
"""More plain words than this are no name for the value beside them."""
MOST_SPELLINGS = 3
"""Such as singular, plural, and one without its colon."""
BEYOND_CHANCE = 5
"""Words that so many samples share are the template's."""

# These keep a selector readable.
MOST_SELECTOR_TESTS = 4
LONGEST_SELECTOR_VALUE = 40

# These only bound the work. Selectors are made from a few elements, and then tried on many records.
ELEMENTS_FOR_SELECTORS = 24
RECORDS_TRIED_BY_LOCATE = 300
OTHER_MATCHES_READ = 3
BACKUPS_TRIED = 3
MARKED_ANCESTORS_TRIED = 6
OWN_STEPS_TRIED = 3
LABEL_LEVELS_TRIED = 6
LABEL_SIBLINGS_TRIED = 60
FEATURES_READ = 40
RIVALS_COMPARED = 30
MOST_SIBLING_RIVALS = 200


# Long lists ----------------------------------------------------------------------------------------------------------

LONGEST_LIST_READ = 2000
"""Of more siblings than this, learning without labels reads about half as many, and those with new markup."""
STRETCH_LENGTH = 60
"""They are kept or dropped in stretches of so many, which records of one to six like siblings divide."""


# Threads -------------------------------------------------------------------------------------------------------------
# Which records are comments that answer each other.

LEAST_COMMENTS = 3
"""Two like elements, one inside the other, are too common in layout."""
COMMENTS_READ = 24
COMMENT_ELEMENTS_READ = 60
"""So many comments, and so many elements of each, show what they have in common."""
LARGEST_COMMENT = 300
"""If every reply has more elements than this, they are parts of a page, such as its tabs."""
MOST_ALIKE_PARTS = 3
"""A comment may have its author, its date and its text in elements of one kind, but no more."""
UNNAMED_INDENTS = 6
"""A number whose name does not say that it indents must rise by one this often, and never by more."""


# Examples ------------------------------------------------------------------------------------------------------------
# Where an example stands, and which rule it means.

# A long text that was copied by hand, or cleaned by another tool, is recognised by its ends and its rough length.
TEXT_END_LENGTH = 30
RETYPED_LENGTH_RATIO = 1.25
# A digit or a common word stands in hundreds of places. So many are looked at, and the best few kept.
OCCURRENCES_READ = 600
OCCURRENCES_KEPT = 60
# No cut would find a value again in a longer text, and a longer attribute is a picture or a program.
LONGEST_CUT_TEXT = 20_000
LONGEST_SEARCHED_ATTRIBUTE = 5000
# An element with this much text beside the value's own line is a section of the page, and no cut would hold in it.
MOST_TEXT_AROUND = 2000
# Occurrences are compared by so many ancestors, and by their place among the first so many siblings.
ANCESTORS_COMPARED = 8
SIBLINGS_COUNTED = 40
# Groups of occurrences are grown from the first few of the first few values, and the best few are kept.
SEED_VALUES = 3
SEED_OCCURRENCES = 14
GROUPS_KEPT = 8
# Occurrences of this much similarity are alike enough. Beyond it, a text that holds nothing but the value is better.
ALIKE_OCCURRENCES = 5
FOR_WHOLE_TEXT = 2

# A record with less than this share of an example's values has them by chance.
LEAST_SHARE_OF_EXAMPLE = 0.4
# A value that is part of a longer text counts a little less, which only breaks ties.
PART_OF_TEXT = 0.97
# A discovered list that holds this share of the examples' values is theirs, and nothing else is tried.
CONVINCING_SHARE = 0.95
# A list made from the examples alone must hold this much more of them than one that all the pages show.
FOR_DISCOVERED_LIST = 0.15
LISTS_TRIED = 3
# The first so many example records of a page tell their list from the others.
TELLING_RECORDS = 6
# A sibling that is this much like an example's element is a record too.
ALIKE_RECORDS = 0.4
# A record of more siblings than this is a section of the page.
LONGEST_TAUGHT_RUN = 6

# A mark beside a value is so many tokens long. A longer one is more likely to hold words of another value.
CUT_MARK_SIZES = (5, 3, 2, 1)
# Counting more marks than this from an end is counting words.
MOST_CUT_MARKS = 8
CUTS_TRIED = 12

# What each sign of a lucky rule adds to its cost, on the scale of Locate. The first few only decide between good rules.
CUT_COST = 1.5
OTHER_PUNCTUATION = 1.0
# People copy what they see, and they name a field as the page does.
UNSEEN_PLACE = 1.5
OTHER_NAME = 1.0
# A path in JSON is about as safe as a plain class, a little less with each step, and less without its object's type.
JSON_PATH = 2.0
JSON_STEP = 0.1
UNTYPED_JSON = 0.5
# A place for machines that even once differs from what readers see is no copy of that, however easy it is to select.
FALSE_COPY = 2.5
# Discovery saw no such slot, or the rule gives the same value everywhere. Either is worse than a weak rule.
NO_SLOT = 3.5
CONSTANT_VALUE = 6.0
# These are multiplied by the share of unlabelled records, so that a fault in half of them rules out a good rule.
UNCUT_TEXT = 4.0
EMPTY_VALUE = 8.0
UNLIKE_EXAMPLES = 8.0
AGAINST_SLOT = 12.0
OTHER_FIELDS_VALUE = 40.0
# The ways in which a value can be unlike the examples, from the most telling. Together they make 1.
OTHER_KIND, OTHER_LENGTH, OTHER_PATTERN = 0.5, 0.3, 0.2
# Texts of one field differ this many times in length without being of another kind.
USUAL_LENGTH_RATIO = 5
# A slot is the examples' if it has more than this share of their values, so that one bad example in three may stay.
SLOT_AGREEMENT = 0.6
# A rule that costs this much more than the best is neither a stand-in for it nor a rival worth naming.
RIVAL_MARGIN = 2.5
# Rules are made from so many places of a slot, and then tried on so many records without examples.
LOCATIONS_TAUGHT = 5
UNLABELLED_RECORDS = 120

# For lists of single values. The rule of a discovered list has been tried on all pages, so the rest matters little.
DISCOVERED_ITEMS = 1.0
WITHIN_ITEM = 0.25
# A list that the reader sees goes before one in an attribute or in one text, and both before one in JSON.
HIDDEN_ITEMS = 1.0
JSON_ITEMS = 4.0
# Examples may stop before the end of a list, so items after their last count far less than items among them.
AFTER_THE_LAST = 4.0
# No list counts as more than this many times wrong, so that one bad example does not outweigh the rest.
MOST_WRONG_ITEMS = 1.5
# More items than this, each after words of its own, are records with headings rather than separate lists.
MOST_LONE_ITEMS = 3
# A list is empty, or the same everywhere, more often than a single value is, so such signs count this much.
LIST_LENIENCE = 0.75
# So many items of an example are sought among a rule's, and so many records without examples are read.
ITEMS_COMPARED = 40
# A field's name is sought on its element and on the nearest around it, and words that share so many letters are one.
NAMING_LEVELS = 3
SHORTEST_STEM = 4


# Select: how much is read. The judgements themselves are the model's.

# So many values show what a column holds, and so many of its places what stands around it.
VALUES_READ = 24
LOCATIONS_READ = 5
# Longer words beside a value are a sentence, and those more levels of markup away are about something else.
LONGEST_NEIGHBOUR = 50
NEIGHBOUR_LEVELS = 3
# An element that adds no more characters than this to a value holds only its label or its unit.
WRAPPER_ADDITION = 16
# A value that more columns than this have is a "0" or a "yes", and tells no copy. These caps keep the time linear.
MOST_COPIES = 16
MOST_RIVALS = 30
MOST_ASKED = 60
# A column that is less likely than this to be a fact is not looked at again.
LEAST_WORTH = 0.06
# So many of the common facts that a column is likeliest to be are offered as its name.
LIKELY_FACTS = 3
# A name with more words, or with more bytes for each word, is a sentence.
MOST_NAME_WORDS = 4
LONGEST_NAME = 36
# A shorter word in a class is an abbreviation. If it is a common one, the vocabulary has it.
SHORTEST_CLASS_WORD = 4
# A longer class of a record is several words run together, and no name for its list.
LONGEST_NOUN = 8
# A copy in the head, in JSON or in an attribute must be this much better than the one that a reader sees.
HIDDEN_DISCOUNT = 0.8

# Select: where the model's answers become decisions. The cross-validated score changes little around each.

# A column is kept if its score, raised by this weight times the chance that everybody wants it, reaches this.
# A higher bar gives a slightly cleaner table, but loses more facts, which is worse.
KEEP_ABOVE = 0.48
WANTED_WEIGHT = 2.0
# A labelled fact or an identifier needs only this score.
PROTECTED_ABOVE = 0.25
# On a page with no more candidates than this, a needless column costs little and a lost one much.
PLAIN_PAGE = 16
# A name that is less likely gives way to a plain one.
NAME_ABOVE = 0.08
# The heading of a table's column, a label and an element's only class count for this much more.
HEADER_PREFERENCE = 0.6
LABEL_PREFERENCE = 0.2
CLASS_PREFERENCE = 0.1
# A name that is asked for stays empty unless a column is this likely to be it.
ASKED_ABOVE = 0.12
# How much the summary and --explain show.
LISTS_NAMED = 5
DECIDING_FEATURES = 4
# A common fact that nothing on the page mentions is a guess, and must be likelier than a name from the page.
GUESS_ABOVE = 0.2
# The page's own word for a fact replaces the vocabulary's if it is at least this share as likely.
OWN_WORD_ABOVE = 0.9
