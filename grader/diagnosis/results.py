"""Build a submission's result record: its marks, and feedback that is safe to hand back.

All that the student's code says here, it says in a process that has seen no hidden input.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from grader.diagnosis.explaining import Explainer
from grader.diagnosis.general import errors
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.notes import notes_on
from grader.diagnosis.general.reference_side import ReferenceSide
from grader.diagnosis.numeric.plotting import Plot
from grader.grading.answer_key import ExerciseKey
from grader.grading.comparison.replies import value_of
from grader.grading.doubts import doubt
from grader.grading.examiner import Attempt, Examiner
from grader.grading.isolated.suite import Suite
from grader.grading.submission_code import Reading, Unreadable
from grader.grading.written_answers import over_limit, pictures, unreturned_text
from grader.model.result import Diagnosis, ExerciseResult, Note, Result, tally
from grader.model.work import Work
from grader.protocol.messages import Reply
from grader.sandbox.session import Code, Session
from grader.source.notebook_text import code_of_question, lines_of_question

MAX_WRITTEN_CHARACTERS = 10_000
_SHARE_OF_THE_LIMIT_FOR_NOW = 1 / 8


@dataclass(frozen=True)
class Marked:
    """All that marking a submission has shown. Another process can take it up, and explain it."""

    names: list[str]
    # None for work that cannot be read.
    code: Code | None
    problems: list[str]
    in_cells: dict[str, ExerciseResult | None] = field(default_factory=dict)
    written: dict[str, Reply] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)

    @property
    def needs_explaining(self) -> bool:
        return not all(attempt.marks.perfect for attempt in self.attempts.values())


@dataclass(frozen=True)
class Assessment:
    result: Result
    # For the instructor only.
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assessor:
    """Marks work with an examiner, and explains it from the public checks."""

    examiner: Examiner
    key: Callable[[str], ExerciseKey]
    plots: dict[str, Plot]
    public: Callable[[], Suite]
    reference: ReferenceSide | None = None

    def assess(self, student: str, work: Work, only: Collection[str] = ()) -> Assessment:
        return self.report(student, work, self.mark(work, only))

    def mark(self, work: Work, only: Collection[str] = (), *, waits: bool = True) -> Marked:
        """Unless it `waits`, it raises TooSlowForNow for code that may be in an endless loop."""
        examiner, assignment = self.examiner, self.examiner.assignment
        suite = examiner.marker.suite
        names = [
            name
            for name, exercise in assignment.exercises.items()
            if (name in only or not only) and (exercise.written or suite.cases(name))
        ]
        try:
            reading = Reading.of(assignment, suite.rehearsal.interface, work)
        except Unreadable as problem:
            return Marked(names, None, [str(problem)])
        with examiner.session(reading.code) as session:
            # A notebook's cells may rightly take much of the limit.
            if not (waits or assignment.config.source):
                share = assignment.config.limits.seconds * _SHARE_OF_THE_LIMIT_FOR_NOW
                session.seconds_for_now = max(share, 4 * suite.rehearsal.slowest)
            in_cells = {
                name: self._in_cells(name, reading, session)
                for name in names
                if name in work.written
            }
            written = examiner.written_answers(session, [n for n in names if n not in in_cells])
            attempts = examiner.attempts(session, names)
        return Marked(names, reading.code, reading.problems, in_cells, written, attempts)

    def report(
        self, student: str, work: Work, marked: Marked, *, explains: bool = True
    ) -> Assessment:
        """The scores are the same whether or not it `explains` what was lost."""
        examiner, assignment = self.examiner, self.examiner.assignment
        names, attempts = marked.names, marked.attempts
        points = {name: assignment.exercises[name].points for name in names}
        result = partial(
            Result,
            assignment=assignment.name,
            student=student,
            max_score=round(sum(points.values()), 2),
        )
        if not marked.code:
            zero = partial(ExerciseResult, status="failed", score=0, auto_score=0)
            exercises = [zero(name=name, max_score=points[name]) for name in names]
            notes = list(map(Note, marked.problems))
            return Assessment(
                result(status="unreadable", score=0, exercises=exercises, notes=notes)
            )
        reading = Reading(assignment, work, marked.code, marked.problems)
        # Not the process that was marked, which has seen hidden input.
        with examiner.session(reading.code) as session:
            explainer = Explainer(
                examiner, self.key, self.plots, self.public, reading, session, self.reference
            )
            exercises = []
            for name in names:
                session.question = name
                if name in marked.written:
                    exercises.append(self._written(name, marked.written[name], reading))
                else:
                    exercises.append(
                        marked.in_cells.get(name)
                        or self._checked(
                            name, attempts[name], reading, explainer if explains else None
                        )
                    )
        status, score = tally(exercises)
        notes = notes_on(reading, [each.name for each in exercises if each.status == "passed"])
        too_long = (each for each in exercises if each.over_limit)
        notes += [
            Note(f"Your answer to `{it.name}` is too long. {it.over_limit}") for it in too_long
        ]
        answers_wrongly = any(each.example and each.example.difference for each in exercises)
        if assignment.config.uses and answers_wrongly and not examiner.stand_in:
            modules = ", ".join(f"`{module}.py`" for module in assignment.config.uses)
            notes.append(Note(f"A mistake in {modules} would show here too. Check those first."))
        disputed = set().union(*(each.marks.disputed_orders for each in attempts.values()))
        return Assessment(
            result(
                status=status,
                score=score,
                exercises=exercises,
                notes=notes,
                sources=reading.sources(),
                cells=work.cells,
            ),
            (*explainer.crashes, *(self._order_notice(name) for name in sorted(disputed))),
        )

    def _order_notice(self, name: str) -> str:
        is_strict = name in self.examiner.marker.suite.judge.plainly_ordered
        outcome = "lost marks, as the reference's are sorted" if is_strict else "kept their marks"
        return (
            f"Answers to `{name}` that are right but for the order of their rows or columns"
            f" {outcome}. Settle it in assignment.yaml, with `order: counts` or `order: by label`."
        )

    def _blank(self, name: str, reading: Reading) -> ExerciseResult:
        file, line, _ = reading.code.outline.spans.get(name, ("", 0, 0))
        return ExerciseResult(
            name=name,
            status="failed",
            score=None,
            auto_score=None,
            max_score=reading.assignment.exercises[name].points,
            place=reading.place(file, line),
        )

    def _in_cells(self, name: str, reading: Reading, session: Session) -> ExerciseResult | None:
        """A written answer in a notebook's cells. None if a function may hold it instead."""
        session.start()
        result, answer = self._blank(name, reading), reading.work.written[name]
        if name in reading.code.outline.spans and not reading.assignment.config.source:
            return None
        result.images = pictures(name, answer, session) if answer.text or answer.pasted else []
        if answer.text or result.images:
            result.status, result.answer = "pending", answer.text[:MAX_WRITTEN_CHARACTERS]
            result.over_limit = over_limit(answer.prose, reading.assignment.exercises[name].words)
        else:
            result.score = result.auto_score = 0
            message = "Write your answer in the cell below the question, and save the notebook."
            result.diagnosis = Diagnosis("error", "unanswered", message)
        return result

    def _written(self, name: str, reply: Reply, reading: Reading) -> ExerciseResult:
        result, text = self._blank(name, reading), value_of(reply)
        code, assignment = reading.code, reading.assignment
        # In practice the student can still put it right, so they are told what is wrong.
        if self.examiner.stand_in and not (isinstance(text, str) and text.strip()):
            text = unreturned_text(name, code, assignment.stub.read_text("utf-8-sig"))
        if isinstance(text, str) and text.strip():
            result.status, result.answer = "pending", text.strip()[:MAX_WRITTEN_CHARACTERS]
            result.over_limit = over_limit(text, assignment.exercises[name].words)
            return result
        finding = errors.absence(name, [name], code, assignment.config) or (
            errors.failed(reply.failure, name, code, assignment.config)
            if reply.failure
            else Finding("unanswered", "Return your answer as text.")
        )
        result.score = result.auto_score = 0
        place = reading.place(finding.file, finding.line)
        result.diagnosis = Diagnosis("error", finding.id, finding.message, place)
        return result

    def _checked(
        self, name: str, attempt: Attempt, reading: Reading, explainer: Explainer | None
    ) -> ExerciseResult:
        result, marks = self._blank(name, reading), attempt.marks
        result.checks = marks.checks
        result.score = result.auto_score = marks.score
        result.stand_ins = attempt.used
        result.changes_arguments = marks.changes_arguments
        if marks.perfect:
            result.status = "passed"
            return result
        if marks.causes & {"time", "total time"}:
            result.status = "stopped"
        if self.examiner.stand_in and not marks.all_right:
            parts = self.examiner.definitions(name, reading.code.outline)
            result.doubt = doubt(marks.failures, parts, reading.code)
        if not marks.score and (blank := _left_blank(name, reading)):
            result.diagnosis = Diagnosis("error", "unanswered", f"`{blank}` is not written yet.")
        elif explainer:
            with _only_own_failures(name, reading):
                explainer.explain(result, attempt)
        return result


