"""Invented sites with known facts. The corpus has hardly any small, plain pages, on which nearly all is wanted."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from training.invented_values import FACTS, UNKNOWN_KINDS, Fact, Values

type Gold = defaultdict[str, list[str]]

LABELLED = [
    ("<dl>{}</dl>", "<dt>{label}</dt><dd>{value}</dd>"),
    ("<table>{}</table>", "<tr><th>{label}</th><td>{value}</td></tr>"),
    ("<p>{}</p>", "<b>{label}:</b> {value}<br>"),
    ("<ul>{}</ul>", "<li>{label}: {value}</li>"),
]
BARE_TAGS = ["p", "div", "span", "small", "address", "em", "blockquote"]
CLUTTER = ["frame", "menu", "advert", "share", "related", "pager", "cart", "head", "copies", "crumbs", "tracker"]


@dataclass
class Shape:
    """A kind of record, or the page. The gold names of its facts start with `prefix`."""

    noun: str
    prefix: str
    depth: int
    facts: dict[str, tuple[Fact, float]]
    """By the site's word for each, with the share of the records that have it."""
    style: Any
    layout: str
    parts: set[str]
    inner: Shape | None


class InventedSite:
    def __init__(self, seed: int) -> None:
        self.seed, self.dice = seed, Values(seed, "site")
        self.samples = self.dice.choice([1, 2, 3, 4, 6, 8, 8, 12])
        self.is_list = self.dice.random() < 0.5 or self.samples == 1
        self.clutter = set(self.dice.sample(CLUTTER, self.dice.randint(0, 7)))
        self.names: dict[str, list[str]] = {}
        self.wanted: set[str] = set()
        self.shape = self._shape(0, self.is_list + self.dice.choice([0, 0, 0, 1, 1, 2]))

    def table(self) -> dict[str, Any]:
        absent = sorted(
            {"price", "author", "sku", "rating", "isbn", "date"} - {n for own in self.names.values() for n in own}
        )
        kind = "list" if self.is_list else "page"
        return {
            "kind": kind,
            "names": self.names,
            "wanted": self.wanted,
            "absent": self.dice.sample(absent, min(2, len(absent))),
        }

    def _shape(self, depth: int, deepest: int) -> Shape:
        dice, is_subject = self.dice, depth == self.is_list
        noun = dice.choice(["item", "product", "book", "result", "post", "offer", "review", dice.word()])
        layout = dice.choice(["div", "li", "article"] + ["table"] * (depth == deepest)) if depth else "page"
        style = dice.choice(
            [
                "classes",
                "classes",
                "classes",
                "prefixed",
                "hashed",
                "bare",
                dice.choice(LABELLED),
                dice.choice(LABELLED),
            ]
        )
        count = (
            dice.randint(1, 6) if is_subject else dice.choice([0, 0, 0, 1, 2, 4]) if not depth else dice.randint(1, 3)
        )
        if not depth and deepest and not self.is_list:
            count = dice.randint(4, 7)
        facts = {}
        for fact in dice.sample(FACTS, count):
            fact = fact if dice.random() < 0.7 else Fact([dice.word() + dice.word()], dice.choice(UNKNOWN_KINDS))
            if all(fact.names != other.names for other, _ in facts.values()):
                facts[dice.choice(fact.names)] = fact, dice.choice([1, 1, 1, 1, 0.7, 0.2]) if facts else 1
        chances = {
            "url": 0.6 * bool(depth),
            "image": 0.3,
            "tags": 0.2,
            "id": 0.2 * bool(depth),
            "badge": 0.15,
            "old_price": 0.3,
            "cut_title": 0.1 * bool(depth),
            "initial": 0.1,
            "text": 0.4 * (not depth),
        }
        parts = {part for part, chance in chances.items() if (is_subject or part == "tags") and dice.random() < chance}
        if depth or not self.is_list or facts or dice.random() < 0.5:
            parts.add("title")
        inner = self._shape(depth + 1, deepest) if depth < deepest else None
        return Shape(noun, "" if is_subject else f"level{depth}_", depth, facts, style, layout, parts, inner)

    def _state(self, gold: Gold, shape: Shape, names: list[str], value: str) -> str:
        name = shape.prefix + names[0]
        self.names[name] = names
        if not shape.prefix and names[0] not in ("id", "badge"):
            self.wanted.add(name)
        gold[name].append(value)
        return value

    def page(self, number: int) -> tuple[str, dict[str, Any]]:
        values, gold, records = Values(self.seed, number), defaultdict(list), []
        content = self._record(self.shape, values, gold, records)
        if self.seed % 12 == 0:
            return self._as_json(gold, records, number), {"fields": dict(gold), "records": records}
        title = next(iter(gold.get("title") or gold.get("level0_title") or [f"Page {number + 1}"]))
        extras = {name: _clutter(name, values, title, number) for name in sorted(self.clutter)}
        head = (
            self._head(title, values, gold)
            if "head" in self.clutter
            else f"<title>{title if self.seed % 2 else 'Site'}</title>"
        )
        before, after = (
            "".join(extras.get(name, "") for name in names)
            for names in (
                ("frame", "menu", "advert", "crumbs"),
                ("pager" if self.is_list else "cart", "share", "related", "tracker"),
            )
        )
        content = f"<main>{content}</main>" if self.seed % 3 else content
        html = f"<!DOCTYPE html><html><head>{head}</head><body>{before}{content}{after}</body></html>"
        return html, {"fields": dict(gold), "records": records}

    def _as_json(self, gold: Gold, records: list[Gold], number: int) -> str:
        """The same facts as the answer of an API, or as the state of a page that a script builds."""

        def stated(own: Gold) -> dict[str, Any]:
            return {self.names[name][0]: found[0] for name, found in own.items() if not name.startswith("level")}

        data = {"page": number, f"{self.shape.inner.noun}s": [*map(stated, records)]} if self.is_list else stated(gold)
        if self.seed % 24:
            return json.dumps(data)
        state = json.dumps({"props": {"pageProps": data if self.is_list else {self.shape.noun: data}}, "buildId": "x1"})
        return f'<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{state}</script>'

    def _head(self, title: str, values: Values, gold: Gold) -> str:
        declared = {
            name: values[0] for name, values in gold.items() if name in ("price", "sku", "author", "description")
        }
        if "body" in gold:
            declared["description"] = gold["body"][0][:70] + " ..."
        for key in () if self.is_list else ("gtin13", values.one_of(1, "key").lower())[: self.seed % 3]:
            declared[key] = self._state(gold, self.shape, [key], values.code())
        script = (
            f'<script type="application/ld+json">{json.dumps({"@type": "Thing", "name": title} | declared)}</script>'
        )
        return f'<title>{title} | Site</title><meta property="og:title" content="{title}">{script}'

    def _record(self, shape: Shape, values: Values, gold: Gold, records: list[Gold]) -> str:
        def state(names: str, value: str) -> str:
            return self._state(gold, shape, names.split(), value)

        parts, html = shape.parts, ""
        title = state("title name", values.title()) if "title" in parts else "All"
        link = state("url", values.link(shape.noun)) if "url" in parts else ""
        shown = f'<a href="{link}">{title}</a>' if link else title
        if "cut_title" in parts and link:
            shown = f'<a href="{link}" title="{title}">{title if len(title) < 15 else title[:12] + "..."}</a>'
        facts = {
            word: self._fact(shape, word, values, gold)
            for word, (_, share) in shape.facts.items()
            if values.random() < share
        }
        if shape.layout == "table":
            return "".join(f"<td>{cell}</td>" for cell in (shown, *(facts.get(word, "") for word in shape.facts)))
        if "image" in parts:
            picture = f'<img src="{state("image", values.link("media") + ".jpg")}" alt="{title}">'
            html += f'<a href="{link}">{picture}</a>' if link and self.seed % 2 else picture
        if "badge" in parts and values.random() < 0.3:
            html += f'<span class="badge">{state("badge label sale", "Sale")}</span>'
        tag = (
            "div class=name"
            if shape.depth and self.seed % 5 == 0
            else f"h{shape.depth + 1 + bool(shape.depth) * (self.seed % 2)}"
        )
        html += f"<{tag}>{shown}</{tag.split()[0]}>"
        if "old_price" in parts and "price" in facts and values.random() < 0.4:
            html += f"<del>{state('old_price', values.price(200, 300))}</del> "
        if "initial" in parts:
            html += f'<div class="{values.one_of(1, "initial").lower()}">{next(iter(facts.values()), title)[0]}</div>'
        html += self._facts_html(shape, facts)
        if "text" in parts:
            paragraphs = [values.sentence() for _ in range(values.randint(1, 5))]
            state("body description text", " ".join(paragraphs))
            html += f"<div><p>{'</p><p>'.join(paragraphs)}</p></div>"
        if "tags" in parts:
            tags = dict.fromkeys(values.one_of(15, "tag") for _ in range(values.randint(1, 4)))
            word = "tags" if self.seed % 2 else f"{values.one_of(1, 'tags').lower()}s"
            html += f'<ul class="{word}">{"".join(f"<li>{state(word, tag)}</li>" for tag in tags)}</ul>'
        if "copies" in self.clutter and facts:
            html += f'<div class="popover" hidden><b>{title}</b> <i>{next(iter(facts.values()))}</i></div>'
        if "cart" in self.clutter and link:
            html += f'<a class="button" href="/cart/add?item={link[-5:]}">Add to cart</a> <a href="{link}">Details</a>'
        elif "cart" in self.clutter and shape.depth and values.random() < 0.7:
            html += "<button>Add to basket</button>"
        return html + (self._list(shape.inner, values, gold, records) if shape.inner else "")

    def _fact(self, shape: Shape, word: str, values: Values, gold: Gold) -> str:
        fact = shape.facts[word][0]
        is_named = shape.style not in ("hashed", "bare") or shape.layout == "table"
        names = [word] if is_named else fact.names if fact.is_plain else [fact.names[0]]
        return self._state(gold, shape, names, fact.make(values))

    def _facts_html(self, shape: Shape, facts: dict[str, str]) -> str:
        if isinstance(shape.style, tuple):
            around, line = shape.style
            return around.format(
                "".join(line.format(label=word.replace("_", " ").title(), value=v) for word, v in facts.items())
            )
        html = ""
        for place, word in enumerate(shape.facts):
            marks = {"classes": word, "prefixed": f"{shape.noun}-{word}", "hashed": f"css-{self.seed}x{place}q7"}
            tag = BARE_TAGS[place if shape.style == "bare" else self.seed % 3]
            mark = f' class="{marks[shape.style]}"' if shape.style in marks else ""
            html += f"<{tag}{mark}>{facts[word]}</{tag}> " if word in facts else ""
        return html

    def _list(self, shape: Shape, values: Values, gold: Gold, records: list[Gold]) -> str:
        is_main = self.is_list and shape.depth == 1
        rows = []
        for _ in range(
            values.randint(1 + 2 * bool(self.seed % 4), 4 + 6 * (self.seed % 3)) if is_main else values.randint(1, 3)
        ):
            own: Gold = defaultdict(list) if is_main else gold
            records += [own] if is_main else []
            code = f' data-id="{self._state(own, shape, ["id"], values.code())}"' if "id" in shape.parts else ""
            tag, mark = shape.layout.replace("table", "tr"), "" if shape.style == "bare" else f' class="{shape.noun}"'
            rows.append(f"<{tag}{mark}{code}>{self._record(shape, values, own, records)}</{tag}>")
        if shape.layout == "table":
            head = "".join(f"<th>{word.title()}</th>" for word in ("name", *shape.facts))
            return f"<table><tr>{head}</tr>{''.join(rows)}</table>"
        return ("<ul>{}</ul>" if shape.layout == "li" else "<section>{}</section>").format("".join(rows))


