"""Adjust an imported notebook until its solution passes all the tests that are left."""

import re

from grader.authoring.notebooks.foreign import Foreign, ForeignCell, ForeignQuestion, ForeignTest
from grader.authoring.notebooks.trial import failing_tests
from grader.collecting.cells import write_notebook
from grader.errors import UserError
from grader.grading.requirements import MissingLibraries
from grader.model.course import Course

_GENEROUS = {"seconds": 60, "memory_mb": 2048, "disk_mb": 256, "answer_mb": 64}
_Faults = dict[ForeignTest, str]


def settle(foreign: Foreign, draft: Course, name: str) -> None:
    """Write the assignment in a draft course, raising limits and leaving out tests as need be.

    What cannot be settled so is added to its problems.
    """
    missing: list[str] = []
    while not foreign.problems:
        try:
            faults = _try_solution(foreign, draft, name)
        except MissingLibraries as error:
            foreign.settings["optional_libraries"] = error.packages
            missing = _not_among_the_files(error, foreign)
            continue
        except UserError as error:
            if not _raise_limits(foreign, str(error)):
                foreign.problems.append(in_the_instructors_terms(error, foreign, draft, name))
            continue
        if not faults:
            break
        if not _raise_limits(foreign, " ".join(faults.values())):
            _leave_out_or_refuse(foreign, faults, missing)
    if missing:
        foreign.losses.append(
            f"It imports {', '.join(missing)}, which is not installed here and which no test needs."
            " If students are to use it, install it and import again."
        )


def in_the_instructors_terms(error: UserError, foreign: Foreign, draft: Course, name: str) -> str:
    """Return an error's text with the places of the original notebooks, not of the draft."""
    cells = list(foreign.cells())

    def original(place: re.Match[str]) -> str:
        return str(cells[int(place[1]) - 1].origin) if place[1] else foreign.file.name

    text = re.sub(rf"{re.escape(str(draft.source(name)))}(?:, cell (\d+))?", original, str(error))
    return text.replace(f"{draft.root}/", "").replace("\n", "\n  ")


def _try_solution(foreign: Foreign, draft: Course, name: str) -> _Faults:
    cells = list(foreign.cells())
    draft.source(name).write_text(write_notebook(added.written() for added in cells), "utf-8")
    failing = ((cells[number - 1].test, why) for number, why in failing_tests(draft, name).items())
    return {test: why for test, why in failing if test}


def _not_among_the_files(error: MissingLibraries, foreign: Foreign) -> list[str]:
    """A notebook may import a module from a folder of its own, which it has put on the path."""
    own = {part.removesuffix(".py") for path in foreign.given for part in path.split("/")}
    return [f"`{package}`" for package in error.packages if package not in own]


def _raise_limits(foreign: Foreign, complaints: str) -> bool:
    limits = foreign.settings.get("limits", {})
    if exceeded := set(re.findall(r"limits: \{(\w+)", complaints)) - limits.keys():
        foreign.settings["limits"] = limits | {key: _GENEROUS[key] for key in sorted(exceeded)}
    return bool(exceeded)


def _leave_out_or_refuse(foreign: Foreign, faults: _Faults, missing: list[str]) -> None:
    """A few tests may be out of date. Where more is wrong, nothing worth having would be left."""
    tested = [question for question in foreign.questions if question.tests]
    if missing:
        # No command is offered: anyone can publish a package under the name of a course's module.
        foreign.problems.append(
            f"it imports {', '.join(missing)}, which is neither installed nor beside the notebook."
            " If that is a library, install it. If it is your own, put it beside the notebook"
        )
    elif all(test in faults for question in tested for test in question.tests if test.points):
        foreign.problems.append(
            "the notebook passes no test that has points. Is it solved, with its files beside it?"
        )
    for question in tested:
        failed = [test for test in question.tests if test in faults]
        if foreign.problems:
            foreign.problems += [
                f"{test.origin}: a test of `{question.label}` {faults[test]}" for test in failed[:1]
            ]
        elif failed:
            fate = _leave_out(question, failed)
            foreign.losses += [
                f"{test.origin}: a test of `{question.label}` is left out:"
                f" it {faults[test]}. {fate}"
                for test in failed
            ]


def _leave_out(question: ForeignQuestion, failed: list[ForeignTest]) -> str:
    """Take tests from a question, and say what becomes of its points."""
    question.tests = [test for test in question.tests if test not in failed]
    if any(test.points or not question.points for test in question.tests):
        return "The question's other tests share its points."
    question.tests, question.is_written = [], True
    question.cells.append(ForeignCell.unknown_answer(failed[0].origin))
    return "No test with points is left, so a person marks the question."
