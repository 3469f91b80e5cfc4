"""Synthetic test suites of every usual kind, each with a solution and some edits that spoil it."""

from dataclasses import dataclass, field
from textwrap import dedent


@dataclass
class Kind:
    solution: str
    tests: str
    # Each is an (old, new) edit of the solution. Most are wrong, and some only different.
    edits: list[tuple[str, str]]
    support: dict[str, str] = field(default_factory=dict)
    # The installed pytest plugins that it uses, and a library without which it is skipped.
    plugins: list[str] = field(default_factory=list)
    needs: str = "pytest"

    def works(self):
        solution = dedent(self.solution)
        assert all(old in solution for old, _ in self.edits)
        return [solution, *(solution.replace(old, new) for old, new in self.edits)]


KINDS = {}

KINDS["classes"] = Kind(
    """
    import enum, functools
    from abc import ABC, abstractmethod
    from dataclasses import dataclass
    from typing import NamedTuple

    class Overdrawn(ValueError):
        def __init__(self, short):
            super().__init__(f"short by {short}")
            self.short = short

    class Tier(enum.Enum):
        BASIC = 1
        GOLD = 2

    class Entry(NamedTuple):
        kind: str
        amount: int
        def signed(self):
            return -self.amount if self.kind == "out" else self.amount

    @dataclass(frozen=True, order=True)
    class Money:
        cents: int
        def __add__(self, other):
            return Money(self.cents + other.cents)
        def __rmul__(self, factor):
            return Money(self.cents * factor)

    class Base(ABC):
        @abstractmethod
        def fee(self): ...

    class Account(Base):
        opened = 0
        def __init__(self, history=None):
            self.history = list(history or [])
            Account.opened += 1
        def fee(self):
            return 1
        @property
        def balance(self):
            return sum(each.signed() for each in self.history)
        def deposit(self, amount):
            self.history.append(Entry("in", amount))
            return self
        def withdraw(self, amount):
            if amount > self.balance:
                raise Overdrawn(amount - self.balance)
            self.history.append(Entry("out", amount))
        @classmethod
        def empty(cls):
            return cls()
        def __len__(self):
            return len(self.history)
        def __iter__(self):
            return iter(self.history)
        def __contains__(self, amount):
            return any(each.amount == amount for each in self.history)
        def __repr__(self):
            return f"Account({self.balance})"
        def __enter__(self):
            self.saved = list(self.history)
            return self
        def __exit__(self, kind, error, trace):
            if kind:
                self.history = self.saved
            return kind is KeyError

    class Tally(dict):
        def __missing__(self, key):
            return 0
    """,
    """
    import copy, dataclasses, inspect, unittest
    import pytest
    from work import Account, Base, Entry, Money, Overdrawn, Tally, Tier

    @pytest.fixture(scope="module")
    def shared():
        return Account()

    def test_first_use(shared):
        assert shared.deposit(5) is shared

    def test_second_use(shared):
        assert shared.balance == 5

    def test_own_exception():
        with pytest.raises(Overdrawn, match="short by 3") as caught:
            Account().deposit(2).withdraw(5)
        assert caught.value.short == 3 and isinstance(caught.value, ValueError)
        assert issubclass(Overdrawn, ValueError) and caught.type is Overdrawn

    def test_copies_its_argument():
        history = [Entry("in", 1)]
        account = Account(history)
        history.append(Entry("in", 10))
        assert account.balance == 1

    def test_shares_its_history():
        account = Account()
        account.history.append(Entry("in", 7))
        assert account.balance == 7

    def test_protocols():
        account = Account.empty().deposit(4)
        assert len(account) == 1 and 4 in account and 9 not in account
        assert list(account) == [("in", 4)] and next(iter(account)).signed() == 4
        assert repr(account) == f"{account}" == "Account(4)"
        assert copy.deepcopy(account).deposit(1).balance == account.balance + 1

    def test_rolls_back():
        account = Account()
        with account:
            account.deposit(3)
            raise KeyError
        assert account.balance == 0

    def test_read_only():
        with pytest.raises(AttributeError):
            Account().balance = 3
        with pytest.raises(dataclasses.FrozenInstanceError):
            Money(1).cents = 2

    def test_abstract():
        assert isinstance(Account(), Base) and type(Account()).__name__ == "Account"
        with pytest.raises(TypeError):
            Base()

    @pytest.mark.slow
    @pytest.mark.parametrize("money", [Money(2), Money(5)])
    def test_operators(money):
        assert money + money == 2 * money != money
        assert sorted([2 * money, money])[0] == money and len({money, Money(money.cents)}) == 1

    def test_enum():
        assert [tier.name for tier in Tier] == ["BASIC", "GOLD"] and Tier(2) is Tier["GOLD"]

    def test_dict_subclass():
        tally = Tally(a=1)
        assert isinstance(tally, dict) and tally["b"] == 0 and tally == {"a": 1}

    def test_signature():
        assert list(inspect.signature(Account.deposit).parameters) == ["self", "amount"]

    def test_patched_method(monkeypatch):
        monkeypatch.setattr(Account, "fee", lambda self: self.balance + 9)
        assert Account().fee() == 9

    def test_patch_is_undone():
        assert Account().fee() == 1

    class Counting(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.before = Account.opened

        def test_one(self):
            Account()
            self.assertEqual(Account.opened, self.before + 1)

        def test_two(self):
            for n in range(2):
                with self.subTest(n):
                    self.assertIsInstance(Account(), Account)
                    self.assertEqual(Account.opened, self.before + 2 + n)
    """,
    [
        ("list(history or [])", "history if history is not None else []"),
        ("Account.opened += 1", "self.opened += 1"),
        ("class Overdrawn(ValueError)", "class Overdrawn(Exception)"),
        ("frozen=True, ", ""),
        ("return kind is KeyError", "return False"),
    ],
)

