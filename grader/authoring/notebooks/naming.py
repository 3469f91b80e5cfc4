"""Give each imported question a name of its own, and a title where the name means nothing."""

import re
from collections import Counter

from grader.authoring.notebooks.foreign import Foreign, ForeignCell, ForeignQuestion
from grader.authoring.notebooks.solutions import BadMarker, split_versions

# Names that a tool made up: nbgrader's ids, and ours for a handout's manual questions.
_MADE_UP = re.compile(r"(?:cell[-_])?[0-9a-f-]{8,}|written-\d+|")
_NUMBERED = re.compile(
    r"(?im)^[#*_> \t]*(?:<\w+>)*"
    r"((?:question|exerci[sc]e|problem|task|aufgabe|ejercicio|opgave)s?[ \t]+"
    r"(?:\d\w*(?:\.\w+)*|[a-z]\b))"
)
_HEADING = re.compile(r"(?m)^#{1,6}[ \t]+(.*\w.*)")
_MAX_TITLE = 60


def name_questions(foreign: Foreign) -> None:
    """Make the questions' names valid and distinct, and title those whose names were made up.

    A title is taken from the text above the question that students get: "Question 1.2", or else
    the nearest heading.
    """
    latest, titles = "", dict[ForeignQuestion, str]()
    taken = {question.name for question in foreign.questions}
    seen: set[str] = set()
    for part in foreign.parts:
        for cell in part.cells if isinstance(part, ForeignQuestion) else [part]:
            latest = _title_in(cell) or latest
        if not isinstance(part, ForeignQuestion):
            continue
        if _MADE_UP.fullmatch(part.name):
            titles[part] = latest or "Question"
        name = re.sub(r"[^\w.-]", "_", part.name).lstrip(".-") or "question"
        if name in seen or name != part.name:
            name = unused_name(name, taken)
            foreign.losses.append(f"{part.origin}: the question `{part.name}` is now `{name}`.")
        part.name = name
        seen.add(name)
        taken.add(name)
    totals, counts = Counter(titles.values()), Counter[str]()
    for question, title in titles.items():
        counts[title] += 1
        is_shared = totals[title] > 1 or title in taken
        question.title = f"{title} ({counts[title]})" if is_shared else title


def unused_name(name: str, taken: set[str]) -> str:
    """Return this name, with a number after it if it is taken."""
    options = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 3))]
    return next(option for option in options if option not in taken)


def _title_in(added: ForeignCell) -> str:
    if added.cell.is_code or added.heading == "SOLUTION":
        return ""
    try:
        text = split_versions(added.cell.source, is_code=False).student
    except BadMarker:
        return ""  # the import is refused for that
    text = re.sub(r"(?s)```.*?```|<!--.*?-->", "", text)
    found = _NUMBERED.findall(text) or _HEADING.findall(text) or [""]
    title = " ".join(re.sub(r"<[^>]*>|[*`#$]", "", found[-1]).split()).rstrip(".:")
    return title if len(title) <= _MAX_TITLE else title[:_MAX_TITLE].rsplit(" ", 1)[0] + "…"
