"""Do once, before any fork, what every student process would otherwise do for itself.

A first call imports lazily and fills caches, and a child must copy each page that this writes to.
"""

import gc
import importlib
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from grader.protocol import messages
from grader.protocol.optional_numpy import np
from grader.protocol.sandbox_config import NOTEBOOK_SHELL
from grader.runner.line import Line
from grader.runner.program import rebound
from grader.runner.student_runner import StudentRunner

_MODULES = ("collections", "itertools", "math", "numpy.ma", "numpy.typing")
# Nobody's solution: a little of what most solutions do.
_WITH_NUMPY = '''\
"""Text."""
import numpy as np
def typical(x: np.ndarray, y: np.ndarray, scale):
    """Text."""
    labels, where, counts = np.unique(y, return_inverse=True, return_counts=True)
    rows = np.array([[x[y == k].mean(), x[y == k].var(ddof=1), np.std(x)] for k in np.unique(y)])
    table = np.outer(x, counts) / scale - np.sqrt(counts) ** 2 + np.log(counts / len(y))
    table = np.exp(table - table.max(axis=1, keepdims=True)) * np.ones(len(labels))
    best = labels[np.argmax(table / np.sum(table, axis=1)[:, None], axis=1)]
    return rows, np.column_stack([x, x[where]]).T @ x, best, [sum(x), float(np.mean(x))]
'''
_WITH_PANDAS = """
import numpy as np, pandas as pd
def typical(x, y, scale):
    groups = pd.DataFrame({"x": x, "y": y}).groupby("y")["x"]
    shares = pd.Series(y).value_counts(normalize=True).sort_index()
    table = pd.DataFrame(np.outer(x, x)).mul(x, axis=1)
    table = table.div(table.sum(axis=1), axis=0)
    return groups.mean(), groups.var(), (x - groups.transform("mean")).sum(), shares, table
"""
_FIRST_USES = {
    "scipy.linalg": "import scipy.linalg; scipy.linalg.solve(np.eye(40) + 1, np.eye(40))",
    "sklearn.cluster": "import sklearn.cluster; sklearn.cluster.KMeans(2).fit(np.eye(4))",
    "matplotlib.pyplot": """
import io, matplotlib.pyplot as plt
plt.plot([1, 2], label="a"), plt.hist([1]), plt.legend(), plt.savefig(io.BytesIO()), plt.close()
""",
    # An optimiser imports a compiler's worth of modules.
    "torch": "import torch, grader.protocol.torch_types; torch.optim.SGD([torch.ones(1)])",
}
_TESTS = """
import pytest, unittest
@pytest.mark.parametrize("number", [1, 2, 3])
def test_function(number): assert number < 3
class Tests(unittest.TestCase):
    def test_passes(self): self.assertEqual([1], [1])
    def test_fails(self): self.assertEqual([1], [2])
"""
_PYTEST_ROUNDS = 2
_INPUTS = [([1, 2, 4, 8], [0, 0, 1, 1]), ([1.0, 2, 4, 8], list("aabb"))]
# Python adapts a function on its eighth call. A round loads once, and calls once for each input.
_ROUNDS, _ROUNDS_IF_LOADING_IS_WARM = 9, 5
_MAIN = "typical_work"


def warm_numpy() -> None:
    """Import NumPy's usual parts, and load and call some typical work."""
    for name in _MODULES:
        importlib.import_module(name)
    # BLAS maps its buffers on first use, which must not count against a student's memory.
    square = np.eye(40)
    np.linalg.solve(square @ square, square)
    _rehearse(_WITH_NUMPY, _ROUNDS)


def warm_libraries(modules: Iterable[str]) -> None:
    """Import these, and use once each library that does much on first use."""
    for name in modules:
        with suppress(ImportError):  # a student's own import will fail likewise, and say so
            importlib.import_module(name)
    if "pandas" in sys.modules:
        _rehearse(_WITH_PANDAS, _ROUNDS_IF_LOADING_IS_WARM)
    with warnings.catch_warnings(action="ignore"):
        for module, source in _FIRST_USES.items():
            if module in sys.modules:
                exec(source, {"np": np})


def warm_plain_run(root: Path) -> None:
    """Load what the plain run needs, once the libraries are loaded. It may write within `root`."""
    if NOTEBOOK_SHELL in sys.modules:  # a notebook's tests are not run by pytest
        _warm_notebook_run()
    else:
        gc.freeze()  # pytest collects garbage as it ends, and need not go through the libraries
        _warm_pytest(root)


def _warm_pytest(root: Path) -> None:
    """Run pytest on some typical tests, in a temporary folder within `root`."""
    from grader.runner.plain import pytest_run, tampering

    with tempfile.TemporaryDirectory(dir=root) as folder, chdir(folder), _undoing_a_load():
        Path("test_typical.py").write_text(_TESTS, encoding="utf-8")
        for _ in range(_PYTEST_ROUNDS):
            pytest_run.run_pytest(["test_typical.py"], [])
            del sys.modules["test_typical"]
    tampering.framework_snapshot()


def _warm_notebook_run() -> None:
    """Import all that the plain run of a notebook needs. Its shell has been made already."""
    from grader.runner.plain import notebook_run, pytest_run, tampering  # noqa: F401

    tampering.framework_snapshot()


def _rehearse(source: str, rounds: int) -> None:
    """Load and call it as a student's file, so that the interpreter has adapted to that work."""
    load = messages.Load(
        main=_MAIN,
        sources={_MAIN: source},
        modules=[_MAIN],
        exercises=frozenset(["typical"]),
        seconds=1,
        answer_bytes=1 << 20,
    )
    calls = [messages.Call.of("typical", np.array(x), np.array(y), 2.0) for x, y in _INPUTS]
    requests = messages.frame(load) + messages.frame(messages.Calls(calls, 1, {}))
    incoming, sender = os.pipe()
    with open(os.devnull, "wb") as nowhere, _undoing_a_load():  # noqa: PTH123
        for _ in range(rounds):
            os.write(sender, requests)
            line = Line(incoming, nowhere.fileno(), own_alarm=0)
            runner = StudentRunner(line, limit_memory=lambda: None)
            runner.serve_one()
            runner.serve_one()
            del sys.modules[_MAIN]
    os.close(incoming)
    os.close(sender)


@contextmanager
def _undoing_a_load() -> Iterator[None]:
    streams = ("stdin", "stdout", "stderr", "__stdout__", "__stderr__")
    kept = [(vars(sys), name, vars(sys)[name]) for name in streams]
    copied = [(vars(sys), name, vars(sys)[name].copy()) for name in ("path", "meta_path", "argv")]
    with rebound(kept + copied), warnings.catch_warnings():
        yield
    logging.setLogRecordFactory(logging.LogRecord)
