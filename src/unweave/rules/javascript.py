"""The objects that a script spells out, read without running it."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

_JSON = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)
_ASSIGNMENT = re.compile(r"[\s;]*+(?:(?:var|let|const)\s+)?([\w$.]++)\s*+=\s*+(?=[{\[])")
_STATEMENT_END = re.compile(r"[ \t]*+(?:[;\n]|$)")
_NAMED_VALUES = """
    (variable_declarator name: (identifier) @name value: [(object) (array) (call_expression)] @value)
    (assignment_expression
        left: (_) @name right: [(object) (array) (call_expression) (parenthesized_expression)] @value)
    (call_expression function: (_) @name arguments: (arguments (object) @value))
"""
_PLAIN_NAME = re.compile(r"""(?:(?:window|self|globalThis)(?:\.|\[["']))?([\w$.]+?)(?:["']\])?""")
# A name this long is a whole function that is called at once.
_LONGEST_NAME = 80
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "", "f": "", "v": "", "0": "", "\n": ""}
# How minifiers write the truth values.
_CONSTANTS = {"true": True, "false": False, "!0": True, "!1": False}


def json_at(text: str, start: int = 0) -> tuple[Any, int]:
    """The JSON at `start`, with numbers as they are written, and where it ends. Raises ValueError."""
    try:
        return _JSON.raw_decode(text, start)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def named_objects(script: str) -> dict[str, list[Any]]:
    """The objects and arrays that `script` assigns to a name or passes to a function, by that name."""
    found: dict[str, list[Any]] = {}
    for written, value in _named_values(script):
        if isinstance(value, dict | list) and (name := _PLAIN_NAME.fullmatch(written)):
            found.setdefault(name[1], []).append(value)
    return found


def _named_values(script: str) -> Iterator[tuple[str, Any]]:
    # The large states are plain JSON, which takes a tenth of the time.
    end = 0
    while assignment := _ASSIGNMENT.match(script, end):
        try:
            value, value_end = json_at(script, assignment.end())
        except ValueError:
            break
        if not _STATEMENT_END.match(script, value_end):
            break
        yield assignment[1], value
        end = value_end
    if rest := script[end:].strip("; \t\r\n"):
        yield from _parsed_values(rest)


def _parsed_values(script: str) -> Iterator[tuple[str, Any]]:
    from tree_sitter import Parser, QueryCursor

    language, query = _grammar()
    tree = Parser(language).parse(script.encode(errors="replace"))
    for _, captures in QueryCursor(query).matches(tree.root_node):
        [name], [value] = captures["name"], captures["value"]
        if name.end_byte - name.start_byte <= _LONGEST_NAME:
            try:
                yield _source(name), _value(value, {})
            except RecursionError:
                continue


@cache
def _grammar() -> tuple[Any, Any]:
    import tree_sitter_javascript
    from tree_sitter import Language, Query

    language = Language(tree_sitter_javascript.language())
    return language, Query(language, _NAMED_VALUES)


def _value(node: Any, variables: Mapping[str, Any]) -> Any:
    """What a literal stands for. Anything that would have to be computed is None."""
    match node.type:
        case "object":
            pairs = (_parts(pair) for pair in node.named_children if pair.type == "pair")
            return {_key(pair[0]): _value(pair[-1], variables) for pair in pairs}
        case "array":
            return [_value(item, variables) for item in _parts(node)]
        case "string":
            return _unescaped(_source(node)[1:-1])
        case "template_string" if "${" not in _source(node):
            return _unescaped(_source(node)[1:-1])
        case "number":
            return _source(node)
        case "true" | "false" | "unary_expression":
            written = _source(node)
            return written if re.fullmatch(r"-[\d.]+", written) else _CONSTANTS.get(written)
        case "identifier":
            return variables.get(_source(node))
        case "parenthesized_expression" if parts := _parts(node):
            return _value(parts[-1], variables)
        case "call_expression":
            return _result(node)
    return None


def _result(call: Any) -> Any:
    """What `JSON.parse` gives for a string, or a function that returns a literal gives for its arguments."""
    function, arguments = call.child_by_field_name("function"), _parts(call.child_by_field_name("arguments"))
    if function.type == "parenthesized_expression" and _parts(function):
        function = _parts(function)[-1]
    if function.type == "function_expression":
        names = map(_source, _parts(function.child_by_field_name("parameters")))
        variables = {name: _value(argument, {}) for name, argument in zip(names, arguments, strict=False)}
        returns = [node for node in _parts(function.child_by_field_name("body")) if node.type == "return_statement"]
        return _value(_parts(returns[0])[0], variables) if returns and _parts(returns[0]) else None
    if arguments and _source(function) == "JSON.parse" and isinstance(text := _value(arguments[0], {}), str):
        try:
            return json_at(text.strip())[0]
        except ValueError:
            return None
    return None


def _parts(node: Any) -> list[Any]:
    return [child for child in node.named_children if child.type != "comment"]


def _key(node: Any) -> str:
    return _unescaped(_source(node)[1:-1]) if node.type == "string" else _source(node)


def _source(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else _ESCAPED_LETTERS.get(escape[4], escape[4])

    if "\\" not in text:
        return text
    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
