"""index.html: what the class understood, what it did not, and what needs a person."""

import base64
import hashlib
import itertools
import re
import shlex
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from grader.model.class_record import (
    BUNDLED_COURSE,
    ClassRecord,
    Problem,
    finding_groups,
    group_of,
    is_final,
    waiting_tests,
)
from grader.model.result import Diagnosis, Example, ExerciseResult, Result
from grader.paths import TEMPLATES
from grader.reports.explanation import share_earned
from grader.reports.pages import render
from grader.reports.text import printable
from grader.source.notebook_text import code_of_question

GROUPS_SHOWN = 30
CODE_LINES = 40
# A check is suspect when this share of at least this many students fail it.
NEARLY_EVERYONE, ENOUGH_STUDENTS = 0.85, 5
_NEVER_RAN = ("not-implemented", "undefined", "syntax-error")


@dataclass
class Misconception:
    """Students with the same diagnosis of one exercise. The message is one of theirs."""

    name: str
    exercise: str
    diagnosis: Diagnosis
    # Whether it is only that the code did not run, or gave the wrong kind of thing.
    is_error: bool
    students: list[str] = field(default_factory=list)


@dataclass
class ExerciseOverview:
    """How a class did on one exercise."""

    max_score: float
    scores: list[float] = field(default_factory=list)
    # For each of `scores`, how much of the exercise was right, from 0 to 1.
    shares: list[float] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    # By check title. Only those whose code ran count: a stub fails every check.
    failures: Counter[str] = field(default_factory=Counter)
    ran: int = 0
    unmarked: int = 0
    # The students whose pass of this test waits for a person. They are not in `scores`.
    waiting: set[str] = field(default_factory=set)

    @property
    def full(self) -> int:
        return self.shares.count(1)

    @property
    def zero(self) -> int:
        return self.shares.count(0)

    @property
    def suspect_checks(self) -> dict[str, int]:
        least = max(NEARLY_EVERYONE * self.ran, ENOUGH_STUDENTS)
        return {title: count for title, count in self.failures.items() if count >= least}


@dataclass(frozen=True)
class Group:
    """Students whose wrong answers have no diagnosis and behave alike, with the first's code."""

    name: str
    exercise: str
    students: list[str]
    example: Example | None
    code: str
    comments: list[str]


class Overview:
    """Counts over a stream of results. It keeps no source code, so a large class stays small."""

    def __init__(self, results: Iterable[Result], catalogued: Collection[str]) -> None:
        self._catalogued = catalogued
        self.exercises: dict[str, ExerciseOverview] = {}
        self.findings: dict[str, Misconception] = {}
        self.groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for result in results:
            waiting = {test.name for test in waiting_tests(result)}
            for exercise in result.exercises:
                self._count(result.student, exercise, waits=exercise.name in waiting)

    def _count(self, student: str, exercise: ExerciseResult, *, waits: bool) -> None:
        name, findings = exercise.name, finding_groups(exercise)
        if name not in self.exercises:
            self.exercises[name] = ExerciseOverview(exercise.max_score)
        overview = self.exercises[name]
        if waits:
            overview.waiting.add(student)
        elif exercise.score is None:
            overview.unmarked += 1
        else:
            overview.scores.append(exercise.score)
            overview.shares.append(share_earned(exercise))
        if exercise.answer is not None:
            overview.answers[student] = exercise.answer
        if exercise.checks and not any(each.id in _NEVER_RAN for each in exercise.findings):
            overview.ran += 1
            # An unconfirmed pass is no failure, and is listed by its cause already.
            for check in exercise.checks if exercise.plain_score is None else ():
                if check.passed < check.cases and not check.fault:
                    overview.failures[check.title] += 1
        for group, finding in findings.items():
            is_error = finding.kind == "error" and finding.id not in self._catalogued
            shared = self.findings.setdefault(group, Misconception(group, name, finding, is_error))
            shared.students.append(student)
            # The shortest message is the one that tells of nothing else.
            if not is_error and len(finding.message) < len(shared.diagnosis.message):
                shared.diagnosis = finding
        if exercise.behaviour and not findings:
            self.groups[name, group_of(exercise)].append(student)


