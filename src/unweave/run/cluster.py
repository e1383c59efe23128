"""Extraction on a Dask cluster. Workers read their own pages and write their own files, on storage that all share."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from unweave import sinks
from unweave.core.errors import InputError, UnweaveError
from unweave.core.extras import require
from unweave.core.files import replacing
from unweave.core.wording import counted
from unweave.run.inputs import pages_for
from unweave.sources import Pages, Part
from unweave.upkeep import Tally
from unweave.wrapper import Wrapper

# Some seconds of work, so that the scheduler has little to do and a lost part is soon made up.
FILES_PER_PART = 1000
_DEFAULT_PATTERN = "*.jsonl"
# Spark, DuckDB and pyarrow pass over names that begin with an underscore.
_LEDGER = "_unweave"
_CONNECT_SECONDS = 20

type Watcher = Callable[[Iterable[Any], int], Iterable[Any]]
"""Hands on one item for each part as it is finished, and is told how many there will be."""


class _Receipt(msgspec.Struct):
    """Written after a part's file, to say that it is finished."""

    tally: Tally
    notes: list[str]
    kinds: sinks.Kinds = msgspec.field(default_factory=sinks.Kinds)
    table: str | None = None


@dataclass(frozen=True)
class _Job:
    wrapper: Wrapper
    folder: Path
    pattern: str
    types: bool
    table: str | None
    kinds: sinks.Kinds | None = None
    """What all parts turned out to hold, for those that are written again."""

    def output(self, number: int) -> Path:
        return self.folder / self.pattern.replace("*", f"part-{number:05}")

    def receipt(self, number: int) -> Path:
        return self.folder / _LEDGER / f"part-{number:05}.json"


def extract_on_cluster(
    address: str,
    pages: Pages,
    wrapper: Wrapper,
    output: Path,
    *,
    types: bool = False,
    table: str | None = None,
    watch: Watcher = lambda parts, count: parts,
) -> tuple[Tally, list[str]]:
    """Write a file for each part of `pages` that has none yet, and return the whole job's tally and notes.

    `output` is a folder for JSON Lines, or a pattern such as `out/*.parquet`.
    """
    require("distributed", "cluster")
    # A Path has already made one slash of the two in `s3://`.
    if output.parts and output.parts[0].endswith(":"):
        raise InputError(f"Cannot write to {output.parts[0]}// storage. Name a folder that all workers have mounted.")
    folder, pattern = (output.parent, output.name) if "*" in output.name else (output, _DEFAULT_PATTERN)
    sinks.check_output(pattern, table=table)
    job = _Job(wrapper, folder.absolute(), pattern, types, table)
    parts = [part.anchored() for part in pages_for(wrapper.templates, pages).parts(FILES_PER_PART)]
    _claim_folder(job, parts)
    due = {n: part for n, part in enumerate(parts) if not (job.receipt(n).exists() and job.output(n).exists())}
    if due:
        _run(address, job, due, watch)
    agreed, odd = _agreement(job, [_read_receipt(job.receipt(number)) for number in range(len(parts))])
    if odd:
        _run(address, agreed, {number: parts[number] for number in odd}, watch)
    # A killed worker cannot remove its unfinished files.
    for unfinished in job.folder.rglob(".unweave-*.part"):
        unfinished.unlink(missing_ok=True)
    tally, notes = Tally(), [f"Wrote {counted(len(due), 'part')}, and {len(parts) - len(due):,} had been finished."]
    for number in range(len(parts)):
        receipt = _read_receipt(job.receipt(number))
        tally.add(receipt.tally)
        notes += receipt.notes
    return tally, list(dict.fromkeys(notes))


def _agreement(job: _Job, receipts: Sequence[_Receipt]) -> tuple[_Job, list[int]]:
    """The job with the columns that suit all parts, and the parts that have others, as each saw only its pages."""
    kinds, whole = sinks.Kinds(), Tally()
    for receipt in receipts:
        kinds.add(receipt.kinds)
        whole.add(receipt.tally)
    table = job.table or _table_of(job, whole)
    odd = [n for n, receipt in enumerate(receipts) if receipt.table != table or not kinds.agree(receipt.kinds)]
    return replace(job, kinds=kinds, table=table), odd


def _table_of(job: _Job, tally: Tally) -> str | None:
    pages: dict[str | None, int] = {name: counts.pages for name, counts in tally.templates.items()}
    return sinks.default_table(job.pattern, job.wrapper.templates, pages)


def _claim_folder(job: _Job, parts: Sequence[Part]) -> None:
    """Make sure that the parts in the folder are this job's. Those of another would double or hide pages."""
    digest = sha256(repr((job.wrapper.dumps(), job.pattern, job.types, job.table)).encode())
    for file in (file for part in parts for file in part.files):
        digest.update(repr((file, _version(file.location))).encode())
    claim = job.folder / _LEDGER / "job"
    if claim.exists() and claim.read_text() == digest.hexdigest():
        return
    if any(job.folder.glob(job.pattern)) or any(claim.parent.glob("part-*")):
        raise InputError(f"{job.folder} holds the output of other pages, options or another wrapper. Use a new folder.")
    claim.parent.mkdir(parents=True, exist_ok=True)
    with replacing(claim) as temporary:
        temporary.write_text(digest.hexdigest())


def _version(location: str) -> tuple[int, int] | None:
    try:
        status = Path(location).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _run(address: str, job: _Job, due: dict[int, Part], watch: Watcher) -> None:
    distributed = require("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnweaveError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        # As a task of its own, the wrapper is sent once to each worker, and outlives the loss of any.
        shared = client.submit(replace, job, pure=False)
        futures = [client.submit(_extract_part, shared, number, part, pure=False) for number, part in due.items()]
        try:
            for future in watch(distributed.as_completed(futures, loop=client.loop), len(futures)):
                future.result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise UnweaveError(f"The cluster gave up on a part. Run again to do the rest. {error}") from None


def _extract_part(job: _Job, number: int, part: Part) -> None:
    """A part that is done again, because its worker died, replaces its own file and doubles nothing."""
    for place in (job.folder / _LEDGER, *part.local_folders()):
        if not place.is_dir():
            raise InputError(f"A worker cannot see {place}. Inputs and output must be on storage that all share.")
    tally, kinds = Tally(), deepcopy(job.kinds) or sinks.Kinds()
    results = (job.wrapper.result(page, types=job.types) for page in part)
    notes = sinks.write(
        results, job.output(number), job.wrapper.templates, types=job.types, table=job.table, tally=tally, part_of=kinds
    )
    with replacing(job.receipt(number)) as temporary:
        temporary.write_bytes(msgspec.json.encode(_Receipt(tally, notes, kinds, job.table or _table_of(job, tally))))


def _read_receipt(path: Path) -> _Receipt:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Receipt)
    except msgspec.DecodeError:
        raise InputError(f"{path} is damaged. Delete it, and run again.") from None
