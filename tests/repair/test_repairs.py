"""Repairs of beginners' programs, fresh examples, and what must never reach a page."""

import msgspec
import pytest

from grader.authoring.scaffold import start_course
from grader.files import write_files
from tests.support import examining, exercise, line_at

SOLUTION = """\
def search(x, seq):
    for i in range(len(seq)):
        if x <= seq[i]:
            return i
    return len(seq)


def smallest(values):
    confidential = values[0]
    for value in values:
        if value < confidential:
            confidential = value
    return confidential


def checksum(values):
    total = sum(values)
    return (total * 7919 + 104729) % 1000


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()
"""
SCRIPT = "total = 0\nfor word in input().split():\n    total += int(word)\nprint(total)\n"
PUBLIC = """\
import pytest

SEARCHES = [(5, [1, 5, 9]), (7, [1, 5, 9]), (12, [1, 5]), (0, [1, 5]), (3, [])]

@pytest.mark.parametrize("x, seq", SEARCHES)
def test_search(agrees, x, seq):
    agrees.search(x, seq)

@pytest.mark.parametrize("values", [[3, 1, 2], [4], [5, 8]])
def test_smallest(agrees, values):
    agrees.smallest(values)

@pytest.mark.parametrize("values", [[3, 1, 2], [4]])
def test_checksum(agrees, values):
    agrees.checksum(values)

def test_stack(agrees):
    stack = agrees.Stack()
    for item in (1, 2, 3):
        stack.push(item)
    stack.pop()
    stack.pop()

@pytest.mark.parametrize("typed", ["1 2 3", "4 9"])
def test_adder(agrees, typed):
    agrees.adder(stdin=typed)
"""
HIDDEN = """
@pytest.mark.hint("Think of negative numbers.")
def test_smallest_large(agrees, rng):
    agrees.smallest(rng.integers(10**6, 10**9, 30).tolist())

def test_checksum_literal(agrees, rng):
    agrees.checksum([31337, *rng.integers(0, 9, 5).tolist()])
"""
CONFIG = """\
format: 2
title: Basics
exercises:
  - {name: search, points: 10}
  - {name: smallest, points: 10}
  - {name: checksum, points: 10}
  - {name: Stack, points: 10}
  - {name: adder, points: 10, script: adder.py}
"""


@pytest.fixture(scope="module")
def basics(tmp_path_factory):
    course = start_course(tmp_path_factory.mktemp("basics") / "course")
    files = {
        "exercises/basics/assignment.yaml": CONFIG,
        "exercises/basics/statement.md": "Write them.\n",
        "exercises/basics/test_basics.py": PUBLIC,
        "reference/checks/test_basics.py": PUBLIC + HIDDEN,
        "reference/basics.py": SOLUTION,
        "reference/files/basics/adder.py": SCRIPT,
    }
    write_files(course.root, {name: text.encode() for name, text in files.items()})
    with examining(course, "basics") as grader:
        yield grader


def graded(basics, code="", script=SCRIPT):
    return basics.files(
        {"basics.py": SOLUTION.replace("confidential", "least") + code, "adder.py": script}
    )


def lines(result, name):
    findings = exercise(result, name).findings
    return [
        (finding.kind, finding.place and line_at(result, finding.place)) for finding in findings
    ]


def everything_shown(basics, result):
    return basics.page(result) + msgspec.json.encode(result).decode()


def test_the_path_without_a_return_and_its_repair(basics):
    result = graded(
        basics,
        "def search(x, seq):\n"
        "    for at, item in enumerate(seq):\n"
        "        if x <= item:\n"
        "            return at\n"
        "        elif at == len(seq) - 1:\n"
        "            return len(seq)\n",
    )
    error, located = exercise(result, "search").findings
    assert (error.id, located.kind) == ("no-return", "located")
    assert "`x = 3, seq = []`" in error.message


def test_a_missing_guard_and_a_wrong_comparison(basics):
    result = graded(
        basics,
        "def search(x, seq):\n"
        "    if x > seq[-1]:\n"
        "        return len(seq)\n"
        "    at = 0\n"
        "    while seq[at] <= x:\n"
        "        at += 1\n"
        "    return at\n",
    )
    located = {line for kind, line in lines(result, "search") if kind == "located"}
    assert located == {"if x > seq[-1]:", "while seq[at] <= x:"}