KINDS["generators and variables"] = Kind(
    """
    import asyncio, itertools
    RATE, NAMES = 0.2, ["a", "b"]
    _count = 0

    def naturals():
        yield from itertools.count()

    def averager():
        total = count = 0
        while True:
            total += yield (total / count if count else None)
            count += 1

    def chunks(items, size):
        items = iter(items)
        while chunk := list(itertools.islice(items, size)):
            yield chunk

    def ticket():
        global _count
        _count += 1
        return _count

    def reset():
        global _count
        _count = 0

    async def doubled(fetch):
        await asyncio.sleep(0)
        return 2 * await fetch()

    async def letters():
        for letter in "ab":
            yield letter

    def keys(table):
        return set(table)
    """,
    """
    import asyncio, inspect, itertools, types
    import pytest
    import work
    from work import *

    def test_variables():
        assert RATE == pytest.approx(0.2) and work.NAMES == ["a", "b"]

    def test_endless():
        assert inspect.isgenerator(naturals()) and isinstance(naturals(), types.GeneratorType)
        assert list(itertools.islice(naturals(), 3)) == [0, 1, 2]

    def test_send():
        mean = averager()
        next(mean)
        assert [mean.send(2), mean.send(4)] == [2, 3]
        mean.close()
        with pytest.raises(StopIteration):
            next(mean)

    def test_lazy():
        source = iter(range(10))
        assert next(chunks(source, 2)) == [0, 1]
        assert next(source) == 2

    def test_state():
        reset()
        assert (ticket(), ticket()) == (1, 2)

    def test_state_goes_on():
        assert ticket() == 3

    def test_coroutine():
        async def fetch():
            return 21
        assert asyncio.run(doubled(fetch)) == 42

    def test_async_generator():
        async def collect():
            return [letter async for letter in letters()]
        assert asyncio.run(collect()) == ["a", "b"]

    def test_keys():
        assert keys({"a": 1}) == {"a"}
    """,
    [
        ("items = iter(items)", "items = iter(list(items))"),
        ("yield from itertools.count()", "return iter(range(100))"),
        ("RATE, NAMES = 0.2", "RATE, NAMES = 0.25"),
        ("return set(table)", "return table.keys()"),
        ("    _count = 0", "    _count = 1"),
    ],
)

