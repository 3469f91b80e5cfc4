"""A notebook's answers are read where their questions end, and one mistake costs only once."""

import base64

import nbformat
import pytest
from nbformat import v4

from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.grading import fitted_limits
from tests.notebooks.making import PRICES, RIGHT, Raw, answered, course_with, graded
from tests.support import examining, exercise, lost

WRITTEN = {"picture", "why"}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with examining(course_with(tmp_path_factory.mktemp("c"), "prices", PRICES), "prices") as it:
        yield it


@pytest.fixture
def grade(grader, tmp_path):
    def grade(change=lambda cells: None, **answers):
        notebook = answered(grader.assignment.notebook, RIGHT | answers)
        change(notebook.cells)
        return graded(grader, notebook, tmp_path)

    return grade


def test_a_name_that_is_reused_is_read_where_each_question_ends(grade):
    result = grade()
    assert (result.score, result.status, lost(result), result.notes) == (8, "pending", WRITTEN, [])


def test_later_cells_cannot_spoil_an_answer(grade):
    late = "centred['size'] = 0\nax.set_title('x')\nmax = np = spread = width = 3"
    result = grade(lambda cells: cells.append(v4.new_code_cell(late)))
    assert lost(result) == WRITTEN


def test_a_wrong_variable_costs_only_once(grade):
    result = grade(first="t = 4.0")
    assert lost(result) == {"first", *WRITTEN}
    assert exercise(result, "centred").stand_ins == ["t"]


def test_a_wrong_function_costs_only_once(grade):
    result = grade(spread="def spread(values):\n    return max(values)")
    assert lost(result) == {"spread", *WRITTEN}
    assert exercise(result, "width").stand_ins == ["spread"]


def test_follow_through_gives_nothing_to_work_that_is_itself_wrong(grade):
    result = grade(first="t = 4.0", centred="centred = table.copy()\ncentred['size'] += t")
    assert lost(result) == {"first", "centred", *WRITTEN}


@pytest.mark.parametrize(
    "code", ["t = 1 / 0", "t = (", "for t in range(10**9): pass", "t = ..."], ids=range(4)
)
def test_an_error_in_one_question_spares_the_others(grade, code):
    assert lost(grade(first=code)) == {"first", *WRITTEN}


def test_an_error_is_told_only_of_its_own_question(grade):
    result = grade(first="t = 5.0", second="t = 1 / 0")
    assert "ZeroDivisionError" in exercise(result, "second").diagnosis.message
    assert "ZeroDivisionError" not in str(exercise(result, "first").diagnosis)


def test_an_untouched_notebook_earns_nothing(grader, tmp_path):
    result = graded(grader, answered(grader.assignment.notebook, {}), tmp_path)
    assert (result.score, result.status) == (0, "graded")
    assert {each.diagnosis.id for each in result.exercises} == {"unanswered"}


def test_a_renamed_copy_with_only_prose_is_taken_before_the_untouched_handout(grader, tmp_path):
    blank = grader.assignment.notebook
    nbformat.write(answered(blank, {}), tmp_path / "prices.ipynb")
    nbformat.write(answered(blank, {"why": "Mine."}), tmp_path / "homework.ipynb")
    work = Packer(grader.assignment).pack(on_disk(tmp_path).children()).read()
    assert work.written["why"].text == "Mine."


def without_ids(cells):
    for number, cell in enumerate(cells):
        cell.id, cell.metadata = f"x{number}", {}


def without_checks(cells):
    without_ids(cells)
    cells[:] = [cell for cell in cells if "check(" not in cell.source]


@pytest.mark.parametrize("change", [without_ids, without_checks])
def test_questions_are_found_in_a_notebook_that_an_editor_has_changed(grade, change):
    result = grade(change)
    assert result.score == 8
    assert exercise(result, "why").answer == "It is the largest."


def test_text_and_figures_are_kept_for_a_person_and_shown(grader, grade):
    def add_a_cell(cells):
        cells.insert(-2, v4.new_markdown_cell("And <b>rare</b>, as well as that."))

    result = grade(add_a_cell)
    why, [image] = exercise(result, "why"), exercise(result, "picture").images
    assert why.answer == "It is the largest.\n\nAnd <b>rare</b>, as well as that."
    assert why.over_limit == "It has 10 words, and the limit is 8."
    assert base64.b64decode(image).startswith(b"\x89PNG")
    page = grader.page(result)
    assert image in page
    assert why.over_limit in page
    assert "<b>rare" not in page


@pytest.mark.parametrize("limits", ["{}", "{seconds: 5}"])
def test_a_slow_notebook_gets_time_in_proportion_unless_its_limit_is_stated(
    tmp_path, monkeypatch, limits
):
    monkeypatch.setitem(fitted_limits._ROOM, "seconds", 1000)  # so that 0.05 s counts as slow
    busy = "import time\nend = time.process_time() + 0.05\nwhile time.process_time() < end: pass\n"
    cells = [
        Raw(f"# ASSIGNMENT\nlimits: {limits}"),
        Raw("# QUESTION\nname: x\npoints: 1"),
        busy + "x = 1  # SOLUTION",
        "# TEST\nassert x == 1",
    ]
    with examining(course_with(tmp_path / "c", "slow", cells), "slow") as grader:
        notebook = answered(grader.assignment.notebook, {"x": busy + "x = 1"})
        result = graded(grader, notebook, tmp_path)
    seconds = grader.assignment.config.limits.seconds
    assert seconds >= 64 if limits == "{}" else seconds == 5
    assert (result.score, result.notes) == (1, [])
