"""Write each final score to Canvas, with its feedback page attached to a comment."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from grader.classroom.graded_class import current_class
from grader.classroom.store import Store
from grader.errors import UserError
from grader.integrations.canvas.address import Address
from grader.integrations.canvas.api import CanvasApi, CanvasAssignment, connect
from grader.integrations.canvas.connection import CanvasFailure, Unanswered
from grader.integrations.canvas.ledger import Ledger
from grader.integrations.canvas.plan import FETCH_AGAIN, Plan, Terms, plan_together
from grader.integrations.export.report import only
from grader.model.class_record import ClassRecord, Member
from grader.progress import counted
from grader.reports.text import points

_COMMENTS = "submission_comments"


@dataclass(frozen=True)
class Publication:
    """All that one run would write. Nothing changes in Canvas until `write` is called."""

    api: CanvasApi
    ledger: Ledger
    max_score: float
    # Those who get one grade between them are in one list. Most lists hold one student.
    groups: list[list[Plan]]
    # Why, for each student who is only here or only in Canvas.
    unmatched: dict[str, str]

    @property
    def plans(self) -> list[Plan]:
        """Every student's plan."""
        return [plan for group in self.groups for plan in group]

    def write(self) -> list[tuple[Plan, str]]:
        """Make the changes, and return each with the reason why it was not made, or ""."""
        outcomes = self.api.connection.map(self._write_group, self.groups)
        written = counted("grade", outcomes, len(self.groups))
        return [outcome for group in written for outcome in group]

    def _write_group(self, shown: list[Plan]) -> list[tuple[Plan, str]]:
        changes = [plan for plan in shown if plan.is_change]
        retrying = self.api.connection.with_retries
        try:
            files = {
                plan.user: retrying(partial(self._upload_page, plan))
                for plan in changes
                if plan.writes_page
            }
            plans = retrying(partial(self._check_and_write, shown, files)) if changes else shown
        except CanvasFailure as failure:
            return [(plan, str(failure)) for plan in changes]
        for plan in plans:
            if not plan.obstacle and self.ledger.read(plan.user) != [plan.written]:
                self.ledger.write(plan.user, [plan.written])
        obstacles = {plan.user: plan.obstacle for plan in plans}
        return [(plan, obstacles[plan.user]) for plan in changes]

    def _upload_page(self, plan: Plan) -> int:
        return self.api.upload_for_comment(plan.user, "feedback.html", plan.page)

    def _check_and_write(self, shown: list[Plan], files: dict[int, int]) -> list[Plan]:
        """Look at Canvas again, and write only what is still lacking. So this can be repeated.

        A comment that got no answer may yet appear. It leaves `files`, and is only waited for.
        """
        plans = plan_together(
            [replace(plan, submission=self.api.submission(plan.user, _COMMENTS)) for plan in shown]
        )
        changes = [plan for plan in plans if plan.is_change]
        for plan in changes:
            self.ledger.write(plan.user, [plan.replaced, plan.written])
        # Canvas copies one member's grade to the rest of the group.
        graded = next((plan for plan in changes if plan.writes_grade), None)
        for plan in changes:
            fields = _grade_fields(plan) if plan is graded else {}
            if plan.writes_page and plan.user in files:
                fields["comment"] = _comment_fields(plan, files[plan.user])
            try:
                if fields:
                    self.api.update_submission(plan.user, **fields)
            except Unanswered:
                files.pop(plan.user, None)
                raise
        if any(plan.writes_page and plan.user not in files for plan in changes):
            raise Unanswered("Canvas has not confirmed the feedback, which may yet appear")
        return plans


def _grade_fields(plan: Plan) -> dict[str, object]:
    submission: dict[str, object] = {"posted_grade": points(plan.after.score)}
    if lateness := plan.needed_lateness:
        submission["late_policy_status"] = lateness.status
        submission["seconds_late_override"] = lateness.seconds
    # Otherwise a score of 4 on a GPA scale would be read as the grade 4, which is full marks.
    return {"submission": submission, "prefer_points_over_scheme": True}


def _comment_fields(plan: Plan, file: int) -> dict[str, object]:
    text = "Your feedback is attached. Download it, and open it in a browser."
    if plan.marks_in_canvas:
        text += " It replaces the earlier feedback."
    fields: dict[str, object] = {"text_comment": f"{text} {plan.page_mark}", "file_ids": [file]}
    return fields | ({"attempt": plan.attempt} if plan.attempt else {})


