"""The tuned constants of the default method, by step, each with its reason."""

# Shares --------------------------------------------------------------------------------------------------------------
# The scale on which learning judges how many of some nodes agree. It is coarse on purpose: a threshold that needs finer
# tuning would fit only the sites that it was tuned on.

FEW = 0.1
SOME = 0.3
HALF = 0.5
MOST = 0.7
USUALLY = 0.8
NEARLY_ALL = 0.9


# Discover ------------------------------------------------------------------------------------------------------------
# Which nodes of the samples are one slot, and which are the records of a list.

# Nodes this alike are of one kind.
ONE_KIND = 0.5
# Links or structures this alike are a list, whatever their places and classes suggest.
TWINS = 0.75
# So many nodes show the structure of all, and so many parents how their children stand.
PROFILE_NODES = 16
ROWS_COMPARED = 24
# Comparing every kind with every other is quadratic, and the large ones come first.
KINDS_TRIED = 30
# More siblings than this are not written out one by one in a template, except for a table's cells.
MOST_FIELDS = 8
# Where rows are this much more like those two or three further down than like the next, a record has several.
TABLE_RHYTHM = 0.2


# Cuts and attributes -------------------------------------------------------------------------------------------------
# Which parts of a text, an attribute or a script are values.


# Locate --------------------------------------------------------------------------------------------------------------
# Which rule is the most likely to hold on other pages.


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
