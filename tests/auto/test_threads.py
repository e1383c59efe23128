"""A thread is one flat list with position, depth and parent, however its markup shows the replies."""

import csv
import json
import sqlite3

import pytest
from auto.weaving import Fake, framed
from shop import run

import unweave

NUMBERS = ("position", "depth", "parent")
BODY = '<b class="author">{author}</b> <time>{date}</time><p class="text">{text}</p>'
# Each has the markup of a comment, and of the replies to one.
NESTED = {
    "lists": (f'<li class="comment depth-{{depth}}"><div>{BODY}</div>{{replies}}</li>', "<ol>{}</ol>"),
    "bare": ("<li><b>{author}</b> <i>{date}</i><p>{text}</p>{replies}</li>", "<ul>{}</ul>"),
    "direct": (f"<article>{BODY}{{replies}}</article>", "{}"),
    "replies first": (f'<div class="post">{{replies}}{BODY}</div>', '<div class="kids">{}</div>'),
    "own class": (f'<div class="{{kind}}"><div class="says">{BODY}</div>{{replies}}</div>', "<div>{}</div>"),
    "wrapped": (f'<div class="branch"><div class="post">{BODY}</div>{{replies}}</div>', '<div class="more">{}</div>'),
    "after": (f'<div class="post">{BODY}</div>{{replies}}', '<div class="indented">{}</div>'),
    "list in list": (f"<li>{BODY}</li>{{replies}}", "<ul>{}</ul>"),
    "deep wrappers": (
        f'<div class="thing id-{{position}}"><p class="up"></p><div class="entry">{BODY}'
        '<ul><li><a href="/c/{position}">link</a><li><a href="#">reply</a></ul></div>'
        '<div class="child">{replies}</div></div><div class="clear"></div>',
        '<div class="listing">{}</div>',
    ),
    "signed": ('<dd>{text} <a href="/user">{author}</a>{replies}</dd>', "<dl>{}</dl>"),
    "details": ("<details><summary>{author}</summary><p>{text}</p>{replies}</details>", "{}"),
}
INDENTED = {
    "margin": f'<div class="post" style="color: #333; margin-left: {{pixels}}px">{BODY}</div>',
    "class": f'<div class="post level-{{depth}}">{BODY}</div>',
    "attribute": f'<div class="post" data-depth="{{depth}}">{BODY}</div>',
    "picture": f'<table class="post"><tr><td><img src="/s.gif" width="{{pixels}}"></td><td>{BODY}</td></tr></table>',
    "rows": f'<tr class="row"><td><table><tr><td class="ind" indent="{{depth}}"></td><td>{BODY}</table></td></tr>',
    "spacers": f'<div class="post">{{spacers}}{BODY}</div>',
}
MARKUPS = NESTED | {name: (comment + "{replies}", "{}") for name, comment in INDENTED.items()}


def thread(number, markup="lists", deepest=2):
    """A page, and its comments."""
    fake, comments = Fake(number), []
    comment_html, replies_html = MARKUPS[markup]

    def level(depth, parent):
        html = ""
        for index in range(fake.randint(1, 2) if depth else fake.randint(2, 4)):
            own = {"author": fake.person(), "text": fake.sentence(), "position": len(comments)}
            comments.append(own | {"depth": depth, "parent": parent})
            is_answered = depth < deepest and (not index or fake.random() < 0.4)
            html += comment_html.format(
                **own,
                date=fake.date(),
                depth=depth,
                pixels=40 * depth,
                kind="answer" if depth else "remark",
                spacers='<span class="indent"></span>' * depth,
                replies=replies_html.format(level(depth + 1, own["position"])) if is_answered else "",
            )
        return html

    holder = {"<li": "ol", "<tr": "table", "<dd": "dl"}.get(comment_html[:3], "div")
    html = f'<h1>{fake.title()}</h1><{holder} id="comments">{level(0, None)}</{holder}>'
    return framed(html), comments


def samples(markup="lists", deepest=2):
    return [unweave.Page(thread(number, markup, deepest)[0], source=f"{number}.html") for number in range(6)]


