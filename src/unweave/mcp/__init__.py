"""The tools that an agent uses, over the Model Context Protocol."""

from unweave.mcp.server import build_server

__all__ = ["build_server"]
