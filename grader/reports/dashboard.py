"""index.html: what the class understood, what it did not, and what needs a person."""

import base64
import hashlib
import itertools
import re
import shlex
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from grader.model.class_record import BUNDLED_COURSE, ClassRecord, group_of
from grader.model.result import Diagnosis, Example, ExerciseResult, Result
from grader.paths import TEMPLATES
from grader.reports.pages import render
from grader.reports.text import printable

GROUPS_SHOWN = 30
CODE_LINES = 40
# A check is suspect when this share of at least this many students fail it.
NEARLY_EVERYONE, ENOUGH_STUDENTS = 0.85, 5
_NEVER_RAN = ("not-implemented", "undefined", "syntax-error")


@dataclass
class Misconception:
    """Students with the same diagnosis of one exercise. The message is the first one's."""

    exercise: str
    diagnosis: Diagnosis
    students: list[str] = field(default_factory=list)


@dataclass
class ExerciseOverview:
    max_score: float
    scores: list[float] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    # By check title. Only those whose code ran count: a stub fails every check.
    failures: Counter[str] = field(default_factory=Counter)
    ran: int = 0
    unmarked: int = 0

    @property
    def full(self) -> int:
        return sum(score >= self.max_score for score in self.scores)

    @property
    def zero(self) -> int:
        return self.scores.count(0)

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

    def __init__(self, results: Iterable[Result]) -> None:
        self.exercises: dict[str, ExerciseOverview] = {}
        self.findings: dict[tuple[str, str, str], Misconception] = {}
        self.groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for result in results:
            for exercise in result.exercises:
                self._count(result.student, exercise)

    def _count(self, student: str, exercise: ExerciseResult) -> None:
        name, diagnosis = exercise.name, exercise.diagnosis
        if name not in self.exercises:
            self.exercises[name] = ExerciseOverview(exercise.max_score)
        overview = self.exercises[name]
        if exercise.score is None:
            overview.unmarked += 1
        else:
            overview.scores.append(exercise.score)
        if exercise.answer is not None:
            overview.answers[student] = exercise.answer
        if exercise.checks and not (diagnosis and diagnosis.id in _NEVER_RAN):
            overview.ran += 1
            for check in exercise.checks:
                if check.passed < check.cases and not check.fault:
                    overview.failures[check.title] += 1
        # A located fault names a line, but not what the student misunderstood.
        if diagnosis and diagnosis.kind != "located":
            # Twice too large and n times too large are one pattern, but two misconceptions.
            key = (name, diagnosis.id, diagnosis.message if diagnosis.kind == "pattern" else "")
            self.findings.setdefault(key, Misconception(name, diagnosis)).students.append(student)
        elif exercise.behaviour:
            self.groups[name, group_of(exercise)].append(student)


def render_dashboard(
    record: ClassRecord,
    overview: Overview,
    load: Callable[[str], Result | None],
    folder: Path,
    compared: str,
) -> str:
    """`load` fetches a student's result; `compared` is `record.compared`, if that page exists."""
    members = record.members
    scores = [member.score for member in members.values() if member.score is not None]
    tenths = Counter(min(int(round(10 * score / record.max_score, 6)), 9) for score in scores)
    faults: dict[str, list[str]] = defaultdict(list)
    for student, member in members.items():
        unexplained = ["The grader failed."] if member.status == "fault" else []
        for fault in dict.fromkeys(member.faults or unexplained):
            faults[fault].append(student)
    findings = sorted(overview.findings.values(), key=lambda finding: -len(finding.students))
    script = (TEMPLATES / "dashboard" / "table.js").read_text(encoding="utf-8")
    return render(
        "dashboard/index.html.j2",
        record=record,
        overview=overview,
        most={name: each.max_score for name, each in overview.exercises.items()},
        links={student: f"students/{quote(student)}/feedback.html" for student in members},
        statuses=Counter(member.status for member in members.values()),
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bins=[tenths[tenth] for tenth in range(10)],
        faults=faults,
        problems=record.subjects_by_problem,
        bundled=record.course == BUNDLED_COURSE,
        unmarked=record.unmarked,
        misconceptions=[each for each in findings if each.diagnosis.kind != "error"],
        errors=[each for each in findings if each.diagnosis.kind == "error"],
        groups=list(_largest_groups(overview, load)),
        folder=shlex.quote(printable(str(folder))),
        compared=compared,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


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
            code = _function(result, exercise)
            yield Group(group, name, students, exercise.example, code, comments)


def _function(result: Result, exercise: ExerciseResult) -> str:
    """The student's function, less its docstring, which is usually the handout's."""
    if exercise.place is None:
        return ""
    source = result.sources.get(exercise.place.file, "")
    first, *rest = source.split("\n")[exercise.place.line - 1 :] or [""]
    body = "\n".join(itertools.takewhile(lambda line: line[:1] in " \t)#", rest))
    body = re.sub(r'(?s)(?<![^\n])\s*r?""".*?"""\n', "", body, count=1)
    return "\n".join([first, *body.rstrip().split("\n")[:CODE_LINES]])
