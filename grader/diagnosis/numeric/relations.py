"""Relations that may hold between a wrong answer and the expected one.

Each family says all that is true of one example. A claim is made only if every example bears it
out, and a family that has nothing to say about the first is not asked again.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations, product
from typing import Any

from grader.diagnosis.numeric.pairs import AnswerPair, near
from grader.grading.comparison.values import is_numeric
from grader.protocol.optional_numpy import np

# An id, and what completes "Your answer ...".
Claim = tuple[str, str]
# It is given an example and all the wrong ones, of which the first supplies any constants.
Family = Callable[[AnswerPair, list[AnswerPair]], Iterator[Claim]]
_Table = list[tuple[str, str, Callable[[Any], Any]]]

_FACTORS = "Check what you multiply and divide by."
_OPPOSITE = "Check that you work out what is asked for, and not its opposite."
_NATURAL = "They should be natural ones: use `np.log`."
_ORDER = "Check the order that the docstring asks for."
_OF_EXPECTED: _Table = [
    ("sign", "has the right size but the opposite sign. Check each subtraction.", np.negative),
    ("percentage", "is a percentage. Leave out the factor 100.", lambda e: 100 * e),
    ("complement", f"is 1 minus the expected one. {_OPPOSITE}", lambda e: 1 - e),
    (
        "complement",
        f"is 100 minus the expected one in percent. {_OPPOSITE}",
        lambda e: 100 - 100 * e,
    ),
    ("reciprocal", "is 1 over the expected one. A fraction is upside down.", np.reciprocal),
    ("square", "is the square of the expected one. Is a square root missing?", np.square),
    (
        "square",
        "is the expected one squared, but for its signs. Is a square root missing?",
        lambda e: e * np.abs(e),
    ),
    ("square-root", "is the square root of the expected one. Is that root needed?", np.sqrt),
    ("log-base", f"uses logarithms to base 10. {_NATURAL}", lambda e: e / math.log(10)),
    ("log-base", f"uses logarithms to base 2. {_NATURAL}", lambda e: e / math.log(2)),
    ("logarithm", "is the logarithm of the expected one. Is an `exp` missing?", np.log),
    ("absolute", "has lost its minus signs. Look for an `abs`, or the root of a square.", np.abs),
    ("inverse", "is the inverse of the expected matrix. Is that inverse needed?", np.linalg.inv),
    ("transposed", "is transposed: its rows should be its columns.", np.transpose),
    (
        "diagonal",
        "has the right diagonal, but zeros off it. Work out the other entries too.",
        lambda e: np.triu(np.tril(e)),
    ),
    ("order", f"has the right values in reverse order. {_ORDER}", np.flip),
    ("order", f"has the right rows in reverse order. {_ORDER}", np.flipud),
    ("order", f"has the right columns in reverse order. {_ORDER}", np.fliplr),
    (
        "order",
        f"has its rows and columns swapped, and each in reverse. {_ORDER}",
        lambda e: np.flip(e).T,
    ),
    ("truncated", "has lost its fractions. Look for `//`, `int` or an integer array.", np.trunc),
    ("rounded", "is rounded to whole numbers. Do not round it.", lambda e: np.floor(e + 0.5)),
]
# These are undone rather than predicted, since doing them would lose digits or a free constant.
_OF_ACTUAL: _Table = [
    ("exponential", "is `exp` of what is asked for. Is a logarithm missing?", np.log),
    (
        "logistic",
        "lacks one last step: 1 / (1 + exp(−a)), with your values as a, would be right.",
        lambda a: 1 / (1 + np.exp(-a)),
    ),
    (
        "log-scale",
        "is still on the log scale. Take `exp` of it, and divide each row by its sum.",
        lambda a: np.exp(a - np.logaddexp.reduce(a, axis=1, keepdims=True)),
    ),
]
_BASES = {"2": 2, "π": math.pi, "(2π)": 2 * math.pi}
# (how to write it, slope, shift)
_EXPONENTS = [
    *(("{}", 1, 0), ("{} − 1", 1, -1), ("{} − 1/2", 1, -0.5)),
    *(("{}/2", 0.5, 0), ("{}/2 − 1", 0.5, -1), ("({} − 1)/2", 0.5, -0.5)),
]
# A relation that cannot be worked out on an example, such as the inverse of a vector, is false.
_ARITHMETIC_FAILS = (ArithmeticError, LookupError, TypeError, ValueError)


def families(pairs: list[AnswerPair], show_numbers: bool, fitted: bool) -> list[Family]:
    """Return the families that there are enough wrong examples to test, the most telling first."""
    if not all(is_numeric(pair.expected) and is_numeric(pair.actual) for pair in pairs):
        return [_positions, _numbers_for_names]
    wrong = [pair for pair in pairs if pair.wrong]
    if not all(pair.expected.size for pair in wrong):
        return []
    differ = not all(near(pair.expected, wrong[0].expected) for pair in wrong)
    # Zeros fit any formula that happens to vanish.
    nonzero = sum(bool(pair.actual.any()) for pair in wrong)
    # A constant that is fitted to each example needs entries to spare.
    spare = sum(np.unique(pair.expected).size > 1 for pair in wrong) >= 3
    if fitted:
        return [_fitted] if spare and nonzero == len(wrong) else []
    available: dict[Family, bool] = {
        _positions: True,
        _transforms: nonzero > 0,
        _rounding: nonzero > 0,
        _constants: differ and show_numbers,
        _named_factors: nonzero > 1,
        _powers: nonzero > 1,
        _named_offsets: True,
        _normalised_across: True,
    }
    return [family for family, is_available in available.items() if is_available]


def _positions(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that the answer is a position, where a label or a value is asked for."""
    if pair.actual.dtype.kind not in "iu":
        return
    for name, value in pair.arguments.items():
        if not (isinstance(value, np.ndarray) and value.ndim == 1):
            continue
        for start in (0, 1):
            with suppress(*_ARITHMETIC_FAILS):
                labels = np.unique(value)
                if value.dtype.kind != "f" and pair.is_right(labels[pair.actual - start]):
                    yield (
                        "position-for-label",
                        f"gives positions among the distinct values of {name}, counting from"
                        f" {start}. Use them to pick out those values themselves.",
                    )
        with suppress(*_ARITHMETIC_FAILS):
            if pair.is_right(value[pair.actual]):
                yield "position-for-value", f"gives a position in {name}. Return what is there."


