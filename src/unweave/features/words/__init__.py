"""Lists of words, one file a language. A page's language is often unknown or mixed, so all files are read."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

type Topic = Literal["layout", "highlight", "former_price", "reduced_price", "small_number", "roughly", "recent_time"]


@cache
def words_for(topic: Topic) -> frozenset[str]:
    """The words of all languages under `topic`, which `en.toml` explains."""
    return frozenset(word for language in _languages() for word in language.get(topic, "").split())


@cache
def _languages() -> list[dict[str, str]]:
    return [tomllib.loads(file.read_text("utf-8")) for file in files().iterdir() if file.name.endswith(".toml")]
