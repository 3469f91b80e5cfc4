import subprocess
import sys

import pytest

from grader.classroom.store import Store
from grader.errors import UserError
from grader.model.result import Result
from tests.classroom.term.classroom import write


@pytest.fixture
def graded(room):
    room.hand_in("s1")
    room.hand_in("s2", double="x + 3")
    room.grade()
    return room


def test_only_what_changed_is_done_again(graded, marker):
    assert "moved" not in graded.grade()
    assert marker.rendered == []
    graded.hand_in("s2")
    graded.hand_in("s3")
    said = graded.grade()
    assert marker.rendered == marker.marked == ["s2", "s3"]
    assert "s2: 5 -> 15, the submission changed (double)" in said
    assert "s3: none -> 15, new in the class" in said


def test_a_changed_check_regrades_all_and_lists_who_moved(graded, marker):
    marker.checks, marker.expected["double"] = "second", 8
    said = graded.grade()
    assert "s1: 15 -> 5, the checks changed (double)" in said
    assert "s2: 5 -> 15, the checks changed (double)" in said


def test_missing_work_is_blank_and_the_roster_is_remembered(room):
    room.hand_in("s1", double="0", square="0")
    roster = write(room.root / "roster.csv", "student,name\ns1,Student One\ns2,Student Two\n")
    for options in (["--roster", roster], []):
        room.grade(*options)
        assert room.grades() == {"s1": "0", "s2": ""}
        assert room.grades("status")["s2"] == "missing"
    assert "s2" not in (room.out / "decisions.csv").read_text(encoding="utf-8")


def test_a_refused_file_has_no_score_and_spares_the_others(graded):
    write(graded.inbox / "s3/sums.py", "#" * 2**21)
    graded.grade()
    assert graded.grades() == {"s1": "15", "s2": "5", "s3": ""}
    assert graded.grades("status")["s3"] == "refused"
    assert graded.problems().startswith("s3: ")


def test_a_fault_is_no_zero_is_private_and_is_tried_again(graded, marker):
    graded.hand_in("s3", double="'break the check'")
    for _ in range(2):
        said = graded.grade(exits=1)
        assert "s3: KeyError: HIDDEN" in said
        assert "Ran 1 and kept the stored marks of 2." in said
        assert marker.marked == ["s3"]
    assert (graded.grades()["s3"], graded.grades("status")["s3"]) == ("", "fault")
    told = [file.name for file in graded.out.rglob("*.*") if b"HIDDEN" in file.read_bytes()]
    assert sorted(told) == ["class.json", "index.html"]

    graded.decide("s3,double,10,Checked by eye")
    graded.grade()
    assert graded.grades()["s3"] == "15"


def test_a_fault_without_a_record_of_its_making_is_not_counted_as_kept(room, marker, monkeypatch):
    broken = Result(assignment="sums", student="s1", status="fault", score=None, max_score=20)
    monkeypatch.setattr(marker, "_mark", lambda student, work: broken)
    room.hand_in("s1")
    assert "kept the stored marks" not in room.grade(exits=1)


def test_a_regrade_can_be_forced_for_some_or_all(graded, marker):
    graded.grade("--regrade", "S2")
    assert marker.marked == ["s2"]
    graded.grade("--regrade")
    assert marker.marked == ["s1", "s2"]
    assert "`s9` is nobody" in graded.grade("--regrade", "s9", exits=2)


def test_nothing_changes_if_the_workers_cannot_grade(graded, monkeypatch):
    def unable(setup, jobs, *options):
        list(jobs)
        raise UserError("the reference fails")

    def files():
        return {file: file.read_bytes() for file in graded.out.rglob("*") if file.is_file()}

    before = files()
    (graded.inbox / "s2").rename(graded.inbox / "s3")
    monkeypatch.setattr("grader.classroom.batch.run.mark_all", unable)
    assert "the reference fails" in graded.grade("--drop-absent", exits=2)
    assert files() == before


@pytest.mark.parametrize("name", ["result.json", "feedback.html"])
def test_a_file_emptied_by_a_power_cut_is_made_again(graded, marker, name):
    file = graded.out / "students/s1" / name
    whole = file.read_bytes()
    file.write_bytes(b"")
    graded.grade()
    assert (marker.marked, file.read_bytes()) == (["s1"], whole)


def test_an_interrupted_regrade_is_not_exported_and_still_lists_every_move(
    graded, marker, monkeypatch
):
    def interrupted(*arguments):
        yield next(marker.mark_all(*arguments))
        raise KeyboardInterrupt

    marker.checks, marker.expected["double"] = "second", 8
    with monkeypatch.context() as patch:
        patch.setattr("grader.classroom.batch.run.mark_all", interrupted)
        graded.grade(exits=1)
    with pytest.raises(UserError, match="has not finished"):
        Store(graded.out).read_class()
    assert "s1: 15 -> 5" in graded.grade()
    assert marker.marked == ["s2"]


def test_results_inside_the_submissions_are_not_a_student(room):
    room.hand_in("s1")
    room.hand_in("s2")
    room.out = room.inbox / "results"
    for _ in range(2):
        room.grade()
        assert (list(room.grades()), room.problems()) == (["s1", "s2"], "")


def test_other_peoples_files_are_never_overwritten(room):
    room.hand_in("s1")
    mine = write(room.out / "grades.csv", "last year's")
    for _ in range(2):
        assert "in the way" in room.grade(exits=2)
    assert mine.read_text() == "last year's"
    room.out = room.inbox
    assert "mixed with the submissions" in room.grade(exits=2)


def test_a_folder_holds_one_assignment(graded):
    file = graded.out / "class.json"
    file.write_bytes(file.read_bytes().replace(b'"sums"', b'"other"'))
    assert "holds the grades of `other`" in graded.grade(exits=2)


def test_names_stay_text_in_the_sheets(room):
    room.hand_in("s1")
    room.grade("--roster", write(room.root / "roster.csv", "student,name\ns1,=1+1\x1b[2J\n"))
    assert room.grades("name") == {"s1": "'=1+1\\x1b[2J"}
    assert "'=1+1" in (room.out / "decisions.csv").read_text(encoding="utf-8")


def test_a_run_with_nothing_to_mark_imports_nothing_heavy():
    code = "import sys, grader.cli.summary; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pandas", "copydetect", "openpyxl"}.isdisjoint(modules)
