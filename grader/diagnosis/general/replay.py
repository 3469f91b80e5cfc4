"""Run a public check again, and write down what it does with the student's code step by step."""

from dataclasses import dataclass

from msgspec.structs import replace

from grader.grading.cases import Case, CaseResult
from grader.grading.comparison.literal import display, source
from grader.grading.comparison.values import Mismatch, simplified
from grader.grading.isolated.suite import Suite
from grader.grading.transcript import SCRIPT, Transcript, TranscriptLine
from grader.model.result import Example
from grader.protocol import codec
from grader.protocol.messages import Call, Failure, Reply, clip
from grader.sandbox.session import Budget, Session

_MAX_SHOWN_LINES = 12
_MAX_LINE_LENGTH = 300
_NO_REPLY = Reply(failure=Failure("not run"))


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

    def deciding_step(self) -> tuple[Call, Reply, Reply]:
        """Return the call at which it went wrong or else ended, its reply, and the reference's."""
        if not self.lines:
            return Call("", ()), Reply(codec.encode(None), self.failure), _NO_REPLY
        at, expected = self._deciding_line()
        reply = self.lines[at].reply
        if self.result.error:
            reply = replace(reply, failure=self.failure)
        return self.lines[at].call, reply, expected.reply if expected else _NO_REPLY

    @property
    def subject(self) -> str:
        """What to call the value of the deciding step, as in "`model.size`"."""
        line = self.lines[self._deciding_line()[0]]
        if line.form:
            return f"`{line.form.replace('{}', '...')}`"
        return f"what `{line.call.function}` returns"

    def _deciding_line(self) -> tuple[int, TranscriptLine | None]:
        """Return the position of the deciding step, and the same step of the reference's run."""
        pairs = list(zip(self.lines, self.case.lines, strict=False))
        wrong = [at for at, (actual, expected) in enumerate(pairs) if _differ(actual, expected)]
        at = len(self.lines) - 1 if self.failure or not wrong else wrong[-1]
        is_same_step = at < len(pairs) and _code(pairs[at][0]) == _code(pairs[at][1])
        return at, pairs[at][1] if is_same_step else None

    def example(self, show_expected: bool) -> Example | None:
        """Return the steps up to the wrong reply, as the student's page shows them."""
        if not self.lines:
            return None
        at, expected = self._deciding_line()
        actual = self.lines[at]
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
