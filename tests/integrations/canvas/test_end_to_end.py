"""Fetch, grade and publish, with the commands that an instructor types."""

import math

import pytest

from grader.files import read_files
from tests.integrations.canvas.standin import GROUP_SET, TOKEN, Fault
from tests.integrations.github.course import (
    DIAGNOSIS,
    MISTAKEN,
    RIGHT,
    engine,
    small_course,
    statgrade,
)

# It loses every mark if the token can be read from beside it.
WITHOUT_TOKEN = f"import os\n\nif 'CANVAS_TOKEN' not in os.environ:\n    exec({RIGHT!r})\n"


@pytest.fixture
def run_all(canvas, tmp_path):
    course = small_course(tmp_path / "course").root
    work, graded = course / "work", course / "graded"
    (course / "policy.yaml").write_text("format: 1\npenalty_percent_per_day: 10\n")

    def run(*options, fetch_exits=0):
        statgrade("fetch", canvas.url, "--out", work, exits=fetch_exits)
        grade = ["grade", "totals", work, "--out", graded, "--policy", "policy.yaml", "--jobs", "1"]
        engine(*grade, *options, cwd=course, CANVAS_TOKEN=TOKEN)
        return statgrade("publish", graded, canvas.url, "--yes")

    yield run
    assert not any(TOKEN.encode() in content for content in read_files(course).values())


def test_scores_and_pages_go_back_to_canvas(canvas, run_all):
    for id in range(101, 106):
        canvas.enrol(id, excused=id == 104)
    canvas.submit(101, {"totals.py": MISTAKEN}, hours_late=-30)
    canvas.submit(101, {"totals.py": WITHOUT_TOKEN})
    canvas.submit(102, {"totals.py": RIGHT}, hours_late=30)
    canvas.submit(103, {"totals.py": MISTAKEN})
    canvas.submit(103, {"report.pdf": "synthetic"}, hours_late=1)
    canvas.submit(104, {"totals.py": RIGHT})
    canvas.faults = [Fault("GET", 403, 2), Fault("PUT", 502, when="after")]
    assert "3 to publish, 2 held back" in run_all()
    assert [canvas.score(id) for id in canvas.students] == [100, 80, 60, None, None]
    [(attempt, page)] = canvas.pages(103)
    assert attempt == 1 and DIAGNOSIS in page.decode()


@pytest.mark.slow
def test_a_term_of_changes_to_group_work(canvas, run_all, tmp_path):
    def scores():
        return [canvas.score(id) for id in canvas.students]

    canvas.assignment["group_category_id"] = GROUP_SET
    for id, group in enumerate(["Red", "Red", "Blue", "Blue"], 101):
        canvas.enrol(id, group=group)
    canvas.submit(101, {"totals.py": MISTAKEN})
    canvas.submit(104, {"totals.py": RIGHT}, hours_late=30)
    run_all()
    assert scores() == [60, 60, 80, 80]

    roster = tmp_path / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"00{id},Student {id}\n" for id in canvas.students))
    assert "0 to publish, 0 held back, 4 unchanged" in run_all("--roster", roster, "--regrade")

    canvas.submit(102, {"totals.py": RIGHT}, hours_late=1)
    canvas.faults = [Fault("GET /bucket", 503, math.inf)]
    assert "0 to publish, 2 held back" in run_all(fetch_exits=1)
    canvas.faults = []
    run_all()
    assert scores() == [90, 90, 80, 80]

    canvas.late_deduction = 5
    assert scores() == [90, 90, 80, 80]
    run_all()
    assert scores() == [95, 95, 90, 90]


@pytest.mark.slow
def test_the_best_attempt_gets_the_page_and_only_its_own_penalty(canvas, run_all, tmp_path):
    (tmp_path / "course/policy.yaml").write_text("format: 1\nattempt: best\n")
    canvas.late_deduction = 25
    for id in (101, 102, 103):
        canvas.enrol(id)
        canvas.submit(id, {"totals.py": RIGHT if id == 101 else MISTAKEN})
    run_all()
    canvas.submit(101, {"totals.py": MISTAKEN}, hours_late=1)
    canvas.submit(102, {"totals.py": RIGHT}, hours_late=1)
    canvas.submit(103, {"totals.py": RIGHT}, hours_late=30)
    assert "3 to publish" in run_all()
    assert [canvas.score(id) for id in canvas.students] == [100, 75, 60]
    assert [canvas.pages(id)[-1][0] for id in canvas.students] == [1, 2, 1]
    assert "3 unchanged" in run_all()
