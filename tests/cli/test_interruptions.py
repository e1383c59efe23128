"""However a run ends, it leaves no half-written file and destroys no earlier one."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from shop import command, products, run, save, shelves

import unweave

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals, /proc and /dev/full")
EARLIER = "an earlier run\n"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unweave.learn(save(shelves(range(100)), tmp_path / "p")).save("w.json")
    Path("out").mkdir()
    Path("out/data.jsonl").write_text(EARLIER)


def output_files():
    return {path.name: path.read_text() for path in Path("out").iterdir()}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@contextmanager
def long_run():
    """A run on two workers that has begun to write, with their process ids."""
    arguments = command("extract", "-w", "w.json", *["p"] * 2000, "-o", "out/data.jsonl", "--jobs", 2)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            wait_for(lambda: any(path.stat().st_size > 200_000 for path in Path("out").iterdir()))
            yield process, descendants(process.pid)
        finally:
            process.kill()


def descendants(pid):
    listings = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listing in listings for child in listing.read_text().split()]
    return [*children, *(inner for child in children for inner in descendants(child))]


def is_running(pid):
    try:
        return " Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("how", ["ctrl-c", "terminated", "worker killed"])
def test_an_interrupted_run(how):
    with long_run() as (process, workers):
        if how == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        elif how == "terminated":
            process.terminate()
        else:
            os.kill(workers[-1], signal.SIGKILL)
        message = process.communicate(timeout=60)[1]
    assert (process.returncode, output_files()) == (1, {"data.jsonl": EARLIER})
    assert len(message.strip().splitlines()) == 1


@pytest.mark.parametrize("module", ["click", "msgspec", "turbohtml"])
def test_ctrl_c_while_the_command_is_still_loading(module, tmp_path):
    (tmp_path / f"{module}.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = run("show", "w.json", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")


def test_workers_do_not_outlive_a_killed_run():
    with long_run() as (process, workers):
        process.kill()
    assert workers
    assert wait_for(lambda: not any(map(is_running, workers)))
    assert output_files()["data.jsonl"] == EARLIER


@pytest.mark.parametrize("arguments", [("extract", "-w", "w.json", "p"), ("learn", "p")])
def test_a_disk_that_fills_up(arguments):
    import resource

    done = run(
        *arguments, "-o", "out/data.jsonl", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
    )
    assert (done.returncode, output_files()) == (1, {"data.jsonl": EARLIER})
    assert "Cannot write out/data.jsonl" in done.stderr


@pytest.mark.parametrize("output", ["a.csv", "a.xlsx", "a.parquet", "a.sqlite", "a.sqlite --key source"])
def test_a_temporary_folder_that_fills_up_is_named(output):
    import resource

    arguments = ["extract", "-w", "w.json", "-o", *f"out/{output}".split()]
    run(*arguments, "p/shelf-1.html", check=True)
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    done = run(*arguments, "p", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert (done.returncode, {path: path.read_bytes() for path in Path("out").iterdir()}) == (1, before)
    assert "TMPDIR" in done.stderr


def test_standard_output_on_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = run("extract", "-w", "w.json", "p", stdout=full)
    assert (done.returncode, done.stderr) == (1, "Error: Output: No space left on device.\n")


def test_a_closed_pipe_ends_the_run_quietly():
    arguments = command("extract", "-w", "w.json", *["p"] * 50, "--jobs", 2)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_output_is_the_same_on_any_number_of_cores():
    save(products(range(50)), Path("other"))
    subprocess.run([sys.executable, "-m", "zipfile", "-c", "p.zip", "p"], check=True)
    one, two = (run("extract", "-w", "w.json", "p", "other", "p.zip", "--jobs", jobs) for jobs in (1, 2))
    assert (len(one.stdout.splitlines()), one.stdout, one.stderr) == (250, two.stdout, two.stderr)
