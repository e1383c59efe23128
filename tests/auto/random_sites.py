"""Random sites: a nested schema, a template for it in one of several styles, and data to fill it."""

import random
from dataclasses import dataclass

from auto.weaving import GENRES, Fake, framed

# The name of each field, and the method of `Fake` that makes its values.
FIELDS = {
    "author": "person",
    "editor": "person",
    "publisher": "company",
    "city": "city",
    "price": "price",
    "pages": "count",
    "year": "year",
    "released": "date",
    "code": "code",
    "summary": "sentence",
}
LISTS = ["series", "book", "edition", "review", "offer", "event", "course", "album"]
LABELLED = {
    "definitions": ("<dl>{}</dl>", "<dt>{label}</dt><dd>{value}</dd>"),
    "label rows": ("<table>{}</table>", "<tr><th>{label}</th><td>{value}</td></tr>"),
    "label lines": ("<p>{}</p>", "<b>{label}:</b> {value}<br>"),
}
STYLES = ["classes", "bare", *LABELLED]
# Without classes or labels, only its tag tells a field from a missing neighbour.
BARE_TAGS = ["p", "div", "address", "blockquote", "h6"]
DEEPEST = 3


@dataclass
class Shape:
    """A kind of record. `layout` is how a list of them stands, and `style` is how the fields of each do."""

    name: str
    depth: int
    layout: str
    style: str
    fields: list[str]
    optional: set[str]
    has_tags: bool
    inner: Shape | None
    may_be_empty: bool


class RandomSite:
    """A site as `weaving.check` takes it. The same seed always gives the same site."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.seed = seed
        self.names = rng.sample(LISTS, DEEPEST + 1)
        self.shape = self._shape(rng, 0, rng.randint(0, DEEPEST))
        self.clutter = rng.sample(["menu", "advert", "share", "script"], rng.randint(0, 3))

    def __repr__(self):
        return f"RandomSite({self.seed}): {self.shape}, with {self.clutter}"

    def _shape(self, rng, depth, deepest):
        inner = self._shape(rng, depth + 1, deepest) if depth < deepest else None
        layout = rng.choice(["divs", "items", "run"] + ["table"] * (inner is None)) if depth else "page"
        fields = rng.sample(list(FIELDS), rng.randint(1, 4))
        optional = {name for name in fields[1:] if rng.random() < 0.4}
        has_tags = layout != "table" and rng.random() < 0.2
        style, may_be_empty = rng.choice(STYLES), depth > 1 and rng.random() < 0.3
        return Shape(self.names[depth], depth, layout, style, fields, optional, has_tags, inner, may_be_empty)

    def __call__(self, fake):
        fake = Fake(fake.number, self.seed)
        data = _record(self.shape, fake)
        parts = {name: _clutter(name, fake) for name in self.clutter}
        before = parts.get("menu", "") + parts.get("advert", "")
        after = parts.get("share", "") + parts.get("script", "")
        return framed(_record_html(self.shape, data), before=before, after=after), data


def _record(shape, fake):
    record = {"_title": fake.title()}
    for at, name in enumerate(shape.fields):
        share = 0.7 if name in shape.optional else 1
        if name in shape.optional and shape.depth == 0:
            # There are few samples, so chance alone might never show that the field exists, or that it is optional.
            share = {at: 0, at + 1: 1, at + 2: 1}.get(fake.number, share)
        record[f"_{name}"] = fake.maybe(getattr(fake, FIELDS[name]), share)()
    if shape.has_tags:
        record["_tags"] = fake.sample(GENRES, fake.randint(1, 4))
    if inner := shape.inner:
        size = fake.randint(2, 5) if inner.depth == 1 else fake.randint(0 if inner.may_be_empty else 1, 3)
        record["_list"] = [_record(inner, fake) for _ in range(size)]
    return record


def _record_html(shape, record):
    values = [(at, name, record[f"_{name}"]) for at, name in enumerate(shape.fields) if record[f"_{name}"]]
    html = f"<h{shape.depth + 1}>{record['_title']}</h{shape.depth + 1}>\n"
    if shape.style == "classes":
        html += "".join(f'<div class="{shape.name}-{name}">{value}</div>\n' for _, name, value in values)
    elif shape.style == "bare":
        html += "".join(f"<{BARE_TAGS[at]}>{value}</{BARE_TAGS[at]}>\n" for at, _, value in values)
    else:
        around, line = LABELLED[shape.style]
        html += around.format("\n".join(line.format(label=name.title(), value=value) for _, name, value in values))
    if shape.has_tags:
        html += f'<ul class="tags">{"".join(f"<li>{tag}</li>" for tag in record["_tags"])}</ul>\n'
    return html + (_list_html(shape.inner, record["_list"]) if record.get("_list") else "")


def _list_html(shape, records):
    if shape.layout == "table":
        head = "".join(f"<th>{name.title()}</th>" for name in ("title", *shape.fields))
        rows = ("".join(f"<td>{value or ''}</td>" for value in record.values()) for record in records)
        return f"<table><thead><tr>{head}</tr></thead><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>\n"
    own = "" if shape.style == "bare" else f' class="{shape.name}"'
    around, item = {
        "divs": ("<section>{}</section>\n", f"<div{own}>{{}}</div>\n"),
        "items": ("<ol>{}</ol>\n", f"<li{own}>{{}}</li>\n"),
        "run": ("<section>{}</section>\n", "{}\n"),
    }[shape.layout]
    return around.format("".join(item.format(_record_html(shape, record)) for record in records))


def _clutter(name, fake):
    if name == "menu":
        links = "".join(f'<li><a href="/{genre.lower()}">{genre}</a></li>' for genre in fake.sample(GENRES, 5))
        return f'<nav class="menu"><ul>{links}</ul></nav>'
    if name == "advert":
        link = f'<a href="https://ads.example/c?{fake.code()}">{fake.sentence()}</a>'
        return f'<aside class="advert">{link}</aside>' if fake.random() < 0.6 else ""
    if name == "share":
        return f'<div class="share"><a href="https://social.example/share?u=/page/{fake.number}">Share</a></div>'
    return f'<script>track("{fake.code()}")</script>'
