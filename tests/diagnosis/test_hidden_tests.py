"""A fault that only hidden tests show gets a place, and the marker sees all the rest."""

import pytest
from msgspec.structs import replace

from grader.diagnosis import hidden_search, suite_repairs
from grader.diagnosis.explain import explain_losses
from grader.diagnosis.repaired_code import diff_of, with_edit
from grader.grading.results import result_of
from grader.grading.submission import mark_submission
from grader.model.config import AssignmentConfig, Exercise
from grader.protocol.messages import LineChange, Outline
from grader.repair.search import FoundRepair, find_repair
from grader.reports.explanation import plain_text
from grader.sandbox.session import Code
from tests.support import examining, exercise, imported, line_at

SOLUTION = """\
from counting import size_of


def position(x, items):
    for at, item in enumerate(items):
        if x <= item:
            return at
    return len(items)


def inserted(x, items):
    at = position(x, items)
    return [*items[:at], x, *items[at:]]


def evens(items):
    return [item for item in items if item % 2 == 0]


def first_size(groups):
    return size_of(groups[0])


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def peek(self):
        return self.items[-1]
"""
GIVEN = {"counting.py": "def size_of(group):\n    return len(group)\n"}
TESTS = """
import pytest
from work import Stack, evens, first_size, inserted, position

def test_middle():
    assert position(5, [1, 5, 9]) == 1 and position(4, [1, 5, 9]) == 1

@pytest.mark.parametrize("x, items, at", [(3, [], 0), (7, [7], 0), (8, [7], 1)])
def test_ends(x, items, at):
    assert position(x, items) == at

def test_inserted():
    assert inserted(2, [1, 3, 4]) == [1, 2, 3, 4] and inserted(9, [1]) == [1, 9]

def test_evens_in_any_order():
    assert sorted(evens([4, 1, 2])) == [2, 4]

def test_no_evens():
    assert evens([1, 3]) == []

def test_negative_evens():
    assert sorted(evens([-2, 3, 6])) == [-2, 6]

def test_first_size():
    assert first_size([[1, 2], [3]]) == 2

class TestStack:
    def test_one(self):
        stack = Stack()
        stack.push(1)
        assert stack.peek() == 1

    def test_last(self):
        stack = Stack()
        for item in (4, 5, 6):
            stack.push(item)
        assert stack.peek() == 6 and stack.items == [4, 5, 6]
"""


def spoilt(*edits):
    source = SOLUTION
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    course = imported(tmp_path_factory.mktemp("hidden"), SOLUTION, TESTS, GIVEN)
    with examining(course, "work") as grader:
        yield grader


def with_evidence(grader, source):
    marked = mark_submission(grader.grading, grader.work({"work.py": source}))
    result = result_of(grader.grading, "s001", marked)
    explained = explain_losses(grader.diagnostics, marked, result, for_marker=True)
    assert explained.notices == []
    return result, explained.evidence


def located(result):
    """The lines that each test's findings point at."""
    return {
        test.name: [line_at(result, found.place) for found in test.findings if found.place]
        for test in result.exercises
        if test.status != "passed"
    }


@pytest.fixture(scope="module")
def three_faults(suite):
    source = spoilt(
        ("def position(x, items):\n", 'def position(x, items):\n    """Where x\n    goes."""\n'),
        ("x <= item", "x < item"),
        ("items[at:]", "items[at + 1 :]"),
        ("self.items[-1]", "self.items[0]"),
    )
    return with_evidence(suite, source)


def test_each_fault_is_located_in_its_own_function_or_method(three_faults):
    result, _ = three_faults
    assert located(result) == {
        "test_middle": ["if x < item:"],
        "test_ends": ["if x < item:"],
        "test_inserted": ["return [*items[:at], x, *items[at + 1 :]]"],
        "test_last": ["return self.items[0]"],
    }
    assert not any(test.example or test.failed_tests for test in result.exercises)


@pytest.fixture
def searches(monkeypatch):
    """The task of each search that is made."""
    tasks = []

    def noting(task, *others):
        tasks.append(task)
        return find_repair(task, *others)

    monkeypatch.setattr(hidden_search, "find_repair", noting)
    return tasks


def test_a_function_that_is_as_in_the_solution_is_not_searched(suite, searches):
    result, _ = with_evidence(suite, spoilt(("append(item)", "insert(0, item)")))
    assert [task.definitions for task in searches] == [["Stack.push"]]
    assert located(result).keys() == {"test_last"}


def test_a_search_that_has_used_its_time_ends_without_a_finding(suite, searches, monkeypatch):
    monkeypatch.setattr(suite_repairs, "_SECONDS", 1e-6)
    result, _ = with_evidence(suite, spoilt(("self.items[-1]", "self.items[0]")))
    assert searches and located(result) == {"test_last": []}


def test_a_fault_is_put_into_words_once(three_faults):
    result, _ = three_faults
    assert "two sides are equal" in exercise(result, "test_middle").diagnosis.message
    assert "same reason as `test_middle`" in exercise(result, "test_ends").diagnosis.message


