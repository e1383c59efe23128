"""Fields that an expert locates with a selector of their own."""

from collections.abc import Mapping, Sequence

from unweave.core.errors import InputError
from unweave.core.schema import values_at
from unweave.rules import AutoTemplate
from unweave.run.training import Trained


def apply_selectors(trained: Sequence[Trained], selectors: Mapping[str, str]) -> None:
    """Overrule or add each field, in the templates whose samples give it a value."""
    for name, selector in selectors.items():
        path = tuple(name.split("."))
        refusal = "it selects nothing on the sample pages"
        applied = False
        for each in trained:
            if not isinstance(each.template, AutoTemplate):
                raise InputError("Selectors work only with the default method.")
            try:
                changed = each.template.with_selector(path, selector)
            except ValueError as error:
                refusal = str(error)
                continue
            if any(values_at([changed.extract(document)[0] or {}], path) for document in each.material.documents):
                each.template, applied = changed, True
        if not applied:
            raise InputError(f"Cannot use the selector {selector!r} for {name}: {refusal}.")