def test_a_function_that_needs_half_rewritten_is_not_located(basics):
    code = (
        "def search(x, seq):\n"
        "    for i in range(1, len(seq)):\n"
        "        if x > seq[i]:\n"
        "            return -1\n"
        "    return None\n"
    )
    assert "located" not in dict(lines(graded(basics, code), "search"))


def test_the_costlier_error_comes_first(basics):
    result = graded(basics, "def search(x, seq):\n    share = x / len(seq)\n")
    ids = [finding.id for finding in exercise(result, "search").findings]
    assert ids[:2] == ["no-return", "exception"]


def test_a_method_is_repaired(basics):
    code = SOLUTION[SOLUTION.index("class Stack") :].replace("items.pop()", "items.pop(0)")
    assert lines(graded(basics, code), "Stack") == [("located", "return self.items.pop(0)")]


def test_a_script_is_repaired(basics):
    result = graded(basics, script=SCRIPT.replace("+=", "="))
    assert lines(result, "adder") == [("located", "total = int(word)")]


def test_a_fault_that_only_hidden_checks_show_gets_a_fresh_small_example(basics):
    result = graded(
        basics,
        "def smallest(values):\n"
        "    best = 9999\n"
        "    for value in values:\n"
        "        if value < best:\n"
        "            best = value\n"
        "    return best\n",
    )
    smallest = exercise(result, "smallest")
    assert (smallest.example.actual, smallest.example.inputs["values"]) == (
        "9999",
        f"[{smallest.example.expected}]",
    )
    assert ("located", "best = 9999") in lines(result, "smallest")
    shown = everything_shown(basics, result)
    [secret] = basics.grading.suite.cases("smallest")[-1].plan
    assert not any(str(number) in shown for number in secret.values()[0])
    assert "negative numbers" not in basics.page(result)


def test_an_exception_on_hidden_input_gets_its_type_and_line(basics):
    result = graded(
        basics,
        (
            "def smallest(values):\n"
            "    [0] * 9 == [[0] * 9][len(values) // 10]\n"
            "    return min(values)\n"
        ),
    )
    diagnosis = exercise(result, "smallest").diagnosis
    assert "IndexError" in diagnosis.message
    assert line_at(result, diagnosis.place).startswith("[0] * 9")


def test_a_literal_hidden_input_stays_hidden(basics):
    code = (
        "def checksum(values):\n"
        "    print(values)\n"
        "    assert len(values) < 4, values\n"
        "    return (sum(values) * 7919 + 104729) % 1000\n"
    )
    result = graded(basics, code)
    assert exercise(result, "checksum").example is None
    assert "31337" not in everything_shown(basics, result)


def test_borrowed_code_reaches_no_page_even_if_the_function_tells_all_that_it_sees(basics):
    code = (
        "import sys\n"
        "def tell():\n"
        "    print(sys._getframe(1).f_code.co_consts)\n"
        "def checksum(values):\n"
        "    total = tell() or sum(values)\n"
        "    return total % 1000\n"
    )
    others = SOLUTION.replace("confidential", "least").replace("* 7919 + 104729", "")
    result = basics.files({"basics.py": others + code, "adder.py": SCRIPT})
    assert ("located", "return total % 1000") in lines(result, "checksum")
    assert "1000" in exercise(result, "checksum").example.printed
    shown = everything_shown(basics, result)
    assert not any(word in shown for word in ("7919", "104729", "confidential"))


LOOP = "def search(x, seq):\n    at = 0\n"
LARGEST_FIRST = "def smallest(values):\n    ordered = sorted(values, reverse=True)\n"


def located(basics, code, name):
    result = graded(basics, code)
    findings = (finding for finding in exercise(result, name).findings if finding.kind == "located")
    return {line_at(result, finding.place): finding.message for finding in findings}


def test_a_counter_that_is_never_stepped_is_not_blamed_on_the_condition(basics):
    code = LOOP + "    while at < len(seq) and seq[at] < x:\n        last = x\n    return at\n"
    assert not any(line.startswith("while") for line in located(basics, code, "search"))


