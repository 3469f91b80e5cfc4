"""Build a submission's result record: its marks, and feedback that is safe to hand back.

All that the student's code says here, it says in a process that has seen no hidden input.
"""

from collections.abc import Collection
from functools import partial
from typing import Any

from grader.diagnosis.diagnose import Verdict, diagnose
from grader.diagnosis.general import errors
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, value_of
from grader.diagnosis.general.locating import Edit, locate
from grader.diagnosis.general.notes import notes_on
from grader.errors import GraderFault, UserError
from grader.grading.examiner import Attempt, Examiner
from grader.grading.submission_code import Reading, Unreadable
from grader.model.figure import Figure
from grader.model.result import Diagnosis, ExerciseResult, Note, Result, tally
from grader.model.work import Work
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Reply
from grader.sandbox.session import Budget, Session

MAX_WRITTEN_CHARACTERS = 10_000
# Enough to see on which line a function hangs, once the checks have shown that it does.
_SECONDS_TO_FIND_A_HANG = 0.4


def examine(examiner: Examiner, student: str, work: Work, only: Collection[str] = ()) -> Result:
    assignment = examiner.assignment
    names = [name for name in assignment.exercises if name in only or not only]
    points = {name: assignment.exercises[name].points for name in names}
    result = partial(
        Result,
        assignment=assignment.name,
        student=student,
        max_score=round(sum(points.values()), 2),
    )
    try:
        reading = Reading.of(assignment, work)
    except Unreadable as problem:
        zero = partial(ExerciseResult, status="failed", score=0, auto_score=0)
        exercises = [zero(name=name, max_score=points[name]) for name in names]
        return result(status="unreadable", score=0, exercises=exercises, notes=[Note(str(problem))])

    with examiner.session(reading.code) as session:
        written = examiner.written_answers(session, names)
        attempts = examiner.attempts(session, names)
        if examiner.stand_in:
            session.close()  # it has seen hidden input
        report = _ResultBuilder(examiner, reading, session)
        exercises = [
            report.written(name, written[name])
            if name in written
            else report.of(name, attempts[name])
            for name in names
        ]
    status, score = tally(exercises)
    notes = notes_on(reading)
    answers_wrongly = any(each.example and each.example.difference for each in exercises)
    if assignment.config.uses and answers_wrongly and not examiner.stand_in:
        modules = ", ".join(f"`{module}.py`" for module in assignment.config.uses)
        notes.append(Note(f"A mistake in {modules} would show here too. Check those first."))
    return result(
        status=status,
        score=score,
        exercises=exercises,
        notes=notes,
        sources=reading.sources(),
        cells=work.cells,
    )


