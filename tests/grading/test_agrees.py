"""What `agrees` and `student` mean for each kind of exercise."""

from contextlib import contextmanager
from textwrap import dedent

import pytest

from grader.errors import UserError
from tests.support import authored, examining, exercise

SETTINGS = """
exercises:
  - {name: sort_in_place, points: 10}
  - {name: ranked, points: 10, effects: optional}
  - {name: show, points: 10}
  - {name: save, points: 10}
  - {name: total, points: 10}
  - {name: parse, points: 10}
  - {name: kinds, points: 10}
  - {name: dearest, points: 10}
  - {name: factors, points: 10, order: any}
  - {name: ticket, points: 10}
  - {name: fib, points: 10}
  - {name: halve, points: 10}
  - {name: double, points: 10}
  - {name: squares, points: 10}
  - {name: integrate, points: 10}
  - {name: rows, points: 10}
  - {name: now_in, points: 10}
"""
SOLUTION = """
from decimal import Decimal
import pandas as pd

_count = 0
print("loading")

def sort_in_place(items):
    items.sort()

def ranked(items):
    items.sort(reverse=True)
    return items

def show(n):
    print("*" * n)

def save(path, text):
    path.write_text(text.upper())

def total(prices):
    return sum(prices, Decimal(0))

def parse(texts):
    return pd.to_datetime(texts)

def kinds(frame):
    return [*map(str, frame.dtypes), frame.index.name]

def dearest(frame):
    return frame.nlargest(3, "price")

def factors(n):
    return [k for k in range(1, n + 1) if n % k == 0]

def reset():
    global _count
    _count = 0

def ticket():
    global _count
    _count += 1
    return _count

def fib(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a

def halve(x):
    return x / 3

def double(x):
    return 2 * x

def squares(n):
    return (k * k for k in range(n))

def integrate(f, n):
    return f(0.5)

def rows():
    return len(pd.read_csv("data/table.csv"))

def now_in(zone):
    return str(pd.Timestamp.now(zone).tz)
"""
CHECKS = """
import time
from decimal import Decimal
import pandas as pd

def test_sort_in_place(agrees):
    agrees.sort_in_place([3, 1, 2])

def test_ranked(agrees):
    agrees.ranked([1, 3, 2])

def test_show(agrees):
    agrees.show(3)

def test_save(agrees, tmp_path):
    agrees.save(tmp_path / "out.txt", "abc")

def test_total(agrees):
    agrees.total([Decimal("0.10"), Decimal("0.20")])

def test_parse(agrees):
    agrees.parse(pd.Series(["2026-01-31", "2026-02-01"]))

def test_kinds(agrees):
    frame = pd.DataFrame({"a": pd.Categorical(["x"]), "b": pd.array([None], "Int64")})
    agrees.kinds(frame.assign(c=pd.Timestamp("2026-01-01", tz="Europe/Paris")).rename_axis("id"))

def test_dearest(agrees):
    agrees.dearest(pd.DataFrame({"price": [5, 9, 1, 7]}))

def test_factors(agrees):
    agrees.factors(12)

def test_ticket(student):
    student.reset()
    assert (student.ticket(), student.ticket()) == (1, 2)

def test_ticket_again(student):
    student.reset()
    assert student.ticket() == 1

def test_fib(student):
    start = time.perf_counter()
    assert student.fib(30) == 832040
    assert time.perf_counter() - start < 0.02

def test_halve(student):
    assert abs(student.halve(1) - 1 / 3) < 0.01

def test_double(agrees, student):
    agrees.double(student.halve(1))

def test_squares(agrees):
    agrees.squares(5)

def test_integrate(agrees):
    agrees.integrate(lambda x: 4 * x, 5000)

def test_rows(agrees):
    agrees.rows()

def test_now_in(agrees):
    agrees.now_in("Europe/Paris")
"""


@contextmanager
def grading_of(root, settings, solution, checks, **more):
    with examining(authored(root, settings, solution, checks, **more), "work") as grader:
        yield grader


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    data = {"exercises/data/table.csv": "a\n1\n2\n"}
    with grading_of(
        tmp_path_factory.mktemp("course"), SETTINGS, SOLUTION, CHECKS, **data
    ) as grader:
        yield grader


