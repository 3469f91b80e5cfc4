"""Grade a class into a folder, doing again only what has changed since the last time."""

import dataclasses
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.classroom.all_decisions import AllDecisions
from grader.classroom.attention import copy_of, doubts, stale_time
from grader.classroom.batch.attempts import Attempts, mark_other_attempts, read_work
from grader.classroom.batch.jobs import Job, Setup
from grader.classroom.batch.provenance import provenance_maker
from grader.classroom.batch.remembered import course_label, remembered_file
from grader.classroom.batch.workers import mark_all
from grader.classroom.catalogued import catalogued_ids
from grader.classroom.changes import changes
from grader.classroom.class_reports import write_grades, write_reports
from grader.classroom.decisions import EVERYONE, Decisions
from grader.classroom.final_score import apply_adjustments
from grader.classroom.intake.alternatives import texts_of, with_choice
from grader.classroom.intake.attempts import of_attempts
from grader.classroom.intake.receive import receive
from grader.classroom.intake.submission import Intake, SiteTerms, Submission
from grader.classroom.journal import Journal
from grader.classroom.names import Names
from grader.classroom.policy import Policy
from grader.classroom.public_solutions import PublicSolutions
from grader.classroom.received import add_marks_without_files, read_received, save_received
from grader.classroom.store import Store
from grader.errors import UserError
from grader.model.class_record import ClassRecord, Member, Problem, answer_digests, digest
from grader.model.course import Assignment, Course
from grader.model.journal import AttemptChoice, FileChoice, RosterMatch, Time
from grader.model.result import Result
from grader.model.work import Work
from grader.progress import Step, step
from grader.reports.dashboard import Overview
from grader.reports.text import printable


@dataclass(frozen=True)
class BatchOutcome:
    """The result of grading a class: its record, and how many submissions had to be run."""

    record: ClassRecord
    course: Path
    # How many submissions were run, and how many were given their stored marks instead.
    marked: int
    kept: int

    @property
    def faulty(self) -> bool:
        """Whether the grader or a check broke on anybody's work."""
        return any(member.status == "fault" for member in self.record.members.values())


