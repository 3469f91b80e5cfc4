"""From each site's download, through real grading, to the files that go back."""

import csv
import io
import json
import re
import zipfile

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.paths import BUNDLED
from tests.classroom.intake import downloads
from tests.classroom.intake.downloads import notebook, write
from tests.classroom.term.classroom import Classroom
from tests.support import edit

RIGHT = (BUNDLED / "reference/lda.py").read_text(encoding="utf-8")
# Nothing else calls this function, so it costs its own 5 points and no more.
WRONG = RIGHT + "\n\ndef decision_boundary(*args, **kwargs):\n    return 12345.0\n"


@pytest.fixture
def statgrade(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def statgrade(command):
        """Run a command, and read back the table or zip that it wrote."""
        words = command.split()
        extra = ["--course", str(BUNDLED), "--jobs", "1"] if words[0] == "grade" else []
        result = CliRunner().invoke(main, words + extra, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        out = tmp_path / words[-1]
        if out.suffix == ".zip":
            return zipfile.ZipFile(io.BytesIO(out.read_bytes()))
        table = out / "grades.csv" if out.is_dir() else out
        return list(csv.DictReader(io.StringIO(table.read_text(encoding="utf-8-sig"))))

    return statgrade


def test_canvas(tmp_path, statgrade):
    write(tmp_path / "submissions.zip", downloads.canvas(RIGHT, WRONG))
    write(tmp_path / "canvas.csv", downloads.CANVAS_GRADEBOOK)
    statgrade("grade lda submissions.zip --out lda")
    bare = statgrade("export canvas lda --column LDA --out bare.csv")
    assert [(row["ID"], row["LDA"]) for row in bare[1:]] == [("4501", "100"), ("4502", "95")]
    rows = statgrade("export canvas lda --gradebook canvas.csv --out import.csv")
    assert [(row["ID"], row["LDA (77)"]) for row in rows[1:]] == [("4501", "20"), ("4502", "19")]


def test_moodle(tmp_path, statgrade):
    write(tmp_path / "submissions.zip", downloads.moodle(RIGHT, WRONG))
    write(tmp_path / "worksheet.csv", downloads.MOODLE_WORKSHEET)
    write(tmp_path / "policy.yaml", "due: 2026-01-05\ntimezone: UTC\npenalty_percent_per_day: 10")
    statgrade("grade lda submissions.zip --roster worksheet.csv --policy policy.yaml --out lda")
    rows = statgrade("export moodle lda --out upload.csv")
    assert [row["Grade"] for row in rows] == ["100.00", "85.00", ""]
    pages = statgrade("export feedback lda --out feedback.zip")
    one, two = pages.namelist()
    assert one == "Student One_31_assignsubmission_file/feedback.html"
    assert two == "Stüdent Two_32_assignsubmission_file/feedback.html"
    assert pages.read(two) == (tmp_path / "lda/students/participant-32/feedback.html").read_bytes()


@pytest.mark.parametrize("site", ["blackboard", "brightspace", "gradescope", "clones", "folder"])
def test_the_other_sites(tmp_path, statgrade, site):
    write(tmp_path / "submissions.zip", getattr(downloads, site)(RIGHT, WRONG))
    write(tmp_path / "roster.csv", downloads.ROSTER)
    statgrade("grade lda submissions.zip --roster roster.csv --out lda")
    rows = statgrade("export gradebook lda --out term.csv")
    assert {row["email"]: row["lda (100)"] for row in rows} == {
        "s001@example.edu": "100",
        "s002@example.edu": "95",
        "s003@example.edu": "missing",
    }


def test_notebooks_as_students_leave_them(tmp_path, statgrade):
    """nbgrader issues 416, 1302 and 1941, otter-grader 754 and PrairieLearn 3015."""
    head, *functions = re.split(r"(?m)^(?=def )", RIGHT)
    boundary = next(cell for cell in functions if cell.startswith("def decision_boundary"))
    rest = [cell for cell in functions if cell != boundary]
    image = [{"output_type": "display_data", "data": {"image/png": "A" * 2**21}}]
    broken = ["x = (1,", 'y = """never closed', "@decorator", "if True:", "z = 1 + \\"]
    files = {
        "magics/AB lda.ipynb": notebook(
            "!pip install x", head, *(f"%%time\n{f}" for f in functions)
        ),
        "written/lda.ipynb": notebook(f"%%writefile lda.py\n{RIGHT}", "from lda import *"),
        "text/lda.ipynb": notebook(head, {"cell_type": "markdown", "source": boundary}, *rest),
        "errors/lda.ipynb": notebook(
            {"cell_type": "code", "source": head, "outputs": image},
            *(cell for pair in zip(broken * 9, functions, strict=False) for cell in pair),
        ),
        "damaged/lda.ipynb": "{",
    }
    write(tmp_path / "class", files)
    rows = statgrade("grade lda class --out lda")
    assert {row["student"]: (row["score"], row["status"]) for row in rows} == {
        "magics": ("100", "graded"),
        "written": ("100", "graded"),
        "text": ("95", "graded"),
        "errors": ("100", "graded"),
        "damaged": ("", "refused"),
    }
    notes = json.loads((tmp_path / "lda/students/errors/result.json").read_bytes())["notes"]
    assert next(note["place"] for note in notes if note["place"])["label"] == "cell 2, line 1"
    assert (tmp_path / "lda/students/errors/feedback.html").stat().st_size < 2**19


def test_extra_credit_and_late_days_reach_the_gradebook(tmp_path, statgrade):
    room = Classroom(tmp_path)
    settings = room.course / "exercises/sums/assignment.yaml"
    edit(settings, "square, points: 5", "square, points: 5, extra_credit: true")
    room.hand_in("s1")
    room.decide("s1,explain,5,")
    room.grade("--policy", room.policy(extra="handed_in: {s1: 2026-10-12 09:00}"), "--jobs", "1")
    assert (room.result("s1")["score"], room.result("s1")["max_score"]) == (15.5, 15)
    assert "extra credit" in room.page("s1")
    write(tmp_path / "term.yaml", "late_days: 2")
    [row] = statgrade("export gradebook out --rules term.yaml --out term.csv")
    assert (row["sums (15)"], row["late_days_used"], row["percent"]) == ("18.5", "2", "123.33")
