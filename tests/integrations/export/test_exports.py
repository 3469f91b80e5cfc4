"""Exports of stored classes: right rows, right scale, and never an invented zero."""

import csv
import zipfile

import msgspec
import openpyxl
import pytest
from click.testing import CliRunner

from grader.classroom.store import Store
from grader.cli.main import main
from grader.model.adjustments import Adjustments
from grader.model.class_record import ClassRecord, Identity, Member
from tests.classroom.intake import downloads
from tests.classroom.intake.downloads import write

NOT_FINAL = [("missing", None), ("refused", None), ("fault", None), ("pending", 60)]
NOT_FINAL += [("held", 60), ("unreadable", 0)]


def member(student, score, status="graded", adjustments=None, **identity):
    who = Identity(student, **identity)
    return Member(
        identity=who, status=status, score=score, adjustments=adjustments or Adjustments()
    )


def stored(folder, *members, assignment="lda", finished=True):
    store = Store(folder)
    for each in members:
        write(store.page(each.identity.student), f"page of {each.identity.student}")
    by_id = {each.identity.student: each for each in members}
    store.save_class(
        ClassRecord(
            assignment=assignment, title="Title", max_score=100, finished=finished, members=by_id
        )
    )
    return folder


def export(*arguments, exit_code=0):
    result = CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("status", "score"), NOT_FINAL)
def test_only_a_real_zero_is_exported_as_zero(tmp_path, status, score):  # nbgrader issue 781
    stored(
        tmp_path / "lda", member("s001", 0, email="s001@example.edu"), member("s002", score, status)
    )
    write(tmp_path / "canvas.csv", downloads.CANVAS_GRADEBOOK)
    write(tmp_path / "moodle.csv", downloads.MOODLE_WORKSHEET)

    assert ": s002" in export("canvas", "lda", "--gradebook", "canvas.csv", "--out", "c.csv")
    assert rows(tmp_path / "c.csv")[2:] == [
        ["One, Student", "4501", "007", "s001", "Section A", "0"]
    ]
    assert ": s002" in export("moodle", "lda", "--worksheet", "moodle.csv", "--out", "m.csv")
    assert [row[4] for row in rows(tmp_path / "m.csv")[1:]] == ["0.00", "", ""]
    export("gradebook", "lda", "--out", "g.csv")
    assert [row[3:7] for row in rows(tmp_path / "g.csv")[1:]] == [
        ["0", "0", "100", "0"],
        [status, "", "", ""],
    ]


def test_canvas_takes_its_column_and_points_from_the_gradebook(tmp_path):
    stored(tmp_path / "lda", member("s001", 87.5), member("s002", 50), member("guest", 10))
    write(tmp_path / "canvas.csv", downloads.CANVAS_GRADEBOOK.replace("Section A,,,\n", "A,,EX,\n"))
    said = export("canvas", "lda", "--gradebook", "canvas.csv", "--out", "c.csv")
    assert rows(tmp_path / "c.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "LDA (77)"],
        ["    Points Possible", "", "", "", "", "20"],
        ["One, Student", "4501", "007", "s001", "Section A", "17.5"],
    ]
    assert all(part in said for part in ("from 100 to 20", "excused in Canvas: s002", ": guest"))


def test_canvas_never_guesses_the_column(tmp_path):
    stored(tmp_path / "lda", member("s001", 100))
    write(tmp_path / "canvas.csv", downloads.CANVAS_GRADEBOOK.replace("LDA (", "LDA quiz ("))
    command = ["canvas", "lda", "--gradebook", "canvas.csv", "--out", "c.csv"]
    assert "--column: `LDA quiz (77)`" in export(*command, exit_code=2)
    export(*command, "--column", "quiz")
    assert [row[-1] for row in rows(tmp_path / "c.csv")] == ["Quiz (76)", "5", "5"]


