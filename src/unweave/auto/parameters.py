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


# Cuts and attributes -------------------------------------------------------------------------------------------------
# Which parts of a text, an attribute or a script are values.


# Locate --------------------------------------------------------------------------------------------------------------
# Which rule is the most likely to hold on other pages.


# Examples ------------------------------------------------------------------------------------------------------------
# Where an example stands, and which rule it means.
