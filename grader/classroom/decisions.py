"""The instructor's sheet of marks, overrides and comments. The grader only ever reads it."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.names import Names
from grader.classroom.sheets import SheetRow, code_page_warning, read_sheet
from grader.model.adjustments import Decision
from grader.model.class_record import Member, Problem
from grader.model.course import Assignment
from grader.reports.text import points, printable

REQUIRED = ("student", "exercise", "score", "comment")
COLUMNS = (*REQUIRED, "checked", "name", "out_of")
EVERYONE = "everyone"
_CONFIRM = "It still applies. Revise it, or type something new under `checked` to keep it."
_CONFIRM_SCORE = "The score waits until you revise it, or type something new under `checked`."


@dataclass(frozen=True)
class _Entry:
    decision: Decision
    where: str
    # Any edit to the row changes this, which ties the row anew to the submission then on show.
    key: str


class Decisions:
    """The sheet, applied to one class."""

    def __init__(self, sheet: Path, assignment: Assignment, names: Names) -> None:
        self._assignment = assignment
        self._problems: list[Problem] = []
        self._everyone: list[Decision] = []
        self._groups: dict[Decision, str] = {}
        self._own: dict[str, list[_Entry]] = defaultdict(list)
        self._scored: dict[tuple[str, str], _Entry] = {}
        # A spreadsheet offers to save as xlsx, and what is typed there must not go unread.
        for file in filter(Path.exists, (sheet, sheet.with_suffix(".xlsx"))):
            for row in read_sheet(file, COLUMNS, REQUIRED, free_text="comment").rows:
                if row["score"] or row["comment"]:
                    self._add(row, names)

    @property
    def shared(self) -> list[Decision]:
        """The rows for everyone, and then those for groups."""
        return [*self._everyone, *self._groups]

    def own(self, student: str) -> list[Decision]:
        return [entry.decision for entry in self._own.get(student, ())]

    def review(
        self, member: Member, before: Member | None, overruled: Collection[Decision]
    ) -> list[Problem]:
        """Fill in `member.decided`, and flag the rows that events have overtaken."""
        student, applied = member.identity.student, member.adjustments.decisions
        problems = []
        # A new row was written by someone who was looking at the last run, not at this one.
        seen = before or member
        for entry in self._own.get(student, ()):
            exercise, score = entry.decision.exercise, entry.decision.score
            made_for, checks_gave = seen.decided.get(entry.key) or seen.basis(exercise)
            member.decided[entry.key] = made_for, checks_gave
            submission, checks_give = member.basis(exercise)
            if entry.decision in overruled:
                continue
            if entry.decision not in applied:
                doubt = "is not applied, because no work of theirs was graded."
            elif made_for != submission:
                doubt = f"was made before this submission changed. {_CONFIRM}"
                if score is not None:
                    doubt = f"was made before this submission changed. {_CONFIRM_SCORE}"
                    member.decision_doubt = "other work"
            elif score is not None and checks_give > max(score, checks_gave):
                doubt = f"gives less than the checks now do, {points(checks_give)}. {_CONFIRM}"
            else:
                continue
            about = f"Your decision on `{exercise or 'total'}` ({entry.where})"
            problems.append(Problem(student, f"{about} {doubt}", "decision"))
        return problems

    def problems(self, applied: Collection[Decision]) -> list[Problem]:
        """The rows that are misread or reach nobody, given those that reach somebody."""
        return self._problems + [
            Problem(where, f"Nobody's `{decision.exercise}` is in `{decision.group}`.", "decision")
            for decision, where in self._groups.items()
            if decision not in applied
        ]

    def _add(self, row: SheetRow, names: Names) -> None:
        who, where = row["student"], f"{row.sheet.path.name}, line {row.line}"
        if not who:
            remedy = f"Write a student, a group from the dashboard, or `{EVERYONE}`."
            raise row.error("the row does not say whom it is for", remedy, "student")
        students = names.find(who, row.sheet.path, f"line {row.line}")
        who = "/".join(students) or who.casefold()
        group = who if not students and re.fullmatch(r"(group|finding)-[0-9a-f]{8}", who) else ""
        decision = self._read(row, group)
        if row.loose_end:
            message = (
                f"The comment was read as `{row['comment']}`, without `{row.loose_end}`. "
                "Put quotes around the whole comment."
            )
            self._problems.append(Problem(where, message, "decision"))
        # class.json stores this key, so it must not change when Decision gains a field.
        key = (row["checked"], decision.exercise, decision.score, decision.comment, decision.group)
        entry = _Entry(decision, where, repr(key))
        if decision.score is not None:
            first = self._scored.setdefault((who, decision.exercise), entry)
            if first.decision.score != decision.score:
                raise row.error(f"{first.where} gives this another score", "Keep one.", "score")
        if students:
            for student in students:
                # A team's row goes first, so that a member's own outranks it.
                own = self._own[student]
                own.insert(0 if students[1:] else len(own), entry)
        elif not (group or who == EVERYONE):
            message = f"`{row['student']}` is nobody in this class, so the row is not applied."
            warning = "" if row["student"].isascii() else code_page_warning(row.sheet.path)
            self._problems.append(Problem(where, message + warning, "decision"))
        elif not decision.exercise and (group or decision.score is not None):
            raise row.error(f"a row for `{who}` needs an exercise", "Name it.", "exercise")
        elif group:
            self._groups[decision] = where
        else:
            self._everyone.append(decision)

    def _read(self, row: SheetRow, group: str) -> Decision:
        exercises = self._assignment.exercises
        by_case = {
            spelling.casefold(): exercise
            for exercise in exercises.values()
            for spelling in (exercise.label, exercise.name)
        }
        name = row["exercise"]
        exercise = exercises.get(name) or by_case.get(name.casefold())
        if exercise is None and name.casefold() not in ("", "total"):
            labels = ", ".join(known.label for known in exercises.values())
            remedy = f"Write `total`, or one of: {labels}."
            raise row.error(f"there is no exercise `{name}`", remedy, "exercise")
        score = row.number("score")
        # Without quotes, a decimal comma makes 4,5 a score of 4 with the comment "5".
        if row["score"].isdigit() and re.match(r"\d\d?(,|$)", row["comment"]):
            remedy = "Write the score with a decimal point, and the comment in words."
            raise row.error("the comment may be the score's decimals", remedy, "comment")
        if score is not None:
            most = exercise.points if exercise else self._assignment.highest_total
            if not 0 <= score <= most:
                remedy = f"Write a number from 0 to {points(most)}."
                raise row.error(f"{row['score']} is not a possible score", remedy, "score")
            if not (row["comment"] or (exercise and exercise.written)):
                remedy = "Give it under `comment`. The student will read it."
                raise row.error("an override needs a reason", remedy, "comment")
            score = round(abs(score), 2)
        return Decision(exercise.name if exercise else "", score, printable(row["comment"]), group)