def needs_you(record: ClassRecord, overview: Overview) -> list[Problem]:
    """Everything that waits for the instructor to settle or acknowledge it, but written answers."""
    problems = []
    for student, member in record.members.items():
        unexplained = (
            ["The grader failed."] if member.status == "fault" and not is_final(member) else []
        )
        problems += [Problem(student, each, "fault") for each in member.faults or unexplained]
    problems += record.problems
    for name, exercise in overview.exercises.items():
        for title, count in exercise.suspect_checks.items():
            message = (
                f"Nearly everyone fails a check of `{record.label_of(name)}`. Is the check right, "
                f"and the statement clear? {count} of {exercise.ran}: {title}"
            )
            problems.append(Problem(name, message, topic=f"everyone fails {title}"))
    return list(filter(record.is_open, dict.fromkeys(problems)))


def waiting_unlisted(record: ClassRecord, open_problems: Iterable[Problem]) -> list[str]:
    """Return the students whose scores still wait, though their problems are acknowledged."""
    if not record.acknowledged:
        return []
    listed = {problem.subject for problem in open_problems if problem.kind != "note"}
    return [student for student in record.waiting if student not in listed]


def open_count(record: ClassRecord, overview: Overview) -> int:
    """Return how many items the inbox has."""
    problems = needs_you(record, overview)
    return len(by_message(problems)) + bool(waiting_unlisted(record, problems))


def by_message(problems: Iterable[Problem]) -> list[list[Problem]]:
    """Group the problems that say the same, and have the same cause."""
    alike = defaultdict(list)
    for problem in problems:
        alike[problem.message, problem.cause].append(problem)
    return list(alike.values())


def render_dashboard(
    record: ClassRecord,
    overview: Overview,
    load: Callable[[str], Result | None],
    folder: Path,
    compared: str,
    template: str = "dashboard/index.html.j2",
    overrides: Mapping[str, object] | None = None,
) -> str:
    """`load` fetches a student's result; `compared` is `record.compared`, if that page exists.

    Another `template` extends the usual one, with `overrides` among its values.
    """
    members = record.members
    scores = [member.score for member in members.values() if member.score is not None]
    shares = (max(score, 0) / (record.max_score or 1) for score in scores)
    tenths = Counter(min(int(round(10 * share, 6)), 9) for share in shares)
    findings = sorted(overview.findings.values(), key=lambda finding: -len(finding.students))
    script = (TEMPLATES / "dashboard" / "table.js").read_text(encoding="utf-8")
    problems = needs_you(record, overview)
    values = {
        "record": record,
        "overview": overview,
        "most": {name: each.max_score for name, each in overview.exercises.items()},
        "links": {student: f"students/{quote(student)}/feedback.html" for student in members},
        "statuses": Counter(member.status for member in members.values()),
        "scores": scores,
        "median": statistics.median(scores) if scores else None,
        "bins": [tenths[tenth] for tenth in range(10)],
        "problems": by_message(problems),
        "waiting": waiting_unlisted(record, problems),
        "bundled": record.course == BUNDLED_COURSE,
        "unmarked": record.unmarked,
        "misconceptions": [each for each in findings if not each.is_error],
        "errors": [each for each in findings if each.is_error],
        "groups": list(_largest_groups(overview, load)),
        "folder": shlex.quote(printable(str(folder))),
        "compared": compared,
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return render(template, **{**values, **(overrides or {})})


def _largest_groups(overview: Overview, load: Callable[[str], Result | None]) -> Iterator[Group]:
    ranked = sorted(overview.groups.items(), key=lambda group: -len(group[1]))
    for (name, group), students in ranked[:GROUPS_SHOWN]:
        if result := load(students[0]):
            exercise = next(each for each in result.exercises if each.name == name)
            comments = [
                each.comment
                for each in result.adjustments.decisions
                if each.group and each.comment and each.exercise == name
            ]
            code = "\n".join(own_code(result, exercise).split("\n")[: CODE_LINES + 1])
            yield Group(group, name, students, exercise.example, code, comments)


def own_code(result: Result, exercise: ExerciseResult) -> str:
    """A notebook question's cells, or a function less its docstring, which is the handout's."""
    main = result.sources.get(f"{result.assignment}.py", "")
    if (cells := code_of_question(main, exercise.name)) is not None:
        return cells
    if exercise.place is None:
        return ""
    source = result.sources.get(exercise.place.file, "")
    first, *rest = source.split("\n")[exercise.place.line - 1 :] or [""]
    body = "\n".join(itertools.takewhile(lambda line: line[:1] in " \t)#", rest))
    body = re.sub(r'(?s)(?<![^\n])\s*r?""".*?"""\n', "", body, count=1)
    return f"{first}\n{body}".rstrip()
