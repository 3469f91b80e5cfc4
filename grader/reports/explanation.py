"""What there is to say about a result, for every format but the page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent, indent
from unicodedata import east_asian_width

from msgspec.structs import replace

from grader.model.practice_result import PracticeResult
from grader.model.result import CheckResult, Example, ExerciseResult, Note, Result
from grader.model.work import Place
from grader.reports.text import points, printable

_MAX_CHARACTERS = 2000
FAILED_CHECKS = "Checks that it fails"
_MAX_QUOTED = 4  # lines of one expression
FORM_ONLY = "The public checks look only at its form. Hidden ones will tell whether it is right."


@dataclass(frozen=True)
class Remark:
    """One labelled part of an exercise's feedback, for output that is only text."""

    label: str
    text: str
    # Code or values, whose layout matters; otherwise prose with `backticks`.
    verbatim: bool = False


def out_of(marked: Result | ExerciseResult) -> str:
    """Return a score beside its maximum, as in "3 / 5"."""
    return f"{points(marked.score) or '–'} / {points(marked.max_score)}"


def shows_points(result: Result) -> bool:
    """Tell whether a result's points count in the grade, and so may be shown."""
    return not isinstance(result, PracticeResult)


def titled(name: str, marked: Result | ExerciseResult, result: Result) -> str:
    """Return a name with its points, if `result` may show them."""
    return f"{name}: {out_of(marked)}" if shows_points(result) else name


def has_only_right_form(exercise: ExerciseResult, result: Result) -> bool:
    """Tell whether it passes public checks that say nothing about its value."""
    is_of_form = isinstance(result, PracticeResult) and exercise.name in result.form_only
    return is_of_form and exercise.status == "passed"


def standing(result: Result) -> str:
    """Sum up a run of the public checks: in points if they count, and otherwise in exercises."""
    if shows_points(result):
        return f"{out_of(result)} on the public checks"
    counts = Counter(_state(exercise, result) for exercise in result.exercises)
    states = (
        "passing the public checks",
        "checked only for form",
        "to mend",
        "blocked",
        "to do",
        "written",
    )
    return ", ".join(f"{counts[state]} {state}" for state in states if counts[state]) or "no checks"


def _state(exercise: ExerciseResult, result: Result) -> str:
    if has_only_right_form(exercise, result):
        return "checked only for form"
    if exercise.status == "passed":
        return "passing the public checks"
    if exercise.status == "pending":
        return "written"
    if is_blocked(exercise):
        return "blocked"
    return "to do" if is_unstarted(exercise) else "to mend"


def is_passed(exercise: ExerciseResult) -> bool:
    """Tell whether it passes every check, counting a pass under pytest that a person accepted."""
    is_accepted = exercise.plain_score == exercise.score == exercise.max_score
    return exercise.status == "passed" or is_accepted


def share_earned(exercise: ExerciseResult) -> float:
    """Return how much of an exercise is right, from 0 to 1. One worth nothing is all or none."""
    if not exercise.max_score:
        return float(is_passed(exercise) or exercise.status == "marked")
    return min(max((exercise.score or 0) / exercise.max_score, 0), 1)


def without_hidden_tests(result: Result) -> Result:
    """Return a result as its student is shown it: a "hidden" test counts only in the total."""
    hidden = {exercise.name for exercise in result.exercises if exercise.visibility == "hidden"}
    if not hidden:
        return result
    # A comment that a marker wrote to the student is still passed on.
    decisions = tuple(
        decision
        for decision in result.adjustments.decisions
        if decision.exercise not in hidden or (decision.comment and not decision.settles)
    )
    return replace(
        result,
        exercises=[exercise for exercise in result.exercises if exercise.name not in hidden],
        notes=[*result.notes, Note("The total includes tests that are not shown.")],
        adjustments=replace(result.adjustments, decisions=decisions),
    )


def is_wrong(exercise: ExerciseResult) -> bool:
    """Tell whether an exercise failed or was stopped."""
    return exercise.status in ("failed", "stopped") and not is_passed(exercise)


def is_unstarted(exercise: ExerciseResult) -> bool:
    """Tell whether an exercise has an answer that is not written yet."""
    unwritten = ("not-implemented", "unanswered", "partly-unanswered")
    return bool(exercise.diagnosis and exercise.diagnosis.id in unwritten)


def is_blocked(exercise: ExerciseResult) -> bool:
    """Tell whether practice cannot judge it until another exercise is put right."""
    return bool(exercise.diagnosis and exercise.diagnosis.id == "broken-helper")


def is_half_done(exercise: ExerciseResult) -> bool:
    """Tell whether one of several answers to an exercise is still to do."""
    return bool(exercise.diagnosis and exercise.diagnosis.id == "partly-unanswered")


def is_only_about_arguments(exercise: ExerciseResult) -> bool:
    """Tell whether an exercise's only fault is that it changes its arguments."""
    return bool(exercise.diagnosis and exercise.diagnosis.id == "changes-arguments")


def cause(exercise: ExerciseResult) -> str:
    """Return why an exercise lost marks, in a sentence or two."""
    if exercise.status == "fault":
        return "A check of this exercise is broken, so it has no score."
    if exercise.plain_score is not None:
        return (
            f"The tests gave this {points(exercise.plain_score)} / {points(exercise.max_score)}, "
            "which a second run could not confirm. Your instructor has decided the score."
        )
    return _short(exercise.diagnosis.message) if exercise.diagnosis else "The cause is unknown."


