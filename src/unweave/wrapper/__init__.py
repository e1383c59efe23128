"""The Wrapper facade, its file format, and the checks that every extraction runs."""

from unweave.wrapper.facade import Wrapper, load

__all__ = ["Wrapper", "load"]