def test_the_marker_gets_the_test_its_values_and_the_repair(three_faults):
    _, evidence = three_faults
    [test] = evidence["test_ends"].tests
    assert test.source.startswith("@pytest.mark.parametrize") and test.source.endswith("== at")
    assert test.traceback.endswith("    assert position(x, items) == at\nAssertionError")
    assert (test.steps, test.expected, test.actual) == ("position(7, [7])", "0", "1")
    changed = [line for line in evidence["test_ends"].repair.split("\n") if line[0] != " "]
    assert changed == ["-        if x < item:", "+        if x <= item:"]
    assert evidence["test_last"].tests[0].source.startswith("def test_last(self):\n    stack")


def test_an_answer_that_the_tests_accept_is_not_blamed_for_differing(suite):
    own_order = "    found = [item for item in items if item % 2 == 0 and item > 0]\n"
    source = spoilt(
        (
            "    return [item for item in items if item % 2 == 0]\n",
            f"{own_order}    return found[::-1]\n",
        )
    )
    assert located(suite.whole(source)) == {"test_negative_evens": [own_order.strip()]}


def test_the_traceback_goes_into_a_given_file_and_the_student_is_not_sent_there(suite):
    result, evidence = with_evidence(suite, spoilt(("groups[0]", "groups[0][0]")))
    assert located(result) == {"test_first_size": ["return size_of(groups[0][0])"]}
    assert evidence["test_first_size"].tests[0].traceback.split("\n")[2:] == [
        "work.py, line 21",
        "    return size_of(groups[0][0])",
        "counting.py, line 2",
        "    return len(group)",
        "TypeError: object of type 'int' has no len()",
    ]


def test_an_exception_in_a_test_is_not_said_to_be_raised_by_the_code(suite):
    result = suite.whole(spoilt(("    return [item for", "    [item for")))
    finding = exercise(result, "test_negative_evens").diagnosis
    assert finding.message.startswith("A hidden check ends in an exception")


def test_a_function_that_is_not_written_is_called_so(suite):
    result = suite.whole(spoilt(("return size_of(groups[0])", "pass")))
    [finding] = exercise(result, "test_first_size").findings
    assert finding.id == "not-implemented" and "`first_size`" in finding.message


def test_the_setting_shows_failed_hidden_tests(suite, monkeypatch):
    config = replace(suite.assignment.config, show_hidden_tests=True)
    monkeypatch.setitem(vars(suite.assignment), "config", config)
    result = suite.whole(spoilt(("self.items[-1]", "self.items[0]")))
    for text in (suite.page(result), plain_text(exercise(result, "test_last"), result)):
        assert "for item in (4, 5, 6):" in text and "stack.push(6)" in text
        assert "def test_one" not in text and "self.items[-1]" not in text


def test_the_setting_cannot_undo_show_expected():
    with pytest.raises(ValueError, match="needs `show_expected`"):
        AssignmentConfig(2, "T", (Exercise("f", 1),), show_expected=False, show_hidden_tests=True)


def test_a_forged_repair_tells_only_a_few_lines_of_its_own_function(suite, monkeypatch):
    def forged(task, effort, suspect_lines):
        [name] = task.definitions
        _, first, last = task.code.outline.spans[name]
        edit = name, task.solutions.sources(name)[0]
        assert task.proof(edit)
        lines = [last + 1, *range(first, last + 1)][:3]
        changes = [LineChange(line, "sign", 31337) for line in lines]
        return FoundRepair("work.py", changes, edit, passes=True, is_located=True)

    monkeypatch.setattr(hidden_search, "find_repair", forged)
    monkeypatch.setattr(hidden_search, "MAX_LINES_TOLD", 3)
    result = suite.whole(spoilt(("item % 2", "item % 3"), ("self.items[-1]", "self.items[0]")))
    told = {line for lines in located(result).values() for line in lines}
    assert told == {"def evens(items):", "return [item for item in items if item % 3 == 0]"}
    assert "31337" not in suite.page(result)


METHOD = '''\
class Box:
\t@property
\tdef size(self):
\t\t"""Its size,
in items."""
\t\treturn 0  # to do

x = 1
'''


def method_code():
    return Code("work", {"work": METHOD}, outline=Outline({"Box.size": ("work.py", 3, 6)}))


def test_a_repair_keeps_a_methods_margin_and_decorators():
    edit = "Box.size", "@property\ndef size(self):\n pass\n return __numpy__.e"
    names = {}
    exec(with_edit(method_code(), edit).sources["work"], names)
    assert (round(names["Box"]().size, 1), names["x"]) == (2.7, 1)
    assert diff_of(method_code(), edit) == " def size(self):\n-    return 0\n+    return np.e"


def test_a_scripts_repair_is_shown_as_a_diff_too():
    code = Code("work", {"work": "n = input()  # text\nprint(n * 2)\n"})
    edit = "work.py", "if True:\n n = int(input())\n print(n * 2)"
    assert diff_of(code, edit) == "-n = input()\n+n = int(input())\n print(n * 2)"


@pytest.mark.parametrize("text", ["def (", "x = 1", "\0", "def f(): return " + "-" * 9_000 + "1"])
def test_a_repair_that_is_no_function_is_passed_over(text):
    edit = "Box.size", text
    assert (with_edit(method_code(), edit), diff_of(method_code(), edit)) == (None, "")
