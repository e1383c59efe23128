"""One type for a column that several sites fill."""

from collections import Counter
from collections.abc import Sequence

from unweave.core.method import Template
from unweave.core.schema import Field, stated
from unweave.sinks import is_one_table, row_fields

# The types that `--types` gives the same kind of value. Any other stays text.
_CONVERTED_TO = {
    **dict.fromkeys(("integer", "decimal", "money", "percentage"), "number"),
    **{name: name for name in ("date", "time", "datetime")},
}


def unify_types(templates: Sequence[Template]) -> list[str]:
    """Where `templates` share one table, let each column convert on all of them or on none. Returns notes."""
    if not is_one_table(templates):
        return []
    columns: dict[str, dict[str, Field]] = {}
    for template in templates:
        for field in stated(row_fields(template.fields)):
            columns.setdefault(field.name, {})[template.name] = field
    return [note for name, fields in columns.items() if (note := _unify(name, fields))]


def _unify(name: str, fields: dict[str, Field]) -> str | None:
    filled = {site: field for site, field in fields.items() if field.filled}
    if len({_CONVERTED_TO.get(field.type) for field in filled.values()}) > 1:
        sites = {field.type: site for site, field in reversed(filled.items())}
        for field in fields.values():
            field.type, field.format = "text", ""
        found = ", ".join(f"{kind} on {site}" for kind, site in sorted(sites.items()))
        return f"{name} stays text with --types, as its type differs: {found}."
    # So that a site which lacks the fact has the same keys, such as the currency beside a price.
    for commonest, _ in Counter(field.type for field in filled.values()).most_common(1):
        for site in fields.keys() - filled.keys():
            fields[site].type = commonest
    return None