class _ResultBuilder:
    def __init__(self, examiner: Examiner, reading: Reading, session: Session) -> None:
        self._examiner = examiner
        self._config = examiner.assignment.config
        self._reading = reading
        self._code = reading.code
        self._session = session
        self._drawn: set[str] = set()

    def written(self, name: str, reply: Reply) -> ExerciseResult:
        result, text = self._blank(name), value_of(reply)
        if isinstance(text, str) and text.strip():
            result.status, result.answer = "pending", text.strip()[:MAX_WRITTEN_CHARACTERS]
            return result
        finding = errors.absence(name, self._code, self._config) or (
            errors.failed(reply.failure, name, self._code, self._config)
            if reply.failure
            else Finding("unanswered", "Return your answer as text.")
        )
        result.score = result.auto_score = 0
        result.diagnosis = self._diagnosis(Verdict("error", finding))
        return result

    def of(self, name: str, attempt: Attempt) -> ExerciseResult:
        result, marks = self._blank(name), attempt.marks
        result.checks = marks.checks
        if marks.fault:
            result.status = "fault"
            return result
        result.score = result.auto_score = marks.score
        result.stand_ins = attempt.used
        result.changes_arguments = marks.changes_arguments
        if marks.perfect:
            result.status = "passed"
            return result
        if "time" in marks.causes:
            result.status = "stopped"
        if not self._examiner.stand_in and (obstacle := self._obstacle(name, attempt)):
            result.diagnosis = Diagnosis("error", "broken-helper", obstacle)
        else:
            try:
                with self._session.helped_by(self._examiner.helpers(attempt.stand_ins)):
                    self._explain(result, attempt)
            except (GraderFault, UserError, OSError):
                raise
            except Exception:  # an answer too strange to explain must not cost the marks
                self._session.close()
        return result

    def _obstacle(self, name: str, attempt: Attempt) -> str:
        """In practice nothing can stand in, so a caller cannot be judged before its helpers."""
        if helpers := " and ".join(f"`{helper}`" for helper in attempt.broken_helpers):
            return f"It relies on {helpers}, which must be put right first."
        reached = self._code.outline.reach(name).intersection(self._config.uses)
        if absent := sorted(module for module in reached if not self._code.sources[module]):
            return f"It relies on your own `{absent[0]}.py`: copy that into this folder."
        return ""

    def _blank(self, name: str) -> ExerciseResult:
        file, line, _ = self._code.outline.spans.get(name, ("", 0, 0))
        return ExerciseResult(
            name=name,
            status="failed",
            score=None,
            auto_score=None,
            max_score=self._examiner.assignment.exercises[name].points,
            place=self._reading.place(file, line),
        )

    def _explain(self, result: ExerciseResult, attempt: Attempt) -> None:
        examiner, key = self._examiner, self._examiner.key(result.name)
        hangs = result.status == "stopped"
        seconds = min(_SECONDS_TO_FIND_A_HANG, self._config.limits.seconds)
        budget = Budget(seconds, 2 * seconds, accidents=1) if hangs else Budget.of(self._config)
        replies = self._session.ask([sample.call for sample in key.samples], budget)
        evidence = Evidence.gather(result.name, key, examiner.judge, replies)

        search = partial(self._locate, evidence, attempt)
        verdict = diagnose(evidence, attempt.marks, self._code, self._config, search)
        result.diagnosis = self._diagnosis(verdict) if verdict else None
        result.behaviour = evidence.behaviour([check.passed for check in result.checks])
        trial = (verdict and verdict.trial) or next(iter(evidence.wrong), None)
        # An example adds nothing when there is no function to try it on.
        if trial and not (verdict and verdict.finding.id in ("syntax-error", "undefined")):
            module = examiner.assignment.name
            result.example = evidence.example(trial, module, self._config.show_expected)
        answers_some = any(not each.reply.failure for each in evidence.trials)
        if answers_some and not hangs and not attempt.marks.all_right:
            result.figures = self._figures(result.name)

    def _locate(self, evidence: Evidence, attempt: Attempt) -> Finding | None:
        def confirm(edit: Edit) -> bool:
            helpers = self._examiner.helpers(attempt.stand_ins)
            with self._examiner.session(self._code) as apart, apart.helped_by(helpers):
                source = partial(apart.ask_edited, edit)
                return self._examiner.marker.clears(
                    evidence.exercise, source, Budget.of(self._config)
                )

        outline, assignment = self._code.outline, self._examiner.assignment
        helpers = outline.reach(evidence.exercise) - assignment.exercises.keys()
        functions = [
            name for name in (evidence.exercise, *sorted(helpers)) if name in outline.spans
        ]
        return locate(evidence, self._session, functions, confirm)

    def _figures(self, exercise: str) -> dict[str, Figure]:
        budget = Budget(_SECONDS_TO_FIND_A_HANG, self._config.limits.seconds, accidents=1)

        def answer(call: Call) -> Any:
            return outcome(self._session.ask([call], budget)[0])

        figures = {}
        for name, plot in self._examiner.plots.items():
            if exercise in plot.exercises and name not in self._drawn:
                self._drawn.add(name)
                try:
                    figures[name] = plot.draw(answer)
                except GraderFault:
                    raise
                except Exception:  # answers too wrong to draw
                    continue
        return figures

    def _diagnosis(self, verdict: Verdict) -> Diagnosis:
        finding = verdict.finding
        place = self._reading.place(finding.file, finding.line)
        return Diagnosis(verdict.kind, finding.id, finding.message, place)
