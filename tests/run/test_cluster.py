import json
import os
import signal
import subprocess
import time
from pathlib import Path
from zipfile import ZipFile

import pyarrow.parquet
import pytest
from shop import command, product_html, products, run, shelf_html, shelf_tools, shelves

import unweave

distributed = pytest.importorskip("distributed")
ARCHIVES, PAGES_EACH = 8, 400


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture
def job(client, tmp_path, monkeypatch):
    """The arguments of a job, whose paths are relative to a folder that the workers do not stand in."""
    monkeypatch.chdir(tmp_path)
    unweave.learn(shelves(range(3))).save("w.json")
    names = [f"{number}.zip" for number in range(ARCHIVES)]
    for number, name in enumerate(names):
        with ZipFile(name, "w") as archive:
            for page in range(PAGES_EACH):
                archive.writestr(f"{page}.html", shelf_html(number * PAGES_EACH + page))
    return ["extract", "-w", "w.json", *names]


def parts():
    return sorted(Path("out").glob("part-*"))


def test_a_killed_worker_loses_and_doubles_no_page_and_a_rerun_does_only_what_is_left(client, job):
    on_cluster = [*job, "-o", "out", "--cluster", client.scheduler.address]
    victim = min(client.run(os.getpid).values())
    with subprocess.Popen(command(*on_cluster)) as process:
        while not parts() and process.poll() is None:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert len(parts()) < ARCHIVES
    assert process.returncode == 0
    expected = run(*job).stdout
    assert "".join(part.read_text("utf-8") for part in parts()) == expected

    parts()[3].unlink()
    assert "Wrote 1 part, and 7 had been finished" in run(*on_cluster).stderr
    assert "".join(part.read_text("utf-8") for part in parts()) == expected

    done = run(*on_cluster, "--types")
    assert (done.returncode, "Use a new folder" in done.stderr) == (1, True)


def test_problems_count_in_a_rerun_too_and_a_pattern_picks_the_format(client, job):
    Path("empty.html").touch()
    arguments = [*job[:4], "empty.html", "-o", "out/*.json", "--cluster", client.scheduler.address]
    assert [run(*arguments).returncode for _ in range(2)] == [3, 3]
    assert json.loads(parts()[-1].read_text("utf-8"))[0]["source"] == "empty.html"


def test_a_remote_output_is_refused_and_not_taken_for_a_folder(client, job):
    done = run(*job, "-o", "s3://bucket/out", "--cluster", client.scheduler.address)
    assert (done.returncode, "mounted" in done.stderr, Path("s3:").exists()) == (1, True, False)


@pytest.mark.parametrize("ending", ["parquet", "csv"])
def test_all_parts_have_the_same_columns(client, tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    unweave.learn([*shelves(range(3)), *products(range(4))]).save("w.json")
    pages = [shelf_html(7), shelf_html(8).replace(shelf_tools(8)[0]["price"], "on request"), product_html(9)]
    for number, page in enumerate(pages):
        with ZipFile(f"{number}.zip", "w") as archive:
            archive.writestr("page.html", page)
    arguments = ["-w", "w.json", "0.zip", "1.zip", "2.zip", "--types", "-o", f"out/*.{ending}"]
    assert run("extract", *arguments, "--cluster", client.scheduler.address).returncode == 3
    read_columns = pyarrow.parquet.read_schema if ending == "parquet" else lambda part: part.read_text().split("\n")[0]
    first, *others = map(read_columns, parts())
    assert others == [first, first]
