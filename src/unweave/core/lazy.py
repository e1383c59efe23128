"""A package's exports that are imported on first use, so that a short run does not pay for what it does not need."""

import sys
from importlib import import_module

# Type checkers know this name without `typing`, whose import would come before the command can answer Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence


def lazy_exports(package: str, names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], object]:
    """The `__getattr__` of `package`, which gives these names of its modules."""
    module_of = {name: module for module, names in names_by_module.items() for name in names}

    def export(name: str) -> object:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(import_module(f"{package}.{module_of[name]}"), name)
        setattr(sys.modules[package], name, found)
        return found

    return export
