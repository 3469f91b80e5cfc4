"""Explain the marks that one submission lost, by running it on the public examples."""

import hashlib
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.diagnosis.diagnose import Verdict, beyond_the_examples, diagnose, diagnose_replays
from grader.diagnosis.general import errors
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.locating import Edit, locate
from grader.diagnosis.general.replay import objections, replay
from grader.diagnosis.numeric.plotting import Plot
from grader.errors import GraderFault, UserError
from grader.grading.answer_key import ExerciseKey
from grader.grading.examiner import Attempt, Examiner
from grader.grading.submission_code import Reading
from grader.grading.suite import Suite
from grader.model.figure import Figure
from grader.model.result import Diagnosis, ExerciseResult
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Failure
from grader.sandbox.session import Budget, Session

# Enough to see on which line a function hangs, once the checks have shown that it does.
_SECONDS_TO_FIND_A_HANG = 0.4
_log = logging.getLogger(__name__)


class Explainer:
    def __init__(
        self,
        examiner: Examiner,
        key: Callable[[str], ExerciseKey],
        plots: dict[str, Plot],
        public: Callable[[], Suite],
        reading: Reading,
        session: Session,
    ) -> None:
        # What went wrong in diagnosis itself, for the instructor.
        self.crashes: list[str] = []
        self._examiner = examiner
        self._key = key
        self._plots = plots
        self._public = public
        self._reading = reading
        self._session = session
        self._config = examiner.assignment.config
        self._code = reading.code
        self._drawn: set[str] = set()

    def explain(self, result: ExerciseResult, attempt: Attempt) -> None:
        """Give `result` its diagnosis, example and figures."""
        result.method_marks = attempt.marks.method_marks
        try:
            with self._session.altered(self._examiner.helpers(attempt.stand_ins)):
                verdict = self._without_running(result, attempt) or self._by_example(
                    result, attempt
                )
        except (GraderFault, UserError, OSError):
            raise
        except Exception as error:  # an answer too strange to explain must not cost the marks
            _log.exception("The diagnosis of `%s` failed.", result.name)
            self.crashes.append(
                f"Diagnosing `{result.name}` failed ({type(error).__name__}). Its marks stand."
            )
            self._session.close()
            return
        if verdict:
            finding = verdict.finding
            place = self._reading.place(finding.file, finding.line)
            result.diagnosis = Diagnosis(verdict.kind, finding.id, finding.message, place)
            result.behaviour = result.behaviour or _fingerprint(finding.id, result)

    def _without_running(self, result: ExerciseResult, attempt: Attempt) -> Verdict | None:
        name, code, failures = result.name, self._code, attempt.marks.failures
        if not self._examiner.stand_in and (obstacle := self._obstacle(name, attempt)):
            return Verdict("error", Finding("broken-helper", obstacle))
        parts = self._examiner.definitions(name, code.outline)
        finding = errors.absence(name, parts, code, self._config)
        known = self._examiner.marker.suite.rehearsal.interface.modules.values()
        expected = {each for names in known for each in names.defined}
        # The outline says that these are missing too, so this owes nothing to a hidden input.
        missing = expected - code.outline.mentions.keys()
        undefined = (each for each in failures if each.cause == "undefined")
        named = (
            Failure("undefined", message=it.message) for it in undefined if it.message in missing
        )
        if not finding and (failure := attempt.refusal or next(named, None)):
            finding = errors.failed(failure, name, code, self._config)
        return Verdict("error", finding) if finding else None

    def _obstacle(self, name: str, attempt: Attempt) -> str:
        """In practice nothing can stand in, so a caller cannot be judged before its helpers."""
        if helpers := " and ".join(f"`{helper}`" for helper in attempt.broken_helpers):
            return f"It relies on {helpers}, which must be put right first."
        reached = self._code.outline.reach(name).intersection(self._config.uses)
        if absent := sorted(module for module in reached if not self._code.sources[module]):
            return f"It relies on your own `{absent[0]}.py`: copy that into this folder."
        return ""

    def _by_example(self, result: ExerciseResult, attempt: Attempt) -> Verdict | None:
        name, marks, config = result.name, attempt.marks, self._config
        key, judge = self._key(name), self._examiner.marker.suite.judge
        hangs = "time" in marks.causes
        seconds = min(_SECONDS_TO_FIND_A_HANG, config.limits.seconds)
        budget = Budget(seconds, 2 * seconds, accidents=1) if hangs else Budget.of(config)
        replies = self._session.ask([sample.call for sample in key.samples], budget)
        evidence = Evidence.gather(name, key, judge, replies)
        result.behaviour = evidence.behaviour([check.passed for check in result.checks])
        if any(not each.reply.failure for each in evidence.trials) and not (
            hangs or marks.all_right
        ):
            result.figures = self._figures(name)
        if evidence.wrong:
            verdict = diagnose(
                evidence, self._code, config, partial(self._locate, evidence, attempt)
            )
        elif not marks.all_right and (replayed := self._by_replay(result, key, budget)):
            return replayed[0]
        else:
            verdict = beyond_the_examples(evidence, marks, config)
        trial = (verdict and verdict.trial) or next(iter(evidence.wrong), None)
        # An example adds nothing when there is no function to try it on.
        if trial and not (verdict and verdict.finding.id in ("syntax-error", "undefined")):
            file = self._code.outline.spans.get(name, (self._code.main,))[0]
            module = file.removesuffix(".py") if file in config.files else self._code.main
            result.example = evidence.example(trial, module, config.show_expected)
        return verdict

    def _by_replay(
        self, result: ExerciseResult, key: ExerciseKey, budget: Budget
    ) -> tuple[Verdict | None] | None:
        """None if every public check that is more than plain calls passes."""
        suite = self._public()
        cases = [each for each in suite.cases(result.name) if not (key.samples and each.is_plain)]
        replays = replay(suite, cases, self._session, budget)
        if not any(each.result.error for each in replays):
            return None
        verdict, shown = diagnose_replays(result.name, replays, key, self._code, self._config)
        result.example = shown.example(self._config.show_expected)
        seen = objections({each.case: each.result for each in replays})
        result.behaviour = _fingerprint((seen, result.example and result.example.actual), result)
        return (verdict,)

    def _locate(self, evidence: Evidence, attempt: Attempt) -> Finding | None:
        examiner = self._examiner

        def confirm(edit: Edit) -> bool:
            helpers = examiner.helpers(attempt.stand_ins)
            with examiner.session(self._code) as apart, apart.altered(helpers, edit):
                budget = examiner.marker.budget(evidence.exercise)
                return examiner.marker.clears(evidence.exercise, apart, budget)

        outline = self._code.outline
        helpers = outline.reach(evidence.exercise) - examiner.assignment.exercises.keys()
        functions = [
            name for name in (evidence.exercise, *sorted(helpers)) if name in outline.spans
        ]
        return locate(evidence, self._session, functions, confirm)

    def _figures(self, exercise: str) -> dict[str, Figure]:
        budget = Budget(_SECONDS_TO_FIND_A_HANG, self._config.limits.seconds, accidents=1)

        def answer(call: Call) -> Any:
            return outcome(self._session.ask([call], budget)[0])

        figures = {}
        for name, plot in self._plots.items():
            if exercise in plot.exercises and name not in self._drawn:
                self._drawn.add(name)
                try:
                    figures[name] = plot.draw(answer)
                except GraderFault:
                    raise
                except (Exception, SystemExit):  # answers too wrong to draw
                    continue
        return figures


def _fingerprint(seen: object, result: ExerciseResult) -> str:
    passes = [check.passed for check in result.checks]
    return hashlib.sha256(ascii([seen, passes]).encode()).hexdigest()[:12]
