"""Find each question in a student's notebook, by matching its cells with those handed out.

Students add, copy and delete cells, editors change their ids, and the handout may have been
another tool's. So a cell is known by an id, by the check that it calls, or by its text.
"""

import re
from difflib import SequenceMatcher

from grader.collecting.cells import Cell
from grader.collecting.handed_out import CHECKING
from grader.model.work import WrittenAnswer
from grader.source.notebook_text import MAX_FIGURES

_ALIKE = 0.7
_COMPARED_WORDS = 200
_MAX_COMPARED_CELLS = 100
_MAX_SHOWN_CHARACTERS = 2000
# What Otter's and nbgrader's handouts have in place of an answer.
_PLACEHOLDERS = {
    *("...", "_Type your answer here, replacing this text._", "YOUR ANSWER HERE"),
    *("# YOUR CODE HERE", "raise NotImplementedError()"),
}
_OTTER_END = "<!-- END QUESTION -->"


class Alignment:
    def __init__(self, cells: list[Cell], originals: list[Cell]) -> None:
        self._cells, self._originals = cells, originals
        self._texts = [_words(cell) for cell in cells]
        # The position among the student's cells of each original that was found.
        self._found: dict[int, int] = {}
        for find in (self._by_id, self._by_check, self._by_text, self._by_likeness):
            for at, original in enumerate(originals):
                if at not in self._found and (position := find(at, original)) is not None:
                    self._found[at] = position

    @property
    def questions(self) -> set[str]:
        """Those of which any cell was found."""
        return {self._originals[at].question for at in self._found} - {""}

    @property
    def test_cells(self) -> set[int]:
        """The positions of the student's copies of the test cells that were handed out."""
        return {found for at, found in self._found.items() if self._originals[at].role == "test"}

    def end_of(self, question: str) -> int | None:
        """How many cells lie above the end of a question. None if it runs to the bottom."""
        own = [at for at, it in enumerate(self._originals) if it.question == question]
        if not own:
            return None
        if self._originals[own[-1]].role == "test":
            test = own.pop()
            if own[-1] not in self._found and test in self._found:
                return self._found[test]
        answers = [self._found[at] + 1 for at in own if at in self._found]
        if own[-1] in self._found:
            return max(answers)
        below = [position for at, position in self._found.items() if at > own[-1]]
        return min((each for each in below if each >= max(answers, default=0)), default=None)

    def answer_cells(self, question: str) -> range:
        """The cells that lie between a written question and whatever follows it."""
        originals = self._originals
        own = [
            n for n, it in enumerate(originals) if (it.question, it.role) == (question, "answer")
        ]
        if not own:
            return range(0)
        found = [self._found[at] for at in own if at in self._found]
        start = min(found) if found else len(self._cells)
        above = (it + 1 for at, it in self._found.items() if at < own[0] and it < start)
        first = max(above, default=0)
        least = max(found, default=first)
        below = [it for at, it in self._found.items() if at > own[-1] and it >= least]
        later = range(least, len(self._cells))
        below += [at for at in later if self._cells[at].source.lstrip().startswith(_OTTER_END)]
        return range(first, min(below, default=len(self._cells)))

    def written(self, question: str) -> WrittenAnswer:
        own = [each for each in self._originals if each.question == question]
        given = {line.strip() for each in own for line in each.source.split("\n")} | _PLACEHOLDERS
        cells = [self._cells[at] for at in self.answer_cells(question)]
        # An answer may be typed at the foot of the question itself.
        for at, position in self._found.items():
            original, cell = self._originals[at], self._cells[position]
            is_prompt = original.question == question and not original.is_code and cell not in cells
            if is_prompt and cell.source.startswith(original.source):
                cells.insert(0, Cell("markdown", cell.source.removeprefix(original.source)))
        prose, parts, pasted, drawn = [], [], [], []
        for cell in cells:
            text = CHECKING.sub("", cell.source) if cell.is_code else _visible(cell.source)
            lines = text.split("\n")
            is_new = [line for line in lines if line.strip() not in {*given, ""}]
            if cell.is_code and any(line.strip()[0] != "#" for line in is_new):
                parts += [text.strip("\n"), cell.shown[:_MAX_SHOWN_CHARACTERS].strip("\n")]
                drawn += cell.images
            elif is_new:
                kept = (line for line in lines if line in is_new or not line.strip())
                prose.append("\n".join(kept).strip())
                parts.append(prose[-1])
                pasted += cell.images
        text = "\n\n".join(filter(None, parts))
        return WrittenAnswer("\n\n".join(prose), text, pasted[:MAX_FIGURES], drawn[:MAX_FIGURES])

    def _free(self) -> list[int]:
        taken = set(self._found.values())
        return [position for position in range(len(self._cells)) if position not in taken]

    def _gap(self, at: int) -> list[int]:
        """The cells not yet matched that lie between an original's matched neighbours."""
        above = self._found.get(max((n for n in self._found if n < at), default=-1), -1)
        below = self._found.get(min((n for n in self._found if n > at), default=-1), 1 << 30)
        return [position for position in self._free() if above < position < below]

    def _by_id(self, at: int, original: Cell) -> int | None:
        """A copy of a cell has its metadata, but not its id."""
        found = [each for each in self._free() if original.id in self._cells[each].ids]
        return min(found, key=lambda each: self._cells[each].id != original.id, default=None)

    def _by_check(self, at: int, original: Cell) -> int | None:
        for position in (*self._gap(at), *range(len(self._cells))) * (original.role == "check"):
            calls = CHECKING.finditer(self._cells[position].source)
            if any(call["question"] == original.question for call in calls):
                return position
        return None

    def _by_text(self, at: int, original: Cell) -> int | None:
        """Text that is handed out twice says too little on its own."""
        if original.role not in ("given", "test") or not (text := _words(original)):
            return None
        same = [each for each in self._free() if self._texts[each] == text]
        is_unique = same and sum(each.source == original.source for each in self._originals) == 1
        return same[0] if is_unique else None

    def _by_likeness(self, at: int, original: Cell) -> int | None:
        if original.role != "given" or not (text := _words(original)):
            return None
        gap = (n for n in self._gap(at) if self._cells[n].is_code == original.is_code)
        likeness = {
            each: SequenceMatcher(None, text, self._texts[each], autojunk=False).ratio()
            for each in list(gap)[:_MAX_COMPARED_CELLS]
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best is not None and likeness[best] >= _ALIKE else None


def _visible(text: str) -> str:
    return re.sub(r"<!-- (?:BEGIN|END) QUESTION -->|data:image/\w+;base64,[\w+/=]+", "", text)


def _words(cell: Cell) -> list[str]:
    return _visible(cell.source).split()[:_COMPARED_WORDS]
