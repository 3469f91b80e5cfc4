import re
import shutil

import pytest

from grader.classroom.sheets import write_sheet
from grader.classroom.store import Store
from grader.model.class_record import finding_groups, group_of
from tests.classroom.term.classroom import write


@pytest.fixture
def graded(room):
    room.hand_in("s1")
    room.hand_in("s2", double="x + 3")
    room.hand_in("s3", double="3 + x")
    room.hand_in("s4", double="x + 4")
    room.grade()
    return room


def first_group(room):
    return re.search(r"group-\w{8}", (room.out / "index.html").read_text(encoding="utf-8"))[0]


def test_written_answers_are_pending_until_the_prefilled_sheet_is_filled(graded, marker):
    sheet = graded.out / "decisions.csv"
    assert set(graded.grades("status").values()) == {"pending"}
    filled = sheet.read_bytes().replace(b"s1,explain,,", b"s1,explain,4.5,Clear.")
    sheet.write_bytes(filled)
    assert "s1: 15 -> 19.5, your decisions changed (explain)" in graded.grade()
    assert (marker.marked, marker.rendered) == ([], ["s1"])
    assert graded.grades("status")["s1"] == "graded"
    assert "Clear." in graded.page("s1")

    graded.hand_in("s5")
    graded.grade()
    assert sheet.read_bytes() == filled


def test_a_total_can_hold_a_bonus(graded):
    graded.decide("s1,total,21,A bonus point.")
    graded.grade()
    assert graded.grades()["s1"] == "21"


def test_taking_a_decision_back_restores_the_result(graded):
    before = graded.result("s2")
    graded.decide("s2,explain,3,", "s2,double,6,Nearly")
    graded.grade()
    assert graded.grades()["s2"] == "14"
    assert "the checks gave 0" in graded.page("s2")
    graded.decide()
    graded.grade()
    assert graded.result("s2") == before


def test_a_decision_survives_new_checks_unflagged(graded, marker):
    graded.decide("s2,double,6,Nearly")
    graded.grade()
    marker.checks = "second"
    graded.grade()
    assert (graded.grades()["s2"], graded.problems()) == ("11", "")


def test_an_override_is_flagged_when_mended_checks_give_more(graded, marker):
    marker.checks = "second"
    graded.decide("s2,double,6,Nearly", "s2,square,1,Copied from the board")
    assert "s2: 5 -> 7, your decisions changed" in graded.grade()
    marker.checks, marker.expected["double"] = "third", 8
    graded.grade()
    assert re.fullmatch("s2: .*`double`.* less than the checks now do, 10.*", graded.problems())


@pytest.mark.parametrize("graded_between", [True, False])
def test_a_decision_is_flagged_once_its_submission_changes(graded, graded_between):
    graded.decide("s1,explain,5,", "s2,explain,2,")
    if graded_between:
        graded.grade()
    graded.hand_in("s1", explain="Something else.")
    for _ in range(2):
        graded.grade()
        assert graded.grades()["s1"] == "20"
        assert re.fullmatch("s1: .*line 2.* before this submission changed.*", graded.problems())

    graded.decide("s2,explain,2,", "s1,explain,5,,yes")
    graded.grade()
    assert graded.problems() == ""


def test_one_comment_reaches_a_group_and_nobody_else(graded, marker):
    graded.decide(f"{first_group(graded)},double,2,You added three.", "s3,double,4,Closer.")
    for marker.checks in ("first", "second"):
        graded.grade()
        assert graded.grades() == {"s1": "15", "s2": "7", "s3": "9", "s4": "5"}
        told = [student for student in graded.grades() if "added three" in graded.page(student)]
        assert told == ["s2", "s3"]
        assert "added three" not in str(graded.result("s4"))


def test_a_group_mark_lapses_for_work_that_is_now_right(graded, marker):
    graded.decide(f"{first_group(graded)},double,2,You added three.")
    graded.hand_in("s2")
    graded.grade()
    assert (graded.grades()["s2"], graded.grades()["s3"]) == ("15", "7")
    marker.checks, marker.expected["double"] = "second", 8
    graded.grade()
    assert graded.grades()["s3"] == "15"
    assert "Nobody's `double` is in" in graded.problems()


def test_a_row_for_everyone_spares_those_who_handed_nothing_in(graded):
    roster = write(graded.root / "roster.csv", "student\ns1\ns2\ns3\ns4\ns5\ns6\n")
    graded.decide("Everyone,double,10,Unclear task", "s6,,0,Never came", "s5,explain,3,")
    graded.grade("--roster", roster)
    assert graded.grades() == dict.fromkeys(["s1", "s2", "s3", "s4"], "15") | {"s5": "", "s6": "0"}
    assert re.fullmatch("s5: .* is not applied.*", graded.problems())


def test_a_teams_mark_goes_to_its_members(room):
    room.hand_in("Team A")
    room.hand_in("s4")
    roster = "student,group\ns1,Team A\ns2,Team A\ns3,Team A\ns4,\n"
    room.decide("s3,explain,1,", "team a,explain,4,")
    room.grade("--roster", write(room.root / "roster.csv", roster))
    assert room.grades() == {"s1": "19", "s2": "19", "s3": "16", "s4": "15"}


def test_a_name_that_two_students_share_is_refused(graded):
    roster = write(graded.root / "roster.csv", "student,name\ns1,Student Twin\ns2,Student Twin\n")
    graded.decide("Student Twin,explain,4,")
    assert "Write one of: s1, s2." in graded.grade("--roster", roster, exits=2)


