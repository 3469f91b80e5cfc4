"""Report each fault once, where it is: not in given code, and not again for all that it spoils."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.state import FailedExercise
from grader.model.result import Diagnosis, ExerciseResult


def wrong_method(failed: FailedExercise, evidence: Evidence) -> Iterator[Finding]:
    """Report wrong values that may come from another method, which is a wrong exercise itself."""
    reach, name = failed.session.code.outline.reach, failed.name
    called = [
        other
        for other in reach(name) - {name}
        if other.partition(".")[0] == name.partition(".")[0] and name not in reach(other)
    ]
    used = {*called, *failed.marked.used_stand_ins}
    if methods := sorted(other for other in used & failed.submission.wrong if "." in other):
        yield _relies_on(methods[0])


def keep_to_own_faults(failed: FailedExercise, findings: list[Finding]) -> list[Finding]:
    """Take each finding out of code that was given, or that is another exercise's to answer for."""
    assignment, spans = failed.diagnostics.grading.assignment, failed.session.code.outline.spans

    def holder(finding: Finding, names: set[str]) -> str:
        holding = (
            name
            for name in names & spans.keys()
            if spans[name][0] == finding.file and spans[name][1] <= finding.line <= spans[name][2]
        )
        return min(holding, default="")

    kept: dict[str, Finding] = {}
    for finding in findings:
        given = finding.file if finding.file in assignment.given_files else ""
        if given := given or holder(finding, set(assignment.config.given)):
            if finding.kind != "error":
                continue
            message = (
                f"{finding.message} That happened inside `{given}`, which was given to you: leave"
                " it as it is, and check what your own code passes to it or returns."
            )
            finding = replace(finding, message=message, file="", line=0, span=None)
        elif not holder(finding, set(failed.definitions)) and (
            other := holder(finding, failed.submission.wrong)
        ):
            finding = _relies_on(other).accounting_for(finding.trials)
        kept.setdefault(f"{finding.line}: {finding.message}", finding)
    return list(kept.values())


def tell_shared_faults_once(exercises: list[ExerciseResult]) -> None:
    """Where one line fails several exercises, explain it in the first, with all that it costs."""
    sharing: dict[tuple[str, str, int], list[tuple[ExerciseResult, Diagnosis]]] = {}
    for exercise in exercises:
        if (found := exercise.diagnosis) and found.place and len(exercise.findings) == 1:
            key = found.id, found.place.file, found.place.line
            sharing.setdefault(key, []).append((exercise, found))
    for (first, told), *others in sharing.values():
        for exercise, found in others:
            message = f"This fails for the same reason as `{first.label}`. Put that right first."
            exercise.diagnosis = structs.replace(found, message=message)
            exercise.findings, exercise.example = [exercise.diagnosis], None
        if names := ", ".join(f"`{exercise.label}`" for exercise, _ in others):
            message = f"{told.message} The same fault also fails {names}."
            first.diagnosis = first.findings[0] = structs.replace(told, message=message)


def _relies_on(other: str) -> Finding:
    message = (
        f"It relies on `{other}`, which is wrong. Put that right first, then check this again."
    )
    return Finding("error", "broken-helper", message)
