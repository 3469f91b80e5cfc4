"""Right work gets full marks however it is laid out, and a stray line costs nothing."""

import textwrap

import pytest

from grader.authoring.synthetic import splice
from tests.support import LDA, line_at, lost

STABLE = "w = np.exp(s - s.max(1)[:, None]); return w / w.sum(1)[:, None]"
STYLES = {
    "falls back on a warning": f"""
import warnings
def posterior(s):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return np.exp(s) / np.exp(s).sum(1)[:, None]
        except RuntimeWarning:
            {STABLE}
""",
    "reads its annotations": f"""
def posterior(s: np.ndarray):
    assert isinstance(s, posterior.__annotations__["s"])
    {STABLE}
""",
    "annotates with an unknown name": f"def posterior(s: NDArray):\n    {STABLE}\n",
    "leaks file handles": f"""
import logging
def posterior(s):
    for _ in range(20):
        logging.getLogger().addHandler(logging.FileHandler("log"))
    {STABLE}
""",
}


@pytest.mark.parametrize("style", STYLES)
def test_unusual_but_valid(lda, style):
    result = lda(STYLES[style])
    assert (result.score, result.notes) == (100, [])


def layouts(source):
    return {
        "helper module": {"lda.py": "from helpers import *", "helpers.py": source},
        "named like the standard library": {
            "lda.py": "from statistics import *",
            "statistics.py": source,
        },
        "package": {
            "lda.py": "from mine import *",
            "mine/__init__.py": "from .core import *",
            "mine/core.py": "import seaborn\n" + source,
        },
        "folder on the path": {
            "lda.py": "import sys\nsys.path.insert(0, 'src')\nfrom core import *",
            "src/core.py": source,
        },
        "under an if": {"lda.py": "if True:\n" + textwrap.indent(source, "    ")},
    }


@pytest.mark.parametrize("layout", layouts(""))
def test_any_layout_gets_its_marks_and_its_follow_through(lda, layout):
    wrong = splice(LDA, "def class_priors(y):\n    return np.ones(len(set(y)))\n")
    assert lda.files(layouts(LDA)[layout]).score == 100
    assert lost(lda.files(layouts(wrong)[layout])) == {"class_priors"}


@pytest.mark.parametrize(
    ("old", "new", "stray"),
    [
        ("import numpy as np\n", "import numpy as np\n import math\n", "import math"),
        ("import numpy as np\n", " import numpy as np\n", "import numpy as np"),
        ("import numpy as np\n", "import numpy as np\n  x = 1\n", "x = 1"),
        ("counts / len(y)\n", "counts / len(y)\n)\n", ")"),
        (
            "def decision_boundary",
            "posterior = posterior(np.eye(2))\ndef decision_boundary",
            "posterior = posterior(np.eye(2))",
        ),
    ],
)
def test_a_stray_line_is_pointed_out_and_costs_nothing(lda, old, new, stray):
    result = lda.whole(LDA.replace(old, new))
    assert result.score == 100
    assert [line_at(result, note.place) for note in result.notes] == [stray]


def test_files_that_no_disk_could_hold_are_left_out(lda):
    files = {"lda.py": LDA, "数" * 90 + ".csv": "", "a.csv": "", "a.csv/b.csv": ""}
    assert lda.files(files).score == 100
