"""Learn a website's template from a few pages, and turn the rest into nested, named data."""

from unweave.core.lazy import TYPE_CHECKING, lazy_exports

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

if TYPE_CHECKING:
    from unweave.core.errors import BadRunError, InputError, LearnError, Mismatch, Problem, UnweaveError, WrapperError
    from unweave.core.page import Page
    from unweave.core.result import Result
    from unweave.run import Results, crawl, extract, learn, repair
    from unweave.run.scraping import join, scrape
    from unweave.sources import read
    from unweave.upkeep.diff import Diff, Difference, diff
    from unweave.wrapper import Wrapper, load
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "core.errors": [
                "BadRunError",
                "InputError",
                "LearnError",
                "Mismatch",
                "Problem",
                "UnweaveError",
                "WrapperError",
            ],
            "core.page": ["Page"],
            "core.result": ["Result"],
            "run": ["Results", "crawl", "extract", "learn", "repair"],
            "run.scraping": ["join", "scrape"],
            "sources": ["read"],
            "upkeep.diff": ["Diff", "Difference", "diff"],
            "wrapper": ["Wrapper", "load"],
        },
    )

    def __dir__() -> list[str]:
        return __all__
