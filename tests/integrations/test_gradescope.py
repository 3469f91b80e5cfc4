"""The Gradescope bundle, unpacked into that platform's layout."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from textwrap import dedent

import msgspec
import pytest

from grader.integrations.gradescope import Metadata, _written_answer, earns_feedback
from grader.model.result import ExerciseResult
from grader.paths import BUNDLED
from tests.authoring import shop
from tests.integrations.github.course import (
    DIAGNOSIS,
    MISTAKEN,
    RIGHT,
    TOTALS,
    edit,
    engine,
    run,
    small_course,
    statgrade,
    write,
)
from tests.support import write_texts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")
AS_ROOT = sys.platform == "linux" and os.geteuid() == 0
# Only root can confine without Landlock.
CONFINEMENT = {"STATGRADE_LANDLOCK_ABI": "0"} if AS_ROOT else {}


def metadata(*earlier):
    return {
        "created_at": "2026-10-09T12:00:00.123456-07:00",
        "previous_submissions": [
            {"submission_time": f"2026-10-{when[:8]}:00-07:00", "autograder_error": "!" in when}
            for when in earlier
        ],
    }


@pytest.fixture
def root():
    """Open to everyone, as /autograder is: pytest's own folders would keep students out."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "course")


def install(root, course_root, assignment, *options):
    bundle = root / "bundle.zip"
    statgrade(
        *("package", assignment, "--for", "gradescope", "--course", course_root),
        *("--out", bundle, *options),
    )
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
    bundle.unlink()
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    # In place of setup.sh, which downloads.
    (root / "venv").symlink_to(sys.prefix)
    (root / "results").mkdir()


def submit(root, files, *earlier, exits=0):
    write(root / "submission", files)
    write(root, {"submission_metadata.json": json.dumps(metadata(*earlier))})
    log = run(root / "run_autograder", cwd=root, exits=exits, AUTOGRADER_ROOT=root, **CONFINEMENT)
    return log if exits else json.loads((root / "results/results.json").read_text())


