"""Prove an imported notebook: grade it, release it, and try its tests on wrong variants."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from grader.authoring.handout import make_handout
from grader.authoring.notebooks.foreign import Foreign, ForeignCell
from grader.authoring.notebooks.generating import Generator
from grader.authoring.notebooks.settling import in_the_instructors_terms
from grader.collecting.pack import Packer
from grader.collecting.tree import on_disk
from grader.errors import Refusal, UserError
from grader.grading.faults import describe_failure
from grader.grading.notebook_proofs import wrong_variants
from grader.grading.notebook_run import NotebookRun
from grader.grading.notebook_tests import tests_in
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.grading.setup import prepare_grading
from grader.grading.submission import mark_submission
from grader.model.course import Assignment, Course
from grader.progress import counted
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Code
from grader.source import notebook_text

# What takes the place of every answer in a variant. A function is made to return it.
_WRONG_VALUES = (None, "wrong")
_REPLACEMENT = "{0} = (lambda *_, **__: {1!r}) if callable(globals().get({0!r})) else {1!r}"
# A variant's cell is taken to be endless after this, and five times the solution's slowest.
_VARIANT_SECONDS = 0.5


@dataclass
class Proof:
    """What an instructor should know of an import that holds."""

    # How many tests count towards the grade, and how many of those the isolated run confirms.
    tests: int = 0
    proved: int = 0
    failing_cells: list[str] = field(default_factory=list)
    weak_tests: list[str] = field(default_factory=list)


def prove(foreign: Foreign, draft: Course, name: str) -> Proof:
    """Do to a settled draft what `grade` and `release` do. What fails is added to its problems."""
    proof = Proof()
    try:
        proof = _try_grading(foreign, draft, name)
    except UserError as error:
        foreign.problems.append(in_the_instructors_terms(error, foreign, draft, name))
    try:
        if not foreign.settings.get("needs_starter"):
            make_handout(draft, draft.assignment(name))
    except UserError as error:
        problem = in_the_instructors_terms(error, foreign, draft, name)
        foreign.problems.append(f"{problem} --starter says what students are meant to have.")
    return proof


def _try_grading(foreign: Foreign, draft: Course, name: str) -> Proof:
    assignment, generator = draft.assignment(name), Generator(draft, name)
    cells = list(foreign.cells())
    with (
        closing(launcher_for(make_policy(draft, assignment, "optional"))) as launcher,
        Reference(draft, assignment, launcher) as reference,
        prepare_grading(reference) as grading,
    ):
        assert grading.plain_suite
        if foreign.submission:
            foreign.problems += _losses_as_handed_in(foreign, grading)
        failing = list(_failing_cells(reference, cells, generator))
        unfailed = _never_failed(reference, grading.plain_suite.slowest)
        count = len(grading.plain_suite.all_cases)
        proved = count - len(grading.plain_suite.watched)
    questions = {test: question for question in foreign.questions for test in question.tests}
    weak = []
    for check in generator.checks:
        if (test := cells[check.test.number - 1].test) and unfailed.intersection(check.functions):
            weak.append(f"{test.origin}, in `{questions[test].label}`: `{_gist(test.code)}`")
    return Proof(count, proved, failing, weak)


def _losses_as_handed_in(foreign: Foreign, grading: Grading) -> list[str]:
    """Grade the instructor's own files, as those made from the old handout will be."""
    assignment = grading.assignment
    try:
        packing = Packer(assignment).pack([on_disk(file) for file in foreign.submission])
        assert packing
        marked = mark_submission(grading, packing.read())
    except Refusal as refusal:
        return [f"handed in as it is, the notebook is refused: {refusal}"]
    return [
        f"handed in as it is, the notebook loses marks for `{assignment.exercises[name].label}`"
        + "".join(f": {describe_failure(failure)}" for failure in exercise.marks.failures[:1])
        for name, exercise in marked.checked.items()
        if not exercise.marks.all_right
    ]


def _failing_cells(
    reference: Reference, cells: list[ForeignCell], generator: Generator
) -> Iterator[str]:
    """Those above the last test. The rest are not run for marks."""
    file, source = reference.hidden_file, reference.sources[reference.assignment.name]
    solution = reference.code(reference.sources)
    run = NotebookRun(reference.launcher, reference.assignment, file, solution)
    outcome = run.run([test.id for test in tests_in(file) if test.id])
    for line, failure in sorted(outcome.failed_cells.items()):
        above = "\n".join(source.split("\n")[:line])
        number = re.findall("(?m)^" + notebook_text.CELL.format(r"(\d+)$"), above)[-1]
        origin = cells[generator.source_numbers[int(number)] - 1].origin
        cause = describe_failure(replace(failure, line=0)).partition("\n")[0]
        yield f"{origin}: {cause[:200]}"


def _never_failed(reference: Reference, slowest: float) -> set[str]:
    """The names of the tests that every wrong variant of the solution passes."""
    assignment, file = reference.assignment, reference.hidden_file
    # One that is compared with the solution's value is judged only in the isolated run.
    waiting = {test.id: test.name for test in tests_in(file) if test.id and not test.is_compared}
    hurried = Assignment(assignment.name, assignment.folder)
    hurried.adjust(limits=replace(assignment.config.limits, seconds=_VARIANT_SECONDS + 5 * slowest))
    starter = reference.code(
        reference.sources | {assignment.name: assignment.stub.read_text("utf-8")}
    )
    for variant in counted("wrong variant", chain(_variants(reference), [starter])):
        if not waiting:
            break
        run = NotebookRun(reference.launcher, hurried, file, variant, stops_at_an_accident=True)
        outcome = run.run(list(waiting))
        for id in list(waiting):
            failure = outcome.verdicts[id].failure
            # Even a test that cannot fail stumbles over a name that the starter lacks.
            is_undefined = failure and variant is starter and failure.builtin == "NameError"
            if not (outcome.passed(id) or is_undefined or (failure and failure.cause == "not run")):
                del waiting[id]
    return set(waiting.values())


def _variants(reference: Reference) -> Iterator[Code]:
    """The solution with all of its answers replaced, and then with slips in its code."""
    assignment = reference.assignment
    for value in _WRONG_VALUES:
        source = reference.sources[assignment.name]
        for name in assignment.checked:
            answers = assignment.exercises[name].definitions
            lines = (
                _REPLACEMENT.format(answer, value) for answer in answers if answer.isidentifier()
            )
            end = "\n" + notebook_text.END.format(name, "")
            source = source.replace(
                end, "\n".join(["", notebook_text.CELL.format(0), *lines]) + end
            )
        yield reference.code(reference.sources | {assignment.name: source})
    yield from wrong_variants(reference)


def _gist(code: str) -> str:
    """The line of a test that says most about it."""
    lines = [line.strip().removeprefix(">>> ") for line in code.split("\n")]
    telling = [line for line in lines if re.match(r"(?!import |from |pass$)[\w(\[]", line)]
    asserting = [line for line in telling if "assert" in line]
    return [*asserting, *telling, code][0][:80]
