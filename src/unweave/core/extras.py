"""Optional dependencies."""

from importlib import import_module
from types import ModuleType

from unweave.core.errors import UnweaveError


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the extra that brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise UnweaveError(
            f"This needs {error.name or module}, which comes with the extra '{extra}'. "
            f"In your checkout of unweave, run: pip install '.[{extra}]'"
        ) from error
