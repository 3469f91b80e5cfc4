"""Try an imported notebook's solution on its tests, in a draft of the course."""

from contextlib import closing
from pathlib import Path

from grader.authoring.notebooks.generating import Generator
from grader.files import write_files
from grader.grading.faults import Fault, UnsoundChecks
from grader.grading.notebook_proofs import store_proofs
from grader.grading.reference import Reference
from grader.model.course import Course
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy


def failing_tests(draft: Course, name: str) -> dict[int, str]:
    """Return why each test that the solution does not pass fails, by its cell.

    If it passes them all, this also settles and stores which of them are proved.
    """
    generator = Generator(draft, name)
    files = {str(file.relative_to(draft.root)): text for file, text in generator.files().items()}
    write_files(draft.root, {path: text.encode() for path, text in files.items()})
    assignment = draft.assignment(name)
    with (
        closing(launcher_for(make_policy(draft, assignment, "optional"))) as launcher,
        Reference(draft, assignment, launcher) as reference,
    ):
        faults = _faults(reference)
    numbers = {name: check.test.number for check in generator.checks for name in check.functions}
    return {
        numbers[fault.test]: fault.reason.replace("the reference", "the solution")
        for fault in faults
    }


def settle_again(course: Course, name: str) -> Path:
    """Settle which tests of an edited notebook are proved. Return the file that now says so."""
    assignment = course.assignment(name)
    with (
        closing(launcher_for(make_policy(course, assignment, "optional"))) as launcher,
        Reference(course, assignment, launcher) as reference,
    ):
        store_proofs(reference)
    return course.proofs(name)


def _faults(reference: Reference) -> list[Fault]:
    faults = []
    for file in (reference.public_file, reference.hidden_file):
        try:
            reference.plain_suite(file)
        except UnsoundChecks as unsound:
            faults += unsound.faults
    if not faults:
        try:  # the tests that compare with the solution's values can fail only here
            reference.public_suite()
            store_proofs(reference)
        except UnsoundChecks as unsound:
            faults += unsound.faults
    return faults