@contextmanager
def _only_own_failures(name: str, reading: Reading) -> Iterator[None]:
    """Set aside the failed statements of other questions that use the same name."""
    code, answers = reading.code, set(reading.assignment.exercises[name].answers)
    skipped, invalid = code.skipped, list(code.outline.invalid)
    if answers and (lines := lines_of_question(code.sources[code.main], name)):
        others = [it for it in skipped or () if it.line not in lines and answers & set(it.names)]
        code.skipped = [each for each in skipped or () if each not in others]
        code.outline.invalid[:] = [each for each in invalid if each not in others]
    try:
        yield
    finally:
        code.skipped, code.outline.invalid[:] = skipped, invalid


def _left_blank(name: str, reading: Reading) -> str:
    """One of an exercise's answers that is still `...`, or a question's function that is a stub."""
    code, exercise = reading.code, reading.assignment.exercises[name]
    source = code.sources[code.main]
    if (own := code_of_question(source, name)) and re.search(r"^ *\.\.\.$", own, re.MULTILINE):
        return exercise.definitions[0]
    source = own or source
    for answer in exercise.definitions:
        values = re.findall(rf"^{re.escape(answer)} *=(.*)", source, re.MULTILINE)
        is_dots = values and values[-1].partition("#")[0].strip() == "..."
        if is_dots or (reading.assignment.config.source and answer in code.outline.unwritten):
            return answer
    return ""
