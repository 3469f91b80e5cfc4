import json

from grader.model.course import Course
from grader.review.questions import QuestionText, question
from tests.classroom.term.classroom import COURSE, write


def asked(room, name):
    course = Course(room.course)
    assignment = course.assignment("sums")
    return question(course, assignment, assignment.exercises[name])


def test_a_function_gives_its_docstring_and_its_text_or_code(room):
    solution = 'def double(x):\n    """Double."""\n    return 2 * x\n\n\n'
    solution += 'def explain():\n    """Why?"""\n    return ("Be" "cause.")\n'
    write(room.course / "reference/sums.py", solution)
    assert asked(room, "double") == QuestionText(
        "Double.", "def double(x):\n    return 2 * x", True
    )
    assert asked(room, "explain") == QuestionText("Why?", "Because.", False)


def test_a_source_notebook_gives_its_cells(room):
    cells = [("raw", "# QUESTION\nname: explain"), ("markdown", "Why?")]
    cells.append(("markdown", "# SOLUTION\nBecause."))
    notebook = {"nbformat": 4, "cells": [{"cell_type": kind, "source": it} for kind, it in cells]}
    write(room.course / "reference/sums.ipynb", json.dumps(notebook))
    settings = "exercises/sums/assignment.yaml"
    write(room.course / settings, COURSE[settings] + "source: fingerprint\n")
    assert asked(room, "explain") == QuestionText("Why?", "Because.", False)
