"""Find what is wrong with the answers to the examples. A false lead is worse than none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from grader.diagnosis.general import errors, matching, watching
from grader.diagnosis.general.accidents import explain
from grader.diagnosis.general.errors import Finding
from grader.diagnosis.general.evidence import Evidence, Trial, is_choice
from grader.diagnosis.general.locating import REWRITTEN, WRONG_STEP
from grader.diagnosis.general.reference_side import ReferenceSide
from grader.diagnosis.general.replay import Replay, known_mistake, wrong_kind
from grader.diagnosis.numeric import patterns
from grader.diagnosis.numeric.probing import (
    broken_invariance,
    misread_argument,
    stopped_early,
    unused_argument,
)
from grader.diagnosis.numeric.symptoms import symptom
from grader.diagnosis.numeric.terms import wrong_terms
from grader.grading.answer_key import ExerciseKey
from grader.grading.comparison.replies import is_real
from grader.grading.comparison.values import Mismatch
from grader.grading.marks import Marks
from grader.model.config import AssignmentConfig
from grader.model.result import Kind
from grader.protocol.messages import Call, Cause, Failure, Traced, clip
from grader.sandbox.session import Budget, Code, Session

# How much is left for a repair to say.
Need = Literal["the line", "the cause"]
# Each can be told without a word of what the code said on a hidden input.
_ACCIDENTS: tuple[Cause, ...] = (
    *("time", "total time", "crash", "exit", "disk", "size"),
    *("threads", "operations", "equals everything"),
)
_SYMPTOMS = ("not-finite", "overflow", "should-raise")
# No small edit mends these errors, or their message has already said what does.
_NOT_FOR_REPAIR = (
    *("not-implemented", "syntax-error", "undefined", "wrong-parameters", "removed-numpy-name"),
    *("forbidden-import", "forbidden-name", "missing-package", "missing-file", "not-permitted"),
    *("crash", "exit", "memory", "disk-limit", "thread-limit", "huge-answer", "input"),
    *("uninitialised", "equals-everything", "indentation"),
)
MAX_FINDINGS = 3
_SECONDS_TO_WATCH = 1.0


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    finding: Finding
    # The examples that it accounts for, the easiest first.
    trials: tuple[Trial, ...] = ()

    @property
    def cost(self) -> int:
        """An ordinary example stands for more marks than a special one."""
        return sum(1 if trial.sample.feature else 3 for trial in self.trials)

    @property
    def is_repairable(self) -> bool:
        return self.kind != "mistake" and self.finding.id not in _NOT_FOR_REPAIR


@dataclass(frozen=True)
class Diagnoser:
    """`session` has seen no hidden input."""

    evidence: Evidence
    session: Session
    reference: ReferenceSide | None
    passes_plainest_check: bool

    def diagnose(self, locate: Callable[[Need, list[Verdict]], list[Verdict]]) -> list[Verdict]:
        """The costliest first. `locate` adds the lines of a repair to what it is given."""
        evidence = self.evidence
        broken = self._errors()
        known = matching.match(evidence, evidence.key.mistakes)
        # Labels agree by chance on a few small examples.
        if known and all(is_choice(trial.expected, trial.args) for trial in evidence.wrong):
            known = matching.match(self._with_guides, self._with_guides.key.mistakes)
        named = [known] if known else matching.match_pair(evidence, evidence.key.mistakes)
        answered = tuple(trial for trial in evidence.wrong if trial not in broken)
        if known and known.complete:
            return self._one_mistake(known, broken)

        found = [Verdict("mistake", Finding(each.id, each.message), answered) for each in named]
        is_for_two = not found and patterns.two_classes_only(evidence)
        if is_for_two and (limit := patterns.two_classes_only(self._with_guides)):
            return locate("the cause", [Verdict("pattern", limit, tuple(evidence.wrong))])
        # With a wrong formula, a NaN on some special input is a symptom, and would mislead.
        if not found and any(not trial.sample.feature for trial in answered):
            broken = {
                trial: finding
                for trial, finding in broken.items()
                if not (trial.sample.feature and finding.id in _SYMPTOMS)
            }
        sound = replace(evidence, trials=[each for each in evidence.trials if each not in broken])
        is_settled = bool(found)
        if answered and not found:
            relations = self._relations(sound)
            # A relation between real numbers tells the whole story. Between whole ones it may not.
            is_settled = bool(relations) and is_real(answered[0].expected)
            is_settled &= not any(map(patterns.is_partial, relations))
            relations = relations or self._fitted_relation(sound)
            found = [Verdict("pattern", each, answered) for each in relations]
        is_explained = bool(found)
        found = sorted([*self._grouped(broken), *found], key=lambda each: -each.cost)
        if known and (others := patterns.special_cases(known.unexplained - broken.keys())):
            found.append(Verdict("pattern", others))
        if answered and not is_explained:
            return self._unexplained(sound, found, locate)
        if not any(each.is_repairable for each in found) or (
            is_settled and not broken and not known
        ):
            return found
        has_more = any(patterns.is_partial(each.finding) for each in found)
        return locate("the line" if is_explained and not has_more else "the cause", found)

    @cached_property
    def _with_guides(self) -> Evidence:
        """The evidence, with irregular inputs too if there is a reference to answer them."""
        evidence = self.evidence
        key = self.reference.key_with_guides(evidence.key) if self.reference else evidence.key
        known = len(evidence.key.samples)
        calls = [each.call for each in key.samples[known:]]
        replies = self.session.ask(calls, Budget.of(self.session.config))
        more = Evidence.gather(evidence.exercise, key, evidence.answer_rules, replies, first=known)
        return replace(more, trials=evidence.trials + more.trials)

    def _one_mistake(self, known: matching.Match, broken: dict[Trial, Finding]) -> list[Verdict]:
        """A mistake that also crashes on some input is one fault, not two."""
        answered = tuple(trial for trial in self.evidence.wrong if trial not in broken)
        if answered:
            return [Verdict("mistake", Finding(known.id, known.message), answered)]
        error = self._grouped(broken)[0]
        finding = replace(
            error.finding, id=known.id, message=f"{error.finding.message} {known.message}"
        )
        return [Verdict("mistake", finding, error.trials)]

    def _unexplained(
        self,
        sound: Evidence,
        found: list[Verdict],
        locate: Callable[[Need, list[Verdict]], list[Verdict]],
    ) -> list[Verdict]:
        """Some answers are wrong for no known reason, and `found` is only about the others."""
        probes, wrong = Budget(per_call=0.15, seconds=0.5, accidents=2), tuple(sound.wrong)

        def including(finding: Finding | None, verdicts: list[Verdict]) -> list[Verdict]:
            added = [Verdict("pattern", finding, wrong)] if finding else []
            return sorted([*verdicts, *added], key=lambda each: -each.cost)

        hint = (
            stopped_early(sound, self.session, probes)
            or patterns.exception_to_the_rule(sound, self.passes_plainest_check)
            or patterns.broken_rule(sound)
            or unused_argument(sound, self.session, probes)
        )
        if hint and hint.id == "right-except":  # this says why those examples are different
            hint = self._broken_invariance(sound, probes) or hint
        found = locate("the cause", including(hint, found))
        located = [it for it in found if it.kind == "located" or it.finding.id == WRONG_STEP]
        if any(each.finding.id not in (REWRITTEN, WRONG_STEP) for each in located):
            return found
        # A rewritten statement or a single step says little, so say what else can be seen.
        found = [each for each in found if each not in located]
        if not hint:
            hint = (
                misread_argument(sound, self.session, probes)
                or patterns.wrong_parts(sound)
                or symptom(sound)
                or self._broken_invariance(sound, probes)
            )
            if hint:
                found = including(hint, found)
            elif found and not located and any(not trial.sample.feature for trial in wrong):
                message = "Some of the answers that it does give are wrong too."
                found.append(Verdict("pattern", Finding("wrong-answers", message)))
        if located:
            return [*found[: MAX_FINDINGS - len(located)], *located]
        if self.reference:
            file = self.session.code.outline.spans.get(sound.exercise, ("",))[0]
            if last := watching.right_so_far(sound.wrong, self._trace, self.reference.trace, file):
                found.append(Verdict("pattern", last))
        return found

    def _broken_invariance(self, sound: Evidence, budget: Budget) -> Finding | None:
        reference = self.reference
        return (
            broken_invariance(sound, self.session, budget, reference.reply) if reference else None
        )

    def _relations(self, sound: Evidence) -> list[Finding]:
        shows_numbers = self.session.config.show_expected
        exact = patterns.swapped_parts(sound) or patterns.relation(
            sound, shows_numbers, fitted=False
        )
        if exact:
            return [exact]
        # Yes and no agree too easily by chance.
        is_telling = not all(isinstance(trial.expected, bool) for trial in sound.trials)
        if is_telling and (lookalike := matching.match(sound, sound.key.lookalikes)):
            return [Finding(lookalike.id, lookalike.message)]
        if (reference := self.reference) and (
            terms := wrong_terms(
                sound.trials,
                lambda: reference.terms(sound.exercise),
                lambda trial, value: sound.answer_rules.alike(
                    trial.sample.call, value, trial.expected
                ),
            )
        ):
            return terms
        return []

    def _fitted_relation(self, sound: Evidence) -> list[Finding]:
        fitted = patterns.relation(sound, self.session.config.show_expected, fitted=True)
        return [fitted] if fitted else []

    def _errors(self) -> dict[Trial, Finding]:
        code, config = self.session.code, self.session.config
        found = {t: errors.error_in(t, self.evidence, code, config) for t in self.evidence.wrong}
        return {trial: finding for trial, finding in found.items() if finding}

    def _grouped(self, broken: dict[Trial, Finding]) -> list[Verdict]:
        """One verdict for each different error, as its easiest example shows it."""
        groups: dict[tuple[str, str], list[Trial]] = {}
        for trial in sorted(broken, key=lambda trial: bool(trial.sample.feature)):
            failure, id = trial.reply.failure, broken[trial].id
            kind = (
                "not-finite" if id == "overflow" else id if failure or id in _SYMPTOMS else "form"
            )
            exception = failure.exception if failure and id == "exception" else ""
            groups.setdefault((id if id == "no-return" else kind, exception), []).append(trial)
        verdicts = []
        for trials in groups.values():
            first, names = trials[0], self.evidence.names(trials[0])
            finding = watching.sharpened(
                broken[first], first, names, self._trace, self.session.code
            )
            verdicts.append(Verdict("error", finding, tuple(trials)))
        return sorted(verdicts, key=lambda each: -each.cost)

    def _trace(self, call: Call) -> Traced:
        return self.session.trace(call, _SECONDS_TO_WATCH)


def changed_arguments(evidence: Evidence) -> Verdict:
    trials = tuple(trial for trial in evidence.trials if trial.reply.changed)
    names = dict(enumerate(evidence.names(trials[0]))) if trials else {}
    name = names.get(min(trials[0].reply.changed)) if trials else None
    what = f"`{name}`" if name else "an argument"
    message = (
        f"Your answers are right, but your function changes {what} in place, so its"
        " caller's data is no longer what it was. Work on a copy."
    )
    return Verdict("error", Finding("changes-arguments", message), trials)


def beyond_the_examples(exercise: str, marks: Marks, config: AssignmentConfig) -> list[Verdict]:
    """Every example is answered rightly, so only what the marks show can be said."""
    who = errors.subject(exercise, config)
    for cause in _ACCIDENTS:
        if cause in marks.causes:
            id, what = explain(Failure(cause), config)
            message = f"On an input of the checks, {who.lower()} {what}"
            return [Verdict("error", Finding(id, message))]
    if "raised" in marks.causes:
        message = f"{who} raises an exception on an input of the checks."
        return [Verdict("error", Finding("exception", message))]
    return []


def diagnose_replays(
    name: str, replays: list[Replay], key: ExerciseKey, code: Code, config: AssignmentConfig
) -> tuple[list[Verdict], Replay]:
    """Explain failed checks that are more than plain calls. Also gives the one to show."""
    failed = sorted(
        (each for each in replays if each.result.error), key=lambda it: len(it.case.lines)
    )
    if known := known_mistake(replays, key.behaviours):
        return [Verdict("mistake", Finding(known.id, known.message))], failed[0]
    groups: dict[tuple[str, int], list[tuple[Finding, Replay]]] = {}
    for each in failed:
        if finding := _error_in_replay(name, each, code, config):
            groups.setdefault((finding.id, finding.line), []).append((finding, each))
    firsts = [group[0] for group in sorted(groups.values(), key=len, reverse=True)]
    verdicts = [Verdict("error", finding) for finding, _ in firsts]
    return verdicts, firsts[0][1] if firsts else failed[0]


def _error_in_replay(
    name: str, replay: Replay, code: Code, config: AssignmentConfig
) -> Finding | None:
    if replay.failure:
        is_run = replay.failure.cause != "not run"
        return errors.failed(replay.failure, name, code, config) if is_run else None
    if not (kind := wrong_kind(replay)):
        # With no steps to show, as for a figure, the check's own words are all there is.
        error = replay.result.error
        is_told = isinstance(error, Mismatch) and config.show_expected and not replay.lines
        return Finding("objection", f"A check found that {clip(str(error))}.") if is_told else None
    if kind.id in ("no-return", "should-raise"):
        return Finding(kind.id, f"On the last line of the example, {kind}.")
    return Finding(kind.id, f"Your answer has the wrong form: {kind}.")
