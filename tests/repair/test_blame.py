"""Which line a repair blames, where an edit elsewhere could make up for the fault."""

import ast

import pytest

from grader.repair.student_side import structure
from grader.repair.student_side.rewrites import Scope, rewrites
from grader.repair.student_side.rows import rows_of, source, variables
from grader.repair.student_side.search import Search
from grader.repair.student_side.trials import CheckTrials

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

COUNTING = """\
def is_unique(x, seq):
    count = 0
    for item in seq:
        if item == x:
            count += 1
"""


def rows_in(code):
    return rows_of(ast.parse(code).body[0])


def first_repair(code, solution, examples):
    def function(text):
        namespace = {"__steps__": iter(range(1000))}
        exec(text, namespace)
        return namespace["is_unique"]

    def score(text, example):
        try:
            return float(function(text)(*example) is function(solution)(*example))
        except Exception:
            return 0.0

    trials = CheckTrials(
        "is_unique", lambda asked: [score(asked.edit[1], example) for example in examples]
    )
    rows = rows_in(code)
    parameters, others = variables(rows)
    scope = Scope((*parameters, *others), (), (), False)
    return next(Search(rows, scope, [solution], trials).repairs(100_000))[1]


@pytest.mark.parametrize(
    "ending",
    [
        "    if count >= 2:\n        return False\n    else:\n        return True\n",
        "    if count > 1:\n        return False\n    return True\n",
        "    if count <= 1:\n        return True\n    return False\n",
        "    if count > 1:\n        return False\n    elif count <= 1:\n        return True\n",
    ],
)
def test_a_wrong_yes_or_no_is_blamed_on_the_condition_that_chose_it(ending):
    code, examples = COUNTING + ending, [(1, [1, 2]), (1, [1, 1]), (1, [2]), (1, [])]
    [change] = first_repair(code, COUNTING + "    return count == 1\n", examples)
    assert "if count" in code.split("\n")[change.line - 1]


def test_a_condition_is_not_left_with_nothing_to_govern():
    rows = rows_in("def f(seq):\n    for x in seq:\n        if x:\n            return x\n")
    edits = (*structure.indentations(rows, of_blocks=True), *structure.moves(rows))
    assert not any("if x:\n   pass" in source(edited) for edited in edits)


def test_a_bare_test_is_given_another_variable_only_if_its_own_is_undefined():
    scope = Scope(("seq", "k"), (), ("sek",), False)
    assert "while k:" not in [rewrite.text for rewrite in rewrites("while seq:", scope, 0)]
    assert "while seq:" in [rewrite.text for rewrite in rewrites("while sek:", scope, 0)]


def test_a_misspelt_total_is_mended_on_its_own_line():
    code = COUNTING.replace("count += 1", "cuont += 1") + "    return count == 1\n"
    solution = "def is_unique(x, seq):\n    return seq.count(x) == 1\n"
    [change] = first_repair(code, solution, [(1, [1, 2]), (1, [1, 1]), (1, [2])])
    assert (change.line, change.kind) == (5, "variable")


def test_no_loop_is_sent_past_the_end_of_a_sequence():
    scope = Scope(("seq", "i"), (), (), False)
    versions = (rewrites("for i in range(len(seq)):", scope, tier) for tier in range(3))
    assert not any("(len(seq)) + 1" in rewrite.text for offered in versions for rewrite in offered)


@pytest.mark.parametrize(("first_alone", "is_repaired"), [(1.0, True), (0.95, False)])
def test_two_edits_are_no_repair_if_each_alone_spoils_a_right_answer(first_alone, is_repaired):
    def scores(asked):
        edits = ("item != x" in asked.edit[1]) + ("count -= 1" in asked.edit[1])
        return [[1.0, 0.1, 0.1], [first_alone, 0.9, 0.9], [1.0, 1.0, 1.0]][edits]

    rows = rows_in(COUNTING + "    return count == 1\n")
    scope = Scope(("x", "seq", "count", "item"), (), (), False)
    search = Search(rows, scope, [], CheckTrials("is_unique", scores))
    assert any(search.repairs(100_000)) == is_repaired


def test_a_condition_is_not_dropped_at_the_cost_of_its_other_branches():
    code = "def f(x):\n    if x > 1:\n        return 1\n    elif x:\n        return 2\n"
    texts = {row.text for edited in structure.removals(rows_in(code)) for row in edited}
    assert "elif True:" in texts and "if True:" not in texts


def test_a_misspelt_yes_is_mended_as_such_and_not_replaced():
    code = COUNTING + "    if count == 1:\n        return true\n    return False\n"
    [change] = first_repair(code, COUNTING + "    return count == 1\n", [(1, [1]), (1, [2])])
    assert (change.line, change.kind) == (7, "constant")
