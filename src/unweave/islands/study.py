"""The paper's definitions and the learner, in one place for those who study or teach them."""

from unweave.islands.learner import Inconsistent, Learner, induce
from unweave.islands.marked import MarkedDocument, MarkedText, Subproblem
from unweave.islands.scanning import END, START, Island
from unweave.islands.wrappers import IslandWrapper

__all__ = [
    "END",
    "START",
    "Inconsistent",
    "Island",
    "IslandWrapper",
    "Learner",
    "MarkedDocument",
    "MarkedText",
    "Subproblem",
    "induce",
]