def with_telling_hints(exercise: ExerciseResult) -> list[CheckResult]:
    """A check's hint is about what is special in it, so it misleads if plainer ones fail too."""
    checks = exercise.checks
    # The first check is the plainest, with or without a hint.
    ordinary = [check for check in checks if check is checks[0] or not check.hint]
    failed = [check for check in ordinary if check.passed < check.cases]
    # Where a line has been found, it is the cause, and the hint may be about another.
    has_line = any(each.place and each.kind != "mistake" for each in exercise.findings)
    return [
        replace(check, hint="") if has_line or any(it is not check for it in failed) else check
        for check in checks
    ]


def telling_difference(example: Example) -> str:
    """Return how an example differs, or "" if that adds nothing to the two values shown."""
    is_repetition = example.difference == f"expected {example.expected}, got {example.actual}"
    is_of_the_test = example.difference.startswith("the test should show")
    return "" if is_repetition or (is_of_the_test and example.expected) else example.difference


def noted(note: Note, result: Result) -> str:
    """Return a note's message, after its place if it has one."""
    return _short(f"{_where(note.place, result)}: {note.message}" if note.place else note.message)


def explain(exercise: ExerciseResult, result: Result) -> list[Remark]:
    """Return all that is said of an exercise, each part cut to a printable length."""
    return [
        Remark(each.label, _short(each.text), each.verbatim)
        for each in _remarks(exercise, result)
        if each.text
    ]


def plain_text(exercise: ExerciseResult, result: Result) -> str:
    """Return all that is said of an exercise, as plain text."""
    return "\n".join(
        f"{each.label}:\n{indent(each.text, '    ')}"
        if each.verbatim
        else f"{each.label}: {each.text}"
        for each in explain(exercise, result)
    )


def _remarks(exercise: ExerciseResult, result: Result) -> Iterator[Remark]:
    if names := ", ".join(f"`{name}`" for name in exercise.stand_ins):
        yield Remark("Follow-through", f"A correct {names} stood in for yours here.")
    if has_only_right_form(exercise, result):
        yield Remark("Form only", FORM_ONLY)
    if not is_wrong(exercise) or result.status == "unreadable":
        return
    yield Remark("Why", cause(exercise))
    if is_unstarted(exercise) or exercise.plain_score is not None:
        return
    for number, finding in enumerate(exercise.findings):
        yield Remark("Also", finding.message if number else "")
        is_repeated = number and finding.place == exercise.findings[number - 1].place
        if (place := finding.place) and not is_repeated:
            yield Remark("Where", _quoted(place, result), verbatim=True)
    if exercise.changes_arguments and not is_only_about_arguments(exercise):
        yield Remark("Also", "It changes its arguments in place. Work on a copy.")
    if credit := exercise.method_marks:
        yield Remark("Method", f"{points(credit.points)} of these points are method marks.")
    if example := exercise.example:
        yield Remark("Input", _assignments(example.inputs), verbatim=True)
        yield Remark("Steps", example.steps, verbatim=True)
        if not is_only_about_arguments(exercise):
            yield Remark("Expected", example.expected or "", verbatim=True)
            yield Remark("Yours", example.actual, verbatim=True)
        yield Remark("Afterwards", _assignments(example.changed), verbatim=True)
        if example.steps:
            yield Remark("Difference", telling_difference(example))
        yield Remark("Printed", example.printed.rstrip(), verbatim=True)
    for test in exercise.failed_tests:
        yield from (Remark(label, text, verbatim=True) for label, text in test.parts)
    failed = (check for check in with_telling_hints(exercise) if check.passed < check.cases)
    # A title says what should hold, so it is quoted, or it would read as what is wrong.
    titles = (f'"{check.title}" {check.hint}'.strip() for check in failed)
    yield Remark(FAILED_CHECKS, " ".join(titles))


def _assignments(values: dict[str, str]) -> str:
    return "\n".join(
        f"{name} = " + value.replace("\n", "\n" + " " * (len(name) + 3))
        for name, value in values.items()
    )


def _where(place: Place, result: Result) -> str:
    """Return a place with the name of its file. A notebook that is being run has none."""
    notebook = result.notebooks.get(place.file)
    file = notebook.file if notebook else place.file
    return printable(f"{file}, {place.label}" if file else place.label)


def _quoted(place: Place, result: Result) -> str:
    """Return a place and its line of code, or its lines with carets under the marked expression."""
    lines = result.sources.get(place.file, "").split("\n")
    if not (span := place.span):
        return f"{_where(place, result)}:  {''.join(lines[place.line - 1 : place.line]).strip()}"
    quoted = []
    for number, line in list(enumerate(lines, 1))[span.line - 1 : span.end_line][:_MAX_QUOTED]:
        start, end = span.columns_in(number, line)
        left, right = (_width(line[:column]) for column in (start, end))
        quoted += [printable(line).expandtabs(), " " * left + "^" * (right - left)]
    return f"{_where(place, result)}:\n" + dedent("\n".join(quoted))


def _width(text: str) -> int:
    """Return how many columns of a terminal some text fills."""
    shown = printable(text).expandtabs()
    return len(shown) + sum(east_asian_width(character) in "WF" for character in shown)


def _short(text: str) -> str:
    return printable(text[:_MAX_CHARACTERS]) + "…" * (len(text) > _MAX_CHARACTERS)
