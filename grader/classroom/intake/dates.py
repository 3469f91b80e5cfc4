"""Read the times that course sites write in their user's language."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

_LANGUAGES = (
    *("en", "en_GB", "ar", "ca", "cs", "cy", "da", "de", "de_AT", "el", "es", "es_MX", "et", "eu"),
    *("fi", "fr", "fr_CA", "ga", "gl", "he", "hu", "id", "it", "lt", "nb", "nl", "pl", "pt", "ro"),
    *("ru", "sk", "sl", "sv", "tr", "uk"),
)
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
            words = re.findall(r"[^\W\d]+", date.casefold())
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
    return _months(_LANGUAGES[:1]).get(word) or _months(_LANGUAGES).get(word, set())


@cache
def _months(languages: tuple[str, ...]) -> dict[str, set[int]]:
    months = defaultdict(set)
    for language in languages:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[re.split("[ ’]", name.casefold())[-1].rstrip(".")].add(number)
    return dict(months)
