"""Grade a class into a folder, doing again only what has changed since the last time."""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.batch.jobs import Job, Setup
from grader.classroom.batch.provenance import stamper
from grader.classroom.batch.workers import mark_all
from grader.classroom.changes import changes
from grader.classroom.class_reports import write_reports
from grader.classroom.decisions import Decisions
from grader.classroom.final_score import apply_adjustments
from grader.classroom.intake.receive import receive
from grader.classroom.intake.submission import Refusal, Submission
from grader.classroom.names import Names
from grader.classroom.policy import Policy, without_policy
from grader.classroom.store import Store
from grader.errors import UserError
from grader.model.class_record import ClassRecord, Member, Problem
from grader.model.course import Assignment, Course
from grader.model.result import Note, Result, Status
from grader.model.work import Work
from grader.reports.text import printable

# Told how many students are done, and of how many.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Outcome:
    record: ClassRecord
    # How many submissions were run, rather than given their stored marks.
    marked: int

    @property
    def faulty(self) -> bool:
        return any(member.status == "fault" for member in self.record.members.values())


def grade_class(
    setup: Setup,
    path: Path,
    out: Path,
    *,
    jobs: int | None = None,
    roster: Path | None = None,
    policy: Path | None = None,
    forget: Collection[str] = (),
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Outcome:
    """Grade the submissions at `path` into `out`, both of which are closed to student code.

    A roster or policy that an earlier run was given is read again, unless `forget` names it.
    """
    assignment = Course(setup.course).assignment(setup.assignment)
    store = Store(out)
    setup = replace(setup, private=(*setup.private, path.resolve(), out.resolve()))
    _check_folder(store, path)
    with store.lock():
        last = _last_run(store, assignment)
        roster = _remembered("roster", roster, last.roster, forget)
        policy = _remembered("policy", policy, last.policy, forget)
        last.roster, last.policy = (str(file) if file else None for file in (roster, policy))
        with receive(path, assignment, roster=roster, ignore=(out,)) as intake:
            names = Names(submission.identity for submission in intake.submissions)
            run = _Run(
                setup,
                assignment,
                store,
                last,
                {each.identity.student: each for each in intake.submissions},
                Policy(policy, names) if policy else None,
                Decisions(store.decisions, assignment, names),
                progress,
            )
            # A worker takes about as long to start as to grade some dozens of submissions.
            run.grade(jobs or min(_processors(), 1 + len(run.submissions) // 16), scheduler)
        record = run.record(intake.platform, intake.problems)
        write_reports(store, record)
        # Last of all, so that a run which is cut short is compared with the same earlier one.
        store.save_class(record)
    return Outcome(record, run.marked)


@dataclass
class _Run:
    setup: Setup
    assignment: Assignment
    store: Store
    last: ClassRecord
    submissions: dict[str, Submission]
    policy: Policy | None
    decisions: Decisions
    progress: Progress
    members: dict[str, Member] = field(default_factory=dict)
    refusals: list[Problem] = field(default_factory=list)
    marked: int = 0
    begun: bool = False

    def grade(self, count: int, scheduler: str | None) -> None:
        for folder in self.store.students.glob("*/"):
            if folder.is_dir() and folder.name not in self.submissions:
                self._begin()
                self.store.set_aside(folder.name)
        count = max(1, min(count, len(self.submissions)))
        for done in mark_all(self.setup, self._jobs(), count, scheduler):
            self._begin()
            self.store.save(done.result, done.page)
            self._admit(done.result, done.faults)
        self._begin()

    def record(self, platform: str, of_intake: list[Problem]) -> ClassRecord:
        members = {student: self.members[student] for student in self.submissions}
        known = self.last.departed | self.last.members
        departed = {student: each for student, each in known.items() if student not in members}
        problems = [
            *of_intake,
            *self.refusals,
            *(self.policy.problems if self.policy else ()),
            *sorted(self.decisions.problems, key=lambda problem: problem.subject),
            *(
                Problem(printable(folder.name), _GONE)
                for folder in sorted(self.store.removed.glob("*/"))
                if folder.is_dir() and folder.name not in members
            ),
        ]
        return replace(
            self.last,
            title=self.assignment.config.title,
            max_score=self.assignment.max_score,
            platform=platform,
            finished=True,
            members=members,
            departed=departed,
            problems=list(dict.fromkeys(problems)),
            changes=list(changes(self.last.members, members)),
        )

    def _begin(self) -> None:
        """Mark the folder as unfinished, but not before there is something to change in it."""
        if not self.begun:
            self.store.save_class(replace(self.last, finished=False))
            self.begun = True

    def _before(self, student: str) -> Member | None:
        return self.last.members.get(student) or self.last.departed.get(student)

    def _jobs(self) -> Iterator[Job]:
        stamp = stamper(self.setup)
        for student, submission in self.submissions.items():
            before, stored = self._before(student), self.store.result(student)
            adjustments = (self.policy.adjustments if self.policy else without_policy)(submission)
            adjustments = replace(adjustments, decisions=self.decisions.about(student))
            subject = self._read(submission)
            if isinstance(subject, Work):
                provenance = stamp(subject)
                if before and before.submission == provenance.submission:
                    adjustments = replace(adjustments, groups=before.adjustments.groups)
                sound = stored and stored.status != "fault" and not (before and before.faults)
                if stored and sound and stored.provenance == provenance:
                    subject = replace(stored, student=student)
            if (
                stored
                and isinstance(subject, Result)
                and apply_adjustments(subject, adjustments) == stored
            ):
                self._admit(stored, ())
            else:
                self.marked += isinstance(subject, Work)
                yield Job(student, subject, adjustments)

    def _read(self, submission: Submission) -> Work | Result:
        """The student's files, or the result that stands in for them."""
        student, refusal = submission.identity.student, submission.refusal
        if submission.read and not refusal:
            try:
                return submission.read()
            except Refusal as error:
                refusal = str(error)
        status: Status = "refused" if refusal else "missing"
        if refusal:
            self.refusals.append(Problem(student, refusal))
        return Result(
            assignment=self.assignment.name,
            student=student,
            status=status,
            score=None,
            max_score=self.assignment.max_score,
            notes=[Note(refusal)] if refusal else [],
        )

    def _admit(self, result: Result, faults: tuple[str, ...]) -> None:
        self.members[result.student] = member = Member(
            identity=self.submissions[result.student].identity,
            status=result.status,
            score=result.score,
            scores={exercise.name: exercise.score for exercise in result.exercises},
            auto_scores={each.name: each.auto_score or 0 for each in result.exercises},
            adjustments=result.adjustments,
            provenance=result.provenance,
            faults=faults,
        )
        self.decisions.review(member, self._before(result.student))
        self.progress(len(self.members), len(self.submissions))


_GONE = (
    "Graded before, but no longer among the submissions, and so left out of the grades. "
    "Their last feedback is in `removed/`; delete it there to dismiss this."
)


def _check_folder(store: Store, path: Path) -> None:
    """Refuse to write over anything that is not an earlier run's."""
    if path.resolve().is_relative_to(store.students.resolve()) or (
        path.resolve() == store.root.resolve()
    ):
        raise UserError(
            "the results would be mixed with the submissions", "Choose another --out.", store.root
        )
    if not ((store.root / ".lock").exists() or store.class_file.exists()):
        for file in (store.grades, store.dashboard, store.students, store.removed):
            if file.exists():
                problem = "this is in the way, and statgrade did not write it"
                raise UserError(problem, "Move it, or choose another --out.", file)


def _last_run(store: Store, assignment: Assignment) -> ClassRecord:
    name = assignment.name
    last = store.last_class() or ClassRecord(
        assignment=name, title=assignment.config.title, max_score=assignment.max_score
    )
    if last.assignment != name:
        remedy = f"Give `{name}` a folder of its own."
        raise UserError(f"this folder holds the grades of `{last.assignment}`", remedy, store.root)
    return last


def _remembered(
    kind: str, given: Path | None, last: str | None, forget: Collection[str]
) -> Path | None:
    """Leaving an option off the command line must not change anyone's grade."""
    if given:
        return given.absolute()
    if last is None or kind in forget:
        return None
    if not Path(last).is_file():
        raise UserError(
            f"the {kind} that this class was graded with is gone",
            f"Say where it is with --{kind}, or grade without one by --forget {kind}.",
            last,
        )
    return Path(last)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
