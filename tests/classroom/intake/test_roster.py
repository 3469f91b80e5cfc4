"""Joining the class list to the download."""

from datetime import datetime

import pytest

from grader.classroom.intake.roster import read_roster
from grader.errors import UserError
from tests.classroom.intake import downloads
from tests.classroom.intake.downloads import code, take, write

ONE, TWO = code(1), code(2)


@pytest.fixture
def join(tmp_path):
    return lambda files, roster, **options: take(
        write(tmp_path / "class", files), write(tmp_path / "roster.csv", roster), **options
    )


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n007,Student One\n008,Student Two\n",
        "\ufeffClass list;\r\n;\r\nSTUDENT_ID;Full Name\r\n007;Student One\r\n;\r\n008;Student Two",
        "student,name\n007,Student One\n008,Student Two\n008,Student Two\n",
        "Student\tID\nStudent One\t007\nStudent\xa0Two\t008\n",
        'Last Name,First Name,Username\nOne,Student,="007"\nTwo,Student,="008"\n',
        "username,first_name,last_name,role\n007,Student,One,\n008,Student,Two,student\nt,T,A,ta\n",
    ],
)
def test_missing_work_is_not_work_and_ids_stay_text(join, roster):
    taken = join({"007.py": ONE}, roster)
    assert (taken.modules, taken.missing, taken.problems) == ({"007": ONE}, ["008"], {})
    assert taken.submissions["008"].identity.name == "Student Two"


@pytest.mark.parametrize("name", ["S001", "7", "one_student", "STUDENT ÖNE", "s001_lda", "lda-007"])
def test_a_folder_is_matched_however_it_names_the_student(join, name):
    taken = join({f"{name}/lda.py": ONE}, downloads.ROSTER)
    assert (taken.submissions[name].identity.name, taken.problems) == ("Student One", {})
    assert len(taken.missing) == 2


def test_a_missing_student_has_the_id_that_their_work_will_have(join):
    assert join({"s001.py": ONE}, downloads.ROSTER).missing == ["s002", "s003"]


def test_work_from_off_the_roster_is_graded_and_listed(join):
    taken = join({"s001.py": ONE, "guest.py": TWO}, downloads.ROSTER)
    assert taken.modules["guest"] == TWO
    assert list(taken.problems) == ["guest"]


def test_a_canvas_gradebook_is_a_roster(join):
    taken = join(downloads.canvas(ONE, TWO), downloads.CANVAS_GRADEBOOK.replace("4502", "4502.0"))
    assert (taken.missing, taken.problems) == (["4503"], {})
    who = taken.submissions["4502"].identity
    assert (who.name, who.aliases) == ("Two, Stüdent", ("008", "s002"))


def test_a_moodle_worksheet_gives_the_times(join):
    taken = join(downloads.moodle(ONE, TWO), downloads.MOODLE_WORKSHEET + "Total,,,,0,300\n")
    times = [submission.submitted_at for submission in taken.submissions.values()]
    assert times == [datetime(2026, 1, 5, 13, 5), datetime(2026, 1, 6, 0, 30), None]
    assert taken.missing == ["participant-33"]


def test_a_translated_worksheet_is_known_by_its_shape(join):
    taken = join(downloads.moodle(ONE, TWO), downloads.GERMAN_WORKSHEET)
    assert taken.missing == ["participant-33"]
    assert taken.submissions["participant-32"].identity.email == "s002@example.edu"
    assert taken.submissions["participant-32"].submitted_at == datetime(2026, 1, 6, 0, 30)
    assert taken.problems == {}


def test_namesakes_are_neither_guessed_nor_called_missing(join):
    files = {"Student One_31_assignsubmission_file/lda.py": ONE}
    taken = join(files, "id,name\na1,Student One\na2,Student One\n")
    assert (list(taken.work), list(taken.refused)) == (["participant-31"], ["a1", "a2"])
    assert "`a1`, `a2`" in taken.problems["participant-31"]


def test_a_namesake_with_another_id_is_not_the_student(join):
    taken = join(downloads.blackboard(ONE, TWO), "username,name\ns001,Student One\nx,Stüdent Two\n")
    assert (taken.missing, list(taken.problems)) == (["x"], ["s002"])


def test_a_sites_number_is_not_taken_for_a_student_number(join):
    files = {"alphaann_1_901_lda.py": ONE, "betabo_2_902_lda.py": TWO}
    taken = join(files, "id,name\n2,Ann Alpha\n1,Bo Beta\n3,Cy Gamma\n")
    assert [taken.submissions[who].identity.name for who in "12"] == ["Ann Alpha", "Bo Beta"]


TEAMS = "id,name,group\na,Student A,Red\nb,Student B,Red\nc,Student C,Blue\nd,Student D,\n"