def test_canvas_is_given_no_heading_that_it_would_pass_over(tmp_path):
    stored(tmp_path / "lda", member("s001", 100, platform={"canvas": "4501"}))
    write(tmp_path / "canvas.csv", downloads.CANVAS_GRADEBOOK.replace("LDA (", "Final Grade LDA ("))
    command = ["canvas", "lda", "--column", "Final Grade LDA", "--out", "c.csv"]
    assert "passes over a column with “Final Grade”" in export(*command, exit_code=2)
    export(*command, "--gradebook", "canvas.csv")
    assert rows(tmp_path / "c.csv")[0][-1] == "final grade LDA (77)"


def test_moodle_names_the_grades_that_it_would_skip(tmp_path):
    students = [("s001", 0), ("s002", 110)]
    stored(tmp_path / "lda", *(member(s, score, email=f"{s}@example.edu") for s, score in students))
    write(tmp_path / "moodle.csv", downloads.MOODLE_WORKSHEET)
    said = export("moodle", "lda", "--worksheet", "moodle.csv", "--out", "m.csv")
    assert "by hand: s001" in said and "takes no more: s002" in said
    grade, maximum = rows(tmp_path / "m.csv")[2][4:6]
    assert grade == maximum


def test_one_student_of_one_assignment(tmp_path):  # nbgrader issue 799
    for name, score in {"lda": 10, "logistic": 20}.items():
        two = [member(n, score, aliases=(f"s{n}",), platform={"canvas": n}) for n in "12"]
        stored(tmp_path / name, *two, assignment=name)
    export("canvas", "logistic", "--student", "S2", "--column", "HW 2", "--out", "c.csv")
    header, _, *students = rows(tmp_path / "c.csv")
    assert (header[-1], students) == ("HW 2", [["", "2", "", "", "", "20"]])
    assert "no student `s3`" in export(
        "canvas", "lda", "--student", "s3", "--out", "c.csv", exit_code=2
    )


@pytest.mark.parametrize(
    ("sheet", "grade"),
    [(downloads.MOODLE_WORKSHEET, "87.50"), (downloads.GERMAN_WORKSHEET, "8,75")],
)
def test_moodle_changes_nothing_but_the_grade(tmp_path, sheet, grade):
    stored(tmp_path / "lda", member("participant-32", 87.5, platform={"moodle": "32"}))
    expected = rows(write(tmp_path / "moodle.csv", sheet))
    expected[2][4] = grade
    export("moodle", "lda", "--worksheet", "moodle.csv", "--out", "m.csv")
    assert rows(tmp_path / "m.csv") == expected


def test_feedback_leaves_out_what_is_not_ready_or_not_shared(tmp_path):
    def placed(student, score, folder, status="graded", **more):
        return member(student, score, status, platform={"feedback": f"{folder}/"}, **more)

    stored(
        tmp_path / "lda",
        *(placed(student, 90, "Red", adjustments=Adjustments(name=student)) for student in "ab"),
        placed("c", 90, "Blue", adjustments=Adjustments(due="an extension")),
        placed("d", 90, "Blue"),
        *(placed(status, score, status, status) for status, score in NOT_FINAL),
    )
    assert "marks differ: c, d" in export("feedback", "lda", "--out", "f.zip")
    archive = zipfile.ZipFile(tmp_path / "f.zip")
    assert archive.namelist() == ["Red/feedback.html", "refused/feedback.html"]


