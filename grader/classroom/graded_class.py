"""A graded folder, kept in step with the instructor's decisions without running students' code."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from grader.classroom.all_decisions import AllDecisions
from grader.classroom.attention import doubts
from grader.classroom.batch.remembered import course_of
from grader.classroom.class_reports import write_reports
from grader.classroom.decisions import Decisions
from grader.classroom.final_score import apply_adjustments
from grader.classroom.journal import Journal
from grader.classroom.names import Names
from grader.classroom.plots import draw_page_assets
from grader.classroom.store import Store
from grader.errors import UserError
from grader.model.adjustments import Adjustments
from grader.model.class_record import (
    FROM_DECISIONS,
    ClassRecord,
    Member,
    Problem,
    answer_digests,
    digest,
)
from grader.model.course import Assignment, Course
from grader.model.result import Result
from grader.reports.dashboard import Overview, own_code
from grader.reports.feedback import FeedbackPages

T = TypeVar("T")
_Stamp = tuple[int, int, int] | None


class GradedClass:
    """`refresh` works in memory, and is quick. `save` then brings the files up to date."""

    assignment: Assignment
    record: ClassRecord
    decisions: AllDecisions
    # Without code, pictures and examples, so that a large class stays small.
    results: dict[str, Result]
    # By student and exercise, a digest that is equal for identical answers.
    likeness: dict[tuple[str, str], str]
    # Its groups and failed checks stay right. Its scores are those of the time of loading.
    overview: Overview
    _names: Names
    # What the folder holds: its record, and the adjustments in each student's files.
    _saved: ClassRecord
    _saved_adjustments: dict[str, Adjustments]

    def __init__(self, store: Store, course: Course) -> None:
        self.store, self.course = store, course
        # Held by whoever reads or changes the attributes, if there are several threads.
        self.mutex = threading.RLock()
        self._saving = threading.Lock()
        self.journal = Journal(store.journal)
        self._class_stamp: _Stamp = None
        self._checks: set[str] = set()
        self._pages: Callable[[Result], str] | None = None
        self._sheet_stamps: tuple[_Stamp, _Stamp] | None = None
        # The journal's digest when it was last applied.
        self._applied: str | None = None
        # By student: the decisions last applied, and the problems that they left.
        self._inputs: dict[str, object] = {}
        self._problems: dict[str, list[Problem]] = {}
        # It rises with every change, so that a page can tell when it is out of date.
        self.revision = 0
        self.refresh()

    def refresh(self) -> None:
        """Apply whatever is new in the folder: a decision, an edit to the sheet, a whole run."""
        with self.mutex:
            stamp = _stamp(self.store.class_file)
            if self._class_stamp is None or stamp != self._class_stamp:
                self._read_record(stamp)
            self.journal.refresh()
            sheet = self.store.decisions
            sheet_stamps = _stamp(sheet), _stamp(sheet.with_suffix(".xlsx"))
            if sheet_stamps != self._sheet_stamps:
                self._sheet = Decisions(sheet, self.assignment, self._names)
                self._sheet_stamps, self._applied, self._inputs = sheet_stamps, None, {}
            if self.journal.digest != self._applied:
                self._apply()

    @property
    def is_saved(self) -> bool:
        """Whether the folder's files show every decision."""
        with self.mutex:
            return not self._unsaved() and self.record == self._saved

    @property
    def needs_grading(self) -> bool:
        return self.journal.grading_digest != self.record.grading_decisions

    def result(self, student: str) -> Result:
        """A student's whole result, with the decisions as they are now."""
        brief = self.results[student]
        stored = self.store.result(student)
        is_same = stored and stored.provenance == brief.provenance
        return apply_adjustments(stored, brief.adjustments) if stored and is_same else brief

    def save(self) -> None:
        """Write the pages and reports. Raises UserError while another statgrade has the folder."""
        with self._saving, self.store.lock(briefly=True):
            with self.mutex:
                self.refresh()
                self.store.require_finished(self._is_finished)
                if self.is_saved:
                    return
                record, results, unsaved = self.record, dict(self.results), self._unsaved()
            for student in self._giving_way(unsaved):
                adjustments = results[student].adjustments
                result = apply_adjustments(self.store.read_result(student), adjustments)
                self.store.update(result, self.render_page(result))
            overview = Overview(self._giving_way(results.values()), record.catalogued)
            write_reports(self.store, record, overview)
            with self.mutex:
                self.store.save_class(record)
                self._class_stamp, self._saved = _stamp(self.store.class_file), record
                self._saved_adjustments = _adjustments_of(results)

    def render_page(self, result: Result) -> str:
        return self.prepare_pages()(result)

    def prepare_pages(self) -> Callable[[Result], str]:
        if self._pages is None:
            assets = draw_page_assets(self.course, self.assignment.name)
            self._pages = FeedbackPages(self.assignment, assets)
        return self._pages

    def _giving_way(self, items: Iterable[T]) -> Iterator[T]:
        """Pause a long loop whenever another thread is using the class, which is more urgent."""
        for item in items:
            with self.mutex:
                pass
            yield item

    def _unsaved(self) -> list[str]:
        saved = self._saved_adjustments
        return [one for one, result in self.results.items() if result.adjustments != saved[one]]

    def _read_record(self, stamp: _Stamp) -> None:
        record = self.store.last_class() if self._class_stamp else self.store.read_class()
        if not (record and record.finished):
            # A run is under way. Marking goes on with the class as it was.
            self._class_stamp, self._is_finished = stamp, False
            return
        known = self._class_stamp and (self.record.run, self.record.compared)
        if known == (record.run, record.compared):
            # Another marker's page has saved. Its decisions come by the journal, so the results
            # need not be read again, which would keep this page's marker waiting.
            self._saved, self._saved_adjustments = record, _adjustments_of(record.members)
        else:
            self._load(record)
        self._class_stamp, self._is_finished = stamp, True

    def _load(self, record: ClassRecord) -> None:
        results, likeness = {}, {}
        for result in self.store.results(record):
            answers = record.members[result.student].answers = answer_digests(result)
            for each in result.exercises:
                code = own_code(result, each) or record.members[result.student].submission
                same = answers.get(each.name) or digest((code, each.auto_score, each.behaviour), 16)
                likeness[result.student, each.name] = same
            results[result.student] = _brief(result)
        self.assignment = self.course.assignment(record.assignment)
        checks = {each.provenance.checks for each in record.members.values() if each.provenance}
        if checks != self._checks:
            self._checks, self._pages = checks, None
        self.record = self._saved = record
        self.results = results
        self.likeness = likeness
        self.overview = Overview(results.values(), record.catalogued)
        self._names = Names(member.identity for member in record.members.values())
        self._saved_adjustments, self._sheet_stamps = _adjustments_of(results), None

    def _apply(self) -> None:
        earlier = self.decisions if self._inputs else None
        self.decisions = AllDecisions(self._sheet, self.journal, self.assignment, self._names)
        # Most steps concern a few students, and a large class must not wait for the rest.
        earlier_own = earlier.own if earlier and earlier.common == self.decisions.common else None
        members = dict(self.record.members)
        for student, before in members.items():
            own = self.decisions.own.get(student)
            if earlier_own is not None and own == earlier_own.get(student):
                continue
            wanted = self.decisions.adjust(student, before.adjustments)
            is_disputed = student in self.decisions.with_disputed_choice
            inputs = wanted.decisions, wanted.disputed, own, is_disputed
            if inputs == self._inputs.get(student):
                continue
            self.results[student] = result = apply_adjustments(self.results[student], wanted)
            members[student] = member = replace(
                before,
                status=result.status,
                score=result.score,
                scores={each.name: each.score for each in result.exercises},
                adjustments=result.adjustments,
                decided={},
            )
            self._inputs[student] = inputs
            self._problems[student] = [
                *doubts(result, member.evidence),
                *self.decisions.review(member, before),
            ]
        problems = [each for student in members for each in self._problems[student]]
        problems += self.decisions.problems(members.values())
        problems += [each for each in self.record.problems if each.kind not in FROM_DECISIONS]
        record = replace(
            self.record,
            members=members,
            problems=problems,
            acknowledged=self.journal.acknowledged,
            decisions=self.journal.digest,
        )
        self.record, self._applied = record, self.journal.digest
        self.revision += 1


def current_class(store: Store) -> ClassRecord:
    """The class with every decision of the marking page applied, even one that git just brought."""
    record, journal = store.read_class(), Journal(store.journal)
    if journal.grading_digest != record.grading_decisions:
        raise UserError(
            "a choice of file, a match to the roster or an extension has not been graded yet",
            f"Run `statgrade grade {record.assignment} --out` with this folder.",
            store.root,
        )
    if journal.digest == record.decisions:
        return record
    graded = GradedClass(store, course_of(store.root, None))
    graded.save()
    return graded.record


def _adjustments_of(students: Mapping[str, Member | Result]) -> dict[str, Adjustments]:
    return {student: marks.adjustments for student, marks in students.items()}


def _brief(result: Result) -> Result:
    exercises = [
        replace(exercise, answer_markdown="", images=[], figures={}, example=None)
        for exercise in result.exercises
    ]
    return replace(result, exercises=exercises, sources={})


def _stamp(file: Path) -> _Stamp:
    status = file.stat() if file.exists() else None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if status else None
