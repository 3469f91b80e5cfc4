"""A synthetic class on a tiny course, graded through the command line."""

import csv
import json
import sys

from click.testing import CliRunner
from msgspec.structs import replace

from grader.classroom.all_decisions import basis_of
from grader.classroom.batch.jobs import JobOutcome
from grader.classroom.final_score import apply_adjustments
from grader.classroom.store import Store
from grader.cli.main import main
from grader.model.result import CheckResult, Diagnosis, ExerciseResult, Provenance, Result, tally
from grader.model.work import Work
from grader.reports.pages import render

COURSE = {
    "exercises/course.yaml": "format: 1\ntitle: Arithmetic\n",
    "exercises/sums/assignment.yaml": """\
format: 1
title: Sums
limits: {seconds: 0.5}
exercises:
  - {name: double, points: 10}
  - {name: square, points: 5}
  - {name: explain, points: 5, written: true}
""",
    "exercises/sums/statement.md": "Double and square a number.\n",
    "exercises/sums/sums.py": "".join(
        f"def {signature}:\n    raise NotImplementedError\n\n\n"
        for signature in ("double(x)", "square(x)", "explain()")
    ),
    "exercises/sums/test_sums.py": '''\
def test_double(agrees):
    """Doubles three."""
    agrees.double(3)

def test_square(agrees):
    """Squares three."""
    agrees.square(3)
''',
    "reference/__init__.py": "",
    "reference/seed.yaml": "format: 1\nseed: a-seed-for-these-tests-alone\n",
    "reference/checks/test_sums.py": '''\
def test_double(agrees):
    """Doubles five."""
    agrees.double(5)

def test_square(agrees):
    """Squares five."""
    agrees.square(5)
''',
}


def source(double="2 * x", square="x * x", explain="Twice is not squared."):
    return (
        f"def double(x):\n    return {double}\n\n\ndef square(x):\n    return {square}\n\n\n"
        f"def explain():\n    return {explain!r}\n"
    )


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


class Classroom:
    def __init__(self, root):
        self.root = root
        self.course, self.inbox, self.out = root / "course", root / "in", root / "out"
        self.checks = self.course / "reference/checks/test_sums.py"
        for name, text in {**COURSE, "reference/sums.py": source()}.items():
            write(self.course / name, text)

    def hand_in(self, student, **functions):
        write(self.inbox / student / "sums.py", source(**functions))

    def decide(self, *rows):
        write(
            self.out / "decisions.csv", "\n".join(["student,exercise,score,comment,checked", *rows])
        )

    def tied(self, action):
        """The action, as if it were made on its student's work as that is now."""
        member = Store(self.out).read_class().members[action.student]
        return replace(action, basis=basis_of(action, member))

    def policy(self, due="2026-10-09 23:59", extra="", zone="America/New_York"):
        text = f"format: 1\ndue: {due}\ntimezone: {zone}\npenalty_percent_per_day: 10\n{extra}"
        return write(self.root / "policy.yaml", text)

    def arguments(self, *options):
        words = ["grade", "sums", self.inbox, "--out", self.out, "--course", self.course, *options]
        return list(map(str, words))

    def command(self, *options):
        return [sys.executable, "-m", "grader", *self.arguments(*options)]

    def grade(self, *options, exits=0):
        run = CliRunner().invoke(main, self.arguments(*options), catch_exceptions=False)
        assert run.exit_code == exits, run.output
        return run.output

    def grade_kept(self, *options):
        """Grade without a download."""
        words = [word for word in self.arguments(*options) if word != str(self.inbox)]
        run = CliRunner().invoke(main, words, catch_exceptions=False)
        assert run.exit_code == 0, run.output

    def grades(self, column="score"):
        with (self.out / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row[column] for row in csv.DictReader(file)}

    def problems(self):
        found = json.loads((self.out / "class.json").read_bytes())["problems"]
        return "\n".join(f"{each['subject']}: {each['message']}" for each in found)

    def result(self, student):
        return json.loads((self.out / "students" / student / "result.json").read_bytes())

    def page(self, student):
        return (self.out / "students" / student / "feedback.html").read_text(encoding="utf-8")


class QuickMarker:
    """Stands in for the workers, whose start-up would otherwise be most of these tests' time.

    It runs the tests' own sources in this process. test_engine.py uses the real workers.
    """

    def __init__(self):
        self.checks = "first"
        self.expected = {"double": 10, "square": 25}
        self.marked, self.rendered = [], []
        # By student: what the engine has to tell the instructor.
        self.notices = {}

    def provenance_maker(self, setup):
        return lambda work: Provenance(work.digest(), self.checks, "seed", {}, "none")

    def mark_all(self, setup, jobs, count, scheduler=None):
        self.marked, self.rendered = [], []
        for job in jobs:
            result = job.subject
            if isinstance(result, Work):
                self.marked.append(job.student)
                result = self._mark(job.student, result)
            self.rendered.append(job.student)
            faults = ("KeyError: HIDDEN",) if result.status == "fault" else ()
            result = apply_adjustments(result, job.adjustments)
            page = f"<h1>{result.score}</h1>" + render(
                "feedback/adjustments.html.j2", result=result
            )
            notices = self.notices.get(job.student, ()) if job.student in self.marked else ()
            yield JobOutcome(result, page, faults, notices)

    def _mark(self, student, work):
        text, functions = work.files["sums.py"].decode(), {}
        exec(text, functions)
        exercises = [
            self._exercise("double", 10, functions["double"](5)),
            self._exercise("square", 5, functions["square"](5)),
            ExerciseResult(
                name="explain",
                status="pending",
                score=None,
                auto_score=None,
                max_score=5,
                answer=functions["explain"](),
            ),
        ]
        status, score = tally(exercises)
        return Result(
            assignment="sums",
            student=student,
            status=status,
            score=score,
            max_score=20,
            exercises=exercises,
            provenance=self.provenance_maker(None)(work),
            sources={"sums.py": text},
        )

    def _exercise(self, name, most, answer):
        if answer == "break the check":
            return ExerciseResult(
                name=name, status="fault", score=None, auto_score=None, max_score=most
            )
        right = answer == self.expected[name]
        known = Diagnosis("mistake", "adds-two", "You added `2`.") if answer == 7 else None
        return ExerciseResult(
            name=name,
            status="passed" if right else "failed",
            score=most * right,
            auto_score=most * right,
            max_score=most,
            checks=[CheckResult(f"Gets {name} of five.", most * right, most, int(right), 1)],
            diagnosis=known,
            behaviour="" if right else f"{self.checks} {answer}",
            doubt="`scipy` is not installed here." if answer == "needs scipy" else "",
        )
