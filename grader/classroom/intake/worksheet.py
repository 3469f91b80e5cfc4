"""Moodle's grading worksheet. Its headings are translated, so it is also known by its shape."""

import re
from contextlib import suppress
from datetime import datetime

from grader.classroom.intake.platforms import clock_time
from grader.classroom.sheets import Row, Sheet

SUBMITTED = "Last modified (submission)"
_NARROWEST = 7


def participant(row: Row) -> str:
    """The number in "Participant 123"."""
    column = row.sheet.find("Identifier") or 0
    found = re.fullmatch(r"\D{3,}(\d+)", row[column])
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
    if sheet.find("Identifier") is not None:
        return sheet.rows[0]["Identifier"].lower().startswith("participant")
    # Moodle writes a dash for each date that has not come yet; an ordinary roster does not.
    dashes = any("-" in row.cells for row in sheet.rows)
    maximum = maximum_column(sheet)
    decimals = maximum is not None and bool(re.search(r"[.,]00$", sheet.rows[0][maximum]))
    return len(sheet.header) >= _NARROWEST and maximum is not None and (dashes or decimals)


def submitted_at(row: Row) -> datetime | None:
    """From "Monday, 5 January 2026, 1:05 PM", or the American "January 5, 2026, 1:05 PM"."""
    found = re.search(
        r"(?:(\d\d?) ([a-z]+)|([a-z]+) (\d\d?)),? (\d{4}),? (\d\d?):(\d\d)\s?([ap]m)?$",
        row[SUBMITTED],
        re.IGNORECASE,
    )
    if found:
        with suppress(ValueError):
            month, day = found[2] or found[3], found[1] or found[4]
            return clock_time(found[5], month, day, found[6], found[7], found[8] or "")
    return None
