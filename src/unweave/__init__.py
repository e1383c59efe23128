"""Learn a website's template from a few pages, and turn the rest into nested, named data."""

from importlib import import_module

# Type checkers know this name without `typing`, whose import would come before the command can answer Ctrl-C.
TYPE_CHECKING = False

__version__ = "0.2.0"

__all__ = [
    "BadRunError",
    "Diff",
    "Difference",
    "InputError",
    "LearnError",
    "Mismatch",
    "Page",
    "Problem",
    "Result",
    "Results",
    "UnweaveError",
    "Wrapper",
    "WrapperError",
    "__version__",
    "crawl",
    "diff",
    "extract",
    "join",
    "learn",
    "load",
    "read",
    "repair",
    "scrape",
]

# These are imported on first use, so that a short run does not pay for the parts that it does not need.
_HOMES = {
    "BadRunError": "unweave.core.errors",
    "Diff": "unweave.upkeep.diff",
    "Difference": "unweave.upkeep.diff",
    "InputError": "unweave.core.errors",
    "LearnError": "unweave.core.errors",
    "Mismatch": "unweave.core.errors",
    "Page": "unweave.core.page",
    "Problem": "unweave.core.errors",
    "Result": "unweave.core.result",
    "Results": "unweave.run.extraction",
    "UnweaveError": "unweave.core.errors",
    "Wrapper": "unweave.wrapper",
    "WrapperError": "unweave.core.errors",
    "crawl": "unweave.run.crawling",
    "diff": "unweave.upkeep.diff",
    "extract": "unweave.run.extraction",
    "join": "unweave.run.scraping",
    "learn": "unweave.run.learning",
    "load": "unweave.wrapper",
    "read": "unweave.sources",
    "repair": "unweave.run.repairing",
    "scrape": "unweave.run.scraping",
}

if TYPE_CHECKING:
    from unweave.core.errors import BadRunError, InputError, LearnError, Mismatch, Problem, UnweaveError, WrapperError
    from unweave.core.page import Page
    from unweave.core.result import Result
    from unweave.run.crawling import crawl
    from unweave.run.extraction import Results, extract
    from unweave.run.learning import learn
    from unweave.run.repairing import repair
    from unweave.run.scraping import join, scrape
    from unweave.sources import read
    from unweave.upkeep.diff import Diff, Difference, diff
    from unweave.wrapper import Wrapper, load
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'unweave' has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return found

    def __dir__() -> list[str]:
        return __all__
