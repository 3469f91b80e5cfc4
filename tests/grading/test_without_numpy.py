"""A handout without NumPy must give plain Python answers the grader's verdicts, in its words."""

import random
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from grader.grading.comparison import closeness, values, zeros
from grader.grading.comparison.closeness import NearZero, Room, require_close
from grader.grading.comparison.values import (
    Mismatch,
    WrongKind,
    WrongValue,
    simplified,
    without_extra_axes,
)
from grader.protocol.optional_numpy import _absent

NUMBERS = [0, 1, 2, -3, 100_000, 100_001, True, False, 0.0, 1.0, 2.5, 2.5000001, 1e-17, 3e-7, 1e300]
NUMBERS += [2**53, 2**53 + 1, 2**63, 2**70, 2.0**53, float("nan"), float("inf"), 1j, 1 + 1e-9]
OTHERS = ["", "a", "1", b"a", None, Decimal("2.5"), Fraction(5, 2), date(2026, 1, 5), range(2)]
ROOMS = [Room(1e-6, 0, True), Room(1e-3, 1e-9), Room(0, 0, True), Room(1e-6, 0, True, 1e-6, 1e-9)]


def single(rng):
    return rng.choice(NUMBERS if rng.random() < 0.7 else NUMBERS + OTHERS)


def any_value(rng, depth=0):
    length = rng.randrange(4)
    match rng.randrange(10) if depth < 3 else 0:
        case 0 | 1:
            return single(rng)
        case 2 | 3 | 4:
            return [single(rng) for _ in range(length)]
        case 5:
            row = rng.choice([list, tuple])
            return [row(single(rng) for _ in range(length)) for _ in range(rng.randrange(4))]
        case 6 | 7:
            return rng.choice([list, tuple])(any_value(rng, depth + 1) for _ in range(length))
        case 8:
            return {key: any_value(rng, depth + 1) for key in "abc"[:length]}
    return set(rng.sample([1, 2.5, 2.5000001, "a"], length))


def varied(rng, value):
    """The value, with a few of its parts replaced."""
    if not isinstance(value, list | tuple | dict | set):
        return single(rng) if rng.random() < 0.3 else value
    if rng.random() < 0.1:
        return any_value(rng)
    if isinstance(value, dict):
        return {key: varied(rng, part) for key, part in value.items()}
    return value if isinstance(value, set) else type(value)(varied(rng, part) for part in value)


def outcome(actual, expected, room, extra_axes):
    actual, expected = simplified(actual), simplified(expected)
    size = zeros.largest_number_in(expected)
    try:
        require_close(
            without_extra_axes(actual, expected) if extra_axes else actual, expected, room
        )
    except Mismatch as mismatch:
        return size, type(mismatch), vars(mismatch), str(mismatch)
    return size, None


@pytest.mark.filterwarnings("ignore:invalid value")
def test_the_verdict_and_its_words_are_those_with_numpy(monkeypatch):
    rng = random.Random(0)
    expected = [any_value(rng) for _ in range(3000)]
    cases = [(varied(rng, it), it, rng.choice(ROOMS), rng.random() < 0.3) for it in expected]
    with_numpy = [outcome(*case) for case in cases]
    assert {found[1] for found in with_numpy} == {None, WrongKind, WrongValue, NearZero}
    for module in (closeness, values, zeros):
        monkeypatch.setattr(module, "HAS_NUMPY", False)
        monkeypatch.setattr(module, "np", _absent("numpy"))
    for case, due in zip(cases, with_numpy, strict=True):
        assert outcome(*case) == due, case
