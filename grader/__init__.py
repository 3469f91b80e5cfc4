"""statgrade's Python API: `grade`, `explain` and `grade_class`. See docs/api.md.

Assignments import what they need from `grader.kit`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from grader.version import __version__

if TYPE_CHECKING:
    from grader.api import Graded, explain, grade, grade_class
    from grader.errors import UserError

__all__ = ["Graded", "UserError", "__version__", "explain", "grade", "grade_class"]


def __getattr__(name: str) -> Any:
    """Import the API only when it is used, since every student's process imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("grader.api"), name)
