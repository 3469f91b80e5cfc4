"""Explain the marks that one submission lost, by running it on inputs that are not secret."""

import hashlib
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.diagnosis.diagnose import (
    MAX_FINDINGS,
    Diagnoser,
    Need,
    Verdict,
    beyond_the_examples,
    changed_arguments,
    diagnose_replays,
)
from grader.diagnosis.general import errors
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, Trial
from grader.diagnosis.general.locating import FULL_EFFORT, Examples, Locator
from grader.diagnosis.general.plain_failures import failure_in_public_test
from grader.diagnosis.general.replay import objections, replay
from grader.diagnosis.general.snippets import snippet
from grader.diagnosis.general.watching import has_loop
from grader.diagnosis.prepared import Diagnostics
from grader.errors import GraderFault, UserError
from grader.grading.answer_key import ExerciseKey
from grader.grading.cases import Case
from grader.grading.definitions import definitions_of
from grader.grading.isolated.suite import Suite
from grader.grading.marks import MarkedExercise
from grader.grading.submission_code import SubmittedCode
from grader.model.figure import Figure
from grader.model.result import Diagnosis, ExerciseResult, Kind
from grader.protocol.calling import outcome
from grader.protocol.messages import Call, Failure, Reply
from grader.sandbox.session import Budget, Session

