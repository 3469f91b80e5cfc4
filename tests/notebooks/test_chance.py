"""A test that seeds a generator draws what it would in plain Python."""

import random

import numpy as np

from tests.notebooks.making import Raw, course_with
from tests.support import examining


def test_reading_an_answer_does_not_move_the_generators(tmp_path):
    drawn = np.random.RandomState(1).rand(700)[-1].item(), random.Random(1).random()
    test = f"""# TEST
np.random.seed(1), random.seed(1)
assert (np.random.rand(n)[-1], random.random()) == {drawn}
"""
    cells = ["import random, numpy as np", Raw("# QUESTION\nname: n\npoints: 1")]
    course = course_with(tmp_path, "hw", [*cells, "n = 700  # SOLUTION", test])
    with examining(course, "hw") as grader:
        assert grader.whole("n = 700").score == 1
