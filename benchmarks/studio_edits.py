"""Time the studio's edits on 30 pages of each site, from the edit to its table.

python benchmarks/studio_edits.py CORPUS [SET_OR_SITE...] [--browser]

A few columns of each site are deleted and added again by one click, renamed, and have a value marked as wrong. The time
is the processor's. With --browser an edit is sent from Chromium, and timed by the clock until the table is drawn.
"""

import argparse
import json
import shutil
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory
from threading import Thread

import msgspec
from gold import columns, f1, read_site, site_folders

from unweave import UnweaveError
from unweave.core.text import collapse
from unweave.studio import Server, WrapperFile, open_workbench
from unweave.studio.cells import Place, column
from unweave.studio.edits import Add, Delete, Reject, Rename
from unweave.studio.fields import field_at
from unweave.studio.view import FIRST_ITEMS, rows_of, state_of

PAGES = 30
COLUMNS_TRIED = 3
# A column that comes back with at least this F1 is the same column.
SAME_COLUMN = 0.95
# An edit that shows within so many seconds does not feel like waiting.
QUICK = 0.5

SEND_AND_DRAW = """async (change) => {
  const [{ ask }, { Table }] = await Promise.all([import("./api.js"), import("./table.js")]);
  let state = null;
  const rows = (limits) => ask("rows", { revision: state.revision, limits });
  const holder = document.getElementById("table").cloneNode();
  document.getElementById("table").replaceWith(holder);
  state = await ask("change", change).catch(() => null);
  if (state) await new Table(holder, { rows, later() {} }).show(state);
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return Boolean(state);
}"""


@contextmanager
def in_process(bench):
    def send(page, edit):
        with suppress(UnweaveError):
            bench.edit(page, edit)
            return bool(msgspec.json.encode([state_of(bench, page), rows_of(bench, page, FIRST_ITEMS)]))
        return False

    yield send


@contextmanager
def through(tab, bench):
    folder = TemporaryDirectory()
    server = Server(bench, [], WrapperFile(Path(folder.name, "wrapper.json")))
    thread = Thread(target=server.run)
    thread.start()
    try:
        tab.goto(server.url)
        tab.wait_for_selector("#stage[aria-busy=false]")
        yield lambda page, edit: tab.evaluate(
            SEND_AND_DRAW, {"page": page, "revision": bench.revision, "edit": json.loads(msgspec.json.encode(edit))}
        )
    finally:
        server.stop()
        thread.join()
        folder.cleanup()


def clicks(bench, page):
    """The path, element number and value of the first text of a few columns, from left to right."""
    document, template = bench.document(page), bench.sheet(page).template
    numbers = {element: number for number, element in enumerate(document.tree.iter_elements())}
    firsts = {}
    for path, element, value in template.places(document):
        field = field_at(template.fields, path)
        has_siblings = len(field_at(template.fields, path[:-1]).fields if path[:-1] else template.fields) > 1
        if has_siblings and element.closest("body") and not (field.rule.attribute or field.rule.heading):
            firsts.setdefault(path, (path, numbers[element], value))
    found = list(firsts.values())
    return found[:: max(1, len(found) // COLUMNS_TRIED)][:COLUMNS_TRIED]


def try_site(name, bench, send, clock, seconds, scores):
    page = next(page for page in reversed(bench.unusual_first(bench.groups[0])) if bench.verdict(page).data)
    sheet, document = bench.sheet(page), bench.document(page)

    def timed(edit):
        start = clock()
        is_made = send(page, edit)
        seconds[type(edit).__name__].append((clock() - start, name))
        return is_made

    for path, node, value in clicks(bench, page):
        fields = sheet.template.fields
        timed(Delete([path]))
        timed(
            Add(
                Place(node, collapse(value)),
                path[-1],
                "many" if field_at(fields, path).many else "one",
                holder=path[:-1],
            )
        )
        before, after = (columns(map(each.record, each.documents))[path] for each in (sheet, bench.sheet(page)))
        scores.append(f1(before, after))
        if scores[-1] < SAME_COLUMN:
            print(f"{name:36} {'.'.join(path):40} came back with F1 {scores[-1]:.2f}")
        while bench.can_undo:
            bench.undo(page)
        cell = next(cell for cell in column(fields, document, sheet.record(document), path) if cell.values)
        for edit in (Rename(path, "renamed"), Reject(cell.address)):
            timed(edit)
            bench.undo(page)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("sites", nargs="*")
    parser.add_argument("--browser", action="store_true")
    args = parser.parse_args()
    seconds, scores, sites = defaultdict(list), [], 0
    clock = time.perf_counter if args.browser else time.process_time
    with ExitStack() as stack:
        if args.browser:
            from playwright.sync_api import sync_playwright

            browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
            tab = browser.new_page(viewport={"width": 1600, "height": 900})
        for site in map(read_site, site_folders(args.corpus, args.sites)):
            if len(site.pages) >= PAGES:
                sites += 1
                bench, _ = open_workbench(site.pages[:PAGES])
                with through(tab, bench) if args.browser else in_process(bench) as send:
                    try_site(site.name, bench, send, clock, seconds, scores)
    print(f"{sites} sites of {PAGES} pages")
    for kind, runs in seconds.items():
        times, (longest, site) = [each for each, _ in runs], max(runs)
        print(
            f"{kind:7} {len(times)} edits, median {median(times):.2f} s, "
            f"90% within {quantiles(times, n=10)[-1]:.2f} s, "
            f"{sum(each >= 1 for each in times)} over 1 s, longest {longest:.2f} s on {site}"
        )
    times = [each for runs in seconds.values() for each, _ in runs]
    print(f"{sum(each <= QUICK for each in times) / len(times):.0%} of {len(times)} edits took at most {QUICK} s")
    same = sum(score >= SAME_COLUMN for score in scores)
    print(f"One click brought back {same} of {len(scores)} deleted columns, mean F1 {fmean(scores):.3f}")


if __name__ == "__main__":
    main()