def grade_class(
    setup: Setup,
    path: Path | None,
    out: Path,
    *,
    jobs: int | None = None,
    roster: Path | None = None,
    policy: Path | None = None,
    group_work: bool = False,
    forget: Collection[str] = (),
    regrade: Collection[str] = (),
    drop_absent: bool = False,
    find_copies: bool = True,
    scheduler: str | None = None,
    on_grades: Callable[[], None] = lambda: None,
) -> BatchOutcome:
    """Grade the submissions at `path` into `out`, both of which are closed to student code.

    An earlier run's roster, policy and `group_work` still hold, unless `forget` names them. So
    does the work of students who are not at `path`, unless `drop_absent`. `regrade` names those
    whose code is run even if nothing has changed. Without a `path`, the class is graded from the
    work that `out` has kept. `on_grades` is called if grades.csv is written ahead of some feedback.
    """
    course = Course(setup.course)
    assignment = course.assignment(setup.assignment)
    store = Store(out)
    private = (place.resolve() for place in (path, out) if place)
    setup = replace(setup, private=(*setup.private, *private))
    if path:
        _check_folder(store, path)
    elif drop_absent or not store.last_class():
        raise UserError(
            "there are no submissions to grade", "Give their file, folder or zip as PATH."
        )
    with store.lock(), step("reading the submissions") as activity:
        last = _last_run(store, assignment)
        roster = remembered_file("roster", roster, last.roster, forget)
        policy = remembered_file("policy", policy, last.policy, forget)
        last.roster, last.policy = (str(file) if file else None for file in (roster, policy))
        last.course = course_label(setup.course, out)
        last.group_work = group_work or (last.group_work and "group-work" not in forget)
        if group_work and not roster:
            raise UserError("--group-work needs the groups", "Give a --roster that has them.")
        last.find_copies = find_copies if path else last.find_copies
        journal = Journal(store.journal)
        matches = {match.student: match.row for match in journal.latest(RosterMatch)}
        with receive(
            path,
            assignment,
            roster,
            (out,),
            earlier=read_received(store),
            drop_absent=drop_absent,
            group_work=last.group_work,
            matches=matches,
        ) as intake:
            submissions = {
                submission.identity.student: submission for submission in intake.submissions
            }
            marks_only = {} if drop_absent else add_marks_without_files(store, last, submissions)
            if not path:
                _add_missing(last, submissions)
            names = Names(submission.identity for submission in submissions.values())
            outdated = _apply_file_choices(journal, names, submissions)
            problems = [problem for problem in intake.problems if problem not in outdated]
            problems += [
                problem for problem in last.problems if problem.kind == "stray" and not path
            ]
            site_terms = {submission.terms for submission in submissions.values()}
            sheet = Decisions(store.decisions, assignment, names)
            rules = Policy(policy, names, journal.latest(Time), site_terms)
            chosen = {names.only(one.student): one.attempt for one in journal.latest(AttemptChoice)}
            before = last.departed | last.members
            attempts = {
                student: Attempts(
                    submission, assignment, rules, before.get(student), chosen.get(student, "")
                )
                for student, submission in sorted(submissions.items())
            }
            run = _ClassRun(
                setup=setup,
                assignment=assignment,
                store=store,
                last=last,
                intake=dataclasses.replace(intake, problems=problems),
                has_download=bool(path),
                journal=journal,
                submissions=dict(sorted(submissions.items())),
                marks_only=marks_only,
                attempts=attempts,
                policy=rules,
                decisions=AllDecisions(sheet, journal, assignment, names),
                regrade=_students_to_regrade(regrade, names, submissions, out),
                public_solutions=PublicSolutions(course, assignment) if last.find_copies else None,
                activity=activity,
                on_grades=on_grades,
            )
            # A worker takes about as long to start as to grade some dozens of submissions.
            run.grade(jobs or min(_processors(), 1 + len(submissions) // 16), scheduler)
        activity.text = "writing the dashboard"
        record = run.record()
        record.catalogued = catalogued_ids(course.mistakes(assignment.name))
        record.run = digest(msgspec.json.encode(replace(record, run="")), 16)
        write_reports(store, record, Overview(store.results(record), record.catalogued))
        # Last of all, so that a run which is cut short is compared with the same earlier one.
        store.save_class(record)
        store.keep_attempt_marks(
            {one.submission for member in record.members.values() for one in member.attempts}
        )
    kept = [
        student
        for student, member in record.members.items()
        if member.provenance and student not in run.ran
    ]
    return BatchOutcome(record, setup.course, len(run.ran), len(kept))


@dataclass(kw_only=True)
class _ClassRun:
    """One run over a class: it makes the jobs, stores their outcomes and builds the record."""

    setup: Setup
    assignment: Assignment
    store: Store
    # The record of the previous run, with this run's options written into it.
    last: ClassRecord
    intake: Intake
    # False if no PATH was given, so that the work kept in the folder is graded.
    has_download: bool
    journal: Journal
    submissions: dict[str, Submission]
    attempts: dict[str, Attempts]
    # The stored results of absent students whose files the folder does not have.
    marks_only: dict[str, Result]
    policy: Policy
    decisions: AllDecisions
    regrade: Collection[str]
    public_solutions: PublicSolutions | None
    activity: Step
    on_grades: Callable[[], None]
    # The students whose results are complete.
    members: dict[str, Member] = field(default_factory=dict)
    # For the instructor: problems that hold a score back, and problems that do not.
    doubts: list[Problem] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)
    # Decisions that were made about work or marks that have since changed.
    overtaken: list[Problem] = field(default_factory=list)
    # The students whose code is run, rather than given its stored marks.
    ran: set[str] = field(default_factory=set)
    has_begun_writing: bool = False

    def grade(self, workers: int, scheduler: str | None) -> None:
        """Run the jobs and store each result.

        If everyone has a score while some feedback is still to come, write grades.csv at once.
        """
        workers = max(1, min(workers, len(self.submissions)))
        self.activity.text = "comparing attempts"
        mark_other_attempts(
            self.attempts,
            self.store,
            self.assignment,
            provenance_maker(self.setup)(Work({})),
            is_reusable=lambda student: student not in self.regrade,
            mark_all=lambda jobs: mark_all(self.setup, jobs, workers, scheduler),
        )
        # Those who have their scores, but not yet their feedback.
        unexplained: dict[str, Member] = {}
        has_written_grades = False
        self._note_progress(0)
        for outcome in mark_all(self.setup, self._jobs(), workers, scheduler):
            if not (result := outcome.result):
                continue
            if outcome.proved is not None:
                # Set it before the record is first saved, since the run after an interruption may
                # start no worker.
                self.last.proved = outcome.proved
            self._begin_writing()
            if outcome.follow_up:
                unexplained[result.student] = member = self._member(result)
                # Reviewing also finds whether a decision about other work holds the score.
                self.decisions.review(member, self._last_member(result.student))
            else:
                unexplained.pop(result.student, None)
                if result.student in self.ran:
                    self.store.save_notices(result.student, outcome.notices)
                    self.store.save_evidence(result.student, outcome.evidence)
                    self.store.save_failures(result.student, outcome.failures)
                self.store.save(result, outcome.page)
                self._add_member(result, outcome.faults)
            self._note_progress(len(unexplained))
            is_marked = len(unexplained) + len(self.members) == len(self.submissions)
            if is_marked and unexplained and not has_written_grades:
                has_written_grades = True
                self._write_grades(unexplained | self.members)
        self._begin_writing()

    def _note_progress(self, without_feedback: int) -> None:
        marked, total = len(self.members) + without_feedback, len(self.submissions)
        self.activity.text = f"{marked} of {total} marked"
        if without_feedback:
            self.activity.text += f", feedback to come for {without_feedback}"

    def _write_grades(self, members: dict[str, Member]) -> None:
        columns = {
            name: (exercise.label, exercise.points)
            for name, exercise in self.assignment.exercises.items()
        }
        in_order = {student: members[student] for student in self.submissions}
        write_grades(self.store, in_order, self.assignment.max_score, columns)
        self.on_grades()

    def record(self) -> ClassRecord:
        """Return the finished record of the class, with all its problems for the instructor."""
        members = {student: self.members[student] for student in self.submissions}
        known = self.last.departed | self.last.members
        departed = {student: member for student, member in known.items() if student not in members}
        absent = [student for student, member in members.items() if member.is_absent]
        handed_in = {
            student: member.adjustments
            for student, member in members.items()
            if member.status != "missing"
        }
        known_as = {name for member in members.values() for name in member.identity.aliases}
        decided = [*self.overtaken, *self.decisions.problems(members.values())]
        problems = [
            *sorted(self.doubts, key=lambda problem: problem.subject),
            *sorted(self.remarks, key=lambda problem: problem.subject),
            *self.intake.problems,
            *(
                Problem(student, _MARKS_ONLY, in_inbox=_MARKS_ONLY_IN_INBOX)
                if student in self.marks_only
                else Problem(student, _ABSENT, in_inbox=_ABSENT_IN_INBOX)
                for student in absent
            ),
            *self.policy.problems(handed_in),
            *sorted(decided, key=lambda problem: problem.subject),
            *(
                Problem(printable(folder.name), _GONE, in_inbox=_GONE_IN_INBOX)
                for folder in sorted(self.store.removed.glob("*/"))
                if folder.is_dir() and folder.name not in members
                # The student may be here under another id, as after a match to the roster.
                if folder.name not in known_as
            ),
        ]
        return replace(
            self.last,
            title=self.assignment.config.title,
            max_score=self.assignment.max_score,
            titles={
                name: exercise.title
                for name, exercise in self.assignment.exercises.items()
                if exercise.title
            },
            # A file that came by email does not move the class to another site.
            platform=(self.last.platform if absent else "")
            or self.intake.platform
            or self.last.platform,
            source=self.intake.source or self.last.source,
            finished=True,
            members=members,
            departed=departed,
            problems=list(dict.fromkeys(problems)),
            acknowledged=self.journal.acknowledged,
            decisions=self.journal.digest,
            grading_decisions=self.journal.grading_digest,
            changes=list(changes(self.last.members, members)),
        )

    def _begin_writing(self) -> None:
        """Make the first changes to the folder.

        They wait for the first result, since a worker may yet find that it cannot grade at all.
        """
        if self.has_begun_writing:
            return
        self.has_begun_writing = True
        self.store.save_class(replace(self.last, finished=False))
        save_received(self.store, self.intake.received)
        for folder in self.store.students.glob("*/"):
            if folder.is_dir() and folder.name not in self.submissions:
                self.store.set_aside(folder.name)

    def _last_member(self, student: str) -> Member | None:
        return self.last.members.get(student) or self.last.departed.get(student)

    def _jobs(self) -> Iterator[Job]:
        """Yield a job for each student whose stored result is missing or out of date.

        A student whose stored result still holds gets no job, and is added to `members` here.
        """
        provenance_of = provenance_maker(self.setup)
        for student, attempts in self.attempts.items():
            before, stored = self._last_member(student), self.store.result(student)
            adjustments = self.decisions.adjust(student, attempts.adjustments())
            subject = self.marks_only.get(student) or read_work(
                attempts.counting.submission, self.assignment
            )
            provenance = provenance_of(subject) if isinstance(subject, Work) else subject.provenance
            if before and provenance and before.submission == provenance.submission:
                adjustments = replace(adjustments, groups=before.adjustments.groups)
            can_reuse = student not in self.regrade and self.store.has_whole_notices(student)
            if isinstance(subject, Work) and can_reuse:
                is_reusable = stored and stored.status != "fault" and not (before and before.faults)
                if stored and is_reusable and stored.provenance == provenance:
                    subject = replace(stored, student=student)
            if isinstance(subject, Work):
                self.ran.add(student)
            elif stored and apply_adjustments(subject, adjustments) == stored:
                self._add_member(stored, ())
                continue
            yield Job(student, subject, adjustments, "quick marks")

    def _member(
        self, result: Result, faults: tuple[str, ...] = (), notices: tuple[str, ...] = ()
    ) -> Member:
        student = result.student
        submission, before = self.submissions[student], self._last_member(student)
        attempts = self.attempts[student]
        was_absent = bool(before and before.is_absent)
        member = Member(
            identity=attempts.counting.submission.identity,
            status=result.status,
            score=result.score,
            scores={exercise.name: exercise.score for exercise in result.exercises},
            auto_scores={exercise.name: exercise.auto_score or 0 for exercise in result.exercises},
            adjustments=result.adjustments,
            provenance=result.provenance,
            faults=faults,
            notices=notices,
            files_kept=student not in self.marks_only,
            answers=answer_digests(result),
            alternatives=texts_of(attempts.counting.submission, self.assignment),
            is_absent=submission.is_absent if self.has_download else was_absent,
            attempts=attempts.summaries(result),
            attempt_rule=attempts.rule,
        )
        same_time = before and before.adjustments.handed_in == member.adjustments.handed_in
        member.timed_work = (before.timed_work if before and same_time else "") or member.submission
        return member

    def _add_member(self, result: Result, faults: tuple[str, ...]) -> None:
        """Count a student's result as complete, and collect its problems for the instructor."""
        student = result.student
        notices = self.store.notices(student) if result.provenance else ()
        self.members[student] = member = self._member(result, faults, notices)
        if any(exercise.plain_score is not None for exercise in result.exercises):
            member.evidence = self.store.evidence(student)
        copied = self.public_solutions.copied(result.sources) if self.public_solutions else ""
        remarks = [*([copy_of(copied)] if copied else []), *member.notices]
        self.doubts += doubts(result, member.evidence)
        self.remarks += [Problem(student, message) for message in remarks]
        self.remarks += stale_time(member)
        self.overtaken += self.decisions.review(member, self._last_member(student))


_ABSENT_IN_INBOX = "Not in this download, so the work from an earlier one counts."
_ABSENT = (
    f"{_ABSENT_IN_INBOX} If it should not, grade the whole class's download with --drop-absent."
)
_MARKS_ONLY_IN_INBOX = (
    "Nothing in this download is theirs, and the folder has only their marks, which stand but "
    "cannot be graded again."
)
_MARKS_ONLY = (
    f"{_MARKS_ONLY_IN_INBOX} Grade a download that holds their work, with --group-work if it is "
    "another member's; or take the marks away with --drop-absent."
)
_GONE_IN_INBOX = (
    "Graded before, but no longer among the submissions, and so left out of the grades."
)
_GONE = f"{_GONE_IN_INBOX} Their last feedback is in `removed/`; delete it there to dismiss this."


def _add_missing(last: ClassRecord, submissions: dict[str, Submission]) -> None:
    """Keep those whom the last download listed without work, of whom the folder has no files."""
    aliases = {name for submission in submissions.values() for name in submission.identity.aliases}
    for student, member in last.members.items():
        now = submissions.get(student)
        has_work = bool(now.read or now.refusal) if now else student in aliases
        if member.status == "missing" and not has_work:
            submissions[student] = Submission(
                member.identity, terms=now.terms if now else SiteTerms()
            )


def _apply_file_choices(
    journal: Journal, names: Names, submissions: dict[str, Submission]
) -> list[Problem]:
    """Put the chosen files into `submissions`, and give the problems that this settles."""
    settled = []
    for choice in journal.latest(FileChoice):
        if student := names.only(choice.student):
            submission = submissions[student]
            if choice.path in submission.alternatives:
                settled += [Problem(student, note) for note in submission.notes]
            attempts = [with_choice(attempt, choice.path) for attempt in submission.attempts]
            submissions[student] = of_attempts(attempts)
    return settled


def _students_to_regrade(
    wanted: Collection[str], names: Names, everyone: Collection[str], out: Path
) -> set[str]:
    """Return the ids of the students whom --regrade names."""
    students: set[str] = set()
    for name in wanted:
        found = everyone if name == EVERYONE else names.find(name, out, "--regrade")
        if not found:
            remedy = "After --regrade, write an id from grades.csv, or nothing for everyone."
            raise UserError(f"`{name}` is nobody in this class", remedy)
        students.update(found)
    return students


def _check_folder(store: Store, path: Path) -> None:
    """Refuse to write over anything that is not an earlier run's."""
    written = (store.students.resolve(), store.received.resolve())
    if any(map(path.resolve().is_relative_to, written)) or path.resolve() == store.root.resolve():
        raise UserError(
            "the results would be mixed with the submissions", "Choose another --out.", store.root
        )
    if not ((store.root / ".lock").exists() or store.class_file.exists()):
        folders = (store.students, store.removed, store.received, store.attempts)
        for file in (store.grades, store.dashboard, *folders):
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


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
