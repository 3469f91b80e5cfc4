"""Read the times that course sites write in their user's language."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache

from grader.classroom.intake.month_names import MONTH_NAMES

# 13:05, 1:05 PM or 13 h 05; and 105 PM in a file's name, which cannot hold a colon.
CLOCK = r"(\d\d?)(?:[_:.]| ?h ?)?(\d\d)(?:\s?([AaPp])\.? ?[Mm]\.?)?"


def read_time(text: str) -> datetime | None:
    """The time in text such as "Sep 20, 2026 1035 PM" or "Montag, 5. Januar 2026, 13:05".

    None if there is no time, or if its day and month cannot be told apart.
    """
    if not (found := re.fullmatch(rf"(.*\d{{4}}.*?)\s{CLOCK}", text)):
        return None
    date, hour, minute, half = found.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    match re.findall(r"\d+", date):
        case [year, month, day] if len(year) == 4:
            months = {int(month)}
        case [first, second]:
            day, year = sorted((first, second), key=len)
            # From the end, since a weekday comes first: "mar." is also Tuesday in French.
            words = re.findall(r"[^\W\d]+", date.lower())
            months = next(filter(None, map(_months_called, reversed(words))), set())
        case _:
            return None
    if len(months) != 1:
        return None
    try:
        return datetime(int(year), min(months), int(day), hours, int(minute))
    except ValueError:  # there is no such day
        return None


def _months_called(word: str) -> set[int]:
    return _months(("English",)).get(word) or _months(tuple(MONTH_NAMES)).get(word, set())


@cache
def _months(languages: tuple[str, ...]) -> dict[str, set[int]]:
    """Return the months that each word stands for in any of these languages."""
    months = defaultdict(set)
    for language in languages:
        for number, forms in enumerate(MONTH_NAMES[language].split(), 1):
            for word in forms.split("/"):
                months[word].add(number)
    return dict(months)
