"""Join the decisions of the marking page to those of the sheet, and find where they disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.classroom.decisions import EVERYONE, Decisions
from grader.classroom.journal import Journal, Made, disagree
from grader.classroom.names import Names
from grader.classroom.rubric import Rubric
from grader.model.adjustments import Adjustments, CommentOnLine, Decision
from grader.model.class_record import Member, Problem, digest
from grader.model.course import Assignment
from grader.model.journal import (
    Action,
    AttemptChoice,
    FileChoice,
    Flag,
    GradingChoice,
    LineComment,
    Mark,
    RosterMatch,
    RubricItem,
    RubricOrder,
    RubricScoring,
    Settlement,
    Time,
)
from grader.reports.text import points

_MADE_BEFORE = "was made before this work changed. It still applies: keep it, or take it back."
_SCORED_BEFORE = "was made before this work changed. The score waits: keep it, or take it back."
# The student reads these.
_SETTLEMENT_COMMENTS = {
    "given": "The pass counts.",
    "withheld": "The pass could not be confirmed, so it does not count.",
}


class AllDecisions:
    """All that the instructor and the markers have decided, as it stands."""

    def __init__(
        self, sheet: Decisions, journal: Journal, assignment: Assignment, names: Names
    ) -> None:
        self._sheet, self._assignment, self._names = sheet, assignment, names
        self._rubrics = _read_rubrics(journal, assignment)
        # Each answer that is flagged for later, as its student and its exercise.
        self.flagged: set[tuple[str, str]] = set()
        self.own: dict[str, list[Action]] = defaultdict(list)
        self._shared: list[Mark] = []
        self._problems: list[Problem] = []
        # The marks about which the instructor has yet to be asked.
        self._disputed: set[Mark | Settlement] = set()
        # The ids of the rubric items whose worth is in dispute.
        self._disputed_items: set[str] = set()
        # The students whose attempt, file, time or row of the roster is in dispute.
        self.with_disputed_choice: set[str] = set()
        # The id under which each thing was decided, by the key that it would have today.
        self._stored_ids: dict[str, str] = {}
        # The sheet's rows that the instructor chose against, by student or, if shared, under "".
        self._overruled: dict[str, set[Decision]] = defaultdict(set)
        for rivals in journal.current.values():
            self._add(rivals)
        self._shared_decisions = list(self._decisions(self._shared))

    @property
    def common(self) -> object:
        """All that can change a student's marks, other than their `own` actions and the sheet."""
        # The order of a rubric's items is that of its comments, and equal dicts may differ in it.
        orders = [list(rubric.items) for rubric in self._rubrics.values()]
        disputes = self._disputed, self._disputed_items, self.with_disputed_choice
        return self._rubrics, orders, self._shared, disputes

    def mark(self, student: str, exercise: str) -> Mark | None:
        """The student's own mark from the marking page."""
        for action in reversed(self.own.get(student, ())):
            if isinstance(action, Mark) and action.exercise == exercise:
                return action
        return None

    def under_stored_id(self, action: Action) -> Action:
        """Return an action under the id that its student had when the same thing was last decided.

        A match to the roster changes an id, and a new decision must still replace the old one.
        """
        stored_id = self._stored_ids.get(action.key)
        return replace(action, student=stored_id) if stored_id else action

    def rubric(self, exercise: str) -> Rubric:
        """Return an exercise's rubric. That of the total has no items."""
        return self._rubrics.get(exercise) or Rubric(self._assignment.highest_total)

    def score(self, mark: Mark, shared: float | None = None) -> float | None:
        """Return what a mark comes to. `shared` is from `shared_score`."""
        return self.rubric(mark.exercise).score(mark, shared)

    def shared_score(self, adjustments: Adjustments, exercise: str) -> float | None:
        """Return the score that a student has from a group, everyone, or a settlement."""
        shared = [*self._sheet.shared, *self._shared_decisions]
        scores = [
            decision.score
            for decision in adjustments.decisions
            if decision.exercise == exercise and decision.score is not None
            if decision.settles or decision in shared
        ]
        return scores[-1] if scores else None

    def comment(self, mark: Mark) -> str:
        lines = [item.text for item in self.rubric(mark.exercise).given(mark)]
        return "\n".join(filter(None, [*lines, mark.comment]))

    def sheet_score(self, mark: Mark) -> float | None:
        """What the sheet gives to the same thing."""
        scored = self._in_sheet(self._names.only(mark.student), mark)
        return scored[-1].score if scored else None

    def adjust(self, student: str, adjustments: Adjustments) -> Adjustments:
        """Put in the decisions that may concern this student, the most particular last."""
        overruled = self._overruled.get("", set()) | self._overruled.get(student, set())
        own = self.own.get(student, ())
        in_sheet = [each for each in self._sheet.own(student) if each not in overruled]
        shared = [each for each in self._sheet.shared if each not in overruled]
        shared += self._shared_decisions
        # A student who is in several groups has each one's fault, and so gets the lowest score.
        shared.sort(key=lambda one: (1, -(one.score or 0)) if one.group else (0, 0))
        # Of two equal decisions the later is kept, since order settles which score holds.
        latest_first = dict.fromkeys(reversed((*shared, *in_sheet, *self._decisions(own))))
        disputed = self._decisions(
            each for each in (*self._shared, *own) if self._is_disputed(each)
        )
        return replace(
            adjustments, decisions=tuple(reversed(latest_first)), disputed=tuple(disputed)
        )

    def review(self, member: Member, before: Member | None) -> list[Problem]:
        """Flag the decisions about this student that events have overtaken."""
        student = member.identity.student
        member.decision_doubt = "disputed" if student in self.with_disputed_choice else ""
        problems = self._sheet.review(member, before, self._overruled.get(student, ()))
        for action in self.own.get(student, ()):
            if doubt := self._overtaken(action, member):
                message = f"Your {describe(action)} {doubt}"
                problems.append(Problem(student, message, "changed", (action.key,)))
                if doubt == _SCORED_BEFORE:
                    member.decision_doubt = "other work"
        return problems

    def problems(self, members: Iterable[Member]) -> list[Problem]:
        """What `review` does not find."""
        applied = {each for member in members for each in member.adjustments.decisions}
        return self._problems + self._sheet.problems(applied | self._overruled.get("", set()))

    def _add(self, rivals: list[Made]) -> None:
        action = rivals[-1].action
        student = self._names.only(action.student)
        subject = student or action.subject or "Rubric"
        if student and student != action.student:
            self._stored_ids[replace(action, student=student).key] = action.student
        if isinstance(action, Flag):
            self.flagged.add((student, action.exercise))
        if isinstance(action, Flag | RubricOrder):
            return  # they change no score, so there is nothing to ask about
        if action.student and not student:
            message = f"Your {describe(action)} is not applied: this is nobody in the class now."
            self._problems.append(Problem(subject, message, "decision"))
            return
        if student:
            self.own[student].append(action)
        elif isinstance(action, Mark):
            self._shared.append(action)
        dispute = ""
        if disagree(rivals):
            dispute = f"The {describe(action)} was decided twice, and differently. Choose one."
        elif isinstance(action, Mark):
            dispute = self._compare_with_sheet(student, action)
        if dispute:
            self._problems.append(Problem(subject, dispute, "dispute", (action.key,)))
            if isinstance(action, Mark | Settlement):
                self._disputed.add(action)
            elif isinstance(action, RubricItem):
                self._disputed_items.add(action.id)
            elif isinstance(action, RubricScoring):
                self._disputed_items.update(self.rubric(action.exercise).items)
            elif isinstance(action, GradingChoice):
                self.with_disputed_choice.add(student)

    def _is_disputed(self, action: Action) -> bool:
        counted_items = action.items if isinstance(action, Mark) and action.score is None else ()
        if not self._disputed_items.isdisjoint(counted_items):
            return True
        return bool(self._disputed) and action in self._disputed

    def _in_sheet(self, student: str, mark: Mark) -> list[Decision]:
        group = "" if mark.group == EVERYONE else mark.group
        return [
            each
            for each in (self._sheet.own(student) if student else self._sheet.shared)
            if (each.exercise, each.group) == (mark.exercise, group) and each.score is not None
        ]

    def _compare_with_sheet(self, student: str, mark: Mark) -> str:
        scored = self._in_sheet(student, mark)
        if not scored or (score := self.score(mark)) in (None, scored[-1].score):
            return ""
        if mark.overrules == scored[-1].score:
            self._overruled[student].update(scored)
            return ""
        return (
            f"The decisions sheet gives `{mark.exercise or 'total'}` {points(scored[-1].score)}, "
            f"and the marking page {points(score)}. The score waits: choose one."
        )

    def _decisions(self, actions: Iterable[Action]) -> Iterator[Decision]:
        for each in actions:
            if isinstance(each, LineComment):
                code = each.code.strip().replace("`", "'")[:80]
                quoted = f" (`{code}`)" if code else ""
                yield Decision(
                    comment=f"{each.file}, {each.label}{quoted}: {each.comment}",
                    on_line=CommentOnLine(each.file, each.line, each.comment),
                )
            elif isinstance(each, Settlement):
                yield Decision(
                    each.exercise,
                    comment=_SETTLEMENT_COMMENTS[each.pytest_marks],
                    settles=each.pytest_marks,
                    submission=each.basis,
                )
            elif isinstance(each, Mark):
                score, comment = self.score(each), self.comment(each)
                group = "" if each.group == EVERYONE else each.group
                if score is not None or comment:
                    yield Decision(each.exercise, score, comment, group, change=self._change(each))

    def _change(self, mark: Mark) -> float | None:
        change = self.rubric(mark.exercise).change(mark)
        # The student's own row in the sheet is no start for items, but a rival.
        return None if change is None or self.sheet_score(mark) is not None else change

    def _decides_score(self, action: Action) -> bool:
        if isinstance(action, Mark):
            return self.score(action) is not None
        return isinstance(action, AttemptChoice | Time)

    def _overtaken(self, action: Action, member: Member) -> str:
        if isinstance(action, Settlement):
            return ""  # it lapses instead, and new work that is in doubt waits again
        is_extension = isinstance(action, Time) and action.setting == "extensions"
        # A mark is empty once all of its rubric items have been deleted.
        if is_extension or (isinstance(action, Mark) and not any(self._decisions([action]))):
            return ""
        if _stays_with_other_attempt(action, member):
            return ""
        keys = [attempt.key for attempt in member.attempts]
        if isinstance(action, AttemptChoice) and action.attempt not in keys:
            return "is not applied: there is no such attempt now."
        if isinstance(action, FileChoice) and action.path not in member.alternatives:
            return "is not applied: the work has changed, and there is no such choice now."
        if isinstance(action, Mark) and action.exercise not in ("", *member.scores):
            return "is not applied, because no such work of theirs was graded."
        if action.basis != basis_of(action, member):
            return _SCORED_BEFORE if self._decides_score(action) else _MADE_BEFORE
        if isinstance(action, Mark) and (score := self.score(action)) is not None:
            if self._change(action) is not None:
                return ""  # its items follow the checks
            checks_give = member.basis(action.exercise)[1]
            if checks_give > max(score, action.checks_gave):
                return f"gives less than the checks now do, {points(checks_give)}."
        return ""


