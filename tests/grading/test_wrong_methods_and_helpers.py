"""A wrong method, or a wrong function of the student's own, costs once and does nobody's work."""

import pytest

from grader.authoring.synthetic import splice
from tests.support import COURSE, authored, examining, exercise, lost

SETTINGS = """
exercises:
  - {name: Stack.push, points: 1}
  - {name: Stack.pop, points: 1}
  - {name: Stack.size, points: 1}
  - {name: Stack.is_empty, points: 1}
  - {name: first_word, points: 1}
  - {name: last_word, points: 3}
  - {name: word_count, points: 2}
"""
SOLUTION = """
class Stack:
    def __init__(self):
        self._secret_items = []

    def push(self, item):
        self._secret_items.append(item)

    def pop(self):
        return self._secret_items.pop()

    @property
    def size(self):
        return len(self._secret_items)

    def is_empty(self):
        return self.size == 0

def _secret_count(text):
    return word_count(text)

def _secret_words(text):
    return text.lower().split()

def first_word(text):
    return _secret_words(text)[0]

def last_word(text):
    return _secret_words(text)[-1]

def word_count(text):
    return len(set(_secret_words(text)))
"""
CHECKS = """
def filled(agrees):
    stack = agrees.Stack()
    for item in "abc":
        stack.push(item)
    return stack

def test_Stack_push(agrees): filled(agrees).pop()
def test_Stack_pop(agrees):
    stack = filled(agrees)
    stack.pop(), stack.pop()
def test_Stack_size(agrees): assert not filled(agrees).is_empty()
def test_Stack_is_empty(agrees): filled(agrees).is_empty()
def test_first_word(agrees): agrees.first_word("To be or not to BE")
def test_last_word(agrees): agrees.last_word("To be or not to BE")
def test_word_count(agrees): agrees.word_count("To be or not to BE")
"""
WORK = """
class Stack:
    def __init__(self):
        self.data = []
    def push(self, item):
        {push}
    def pop(self):
        {pop}
    @property
    def size(self):
        {size}
    def is_empty(self):
        {is_empty}
def words(text):
    {words}
def first_word(text):
    {first_word}
def last_word(text):
    {last_word}
def word_count(text):
    {word_count}
"""
RIGHT = {
    "push": "self.data += [item]",
    "pop": "return self.data.pop()",
    "size": "return len(self.data)",
    "is_empty": "return not self.size",
    "words": "return text.lower().split(' ')",
    "first_word": "return words(text)[0]",
    "last_word": "return words(text).pop()",
    "word_count": "return len(set(words(text)))",
}
KEEPS_CASE = "return text.split()"
ALL_WORDS = "first_word last_word word_count"
# What the student changes, and the exercises that then lose marks.
CASES = {
    "push keeps nothing": ({"push": "self.data + [item]"}, "push"),
    "a later method": ({"pop": "return self.data.pop(0)"}, "pop"),
    "two wrong methods": ({"push": "self.data + [item]", "pop": "return self.data[0]"}, "push pop"),
    "an unwritten method gains nothing": (
        {"push": "self.data + [item]", "pop": "pass"},
        "push pop",
    ),
    "nor does a later one stand in": ({"pop": "pass"}, "push pop"),
    # The reference's `is_empty` uses its own `size`, so it would pass this check of `size`.
    "a stand-in that does the exercise": ({"size": "return 0 * len(self.data)"}, "size"),
    "methods that only call each other": (
        {"size": "return self.is_empty()", "is_empty": "return self.size"},
        "size is_empty",
    ),
    "an own helper costs its dearest exercise": ({"words": KEEPS_CASE}, "last_word"),
    "beside a second mistake": (
        {"words": KEEPS_CASE, "first_word": "return words(text)[1]"},
        "first_word last_word",
    ),
    "an unwritten helper": ({"words": "raise NotImplementedError"}, ALL_WORDS),
    "a helper that is right for one exercise": (
        {"words": KEEPS_CASE, "first_word": "return words(text)[words(text).index('To')].lower()"},
        "last_word word_count",
    ),
    "a helper that would have to be the exercise": (
        {"words": "return text", "word_count": "return words(text)"}
        | {"last_word": "return 'be' * (words(text) == 4)"},
        ALL_WORDS,
    ),
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = authored(tmp_path_factory.mktemp("course"), SETTINGS, SOLUTION, CHECKS)
    with examining(course, "work") as grader:
        yield grader


def losing(marks):
    return {name.removeprefix("Stack.") for name in marks if not marks[name].perfect}


@pytest.mark.parametrize("case", CASES)
def test_what_loses_marks(grader, case):
    changes, expected = CASES[case]
    assert losing(grader.marks(WORK.format_map(RIGHT | changes))) == set(expected.split())


@pytest.mark.slow
def test_feedback_names_the_students_code_and_nothing_of_the_reference(grader):
    changes = {"push": "self.data + [item]", "words": KEEPS_CASE}
    result = grader.whole(WORK.format_map(RIGHT | changes | {"pop": "print(vars(self))"}))
    assert exercise(result, "Stack.is_empty").stand_ins == ["Stack.push"]
    assert exercise(result, "first_word").stand_ins == ["words"]
    assert exercise(result, "Stack.pop").example.printed.strip() == "{'data': []}"
    assert "_secret" not in grader.page(result)


ONES_LAST = """
def add_ones(X):
    return np.column_stack([X, np.ones(len(X))])
def linear_probability_fit(X, y):
    return np.linalg.solve(add_ones(X).T @ add_ones(X), add_ones(X).T @ y)
def predict_probability(beta, X):
    return sigmoid(add_ones(X) @ beta)
def gradient(beta, X, y):
    return add_ones(X).T @ (y - predict_probability(beta, X))
def fisher_information(beta, X):
    p = predict_probability(beta, X)
    return add_ones(X).T * (p * (1 - p)) @ add_ones(X)
"""


@pytest.mark.slow
def test_ones_in_the_last_column_cost_one_exercise():
    with examining(COURSE, "logistic") as logistic:
        marks = logistic.marks(splice(logistic.solution, ONES_LAST))
    assert losing(marks) in ({"gradient"}, {"fisher_information"})


@pytest.mark.slow
def test_a_wrong_fit_or_predict_proba_costs_only_itself():
    with examining(COURSE, "estimators") as estimators:
        source = estimators.solution.replace("= beta[0], beta[1:]", "= -beta[0], beta[1:]")
        assert lost(estimators.whole(source)) == {"LogisticRegression.fit"}
        source = estimators.solution.replace("self.intercept_ + X", "self.intercept_ - X")
        assert lost(estimators.whole(source)) == {"LogisticRegression.predict_proba"}
