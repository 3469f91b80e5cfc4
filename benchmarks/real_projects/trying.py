"""Take one course through `import project`, `release`, `check.py` and `grade`."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import imported
from benchmarks.measure import processor_seconds, stored_results
from benchmarks.real_projects import handouts, wrong_versions
from benchmarks.real_projects.courses import (
    Course,
    Sources,
    Work,
    lay_out_solved,
    read_work,
    write_work,
)
from benchmarks.real_projects.verdicts import (
    Agreement,
    ToolRun,
    agreement,
    common_name,
    plain_environment,
    run_own_tool,
    share_earned,
)

_SECONDS_FOR_SOLUTION = 300
# Most changes to a solution fail a test, but not where little of it is tested.
_TRIES_FOR_EACH_WRONG_VERSION = 6
_LEAVE_OUT = "--leave-out-refused"
_CHECKED_IN_HANDOUT = ("solution", "starter", "wrong-1")


class Stopped(Exception):
    """A step failed, so the course cannot be taken further."""


@dataclass
class Outcome:
    """What came of one course. Each of the `remarks` is something that fell short."""

    course: Course
    is_whole: bool = False
    tests: int = 0
    proved: int = 0
    submissions: int = 0
    agreements: Counter[Agreement] = field(default_factory=Counter)
    leaks: int | None = None
    check_agrees: bool | None = None
    import_seconds: float = 0
    grade_seconds: float = 0
    tool_seconds: float = 0
    remarks: list[str] = field(default_factory=list)


def try_course(course: Course, sources: Sources, folder: Path, wrong_count: int) -> Outcome:
    """Measure one course, in an empty folder. Raises FileNotFoundError if a checkout is missing."""
    trial = _Trial(course, sources, folder)
    try:
        trial.run(wrong_count)
    except Stopped as reason:
        trial.outcome.remarks.append(str(reason))
    return trial.outcome


class _Trial:
    def __init__(self, course: Course, sources: Sources, folder: Path) -> None:
        self.course, self.folder, self.outcome = course, folder, Outcome(course)
        self.solved = folder / "solved"
        lay_out_solved(course, sources, self.solved)
        self.starter = sources.find(course.starter) if course.starter else None
        self.solution = read_work(self.solved, course.student)
        self.copies = [read_work(sources.find(copy), course.student) for copy in course.copies]
        self.options = [*course.options]
        self.works: dict[str, Work] = {}
        self.theirs: dict[str, ToolRun] = {}

    def run(self, wrong_count: int) -> None:
        self._add("solution", self.solution)
        if "solution" not in self.theirs or not self.theirs["solution"].passed:
            raise Stopped("its own tool passes no test on the solution")
        exercises = self._import_hidden()
        handout = self._release("hidden")
        self._search("hidden", handout, exercises)
        self._add("starter", read_work(self.starter or handout, self.course.student))
        self._add_wrong_versions(wrong_count)
        for number, copy in enumerate(self.copies, 1):
            self._add(f"copy-{number}", copy)
        results = self._grade()
        for student, result in results.items():
            self._compare(student, result, exercises)
        self._compare_with_check(results)

    def _statgrade(self, place: str, *arguments: object) -> None:
        """Run a command in the course of this name, and keep what it says beside that course."""
        (self.folder / place).mkdir(exist_ok=True)
        done = imported.statgrade(self.folder / place, *arguments)
        said = done.stdout + done.stderr
        (self.folder / f"{place}-{arguments[0]}.txt").write_text(said, encoding="utf-8")
        if done.returncode:
            raise Stopped(f"`{arguments[0]}` failed, with {place} tests: {said.strip()}")

    def _import(self, place: str, *options: str) -> list[dict[str, Any]]:
        name = self.course.name
        starter = ["--starter", self.starter] if self.starter else []
        arguments = [name, self.solved, *starter, *self.options, *options]
        self._statgrade(place, "import", "project", *arguments)
        exercises = imported.exercises_of(self.folder / place, name)
        for exercise in exercises:
            # If the project is one module and its `test_NAME.py`, a test is named without its file.
            if ".py::" not in exercise["test"]:
                exercise["test"] = f"test_{name}.py::{exercise['test']}"
        return exercises

    def _import_hidden(self) -> list[dict[str, Any]]:
        """Import with one command. If that is refused, go on with the tests that are not."""
        start = processor_seconds()
        try:
            exercises = self._import("hidden")
        except Stopped as refusal:
            if _LEAVE_OUT not in str(refusal):
                raise
            self.outcome.remarks.append(str(refusal))
            self.options.append(_LEAVE_OUT)
            start = processor_seconds()
            exercises = self._import("hidden")
        self.outcome.import_seconds = processor_seconds() - start
        missing = self.theirs["solution"].passed - set(map(self._key, exercises))
        added = set(map(self._key, exercises)) - set(self.theirs["solution"].verdicts)
        self.outcome.is_whole = not (missing or added or _LEAVE_OUT in self.options)
        self.outcome.tests = len(exercises)
        self.outcome.proved = sum(bool(exercise.get("proved")) for exercise in exercises)
        self.outcome.remarks += [f"{test} was not imported" for test in sorted(missing)]
        self.outcome.remarks += [f"{test} is no test of its own tool" for test in sorted(added)]
        return exercises

    def _release(self, place: str) -> Path:
        handout = self.folder / f"{place}-handout"
        self._statgrade(place, "release", self.course.name, "--out", handout)
        return handout

    def _key(self, exercise: dict[str, Any]) -> str:
        return common_name(exercise["test"], self.course.tool)

    def _search(self, place: str, handout: Path, exercises: list[dict[str, Any]]) -> None:
        """Look for the solution, and for the files of tests of which none is public."""
        files = {exercise["test"].partition("::")[0] for exercise in exercises}
        public = {row["test"].partition("::")[0] for row in exercises if row.get("public")}
        reference = self.folder / place / "reference"
        hidden = {name: next(reference.rglob(name)).read_bytes() for name in files - public}
        starter_files = self.starter.rglob("*.py") if self.starter else ()
        known = [file.read_bytes() for file in starter_files]
        known += read_work(self.solved, self.course.libraries).values()
        # A hidden file may share its set-up with a public one.
        known += [next(reference.rglob(name)).read_bytes() for name in public]
        found = list(handouts.leaks(handout, self.solution | hidden, known))
        self.outcome.leaks = (self.outcome.leaks or 0) + len(found)
        self.outcome.remarks += [f"in the {place} handout, {leak}" for leak in found]

    def _run_own_tool(self, work: Work) -> ToolRun | None:
        on_solution = self.theirs.get("solution")
        seconds = 5 + 3 * on_solution.seconds if on_solution else _SECONDS_FOR_SOLUTION
        return run_own_tool(self.course, self.solved, work, seconds)

    def _add(self, student: str, work: Work) -> None:
        if run := self._run_own_tool(work):
            self.works[student], self.theirs[student] = work, run
        else:
            self.outcome.remarks.append(f"{student} is left out: its own tool does not finish")

    def _add_wrong_versions(self, count: int) -> None:
        """Add versions that the course's own tool finds wrong, and one that does not load."""
        expected = self.theirs["solution"].passed - set(self.course.by_chance)
        versions = wrong_versions.mutated_versions(self.solution)
        tried = (
            (work, self._run_own_tool(work))
            for work in islice(versions, count * _TRIES_FOR_EACH_WRONG_VERSION)
        )
        wrong = ((work, run) for work, run in tried if run and expected - run.passed)
        for number, (work, run) in enumerate(islice(wrong, count), 1):
            self.works[f"wrong-{number}"], self.theirs[f"wrong-{number}"] = work, run
        self._add("unloadable", wrong_versions.with_failing_last_line(self.solution))

    def _grade(self) -> dict[str, dict[str, Any]]:
        for student, work in self.works.items():
            write_work(work, self.course.student, self.folder / "class" / student)
        start, out = processor_seconds(), self.folder / "out"
        arguments = [self.course.name, self.folder / "class", "--out", out, "-j1"]
        self._statgrade("hidden", "grade", *arguments)
        self.outcome.grade_seconds = processor_seconds() - start
        self.outcome.tool_seconds = sum(run.processor_seconds for run in self.theirs.values())
        self.outcome.submissions = len(self.works)
        results = stored_results(out)
        if missing := set(self.works) - set(results):
            raise Stopped(f"`grade` gave no result for {', '.join(sorted(missing))}")
        return results

    def _compare(
        self, student: str, result: dict[str, Any], exercises: list[dict[str, Any]]
    ) -> None:
        theirs = self.theirs[student]
        graded = {exercise["name"]: exercise for exercise in result["exercises"]}
        for exercise in exercises:
            test, ours = self._key(exercise), graded.get(exercise["name"])
            if test in self.course.by_chance or test not in self.theirs["solution"].verdicts:
                continue
            if ours is None:  # the submission was not graded, which its status tells a person
                found, detail = Agreement.WAITS, result["status"]
            else:
                found = agreement(ours, test, theirs)
                detail = ours.get("doubt") or (
                    f"{share_earned(ours):.0%} of {ours['max_score']:g} here,"
                    f" and {theirs.verdicts.get(test, 'no verdict')} there"
                )
            self.outcome.agreements[found] += 1
            if found in (Agreement.WAITS, Agreement.WRONG):
                self.outcome.remarks.append(f"{found.value}: {student}, {test}: {detail}")

    def _compare_with_check(self, results: dict[str, dict[str, Any]]) -> None:
        """Import again with public tests, and run the handout's check.py as a student would."""
        self.outcome.check_agrees = False
        exercises = self._import("public", "--public")
        handout = self._release("public")
        self._search("public", handout, exercises)
        compared = {
            exercise["name"]
            for exercise in exercises
            if exercise.get("public") and self._key(exercise) not in self.course.by_chance
        }
        differences = []
        for student in filter(results.__contains__, _CHECKED_IN_HANDOUT):
            home = shutil.copytree(handout, self.folder / f"check-{student}")
            write_work(self.works[student], self.course.student, home)
            graded = results[student]["exercises"]
            passed = {exercise["name"] for exercise in graded if exercise["status"] == "passed"}
            if names := (passed ^ _passes_in_check(home)) & compared:
                differences.append(f"check.py differs on {student}: {', '.join(sorted(names))}")
        self.outcome.check_agrees = not differences
        self.outcome.remarks += differences


def _passes_in_check(home: Path) -> set[str]:
    """Return the exercises that `python check.py` lists as passing."""
    done = subprocess.run(
        [sys.executable, "check.py"],
        cwd=home,
        env=plain_environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    said = done.stdout + done.stderr
    home.with_suffix(".txt").write_text(said, encoding="utf-8")
    if "public checks" not in said:
        raise Stopped(f"check.py failed in {home.name}: {said.strip()[-1500:]}")
    listed = re.search(r"^passes +(.*(\n +.*)*)", said, re.MULTILINE)
    return set(re.sub(r"\s", "", listed[1]).split(",")) if listed else set()
