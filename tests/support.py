"""What the engine's tests share."""

import os
import subprocess
import sys
import textwrap
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from grader.authoring.projects.from_files import Sources, project_of
from grader.authoring.projects.importing import import_project
from grader.authoring.projects.trial import Choices
from grader.authoring.scaffold import new_assignment, start_course
from grader.authoring.synthetic import splice
from grader.diagnosis.explain import explain_losses
from grader.diagnosis.recording import AnswerKeyCache
from grader.diagnosis.setup import prepare_diagnostics
from grader.grading.reference import Reference
from grader.grading.results import result_of
from grader.grading.setup import prepare_grading
from grader.grading.submission import mark_checked_exercises, mark_submission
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
    def __init__(self, reference, grading, key_cache, diagnostics):
        self.reference, self.grading = reference, grading
        self.key_cache, self.diagnostics = key_cache, diagnostics
        self.assignment = reference.assignment
        self.solution = reference.course.solution(self.assignment.name).read_text()

    def work(self, files):
        return Work(
            {name: it.encode() if isinstance(it, str) else it for name, it in files.items()}
        )

    def assess(self, work, only=()):
        """The explained result. What the instructor would be told is left in `notices`."""
        marked = mark_submission(self.grading, work, only)
        result = result_of(self.grading, "s001", marked)
        self.notices = explain_losses(self.diagnostics, marked, result).notices
        return result

    def files(self, files):
        return self.assess(self.work(files))

    def marked(self, source):
        """Each exercise as it was marked, without the time that diagnosis takes."""
        code = self.reference.code(self.reference.sources | {self.assignment.name: source})
        with self.grading.session(code) as session:
            return mark_checked_exercises(self.grading, session, self.assignment.checked)

    def marks(self, source):
        return {name: marked.marks for name, marked in self.marked(source).items()}

    def whole(self, source):
        return self.files({self.assignment.filename: source})

    def __call__(self, code=""):
        """Grade the reference solution with `code` spliced into it."""
        return self.whole(splice(self.solution, code))

    def page(self, result):
        return FeedbackPages(self.assignment, page_assets(self.key_cache))(result)


@contextmanager
def examining(course, name, confinement="required"):
    assignment = course.assignment(name)
    launcher = launcher_for(make_policy(course, assignment, confinement))
    with (
        closing(launcher),
        Reference(course, assignment, launcher) as reference,
        prepare_grading(reference) as grading,
        prepare_diagnostics(
            grading, key_cache := AnswerKeyCache(reference, grading.suite)
        ) as diagnostics,
    ):
        yield Grader(reference, grading, key_cache, diagnostics)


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


def write_texts(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
    return folder


def imported(root, solution, tests, support=None, **options):
    """A course made by `import pytest`, whose one assignment is `work`."""
    support = support or {}
    folder = write_texts(root / "theirs", {"solution.py": solution, "tests.py": tests, **support})
    extra = tuple(folder / name for name in support)
    sources = Sources((folder / "solution.py",), (folder / "tests.py",), None, extra)
    project = project_of(sources, "work")
    import_project(root / "course", "work", lambda _: project, Choices(**options))
    return Course(root / "course")


def authored(root, settings, solution, checks, **more):
    """A course whose one assignment, `work`, has the same checks in public as in hiding."""
    files = {
        "exercises/work/assignment.yaml": f"format: 2\ntitle: Work\n{textwrap.dedent(settings)}",
        "exercises/work/statement.md": "Do the work.",
        "exercises/work/test_work.py": checks,
        "reference/checks/test_work.py": checks,
        "reference/work.py": solution,
    }
    course = start_course(root)
    write_texts(root, files | more)
    return course


def slow_unless(values, quick):
    """Parameters of which `make test` runs only those in `quick`, and `make test-slow` the rest."""
    return [
        pytest.param(value, marks=() if value in quick else pytest.mark.slow) for value in values
    ]
