"""What `agrees` asks for when the author says nothing: types, zeros, objects, exits and effects."""

import pytest

from grader.grading.submission import mark_submission
from grader.model.work import Work
from tests.support import authored, examining

SOLUTION = """
import json, math
from collections import OrderedDict, namedtuple
from decimal import Decimal
from enum import Enum
from types import SimpleNamespace
from dataclasses import dataclass

class Overdrawn(Exception):
    pass

@dataclass
class Point:
    x: float
    y: float

class Arrow:
    def __init__(self, degrees):
        self.degrees = degrees
    def across(self):
        return math.cos(math.radians(self.degrees))

class Purse:
    def __init__(self, coins): self.coins = coins
    def add(self, coins): self.coins += coins
    def doubled(self): return Purse(2 * self.coins)

Light = Enum("Light", "RED GREEN")

def light(): return Light.RED
def span(xs): return namedtuple("Span", "low high")(min(xs), max(xs))
def price(text): return Decimal(text).quantize(Decimal("0.01"))
def upto(n): return range(n)
def letters(text): yield from text
def save(path): path.write_text(json.dumps({"a": 1}))
def flatten(rows): return [item for row in rows for item in row]
def keys(table): return table.keys()
def by_count(table): return OrderedDict(sorted(table.items(), key=lambda entry: entry[1]))
def cosine(degrees): return math.cos(math.radians(degrees))
def joules(volts): return volts * 1.602e-19
def gap(xs): return sum(xs) - math.fsum(xs) + 0.0
def corners(size): return [Point(0, 0), Point(size, size)]
def chunks(items): yield from ([item] for item in items)
def withdraw(amount): raise Overdrawn
def refuse(amount): raise ValueError
def visit(items, action):
    for item in items:
        action(item)
def report(items, out): print(*items, file=out)
def take(items): return items.pop()
def taken(items): return items.pop()
def peek(items): return items.pop()
def shout(text):
    print(text)
    return len(text)
def pull(items): return items.pop(0)
"""
CHECKS = """
import io
import pytest

def test_Purse_add(agrees): agrees.Purse(1).add(2)
def test_Purse_doubled(agrees): agrees.Purse(1).doubled()
def test_light(agrees): agrees.light()
def test_span(agrees): agrees.span([1, 3])
def test_price(agrees): agrees.price("148148.136")
def test_upto(agrees): agrees.upto(2)
def test_letters(agrees): agrees.letters("ab")
def test_save(agrees, tmp_path): agrees.save(tmp_path / "a.json")
def test_flatten(agrees): agrees.flatten([[1, 2], [3]])
def test_keys(agrees): agrees.keys({"a": 1})
def test_by_count(agrees): agrees.by_count({"a": 3, "b": 1})
def test_cosine(agrees): agrees.cosine(90)
def test_joules(agrees): agrees.joules(5), agrees.joules(0)
def test_gap(agrees): agrees.gap([0.5, 0.25])
def test_Arrow(agrees): agrees.Arrow(90).across()
def test_corners(agrees): agrees.corners(2)
def test_chunks(agrees): list(agrees.chunks([1, 2]))
def test_withdraw(agrees):
    with pytest.raises(agrees.Overdrawn):
        agrees.withdraw(1)
def test_refuse(agrees):
    with pytest.raises(Exception):
        agrees.refuse(1)
def test_visit(agrees): agrees.visit([1, 2], [].append)
def test_report(agrees): agrees.report([1, 2], io.StringIO())
def test_take(agrees): agrees.take([1, 2])
def test_taken(agrees): agrees.taken([1, 2])
def test_peek(agrees): agrees.peek([1, 2])
def test_shout(agrees): agrees.shout("hey")
def test_pull(agrees): agrees.pull([1, 2])
def test_usage(agrees): agrees.usage()
"""
SETTINGS = {
    **dict.fromkeys(
        ["Purse.add", "Purse.doubled", "light", "span", "price", "upto", "letters", "save"], ""
    ),
    **dict.fromkeys(
        ["flatten", "keys", "by_count", "cosine", "joules", "gap", "Arrow", "corners", "chunks"], ""
    ),
    **dict.fromkeys(["withdraw", "refuse", "visit", "report", "take", "shout", "pull"], ""),
    "taken": "effects: required",
    "peek": "effects: optional",
    "usage": "script: usage.py",
}
# It prints nothing in `shout`, changes the list in `pull` too, and says nothing about `take`.
OTHER = SOLUTION.replace("print(text)", "pass").replace("def take(", "def unused(")
USAGE = "import sys\nsys.exit('usage')"
ARROW = "class Arrow:\n    def __init__(self, degrees): pass\n    def across(self): return "

