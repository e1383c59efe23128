"""The studio: teach a wrapper by clicking. `Workbench` is the editing model, and `server` puts it in a browser."""

from unweave.studio.opening import open_workbench
from unweave.studio.workbench import Workbench

__all__ = ["Workbench", "open_workbench"]
