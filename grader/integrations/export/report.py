"""What an export holds, and whom it leaves out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.classroom.intake.match import labels, pair
from grader.classroom.intake.roster import Enrolment
from grader.errors import UserError
from grader.model.class_record import ClassRecord, Member, is_final, why_not_final


def only(record: ClassRecord, students: Sequence[str]) -> list[Member]:
    """The members that were asked for by id, alias or address; all, if none was."""
    wanted = {student.casefold(): student for student in students}
    known = {label for member in record.members.values() for label in labels(member.identity)}
    if unknown := wanted.keys() - known:
        problem = f"there is no student `{wanted[min(unknown)]}` in {record.assignment}"
        raise UserError(problem, "Use an id from the first column of grades.csv.")
    members = record.members.values()
    return [member for member in members if not wanted or wanted.keys() & labels(member.identity)]


@dataclass
class Report:
    exported: int = 0
    # Why, by student.
    left_out: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def scored(self, members: Sequence[Member]) -> Iterator[tuple[Member, float]]:
        """Those with a final score. The others are recorded as left out."""
        for member in members:
            if member.score is not None and is_final(member):
                yield member, member.score
            else:
                self.left_out[member.identity.student] = why_not_final(member)

    def placed(
        self, record: ClassRecord, members: Sequence[Member], sheet: list[Enrolment]
    ) -> Iterator[tuple[Member, float, Enrolment]]:
        """Each final score, with its student's row in the site's own sheet."""
        # The whole class is paired, or one student might take a namesake's row.
        everyone = [member.identity for member in record.members.values()]
        pairs = pair(everyone, [entry.identity for entry in sheet]).pairs
        rows = {everyone[here].student: sheet[there] for here, there in pairs.items()}
        for member, score in self.scored(members):
            if row := rows.get(member.identity.student):
                yield member, score, row
            else:
                self.left_out[member.identity.student] = "no one row of the sheet is theirs"

    def scale(self, record: ClassRecord, maximum: float | None) -> float:
        """The factor from our points to the site's."""
        if not (maximum and record.max_score) or maximum == record.max_score:
            return 1
        self.remarks.append(f"Scores are scaled from {record.max_score:g} to {maximum:g} points.")
        return maximum / record.max_score

    def require_some(self, remedy: str) -> None:
        """An empty file would import without complaint, and so hide what went wrong."""
        if not self.exported:
            reasons = "; ".join(sorted(set(self.left_out.values())))
            raise UserError(f"there is nothing to export: {reasons}", remedy)
