"""Files that appear whole or not at all, and that never cost a good result or a database."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from unweave.core.errors import BadRunError, InputError, UnweaveError
from unweave.core.wording import counted

DATABASE_ENDINGS = (".sqlite", ".sqlite3", ".db")
_DATABASE_SIGNATURE = b"SQLite format 3\0"

type Failure = Callable[[], str | None]
"""Asked once a run has ended: why it was bad, as a clause such as "no page gave any data", or None if it was good."""


@contextmanager
def replacing(
    path: str | os.PathLike[str], *, failure: Failure | None = None, is_database: bool = False
) -> Iterator[Path]:
    """An empty temporary file that takes the place of `path` if the block succeeds, and is removed if not.

    If `path` holds an earlier output and `failure` then gives a reason, the new file becomes NAME.failed.EXT instead,
    and BadRunError is raised. A database is replaced only by a caller who writes one, and has looked into the old.

    An earlier file's permissions are kept, and a symbolic link is followed. A device or a pipe, such as /dev/null,
    cannot be replaced, so it is yielded itself.
    """
    given = Path(path)
    if given.is_dir():
        raise InputError(f"Cannot write {given}: it is a folder.")
    if given.exists() and not given.is_file():
        yield given
        return
    target = Path(os.path.realpath(given))
    # The name is not made from the target's, which may be as long as a name can be.
    temporary = target.with_name(f".unweave-{os.urandom(6).hex()}.part")
    try:
        if not is_database and _may_be_database(given):
            raise InputError(f"{given} is a database, or named like one, and would be lost. Choose another name.")
        _create(temporary, like=target)
    except OSError as error:
        raise InputError(f"Cannot write {given}: {error.strerror}.") from error
    try:
        yield temporary
        # Without this, a power cut could leave the new name on a file whose content never reached the disk.
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if failure and has_content(given) and (reason := failure()):
            # Through a symbolic link, the temporary file may be on another disk than this name.
            aside = temporary.move(failed_path(given))
            raise BadRunError(f"Left {given} as it was, because {reason}. This run's output is in {aside}.", aside)
        temporary.replace(target)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise UnweaveError(f"Cannot write {given}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def failure_of_run(good: int, failed: int) -> str | None:
    """Why a run with so many good and failed pages is bad, or None if it is not."""
    if failed > good:
        return f"{failed:,} of {counted(good + failed, 'page')} failed or no longer fit"
    return None if good else "no page gave any data"


def failed_path(path: Path) -> Path:
    """Where the output of a bad run goes: `shop.failed.csv` for `shop.csv`, `shop.failed.warc.gz` for its archive."""
    ending = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    return path.with_name(f"{path.name.removesuffix(ending)}.failed{ending}")


def has_content(path: Path) -> bool:
    """Whether `path` is a file that holds something. An empty one, as `mktemp` makes, is no earlier output."""
    return path.is_file() and path.stat().st_size > 0


def _may_be_database(path: Path) -> bool:
    if not has_content(path):
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in DATABASE_ENDINGS or file.read(len(_DATABASE_SIGNATURE)) == _DATABASE_SIGNATURE


def _create(temporary: Path, like: Path) -> None:
    if not like.exists():
        temporary.touch(exist_ok=False)
        return
    # Renaming would get round a write protection, so meet it here.
    like.open("ab").close()
    temporary.touch(0o600, exist_ok=False)
    temporary.chmod(stat.S_IMODE(like.stat().st_mode))
