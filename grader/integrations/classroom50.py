"""Run the bundle's public checks on the checkout, and write Classroom 50's result.json."""

import json
import math
import os
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderFault, UserError
from grader.model.result import ExerciseResult, Result
from grader.practice.actions import announce, practice_summary
from grader.practice.practice_runner import PracticeRunner
from grader.practice.workspace import Workspace
from grader.reports.console import plain_errors
from grader.reports.explanation import has_only_right_form
from grader.reports.terminal import report
from grader.sandbox.spawned import Spawner


def main(bundle: Path) -> None:
    """Exit 0 whatever the score: any other code means that the grader broke."""
    with plain_errors():
        workspace = Workspace(Workspace.in_handout(bundle).assignment, Path.cwd())
        assignment, output = workspace.assignment, workspace.folder / "result.json"
        output.unlink(missing_ok=True)  # a student may have committed one
        identity = _identity()
        with closing(Spawner(assignment.shared_data)) as spawner:
            practice = PracticeRunner(workspace, spawner, draws=True)
            result = practice.check(assignment.checked)
        if result.status == "fault":
            raise GraderFault("a public check is broken, so there is no score")
        announce(workspace, result, report(result, assignment, 0, "python check.py"))
        Path("feedback.html").write_text(practice.page(result), encoding="utf-8")
        Path("release-body.md").write_text(practice_summary(workspace, result), encoding="utf-8")
        whole = [_in_whole_points(exercise) for exercise in result.exercises]
        tests = [
            {
                "test-name": _test_name(each, result),
                "passed": each.status == "passed",
                **_scores([each]),
            }
            for each in whole
        ]
        output.write_text(json.dumps(identity | _scores(whole) | {"tests": tests}, indent=2))


def _identity() -> dict[str, object]:
    environment = os.environ
    try:
        return {
            "schema": "classroom50/result/v1",
            "classroom": environment["CLASSROOM"],
            "assignment": environment["ASSIGNMENT"],
            "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
            "owner": environment.get("OWNER") or environment["USERNAME"],
            "submission": environment["SUBMISSION_TAG"],
            "commit": environment["COMMIT_URL"],
            "release": environment["RELEASE_URL"],
            "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
            "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        }
    except KeyError as name:
        remedy = "Classroom 50's runner sets it. Elsewhere, use the handout's `python check.py`."
        raise UserError(f"the variable {name} is not set", remedy) from None


def _test_name(exercise: ExerciseResult, result: Result) -> str:
    is_of_form = has_only_right_form(exercise, result)
    return f"{exercise.label} (form only)" if is_of_form else exercise.label


def _in_whole_points(exercise: ExerciseResult) -> ExerciseResult:
    """Part marks round down, so only right work shows as full."""
    most = math.ceil(exercise.max_score)
    score = most if exercise.status == "passed" else math.floor(exercise.score or 0)
    return replace(exercise, score=score, max_score=most)


def _scores(exercises: list[ExerciseResult]) -> dict[str, object]:
    return {
        "score": sum(each.score or 0 for each in exercises),
        "max-score": sum(each.max_score for each in exercises),
    }
