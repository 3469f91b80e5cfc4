"""What students leave in their files costs nothing, and one wrong helper costs only itself."""

import random

import pytest

from grader.authoring.synthetic import splice
from tests.support import COURSE, LDA, exercise, lost

SOLUTIONS = [LDA, *(file.read_text() for file in COURSE.alternatives("lda"))]
NAMES = list(COURSE.assignment("lda").exercises)
# Plain Python runs each of these on a student's own machine, above the functions or below them.
ABOVE = [
    "try:\n    import matplotlib.pyplot as plt\n    import math\nexcept ImportError:\n    pass",
    "import os, sys\nsys.path.append(os.path.dirname(os.path.abspath(__file__)))",
    "import sys\nsys.stdout.reconfigure(encoding='utf-8')",
    "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
    "import logging\nlogging.basicConfig(filename='log.txt', level=logging.DEBUG)",
    "import warnings\nwarnings.filterwarnings('ignore')",
    "import numpy\nnumpy.set_printoptions(precision=2)\nnumpy.random.seed(1)",
    "import sys\nsys.setrecursionlimit(10_000)",
    "import os\nos.chdir('C:/Users/me/Desktop')",
    "import os\nos.makedirs('output', exist_ok=True)\nos.chdir('output')",
    "import seaborn as sns\nsns.set()",
    "import argparse\nARGUMENTS = argparse.ArgumentParser().parse_args()",
    "from dataclasses import dataclass\n@dataclass\nclass Fit:\n    means: 'Unknown'",
    "__author__ = 'José'  # “quoted”",
    "'''\ndef posterior(scores):\n    return 0\n'''",
    "def class_means(x, y):\n    pass  # my first try",
]
BELOW = [
    "if __name__ == '__main__':\n    mean, variance = 0, 1\n    print(lda_predict(*DATA))",
    "if __name__ == '__main__':\n    sum = lda_predict([1], [1], [1])\n    class_means = None",
    "import numpy\nx, y = numpy.array([1.0, 2, 5, 7]), numpy.array([0, 0, 1, 1])\n"
    "mean = lda_predict(x, y, x)\nvar = T = pooled_variance(x, y)\nprint(mean, var)",
    "assert class_priors([0, 1]) is None",
    "name = input('Your name? ')",
    "import pandas\ndata = pandas.read_csv('/home/me/iris.csv')\nprint(data.head())",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "import unittest\nclass Mine(unittest.TestCase):\n    def test_it(self):\n        posterior(0)",
    "def test_mine():\n    assert lda_predict(1, 2, 3) == class_means(1, 2)",
    "def main():\n    print(lda_predict(1, 2, 3))\nmain()",
    "%matplotlib inline",
    "!pip install numpy",
    "print 'done'",
    "exit()",
    "with open('results.txt', 'w') as file:\n    file.write(str(class_priors))",
    "for mean in range(3):\n    unique = lda_predict",
    "TODO: check this later",
]


SPOIL = """
def _spoil(answer):
    if isinstance(answer, list):
        return [_spoil(each) for each in answer]
    is_text = __import__("numpy").asarray(answer).dtype.kind in "UO"
    return answer[::-1] if is_text else answer * 3 + 1
"""


def cluttered(draw, source):
    future = "from __future__ import annotations\n"
    body = source.replace(future, "")
    is_lazy = future in source or draw.random() < 0.5
    if is_lazy:  # an annotation may then name what was never imported
        nested = "def _inner():\n    def inner(a: NDArray) -> Later: ...\n    return inner\n"
        body += f"\n{nested}_FOR_LATER = _inner()\n"
    pieces = [*draw.sample(ABOVE, 3), body, *draw.sample(BELOW, 4)]
    text = future * is_lazy + "\n\n".join(pieces) + "\n"
    return text.replace("\n", draw.choice(["\n", "\r\n"])).encode(
        draw.choice(["utf-8", "utf-8-sig"])
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_cluttered_file_gets_the_marks_of_the_clean_one(lda, seed):
    draw = random.Random(seed)
    solution, helper = draw.choice(SOLUTIONS), draw.choice(NAMES)
    assert lda.whole(cluttered(draw, solution)).score == 100
    spoilt = f"def {helper}(*given):\n    return _spoil(_right(*given))\n"
    wrong = solution.replace(f"def {helper}(", "def _right(") + SPOIL + spoilt
    assert lost(lda.whole(cluttered(draw, wrong))) == {helper}


def test_a_try_that_imports_what_is_not_allowed_still_imports_the_rest(lda):
    guarded = "try:\n    import matplotlib\n    import numpy as np\nexcept ImportError:\n    pass\n"
    assert lda.whole(LDA.replace("import numpy as np\n", guarded)).score == 100


def test_lazy_annotations_reach_a_nested_function(lda):
    code = "def class_priors(y):\n    def share(k: Label):\n        return np.mean(y == k)\n"
    code += "    return [share(k) for k in np.unique(y)]\n"
    assert lda.whole(f"from __future__ import annotations\n{splice(LDA, code)}").score == 100


def test_a_stand_in_takes_the_list_that_the_students_own_helper_took(lda):
    result = lda(
        "def class_means(x, y):\n    return [x[y == k].mean() for k in np.unique(y)]\n"
        "def pooled_variance(x, y):\n"
        "    return sum(x[y == k].var() * sum(y == k) for k in set(y)) / (len(y) - len(set(y)))\n"
        "def discriminant_scores(x, means, v, p):\n    return np.outer(x, means) / v\n"
    )
    assert lost(result) == {"discriminant_scores"}


def test_a_caller_gets_the_list_that_its_own_helper_gave(lda):
    result = lda(
        "def class_priors(y):\n    return [0.5 for k in np.unique(y)]\n"
        "def lda_predict(x, y, new):\n"
        "    priors = np.array(class_priors(y) + [])\n"
        "    scores = discriminant_scores(new, class_means(x, y), pooled_variance(x, y), priors)\n"
        "    return np.unique(y)[scores.argmax(axis=1)]\n"
    )
    assert lost(result) == {"class_priors"}


@pytest.mark.parametrize("body", ["raise NotImplementedError", "pass", "return 0"])
def test_a_later_unwritten_exercise_earns_nothing_for_an_earlier_one(lda, body):
    result = lda(
        f"def posterior(scores):\n    {body}\n"
        "def bayes_posterior(d, p):\n    return posterior(np.log(d * p))\n"
    )
    assert exercise(result, "bayes_posterior").score == 0
