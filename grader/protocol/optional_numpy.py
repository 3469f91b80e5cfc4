"""NumPy for the engine, which must also run in a handout that does not ask for NumPy.

Where NumPy is not installed, `np.anything` is an empty class. So annotations can name it, and
`isinstance(value, np.ndarray)` is rightly false. To call one raises `NeedsNumPy`.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NoReturn

__all__ = ["HAS_NUMPY", "NeedsNumPy", "ignoring_float_errors", "np"]

HAS_NUMPY = find_spec("numpy") is not None


class NeedsNumPy(ImportError):
    """The engine was about to compute with NumPy, which is not installed."""


class _AbsentName(type):
    """The class of NumPy, and of each name in it, where NumPy is not installed."""

    def __getattr__(cls, name: str) -> "_AbsentName":
        if name.startswith("_"):
            raise AttributeError(name)
        return _absent(f"{cls.__name__}.{name}")

    def __getitem__(cls, parameters: object) -> "_AbsentName":
        return cls

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise NeedsNumPy(f"`{cls.__name__}` is needed here. Run: python -m pip install numpy")


@cache
def _absent(name: str) -> _AbsentName:
    return _AbsentName(name, (), {})


if HAS_NUMPY or TYPE_CHECKING:
    import numpy as np  # noqa: TID251
else:
    np = _absent("numpy")


def ignoring_float_errors() -> AbstractContextManager[object]:
    """Return a context in which NumPy, if it is installed, is silent on overflow and the like."""
    return np.errstate(all="ignore") if HAS_NUMPY else nullcontext()
