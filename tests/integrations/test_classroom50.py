"""The Classroom 50 bundle, run in a checkout as that platform's runner would run it."""

import json
import re
import sys

import pytest

from tests.integrations.github.course import (
    DIAGNOSIS,
    MISTAKEN,
    SEED,
    edit,
    engine,
    run,
    small_course,
    write,
)

VARIABLES = {
    "CLASSROOM": "stats",
    "ASSIGNMENT": "totals",
    "OWNER": "student-one",
    "ASSIGNMENT_TYPE": "individual",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classroom50")
    course = small_course(folder / "course")
    edit(course.exercises / "totals/assignment.yaml", "points: 60", "points: 59.5")
    engine("package", "totals", "--for", "classroom50", "--out", folder / "out", cwd=course.root)
    return folder / "out"


def autograde(bundle, checkout):
    run(sys.executable, bundle / "autograder.py", cwd=checkout, **VARIABLES)
    return json.loads((checkout / "result.json").read_text())


def test_failing_checks_exit_0_with_whole_scores_from_the_bundles_own_checks(bundle, tmp_path):
    tampered = {"grader/__init__.py": "raise SystemExit", "checks/test_totals.py": ""}
    tampered |= {"checks/statgrade.pyz": "raise SystemExit"}
    write(tmp_path, {"totals.py": MISTAKEN, "result.json": '{"score": 100}', **tampered})
    result = autograde(bundle, tmp_path)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "stats",
        "assignment": "totals",
        "assignment_type": "individual",
        "owner": "student-one",
        "submission": "submit/1",
        "commit": VARIABLES["COMMIT_URL"],
        "release": VARIABLES["RELEASE_URL"],
        "review": VARIABLES["COMMIT_URL"],
        "score": 73,
        "max-score": 100,
        "tests": [
            {"test-name": "running_total", "passed": True, "score": 60, "max-score": 60},
            {"test-name": "spread", "passed": False, "score": 13, "max-score": 40},
        ],
    }
    for each in (result, *result["tests"]):
        assert type(each["score"]) is type(each["max-score"]) is int
    assert DIAGNOSIS in (tmp_path / "release-body.md").read_text()


def test_a_checkout_without_the_module_scores_0_and_is_told_why(bundle, tmp_path):
    assert autograde(bundle, tmp_path)["score"] == 0
    assert "totals.py" in (tmp_path / "release-body.md").read_text()


def test_the_bundle_holds_nothing_hidden(bundle):
    content = b"".join(file.read_bytes() for file in bundle.rglob("*") if file.is_file())
    for secret in (SEED, "max(values) - min(values)", "test_running_total_of_one"):
        assert secret.encode() not in content