def test_no_line_is_blamed_for_what_an_uncalled_method_was_meant_to_do(basics):
    code = LARGEST_FIRST + "    ordered.reverse\n    return ordered[0]\n"
    assert list(located(basics, code, "smallest")) == ["ordered.reverse"]


def test_an_uncalled_method_whose_value_is_used_is_one_fault(basics):
    code = LARGEST_FIRST + "    rising = ordered.reverse\n    first = rising[0]\n    return first\n"
    assert list(located(basics, code, "smallest")) == ["rising = ordered.reverse"]


def test_a_method_whose_result_is_unused_is_not_said_to_return_none(basics):
    code = "def search(x, seq):\n    seq.reverse()\n" + SOLUTION.split("\n", 1)[1].split("\n\n")[0]
    assert "`None`" not in located(basics, code + "\n", "search")["seq.reverse()"]


SCAN = "    for at, item in enumerate(seq):\n        if x <= item:\n            return at\n"


def test_a_test_for_empty_input_is_mended_rather_than_doubled(basics):
    code = (
        "def search(x, seq):\n    if seq == ():\n        return ()\n"
        + "    if x > seq[-1]:\n        return len(seq)\n"
        + SCAN
    )
    assert list(located(basics, code, "search")) == ["if seq == ():"]


def test_a_test_that_misses_empty_input_is_blamed_rather_than_the_last_line(basics):
    code = "def search(x, seq):\n    if seq == () or []:\n        return 0\n" + SCAN
    code += "        if at == len(seq) - 1:\n            return at + 1\n"
    assert list(located(basics, code, "search")) == ["if seq == () or []:"]


BLAMED = {
    "a guard that comes too late": (
        "def search(x, seq):\n    last = seq[-1]\n    if seq == []:\n        return 0\n"
        "    if x > last:\n        return len(seq)\n" + SCAN,
        {"last = seq[-1]": "before `last = seq[-1]`"},
    ),
    "a return that is indented": (
        "def search(x, seq):\n    if not seq:\n        at = 0\n    else:\n"
        "        at = sum(item < x for item in seq)\n        return at\n",
        {"return at": "indentation"},
    ),
    "a spare step": (
        "def search(x, seq):\n    at = sum(item < x for item in seq)\n    at -= 1\n    return at\n",
        {"at -= 1": "taken out"},
    ),
    "a loop that runs past the end": (
        "def search(x, seq):\n    found = len(seq) * (not seq or x > seq[-1])\n"
        "    if seq and seq[0] <= x <= seq[-1]:\n        for at in range(len(seq)):\n"
        "            if seq[at + 1] >= x > seq[at]:\n                found = at + 1\n"
        "    return found\n",
        {"for at in range(len(seq)):": "too large by one"},
    ),
    "another method": (
        "def search(x, seq):\n    found = 0\n    size = len(seq)\n    for at in range(size):\n"
        "        if seq[at] > x:\n            found = at\n    return found\n",
        {},
    ),
    "pairs that were flattened": (
        "def smallest(values):\n    pairs = ()\n    for pair in zip(values, values):\n"
        "        pairs = pairs + pair\n    return min(each[0] for each in pairs)\n",
        {"pairs = pairs + pair": "one item should be added"},
    ),
}


@pytest.mark.parametrize(("code", "expected"), BLAMED.values(), ids=BLAMED)
def test_the_fault_is_blamed_and_not_what_could_make_up_for_it(basics, code, expected):
    said = located(basics, code, code.removeprefix("def ").partition("(")[0])
    assert said.keys() == expected.keys()
    assert all(words in said[line] for line, words in expected.items())


def test_the_expression_is_marked_and_its_value_stands_beside_the_right_one(basics):
    result = graded(basics, "def search(x, seq):\n" + SCAN + "    return len(seq) - 1\n")
    search = exercise(result, "search")
    [finding] = [finding for finding in search.findings if finding.kind == "located"]
    assert finding.place.span.text(result.sources["basics.py"]) == "len(seq) - 1"
    own, right = search.example.actual, search.example.expected
    assert f"example, `len(seq) - 1` is `{own}`. A right solution has `{right}`" in finding.message
