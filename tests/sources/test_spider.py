"""The spider that docs/crawling.md shows, in a real crawl."""

import json
import re
import subprocess
import sys
from pathlib import Path

from local_site import links, serve

import unweave

ROOT = Path(__file__).parents[2]


def test_a_scrapy_spider_yields_what_a_wrapper_extracts(tmp_path):
    files = sorted((ROOT / "examples/bookshop/pages").iterdir())
    wrapper = unweave.learn(files)
    wrapper.save(tmp_path / "shop.json")
    [spider] = re.findall(
        r"```python\n(import scrapy.*?)```", (ROOT / "docs/crawling.md").read_text("utf-8"), re.DOTALL
    )
    with serve({f"/authors/{file.name}": file.read_bytes() for file in files}) as site:
        site.routes["/authors/"] = links(*(file.name for file in files))
        (tmp_path / "authors.py").write_text(spider.replace("https://shop.example", site.url))
        no_ports = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]
        command = [sys.executable, "-m", "scrapy", "runspider", "authors.py", "-o", "items.jsonl", "--nolog", *no_ports]
        subprocess.run(command, cwd=tmp_path, check=True, timeout=60)
    items = [json.loads(line) for line in (tmp_path / "items.jsonl").read_bytes().splitlines()]
    pages = [unweave.Page(file.read_bytes(), url=f"{site.url}/authors/{file.name}") for file in files]
    assert sorted(map(json.dumps, items)) == sorted(json.dumps(wrapper.extract(page)) for page in pages)
