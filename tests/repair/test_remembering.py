"""A helper whose answers are remembered must behave as it did."""

from itertools import count

import numpy as np

from grader.repair.student_side.remembering import CachedFunction


def test_a_steady_helper_is_called_twice_for_each_input_and_its_answers_are_copies():
    calls = []
    doubled = CachedFunction(lambda x: calls.append(x.tolist()) or 2 * x)
    for x in [[1, 2]] * 4 + [[1.0, 2.0], [[1], [2]]]:
        answer = doubled(np.array(x))
        np.testing.assert_array_equal(answer, 2 * np.array(x), strict=True)
        answer += 1
    assert len(calls) == 4


def test_a_helper_whose_answers_vary_is_always_called():
    numbers = count()
    draw = CachedFunction(lambda n: next(numbers))
    assert [draw(1) for _ in range(5)] == [0, 1, 2, 3, 4]


def test_a_helper_still_changes_its_argument_or_gives_a_view_of_it():
    def centre(x):
        x -= 1
        return 0.0

    centred, tail = CachedFunction(centre), CachedFunction(lambda x: x[1:])
    for _ in range(4):
        x = np.ones(2)
        centred(x)
        tail(x)[0] = 5
        assert x.tolist() == [0, 5]


def test_anything_but_numbers_is_passed_through():
    same = CachedFunction(lambda items, scale=1: items * scale)
    assert [same([1]) + same([2], scale=2) for _ in range(3)] == [[1, 2, 2]] * 3