RIGHT = [
    "def sort_in_place(items):\n    items[:] = sorted(items)\n    return items",
    "def ranked(items):\n    return sorted(items)[::-1]",
    "def ranked(items):\n    items.sort()\n    return items[::-1]",
    "def show(n):\n    print('*' * n, end=' \\n\\n')",
    "def save(path, text):\n    with open(path, 'w') as f:\n        print(text.upper(), file=f)",
    "def total(prices):\n    return float(sum(prices))",
    "def parse(texts):\n    return texts.astype('datetime64[ns]')",
    "def dearest(frame):\n    return frame.sort_values('price')[::-1][:3].reset_index(drop=True)",
    "def factors(n):\n    return {12, 1, 6, 2, 4, 3}",
    "def halve(x):\n    return round(x / 3, 2)",
    "def double(x):\n    print('debugging')\n    return __import__('numpy').float32(2) * x",
    "def squares(n):\n    return [k**2 for k in range(n)]",
    "def integrate(f, n):\n    return sum(f((k + 0.5) / n) for k in range(n)) / n",
]
WRONG = {
    "def sort_in_place(items):\n    pass": "argument 1 becomes [1, 2, 3]",
    "def sort_in_place(items):\n    return sorted(items)": "argument 1 becomes [1, 2, 3]",
    "def show(n):\n    pass": "***",
    "def show(n):\n    return '*' * n": "***",
    "def save(path, text):\n    pass": "it did not write `tmp0/out.txt`",
    "def save(path, text):\n    path.write_text(text)": "expected 'ABC', got 'abc'",
    "def dearest(frame):\n    return frame.nlargest(3, 'price')[::-1]": "its rows are in the order",
    "def dearest(frame):\n    return frame[:3]": "expected 9, got 5",
    "def factors(n):\n    return [1, 2, 3, 4, 6, 6]": "expected 12, got 6",
    "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)": "fib(30)",
    "def squares(n):\n    return (k * k for k in range(1, n + 1))": "expected 0, got 1",
    "def squares(n):\n    return __import__('itertools').count()": "shape",
    "def integrate(f, n):\n    return f(1)": "integrate(lambda, 5000)",
}


@pytest.mark.parametrize("code", RIGHT)
def test_right_work_gets_full_marks(grade, code):
    result = grade(code)
    assert [each.name for each in result.exercises if each.score != 10] == []


@pytest.mark.parametrize("code", WRONG)
def test_wrong_work_gets_none_and_an_example(grade, code):
    [wrong] = [each for each in grade(code).exercises if each.score != 10]
    assert (f"def {wrong.name}(" in code, wrong.score) == (True, 0)
    assert WRONG[code] in repr(wrong.example) + repr(wrong.diagnosis)


def test_only_a_change_that_the_reference_does_not_make_costs_a_tenth(grade):
    code = "def total(prices):\n    return prices.pop() + prices.pop()\n"
    assert exercise(grade(code), "total").score == 9


def test_the_references_prints_stay_off_the_terminal(tmp_path, capfd):
    settings, solution = "exercises: [{name: f, points: 1}]", "print('SECRET')\ndef f(): return 1"
    checks = "from reference import work\ndef test_f(agrees):\n    agrees.f()"
    with grading_of(tmp_path, settings, solution, checks) as grade:
        assert grade.whole("def f(): return 2").score == 0
    assert "SECRET" not in "".join(capfd.readouterr())


CHAINS = {
    "in one check": "def test_g(student):\n    assert student.g(student.f()) == 1",
    "through a global": (
        "KEPT = {}\ndef test_g_first(student):\n    KEPT['f'] = student.f()\n"
        "def test_g_second(student):\n    assert student.g(KEPT['f']) == 1"
    ),
}


@pytest.mark.parametrize("chain", CHAINS)
def test_the_references_answer_never_reaches_a_student(tmp_path, chain):
    settings = "exercises: [{name: g, points: 2}]"
    solution = "def f(): return 31337\ndef g(x): return int(x == 31337)"
    with grading_of(tmp_path, settings, solution, CHAINS[chain]) as grade:
        assert grade.whole(solution).score == 2
        spy = grade.whole("def f(): return 0\ndef g(x): return int(x == 31337)")
        assert exercise(spy, "g").checks[-1].passed == 0
        assert not any(case.plan for case in grade.key_cache.public.rehearsal.cases)


def test_an_object_that_nothing_looks_into_is_the_authors_error(tmp_path):
    settings, solution = "exercises: [{name: f, points: 1}]", "def f(): return object()"
    with (
        pytest.raises(UserError, match="asks it nothing"),
        grading_of(tmp_path, settings, solution, "def test_f(agrees):\n    agrees.f()"),
    ):
        pass


