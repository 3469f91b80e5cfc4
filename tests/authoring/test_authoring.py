import json
import re

import pytest

from grader.authoring.scaffold import new_assignment
from grader.errors import UserError
from grader.model.course import Course
from tests.support import COURSE, ROOT, small_course, statgrade


def test_the_guide_works_as_printed(tmp_path):
    course = tmp_path / "my-course"
    assert statgrade("init", course, cwd=tmp_path).returncode == 0
    assert Course(course).names == COURSE.names
    assert Course(course).seed != COURSE.seed
    assert statgrade("new", "text_tools", cwd=course).returncode == 0
    assert statgrade("verify", "text_tools", cwd=course).returncode == 0

    guide = (ROOT / "docs/authoring.md").read_text()
    files = re.findall(r"^`([\w/.]+)`\n\n```\w+\n(.*?)```", guide, re.M | re.S)
    assert len(files) == 8
    for name, content in files:
        (course / name).write_text(content)
    assert statgrade("stubs", "text_tools", cwd=course).returncode == 0
    verified = statgrade("verify", "text_tools", cwd=course)
    assert verified.returncode == 0, verified.stdout

    (tmp_path / "s001.py").write_text(
        "def caesar(text, shift):\n    return ''.join(chr(ord(c) + shift) for c in text)\n"
    )
    graded = statgrade(
        "grade", "text_tools", tmp_path / "s001.py", "--out", tmp_path / "out", cwd=course
    )
    assert graded.returncode == 0
    result = json.loads((tmp_path / "out/students/s001/result.json").read_text())
    assert [each["diagnosis"]["id"] for each in result["exercises"]] == ["undefined", "runs-past-z"]


def test_init_writes_over_nothing(tmp_path):
    (tmp_path / "thesis.txt").touch()
    assert statgrade("init", tmp_path).returncode == 2
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("name", ["seqs", "random", "numpy", "check", "My-Work", "../up", "class"])
def test_new_refuses_a_name_that_would_not_work(tmp_path, name):
    with pytest.raises(UserError):
        new_assignment(small_course(tmp_path), name)
