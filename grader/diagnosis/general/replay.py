"""Explain a failed public check by what it did with the student's code, step by step."""

from dataclasses import dataclass

from grader.diagnosis.finding import Finding
from grader.diagnosis.general import errors
from grader.grading.answer_key import Behaviour, ExerciseKey
from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.literal import display, source
from grader.grading.comparison.values import Mismatch, WrongKind, simplified
from grader.grading.isolated.suite import Suite
from grader.grading.transcript import SCRIPT, Transcript, TranscriptLine
from grader.model.config import AssignmentConfig
from grader.model.result import Example
from grader.protocol import codec
from grader.protocol.messages import Failure, clip
from grader.sandbox.session import Budget, Code, Session

_MAX_SHOWN_LINES = 12
_MAX_LINE_LENGTH = 300


@dataclass(frozen=True)
class Replay:
    """One public case, run again on the student's code."""

    case: Case
    result: CaseResult
    lines: list[TranscriptLine]

    @property
    def failure(self) -> Failure | None:
        """What went wrong in the student's code, unless it went wrong in the reference's too."""
        failure, at = self.result.failure, len(self.lines) - 1
        expected = self.case.lines[at].reply.failure if 0 <= at < len(self.case.lines) else None
        ended_in_it = (
            not self.lines
            or self.lines[-1].reply.failure
            or (failure and failure.cause != "raised")
        )
        is_expected = failure and expected and failure.exception == expected.exception
        return failure if ended_in_it and not is_expected else None

    def example(self, show_expected: bool) -> Example | None:
        """Return the steps up to the wrong reply, as the student's page shows them."""
        pairs = list(zip(self.lines, self.case.lines, strict=False))
        wrong = [at for at, (actual, expected) in enumerate(pairs) if _differ(actual, expected)]
        if not self.lines:
            return None
        at = len(self.lines) - 1 if self.failure or not wrong else wrong[-1]
        actual = self.lines[at]
        expected = (
            pairs[at][1] if at < len(pairs) and _code(actual) == _code(pairs[at][1]) else None
        )
        steps = [clip(_code(line), _MAX_LINE_LENGTH) for line in self.lines[: at + 1]]
        if len(steps) > _MAX_SHOWN_LINES:
            steps[2 : 3 - _MAX_SHOWN_LINES] = ["..."]
        error = self.result.error
        is_told = show_expected and isinstance(error, Mismatch) and not self.failure
        shows_printing = actual.call.function == SCRIPT or bool(
            expected and expected.reply.output.printed
        )
        output = actual.reply.output
        return Example(
            inputs={},
            expected=_shown(expected, shows_printing) if expected and show_expected else None,
            actual=_shown(actual, shows_printing),
            difference=clip(str(error)) if is_told else "",
            printed=clip(output.errors if shows_printing else output.printed + output.errors),
            snippet="",
            steps="\n".join(steps),
        )


def replay_cases(suite: Suite, cases: list[Case], session: Session, budget: Budget) -> list[Replay]:
    """Run each case on the student's code, and record its steps."""
    replays = []
    for case in cases:
        transcript = Transcript(suite.checks.surroundings.folder)
        replays.append(
            Replay(case, suite.live.run(case, session, budget, transcript), transcript.lines)
        )
    return replays


def objections(results: dict[Case, CaseResult]) -> dict[str, str]:
    """Say how each case failed, in words that are the same for two versions of one mistake."""
    return {case.id: _objection(result.error) for case, result in results.items()}


def findings_from_replays(
    name: str, replays: list[Replay], key: ExerciseKey, code: Code, config: AssignmentConfig
) -> tuple[list[Finding], Replay]:
    """Return the findings on the failed cases, the commonest first, and the case to show."""
    failed = [replay for replay in replays if replay.result.error]
    failed.sort(key=lambda replay: len(replay.case.lines))
    if known := _known_mistake(replays, key.behaviours):
        return [Finding("mistake", known.id, known.message)], failed[0]
    groups: dict[tuple[str, int], list[tuple[Finding, Replay]]] = {}
    for replay in failed:
        if finding := _error_in(name, replay, code, config):
            groups.setdefault((finding.id, finding.line), []).append((finding, replay))
    firsts = [group[0] for group in sorted(groups.values(), key=len, reverse=True)]
    return [finding for finding, _ in firsts], firsts[0][1] if firsts else failed[0]


def _error_in(name: str, replay: Replay, code: Code, config: AssignmentConfig) -> Finding | None:
    if failure := replay.failure:
        return (
            None if failure.cause == "not run" else errors.from_failure(failure, name, code, config)
        )
    error = replay.result.error
    if isinstance(error, WrongKind):
        if error.id in ("no-return", "should-raise"):
            return Finding("error", error.id, f"On the last line of the example, {error}.")
        return Finding("error", error.id, f"Your answer has the wrong form: {error}.")
    # With no steps to show, as for a figure, the check's own words are all there is.
    if isinstance(error, Mismatch) and config.show_expected and not replay.lines:
        return Finding("error", "objection", f"A check found that {clip(str(error))}.")
    return None


def _known_mistake(replays: list[Replay], behaviours: list[Behaviour]) -> Behaviour | None:
    """Return the one mistake that fails just these cases in just this way.

    Some answer must be wrong, since exceptions alone look too much alike.
    """
    seen = objections({replay.case: replay.result for replay in replays})
    fitting = [behaviour for behaviour in behaviours if behaviour.objections == seen]
    is_telling = any(isinstance(replay.result.error, Mismatch) for replay in replays)
    return fitting[0] if is_telling and len(fitting) == 1 else None


def _objection(error: BaseException | None) -> str:
    return str(error) if isinstance(error, Mismatch) else "failed" if error else ""


def _differ(actual: TranscriptLine, expected: TranscriptLine) -> bool:
    shows_printing = bool(expected.reply.output.printed)
    return not actual.binds and _shown(actual, shows_printing) != _shown(expected, shows_printing)


def _code(line: TranscriptLine) -> str:
    """Write one step as the Python, or the shell command, that a student would type."""
    call, values = line.call, line.call.values()
    if call.function == SCRIPT:
        file, arguments, typed = values
        command = " ".join(["$ python", file, *(arguments or ())])
        return command + (f"   # typing {typed!r}" if typed else "")
    texts = list(map(source, values))
    named = len(texts) - len(call.keywords)
    texts[named:] = [
        f"{name}={text}" for name, text in zip(call.keywords, texts[named:], strict=True)
    ]
    pieces = line.form.split("{}")
    code = (
        "".join(map("".join, zip(pieces, [*texts, ""], strict=False)))
        if line.form
        else f"{call.function}({', '.join(texts)})"
    )
    return f"{line.binds} = {code}" if line.binds else code


def _shown(line: TranscriptLine, shows_printing: bool) -> str:
    """Write what one step gave: its value, what it printed and what it changed."""
    reply = line.reply
    if reply.failure and reply.failure.builtin != "SystemExit":
        return f"raises {reply.failure.exception}" if reply.failure.exception else "no answer"
    value = simplified(codec.decode(reply.value)) if reply.value else None
    parts = []
    if shows_printing:
        parts.append(clip(reply.output.printed.replace(codec.FOLDER, ".").rstrip("\n")))
    if reply.failure:
        parts.append(f"(exits with {reply.failure.message or 0})")
    elif value is not None or not (shows_printing or reply.changed):
        parts.append(display(value))
    parts += [
        f"argument {position + 1} becomes {display(simplified(codec.decode(now)))}"
        for position, now in reply.changed.items()
    ]
    return "\n".join(parts) or "(prints nothing)"