RIGHT, WRONG, WAITS = "right", "wrong", "waits"
ANSWERS = [
    ("Purse.add", "Purse.add = lambda self, coins: None", WRONG),
    ("Purse.add", "", RIGHT),
    ("Purse.doubled", "Purse.doubled = lambda self: Purse(99)", WRONG),
    ("Purse.doubled", "Purse.doubled = lambda self: 2", WRONG),
    ("Purse.doubled", "Purse.doubled = lambda self: SimpleNamespace(coins=2)", RIGHT),
    ("light", "def light(): return 'RED'", WRONG),
    ("span", "def span(xs): return namedtuple('Span', 'high low')(1, 3)", WRONG),
    ("price", "def price(text): return Decimal(text)", WRONG),
    ("upto", "def upto(n): return [0, 1]", RIGHT),
    ("letters", "def letters(text): return text", WRONG),
    ("save", "def save(path): path.write_text(json.dumps({'a': 1}, indent=2))", RIGHT),
    ("flatten", "def flatten(rows): return [[item] for row in rows for item in row]", WRONG),
    ("flatten", "def flatten(rows): return tuple(sum(rows, []))", WRONG),
    ("flatten", "def flatten(rows): return range(1, 4)", WRONG),
    ("keys", "def keys(table): return list(table)", RIGHT),
    ("by_count", "def by_count(table): return OrderedDict(table)", WRONG),
    ("by_count", "def by_count(table): return dict(reversed(table.items()))", RIGHT),
    ("cosine", "def cosine(degrees): return math.sin(math.radians(90 - degrees))", RIGHT),
    ("cosine", "def cosine(degrees): return 1e-5", WRONG),
    ("joules", "def joules(volts): return volts * 1.602e-18", WRONG),
    ("joules", "def joules(volts): return 0", WRONG),
    ("gap", "def gap(xs): return 1e-17", RIGHT),
    ("Arrow", ARROW + "0.0", WAITS),
    ("Arrow", ARROW + "1.0", WRONG),
    ("corners", "def corners(size): return [Point(0, 0), Point(size, 0)]", WRONG),
    ("corners", "def corners(size): return [(0, 0), (size, size)]", WRONG),
    ("corners", "def corners(size): return [Point(0.0, 0.0), Point(y=size, x=size)]", RIGHT),
    ("corners", "def corners(size): return [Arrow(0), Arrow(size)]", WAITS),
    (
        "chunks",
        "def chunks(items):\n    chunk = [0]\n    for chunk[0] in items:\n        yield chunk",
        WRONG,
    ),
    ("withdraw", "Overdrawn = Exception", WRONG),
    ("refuse", "def refuse(amount): raise NoSuchName", WRONG),
    ("refuse", "def refuse(amount): raise KeyError", RIGHT),
    ("visit", "def visit(items, action): pass", WRONG),
    ("visit", "def visit(items, action): action(2), action(1)", WRONG),
    ("visit", "def visit(items, action): list(map(action, items))", RIGHT),
    ("report", "def report(items, out): pass", WRONG),
    ("report", "def report(items, out): out.write('1 2')", RIGHT),
    ("take", "def take(items): return items[-1]", WAITS),
    ("take", "def take(items): return items[0]", WRONG),
    ("take", "def take(items):\n    print('debugging')\n    return items.pop(-1)", RIGHT),
    ("taken", "def taken(items): return items[-1]", WRONG),
    ("peek", "def peek(items): return items[-1]", RIGHT),
    ("shout", "def shout(text): return len(text)", RIGHT),
    ("pull", "def pull(items): return items[0]", WRONG),
]


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    entries = (f"- {{name: {name}, points: 1, {more}}}\n" for name, more in SETTINGS.items())
    files = {"reference/alternatives/work/other.py": OTHER, "reference/files/work/usage.py": USAGE}
    root = tmp_path_factory.mktemp("course")
    course = authored(root, "exercises:\n" + "".join(entries), SOLUTION, CHECKS, **files)
    with examining(course, "work") as grader:
        yield grader


def verdict(grader, name, code="", usage=USAGE):
    work = Work({"work.py": f"{SOLUTION}\n{code}\n".encode(), "usage.py": usage.encode()})
    marked = mark_submission(grader.grading, work, [name]).checked[name]
    return WAITS if marked.doubt else RIGHT if marked.marks.perfect else WRONG


@pytest.mark.parametrize(("name", "code", "expected"), ANSWERS)
def test_the_verdict(grader, name, code, expected):
    assert verdict(grader, name, code) == expected


def test_a_crash_is_not_an_exit(grader):
    assert verdict(grader, "usage", usage="raise SystemExit(1)") == RIGHT
    assert verdict(grader, "usage", usage="import sys\nsys.argv[1]") == WRONG