KINDS["functions, objects and effects"] = Kind(
    """
    import functools, logging, warnings
    from concurrent.futures import ThreadPoolExecutor

    def sort_in_place(items, key=None):
        items[:] = sorted(items, key=key)

    def sorted_copy(items):
        return sorted(items)

    def same(items):
        return items

    def grid(rows, columns):
        return [[0] * columns for _ in range(rows)]

    def counted(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            wrapper.calls += 1
            return function(*args, **kwargs)
        wrapper.calls = 0
        return wrapper

    def retry(action, times):
        for _ in range(times - 1):
            try:
                return action()
            except LookupError:
                warnings.warn("again", DeprecationWarning)
        logging.getLogger("shop").info("last try")
        return action()

    def ship(order, mailer):
        order.shipped = True
        mailer.send(order.address, subject="Sent")

    def in_threads(function, items):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(function, items))

    def countdown(n):
        return 0 if n == 0 else 1 + countdown(n - 1)
    """,
    """
    import logging, math
    from dataclasses import dataclass
    from unittest import mock
    import pytest
    import work

    @dataclass
    class Order:
        address: str
        shipped: bool = False

    class Missing(KeyError):
        pass

    def test_in_place():
        items = [3, -4, 1]
        assert work.sort_in_place(items, key=abs) is None and items == [1, 3, -4]

    def test_copy():
        items = [2, 1]
        result = work.sorted_copy(items)
        assert result == [1, 2] and items == [2, 1] and result is not items

    def test_identity():
        items = [[1]]
        assert work.same(items) is items and work.same(math.sqrt)(4) == 2

    def test_rows_are_apart():
        grid = work.grid(2, 2)
        grid[0][0] = 1
        assert grid[1][0] == 0

    def test_decorator():
        @work.counted
        def add(a, b):
            "Adds."
            return a + b
        assert (add(1, b=2), add.calls, add.__name__, add.__doc__) == (3, 1, "add", "Adds.")

    def test_callback_raises(caplog):
        action = mock.Mock(side_effect=[Missing("a"), Missing("b")])
        with caplog.at_level(logging.INFO), pytest.warns(DeprecationWarning):
            with pytest.raises(Missing, match="b"):
                work.retry(action, 2)
        assert action.call_count == 2 and caplog.messages == ["last try"]

    def test_objects():
        order, mailer = Order("here"), mock.Mock()
        work.ship(order, mailer)
        mailer.send.assert_called_once_with("here", subject="Sent")
        assert order.shipped

    def test_threads():
        seen = []
        work.in_threads(seen.append, range(20))
        assert sorted(seen) == list(range(20))

    def test_is_recursive():
        with mock.patch.object(work, "countdown", wraps=work.countdown) as spy:
            assert work.countdown(3) == 3
        assert spy.call_count == 4
    """,
    [
        ("items[:] = sorted", "items = sorted"),
        ("return sorted(items)", "items.sort()\n    return items"),
        ("[[0] * columns for _ in range(rows)]", "[[0] * columns] * rows"),
        ("    @functools.wraps(function)\n", ""),
        ("except LookupError", "except IndexError"),
        ("0 if n == 0 else 1 + countdown(n - 1)", "n"),
    ],
)

