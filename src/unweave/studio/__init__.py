"""The studio: teach a wrapper by clicking. `Workbench` is the editing model, and `Server` puts it in a browser."""

from unweave.studio.opening import first_items, open_workbench
from unweave.studio.saving import WrapperFile, unused
from unweave.studio.server import Server
from unweave.studio.workbench import Workbench

__all__ = ["Server", "Workbench", "WrapperFile", "first_items", "open_workbench", "unused"]