def _numbers_for_names(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    if is_numeric(pair.actual) and all(isinstance(item, str) for item in pair.expected.flat):
        yield "numbers-for-names", "holds numbers where names are asked for. Look the names up."


def _transforms(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that the answer is a simple function of the right one."""
    for table, start, fits in (
        (_OF_EXPECTED, pair.expected, pair.equals),
        (_OF_ACTUAL, pair.actual, pair.is_right),
    ):
        for id, text, transform in table:
            with suppress(*_ARITHMETIC_FAILS):
                if fits(transform(start * 1.0)):
                    yield id, text


def _rounding(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    for digits in range(7):
        if np.allclose(pair.actual, np.round(pair.expected * 1.0, digits), rtol=1e-12, atol=0):
            yield "rounded", f"is rounded to the nearest {10**-digits:.{digits}f}. Do not round."


def _largest(pair: AnswerPair) -> tuple[int, float, float]:
    """Return where the expected answer is largest, and the two answers there."""
    at = int(np.abs(np.nan_to_num(pair.expected * 1.0)).argmax())
    return at, float(pair.actual.flat[at].real), float(pair.expected.flat[at].real)


def _constants(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that the answer is constant, or is off by a fixed factor or amount."""
    _, actual, expected = _largest(wrong[0])
    if pair.equals(np.full(pair.actual.shape, actual)):
        yield "constant", f"is always {actual:g}. Look for a step that cancels or drops the input."
    # Within the tolerance, any slight error would pass for a factor and for an offset.
    if math.isclose(actual, expected, rel_tol=0.005):
        return
    if expected and pair.equals(pair.expected * (actual / expected)):
        yield "factor", f"is always {actual / expected:.5g} times the expected one. {_FACTORS}"
    if pair.equals(pair.expected + (offset := actual - expected)):
        way = "large" if offset > 0 else "small"
        yield "offset", f"is always {abs(offset):.5g} too {way}. Check what you add or subtract."


def _terms(pair: AnswerPair) -> dict[str, Any]:
    """Return the sizes and plain arguments, with the variations that formulas confuse."""
    per_row = (-1,) + (1,) * (pair.expected.ndim - 1)
    sizes = {
        name: np.reshape(size, per_row) * 1.0 if isinstance(size, list) else np.float64(size)
        for name, size in pair.trial.sample.sizes.items()
        if not isinstance(size, list) or pair.expected.shape[:1] == (len(size),)
    }
    terms = sizes | {
        name: np.float64(value)
        for name, value in pair.arguments.items()
        if isinstance(value, int | float)
    }
    for name, size in sizes.items():
        terms |= {f"({name} − 1)": size - 1, f"({name} − 2)": size - 2, f"({name} + 1)": size + 1}
    for a, b in permutations(sizes, 2):
        if a.startswith("n") and not b.startswith("n"):
            terms |= {f"({a} − {b})": sizes[a] - sizes[b], f"({a} + {b})": sizes[a] + sizes[b]}
    return terms


def _factors(terms: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, term in terms.items():
        for sign, what in ((1, "the expected one"), (-1, "minus the expected one")):
            for shown, size in ((name, term), (f"√{name}", term**0.5)):
                yield f"is {what} times {shown}. {_FACTORS}", sign * size
                yield f"is {what} divided by {shown}. {_FACTORS}", sign / size
    for top, bottom in permutations(terms, 2):
        text = f"is the expected one times {top} / {bottom}. Check what you divide by."
        yield text, terms[top] / terms[bottom]


def _named_factors(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that the answer is off by a factor made of sizes, such as n / (n − 1)."""
    at, actual, expected = _largest(pair)
    for text, factor in _factors(_terms(pair)):
        # There are hundreds, and one entry rules out nearly all. The judge may ignore the sign.
        there = factor.flat[at * factor.size // pair.expected.size] * expected
        ruled_out = abs(abs(there) - abs(actual)) > 0.01 * abs(actual) + 1e-9
        if not ruled_out and pair.equals(pair.expected * factor):
            yield "factor", text


def _powers(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that a constant has the wrong power, as in a density's normaliser."""
    _, actual, expected = _largest(pair)
    sizes = {name: size for name, size in pair.trial.sample.sizes.items() if isinstance(size, int)}
    for name, size in sizes.items() if expected and actual / expected > 0 else ():
        if len({other.trial.sample.sizes.get(name) for other in wrong}) < 2:
            continue
        for (shown, base), (form, slope, shift) in product(_BASES.items(), _EXPONENTS):
            for sign, word in ((1, "times"), (-1, "divided by")):
                power = sign * (slope * size + shift) * math.log(base)
                if abs(power - math.log(actual / expected)) < 1e-3 and pair.equals(
                    pair.expected * math.exp(power)
                ):
                    factor = f"{shown}^({form.format(name)})"
                    yield "factor", f"is the expected one {word} {factor}. Check that power."


def factor_on(pair: AnswerPair) -> str:
    """Return a sentence that gives the factor by which one example is off."""
    _, actual, expected = _largest(pair)
    where = "" if pair.equals(pair.expected * actual / expected) else ", at the largest entry,"
    if math.isclose(actual, expected, rel_tol=1e-4):
        return ""
    return f" On the example{where} it is {actual / expected:.5g} times the expected one."


def _named_offsets(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims that the answer is off by an argument, or by its logarithm."""
    for name, value in pair.arguments.items():
        if isinstance(value, int | float | np.ndarray):
            with suppress(*_ARITHMETIC_FAILS):
                for shown, term in (
                    (name, value * 1.0),
                    (f"the logarithm of {name}", np.log(value)),
                ):
                    for sign, word in ((1, "plus"), (-1, "minus")):
                        if pair.equals(pair.expected + sign * term):
                            yield "offset", f"is the expected one {word} {shown}. Check that term."


def _normalised_across(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield the claim that the answer adds up to 1 along the wrong axis."""
    for axis, due, other in ((1, "row", "column"), (0, "column", "row")):
        if pair.expected.ndim == 2:
            totals = np.append(pair.expected.sum(axis), pair.actual.sum(1 - axis))
            if np.allclose(totals, 1):
                yield (
                    "wrong-axis",
                    (
                        f"adds up to 1 in each {other}, but should in each {due}. Check the `axis`"
                        " of the sum that you divide by."
                    ),
                )


def _fitted(pair: AnswerPair, wrong: list[AnswerPair]) -> Iterator[Claim]:
    """Yield claims of another order, or of a factor or amount that is fitted to each example."""
    actual, expected = pair.actual * 1.0, pair.expected * 1.0
    if near(np.sort(actual, None), np.sort(expected, None)):
        yield "order", f"has the right values in another order. {_ORDER}"
    scopes: dict[int | None, tuple[str, str]] = {
        None: (
            f"is off by the same factor in every entry. {_FACTORS}",
            "is off by the same amount in every entry. Check what you add or subtract.",
        )
    }
    if (
        sum(example.expected.ndim == 2 and min(example.expected.shape) > 1 for example in wrong)
        >= 2
    ):
        for axis, line, other in ((1, "row", "column"), (0, "column", "row")):
            scopes[axis - 2] = (
                f"has the right proportions in each {line}, but the wrong scale. {_FACTORS}",
                f"is off by one amount per {line}: check the terms that every {other} shares.",
            )
    for along, (scaled, shifted) in scopes.items():
        with suppress(*_ARITHMETIC_FAILS):
            overlap = np.sum(actual * expected, along, keepdims=True)
            # A row or column of zeros is no multiple of the right one: it was never filled in.
            is_filled = np.all(np.any(actual, along) | ~np.any(expected, along))
            factors = overlap / np.sum(expected**2, along, keepdims=True)
            if is_filled and pair.equals(expected * factors):
                yield "factor", scaled
            if pair.equals(expected + np.mean(actual - expected, along, keepdims=True)):
                yield "offset", shifted