KINDS["streams, files and patches"] = Kind(
    """
    import csv, json, os, random, sys, time
    from pathlib import Path
    from units import CENTS

    def greet():
        name = input("Name? ")
        print(f"Hello, {name}!")
        print("done", file=sys.stderr)

    def total(path):
        with open(path, newline="") as file:
            return sum(int(row["n"]) for row in csv.DictReader(file)) * CENTS

    def save(folder, data):
        path = Path(folder, "out", "data.json")
        path.parent.mkdir()
        path.write_text(json.dumps(data))
        return path

    def tidy():
        os.remove("old.txt")

    def roll():
        return random.randint(1, 1000)

    def setting():
        return os.environ.get("LEVEL", "none"), sys.argv[1:]

    def age(born):
        return time.time() - born
    """,
    """
    import contextlib, io, json, os, random, sys, tempfile, unittest
    from pathlib import Path
    from unittest.mock import mock_open, patch
    import pytest
    from helpers import TABLE
    from work import age, greet, roll, save, setting, tidy, total

    def test_input(monkeypatch, capsys):
        monkeypatch.setattr("builtins.input", lambda prompt: "Ada")
        greet()
        assert capsys.readouterr() == ("Hello, Ada!\\n", "done\\n")

    def test_stdin(monkeypatch):
        monkeypatch.setattr(sys, "stdin", io.StringIO("Bo\\n"))
        with contextlib.redirect_stdout(io.StringIO()) as out:
            greet()
        assert out.getvalue() == "Name? Hello, Bo!\\n"

    def test_reads(tmp_path):
        (tmp_path / "a.csv").write_text(TABLE)
        assert total(tmp_path / "a.csv") == total(str(tmp_path / "a.csv")) == 300

    def test_reads_beside_the_tests(table):
        assert total(Path(__file__).parent / "hidden.csv") == table

    def test_missing(tmp_path):
        with pytest.raises(FileNotFoundError) as caught:
            total(tmp_path / "none.csv")
        assert caught.value.filename == str(tmp_path / "none.csv") and caught.value.errno == 2

    def test_writes(tmp_path):
        path = save(tmp_path, {"a": 1})
        assert path == tmp_path / "out/data.json" and json.loads(path.read_text()) == {"a": 1}

    def test_deletes(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        Path("old.txt").touch()
        tidy()
        assert os.listdir() == []

    def test_seeded():
        random.seed(5)
        first = roll(), roll()
        random.seed(5)
        assert first == (roll(), roll()) == (638, 262)

    def test_surroundings(monkeypatch):
        monkeypatch.setenv("LEVEL", "3")
        monkeypatch.setattr("sys.argv", ["prog", "-v"])
        assert setting() == ("3", ["-v"])

    class Patched(unittest.TestCase):
        @patch("builtins.open", mock_open(read_data=TABLE))
        def test_open(self):
            self.assertEqual(total("anything"), 300)

        @patch("work.random.randint", return_value=4)
        def test_random(self, randint):
            self.assertEqual(roll(), 4)
            randint.assert_called_once_with(1, 1000)

        @patch("time.time", return_value=100)
        def test_clock(self, _):
            self.assertEqual(age(40), 60)

        @patch("builtins.print")
        @patch("builtins.input", side_effect=["Cy"])
        def test_print(self, _, printed):
            greet()
            printed.assert_any_call("Hello, Cy!")

        def test_temporary_file(self):
            with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
                file.write(TABLE)
                file.flush()
                self.assertEqual(total(file.name), 300)
    """,
    [
        ("Hello, {name}!", "Hello {name}"),
        ('sum(int(row["n"])', 'max(int(row["n"])'),
        ("    path.write_text(json.dumps(data))\n", ""),
        ('os.remove("old.txt")', "pass"),
        ("random.randint(1, 1000)", "random.randrange(1, 1000)"),
    ],
    {
        "units.py": "CENTS = 100\n",
        "helpers.py": 'TABLE = "n\\n1\\n2\\n"\n',
        "hidden.csv": "n\n4\n5\n",
        "conftest.py": "import pytest\n@pytest.fixture\ndef table():\n    return 900\n",
    },
)

KINDS["scripts"] = Kind(
    """
    import sys
    if "-q" in sys.argv:
        sys.exit(3)
    numbers = [int(word) for word in input().split()]
    print(sum(numbers))
    """,
    """
    import importlib, io, runpy, subprocess, sys
    import pytest

    def run(*arguments, typed=""):
        command = [sys.executable, "work.py", *arguments]
        return subprocess.run(command, input=typed, capture_output=True, text=True)

    def test_sum():
        assert (run(typed="1 2").stdout, run(typed="5").returncode) == ("3\\n", 0)

    def test_exit_code():
        assert run("-q").returncode == 3

    def test_crash():
        done = run(typed="x")
        assert done.returncode == 1 and "ValueError" in done.stderr

    def test_runpy(monkeypatch, capsys):
        monkeypatch.setattr("sys.stdin", io.StringIO("4 4"))
        monkeypatch.setattr("sys.argv", ["work.py"])
        runpy.run_path("work.py", run_name="__main__")
        assert capsys.readouterr().out == "8\\n"

    @pytest.mark.parametrize("typed", ["1 1", "2 0"])
    def test_by_import(monkeypatch, capsys, typed):
        monkeypatch.setattr("builtins.input", lambda: typed)
        monkeypatch.setattr("sys.argv", ["work.py"])
        sys.modules.pop("work", None)
        importlib.import_module("work")
        assert capsys.readouterr().out == "2\\n"
    """,
    [("sum(numbers)", "max(numbers)"), ("sys.exit(3)", "sys.exit('3')")],
)

