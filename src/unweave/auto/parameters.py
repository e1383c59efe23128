"""The scale on which learning judges how many of some nodes agree.

It is coarse on purpose. A threshold that needs finer tuning would fit only the sites that it was tuned on.
"""

FEW = 0.1
SOME = 0.3
HALF = 0.5
MOST = 0.7
USUALLY = 0.8
NEARLY_ALL = 0.9
