"""The command line: arguments in, calls to the library, messages out."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any, cast

import click

from unweave import __version__
from unweave.cli.console import printable
from unweave.core.errors import UnweaveError

# In the order of the help text. Each is the function of that name in the module of that name.
COMMANDS = ("scrape", "extract", "learn", "show", "studio", "crawl", "check", "diff", "repair", "export", "mcp")


class _Commands(click.Group):
    """Imports only the command that runs, and turns what can go wrong into one sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast(click.Command, getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name))

    def invoke(self, ctx: click.Context) -> Any:
        # A job that is told to stop removes its unfinished files, as it does on Ctrl-C.
        previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except UnweaveError as error:
            raise click.ClickException(printable(str(error))) from None
        except MemoryError:
            raise click.ClickException("There is not enough memory for these pages.") from None
        except BrokenPipeError:
            _discard_output()
            ctx.exit(0)
        except OSError as error:
            _discard_output()
            raise click.ClickException(printable(f"{error.filename or 'Output'}: {error.strerror or error}.")) from None
        finally:
            signal.signal(signal.SIGTERM, previous_handler)


def _discard_output() -> None:
    # Python would try to flush it once more on exit, and complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="unweave %(version)s")
def main() -> None:
    """Learn a website's template from a few pages, and turn the rest into nested, named data.

    \b
    Examples:
      unweave scrape https://shop.example/kettles/ -o kettles.csv
      unweave extract pages/ -o data.csv

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some pages had problems.
    """
    # On exit Python would search all its modules for garbage, which takes a tenth of a short run.
    atexit.register(gc.freeze)
