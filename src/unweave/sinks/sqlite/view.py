"""The view `records`: the rows of all templates together, where they have the same fields."""

import sqlite3

from unweave.core.schema import FieldPath, main_path
from unweave.sinks.output import Schemas
from unweave.sinks.sqlite.layout import SqlTable, quote
from unweave.sinks.sqlite.ownership import VIEW_START, statement_of
from unweave.sinks.union import RECORDS, united_fields


def create_view(database: sqlite3.Connection, pages: dict[str, SqlTable], schemas: Schemas) -> None:
    """Make the view anew, unless a table or a view of the user's has its name."""
    if not (statement_of(database, RECORDS) or VIEW_START).startswith(VIEW_START):
        return
    database.execute(f"DROP VIEW IF EXISTS {RECORDS}")
    if len(pages) <= database.getlimit(sqlite3.SQLITE_LIMIT_COMPOUND_SELECT):
        columns = {field.name: field.many for field in united_fields(schemas, types=False)}
        selects = (_select(name, page, main_path(schemas[name]), columns) for name, page in pages.items())
        database.execute(VIEW_START + " UNION ALL ".join(selects))


def _select(template: str, page: SqlTable, main: FieldPath, columns: dict[str, bool]) -> str:
    tables = {"record": page.lists[main], "page": page} if main else {"page": page}
    values = (f"{_value(tables, (name,), many)} AS {quote(name)}" for name, many in columns.items())
    join = f" JOIN {quote(tables['record'].name)} AS record ON record._parent_id = page._id" if main else ""
    literal = template.replace("'", "''").replace("\0", "")
    origin = f"page.source AS source, '{literal}' AS template"
    return f"SELECT {origin}, {', '.join(values)} FROM {quote(page.name)} AS page{join}"


def _value(tables: dict[str, SqlTable], path: FieldPath, many: bool) -> str:
    """As in CSV, a list is a JSON array."""
    for alias, table in tables.items():
        if path in table.columns:
            column = f"{alias}.{quote(table.columns[path])}"
            return f"CASE WHEN {column} IS NULL THEN '[]' ELSE json_array({column}) END" if many else column
        if path in table.lists:
            rows = f"{quote(table.lists[path].name)} WHERE _parent_id = {alias}._id ORDER BY _position"
            return f"(SELECT json_group_array(value) FROM (SELECT value FROM {rows}))"
    return "NULL"