def test_the_gradebook_follows_students_across_ids_and_keeps_text(tmp_path):
    def participant(number, score, name, email):
        who = {"name": name, "email": email, "platform": {"moodle": number}}
        return member(f"participant-{number}", score, **who)

    stored(
        tmp_path / "lda",
        member("007", 80, name="=1+1", email="a@example.edu"),
        participant("2", 50, "Student B", "b@example.edu"),
    )
    stored(
        tmp_path / "logistic",
        participant("8", 70, "Student B", "other@example.edu"),
        participant("9", 90.5, "", "A@example.edu"),
        assignment="logistic",
    )
    export("gradebook", "lda", "logistic", "--out", "term.xlsx")
    page = openpyxl.load_workbook(tmp_path / "term.xlsx").active
    assert [row[:8] for row in page.values] == [
        ("student", "name", "email", "lda (100)", "logistic (100)", "total", "out_of", "percent"),
        ("007", "=1+1", "a@example.edu", 80, 90.5, 170.5, 200, 85.25),
        ("participant-2", "Student B", "b@example.edu", 50, "not listed", 50, 100, None),
        ("participant-8", "Student B", "other@example.edu", "not listed", 70, 70, 100, None),
    ]
    assert page["B2"].data_type == "s"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("canvas lda --out c.csv", "Canvas id is not known"),
        ("canvas lda --gradebook moodle.csv --out c.csv", "not a Canvas gradebook"),
        ("moodle lda --out m.csv", "--worksheet"),
        ("moodle lda --worksheet canvas.csv --out m.csv", "not a Moodle grading worksheet"),
        ("moodle lda --worksheet moodle.csv --out m.csv", "a worksheet of its own"),
        ("moodle lda --worksheet moodle.csv --out moodle.csv", "the site's own sheet"),
        ("gradebook lda --out lda/decisions.csv", "would overwrite"),
        ("gradebook lda --out g.pdf", ".csv or .xlsx"),
        ("gradebook lda lda --out g.csv", "given twice"),
        ("feedback nowhere --out f.zip", "no class has been graded"),
        ("feedback cut --out f.zip", "has not finished"),
    ],
)
def test_a_mistaken_command_writes_nothing_and_says_why(tmp_path, command, message):
    stored(
        tmp_path / "lda", member("participant-9", 1, name="Student One", platform={"moodle": "9"})
    )
    stored(tmp_path / "cut", member("a", 1), finished=False)
    write(
        tmp_path,
        {"canvas.csv": downloads.CANVAS_GRADEBOOK, "moodle.csv": downloads.MOODLE_WORKSHEET},
    )
    before = set(tmp_path.rglob("*"))
    assert message in export(*command.split(), exit_code=2)
    assert set(tmp_path.rglob("*")) == before


def test_moodle_with_anonymous_marking_in_german(tmp_path):
    header = "ID,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung)"
    lines = [f'Teilnehmer/in{n},Abgegeben,,"10,00",Ja,-,-' for n in (21, 22)]
    write(tmp_path / "moodle.csv", "\n".join([header, *lines]))
    files = {f"Teilnehmerin_{n}_assignsubmission_file/lda.py": downloads.code(n) for n in (21, 22)}
    for roster in (tmp_path / "moodle.csv", None):
        taken = downloads.take(write(tmp_path / "download.zip", files), roster)
        assert (list(taken.submissions), taken.problems) == (list(taken.work), {})
        people = [each.identity for each in taken.submissions.values()]
        stored(
            tmp_path / "lda", *(Member(identity=who, status="graded", score=50) for who in people)
        )
        export("moodle", "lda", "--worksheet", "moodle.csv", "--out", "m.csv")
        assert [row[2] for row in rows(tmp_path / "m.csv")[1:]] == ["5,00", "5,00"]


def test_a_comment_in_moodle_gains_no_apostrophe(tmp_path):
    stored(tmp_path / "lda", member("participant-32", 87.5, platform={"moodle": "32"}))
    write(tmp_path / "moodle.csv", downloads.MOODLE_WORKSHEET.replace("Keep", "- Keep"))
    said = export("moodle", "lda", "--worksheet", "moodle.csv", "--out", "m.csv")
    assert "“Feedback comments” is left out" in said
    assert rows(tmp_path / "m.csv")[0] == rows(tmp_path / "moodle.csv")[0][:-1]


def test_canvas_is_offered_no_zip_that_it_would_hand_back_as_a_python_file(tmp_path):
    platform = {"canvas": "4501", "feedback": "one_4501_90001_"}
    store = Store(stored(tmp_path / "lda", member("4501", 90, platform=platform)))
    store.save_class(msgspec.structs.replace(store.read_class(), platform="Canvas"))
    assert "Canvas cannot take this zip" in export("feedback", "lda", "--out", "f.zip")
    assert zipfile.ZipFile(tmp_path / "f.zip").namelist() == ["4501/feedback.html"]