STACK = dedent(
    '''
    class Empty(IndexError):
        pass

    class Stack:
        """A stack."""
        def __init__(self):
            self.items = []

        def push(self, item):
            self.items.append(item)

        def pop(self):
            if not self.items:
                raise Empty("nothing to pop")
            return self.items.pop()

        @property
        def top(self):
            return self.items[-1]

        def __len__(self):
            return len(self.items)
    '''
)
STACK_CHECKS = """
import pytest

def filled(module):
    stack = module.Stack()
    for item in (1, 2):
        stack.push(item)
    return stack

def test_Stack_pop(agrees):
    stack = filled(agrees)
    stack.pop(), stack.pop()
    with pytest.raises(agrees.Empty):
        stack.pop()

class TestStack:
    def test_top(self, agrees):
        filled(agrees).top

    def test_len(self, agrees):
        len(filled(agrees))
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    names = ("pop", "top", "__len__")
    settings = "exercises:\n" + "".join(f"- {{name: Stack.{n}, points: 1}}\n" for n in names)
    with grading_of(tmp_path_factory.mktemp("stack"), settings, STACK, STACK_CHECKS) as grader:
        yield grader


@pytest.mark.parametrize(
    ("old", "new", "method", "id"),
    [
        ("return self.items.pop()", "return self.items.pop(", "pop", "syntax-error"),
        ("    def pop(self):", "     def pop(self):", "pop", "syntax-error"),
        ("    def pop(self):", "    def pop(self)", "pop", "syntax-error"),
        ("return self.items.pop()", "break", "pop", "syntax-error"),
        ("return self.items.pop()", "self.items.pop()", "pop", "no-return"),
        ("return self.items.pop()", "while True: pass", "pop", "timeout"),
        ('Empty("nothing to pop")', "IndexError", "pop", None),
        ("@property", "@proprety", "top", "exception"),
        ("    @property\n", "", "top", "missing-property"),
        ("return len(self.items)", "return len(self.item)", "__len__", "exception"),
    ],
)
def test_one_accident_in_a_class_costs_one_method(stack, old, new, method, id):
    [wrong] = [each for each in stack.whole(STACK.replace(old, new)).exercises if not each.score]
    assert wrong.name == f"Stack.{method}"
    assert id is None or wrong.diagnosis.id == id


def test_an_example_runs_up_to_the_first_wrong_reply(stack):
    example = exercise(
        stack.whole(STACK.replace("items.pop()", "items.pop(0)")), "Stack.pop"
    ).example
    assert example.steps == "stack = Stack()\nstack.push(1)\nstack.push(2)\nstack.pop()"
    assert (example.expected, example.actual) == ("2", "1")


FORBIDDING = """
forbid_names: [sorted, .sort]
exercises:
  - {name: order, points: 1, forbid_names: [numpy.argsort]}
  - {name: least, points: 1}
"""
BY_HAND = "def least(xs):\n    return min(xs)\ndef order(xs):\n    return [min(xs), max(xs)]\n"


@pytest.fixture(scope="module")
def forbidding(tmp_path_factory):
    checks = (
        "def test_order(agrees): agrees.order([2, 1])\ndef test_least(agrees): agrees.least([3])"
    )
    with grading_of(tmp_path_factory.mktemp("names"), FORBIDDING, BY_HAND, checks) as grader:
        yield grader


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def order(xs):\n    return sorted(xs)", "sorted"),
        ("def order(xs):\n    ys = xs[:]; ys.sort(); return ys", ".sort"),
        ("def order(xs):\n    return mine(xs)\ndef mine(xs):\n    return sorted(xs)", "sorted"),
        ("tidy = sorted\ndef order(xs):\n    return tidy(xs)", "sorted"),
        ("import builtins as b\ndef order(xs):\n    return b.sorted(xs)", "sorted"),
        ("from numpy import sort as s\ndef order(xs):\n    return s(xs)", ".sort"),
        (
            "import numpy as np\ndef order(xs):\n    return np.take(xs, np.argsort(xs))",
            "numpy.argsort",
        ),
        ("def order(xs):\n    return eval('sorted(xs)')", "sorted"),
    ],
)
def test_a_forbidden_name_costs_its_exercise(forbidding, code, name):
    result = forbidding(code)
    diagnosis = exercise(result, "order").diagnosis
    assert (result.score, diagnosis.id) == (1, "forbidden-name")
    assert f"uses `{name}`, which is not allowed" in diagnosis.message
    assert diagnosis.place


@pytest.mark.parametrize(
    "code",
    [
        "def order(xs):\n    sorted = [min(xs), max(xs)]  # not sorted(xs)\n    return sorted",
        "if __name__ == '__main__':\n    assert order([2, 1]) == sorted([2, 1])\n",
        "def try_it():\n    assert order([2, 1]) == sorted([2, 1])\n",
    ],
)
def test_a_name_that_is_not_the_forbidden_one_or_is_not_used_costs_nothing(forbidding, code):
    assert forbidding(code).score == 2
