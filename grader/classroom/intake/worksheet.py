"""Moodle's grading worksheet. Its headings are translated, so it is also known by its shape."""

import re
from dataclasses import dataclass

from grader.classroom.sheets import Sheet, SheetRow

_NARROWEST = 7


def identifier(row: SheetRow) -> str:
    """The cell that reads "Participant 123"."""
    return row[row.sheet.find("Identifier") or 0]


def participant(row: SheetRow) -> str:
    """The number in the identifier."""
    found = re.fullmatch(r"\D{3,}(\d+)", identifier(row))
    return found[1] if found else ""


def maximum_column(sheet: Sheet) -> int | None:
    """Where the maximum grade is: the last column that holds one number throughout."""
    if (named := sheet.find("Maximum grade")) is not None:
        return named
    for column in reversed(range(2, len(sheet.header))):
        values = {row[column] for row in sheet.rows if participant(row)}
        if len(values) == 1 and re.fullmatch(r"[1-9]\d*([.,]\d+)?", values.pop()):
            return column
    return None


def is_worksheet(sheet: Sheet) -> bool:
    if not (sheet.rows and participant(sheet.rows[0])):
        return False
    if sheet.rows[0]["Identifier"].lower().startswith("participant"):
        return True
    # Moodle writes a dash for each date that has not come yet; an ordinary roster does not.
    dashes = any("-" in row.cells for row in sheet.rows)
    maximum = maximum_column(sheet)
    decimals = maximum is not None and bool(re.search(r"[.,]00$", sheet.rows[0][maximum]))
    return len(sheet.header) >= _NARROWEST and maximum is not None and (dashes or decimals)


@dataclass(frozen=True)
class Columns:
    """Where a worksheet holds what, if it does.

    Moodle's order is: identifier, name and other details unless marking is anonymous, status,
    group and marker where they apply, grade, maximum, and later the time of the submission.
    """

    name: int | None
    submitted: int | None
    # Between the name and the grade: the status and the group are among these.
    details: range

    @classmethod
    def of(cls, sheet: Sheet) -> "Columns":
        maximum = maximum_column(sheet) or len(sheet.header)
        rows = [row for row in sheet.rows if participant(row)]
        is_english = sheet.find("Last modified (grade)") is not None
        name = sheet.find("Full name")
        if name is None and not is_english and sheet.find("Status") != 1 and maximum > 3:
            # Names differ from row to row, and a status does not.
            name = 1 if 2 * len({row[1] for row in rows}) > len(rows) else None
        times = (
            column
            for column in range(maximum + 1, len(sheet.header))
            if all(re.search(r"^-?$|\d{4}.*\d[:.]\d\d", row[column]) for row in rows)
            and any(row[column] for row in rows)
        )
        named = sheet.find("Last modified (submission)")
        submitted = named if named is not None or is_english else next(times, None)
        return cls(name, submitted, range((name or 0) + 1, maximum - 1))

    def unsubmitted(self, row: SheetRow) -> str:
        """The status, if it says that the student has not handed their work in."""
        if re.match("Draft|No submission|Reopened", row["Status"]):
            return row["Status"]
        # Translations keep the brackets of "Draft (not submitted)".
        cells = [row["Status"]] if row["Status"] else [row[column] for column in self.details]
        return next((cell for cell in cells if re.match(r"[^-]+[(（]\D+[)）]( - |$)", cell)), "")
