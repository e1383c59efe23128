"""How long `unweave scrape` takes beside a hand-written Scrapy spider, on a local shop.

    python benchmarks/scrape_speed.py [ITEMS] [RUNS]

Both have no delay and make one request at a time, and unweave's time includes its learning. unweave fetches in a
second process, so its processor time can exceed its wall time.
"""

import csv
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import kettle_shop
from local_site import serve

SPIDER = """
import scrapy


class Kettles(scrapy.Spider):
    name = "kettles"
    start_urls = ["START"]
    custom_settings = {
        "CONCURRENT_REQUESTS": 1,
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_ENABLED": False,
    }

    def parse(self, response):
        for card in response.css("li.card"):
            listed = {"name": card.css("h3 a::text").get(), "image": card.css("img::attr(src)").get()}
            yield response.follow(card.css("h3 a")[0], self.parse_kettle, cb_kwargs={"listed": listed})
        yield from response.follow_all(css="a[rel=next]")

    def parse_kettle(self, response, listed):
        yield listed | {
            "url": response.url,
            "price": response.css(".price::text").get(),
            "sku": response.xpath("//dt[.='SKU']/following-sibling::dd[1]/text()").get(),
            "power": response.xpath("//dt[.='Power']/following-sibling::dd[1]/text()").get(),
            "description": response.css(".description p::text").get(),
        }
"""


def pager(number: int, last: int, address) -> str:
    return f"<a rel=next href='{address(number + 1)}'>Next</a>" if number < last else ""


def timed(arguments: list[str], table: Path, items: int) -> tuple[float, float]:
    """The wall time and the processor time of a command that must write a row for each item."""
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)
    times = time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    with table.open(encoding="utf-8", newline="") as file:
        assert len(list(csv.DictReader(file))) == items
    return times


def main(items: int = 2000, runs: int = 3) -> None:
    kettle_shop.PER_PAGE = 20
    with serve(kettle_shop.shop(kettle_shop.kettles(items), pager)) as site, TemporaryDirectory() as folder:
        start, spider, table = f"{site.url}/kettles/", Path(folder, "spider.py"), Path(folder, "kettles.csv")
        spider.write_text(SPIDER.replace("START", start))
        commands = {
            "Scrapy": ["scrapy", "runspider", str(spider), "-O", str(table)],
            "unweave": ["unweave", "scrape", start, "--delay", "0", "-o", str(table)],
        }
        rounds = [{name: timed(command, table, items) for name, command in commands.items()} for _ in range(runs)]
    for index, kind in enumerate(("wall", "processor")):
        theirs, ours = (min(each[name][index] for each in rounds) for name in commands)
        print(f"{kind} time: Scrapy {theirs:.1f} s, unweave {ours:.1f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
