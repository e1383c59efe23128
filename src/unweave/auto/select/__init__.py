"""Step 3: a trained model says which candidates a person wants, which list is the main one, and what each is called."""

from unweave.auto.select.catalogue import Catalogue
from unweave.auto.select.selection import select

__all__ = ["Catalogue", "select"]