def test_a_student_who_leaves_is_set_aside_and_keeps_their_decisions(graded):
    graded.decide("s2,explain,3,")
    graded.grade()
    shutil.rmtree(graded.inbox / "s2")
    assert "s2: 8 -> none, no longer in the class" in graded.grade("--drop-absent")
    assert "s2" not in graded.grades()
    assert not (graded.out / "students/s2").exists()
    assert (graded.out / "removed/s2/feedback.html").exists()
    assert "no longer among the submissions" in graded.grade()

    graded.hand_in("s2")
    graded.grade()
    assert graded.grades()["s2"] == "18"
    assert re.fullmatch("s2: .*before this submission changed.*", graded.problems())


@pytest.mark.parametrize(
    "text",
    [
        "student;exercise;score;comment\r\ns1;explain;4,5;Good, short\r\n",
        '\ufeffStudent,Exercise,SCORE,Comment\n\n,,,\n S1 ,Explain,"4,5","Good, short"\n',
        'Week 1\n\ncomment,score,note,exercise,student\n"Good, short",4.50,PRIVATE,explain,s1',
    ],
)
def test_sheets_as_spreadsheets_save_them(graded, text):
    write(graded.out / "decisions.csv", text)
    graded.grade()
    assert graded.result("s1")["standing"]["decisions"] == [
        {"exercise": "explain", "score": 4.5, "comment": "Good, short"}
    ]


def test_a_sheet_saved_as_xlsx_with_its_zeros_lost(room):
    room.hand_in("007")
    room.grade()
    header = ["student", "exercise", "score", "comment"]
    write_sheet(room.out / "decisions.xlsx", header, [[7, "explain", 4, ""]])
    room.grade()
    assert room.grades() == {"007": "19"}


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("s2,explain,6,", "from 0 to 5"),
        ("s2,explain,-1,", "from 0 to 5"),
        ("s2,total,195,Meant 19.5", "from 0 to 30"),
        ("s2,explain,nan,", "not a number"),
        ("s2,explain,4/5,", "not a number"),
        ("s2,explain,4,5,Good", "decimals"),
        ("s2,explian,4,", "no exercise `explian`"),
        ("s2,double,4,", "needs a reason"),
        ("s2,,4,", "needs a reason"),
        ("S1,explain,3,", "line 2 gives this another score"),
        (",explain,3,", "whom it is for"),
        ("everyone,total,20,Party", "needs an exercise"),
    ],
)
def test_a_bad_row_stops_the_run_before_anything_changes(graded, row, said):
    before = (graded.out / "class.json").read_bytes()
    graded.decide("s1,explain,4,", row)
    output = graded.grade(exits=2)
    assert "decisions.csv, line 3" in output
    assert said in output
    assert (graded.out / "class.json").read_bytes() == before


def test_a_row_for_nobody_is_reported(graded):
    graded.decide("s9,explain,4,")
    assert "decisions.csv, line 2: `s9` is nobody in this class" in graded.grade()


HEADER = "student,exercise,score,comment,checked,name,out_of"


@pytest.mark.parametrize(
    ("header", "row", "comment"),
    [
        (HEADER, "Good, but say why", "Good, but say why"),
        (HEADER, "Good,but say why", "Good,but say why"),
        (HEADER, "Good, but say why,,Student One,5", "Good, but say why"),
        (HEADER, "One,two,,Student One,5", "One,two"),
        (HEADER, "One, two, three, four", "One, two, three, four"),
        (HEADER, "One, two, three, four, five, six", "One, two, three, four, five, six"),
        (HEADER, "Good,yes,Student One,5", "Good"),
        (HEADER, '"Good, really", yes', "Good, really"),
        ("student,exercise,score,comment", "Good,but, why", "Good,but, why"),
    ],
)
def test_a_comment_with_commas_reaches_the_student_whole(graded, header, row, comment):
    write(graded.out / "decisions.csv", f"{header}\ns1,explain,4,{row}\n")
    graded.grade()
    assert graded.result("s1")["standing"]["decisions"][0]["comment"] == comment
    assert graded.problems() == ""


def test_a_comma_that_may_end_the_comment_gets_a_message(graded):
    sheet = graded.out / "decisions.csv"
    write(sheet, f"{HEADER}\ns1,explain,4,Good,clear\n")
    assert "read as `Good`, without `clear`" in graded.grade()
    write(sheet, "student,exercise,score,comment,private\ns1,explain,4,Good, but I suspect copying")
    assert "line 2 (comment)" in graded.grade(exits=2)
    assert "suspect" not in graded.page("s1")


@pytest.mark.parametrize(
    ("name", "encoding", "exits"),
    [("Анна Иванова", "cp1251", 2), ("Michał Wałęsa", "cp1250", 2), ("Jiří Černý", "cp1250", 0)],
)
@pytest.mark.parametrize("sheet", ["roster", "decisions"])
def test_a_sheet_in_another_code_page_is_named_as_the_cause(room, name, encoding, exits, sheet):
    room.hand_in(name)
    room.decide(f"{name},explain,4,")
    roster = write(room.root / "roster.csv", f"name\n{name}\n")
    file = roster if sheet == "roster" else room.out / "decisions.csv"
    file.write_bytes(file.read_text(encoding="utf-8").encode(encoding))
    said = room.grade("--roster", roster, exits=exits)
    assert file.name in said and "not saved as Unicode" in said


def test_a_student_in_two_groups_gets_the_lower_score(room):
    room.hand_in("s1", double="x + 2")
    room.grade()
    double = Store(room.out).result("s1").exercises[0]
    groups = [group_of(double), *finding_groups(double)]
    for lower, higher in (groups, groups[::-1]):
        rows = [f"{lower},double,3,One fault", f"{higher},double,8,Another"]
        for in_order in (rows, rows[::-1]):
            room.decide(*in_order)
            room.grade()
            assert room.grades() == {"s1": "8"}  # 3, and 5 for `square`