def threads_in(data):
    lists = [value for value in data.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    return [records for records in lists if "depth" in records[0]]


def assert_thread(data, expected):
    [records] = threads_in(data)
    columns = {key: [record[key] for record in records] for key in records[0]}
    for key in expected[0]:
        wanted = [comment[key] for comment in expected]
        assert columns[key] == wanted if key in NUMBERS else wanted in columns.values(), key


def taught(markup="lists", deepest=2):
    first = thread(0, markup, deepest)[1][0]
    example = {"source": "0.html", "data": {"comments": [{"author": first["author"], "text": first["text"]}]}}
    return unweave.learn(samples(markup, deepest), examples=[example])


@pytest.mark.parametrize("markup", MARKUPS)
@pytest.mark.parametrize("deepest", [1, 2])
def test_replies_are_read_deeper_than_the_samples_go(markup, deepest):
    wrapper = unweave.learn(samples(markup, deepest), all_fields=True)
    page, comments = thread(100, markup, deepest=6)
    assert_thread(unweave.Wrapper.loads(wrapper.dumps()).extract(page), comments)


@pytest.mark.parametrize("markup", MARKUPS)
def test_one_comment_teaches_the_whole_thread(markup):
    page, comments = thread(100, markup, deepest=6)
    assert taught(markup).extract(page) == {"comments": comments}


def test_output_serves_as_an_example_with_its_numbers():
    example = {"source": "0.html", "data": {"comments": thread(0)[1]}}
    page, comments = thread(100, deepest=4)
    wrapper = unweave.learn(samples(), examples=[example])
    assert wrapper.extract(page) == {"comments": comments}
    assert unweave.learn(samples(), previous=wrapper).extract(page) == {"comments": comments}


def test_a_page_without_replies_fits():
    page, comments = thread(100, deepest=0)
    assert taught().extract(page, types=True) == {"comments": comments}


def test_a_deleted_comment_keeps_its_replies_and_takes_none_of_their_values():
    page, comments = thread(100)
    start, end = page.index('<b class="author">'), page.index("</p>") + len("</p>")
    comments[0] |= {"author": None, "text": None}
    assert taught().extract(page[:start] + page[end:]) == {"comments": comments}


def test_a_class_that_marks_replies_gives_two_levels():
    def page(number):
        html, comments = thread(number, "class", deepest=1)
        return html.replace(" level-0", "").replace("level-1", "is-reply"), comments

    wrapper = unweave.learn([page(number)[0] for number in range(6)], all_fields=True)
    assert_thread(wrapper.extract(page(100)[0]), page(100)[1])


def test_one_reply_is_enough_where_the_markup_says_comment():
    def comment(number, replies=""):
        return f'<li class="comment"><b>u{number}</b> <a href="/c/{number}">c{number}</a><ol>{replies}</ol></li>'

    pages = [f"<ol>{comment(1, comment(2))}{comment(3)}</ol>", f"<ol>{comment(8)}{comment(9)}</ol>"]
    wrapper = unweave.learn([*map(framed, pages)], all_fields=True)
    data = wrapper.extract(framed(f"<ol>{comment(4, comment(5, comment(6)))}{comment(7)}</ol>"))
    assert_thread(data, [{"by": f"u{number}", "depth": depth} for number, depth in enumerate((0, 1, 2, 0), 4)])


def card(fake, attributes=""):
    return f'<div class="card" {attributes}><b>{fake.person()}</b><p>{fake.sentence()}</p></div>'


def section(fake, rank):
    inner = "".join(section(fake, rank + 1) for _ in range(2)) if rank < 4 else ""
    return f"<section><h{rank}>{fake.title()}</h{rank}><b>{fake.date()}</b><p>{fake.sentence()}</p>{inner}</section>"


def menu(fake, depth=0):
    items = (f'<a href="{fake.url()}">{fake.title()}</a> <i>({fake.count()})</i>' for _ in range(2 * (depth < 3)))
    return "<ul>" + "".join(f"<li>{item}{menu(fake, depth + 1)}</li>" for item in items) + "</ul>"


NO_THREADS = {
    "grid": lambda fake: "".join(card(fake, f'style="margin-left: {20 * bool(n % 3)}px"') for n in range(9)),
    "ranks": lambda fake: "".join(card(fake, f'data-rank="{n}"') for n in range(fake.randint(5, 9))),
    "ratings": lambda fake: "".join(card(fake, f'data-level="{fake.randint(1, 4)}"') for _ in range(9)),
    "batch": lambda fake: card(fake) + card(fake) + f'<div class="later">{card(fake)}{card(fake)}</div>',
    "sections": lambda fake: section(fake, 2),
    "menu": menu,
}


@pytest.mark.parametrize("content", NO_THREADS.values(), ids=NO_THREADS)
def test_other_nested_or_numbered_things_are_no_thread(content):
    pages = [framed(f"<h1>{Fake(number).title()}</h1>{content(Fake(number))}") for number in range(6)]
    assert not threads_in(unweave.learn(pages, all_fields=True).extract(pages[0]))


@pytest.mark.parametrize("hidden", ["", "hidden"])
def test_a_widget_at_every_level_of_nested_lists_is_no_thread(hidden):
    def page(number):
        fake = Fake(number)

        def facts(rank):
            title, text = fake.title(), fake.sentence()
            return f'<h{rank}>{title}</h{rank}><p>{text}</p><div class="tip" {hidden}><b>{title}</b><i>{text}</i></div>'

        def book():
            reviews = "".join(f"<article>{facts(3)}</article>" for _ in range(fake.randint(2, 4)))
            return f'<li class="book">{facts(2)}<section>{reviews}</section></li>'

        return framed(f"{facts(1)}<ul>{''.join(book() for _ in range(4))}</ul>")

    data = unweave.learn([*map(page, range(5))], all_fields=True).extract(page(9))
    assert not threads_in(data)
    assert [len(value) for value in data.values() if isinstance(value, list)] == [4]


def test_each_post_of_a_page_has_its_own_thread():
    def page(number):
        fake, posts = Fake(number), [thread(10 * number + index) for index in range(3)]
        bodies = [html[html.index("<ol") : html.rindex("</ol>")].replace('id="comments"', "") for html, _ in posts]
        html = "".join(f"<section><h2>{fake.title()}</h2>{body}</ol></section>" for body in bodies)
        return framed(html), [comments for _, comments in posts]

    data = unweave.learn([page(number)[0] for number in range(5)], all_fields=True).extract(page(9)[0])
    [posts] = [value for value in data.values() if isinstance(value, list)]
    for post, comments in zip(posts, page(9)[1], strict=True):
        assert_thread(post, comments)


@pytest.fixture
def saved(tmp_path):
    """A taught wrapper's file, a folder of other pages, and all their comments."""
    taught().save(tmp_path / "forum.json")
    (tmp_path / "pages").mkdir()
    for number in range(10, 16):
        (tmp_path / f"pages/{number}.html").write_text(thread(number, deepest=3)[0])
    comments = [comment for number in range(10, 16) for comment in thread(number, deepest=3)[1]]
    return tmp_path / "forum.json", tmp_path / "pages", comments


def test_every_output_has_the_numbers(saved, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    wrapper, pages, comments = saved
    for suffix in ("csv", "db", "parquet", "xlsx"):
        done = run("extract", "-w", wrapper, pages, "-o", tmp_path / f"out.{suffix}")
        assert done.returncode == 0, done.stderr
    numbers = [tuple(comment[key] for key in NUMBERS) for comment in comments]
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [tuple(int(row[key]) if row[key] else None for key in NUMBERS) for row in rows] == numbers
    rows = [row for page in parquet.read_table(tmp_path / "out.parquet").to_pylist() for row in page["comments"]]
    assert rows == comments
    database = sqlite3.connect(tmp_path / "out.db")
    [(table,)] = database.execute("select name from sqlite_master where type = 'table' and name like '%comments'")
    assert database.execute(f"select position, depth, parent from {table}").fetchall() == numbers
    database.close()


def test_a_thread_passes_its_check_and_is_repaired_after_a_redesign(saved, tmp_path):
    wrapper, pages, _ = saved
    assert run("check", "-w", wrapper, pages).returncode == 0
    schema = json.loads(run("export", "-w", wrapper, "--to", "jsonschema").stdout)
    assert '"depth": {"type": "integer"}' in json.dumps(schema)
    for page in pages.iterdir():
        page.write_text(thread(int(page.stem), "margin")[0].replace("author", "by").replace('"text"', '"words"'))
    done = run("repair", "-w", wrapper, pages, "-o", tmp_path / "new.json")
    assert done.returncode == 0, done.stderr
    page, comments = thread(100, "margin", deepest=5)
    page = page.replace("author", "by").replace('"text"', '"words"')
    assert unweave.load(tmp_path / "new.json").extract(page) == {"comments": comments}
