import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from shop import command, products, run, save

import unweave


def test_version():
    assert run("--version").stdout == f"unweave {version('unweave')}\n"


def test_the_shell_completes_options():
    request = {"_UNWEAVE_COMPLETE": "bash_complete", "COMP_WORDS": "unweave extract --ty", "COMP_CWORD": "2"}
    assert run(env=os.environ | request).stdout == "plain,--types\n"


def test_a_page_cannot_send_commands_to_the_terminal(tmp_path):
    pages = [page for number in range(3) for page in products([number], name=f"Tool \x1b[2J\x9b{'abc'[number]}\u202e")]
    unweave.learn(pages).save(tmp_path / "w.json")
    shown = run("show", tmp_path / "w.json").stdout
    assert "\\u001b" in shown
    assert not set(shown) & set("\x1b\x9b\u202e")


def test_a_missing_extra_prints_the_install_line(tmp_path):
    unweave.learn(save(products(range(3)), tmp_path)).save(tmp_path / "w.json")
    without_dask = "import sys; sys.modules['distributed'] = None; from unweave.cli import main; main()"
    arguments = ["extract", "-w", "w.json", ".", "-o", "out", "--cluster", "tcp://127.0.0.1:1"]
    done = subprocess.run(
        [sys.executable, "-c", without_dask, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, "pip install '.[cluster]'" in done.stderr) == (1, True)


def test_a_progress_bar_shows_on_a_terminal_only_and_has_no_colour(tmp_path):
    pty = pytest.importorskip("pty")
    unweave.learn(products(range(3))).save(tmp_path / "w.json")
    arguments = [
        "extract",
        "-w",
        tmp_path / "w.json",
        save(products(range(120)), tmp_path / "p"),
        "-o",
        tmp_path / "o.jsonl",
    ]
    assert run(*arguments).stderr == "Extracted 120 pages.\n"
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(command(*arguments), stderr=terminal, env=os.environ | {"NO_COLOR": "1"}):
        os.close(terminal)
        while b"Extracted" not in shown:
            shown += os.read(screen, 65536)
    os.close(screen)
    assert b"120/120" in shown
    assert b"\x1b[3" not in shown


def test_a_small_extraction_loads_no_learner_and_no_pool(tmp_path):
    unweave.learn(save(products(range(3)), tmp_path)).save(tmp_path / "w.json")
    imports = run(
        "extract", "-w", tmp_path / "w.json", tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    assert "unweave.wrapper" in imports
    assert [
        name for name in ("unweave.auto.discover", "unweave.run.samples", "multiprocessing") if name in imports
    ] == []