_EFFORTS: dict[Need, int] = {"the line": FULL_EFFORT // 3, "the cause": FULL_EFFORT}
# For all the exercises of one submission. Each test of an imported suite would repeat the search.
_SEARCHES, _SEARCHES_IF_IMPORTED = 6, 1
# Enough to see on which line a function hangs, once the checks have shown that it does.
_SECONDS_TO_FIND_A_HANG = 0.4
_log = logging.getLogger(__name__)


class Explainer:
    def __init__(
        self, diagnostics: Diagnostics, submitted: SubmittedCode, session: Session
    ) -> None:
        # What went wrong in diagnosis itself, for the instructor.
        self.crashes: list[str] = []
        self._grading = grading = diagnostics.grading
        self._key = diagnostics.key
        self._plots = diagnostics.plots
        self._public = diagnostics.public
        self._submitted = submitted
        self._session = session
        self._config = grading.assignment.config
        self._code = submitted.code
        self._drawn: set[str] = set()
        self._reference = diagnostics.reference
        self._searches = _SEARCHES_IF_IMPORTED if grading.rules.has_plain_run else _SEARCHES

    def explain(self, result: ExerciseResult, marked: MarkedExercise) -> None:
        """Give `result` its findings, example and figures."""
        try:
            with self._session.altered(self._grading.stand_ins(marked.stand_ins)):
                obvious = self._without_running(result, marked)
                verdicts = [obvious] if obvious else self._by_example(result, marked)
        except (GraderFault, UserError, OSError):
            raise
        except Exception as error:  # an answer too strange to explain must not cost the marks
            _log.exception("The diagnosis of `%s` failed.", result.name)
            self.crashes.append(
                f"Diagnosing `{result.name}` failed ({type(error).__name__}). Its marks stand."
            )
            self._session.close()
            return
        for verdict in verdicts[:MAX_FINDINGS]:
            finding = verdict.finding
            place = self._submitted.place(finding.file, finding.line)
            result.findings.append(Diagnosis(verdict.kind, finding.id, finding.message, place))
        if verdicts:
            result.diagnosis = result.findings[0]
            result.behaviour = result.behaviour or _fingerprint(result.diagnosis.id, result)

    def _without_running(self, result: ExerciseResult, marked: MarkedExercise) -> Verdict | None:
        name, code, failures = result.name, self._code, marked.marks.failures
        if not self._grading.rules.is_final and (obstacle := self._obstacle(name, marked)):
            return Verdict("error", Finding("broken-helper", obstacle))
        parts = definitions_of(self._grading, name, code.outline)
        finding = errors.absence(name, parts, code, self._config) or errors.stray_line(parts, code)
        known = self._grading.suite.rehearsal.interface.modules.values()
        expected = {each for names in known for each in names.defined}
        # The outline says that these are missing too, so this owes nothing to a hidden input.
        missing = expected - code.outline.mentions.keys()
        undefined = (each for each in failures if each.cause == "undefined")
        named = (
            Failure("undefined", message=it.message) for it in undefined if it.message in missing
        )
        if not finding and (failure := marked.forbidden_use or next(named, None)):
            finding = errors.failed(failure, name, code, self._config)
        return Verdict("error", finding) if finding else None

    def _obstacle(self, name: str, marked: MarkedExercise) -> str:
        """In practice nothing can stand in, so a caller cannot be judged before its helpers."""
        if helpers := " and ".join(f"`{helper}`" for helper in marked.broken_helpers):
            return f"It relies on {helpers}, which must be put right first."
        reached = self._code.outline.reach(name).intersection(self._config.uses)
        if absent := sorted(module for module in reached if not self._code.sources[module]):
            return f"It relies on your own `{absent[0]}.py`: copy that into this folder."
        return ""

    def _by_example(self, result: ExerciseResult, marked: MarkedExercise) -> list[Verdict]:
        name, marks = result.name, marked.marks
        key = self._key(name)
        evidence = self._evidence(name, key, marked)
        result.behaviour = evidence.behaviour([check.passed for check in result.checks])
        if any(not each.reply.failure for each in evidence.trials) and not (
            "time" in marks.causes or marks.all_right
        ):
            result.figures = self._figures(name)
        if evidence.wrong:
            return self._by_calls(result, marked, evidence)
        if marks.all_right:
            verdict = changed_arguments(evidence)
            if verdict.trials:
                self._show(result, evidence, verdict.trials[0])
            return [verdict]
        suite = self._public()
        cases = [each for each in suite.cases(name) if not (key.samples and each.is_plain)]
        verdicts = self._by_replay(result, marked, suite, cases)
        if verdicts is None and self._grading.assignment.exercises[name].public:
            finding = failure_in_public_test(self._grading, suite.checks.file, self._code, name)
            verdicts = [Verdict("error", finding)] if finding else None
        if verdicts is None:
            verdicts = self._by_fresh_example(result, marked)
        return beyond_the_examples(name, marks, self._config) if verdicts is None else verdicts

    def _budget(self, marked: MarkedExercise) -> Budget:
        seconds = min(_SECONDS_TO_FIND_A_HANG, self._config.limits.seconds)
        hangs = "time" in marked.marks.causes
        return Budget(seconds, 2 * seconds, accidents=1) if hangs else Budget.of(self._config)

    def _evidence(self, name: str, key: ExerciseKey, marked: MarkedExercise) -> Evidence:
        replies = self._session.ask([sample.call for sample in key.samples], self._budget(marked))
        return Evidence.gather(name, key, self._grading.suite.answer_rules, replies)

    def _by_calls(
        self, result: ExerciseResult, marked: MarkedExercise, evidence: Evidence
    ) -> list[Verdict]:
        def locate(need: Need, found: list[Verdict]) -> list[Verdict]:
            return self._with_repair(result.name, marked, Examples(evidence.key), need, found)

        plainest = result.checks[:1]
        is_sound = all(check.passed == check.cases for check in plainest)
        verdicts = Diagnoser(evidence, self._session, self._reference, is_sound).diagnose(locate)
        trials = next((each.trials for each in verdicts if each.trials), evidence.wrong)
        # An example adds nothing when there is no function to try it on.
        if not (verdicts and verdicts[0].finding.id in ("syntax-error", "undefined")):
            self._show(result, evidence, trials[0])
        return verdicts

    def _show(self, result: ExerciseResult, evidence: Evidence, trial: Trial) -> None:
        shows, call = self._config.show_expected, trial.sample.call
        # Nobody should be asked to paste code that hangs or crashes.
        is_safe = not trial.reply.failure or trial.reply.failure.cause == "raised"
        program = snippet(call, evidence.names(trial), self._session, shows) if is_safe else ""
        result.example = evidence.example(trial, program, shows)

    def _by_replay(
        self, result: ExerciseResult, marked: MarkedExercise, suite: Suite, cases: list[Case]
    ) -> list[Verdict] | None:
        """None if all these cases pass."""
        name = result.name
        replays = replay(suite, cases, self._session, self._budget(marked))
        if not any(each.result.error for each in replays):
            return None
        verdicts, shown = diagnose_replays(name, replays, self._key(name), self._code, self._config)
        result.example = shown.example(self._config.show_expected)
        seen = objections({each.case: each.result for each in replays})
        result.behaviour = _fingerprint((seen, result.example and result.example.actual), result)
        if verdicts and not any(each.is_repairable for each in verdicts):
            return verdicts
        return self._with_repair(
            name, marked, Examples(suite=suite, cases=cases), "the cause", verdicts
        )

    def _by_fresh_example(
        self, result: ExerciseResult, marked: MarkedExercise
    ) -> list[Verdict] | None:
        """Only hidden checks fail, so have them draw other inputs. None if those show nothing."""
        name, reference, answer_rules = (
            result.name,
            self._reference,
            self._grading.suite.answer_rules,
        )
        if not reference:
            return None
        budget = self._budget(marked)

        def fault(call: Call, expected: Reply) -> str:
            [reply] = self._session.ask([call], budget)
            objection = answer_rules.objection(call, reply, expected)
            how = reply.failure and (reply.failure.exception or reply.failure.cause)
            return how or type(objection).__name__ if objection else ""

        hidden = self._grading.suite.cases(name)
        failed = [case for case in hidden if case.id in marked.marks.failed]
        for suite, cases in reference.fresh_cases(failed):
            lines = (line for case in cases if case.is_plain for line in case.lines)
            for line in lines if self._key(name).samples else ():
                if line.call.function == name and (how := fault(line.call, line.reply)):
                    key = reference.key_with(name, line.call, partial(_is_same, fault, how))
                    if (evidence := self._evidence(name, key, marked)).wrong:
                        return self._by_calls(result, marked, evidence)
            if (verdicts := self._by_replay(result, marked, suite, cases)) is not None:
                return verdicts
        return None

    def _with_repair(
        self,
        name: str,
        marked: MarkedExercise,
        examples: Examples,
        need: Need,
        found: list[Verdict],
    ) -> list[Verdict]:
        parts = definitions_of(self._grading, name, self._code.outline)
        waits = "time" in marked.marks.causes and not any(has_loop(it, self._code) for it in parts)
        if waits or not self._searches:
            return found
        self._searches -= 1
        locator = Locator(self._grading, self._code, name, marked.stand_ins, self._reference)
        if not (
            repair := locator.repair(examples, _EFFORTS[need], [each.finding for each in found])
        ):
            return found
        kept = found[: MAX_FINDINGS - 1]
        lines = repair.findings(MAX_FINDINGS - len(kept), self._label)
        kind: Kind = "located" if repair.is_located else "pattern"
        return [*kept, *(Verdict(kind, each) for each in lines)]

    def _label(self, file: str, line: int) -> str:
        return self._submitted.work.place(file, line).label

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


def _is_same(fault: Callable[[Call, Reply], str], how: str, call: Call, expected: Reply) -> bool:
    return fault(call, expected) == how


def _fingerprint(seen: object, result: ExerciseResult) -> str:
    passes = [check.passed for check in result.checks]
    return hashlib.sha256(ascii([seen, passes]).encode()).hexdigest()[:12]