@pytest.mark.parametrize("name", ["a.py", "red/lda.py", "Red_7_assignsubmission_file/lda.py"])
def test_a_groups_work_goes_to_its_members(join, name):
    taken = join({name: ONE}, TEAMS, group_work=name == "a.py")
    assert (taken.modules, taken.missing, taken.problems) == ({"a": ONE, "b": ONE}, ["c", "d"], {})
    assert taken.submissions["b"].notes == ("This is the work of group `Red`.",)
    assert {taken.submissions[who].identity.platform["group"] for who in "ab"} == {"Red"}


def test_a_group_that_hands_in_separately_shares_nothing(join):
    roster = "id,team\na,Red\nb,Red\nc,Red\nd,Blue\ne,Blue\n"
    taken = join({"a.py": ONE, "b.py": TWO, "d.py": ONE}, roster, group_work=True)
    assert (taken.modules, taken.missing) == ({"a": ONE, "b": TWO, "d": ONE, "e": ONE}, ["c"])
    assert "Several pieces" in taken.problems["Red"]


@pytest.mark.parametrize("heading", ["group", "team"])
@pytest.mark.parametrize("senders", ["a", "ace", "abcde"])
def test_a_rosters_groups_alone_share_nothing(join, heading, senders):
    roster = f"id,{heading}\na,Mon\nb,Mon\nc,Tue\nd,Tue\ne,Wed\nf,Wed\n"
    taken = join({f"{student}/lda.py": code(student) for student in senders}, roster)
    assert taken.modules == {student: code(student) for student in senders}
    assert (set(taken.missing), taken.problems) == (set("abcdef") - set(senders), {})


def test_a_canvas_group_with_a_number_reaches_its_members(join):
    roster = "name,canvas_user_id,group_name\nAnn Aa,5101,Team_1\nBo Bb,5102,Team_1\nCy Cc,1,\n"
    taken = join({"team_1_5101_90001_lda.py": ONE}, roster)
    assert (taken.modules, taken.missing) == ({"5101": ONE, "5102": ONE}, ["1"])


@pytest.mark.parametrize(
    ("header", "word", "default"),
    [
        ("Identifier,Full name,Status,Group,Grade,Maximum Grade", "Participant ", "Default group"),
        ("ID,Name,Status,Gruppe,Bewertung,Bestwertung", "Teilnehmer/in", "Standard-Gruppe"),
    ],
)
def test_moodles_default_group_is_a_group(join, header, word, default):
    rows = [
        f"{word}{n},Student {n},Ok,{group},,10.00,-" for n, group in enumerate([default, "Red"])
    ]
    files = {
        f"{default}_assignsubmission_file/lda.py": ONE,
        "Red_7_assignsubmission_file/lda.py": TWO,
    }
    taken = join(files, "\n".join([f"{header},Modified", *rows]))
    assert (taken.modules, taken.problems) == ({"participant-0": ONE, "participant-1": TWO}, {})


@pytest.mark.parametrize(
    ("sheet", "submitted", "status"),
    [
        (downloads.MOODLE_WORKSHEET, "Submitted for grading", "Draft (not submitted)"),
        (downloads.MOODLE_WORKSHEET, "Submitted for grading", "No submission"),
        (downloads.GERMAN_WORKSHEET, "Abgegeben", "Entwurf (nicht abgegeben) - 2 Tage überfällig"),
    ],
)
def test_work_that_moodle_does_not_call_submitted_is_listed(join, sheet, submitted, status):
    taken = join(downloads.moodle(ONE, TWO), sheet.replace(submitted, status, 1))
    assert list(taken.problems) == ["participant-31"]
    assert status in taken.problems["participant-31"]


def test_a_moodle_groups_number_is_not_a_participants(join):
    taken = join({"Red_33_assignsubmission_file/lda.py": ONE}, downloads.MOODLE_WORKSHEET)
    graded = taken.submissions[next(iter(taken.work))].identity
    assert (graded.name, graded.email, len(taken.missing)) == ("Red", "", 3)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("007\n008\n", "no column of ids or names"),
        ("id,name\n", "no student is listed"),
        ("id,name\n7,Student A\n\n7,Student B\n", "line 4: `7` is also on line 2"),
        ("name\nStudent A\nStudent A\n", "line 3: .* also on line 2"),
        ("id,name\n1.23457E+11,Student A\n", "line 2: a spreadsheet has rounded the id"),
        ("id,name,group\n,,Red\n", "line 2: this row has no id"),
    ],
)
def test_a_bad_roster_names_the_line_and_the_cause(tmp_path, roster, message):
    with pytest.raises(UserError, match=message):
        read_roster(write(tmp_path / "roster.csv", roster))
