"""Many pages: sampling, the templates of a mixed crawl, processes and the cluster."""

from typing import TYPE_CHECKING

from unweave.core.lazy import lazy_exports

__all__ = [
    "ExamplePages",
    "Manners",
    "Matching",
    "Progress",
    "Results",
    "as_examples",
    "crawl",
    "even_sample",
    "extract",
    "extract_on_cluster",
    "from_pairs",
    "learn",
    "of_template",
    "pages_for",
    "repair",
    "repeatable",
    "unwatched",
    "with_template",
]

if TYPE_CHECKING:
    from unweave.run.choosing import Matching, of_template, with_template
    from unweave.run.cluster import extract_on_cluster
    from unweave.run.crawling import Manners, crawl
    from unweave.run.example_pages import ExamplePages
    from unweave.run.examples import as_examples, from_pairs
    from unweave.run.extraction import Results, extract
    from unweave.run.inputs import Progress, pages_for, repeatable, unwatched
    from unweave.run.learning import learn
    from unweave.run.repairing import repair
    from unweave.run.sampling import even_sample
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "choosing": ["Matching", "of_template", "with_template"],
            "cluster": ["extract_on_cluster"],
            "crawling": ["Manners", "crawl"],
            "example_pages": ["ExamplePages"],
            "examples": ["as_examples", "from_pairs"],
            "extraction": ["Results", "extract"],
            "inputs": ["Progress", "pages_for", "repeatable", "unwatched"],
            "learning": ["learn"],
            "repairing": ["repair"],
            "sampling": ["even_sample"],
        },
    )
