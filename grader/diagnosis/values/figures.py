"""Pass on what the comparison of two figures found, without the solution's numbers and texts."""

import re

from grader.diagnosis.values.pair import Difference, Pair
from grader.grading.comparison.figures.panels import require_same_figure
from grader.grading.comparison.values import Undecided, WrongValue
from grader.model.config import Tolerance
from grader.protocol.figures import drawing

_TOLERANCE = Tolerance("A difference that nobody could see is not the cause.", relative=1e-3)
_PLACE = re.compile(r"in (?:the figure|(panel \d+) of the figure), ")
# The comparison gives each of the solution's values as a number, or in quotation marks.
_HOLDS_A_VALUE = re.compile(r"""[\d'"]""")
# What is said in place of such a message, by the first of these patterns that it has.
_WITHOUT_VALUES = {
    r"^(the (?:overall )?title|the label of the . axis) should .* there is none$": r"\1 is missing",
    r"^(the (?:overall )?title|the label of the . axis) should": r"\1 is not the one asked for",
    r"^the figure should have \d+ panel": "the number of panels is wrong",
    r"^there should be a legend": "the legend is missing",
    r"^the legend|be labelled": "the legend or the labels do not fit the data that they stand for",
    r"^the data should be in \d+ groups": "the groups are not told apart by colour or marker",
    r"^the (.) axis should run": r"the \1 axis has the wrong limits",
    r"^the (.) axis should name": r"the names along the \1 axis are wrong",
    r"^there is a series too many": "there is a series too many",
    r"written on the plot$": "some text is missing from the plot",
    r"^there should be a point": "some points are missing or misplaced. Check the data you plot",
    r"^there should be no point": "there are points too many. Check the rows that you plot",
    r"\bstacked\b": "the bars are not stacked",
    r"\bbars?\b": "the bars have the wrong places or lengths. Check the data, and any bins",
    r"\bbox(es)?\b": "the boxes do not show the right data. Check what goes into each",
    r"\bslices?\b": "the slices have the wrong sizes",
    r"joins its points in the wrong order": "a line joins its points in the wrong order",
    r"\b(line|curve|area)\b.* is missing$": "a line or an area is missing",
    r"\b(line|curve|area)\b": "a line or an area takes the wrong course. Check its x and y values",
    r"\b(heat map|image|cells)\b": "the cells show the wrong values",
    r"": "something that is drawn differs from what is asked for",
}


def wrong_figure(pair: Pair) -> Difference | None:
    """Describe the first thing that is wrong in a figure."""
    if not pair.are("figure"):
        return None
    # The wording of a text may be free, so all else is looked at first.
    for right in (_in_the_students_words(pair), pair.right.figure):
        try:
            require_same_figure(pair.yours.figure, right, _TOLERANCE, "by label")
        except Undecided:
            return None
        except WrongValue as difference:
            return Difference("wrong-figure", _without_values(str(difference)))
    return None


def _in_the_students_words(pair: Pair) -> bytes:
    """Return the solution's figure, without each text for which the student has some words."""
    right = drawing.decode(pair.right.figure)
    for own, due in zip(drawing.decode(pair.yours.figure).panels, right.panels, strict=False):
        if any(own.titles) or own.figure_title:
            due.titles, due.figure_title = [], ""
        for own_axis, due_axis in ((own.x, due.x), (own.y, due.y)):
            due_axis.label = "" if own_axis.label else due_axis.label
        for marks in due.marks if own.legend else ():
            marks.label = ""
    return drawing.encode(right)


def _without_values(message: str) -> str:
    place = _PLACE.match(message)
    what = message[place.end() :] if place else message
    if _HOLDS_A_VALUE.search(what):
        matches = ((re.search(pattern, what), words) for pattern, words in _WITHOUT_VALUES.items())
        what = next(found.expand(words) for found, words in matches if found)
    where = f" in {place[1]}" if place and place[1] else ""
    return f"is not yet right{where}: {what}."
