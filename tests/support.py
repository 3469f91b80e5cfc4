"""What the engine's tests share."""

import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from grader.authoring.scaffold import new_assignment
from grader.authoring.synthetic import splice
from grader.diagnosis.hidden_grading import grading
from grader.model.course import Course
from grader.model.work import Work
from grader.reports.assets import page_assets
from grader.reports.feedback import FeedbackPages
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course(ROOT)
LDA = COURSE.solution("lda").read_text()


class Grader:
    def __init__(self, hidden):
        self.hidden = hidden
        self.assignment = hidden.reference.assignment
        self.solution = hidden.reference.course.solution(self.assignment.name).read_text()

    def files(self, files):
        encoded = {
            name: text.encode() if isinstance(text, str) else text for name, text in files.items()
        }
        return self.hidden.assessor.assess("s001", Work(encoded)).result

    def whole(self, source):
        return self.files({self.assignment.filename: source})

    def __call__(self, code=""):
        """Grade the reference solution with `code` spliced into it."""
        return self.whole(splice(self.solution, code))

    def page(self, result):
        return FeedbackPages(self.assignment, page_assets(self.hidden.recorder))(result)


@contextmanager
def examining(course, name):
    assignment = course.assignment(name)
    launcher = launcher_for(make_policy(course, assignment, "required"))
    with closing(launcher), grading(course, assignment, launcher) as hidden:
        yield Grader(hidden)


def exercise(result, name):
    return next(each for each in result.exercises if each.name == name)


def lost(result):
    return {each.name for each in result.exercises if each.score != each.max_score}


def line_at(result, place):
    return result.sources[place.file].split("\n")[place.line - 1].strip()


def small_course(root):
    """A course with only the assignment that `statgrade new seqs` writes."""
    (root / "exercises").mkdir(parents=True)
    (root / "reference").mkdir()
    (root / "exercises/course.yaml").write_text("format: 1\ntitle: Small\n")
    (root / "reference/seed.yaml").write_text("format: 1\nseed: 0123456789abcdef-small\n")
    new_assignment(Course(root), "seqs")
    return Course(root)


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def append(file, text):
    file.write_text(file.read_text() + text)


def command(*arguments):
    return [sys.executable, "-m", "grader", *map(str, arguments)]


def run(arguments, cwd=None, env=None):
    environment = os.environ | (env or {})
    return subprocess.run(
        arguments, cwd=cwd, env=environment, capture_output=True, errors="replace", timeout=240
    )


def statgrade(*arguments, **options):
    return run(command(*arguments), **options)


def write_class(folder, sources, filename="lda.py"):
    for student, source in sources.items():
        (folder / student).mkdir(parents=True)
        (folder / student / filename).write_text(source)
    return folder


def processes_in(folder):
    """Ids of the live processes whose current folder is, or was, under `folder`."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if str(link.readlink()).startswith(str(folder)):
                found.append(int(link.parent.name))
        except OSError:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
