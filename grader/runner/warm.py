"""Do once, before any fork, what every student process would otherwise do for itself.

A first call imports lazily and fills caches, and a child must copy each page that this writes to.
"""

import importlib
import sys
from typing import Any

import numpy as np

from grader.protocol import calling, messages
from grader.runner import salvage

_MODULES = ("collections", "itertools", "math", "numpy.ma", "numpy.typing")
# Nobody's solution: a little of what most solutions do.
_WITH_NUMPY = '''
def typical(x: np.ndarray, y: np.ndarray, scale=2.0):
    """Text."""
    labels, where, counts = np.unique(y, return_inverse=True, return_counts=True)
    rows = np.array([[x[y == k].mean(), x[y == k].var(ddof=1), np.std(x)] for k in np.unique(y)])
    table = np.outer(x, counts) / scale - np.sqrt(counts) ** 2 + np.log(counts / len(y))
    table = np.exp(table - table.max(axis=1, keepdims=True)) * np.ones(len(labels))
    best = labels[np.argmax(table / np.sum(table, axis=1)[:, None], axis=1)]
    return rows, np.column_stack([x, x[where]]).T @ x, best, [sum(x), float(np.mean(x))]
'''
_WITH_PANDAS = """
def typical(x, y):
    groups = pd.DataFrame({"x": x, "y": y}).groupby("y")["x"]
    shares = pd.Series(y).value_counts(normalize=True).sort_index()
    table = pd.DataFrame(np.outer(x, x)).mul(x, axis=1)
    table = table.div(table.sum(axis=1), axis=0)
    return groups.mean(), groups.var(), (x - groups.transform("mean")).sum(), shares, table
"""
_ROUNDS = 3


def up_numpy() -> None:
    for name in _MODULES:
        importlib.import_module(name)
    # BLAS maps its buffers on first use, which must not count against a student's memory.
    square = np.eye(40)
    np.linalg.solve(square @ square, square)
    _rehearse(_WITH_NUMPY, {"np": np})


def up_pandas() -> None:
    """Only where it has been imported."""
    if pandas := sys.modules.get("pandas"):
        _rehearse(_WITH_PANDAS, {"np": np, "pd": pandas})


def _rehearse(source: str, namespace: dict[str, Any]) -> None:
    [statement] = salvage.split(source, "typical.py")
    assert statement.code
    exec(statement.code, namespace)
    for x, y in _ROUNDS * [([1, 2, 4, 8], [0, 0, 1, 1]), ([1.0, 2, 4, 8], list("aabb"))]:
        call = messages.Call.of("typical", np.array(x), np.array(y))
        messages.frame(calling.answer(namespace["typical"], call))
