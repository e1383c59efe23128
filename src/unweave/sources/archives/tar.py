"""Tar files."""

import io
import tarfile
from collections.abc import Iterator

from unweave.sources.archives import Member, Unpacking
from unweave.sources.limits import MIB
from unweave.sources.names import escaped


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a missing or broken header for the end of the archive, which would hide lost pages."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> _StrictHeader:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from error


def read(stream: io.BufferedReader, source: str, unpacking: Unpacking) -> Iterator[Member]:
    listed: set[str] = set()
    # One block at a time, since reading ahead into a break would lose the members before it.
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader, bufsize=tarfile.BLOCKSIZE * 2) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header in memory.
            name = member.name.removeprefix("./")
            if member.isfile() and unpacking.takes_member(name, listed) and (content := archive.extractfile(member)):
                listed.add(name)
                yield Member(escaped(name), content)
    # The checksum of a compressed file is tested only at its very end.
    while stream.read(MIB):
        pass
