"""A student's file as the feedback page shows it, with what is marked and commented on in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup, escape

from grader.model.result import Result
from grader.model.work import NotebookNames, Place, Span
from grader.reports.highlight import highlight
from grader.reports.pages import prose
from grader.reports.text import capitalised
from grader.source.notebook_text import is_mark

_TAG_OR_CHARACTER = re.compile(r"<[^>]*>|&\w+;|.", re.DOTALL)
_MAX_EXCERPT_LINES = 12


class Listing:
    """One file in highlighted lines. A notebook is shown cell by cell, without our own marks."""

    def __init__(self, file: str, result: Result, places: Sequence[Place]) -> None:
        self.name = result.name_of_file(file)
        self._file, self._places = file, places
        self._text = result.sources[file].split("\n")
        self._html = highlight(result.sources[file])
        # Each cell's name and lines. A plain file is one part without a name.
        self._parts = [("", range(1, len(self._html) + 1))]
        if cells := result.cells.get(file):
            names = result.notebooks.get(file, NotebookNames())
            self._parts = [
                (names.cell(number), self._lines_of_cell(first, following))
                for (first, number), (following, _) in pairwise([*cells, (len(self._html) + 1, 0)])
            ]
        self._comments: dict[int, list[str]] = defaultdict(list)
        for decision in result.adjustments.decisions:
            if (comment := decision.on_line) and comment.file == file:
                self._comments[comment.line].append(comment.text)

    def whole(self) -> Markup:
        """Return every line, with an anchor, and the instructor's comments under their lines."""
        flagged = {place.line for place in self._places}
        spans = [place.span for place in self._places if place.span]
        file, rows, comments = escape(self._file), [], dict(self._comments)
        for name, lines in self._parts:
            if name:
                rows.append(f'<span class="cell">{escape(capitalised(name))}</span>')
            for line in lines:
                anchor = f' id="{file}-{line}"'
                rows.append(self._row(line, lines, line in flagged, spans, anchor))
                rows += map(_comment, comments.pop(line, ()))
        # A comment on a line that is not shown, such as one between two cells, is not to be lost.
        for line, texts in comments.items():
            rows += [f'<span id="{file}-{line}"></span>', *map(_comment, texts)]
        return Markup("".join(rows))

    def around(self, place: Place, context: int) -> Markup:
        """Return the lines of a place, with so many on each side that are in the same cell."""
        lines = next((lines for _, lines in self._parts if place.line in lines), range(0))
        spans = [place.span] if place.span else []
        first = min([place.line, *(span.line for span in spans)]) - context
        last = max([place.line, *(span.end_line for span in spans)]) + context
        shown = range(max(first, lines.start), min(last + 1, lines.stop))[:_MAX_EXCERPT_LINES]
        rows = (
            self._row(line, lines, line == place.line, spans)
            for line in shown
            if self._text[line - 1].strip(" \t\"'")  # neither blank nor the end of a docstring
        )
        return Markup("".join(rows))

    def _lines_of_cell(self, first: int, following: int) -> range:
        last = following - 1
        while last > first and (not self._text[last - 1].strip() or is_mark(self._text[last - 1])):
            last -= 1
        return range(first, last + 1)

    def _row(
        self, line: int, part: range, is_flagged: bool, spans: Iterable[Span], anchor: str = ""
    ) -> str:
        # Built here rather than in the template, where this loop would be most of a page's cost.
        html = self._html[line - 1]
        if here := [span for span in spans if span.line <= line <= span.end_line]:
            columns = (range(*span.columns_in(line, self._text[line - 1])) for span in here)
            html = _with_marks(html, set[int]().union(*columns))
        flag = " class=flagged" if is_flagged else ""
        return f'<span{anchor} data-n="{line - part.start + 1}"{flag}>{html}\n</span>'


def listings_of(result: Result) -> dict[str, Listing]:
    """Return a listing of each of the student's files, by its name in `result.sources`."""
    places = [note.place for note in result.notes]
    places += [finding.place for exercise in result.exercises for finding in exercise.findings]
    return {
        file: Listing(file, result, [place for place in places if place and place.file == file])
        for file in result.sources
    }


def _comment(text: str) -> str:
    return f'<span class="from-instructor"><b>Your instructor:</b> {prose(text)}</span>'


def _with_marks(html: str, columns: set[int]) -> str:
    """Mark these columns of a highlighted line. No mark crosses a tag of the highlighting."""
    pieces, column = [], 0
    for piece in _TAG_OR_CHARACTER.findall(html):
        is_text = not piece.startswith("<")
        pieces.append((is_text and column in columns, piece))
        column += is_text
    runs = (
        (is_marked, "".join(piece for _, piece in run))
        for is_marked, run in groupby(pieces, lambda pair: pair[0])
    )
    return "".join(f"<mark>{text}</mark>" if is_marked else text for is_marked, text in runs)
