"""The wrapper file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from unweave.core.examples import Example
from unweave.core.method import Template
from unweave.core.schema import walk
from unweave.rules import with_typed_rules
from unweave.wrapper.jsontext import lay_out, values_in
from unweave.wrapper.landmarks import check_landmarks
from unweave.wrapper.looks import LOOKS
from unweave.wrapper.main_list import guess_main_list
from unweave.wrapper.methods import METHOD_NAMES, template_class

FORMAT = 2
# What a reader looks for comes first in its object, and long lists for the machine come last.
_KEY_RANKS = {
    "name": -2,
    "method": -1,
    "pages": -1,
    "fields": 1,
    "landmarks": 2,
    "frame": 2,
    "frame_length": 2,
    "headings": 2,
}


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    templates: list[dict[str, Any]]
    examples: list[Example] = []


def encode(templates: Sequence[Template], examples: Sequence[Example]) -> str:
    content = {
        "format": FORMAT,
        "templates": [_in_reading_order({"name": each.name} | msgspec.to_builtins(each)) for each in templates],
        "examples": msgspec.to_builtins(list(examples)),
    }
    return lay_out(content) + "\n"


def decode(text: str) -> tuple[list[Template], list[Example]]:
    """The templates and examples in `text`. Raises ValueError with the place of whatever is wrong."""
    values = [value for _, value in values_in(text)]
    if len(values) != 1 or not isinstance(values[0], dict) or "format" not in values[0]:
        raise ValueError('it should be one JSON object with "format" and "templates", as `unweave learn` writes it')
    version = values[0]["format"]
    if type(version) is int and version > FORMAT:
        raise ValueError(f"it has format {version} and this release reads format {FORMAT}, so upgrade unweave")
    if version not in (1, FORMAT):
        raise ValueError(f'its "format" should be {FORMAT}')
    content = msgspec.convert(values[0], _File)
    if not content.templates:
        raise ValueError("it has no templates")
    templates = [_template(stored, index) for index, stored in enumerate(content.templates)]
    for template in templates if version == 1 else ():
        guess_main_list(template.fields)
    _require_distinct((template.name for template in templates), "template")
    return templates, content.examples


def _in_reading_order(stored: dict[str, Any]) -> dict[str, Any]:
    keys = sorted(stored, key=lambda key: _KEY_RANKS.get(key, 0))
    return {key: [*map(_in_reading_order, stored[key])] if key == "fields" else stored[key] for key in keys}


def _template(stored: dict[str, Any], index: int) -> Template:
    place = f"$.templates[{index}]"
    if stored.get("method") not in METHOD_NAMES:
        raise ValueError(f'"method" should be one of {", ".join(METHOD_NAMES)} - at `{place}`')
    try:
        template = msgspec.convert(with_typed_rules(stored), template_class(stored["method"]))
    except msgspec.ValidationError as error:
        cause, _, inner_place = str(error).partition(" - at `$")
        raise ValueError(f"{cause} - at `{place}{inner_place.removesuffix('`')}`") from None
    try:
        _check_fields(template)
        check_landmarks(template)
        template.validate()
    except ValueError as error:
        raise ValueError(f"in the template {template.name!r}, {error}") from None
    return template


def _check_fields(template: Template) -> None:
    if not template.fields:
        raise ValueError("there are no fields")
    for siblings in [template.fields, *(field.fields for _, field in walk(template.fields))]:
        _require_distinct((field.name for field in siblings), "field")
    for path, field in walk(template.fields):
        if field.look and field.look not in LOOKS:
            raise ValueError(f"the look of {'.'.join(path)!r} should be one of {', '.join(LOOKS)}")
        if not 0 <= field.filled <= 1:
            raise ValueError(f'"filled" of {".".join(path)!r} should be between 0 and 1')


def _require_distinct(names: Iterable[str], kind: str) -> None:
    for name, count in Counter(names).items():
        if not name:
            raise ValueError(f"a {kind} has an empty name")
        if count > 1:
            raise ValueError(f"{count} {kind}s are named {name!r}")
