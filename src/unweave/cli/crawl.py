"""`unweave crawl`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from unweave.cli.console import EXIT_PROBLEMS, say
from unweave.core.wording import counted
from unweave.sources import crawler
from unweave.sources.crawler.job import DEFAULT_DELAY, DEFAULT_LIMIT, DEFAULT_TIMEOUT, Job, Progress


@click.command(context_settings={"show_default": True})
@click.argument("urls", metavar="URL...", nargs=-1)
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="The archive: .warc.gz or .warc.")
@click.option(
    "--follow", multiple=True, metavar="PATTERN", help="Follow only links that match this regular expression."
)
@click.option("--sitemap", "sitemaps", multiple=True, metavar="URL", help="Also start from the pages of this sitemap.")
@click.option("--limit", type=click.IntRange(1), default=DEFAULT_LIMIT, help="The most pages to fetch.")
@click.option("--delay", type=click.FloatRange(0), default=DEFAULT_DELAY, help="The least seconds between requests.")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), default=DEFAULT_TIMEOUT, help="Seconds for a page.")
@click.option("-H", "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this header to the site.")
@click.option(
    "--cookie", "cookies", multiple=True, metavar="NAME=VALUE", envvar="UNWEAVE_COOKIE", help="Send this cookie."
)
@click.option("--proxy", metavar="URL", help="Fetch through this HTTP proxy.")
@click.option("--resume", is_flag=True, help="Go on from a finished archive. An interrupted crawl always resumes.")
def crawl(
    urls: tuple[str, ...],
    output: Path,
    follow: tuple[str, ...],
    sitemaps: tuple[str, ...],
    headers: tuple[str, ...],
    cookies: tuple[str, ...],
    resume: bool,
    **settings: Any,
) -> None:
    """Fetch the pages of a site into a WARC archive.

    It stays on the site, obeys robots.txt and asks for one page at a time.

    \b
    Example:
      unweave crawl https://shop.example/ --follow '/books/|page=' -o shop.warc.gz
    """
    if not urls and not sitemaps:
        raise click.UsageError("Name a URL to start from, or give --sitemap.")
    sent = {name.title(): value for name, value in _pairs(headers, ":", "--header").items()}
    crumbs = [crumb for line in (sent.pop("Cookie", ""), *cookies) for crumb in line.split(";") if crumb.strip()]
    jar = _pairs(crumbs, "=", "--cookie")
    job = Job(urls=[*urls], sitemaps=[*sitemaps], follow=[*follow], headers=sent, cookies=jar, **settings)
    try:
        with _status_line() as watch:
            progress = crawler.crawl(job, output, resume=resume, watch=watch)
    except KeyboardInterrupt:
        raise click.ClickException("The crawl was interrupted. Run the same command to resume it.") from None
    say(_summary(progress, output))
    if progress.failed:
        sys.exit(EXIT_PROBLEMS)


def _pairs(texts: Sequence[str], separator: str, option: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, found, value = text.partition(separator)
        if not found or not name.strip() or not text.isprintable():
            # The text is not quoted, as it may be a secret.
            raise click.UsageError(f"{option} expects a name, '{separator}' and a value, on one line.")
        pairs[name.strip()] = value.strip()
    return pairs


@contextmanager
def _status_line() -> Iterator[Callable[[Progress], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    with Console(stderr=True).status("Starting") as status:
        yield lambda now: status.update(f"{now.saved:,} saved, {now.failed:,} failed, {now.waiting:,} waiting")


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
