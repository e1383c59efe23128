"""Files that appear whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from unweave.core.errors import InputError, UnweaveError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """An empty temporary file that takes the place of `path` if the block succeeds, and is removed if not.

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
        _create(temporary, like=target)
    except OSError as error:
        raise InputError(f"Cannot write {given}: {error.strerror}.") from error
    try:
        yield temporary
        # Without this, a power cut could leave the new name on a file whose content never reached the disk.
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise UnweaveError(f"Cannot write {given}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _create(temporary: Path, like: Path) -> None:
    if not like.exists():
        temporary.touch(exist_ok=False)
        return
    # Renaming would get round a write protection, so meet it here.
    like.open("ab").close()
    temporary.touch(0o600, exist_ok=False)
    temporary.chmod(stat.S_IMODE(like.stat().st_mode))