@contextmanager
def prepare(
    store: Store, address: Address, students: Sequence[str] = (), overwrite: Sequence[str] = ()
) -> Iterator[Publication]:
    """Compare a graded class with Canvas. No other run can publish it until this one ends.

    `students` limits it to them and their groups. For those in `overwrite`, the grade that is in
    Canvas now may be replaced, whoever gave it.
    """
    record, pages = _read_class(store)
    _require_same_assignment(record, address, store)
    chosen = {member.identity.student for member in only(record, students)}
    forced = {member.identity.student for member in only(record, overwrite) if overwrite}
    ledger = Ledger(store.root / "canvas", address.url)
    with Store(ledger.folder).lock(), connect(address) as api:
        plans, strangers = _plan_class(api, ledger, record, pages, forced)
        groups = [
            group
            for group in _graded_together(api, plans, strangers)
            if any(plan.member.identity.student in chosen for plan in group)
        ]
        absent = chosen - {plan.member.identity.student for plan in plans}
        unmatched = dict.fromkeys(sorted(absent), "Canvas has no one submission that is theirs")
        if not students:
            joined = f"they were not in the class at the last fetch {FETCH_AGAIN}"
            unmatched |= dict.fromkeys(map(str, strangers), joined)
        yield Publication(api, ledger, record.max_score, groups, unmatched)


def _read_class(store: Store) -> tuple[ClassRecord, dict[str, bytes]]:
    """Return the class and its pages as of one moment, though markers may still be at work."""
    current_class(store)
    with store.lock(briefly=True):
        record = store.read_class()
        students = [result.student for result in store.results(record)]
        return record, {student: store.page(student).read_bytes() for student in students}


def _require_same_assignment(record: ClassRecord, address: Address, store: Store) -> None:
    if not (fetched_from := record.source.get("url")):
        remedy = "Grade the folder that `statgrade fetch` wrote, or use `statgrade export canvas`."
        raise UserError("this class's work was not fetched from Canvas", remedy, store.root)
    if fetched_from != address.url:
        problem = f"this class's work is from another assignment, {fetched_from}"
        raise UserError(problem, "Check the folder and the address.", store.root)


def _require_gradable(assignment: CanvasAssignment, url: str) -> None:
    if not assignment.published:
        raise UserError("this assignment is not published", "Publish it in Canvas.", url)
    if assignment.moderated_grading and not assignment.grades_published:
        remedy = "Turn off moderated grading, or have the moderator release the grades first."
        raise UserError("this assignment is moderated, so only its moderator grades", remedy, url)
    if not assignment.takes_scores:
        remedy = 'In Canvas, set "Display Grade as" to points, percentage, letter grade or GPA.'
        raise UserError("this assignment takes no score in points", remedy, url)
    if not assignment.points_possible and assignment.grading_type != "points":
        remedy = "Give it points in Canvas."
        raise UserError("Canvas cannot work out a grade out of 0 points", remedy, url)


def _plan_class(
    api: CanvasApi,
    ledger: Ledger,
    record: ClassRecord,
    pages: dict[str, bytes],
    forced: Collection[str],
) -> tuple[list[Plan], list[int]]:
    """Return a plan for each student who is on both sides, and the ids of those only in Canvas."""
    _require_gradable(api.assignment, api.address.url)
    possible = api.assignment.points_possible
    scale = possible / record.max_score if possible and record.max_score else 1
    submissions = api.submissions(_COMMENTS)
    terms = Terms(scale, api.late_penalty() is not None, submissions.keys())
    members = _members_by_canvas_id(record)
    plans, strangers = [], []
    for user in sorted({user.id for user in api.students()} & submissions.keys()):
        if not (member := members.get(str(user))):
            strangers.append(user)
            continue
        student, submission = member.identity.student, submissions[user]
        plan = Plan(member, pages[student], submission, ledger.read(user), terms)
        plans.append(replace(plan, overwritable=plan.before) if student in forced else plan)
    return plans, strangers


def _members_by_canvas_id(record: ClassRecord) -> dict[str | None, Member]:
    """Return the members, without any whose id is also another's."""
    pairs = [(member.identity.platform.get("canvas"), member) for member in record.members.values()]
    counts = Counter(user for user, _ in pairs)
    return {user: member for user, member in pairs if counts[user] == 1}


def _graded_together(api: CanvasApi, plans: list[Plan], strangers: list[int]) -> list[list[Plan]]:
    """Put students together as Canvas does now, whatever their groups were at the fetch."""
    groups = {} if api.assignment.grade_group_students_individually else api.groups()
    incomplete = {groups[user] for user in strangers if user in groups}
    together = defaultdict(list)
    for plan in plans:
        if groups.get(plan.user) in incomplete:
            obstacle = f"their group has a new member in Canvas {FETCH_AGAIN}"
            plan = replace(plan, group_obstacle=obstacle)
        together[groups.get(plan.user, plan.user)].append(plan)
    return [plan_together(group) for group in together.values()]