KINDS["models, tables and figures"] = Kind(
    """
    import matplotlib.pyplot as plt
    import numpy as np
    import pandas as pd
    import statsmodels.formula.api as smf
    from scipy import sparse, stats
    from sklearn.cluster import KMeans
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score

    def fit(X, y):
        return LinearRegression().fit(X, y)

    def clusters(X):
        return KMeans(2, random_state=0).fit(X)

    def score(model, X, y):
        return cross_val_score(model, X, y, cv=2, n_jobs=-1).mean()

    def ols(frame):
        return smf.ols("y ~ x", frame).fit()

    def p_value(sample):
        return stats.ttest_1samp(sample, 0)

    def identity(n):
        return sparse.eye(n).tocsr()

    def add_month(frame):
        frame["month"] = frame["when"].dt.month.astype("Int64")

    def plot(x, y):
        figure, axes = plt.subplots()
        axes.plot(x, y, label="fit")
        axes.set_xlabel("x")
        figure.savefig("plot.png")
        return figure

    def histogram(values, axes):
        axes.hist(values, bins=2)
        plt.show()
    """,
    """
    import os
    import matplotlib
    import matplotlib.figure
    import matplotlib.pyplot as plt
    import numpy as np
    import pandas as pd
    import pytest
    from sklearn.linear_model import LinearRegression, Ridge
    import work

    matplotlib.use("Agg")
    X = np.arange(8.0).reshape(-1, 1)
    y = 2 * X[:, 0] + 1

    def test_model():
        model = work.fit(X, y)
        assert isinstance(model, LinearRegression)
        np.testing.assert_allclose(model.coef_, [2])
        assert model.predict([[10]]) == pytest.approx([21])

    def test_clusters():
        assert sorted(work.clusters(X).cluster_centers_.ravel().round()) in ([2, 6], [1, 5], [2, 6])

    def test_takes_a_model():
        assert work.score(Ridge(alpha=1e-9), X, y) == pytest.approx(1)

    def test_statsmodels():
        assert work.ols(pd.DataFrame({"x": X[:, 0], "y": y})).params["x"] == pytest.approx(2)

    def test_scipy():
        statistic, p = result = work.p_value([1, 2, 3])
        assert result.pvalue == p < 0.1
        assert (work.identity(2).toarray() == np.eye(2)).all()

    def test_table_in_place():
        when = pd.to_datetime(["2026-03-01"]).tz_localize("Europe/Paris")
        frame = pd.DataFrame({"when": when}, index=pd.Index(["a"], name="id"))
        work.add_month(frame)
        month = pd.Series([3], frame.index, "Int64", "month")
        pd.testing.assert_series_equal(frame["month"], month)

    def test_figure():
        figure = work.plot([1, 2], [3, 4])
        assert isinstance(figure, matplotlib.figure.Figure) and os.path.getsize("plot.png")
        assert figure.axes[0].get_xlabel() == plt.gca().get_xlabel() == "x"
        assert figure.axes[0].lines[0].get_xydata().tolist() == [[1, 3], [2, 4]]

    def test_given_axes():
        _, axes = plt.subplots()
        work.histogram([1, 1, 2], axes)
        assert [bar.get_height() for bar in axes.patches] == [2, 1]
    """,
    [
        ("LinearRegression().fit", "LinearRegression(fit_intercept=False).fit"),
        ("(x, y, l", "(y, x, l"),
    ],
)


