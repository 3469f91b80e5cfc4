"""result.json: the one record behind every page and export.

It holds no hidden input, unless the assignment has `show_hidden_tests`.
"""

from typing import Literal

from msgspec import Struct, field

from grader.model.adjustments import Adjustments
from grader.model.figure import Figure
from grader.model.work import NotebookNames, Place, Work

Kind = Literal["error", "mistake", "pattern", "located"]
Status = Literal[
    "graded",
    "timeout",  # graded, and some of the code had to be stopped
    "pending",  # a written answer awaits a person; the score so far leaves it out
    "held",  # marks were lost for a reason that may be ours, so a person must decide
    "unreadable",  # the file is not Python text: it earns nothing until a person decides
    "missing",  # nothing was handed in: no score
    "refused",  # what was handed in is ambiguous or past a limit: no score
    "fault",  # the grader or a check broke: no score
]


class Diagnosis(Struct, frozen=True):
    """A finding as it is stored: one reason why an exercise lost marks.

    The message is plain text, with `backticks` around code.
    """

    kind: Kind
    id: str
    message: str
    place: Place | None = None


class CheckResult(Struct, frozen=True, omit_defaults=True):
    """One check function, with its parametrised cases counted together."""

    title: str
    score: float
    max_score: float
    passed: int
    cases: int
    hint: str = ""
    # Set only by version 0.1.0. A broken check now stops the run.
    fault: bool = False
    # Some of `score` is for cases that were only partly right.
    has_part_marks: bool = False

    @property
    def is_passed(self) -> bool:
        """Whether every one of its cases passes."""
        return self.passed == self.cases


class Example(Struct, frozen=True):
    """The smallest shareable input on which a function fails, as text to show."""

    inputs: dict[str, str]
    expected: str | None  # None when the assignment withholds it
    actual: str
    difference: str
    printed: str
    snippet: str
    # In place of `inputs`, where one call does not show it: what was done, a line each.
    steps: str = ""
    # The arguments that the call should have left alone, as they were after it.
    changed: dict[str, str] = {}


class FailedTest(Struct, frozen=True):
    """A hidden test that the work fails, as text to show. Any of it but the title may be empty."""

    title: str
    source: str
    traceback: str
    # What it did with the code, a line each, and what the last of those gives.
    steps: str
    expected: str
    actual: str

    @property
    def parts(self) -> list[tuple[str, str]]:
        """Each text with its label, in the order in which to read them."""
        labels = ("Test", "Traceback", "Steps", "Expected", "Got")
        texts = (self.source, self.traceback, self.steps, self.expected, self.actual)
        return list(zip(labels, texts, strict=True))


class MethodCredit(Struct, frozen=True):
    """What was added to the checks' marks because the work behaves as a catalogued mistake."""

    mistake: str
    share: float
    points: float


class ExerciseResult(Struct, kw_only=True):
    """One exercise's score, with the feedback on it."""

    name: str
    title: str = ""
    # "stopped": it lost marks by running out of time.
    status: Literal["passed", "failed", "stopped", "pending", "marked", "fault"]
    # `auto_score` is what the checks gave; `score` is that, or what a person decided instead.
    score: float | None
    auto_score: float | None
    max_score: float
    # Its `max_score` is no part of the result's.
    extra_credit: bool = False
    # The first of `findings`.
    diagnosis: Diagnosis | None = None
    # What is wrong, the costliest first.
    findings: list[Diagnosis] = []
    checks: list[CheckResult] = []
    method_marks: MethodCredit | None = None
    example: Example | None = None
    # Empty unless the assignment has `show_hidden_tests`.
    failed_tests: list[FailedTest] = []
    # The student's side of each plot that this exercise got wrong, by the plot's name.
    figures: dict[str, Figure] = {}
    # Helpers for which the reference stood in, to give follow-through marks.
    stand_ins: list[str] = []
    changes_arguments: bool = False
    # Equal for two students whose wrong functions behave alike; empty when right.
    behaviour: str = ""
    # The text of a written answer.
    answer: str | None = None
    # The same as Markdown, with its code fenced, if it was written in a notebook's cells.
    answer_markdown: str = ""
    # The pictures that a notebook drew or holds for a person to mark, in base64.
    images: list[str] = []
    # Says so if a written answer has more words than its limit.
    over_limit: str = ""
    # Why the lost marks may be the grader's doing. Until a person gives a score, it is not final.
    doubt: str = ""
    # For a test of an imported suite: whether it earned marks that the isolated run confirmed.
    proved: bool | None = None
    # What plain pytest gave a test of an imported suite, where that waits for a person.
    plain_score: float | None = None
    # What gradescope-utils' decorators say of such a test. Feedback leaves out a "hidden" one.
    visibility: str = ""
    number: str = ""
    tags: tuple[str, ...] = ()
    place: Place | None = None

    def __post_init__(self) -> None:
        if self.diagnosis and not self.findings:  # version 0.1.0 stored only one
            self.findings = [self.diagnosis]

    @property
    def label(self) -> str:
        """What people call it: its title, or else its name."""
        return self.title or self.name


class Note(Struct, frozen=True):
    """Something about the submission as a whole, such as a statement that was skipped."""

    message: str
    place: Place | None = None
    # It is about something that is known to have cost no marks.
    is_harmless: bool = False


class Provenance(Struct, frozen=True):
    """What produced the marks. While all of it stays the same, they need no regrading."""

    submission: str
    checks: str
    seed: str  # a fingerprint, never the seed
    versions: dict[str, str]
    confinement: str
    # Of what the feedback calls the notebooks and their cells.
    notebook_names: str = ""


class Result(Struct, kw_only=True):
    """The contents of result.json: one student's scores and feedback for one assignment."""

    format: Literal[1] = 1
    assignment: str
    student: str
    status: Status
    score: float | None
    max_score: float
    exercises: list[ExerciseResult] = []
    notes: list[Note] = []
    adjustments: Adjustments = field(default=Adjustments(), name="standing")
    provenance: Provenance | None = None
    # The student's own modules, by file name, and their notebook cells as in `Work.cells`.
    sources: dict[str, str] = {}
    cells: dict[str, list[tuple[int, int]]] = {}
    notebooks: dict[str, NotebookNames] = {}

    def place(self, file: str, line: int) -> Place:
        """Return the place of a line in one of `sources`."""
        return Work({}, self.cells, notebooks=self.notebooks).place(file, line)

    def name_of_file(self, file: str) -> str:
        """Return what the student calls one of `sources`, which may have been a notebook."""
        return self.notebooks.get(file, NotebookNames()).file or file

    def label_of(self, name: str) -> str:
        """Return what people call the exercise of this name."""
        return next((exercise.label for exercise in self.exercises if exercise.name == name), name)


def tally(exercises: list[ExerciseResult]) -> tuple[Status, float | None]:
    """Return the status and total of a graded submission, before any penalty."""
    statuses = {exercise.status for exercise in exercises}
    if "fault" in statuses:
        return "fault", None
    total = round(sum(exercise.score or 0 for exercise in exercises), 2)
    if any(exercise.doubt for exercise in exercises):
        return "held", total
    if "pending" in statuses:
        return "pending", total
    return ("timeout" if "stopped" in statuses else "graded"), total
