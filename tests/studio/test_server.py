"""The server and the command, over real HTTP."""

import json
import mimetypes
import re
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import kettle_shop
import local_site
import pytest
import shop

import unweave

DELETE_PRICE = {"page": 0, "revision": 0, "edit": {"kind": "delete", "paths": [["price"]]}}


@pytest.fixture
def client(start_studio):
    with httpx.Client(base_url=start_studio(shop.products(range(4))), trust_env=False) as client:
        yield client


@contextmanager
def running(*arguments, cwd, ending=signal.SIGTERM):
    """A client of `unweave studio`, which then gets the signal `ending`."""
    command = shop.command("studio", "--no-browser", *arguments)
    with subprocess.Popen(command, cwd=cwd, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"(?<=is at )http://\S+", line)))
            with httpx.Client(base_url=url, trust_env=False) as client:
                yield client
        finally:
            process.send_signal(ending)
            errors = process.stderr.read()
    assert (process.returncode, "Traceback" in errors) == (-ending if ending.name == "SIGKILL" else 0, False)


def test_it_listens_on_loopback_and_answers_its_own_page(client):
    assert client.base_url.host == "127.0.0.1"
    origin = f"http://127.0.0.1:{client.base_url.port}"
    assert client.post("change", json=DELETE_PRICE, headers={"Origin": origin}).json()["message"] == "Deleted price."


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.post("change", json=DELETE_PRICE, headers=headers).status_code == 403
    assert client.get("sample/0", headers=headers).status_code == 403
    assert not client.post("state", json={}).json()["canUndo"]


def test_nothing_is_served_without_the_secret(client):
    for path in ("/", "/sample/0", "/guess/sample/0", "/é/"):
        response = client.get(client.base_url.copy_with(path=path))
        assert response.status_code == 403
        assert client.base_url.path.strip("/") not in response.text


def test_only_the_given_pages_are_served(client):
    assert shop.tool(3)["name"] in client.get("sample/3").text
    for path in ("sample/4", "sample/-1", "sample/product-0.html", "%2e%2e/routes.py"):
        assert client.get(path).status_code in (400, 404)


def test_a_malformed_or_stale_edit_is_refused_with_a_reason(client):
    assert "kind" in client.post("change", json=DELETE_PRICE | {"edit": {"kind": "run"}}).json()["error"]
    client.post("change", json=DELETE_PRICE)
    assert "another tab" in client.post("change", json=DELETE_PRICE).json()["error"]


def test_a_download_has_the_pages_that_are_not_shown(start_studio):
    pages = shop.products(range(60))
    url = start_studio(pages, unweave.learn(pages[:5]))
    lines = httpx.post(url + "download", json={"format": "jsonl"}, trust_env=False).text.splitlines()
    assert [json.loads(line)["source"] for line in lines] == [page.source for page in pages]


def test_the_command_saves_to_the_wrapper_that_it_was_given(tmp_path):
    pages = shop.products(range(4))
    shop.save(pages, tmp_path / "pages")
    unweave.learn(pages).save(tmp_path / "shop.json")
    with running("pages", "-w", "shop.json", cwd=tmp_path) as client:
        client.post("change", json=DELETE_PRICE)
        client.post("save", json={})
    assert "price" not in unweave.load(tmp_path / "shop.json").extract(pages[0])
    assert [path.name for path in tmp_path.glob("*.json")] == ["shop.json"]


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_the_command_loses_neither_unsaved_edits_nor_an_earlier_file(tmp_path, ending):
    pages = shop.products(range(4))
    shop.save(pages, tmp_path / "pages")
    (tmp_path / "wrapper.json").write_text("mine")
    with running("pages", cwd=tmp_path, ending=signal.Signals[ending]) as client:
        assert client.post("change", json=DELETE_PRICE).json()["output"] == "wrapper-2.json"
    assert "price" not in unweave.load(tmp_path / "wrapper-2-unsaved.json").extract(pages[0])
    assert (tmp_path / "wrapper.json").read_text() == "mine"


def test_a_wrapper_that_was_changed_meanwhile_is_not_replaced_unasked(client, tmp_path):
    assert "taken" not in client.post("save", json={}).json()
    (tmp_path / "shop.json").write_text("mine")
    assert client.post("save", json={}).json() == {"taken": "shop.json", "free": "shop-2.json"}
    assert (tmp_path / "shop.json").read_text() == "mine"


def test_the_draft_goes_when_no_edit_is_left_unsaved(client, tmp_path):
    client.post("change", json=DELETE_PRICE)
    assert [path.name for path in tmp_path.iterdir()] == ["shop-unsaved.json"]
    client.post("change", json={"page": 0, "revision": 1, "edit": "undo"})
    assert list(tmp_path.iterdir()) == []


def test_scripts_have_their_type_whatever_the_system_calls_them(client):
    usual = mimetypes.guess_file_type("studio.js")[0]
    mimetypes.add_type("text/plain", ".js")
    try:
        assert client.get("studio.js").headers["Content-Type"] == "text/javascript; charset=utf-8"
    finally:
        mimetypes.add_type(usual, ".js")


def test_a_url_opens_with_its_list_and_items_and_gives_a_wrapper_for_scrape(tmp_path):
    kettles = kettle_shop.kettles(10)
    with local_site.serve(kettle_shop.shop(kettles)) as site:
        with running(f"{site.url}/kettles/", "--delay", 0, "-o", "shop.json", cwd=tmp_path) as client:
            assert sorted(len(tab["pages"]) for tab in client.post("state", json={}).json()["tabs"]) == [2, 10]
            client.post("save", json={})
        rows = unweave.scrape(f"{site.url}/kettles/", unweave.load(tmp_path / "shop.json"), delay=0)
    kettle_shop.assert_joined(list(rows), kettles)


def test_a_port_in_use_is_one_sentence(tmp_path):
    shop.save(shop.products(range(4)), tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = shop.run("studio", tmp_path, "--no-browser", "--port", taken.getsockname()[1])
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Cannot listen on port")
