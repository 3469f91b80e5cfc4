"""Work that a person matches to the roster is exported as that row's, whatever the site."""

import csv
import zipfile

import pytest
from click.testing import CliRunner

from grader.classroom.journal import Journal
from grader.cli.main import main
from grader.model.journal import RosterMatch
from tests.classroom.intake.downloads import CANVAS_GRADEBOOK, MOODLE_WORKSHEET, ROSTER
from tests.classroom.term.classroom import source, write
from tests.classroom.term.test_partial_downloads import download

GRADESCOPE = "submission_1:\n  :submitters:\n  - :name: Nick Name\n    :email: nick@example.com\n"
# For each site: a download whose one student is on no roster, and their id in it.
STRANGERS = {
    "Canvas": ("namenick_4502_90001_sums.py", "4502"),
    "Canvas, another account": ("namenick_777_90001_sums.py", "777"),
    "Moodle": ("Nick Name_32_assignsubmission_file/sums.py", "participant-32"),
    "Moodle, another account": ("Nick Name_99_assignsubmission_file/sums.py", "participant-99"),
    "Blackboard": ("HW_nick_attempt_2026-01-05-13-05-00_sums.py", "nick"),
    "Brightspace": ("555-88 - Nick Name - Jan 5, 2026 105 PM/sums.py", "555"),
    "Gradescope": ("submission_1/sums.py", "nick@example.com"),
    "folder": ("nick/sums.py", "nick"),
}


def match(room, site, roster, row):
    file, stranger = STRANGERS[site]
    record = {"submission_metadata.yml": GRADESCOPE} if site == "Gradescope" else {}
    download(room, {file: source()} | record)
    room.decide("everyone,explain,5,")
    room.grade("--roster", write(room.root / "roster.csv", roster))
    assert f"{stranger}: Not on the roster" in room.problems()
    Journal(room.out / "review").add("ada", [RosterMatch(row, student=stranger)], seen=0)
    room.grade_kept()


def export(room, kind, *options, name="export.csv"):
    out = room.root / name
    words = ["export", kind, room.out, "--out", out, *options]
    run = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert run.exit_code == 0, run.output
    if out.suffix == ".zip":
        return zipfile.ZipFile(out).namelist()
    return list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("site", ["Blackboard", "Brightspace", "Gradescope", "folder"])
def test_the_grades_and_the_gradebook_have_the_rows_id(room, site):
    match(room, site, ROSTER, "008")
    assert room.grades() == {"007": "", "008": "20", "009": ""}
    scored = [row for row in export(room, "gradebook") if "20" in row.values() and row["percent"]]
    assert [(row["student"], row["name"]) for row in scored] == [("008", "Stüdent Two")]


@pytest.mark.parametrize(
    ("site", "roster", "row"),
    [
        ("Canvas", ROSTER, "008"),
        ("Canvas, another account", CANVAS_GRADEBOOK, "4502"),
        ("folder", CANVAS_GRADEBOOK, "4502"),
    ],
)
def test_canvas_gets_the_rows_user(room, site, roster, row):
    match(room, site, roster, row)
    gradebook = write(room.root / "canvas.csv", CANVAS_GRADEBOOK)
    for options in ([], ["--gradebook", gradebook, "--column", "LDA"]):
        assert [line["ID"] for line in export(room, "canvas", *options)] == ["", "4502"]


@pytest.mark.parametrize(
    ("site", "roster", "row", "name"),
    [
        ("Moodle", ROSTER, "008", "Nick Name"),
        ("Moodle, another account", MOODLE_WORKSHEET, "participant-32", "Stüdent Two"),
    ],
)
def test_moodle_gets_the_rows_participant(room, site, roster, row, name):
    match(room, site, roster, row)
    sheet = write(room.root / "sheet.csv", MOODLE_WORKSHEET.replace("Stüdent Two", name))
    lines = export(room, "moodle", "--worksheet", sheet)
    assert [line["Identifier"] for line in lines if line["Grade"]] == ["Participant 32"]
    page = f"{name}_32_assignsubmission_file/feedback.html"
    assert export(room, "feedback", name="pages.zip") == [page]


@pytest.mark.parametrize(
    ("roster", "students"),
    [("101,王伟\n102,Ann Smith", 2), ("101,王伟\n102,安", 2), ("101,Bo Bb\n102,Cy Cc", 4)],
)
def test_the_sites_number_is_the_rosters_unless_the_names_say_otherwise(room, roster, students):
    download(room, dict.fromkeys(["wangwei_101_91_sums.py", "smithann_102_92_sums.py"], source()))
    room.grade("--roster", write(room.root / "roster.csv", f"id,name\n{roster}"))
    assert len(room.grades()) == students


def test_a_team_member_is_exported_under_none_of_the_senders_ids(room):
    roster = "ID,SIS User ID,SIS Login ID,name,group\n11,0011,ann,Ann Aa,Red\n12,,,Bo Bb,Red\n"
    download(room, {"aaann_11_901_sums.py": source()})
    room.decide("everyone,explain,5,")
    room.grade("--roster", write(room.root / "roster.csv", roster), "--group-work")
    ids = [(row["ID"], row["SIS User ID"], row["SIS Login ID"]) for row in export(room, "canvas")]
    assert ids[1:] == [("11", "0011", "ann"), ("12", "", "")]
    assert [row["student_number"] for row in export(room, "gradebook")] == ["0011", ""]


@pytest.mark.parametrize("group", ["{}", "group-{}", "Group {}", "Red {}"])
def test_a_classroom_50_team_folder_goes_to_its_group_and_to_no_student_of_that_number(room, group):
    folder = "stats-sums-group-{}/sums.py"
    download(room, {folder.format(1): source(), folder.format(2): source(double="0")})
    rows = [f"{id},{group.format(team)}" for id, team in ((1, 2), (2, 1), (3, 1))]
    room.grade("--roster", write(room.root / "roster.csv", "\n".join(["id,group", *rows])))
    scores = [room.grades()[id] for id in "123"]
    assert scores == (["", "", ""] if "Red" in group else ["5", "15", "15"])


@pytest.mark.parametrize("column", ["user_id", "Student number"])
def test_a_canvas_list_of_groups_gives_the_student_number(room, column):
    download(room, {"aaann_11_901_sums.py": source()})
    roster = write(room.root / "roster.csv", f"name,canvas_user_id,{column}\nAnn Aa,11,0077\n")
    room.grade("--roster", roster)
    assert [row["student_number"] for row in export(room, "gradebook")] == ["0077"]