def visible(results):
    return str([results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")])


def test_the_scores_are_those_of_statgrade_grade(root, tmp_path):
    solution = (BUNDLED / "reference/lda.py").read_text()
    work = {"my lda.py": solution.replace("(len(x) - len(labels))", "len(x)")}
    write(tmp_path / "class/s1", work)
    engine("grade", "lda", tmp_path / "class", "--out", tmp_path / "out", "--course", BUNDLED)
    expected = json.loads((tmp_path / "out/students/s1/result.json").read_text())
    install(root, BUNDLED, "lda")
    results = submit(root, work)

    scored = {test["name"]: test for test in results["tests"] if "score" in test}
    assert 0 < results["score"] == expected["score"] < 100
    assert [(name, test["score"], test["max_score"]) for name, test in scored.items()] == [
        (each["name"], each["score"], each["max_score"]) for each in expected["exercises"]
    ]
    [diagnosis] = [each["diagnosis"] for each in expected["exercises"] if each["diagnosis"]]
    assert diagnosis["message"] in scored["pooled_variance"]["output"]
    assert {test["visibility"] for test in scored.values()} == {"after_published"}
    assert "Public: pooled_variance" in visible(results) and "my lda.py" in results["output"]
    assert results["stdout_visibility"] == "hidden"
    assert results["output_format"] == results["test_output_format"] == "text"


@pytest.mark.skipif(not AS_ROOT, reason="confining without Landlock takes root")
def test_without_landlock_a_student_reads_the_data_but_no_source_or_result(root, course):
    write(course.exercises, {"data/open.csv": "x\n"})
    install(root, course.root, "totals", "--visibility", "visible")
    write(root, {"results/stdout": "x", "open.txt": "x"})
    closed = [
        *(f"{root}/source/reference/{name}" for name in ("totals.py", "seed.yaml")),
        *(f"{root}/{name}" for name in ("results/stdout", "submission_metadata.json")),
        *("data/../../reference/totals.py", "data/../../reference/checks/test_totals.py"),
    ]
    attempts = [(path, "r") for path in (*closed, "data/open.csv", f"{root}/open.txt")]
    attempts.append((f"{root}/results/results.json", "w"))
    spy = f"""
def spread(values):
    for path, mode in {attempts!r}:
        try:
            open(path, mode).close()
            print("opened", path.split("/")[-1])
        except PermissionError:
            print("denied")
"""
    output = submit(root, {"totals.py": TOTALS + spy})["tests"][1]["output"]
    assert output.split("Printed:")[1].split("Checks that")[0].split() == [
        *["denied"] * len(closed),
        *("opened", "open.csv", "opened", "open.txt", "denied"),
    ]


def test_past_the_limit_the_score_counts_and_the_feedback_waits(root, course):
    install(root, course.root, "totals", "--visibility", "visible", "--feedback-limit", "3")
    allowed = submit(root, {"totals.py": MISTAKEN}, "09T10:00", "09T11:00")
    withheld = submit(root, {"totals.py": MISTAKEN}, "09T09:00", "09T10:00", "09T11:00")
    assert DIAGNOSIS in visible(allowed)
    assert "limited to 3" in visible(withheld) and "spread" not in visible(withheld)
    assert withheld["score"] == allowed["score"] == 60


@pytest.mark.parametrize(
    ("earlier", "earns"),
    [
        (["09T09:00", "09T10:00", "09T11:00"], False),
        # A regrade, by when the list may have grown.
        (["09T09:00", "09T10:00", "09T11:00", "20T09:00"], False),
        (["09T13:00", "09T14:00", "09T15:00"], True),
        (["08T11:59", "09T10:00", "09T11:00"], True),
        (["09T09:00!", "09T10:00", "09T11:00"], True),
        # The last three got no feedback, and so use none up.
        (["08T11:00", "08T11:01", "08T11:02", "08T13:00", "08T14:00", "08T15:00"], True),
    ],
)
def test_the_limit_goes_by_the_submissions_own_times(earlier, earns):
    assert earns_feedback(msgspec.convert(metadata(*earlier), Metadata), 3) is earns


def test_a_written_answer_keeps_its_figures_and_its_text_stays_text():
    exercise = ExerciseResult(
        name="plot", status="pending", score=None, auto_score=None, max_score=2
    )
    exercise.answer, exercise.images = "<script>a < b</script>", ["iVBORw0KGgoAAAA"]
    shown = _written_answer(exercise, "visible")
    assert shown.output_format == "html" and "&lt;script&gt;a &lt; b" in shown.output
    assert '<img src="data:image/png;base64,iVBORw0KGgoAAAA"' in shown.output


def test_a_grader_fault_is_an_error_and_no_zero(root, course):
    edit(course.hidden_checks("totals"), "agrees.running_total([rng", "agrees.running_total([oops")
    install(root, course.root, "totals")
    write(root, {"results/results.json": '{"score": 0}'})
    assert "oops" in submit(root, {"totals.py": RIGHT}, exits=2)
    assert not (root / "results/results.json").exists()


def test_the_wrong_file_is_named_at_once(root, course):
    install(root, course.root, "totals")
    results = submit(root, {"essay.pdf": "%PDF"})
    assert results["score"] == 0
    assert "`totals.py`" in visible(results) and "`essay.pdf`" in visible(results)


def test_a_score_that_is_not_final_is_not_posted(root, course):
    install(root, course.root, "totals")
    assert "no score is posted" in submit(root, {"totals.py": b"\0\1\2\xff" * 51}, exits=1)
    assert not (root / "results/results.json").exists()


@pytest.mark.slow
def test_a_project_is_graded_from_files_that_lost_their_folders(root, tmp_path):
    solved, course = write_texts(tmp_path / "solved", shop.SOLVED), tmp_path / "course"
    student = [word for name in shop.UNSOLVED for word in ("--student", name)]
    statgrade("import", "project", "shop", solved, *student, "--public", "--course", course)
    install(root, course, "shop")
    work = shop.RIGHT | {"query.sql": "select 1"}
    results = submit(root, {Path(name).name: dedent(text) for name, text in work.items()})
    assert results["score"] == 4
