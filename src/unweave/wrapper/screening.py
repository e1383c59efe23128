"""Pages that hold nothing to extract, whatever the wrapper."""

import re

from unweave.core.errors import Problem
from unweave.core.html import Document, XPath
from unweave.core.json_pages import json_fault
from unweave.core.text import text_of
from unweave.features.empty_pages import forwards_to, framed_pages, says_at_most

# Like a browser, the parser moves elements that are nested deeper than 512 levels up to that level.
MOST_LEVELS = 500
_TOO_DEEP = XPath("/*" * (MOST_LEVELS + 1))
# Each step of a path has a cost even when nothing is left, and few real pages are as deep as this shorter one.
_DEEP = XPath("/*" * 40)

# A shell may show a notice or a cookie banner, but no more.
_SHELL_CHARACTERS = 300
_SHELL_NOTICE = re.compile(r"javascript|^loading\b", re.IGNORECASE)
_EMPTY_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, app-root):empty"
_REFUSAL = re.compile(
    r"\b(?:error|http) ?[45]\d\d\b|^[45]\d\d(?:$| [-|:–—]| error)|\b(?:page|file|[45]\d\d:?) not found|^not found"
    r"|access denied|^(?:403 )?forbidden$|too many requests|service (?:temporarily )?unavailable|bad gateway"
    r"|internal server error|captcha|robot check|are you (?:a )?(?:robot|human)|you are (?:a )?human"
    r"|^just a moment|^attention required|checking your browser|something went wrong|error (?:has )?occurred",
    re.IGNORECASE,
)
_QUOTED_LENGTH = 80


def unreadable(document: Document, as_tree: bool = True) -> Problem | None:
    """Why no data may be taken from `document`, or None. Nesting matters only if it is read `as_tree`."""
    if document.page.problem:
        return document.page.problem
    if as_tree and not document.is_json and (fault := json_fault(document.page)):
        return Problem("damaged", None, f"Expected JSON, but it is cut short or damaged: {fault}.")
    if as_tree and _DEEP(document.tree) and _TOO_DEEP(document.tree):
        message = f"Expected elements nested at most {MOST_LEVELS} levels deep, but found deeper ones."
        return Problem("too_deep", None, message)
    return None


def stand_in(document: Document) -> Problem | None:
    """What `document` seems to be in place of the real page, or None.

    These are only signs, which a real page may show too. So they explain why a page does not fit, and never decide it.
    """
    for heading in document.tree.select("title, h1")[:2]:
        if _REFUSAL.search(text := text_of(heading)[:_QUOTED_LENGTH]):
            return Problem("error_page", None, f"Expected data, but found an error page or a bot wall: {text!r}.")
    if target := forwards_to(document) or next(iter(framed_pages(document)), None):
        return Problem("forwards", None, f"Expected data, but found a page that only forwards to or frames {target}.")
    if _is_shell(document):
        return Problem(
            "javascript_shell",
            None,
            "Expected data, but found an empty JavaScript shell. Fetch it with `unweave crawl --render`.",
        )
    return None


def _is_shell(document: Document) -> bool:
    body = document.tree.select_one("body")
    if body is None or not says_at_most(document, _SHELL_CHARACTERS) or not document.tree.select_one("script"):
        return False
    text = text_of(body)
    is_blank = not text and not body.select_one("img")
    return is_blank or bool(_SHELL_NOTICE.search(text) or body.select_one(_EMPTY_MOUNT_POINT))
