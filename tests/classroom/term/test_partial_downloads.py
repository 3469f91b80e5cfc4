"""A download of some of the class adds to the results, and takes nothing away."""

import json
import shutil

import pytest

from tests.classroom.intake.downloads import MOODLE_WORKSHEET
from tests.classroom.term.classroom import source, write


def download(room, files):
    shutil.rmtree(room.inbox, ignore_errors=True)
    for name, text in files.items():
        write(room.inbox / name, text)


def attempt(student, day):
    return f"Sums_{student}_attempt_2026-10-{day:02}-10-00-00_sums.py"


@pytest.mark.parametrize("has_roster", [True, False])
def test_absent_students_keep_their_work_and_stay_up_to_date(room, marker, has_roster):
    roster = ["--roster", write(room.root / "roster.csv", "id\ns1\ns2\ns3\ns4\n")] * has_roster
    download(room, {attempt("s1", 9): source(), attempt("s2", 11): source(double="8")})
    room.grade("--policy", room.policy(), *roster)
    download(room, {attempt("s3", 9): source(), attempt("s4", 9): source()})
    assert "s1, s2: Not in this download" in room.grade()
    assert room.grades() == {"s1": "15", "s2": "1", "s3": "15", "s4": "15"}
    assert marker.marked == ["s3", "s4"]

    marker.checks, marker.expected["double"] = "second", 8
    room.decide("s1,explain,2,")
    room.grade()
    assert room.grades() == {"s1": "7", "s2": "11", "s3": "5", "s4": "5"}

    for options in (["--drop-absent"], []):
        room.grade(*options)
        assert [student for student, score in room.grades().items() if score] == ["s3", "s4"]


def test_a_refusal_does_not_become_missing_work(room):
    download(room, {"s1/report.pdf": "%PDF", "s2/sums.py": source()})
    room.grade("--roster", write(room.root / "roster.csv", "id\ns1\ns2\n"))
    download(room, {"s2/sums.py": source()})
    room.grade()
    assert room.grades("status")["s1"] == "refused"


def test_work_sent_under_another_id_replaces_the_students_earlier_work(room):
    roster = write(room.root / "roster.csv", "id,name\ns1,Ann Aa\ns2,Bo Bb\ns3,Cy Cc\n")
    others = dict.fromkeys(["bbbo_12_902_sums.py", "cccy_13_903_sums.py"], source())
    download(room, others | {"aaann_11_901_sums.py": source(double="0")})
    room.grade("--roster", roster)
    download(room, {"s1.py": source()})
    room.grade()
    assert room.grades() == {"12": "15", "13": "15", "s1": "15"}


def test_a_worksheet_of_some_students_leaves_the_others_lateness(room):
    header, one, two, _ = MOODLE_WORKSHEET.splitlines(True)
    first = {"Student One_31_assignsubmission_file/sums.py": source()}
    download(room, first | {"Stüdent Two_32_assignsubmission_file/sums.py": source()})
    roster = write(room.root / "roster.csv", header + one + two)
    room.grade("--roster", roster, "--policy", room.policy("2026-01-05"))
    download(room, first)
    write(roster, header + one)
    room.grade()
    assert room.grades() == {"participant-31": "15", "participant-32": "13"}


def test_new_work_with_an_old_worksheet_is_listed_until_the_time_is_new(room):
    name = "Student One_31_assignsubmission_file/sums.py"
    download(room, {name: source(double="0")})
    roster = write(room.root / "roster.csv", MOODLE_WORKSHEET)
    room.grade("--roster", roster, "--policy", room.policy("2026-01-05"))
    download(room, {name: source()})
    for _ in range(2):
        assert "participant-31: The work has changed, but its time" in room.grade()
    write(roster, MOODLE_WORKSHEET.replace("Monday, 5", "Tuesday, 6"))
    room.grade()
    assert (room.grades()["participant-31"], room.problems()) == ("13", "")


def test_group_work_is_remembered_and_can_be_taken_back(room):
    room.hand_in("s1")
    roster = write(room.root / "roster.csv", "id,group\ns1,Red\ns2,Red\n")
    for options in (["--roster", roster, "--group-work"], []):
        room.grade(*options)
        assert room.grades() == {"s1": "15", "s2": "15"}
    room.grade("--forget", "group-work")
    assert room.grades() == {"s1": "15", "s2": ""}


def test_a_folder_without_the_files_keeps_the_marks_and_says_so(room, marker):
    room.hand_in("s1")
    room.hand_in("s2")
    room.grade("--roster", write(room.root / "roster.csv", "id\ns1\ns2\n"))
    record = json.loads((room.out / "class.json").read_bytes())
    for member in record["members"].values():
        del member["files_kept"]
    write(room.out / "class.json", json.dumps(record))
    shutil.rmtree(room.out / "received")
    shutil.rmtree(room.inbox / "s2")
    marker.checks = "second"
    room.decide("s2,explain,3,")
    for _ in range(2):
        assert "s2: Nothing in this download is theirs" in room.grade()
        assert room.grades() == {"s1": "15", "s2": "18"}
