"""`unweave crawl`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import unweave
from unweave.cli import fetching
from unweave.cli.console import EXIT_PROBLEMS, say
from unweave.core.wording import counted
from unweave.sources.crawler import DEFAULT_LIMIT, Progress


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1)
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="The archive: .warc.gz or .warc.")
@click.option(
    "--follow", multiple=True, metavar="PATTERN", help="Follow only links that match this regular expression."
)
@click.option("--sitemap", "sitemaps", multiple=True, metavar="URL", help="Also start from the pages of this sitemap.")
@click.option(
    "--limit", type=click.IntRange(1), default=DEFAULT_LIMIT, show_default=True, help="The most pages to fetch."
)
@fetching.manners
@click.option("--resume", is_flag=True, help="Go on from a finished archive. An interrupted crawl always resumes.")
def crawl(
    urls: tuple[str, ...],
    output: Path,
    follow: tuple[str, ...],
    sitemaps: tuple[str, ...],
    limit: int,
    resume: bool,
    **given: Any,
) -> None:
    """Fetch the pages of a site into a WARC archive.

    It stays on the site, obeys robots.txt and asks for one page at a time. A URL may also be a file of URLs.

    \b
    Example:
      unweave crawl https://shop.example/ --follow '/books/|page=' -o shop.warc.gz
    """
    if not urls and not sitemaps:
        raise click.UsageError("Name a URL to start from, or give --sitemap.")
    manners = fetching.manners_of(**given)
    try:
        with fetching.status_line() as show:
            watch = None if show is None else lambda now: show(_status(now))
            progress = unweave.crawl(
                urls, output, follow=follow, sitemaps=sitemaps, limit=limit, resume=resume, watch=watch, **manners
            )
    except KeyboardInterrupt:
        raise click.ClickException("The crawl was interrupted. Run the same command to resume it.") from None
    say([*_summary(progress, output), *progress.notes])
    if progress.failed:
        sys.exit(EXIT_PROBLEMS)


def _status(progress: Progress) -> str:
    return f"{progress.saved:,} saved, {progress.failed:,} failed, {progress.waiting:,} waiting"


def _summary(progress: Progress, output: Path) -> Iterator[str]:
    earlier = f", {progress.resumed:,} of them from an earlier run" if progress.resumed else ""
    yield f"Saved {counted(progress.saved, 'page')} in {output}{earlier}."
    if progress.forbidden:
        yield f"Left out {counted(progress.forbidden, 'page')} that robots.txt forbids."
    if progress.failed:
        yield f"Could not fetch {counted(progress.failed, 'page')}:"
        yield from (f"  {failure}" for failure in progress.failures)
    if progress.waiting:
        left = counted(progress.waiting, "link")
        yield f"Stopped at the limit, with {left} left. To go on, add --resume and a higher --limit."