def _teaser(values: Values, has_picture: bool) -> str:
    link = values.link("item")
    picture = f'<a href="{link}"><img src="{values.link("media")}.jpg"></a>' if has_picture else ""
    maker = f'<p class="{("brand", "author")[values.site % 2]}">{values.name()}</p>' if values.site % 3 else ""
    title = f'<h3><a href="{link}">{values.title()}</a></h3>'
    return f'<li class="product">{picture}{title}{maker}<p class="price">{values.price()}</p></li>'


def _clutter(name: str, values: Values, title: str, number: int) -> str:
    def links(texts: list[Any], folder: str) -> str:
        return "".join(f'<li><a href="/{folder}/{text}">{text}</a></li>' for text in dict.fromkeys(texts))

    tag = values.one_of(1, name)[0] > "P"
    match name:
        case "frame":
            return f"<header><nav><ul>{links(['Home', 'News', 'Help'], 'site')}</ul></nav></header>"
        case "menu":
            menu = f"<ul>{links([values.one_of(12, 'menu') for _ in range(6)], 'topic')}</ul>"
            return f"<nav>{menu}</nav>" if tag else f'<div class="sidebar">{menu}</div>'
        case "advert":
            link = (
                f'<a href="https://ads.example/{values.code()}"><img src="https://ads.example/{values.code()}.png"></a>'
            )
            mark = ("ad-box", "banner", "promo")[values.site % 3]
            return (
                f"<aside>{link}<p>{values.sentence()}</p></aside>"
                if tag
                else f'<div class="{mark}"><b>Advertisement</b>{link}<p>{values.sentence()}</p></div>'
            )
        case "share":
            return f'<div class="share"><a href="https://social.example/?u=/page/{number}">Share</a></div>'
        case "related":
            cards = (_teaser(values, tag) for _ in range(3 + values.site % 5))
            box = f"<h2>{['You may also like', 'Related', 'Popular'][values.site % 3]}</h2><ul>{''.join(cards)}</ul>"
            return (
                f"<aside>{box}</aside>"
                if values.site % 4 == 0
                else f'<section class="{["related", "box"][tag]}">{box}</section>'
            )
        case "pager":
            numbers = (
                links([*range(max(1, number - 1), number + 4)], "page") if tag else f"<li>Page {number + 1} of 40</li>"
            )
            return f'<ul class="pager">{numbers}<li><a rel="next" href="/page/{number + 2}">Next</a></li></ul>'
        case "cart":
            return f'<a class="button" href="/cart/add?item={values.code()}">Add to cart</a>'
        case "tracker":
            return f'<script>window.{values.one_of(1, name).lower()} = {{id: "{values.getrandbits(48):x}"}};</script>'
        case "crumbs":
            return f'<nav><a href="/">Home</a> › <span>{title}</span></nav>'
    return ""
