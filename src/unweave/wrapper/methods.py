"""The methods by name. Each is imported on first use, so that a run pays only for its own."""

from importlib import import_module
from typing import cast

from unweave.core.errors import InputError
from unweave.core.method import Method, Template

DEFAULT_METHOD = "auto"
_METHODS = {
    "auto": ("unweave.auto", "AutoTemplate"),
    "match": ("unweave.roadrunner", "MatchTemplate"),
    "islands": ("unweave.islands", "IslandTemplate"),
}
METHOD_NAMES = tuple(_METHODS)


def method_named(name: str) -> Method:
    if name not in _METHODS:
        raise InputError(f"There is no method {name!r}. The methods are {', '.join(METHOD_NAMES)}.")
    module, _ = _METHODS[name]
    return cast(Method, import_module(module).learn)


def template_class(method: str) -> type[Template]:
    module, name = _METHODS[method]
    return cast(type[Template], getattr(import_module(module), name))


def method_of(template: Template) -> str:
    return str(template.__struct_config__.tag)


def reads_tree(method: str) -> bool:
    """Whether `method` needs HTML. The islands method reads any text as it stands."""
    return method != "islands"


def checks_layout(method: str) -> bool:
    """Whether `method` itself refuses a page of another layout, as a grammar of the whole page does."""
    return method == "match"
