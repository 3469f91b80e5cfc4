"""What a repair's change is told as, and what of the repair can never be told."""

import textwrap

import numpy as np
import pytest

from grader.diagnosis.repair_findings import places_and_kinds
from grader.diagnosis.repairs.advice import advice_on
from grader.diagnosis.repairs.comparing import Versions
from grader.diagnosis.repairs.step_values import contrast
from grader.protocol.messages import LineChange, Outline
from grader.repair.search import FoundRepair
from grader.sandbox.session import Code

HEADER = "def f(x, y, n):\n"


def repair_of(old, new, kind="statement", line=2, repaired_line=2):
    own, repaired = (HEADER + textwrap.indent(body, "    ") for body in (old, new))
    outline = Outline(spans={"f": ("a.py", 1, own.count("\n") + 1)})
    changes = [LineChange(line, kind, repaired_line)]
    repair = FoundRepair("a.py", changes, ("f", repaired), passes=True, is_located=True)
    return repair, Code("a", {"a": own}, outline=outline)


def told(*args, **kwargs):
    """The text that is marked, and the words."""
    repair, code = repair_of(*args, **kwargs)
    advice = advice_on(repair.changes[0], Versions.of(repair, code))
    return advice.span.text(code.sources["a"]), advice.fault_and_remedy


@pytest.mark.parametrize(
    ("old", "new", "marked", "words"),
    [
        ("x[0] + x[1] / 2", "(x[0] + x[1]) / 2", "x[0] + x[1] / 2", "`x[0]` plus `x[1]` first"),
        ("n * abs(x - y)", "n * (x - y)", "abs(x - y)", "The call of `abs` in `abs(x - y)` should"),
        ("x<y", "x <= y", "x<y", "`x<y` is false when its two sides are equal"),
        ("x < y", "x > y", "x < y", "is greater than the right side"),
        ("x * (n + y)", "x * (n - y)", "n + y", "The `+` in `n + y` is the wrong operator"),
        ("x / (n - 1)", "x / (n - len(y))", "1", "you need the length of `y`"),
        ("x[:n + 1]", "x[:n]", "n + 1", "too large by one"),
        ("x / y", "y / x", "x / y", "`x` and `y` are the wrong way round"),
        ("np.var(x)", "np.var(x, ddof=1)", "np.var(x)", "Give it `ddof`, set to 1"),
        ("np.sum(x, axis=0)", "np.sum(x)", "np.sum(x, axis=0)", "should not be given `axis=0`"),
        ("np.median(x)", "__numpy__.mean(x)", "np.median(x)", "Try `mean`"),
        ("x / n", "x / __numpy__.sqrt(n)", "n", "the square root of `n`"),
        ("x >= 0.5", "x >= y", "0.5", "is a fixed number"),
        ("'é' + x(n)", "'é' + x[n]", "x(n)", "square brackets"),
        ("x.sort", "x.sort()", "x.sort", "does not call it"),
        ("(n + 1) * x", "(n * 1) * x", "n + 1", "too large by one"),
        ("x[0:3]", "x[:n]", "0:3", "a slice that stops before `n`"),
        ("x[n]", "x[:, n]", "n", "`n` in `x[n]` picks a row"),
        ("(x == 0) & (y == 1)", "(x == 1) & (y == 0)", "(x == 0) & (y == 1)", "change places"),
        ("abs(x) / abs(y)", "1 / n", "abs(x) / abs(y)", "you need 1 divided by `n`"),
        ("x > y", "x[1] > y[1]", "x > y", "the item of `y` at index 1"),
        ("True", "n == 1", "True", "a test of whether `n` is equal to 1"),
        ("x + y", "-(x + y)", "x + y", "the wrong sign"),
    ],
)
def test_an_expression_is_marked_and_its_change_is_named(old, new, marked, words):
    text, message = told(f"return {old}", f"return {new}")
    assert text == marked and words in message


def test_a_statement_is_found_among_others_on_its_line():
    assert told("if x: n = 1; y = x", "if x:\n n = 1\n y += x", repaired_line=4)[0] == "y = x"


def test_a_moved_statement_is_placed_among_the_students_own():
    old, new = "for v in x:\n  n += v\n  return n", "for v in x:\n  n += v\nreturn n"
    marked, message = told(old, new, "indentation", line=4, repaired_line=4)
    assert marked == "return n" and "after the whole of `for v in x`" in message


@pytest.mark.parametrize(
    "new",
    [
        "return x * 7919",
        "return x + 'secret'",
        "return secret(x)",
        "return x.secret",
        "return max(x, secret=1)",
        "return [secret for secret in x]",
        "secret = x",
        "x.secret(y)",
        "not Python at all: secret",
    ],
)
@pytest.mark.parametrize("kind", ["statement", "missing", "guard", "last return"])
def test_no_text_of_a_repair_is_told(new, kind):
    _, message = told("return max(x)", new, kind)
    assert "max(x)" in message and "secret" not in message and "7919" not in message


def test_a_long_expression_of_the_repair_is_not_spelt_out():
    _, message = told("return n", "return sum((x - y) ** 2) / len(x)")
    assert message.endswith("something worked out from `x` and `y`.")


def test_from_secret_inputs_only_the_place_and_the_kind_are_told():
    messages = {
        finding.message
        for new in ("return x / (n - len(y))", "return x / (n - sum(x))")
        for finding in places_and_kinds(*repair_of("return x / (n - 1)", new))
    }
    assert messages == {"`1` in `n - 1` is a fixed number, but should depend on the input."}


def test_a_right_value_is_told_only_if_it_is_small_or_seen_already():
    assert contrast(11, 9, "") == ("is `11`", "`9`")
    assert contrast([1], [5, 1], "x = [1, 5]") == ("is `[1]`", "`[5, 1]`")
    assert contrast(np.ones(3), np.array([1, 7.5, 8]), "") == ("has `1` at [1]", "`7.5`")
    for smuggled in ("def f", [100, 101, 102], 10**40, np.array(["def f"])):
        assert contrast(np.ones(1), smuggled, "x = [1, 5]") is None
