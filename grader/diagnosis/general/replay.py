"""Explain a failed public check by what it did with the student's code, step by step."""

from dataclasses import dataclass

from grader.grading.answer_key import Behaviour
from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.literal import display, source
from grader.grading.comparison.values import Mismatch, WrongKind, simplified
from grader.grading.isolated.suite import Suite
from grader.grading.transcript import SCRIPT, Line, Transcript
from grader.model.result import Example
from grader.protocol import codec
from grader.protocol.messages import Failure, clip
from grader.sandbox.session import Budget, Session

_MAX_SHOWN_LINES = 12
_MAX_LINE_LENGTH = 300


@dataclass(frozen=True)
class Replay:
    """One public case, run again on the student's code."""

    case: Case
    result: CaseResult
    lines: list[Line]

    @property
    def failure(self) -> Failure | None:
        """What went wrong in the student's code, unless it went wrong in the reference's too."""
        failure, at = self.result.failure, len(self.lines) - 1
        theirs = self.case.lines[at].reply.failure if 0 <= at < len(self.case.lines) else None
        ended_in_it = (
            not self.lines
            or self.lines[-1].reply.failure
            or (failure and failure.cause != "raised")
        )
        is_expected = failure and theirs and failure.exception == theirs.exception
        return failure if ended_in_it and not is_expected else None

    def example(self, show_expected: bool) -> Example | None:
        """The lines up to the first wrong reply, as far as that can be told."""
        pairs = list(zip(self.lines, self.case.lines, strict=False))
        wrong = [at for at, (ours, theirs) in enumerate(pairs) if _differ(ours, theirs)]
        if not self.lines:
            return None
        at = len(self.lines) - 1 if self.failure or not wrong else wrong[-1]
        ours = self.lines[at]
        theirs = pairs[at][1] if at < len(pairs) and _code(ours) == _code(pairs[at][1]) else None
        steps = [clip(_code(line), _MAX_LINE_LENGTH) for line in self.lines[: at + 1]]
        if len(steps) > _MAX_SHOWN_LINES:
            steps[2 : 3 - _MAX_SHOWN_LINES] = ["..."]
        error = self.result.error
        is_told = show_expected and isinstance(error, Mismatch) and not self.failure
        shows_printing = ours.call.function == SCRIPT or bool(
            theirs and theirs.reply.output.printed
        )
        output = ours.reply.output
        return Example(
            inputs={},
            expected=_shown(theirs, shows_printing) if theirs and show_expected else None,
            actual=_shown(ours, shows_printing),
            difference=clip(str(error)) if is_told else "",
            printed=clip(output.errors if shows_printing else output.printed + output.errors),
            snippet="",
            steps="\n".join(steps),
        )


def replay(suite: Suite, cases: list[Case], session: Session, budget: Budget) -> list[Replay]:
    replays = []
    for case in cases:
        transcript = Transcript(suite.checks.surroundings.folder)
        replays.append(
            Replay(case, suite.live.run(case, session, budget, transcript), transcript.lines)
        )
    return replays


def objections(results: dict[Case, CaseResult]) -> dict[str, str]:
    """How each case failed, in words that are the same for two versions of one mistake."""
    return {case.id: _objection(result.error) for case, result in results.items()}


def known_mistake(replays: list[Replay], behaviours: list[Behaviour]) -> Behaviour | None:
    """It must go wrong in just the same way, and by some answer rather than by exceptions alone."""
    seen = objections({each.case: each.result for each in replays})
    fitting = [each for each in behaviours if each.objections == seen]
    is_telling = any(isinstance(each.result.error, Mismatch) for each in replays)
    return fitting[0] if is_telling and len(fitting) == 1 else None


def wrong_kind(replay: Replay) -> WrongKind | None:
    error = replay.result.error
    return error if isinstance(error, WrongKind) else None


def _objection(error: BaseException | None) -> str:
    return str(error) if isinstance(error, Mismatch) else "failed" if error else ""


def _differ(ours: Line, theirs: Line) -> bool:
    shows_printing = bool(theirs.reply.output.printed)
    return not ours.binds and _shown(ours, shows_printing) != _shown(theirs, shows_printing)


def _code(line: Line) -> str:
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


def _shown(line: Line, shows_printing: bool) -> str:
    reply = line.reply
    if reply.failure and reply.failure.builtin != "SystemExit":
        return f"raises {reply.failure.exception}" if reply.failure.exception else "no answer"
    value = simplified(codec.decode(reply.value)) if reply.value else None
    parts = [clip(reply.output.printed.replace(codec.FOLDER, ".").rstrip("\n"))] * shows_printing
    if reply.failure:
        parts.append(f"(exits with {reply.failure.message or 0})")
    elif value is not None or not (shows_printing or reply.changed):
        parts.append(display(value))
    parts += [
        f"argument {position + 1} becomes {display(simplified(codec.decode(now)))}"
        for position, now in reply.changed.items()
    ]
    return "\n".join(parts) or "(prints nothing)"
