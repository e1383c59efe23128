"""Another way into step 2: examples say which values are wanted, and the unlabelled pages which rules are lucky.

`fields` goes through the fields that the examples name. `index` finds their values on the page, `lists` and `pairing`
their records, and `values` and `value_lists` choose among the rules that `locate` offers for those places.
"""

from unweave.auto.examples.fields import teach
from unweave.auto.examples.spelling import is_same

__all__ = ["is_same", "teach"]
