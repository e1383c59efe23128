"""The options and the status line that `crawl` and `scrape` share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import click

from unweave.cli import options
from unweave.run import Manners
from unweave.sources.crawler import DEFAULT_DELAY, DEFAULT_TIMEOUT

_MANNERS = (
    click.option(
        "--delay",
        type=click.FloatRange(0),
        default=DEFAULT_DELAY,
        show_default=True,
        help="The least seconds between requests.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=DEFAULT_TIMEOUT,
        show_default=True,
        help="Seconds for a page.",
    ),
    click.option(
        "-H", "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this header to the site."
    ),
    click.option(
        "--cookie", "cookies", multiple=True, metavar="NAME=VALUE", envvar="UNWEAVE_COOKIE", help="Send this cookie."
    ),
    click.option("--cookies", "cookie_file", type=options.FILE, help="Send the cookies of a browser's cookies.txt."),
    click.option("--proxy", metavar="URL", help="Fetch through this HTTP proxy."),
    click.option(
        "--render/--no-render",
        default=None,
        help="Build every page in a browser, or none.  [default: those that need it]",
    ),
    click.option(
        "--allow-host",
        "allow_hosts",
        multiple=True,
        metavar="HOST",
        help="Also fetch pages, scripts and data from this host.",
    ),
)


def manners[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the options that `manners_of` takes."""
    for option in reversed(_MANNERS):
        command = option(command)
    return command


def manners_of(headers: Sequence[str], cookies: Sequence[str], cookie_file: Path | None, **settings: Any) -> Manners:
    sent = {name.title(): value for name, value in _pairs(headers, ":", "--header").items()}
    crumbs = [crumb for line in (sent.pop("Cookie", ""), *cookies) for crumb in line.split(";") if crumb.strip()]
    if crumbs:
        sent["Cookie"] = "; ".join(map("=".join, _pairs(crumbs, "=", "--cookie").items()))
    return cast(Manners, {"headers": sent, "cookies": cookie_file, **settings})


def _pairs(texts: Sequence[str], separator: str, option: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, found, value = text.partition(separator)
        if not found or not name.strip() or not text.isprintable():
            # The text is not quoted, as it may be a secret.
            hint = " For a cookies.txt, use --cookies." if option == "--cookie" else ""
            raise click.UsageError(f"{option} expects a name, '{separator}' and a value, on one line.{hint}")
        pairs[name.strip()] = value.strip()
    return pairs


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    """A function that shows a text in place of the last, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    with Console(stderr=True).status("Starting") as status:
        yield status.update
