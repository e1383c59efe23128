"""Long texts as Markdown."""

import json

from click.testing import CliRunner

import unweave
from unweave.cli import main

SENTENCE = "The ferry left at dawn and nobody on the quay could say when it would be back, or who was on board."


def page(number):
    return f"""<html><head><link rel=canonical href="https://a.example/posts/{number}"></head><body>
        <h1>Post {number}</h1><div class=body><h2>Part {number}</h2>
        <p>{SENTENCE} <a href="../about">About</a> {number}</p>{f"<p>{SENTENCE}</p>" * number}
        <h2>More</h2><p hidden>Decoy</p>
        <ul><li>10<sup>2</sup></li><li><img src=/blank.gif data-src=/a.png alt=Map></li></ul>
        <pre>f[0](x)</pre><table><tr><th>A<th>B<tr><td>1<td>2</table><script>x()</script></div></body></html>"""


def test_markdown_keeps_headings_lists_links_and_tables(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.html").write_text(page(number))
    done = CliRunner().invoke(main, ["extract", str(tmp_path), "--all", "--markdown"])
    assert done.exit_code == 0, done.output
    assert (
        f"## Part 2\n\n{SENTENCE} [About](https://a.example/about) 2\n\n{SENTENCE}\n\n{SENTENCE}\n\n"
        "## More\n\n"
        "- 10²\n- ![Map](https://a.example/a.png)\n\n```\nf[0](x)\n```\n\n| A | B |\n| --- | --- |\n| 1 | 2 |"
    ) in json.loads(done.stdout.splitlines()[2])["data"].values()


def test_html_in_json_is_text_or_markdown():
    pages = [unweave.Page(json.dumps({"id": n, "body": f"<p>Note <b>{n}</b></p><p>End</p>"})) for n in range(3)]
    wrapper = unweave.learn(pages, all_fields=True)
    assert "Note 1\n\nEnd" in wrapper.extract(pages[1]).values()
    assert "Note **1**\n\nEnd" in unweave.Wrapper.loads(wrapper.with_markdown().dumps()).extract(pages[1]).values()
