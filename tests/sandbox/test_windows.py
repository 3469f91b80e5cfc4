"""Windows sends its user to WSL2, where a course may lie on a Windows drive."""

import sys
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader import grade_class
from grader.errors import UserError
from grader.sandbox import server_launcher, windows_drives
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy, method_for
from grader.sandbox.self_test import prove_confinement
from tests.support import append, small_course, write_class


@pytest.mark.parametrize(
    ("folder", "step"),
    [
        (r"D:\Teaching\Stats 101", "6. cd '/mnt/d/Teaching/Stats 101'\n"),
        (r"\\server\share\course", "6. Copy the course to a drive"),
    ],
)
def test_windows_refuses_with_the_steps_for_wsl2(monkeypatch, folder, step):
    with monkeypatch.context() as patch, pytest.raises(UserError) as refusal:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(Path, "cwd", lambda: folder)
        method_for("required")
    assert "wsl --install" in str(refusal.value)
    assert step in str(refusal.value)


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """A folder that is listed as 9p and in which, as there, Landlock's rules grant nothing."""
    drive = tmp_path / "mnt/c"

    def without_rules_on_the_drive(kind, config, root, request=server_launcher.ServeStudents):
        readable = [path for path in config.readable if not Path(path).is_relative_to(drive)]
        return request(kind, replace(config, readable=readable), root)

    monkeypatch.setattr(server_launcher, "ServeStudents", without_rules_on_the_drive)
    monkeypatch.setattr(
        windows_drives, "file_system_of", lambda path: "9p" if drive in path.parents else "ext4"
    )
    return drive


@pytest.fixture
def course(drive):
    course = small_course(drive / "My Course")
    (course.exercises / "data").mkdir()
    (course.exercises / "data/a.csv").write_text("7")
    (course.exercises / "data/link").symlink_to(course.solution("seqs"))
    append(course.exercises / "seqs/assignment.yaml", "data: [a.csv]\n")
    return course


def test_a_course_and_a_download_on_a_windows_drive_are_graded(drive, course):
    def reading(file):
        right = course.solution("seqs").read_text()
        return f"{right}\ndef spread(values, real=spread):\n    open({file!r}); return real(values)"

    works = {"honest": reading("data/a.csv"), "prying": reading("data/link")}
    download = write_class(drive / "Downloads", works, "seqs.py")
    results = grade_class("seqs", download, drive / "graded", course=course.root)
    assert results["honest"].score == 100 > results["prying"].score


def test_the_control_cannot_read_the_data_where_it_lies(course, monkeypatch):
    monkeypatch.setattr(windows_drives, "_HOST_FILE_SYSTEMS", ())
    assignment = course.assignment("seqs")
    with (
        closing(launcher_for(make_policy(course, assignment, "required"))) as launcher,
        pytest.raises(UserError, match=r"cannot read data/a\.csv"),
    ):
        prove_confinement(launcher, course, assignment)


def test_the_file_system_of_a_path_is_found():
    assert windows_drives.file_system_of(Path("/proc/self")) == "proc"