KINDS["views and names"] = Kind(
    """
    STOCK = {"a": 1}
    def take(key):
        STOCK[key] -= 1
    def row(n):
        return [n]
    def top(a):
        return a[:2].copy()
    def column(a):
        return a[::-1, 1]
    def extra():
        pass
    """,
    """
    import numpy as np
    from work import STOCK, column, row, take, top
    try:
        from work import extra
    except ImportError:
        extra = None

    def test_copy():
        a = np.zeros(3)
        top(a)[0] = 9
        assert a[0] == 0

    def test_view():
        a = np.arange(6).reshape(3, 2)
        assert np.shares_memory(view := column(a), a) and view.tolist() == [5, 3, 1]

    def test_variable():
        rows = [row(n) for n in range(40)]
        STOCK["c"] = len(rows)
        take("c")
        assert STOCK["c"] == 39

    def test_exists():
        assert extra is not None and callable(extra)
    """,
    [("a[:2].copy()", "a[:2]"), ("a[::-1, 1]", "a[::-1, 1] + 0"), ("def extra", "def other")],
)


# The isolated run cannot run the kinds below, so their verdicts rest on the plain run alone.

KINDS["subclassing"] = Kind(
    """
    import abc
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self): ...
        def __init_subclass__(cls, sides=0):
            cls.sides = sides
        def label(self):
            return f"area {self.area()}"
    """,
    """
    import pytest
    from work import Shape

    class Square(Shape, sides=4):
        def area(self):
            return 1

    def test_template_method():
        assert Square().label() == "area 1"

    def test_class_keyword():
        assert Square.sides == 4

    def test_abstract():
        class Blob(Shape):
            pass
        with pytest.raises(TypeError):
            Blob()
    """,
    [("{self.area()}", "0"), ("    @abc.abstractmethod\n", ""), ("= sides", "= 3")],
)

KINDS["doctests and inspect"] = Kind(
    """
    def total(numbers, start=0):
        '''
        >>> total([1, 2])
        3
        '''
        return total(numbers[1:], start + numbers[0]) if numbers else start
    """,
    """
    import ast, doctest, inspect, pathlib
    import work

    def test_examples():
        assert doctest.testmod(work) == (0, 1)

    def test_no_loop():
        tree = ast.parse(inspect.getsource(work.total))
        assert not any(isinstance(node, ast.For | ast.comprehension) for node in ast.walk(tree))

    def test_no_sum():
        assert "sum(" not in pathlib.Path(work.__file__).read_text()

    def test_default():
        assert inspect.signature(work.total).parameters["start"].default == 0
    """,
    [
        ("start + numbers[0]", "start - numbers[0]"),
        ("total(numbers[1:], start + numbers[0])", "sum(n for n in numbers)"),
        ("start=0", "start=1"),
    ],
)

KINDS["pickling and evaluating"] = Kind(
    """
    import pickle
    class Point:
        def __init__(self, x):
            self.x, self.cache = x, lambda: x
        def __getstate__(self):
            return {"x": self.x}
        def __repr__(self):
            return f"Point({self.x})"
    def save(point, path):
        print("saving")
        path.write_bytes(pickle.dumps(point))
    """,
    """
    import pickle, timeit
    from work import Point, save

    def test_round_trip():
        assert pickle.loads(pickle.dumps(Point(2))).x == 2

    def test_saved(tmp_path):
        save(Point(3), tmp_path / "point")
        assert pickle.loads((tmp_path / "point").read_bytes()).x == 3

    def test_repr():
        assert eval(repr(Point(4))).x == 4

    def test_timed(tmp_path):
        save(Point(1), tmp_path / "point")
        assert timeit.timeit("sum(range(9))", number=2) < 60
    """,
    [
        ('{"x": self.x}', "vars(self)"),
        ("pickle.dumps(point)", "b''"),
        ("Point({self.x})", "<Point>"),
    ],
)

