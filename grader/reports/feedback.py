"""A student's feedback page: one file that needs no network."""

import base64
import hashlib
from functools import cache

from markupsafe import Markup

from grader.model.class_record import waiting_tests
from grader.model.course import Assignment
from grader.model.figure import PageAssets
from grader.model.result import ExerciseResult, Result
from grader.paths import TEMPLATES
from grader.reports.explanation import (
    cause,
    has_only_right_form,
    is_passed,
    is_unstarted,
    share_earned,
    shows_points,
    standing,
    telling_difference,
    with_telling_hints,
    without_hidden_tests,
)
from grader.reports.listing import listings_of
from grader.reports.pages import render
from grader.reports.plots import figure_html
from grader.reports.text import printable


class FeedbackPages:
    """Writes the feedback page of any student of one assignment."""

    def __init__(
        self, assignment: Assignment, sheet: PageAssets, *, practice: bool = False
    ) -> None:
        self._pictures = sheet.pictures if assignment.config.show_expected else {}
        self._plain = {name: figure_html(each.expected) for name, each in self._pictures.items()}
        self._shared = {
            "title": assignment.config.title,
            "practice": practice,
            "formulas": {name: Markup(formula) for name, formula in sheet.formulas.items()},
            "hints": {name: exercise.hints for name, exercise in assignment.exercises.items()},
        }

    def __call__(self, result: Result) -> str:
        result = without_hidden_tests(result)
        written = [each for each in result.exercises if each.answer is not None]
        unconfirmed = {test.name: test for test in waiting_tests(result)}
        checked = [
            each
            for each in result.exercises
            if each.answer is None and each.name not in unconfirmed
        ]
        right = {each.name: each for each in checked if _has_full_marks(each)}
        of_form = {each.name: each for each in checked if has_only_right_form(each, result)}
        passed = {each.name for each in checked if is_passed(each)} - of_form.keys()
        pictures = {
            each.name: [
                figure_html(self._pictures[name].expected, figure)
                for name, figure in each.figures.items()
                if name in self._pictures and figure != self._pictures[name].expected
            ]
            for each in checked
        }
        with_cards = {each.name for each in (*checked, *written)} - of_form.keys()
        has_snippets = any(each.example and each.example.snippet for each in checked)
        page = render(
            "feedback/page.html.j2",
            **self._shared,
            result=result,
            who=result.adjustments.name or result.student,
            wrong=[each for each in checked if each.name not in right],
            right=[each for each in right.values() if each.name not in of_form],
            of_form=of_form,
            shows_points=shows_points(result),
            standing=standing,
            is_unstarted=is_unstarted,
            passed=passed,
            unconfirmed=unconfirmed,
            cause=cause,
            telling_difference=telling_difference,
            share_earned=share_earned,
            checks={each.name: with_telling_hints(each) for each in checked},
            written=written,
            waiting=[each for each in written if each.score is None and result.status == "pending"],
            pictures=pictures,
            gallery=[
                html
                for name, html in self._plain.items()
                if passed >= set(self._pictures[name].exercises)
            ],
            cards=set() if result.status == "unreadable" else with_cards,
            listings=listings_of(result),
            copy_script=_copy_script() if has_snippets else None,
        )
        return printable(page)


def _has_full_marks(exercise: ExerciseResult) -> bool:
    """By its mark, which an instructor may have set, rather than by its checks."""
    if exercise.score is None or exercise.score < exercise.max_score:
        return False
    # A test can fail and lose nothing, as when it is worth 0.
    return is_passed(exercise) or exercise.score != exercise.auto_score


@cache
def _copy_script() -> tuple[Markup, str]:
    """Return the script of the copy buttons, and the hash by which the page lets it alone run."""
    script = (TEMPLATES / "feedback" / "copy.js").read_text(encoding="utf-8")
    return Markup(script), base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