def _read_rubrics(journal: Journal, assignment: Assignment) -> dict[str, Rubric]:
    items = sorted(journal.latest(RubricItem), key=lambda item: item.id)
    orders = {order.exercise: order.items for order in journal.latest(RubricOrder)}
    chosen = {choice.exercise: choice.scoring for choice in journal.latest(RubricScoring)}
    rubrics = {}
    for name, exercise in assignment.exercises.items():
        own = {item.id: item for item in items if item.exercise == name}
        ordered = {id: own[id] for id in orders.get(name, ()) if id in own} | own
        rubrics[name] = Rubric(exercise.points, exercise.written, ordered, chosen.get(name))
    return rubrics


def basis_of(action: Action, member: Member) -> str:
    """A digest of the work to which this action is tied, as that work is now."""
    if isinstance(action, AttemptChoice):
        return digest(sorted(attempt.key for attempt in member.attempts))
    if isinstance(action, Mark) and action.exercise in member.answers:
        return member.answers[action.exercise]
    is_about_graded_file = isinstance(action, Mark | Settlement | LineComment) and member.submission
    return member.submission if is_about_graded_file else member.files


def _stays_with_other_attempt(action: Action, member: Member) -> bool:
    """Tell whether a time or a choice of file is about an attempt that does not count now."""
    if isinstance(action, FileChoice) and action.path in member.alternatives:
        return False
    other_work = {attempt.files for attempt in member.attempts} - {member.files}
    return isinstance(action, Time | FileChoice) and action.basis in other_work


def describe(action: Action) -> str:
    """What an action decides, in a few words."""
    match action:
        case Mark():
            return f"mark for `{action.exercise or 'total'}`"
        case Settlement():
            return f"choice about the tests' marks for `{action.exercise}`"
        case LineComment():
            return f"comment on {action.label} of `{action.file}`"
        case FileChoice():
            return f"choice of `{action.path}`"
        case RubricItem():
            return f"rubric item of `{action.exercise}`"
        case RubricScoring():
            return f"choice of adding up or deducting in `{action.exercise}`"
        case RubricOrder():
            return f"order of the rubric of `{action.exercise}`"
        case Flag():
            return f"flag on `{action.exercise}`"
        case Time():
            return "extension" if action.setting == "extensions" else "time of handing in"
        case AttemptChoice():
            return "choice of attempt"
        case RosterMatch():
            return f"match to the roster's `{action.row}`"
        case _:
            return "acknowledgement"
