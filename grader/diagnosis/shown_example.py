"""Make the example that a student's page shows: the input, Expected, Yours and a snippet."""

import re
from numbers import Number
from typing import Any

from msgspec.structs import replace

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.general.replay import Replay, shown
from grader.diagnosis.general.snippets import snippet
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.literal import contrasted, display, source
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.comparison.values import Undecided, type_name
from grader.model.result import Example
from grader.protocol.messages import Reply, clip
from grader.protocol.optional_numpy import np
from grader.sandbox.session import Code

_MAX_SHOWN_LINES = 12
_MAX_LINE_LENGTH = 300
# After these findings an example adds nothing, since the code cannot run on any.
_NO_EXAMPLE = ("syntax-error", "undefined", "missing-import", "failed-definition")
# After these, what the comparison made of the answer would only distract.
_SAYS_THE_DIFFERENCE = ("return-for-yield", "missing-property", "no-return")


def example_of(
    failed: FailedExercise, evidence: Evidence, findings: list[Finding]
) -> Example | None:
    """Return the easiest example that the first finding is about."""
    trials = next((finding.trials for finding in findings if finding.trials), evidence.wrong)
    if not trials or (findings and findings[0].id in _NO_EXAMPLE):
        return None
    trial, show_expected = trials[0], failed.session.config.show_expected
    if trial.replay:
        example = example_of_steps(trial.replay, failed.session.code, show_expected)
    else:
        example = _example_of_call(trial, evidence.names(trial), show_expected)
    if example and findings and findings[0].id in _SAYS_THE_DIFFERENCE:
        example = replace(example, difference="")
    return example and replace(example, snippet=snippet(failed, evidence, trial))


def _example_of_call(trial: SampleTrial, names: list[str], show_expected: bool) -> Example:
    output = trial.reply.output
    actual = _shown(trial.reply) if trial.shaped is NOTHING else display(trial.shaped)
    expected = _shown(trial.sample.expected)
    if show_expected and trial.objection:
        expected, actual = _told_apart(trial, expected, actual)
    changed = trial.reply.changed.keys() - trial.sample.expected.changed.keys()
    return Example(
        inputs=dict(zip(names, map(display, trial.args), strict=False)),
        expected=expected if show_expected else None,
        actual=actual,
        difference=_without_unseen_numbers(_difference(trial, show_expected), expected + actual),
        printed=clip(output.printed + output.errors or trial.printed),
        snippet="",
        changed={
            name: display(value_of(Reply(trial.reply.changed[at])))
            for at, name in enumerate(names)
            if at in changed
        },
    )


def example_of_steps(replay: Replay, code: Code, show_expected: bool) -> Example | None:
    """Return a case's steps up to the wrong one, or None if it took none. It has no snippet."""
    if not replay.lines:
        return None
    trial, steps = SampleTrial.of_replay(0, replay), replay.steps(code)
    output = trial.reply.output
    lines = [clip(line, _MAX_LINE_LENGTH) for line in steps.lines]
    if len(lines) > _MAX_SHOWN_LINES:
        lines[2 : 3 - _MAX_SHOWN_LINES] = ["..."]
    inputs = [clip(line, _MAX_LINE_LENGTH) for line in steps.assignments[:_MAX_SHOWN_LINES]]
    expected, actual = None, shown(replay.lines[replay.position], replay.shows_printing)
    if show_expected and replay.expected_line:
        expected = shown(replay.expected_line, replay.shows_printing)
        expected, actual = _told_apart(trial, expected, actual)
    variables = {line.form: shown(line, False) for line in replay.lines}
    if not replay.expected_line and len(variables) > 1 and all(map(str.isidentifier, variables)):
        # Any of them may be the wrong one, and not only the last that was read.
        lines = [", ".join(variables)]
        actual = "\n".join(f"{name} = {value}" for name, value in variables.items())
    return Example(
        inputs={},
        # Where the two are alike, the check objects to something else, which `difference` gives.
        expected=None if expected == actual else expected,
        actual=actual,
        difference=_difference(trial, show_expected),
        printed=clip(output.errors if replay.shows_printing else output.printed + output.errors),
        snippet="",
        steps="\n".join([*inputs, *lines]),
    )


def _told_apart(trial: SampleTrial, expected: str, actual: str) -> tuple[str, str]:
    """Return the texts of Expected and Yours, changed as far as it takes to show a difference."""
    if expected != actual or trial.expected is NOTHING or trial.actual is NOTHING:
        return expected, actual
    texts = [(expected, actual)]
    if trial.shaped is not NOTHING:
        texts.append(contrasted(trial.expected, trial.shaped))
        single = trial.shaped.tolist() if isinstance(trial.shaped, np.ndarray) else trial.shaped
        if isinstance(single, Number):  # two numbers may differ only in their later digits
            texts.append((source(trial.expected), source(single)))
    texts.append((f"{expected}\n({_kind(trial.expected)})", f"{actual}\n({_kind(trial.actual)})"))
    return next((pair for pair in texts if pair[0] != pair[1]), texts[0])


def _kind(value: Any) -> str:
    """Describe a value's type and size, as in "a list of 3 items"."""
    name = "NumPy array" if isinstance(value, np.ndarray) else type_name(value)
    if hasattr(value, "shape"):
        return f"a {name} of shape {value.shape}"
    return f"a {name} of length {len(value)}" if hasattr(value, "__len__") else f"type {name}"


def _difference(trial: SampleTrial, show_expected: bool) -> str:
    is_compared = show_expected and trial.objection and not trial.reply.failure
    if is_compared and isinstance(trial.objection, Undecided):
        return trial.objection.for_student()
    return clip(str(trial.objection)) if is_compared else ""


def _without_unseen_numbers(difference: str, answers: str) -> str:
    """Drop numbers that a judge derived, and that neither shown answer holds."""
    found = re.fullmatch(r"(.*?),? ?(?:at \[.*\] )?expected (\S+), got (\S+)", difference)
    if not found or (found[2] in answers and found[3] in answers):
        return difference
    return f"{found[1]}, the two still differ" if found[1] else ""


def _shown(reply: Reply) -> str:
    if reply.failure and reply.failure.exception:
        return f"raises {reply.failure.exception}"
    value = value_of(reply)
    return "no answer" if value is NOTHING else display(value)
