"""What an agent may read and write. A page may have talked it into any path, so each is checked here."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import unweave
from unweave.core.errors import InputError
from unweave.sources import Pages


class Access:
    """Only files under `folders`, and the web only if it `may_fetch`. Paths start at the working directory."""

    def __init__(self, folders: Sequence[Path], may_fetch: bool) -> None:
        self.folders = [folder.resolve() for folder in folders]
        self.may_fetch = may_fetch

    def inside(self, given: str | Path) -> Path:
        """`given` as a path. Raises InputError if it leads out of the folders."""
        if "\0" in str(given) or not any(map(Path(os.path.realpath(given)).is_relative_to, self.folders)):
            allowed = ", ".join(map(str, self.folders))
            raise InputError(f"{given} leads outside the folders that this server may use: {allowed}.")
        return Path(given)

    def file(self, given: str) -> Path:
        if not (path := self.inside(given)).is_file():
            raise InputError(f"{given} is not a file.")
        return path

    def pages(self, inputs: Sequence[str], url: str | None = None) -> Pages:
        return unweave.read(*map(self._input, inputs), url=url)

    @contextmanager
    def new_file(self, given: str) -> Iterator[Path]:
        """A path that nothing else has. It is claimed at once, and given up if the block fails."""
        path = self.inside(given)
        real = path.resolve()
        steps = min((real.relative_to(folder).parts for folder in self.folders if real.is_relative_to(folder)), key=len)
        # Programs take their settings from such files.
        if any(step.startswith(".") for step in steps):
            raise InputError(f"{given} would be a hidden file. Choose a name and a folder that begin with no dot.")
        if "://" in given:
            raise InputError(f"Expected the path of a new file, but got the address {given}.")
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{given} exists, and no file is ever overwritten. Choose another name.") from None
        try:
            yield path.absolute()
        except BaseException:
            path.unlink(missing_ok=True)
            raise

    def _input(self, given: str) -> str:
        if "://" in given:
            if not given.lower().startswith(("http://", "https://")):
                raise InputError("Expected a path, or an address that begins with http:// or https://.")
            if not self.may_fetch:
                raise InputError("This server fetches nothing. Its user can start it with --allow-fetch.")
            return given
        if (path := self.inside(given)).is_dir():
            self._check_links(path)
        elif path.exists():
            self.file(given)
        # Standard input carries the protocol.
        return f".{os.sep}-" if given == "-" else given

    def _check_links(self, top: Path) -> None:
        seen = set()
        for folder, folders, files in top.walk(follow_symlinks=True):
            if (real := folder.resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            # Hidden names are never read as pages.
            folders[:] = [name for name in folders if not name.startswith(".")]
            for name in (*folders, *files):
                if not name.startswith(".") and (folder / name).is_symlink():
                    self.inside(folder / name)