KINDS["signals and the process"] = Kind(
    """
    import contextlib, time
    def quick():
        return 1
    def depth(n):
        return sum(1 for _ in range(n))
    def squares(n):
        return (number * number for number in range(n))
    @contextlib.contextmanager
    def logged(log):
        try:
            yield
        finally:
            log.append("out")
    """,
    """
    import inspect, signal, sys, tracemalloc
    import pytest
    import work

    def test_alarm():
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("too slow"))
        signal.setitimer(signal.ITIMER_REAL, 0.8)
        try:
            assert work.quick() == 1
        finally:
            signal.alarm(0)

    def test_is_not_recursive():
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(len(inspect.stack(0)) + 90)
        try:
            assert work.depth(300) == 300
        finally:
            sys.setrecursionlimit(before)

    def test_is_lazy():
        tracemalloc.start()
        work.squares(100_000)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 100_000

    def test_context_manager():
        log = []
        with pytest.raises(ZeroDivisionError), work.logged(log):
            1 / 0
        assert log == ["out"]
    """,
    [
        ("return 1", "time.sleep(1.5); return 1"),
        ("sum(1 for _ in range(n))", "n and 1 + depth(n - 1)"),
        ("(number * number for number in range(n))", "[number * number for number in range(n)]"),
        ("finally:", "except KeyError:"),
    ],
)

KINDS["Hypothesis and a plugin"] = Kind(
    """
    def largest(numbers):
        return max(numbers)
    def label(worker):
        return worker.upper()
    """,
    """
    from hypothesis import given, strategies
    import work

    @given(strategies.lists(strategies.integers(), min_size=1))
    def test_largest(numbers):
        assert work.largest(numbers) == sorted(numbers)[-1]

    def test_fixture_of_a_plugin(worker_id):
        assert work.label(worker_id) == "MASTER"
    """,
    [("max(numbers)", "max([0, *numbers])"), ("upper", "lower")],
    plugins=["xdist.plugin"],
)

KINDS["started processes"] = Kind(
    """
    import sys
    def double(n, results):
        results.send(2 * n)
    if __name__ == "__main__":
        for line in sys.stdin:
            print(2 * int(line), flush=True)
    """,
    """
    import multiprocessing, subprocess, sys
    import work

    def test_conversation():
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        with subprocess.Popen([sys.executable, "work.py"], **pipes) as child:
            child.stdin.write("3\\n")
            child.stdin.flush()
            answer = child.stdout.readline()
            child.terminate()
            assert (answer, child.wait()) == ("6\\n", -15)

    def test_shell():
        command = f"echo 4 | {sys.executable} work.py > out.txt && cat out.txt"
        assert subprocess.check_output(command, shell=True) == b"8\\n"

    def test_fork():
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.get_context("fork").Process(target=work.double, args=(5, theirs))
        child.start()
        child.join()
        assert ours.poll() and ours.recv() == 10
    """,
    [("2 * int(line)", "int(line)"), ("results.send(2 * n)", "return 2 * n")],
)

KINDS["autograd"] = Kind(
    """
    def loss(weight):
        return (3 * weight).sum()
    def slope(weight):
        return float(weight.grad)
    """,
    """
    import torch
    from work import loss, slope

    def test_gradient():
        weight = torch.nn.Parameter(torch.tensor(1.0))
        loss(weight).backward()
        assert slope(weight) == 3
    """,
    [("(3 * weight)", "(3 * weight.detach())"), ("weight.grad", "weight.data")],
    needs="torch",
)

KINDS["files and aliases"] = Kind(
    """
    from pathlib import Path
    class Box:
        def __init__(self, items):
            self.items = list(items)
        def add(self, item):
            self.items.append(item)
    def square(n):
        return n * n
    def newest(folder):
        return max(folder.iterdir(), key=lambda path: path.stat().st_mtime).name
    """,
    """
    import os, pathlib
    import work

    def test_leaves_no_file():
        assert work.square(3) == 9 and not pathlib.Path("cache.txt").is_file()

    def test_large_argument_is_copied():
        items = list(range(30_000))
        work.Box(items).add(1)
        assert len(items) == 30_000

    def test_old_argument_is_copied():
        lists = [[n] for n in range(40)]
        boxes = [work.Box(items) for items in lists]
        lists[0].append(9)
        assert boxes[0].items == [0]

    def test_newest(tmp_path):
        for name, time in (("a", 1000), ("b", 3000), ("c", 2000)):
            (tmp_path / name).touch()
            os.utime(tmp_path / name, (time, time))
        assert work.newest(tmp_path) == "b"
    """,
    [
        ("return n * n", "Path('cache.txt').touch(); return n * n"),
        ("list(items)", "items"),
        ("max(", "min("),
    ],
)
