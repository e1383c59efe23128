"""Results made by hand, as a run over a shop's shelves would give them."""

import sqlite3
from contextlib import closing

from unweave import Problem, Result
from unweave.core.method import Template
from unweave.core.schema import Field
from unweave.sources.responses import page_of_response

ITEM = [Field(name="sku"), Field(name="stock", type="integer"), Field(name="tags", many=True)]
SHELF = Template(name="items_page", fields=[Field(name="items", many=True, main=True, fields=ITEM)])
OTHER_TEMPLATE = Problem("other_template", None, "Expected a page like items_page.")


def item(number, stock=None, **more):
    return {"sku": f"K-{number}", "stock": number * 10 if stock is None else stock, "tags": ["steel"]} | more


def shelf(source, *items, problems=()):
    """An item may be given by its number."""
    records = [item(one) if isinstance(one, int) else one for one in items]
    return Result(source, SHELF.name, {"items": records}, list(problems))


def failed(source, status=503):
    return Result(source, None, None, [page_of_response(source, status, "text/html", b"").problem])


def other(source):
    return Result(source, None, None, [OTHER_TEMPLATE])


def query(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql).fetchall()
