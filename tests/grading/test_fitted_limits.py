"""Limits follow what the reference needs, and then stay where they are."""

import pytest

from grader.authoring.handout import make_handout, record_release
from grader.authoring.stubs import write_stubs
from grader.classroom.batch.jobs import Setup
from grader.classroom.batch.provenance import provenance_maker
from grader.grading.faults import UnsoundChecks
from grader.model.config import Limits
from grader.model.released import read_released
from grader.model.work import Work
from tests.support import append, authored, examining, write_texts

SETTINGS = "data: [size.txt]\nexercises: [{name: block, points: 1}]\n"
# What it needs depends on a data file, as it might on the machine.
SOLUTION = '''
def block():
    """Return some bytes."""
    with open("data/size.txt") as file:
        return bytes(int(file.read()))
'''
CHECKS = "def test_block(student):\n    assert not student.block().strip(bytes(1))\n"


def course_needing(root, size, settings=""):
    course = authored(root / "course", SETTINGS + settings, SOLUTION, CHECKS)
    public = "def test_block(student):\n    assert callable(student.block)\n"
    write_texts(course.exercises, {"work/test_work.py": public})
    need(course, size)
    return course


def need(course, size):
    write_texts(course.exercises, {"data/size.txt": str(size)})


def answer_limit(course):
    with examining(course, "work") as grader:
        return grader.assignment.config.limits.answer_mb


def release(course):
    assignment = course.assignment("work")
    write_stubs(course, assignment)
    handout = make_handout(course, assignment, for_release=True)
    record_release(course, assignment, handout)
    return handout.files["README.md"].decode()


def test_each_limit_rises_to_what_the_reference_needs_and_still_binds(tmp_path):
    solution = '''
    import numpy as np

    def grid(side):
        """Return a square of ones."""
        np.zeros(400 << 17)
        with open("grid.bin", "wb") as file:
            file.truncate(17 << 20)
        return np.ones((side, side))
    '''
    checks = "def test_grid(agrees):\n    agrees.grid(1000)\n"
    settings = "effects: optional\nexercises: [{name: grid, points: 1}]"
    course = authored(tmp_path / "course", settings, solution, checks)
    with examining(course, "work") as grader:
        limits = grader.assignment.config.limits
        assert (limits.memory_mb, limits.disk_mb, limits.answer_mb) == (1024, 128, 32)
        start = "import numpy as np\ndef grid(side):\n    return "
        assert grader.marks(start + "np.full((side, side), 1.0)")["grid"].perfect
        assert grader.marks(start + "np.zeros((side, side))")["grid"].score == 0
        [failure] = grader.marks(start + "np.zeros(1100 << 17)")["grid"].failures
        assert failure.builtin == "MemoryError"


def test_the_first_grading_fixes_the_limits_until_the_solution_changes(tmp_path):
    course = course_needing(tmp_path, 10)
    write_texts(course.reference, {"released/work.yaml": "format: 1\nversions: {numpy: '1.0'}"})
    with examining(course, "work") as grader:
        assert grader.assignment.config.limits == Limits()
    assert read_released(course.released("work")).versions == {"numpy": "1.0"}
    need(course, 1_500_000)
    assert answer_limit(course) == 2
    append(course.solution("work"), "# edited\n")
    assert answer_limit(course) == 8


def test_a_release_fixes_the_limits_and_the_handout_states_them(tmp_path):
    course = course_needing(tmp_path, 3_000_000)
    assert "| One answer | 16 MB" in release(course)
    before = provenance_maker(Setup(course.root, "work"))(Work({}))
    need(course, 9_000_000)
    append(course.solution("work"), "# edited\n")
    assert answer_limit(course) == 16
    edited = provenance_maker(Setup(course.root, "work"))(Work({}))
    assert "| One answer | 64 MB" in release(course)
    assert provenance_maker(Setup(course.root, "work"))(Work({})) not in (before, edited)


def test_a_stated_limit_wins(tmp_path):
    course = course_needing(tmp_path, 1_500_000, "limits: {answer_mb: 2}")
    write_texts(course.reference, {"released/work.yaml": "format: 2\nlimits: {answer_mb: 64}"})
    assert answer_limit(course) == 2
    need(course, 3_000_000)
    with pytest.raises(UnsoundChecks, match="answer_mb"):
        answer_limit(course)


def test_a_photograph_is_compared_by_its_pixels(tmp_path):
    solution = "from PIL import ImageOps\ndef flip(image):\n    return ImageOps.mirror(image)\n"
    checks = """
    import numpy as np
    from PIL import Image

    def test_flip(agrees, rng):
        pixels = rng.integers(0, 256, (800, 1000, 3), dtype="uint8")
        assert np.asarray(agrees.flip(Image.fromarray(pixels))).shape == pixels.shape
    """
    course = authored(tmp_path / "course", "exercises: [{name: flip, points: 1}]", solution, checks)
    with examining(course, "work") as grader:
        assert grader.marks("def flip(image): return image.transpose(0)")["flip"].perfect
        assert grader.marks("def flip(image): return image.transpose(1)")["flip"].score == 0
