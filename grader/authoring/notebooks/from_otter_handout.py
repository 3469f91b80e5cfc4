"""Read a solved handout of Otter's or OK's, whose tests are in its metadata or in `tests/`."""

import json
import re
from collections import Counter
from pathlib import Path

from grader.authoring.notebooks import otter_markers
from grader.authoring.notebooks.foreign import Foreign, ForeignCell, ForeignQuestion, Origin
from grader.authoring.notebooks.otter_tests import BadTest, read_tests
from grader.authoring.notebooks.solutions import BadMarker
from grader.authoring.notebooks.starter import (
    CellPair,
    paired_with_itself,
    paired_with_starter,
    withhold_code,
)
from grader.collecting.cells import read_notebook
from grader.collecting.handed_out import CHECKING
from grader.errors import UserError

_BEGIN_MANUAL, _END_MANUAL = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
# Older handouts keep a question's settings in a comment.
_SETTINGS = re.compile(r"<!--\s*\nBEGIN QUESTION\n(.*?)-->", re.DOTALL)
_TEST_FILE = re.compile(r"^(?:test *= *\{|@(?:\w+\.)*test_case\()", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\W*(?:Type|Write) your answer here", re.IGNORECASE)


def stored_tests(file: Path) -> dict[str, object]:
    """Return each question's tests, as they are stored in a notebook or beside it."""
    noted = read_notebook(file.name, file.read_bytes()).metadata.get("otter")
    if isinstance(noted, dict) and isinstance(tests := noted.get("tests"), dict) and tests:
        in_notebook = dict(tests)
    else:
        in_notebook = {}
    paths = sorted([*file.parent.glob("tests/*.py"), *file.parent.glob("ok_tests/*.py")])
    texts = {path.stem: path.read_text("utf-8-sig", "replace") for path in paths}
    # As in Otter, the files come first: they may hold hidden tests that the notebook lacks.
    return in_notebook | {name: text for name, text in texts.items() if _TEST_FILE.search(text)}


def calls_checks(file: Path) -> bool:
    """Return whether a notebook runs any test as Otter's or OK's handouts do."""
    cells = read_notebook(file.name, file.read_bytes()).cells
    return any(CHECKING.search(cell.source) for cell in cells if cell.is_code)


def read_otter_handout(file: Path, starter: Path | None) -> Foreign:
    """Read a solved handout. Each question ends where the notebook last checks it."""
    if starter:
        return _HandoutReader(file).read(paired_with_starter(file, starter), has_markers=False)
    pairs = paired_with_itself(file)
    _withhold_written_answers(pairs)
    marked = _HandoutReader(file).read(pairs, has_markers=True)
    if marked.has_marked_answers:
        return marked
    pairs = paired_with_itself(file)
    _withhold_written_answers(pairs)
    withhold_code(pairs)
    unmarked = _HandoutReader(file).read(pairs, has_markers=False)
    unmarked.settings["needs_starter"] = True
    return unmarked


def _withhold_written_answers(pairs: list[CellPair]) -> None:
    """Take for a solution the text that follows a manual question, or the place for an answer."""
    is_in_manual = follows_placeholder = False
    for pair in pairs:
        text = pair.cell.source
        is_placeholder = bool(_PLACEHOLDER.match(text))
        if _BEGIN_MANUAL in text or _END_MANUAL in text:
            is_in_manual = text.rfind(_BEGIN_MANUAL) > text.rfind(_END_MANUAL)
        elif not (pair.cell.is_code or is_placeholder) and (
            is_in_manual or follows_placeholder or otter_markers.is_written_solution(pair.cell)
        ):
            pair.given = None
        follows_placeholder = is_placeholder and not pair.cell.is_code


class _HandoutReader:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._foreign = Foreign(file, {"imported_from": "otter"}, submission=[file])
        self._stored = stored_tests(file)
        # The cells since the last question, and the manual question that they are in, if any.
        self._above: list[ForeignCell] = []
        self._manual: ForeignQuestion | None = None
        self._without_points: list[str] = []
        self._is_all_or_nothing = False

    def read(self, pairs: list[CellPair], *, has_markers: bool) -> Foreign:
        foreign = self._foreign
        checks = [_checks_in(pair) for pair in pairs]
        calls_left = Counter(name for names in checks for name in names)
        unchecked = [name for name in self._stored if name not in calls_left]
        if unchecked:  # notebooks that lie together share their folder of tests
            of_others = set[str]().union(*map(_checked_by, self._file.parent.glob("*.ipynb")))
            unchecked = [name for name in unchecked if name not in of_others]
        # OK, unlike Otter, gives a question all of its points or none.
        self._is_all_or_nothing = any("ok.grade(" in pair.cell.source for pair in pairs)
        if missing := [name for name in calls_left if name not in self._stored]:
            foreign.losses.append(f"These are checked, but have no tests: {', '.join(missing)}.")
        for pair, names in zip(pairs, checks, strict=True):
            try:
                self._add_cells(pair, has_markers=has_markers)
            except BadMarker as error:
                foreign.problems.append(f"{pair.origin}: {error}")
            for name in names:
                calls_left[name] -= 1
                if name in self._stored and not calls_left[name]:
                    self._add_checked(pair.origin, name)
        self._end_manual()
        self._keep_outside_questions()
        for name in unchecked:  # Otter runs these once the notebook has ended
            self._add_checked(Origin(self._file), name)
        if names := self._without_points:
            foreign.losses.append(
                f"These state no points, and are given 1 each: {', '.join(names)}."
            )
        self._read_seed()
        return foreign

    def _add_cells(self, pair: CellPair, *, has_markers: bool) -> None:
        text = "" if pair.cell.is_code else pair.cell.source
        if _END_MANUAL in text:
            self._end_manual()
        if text.rfind(_BEGIN_MANUAL) > text.rfind(_END_MANUAL):
            self._begin_manual(pair.origin, text)
        for cell in filter(None, (pair.solved, pair.given)):
            if cell.is_code:
                cell.source = _without_checking(cell.source)
            if cell.is_code and has_markers:
                code = otter_markers.without_ignored_lines(cell.source)
                cell.source = otter_markers.with_plain_markers(code)
        for added in pair.foreign_cells():
            if self._manual and _PLACEHOLDER.match(added.cell.source) and not added.heading:
                added.heading = "PROMPT"
            self._above.append(added)

    def _begin_manual(self, origin: Origin, text: str) -> None:
        self._end_manual()
        self._keep_outside_questions()
        stated = _SETTINGS.search(text)
        settings = dict(re.findall(r"(?m)^(\w+) *: *(\S+)", stated[1] if stated else ""))
        count = sum(question.is_written for question in self._foreign.questions)
        name, points = settings.get("name", f"written-{count + 1}"), settings.get("points", "")
        self._manual = ForeignQuestion(origin, name, -1, [], is_written=True)
        if re.fullmatch(r"\d+(\.\d*)?", points):
            self._manual.points = float(points)

    def _end_manual(self) -> None:
        if not (question := self._manual):
            return
        question.cells, self._above, self._manual = self._above, [], None
        if question.points < 0:
            question.points = 1
            self._without_points.append(question.name)
        if not any(added.is_answer for added in question.cells):
            question.cells.append(ForeignCell.unknown_answer(question.origin))
        self._foreign.parts.append(question)

    def _keep_outside_questions(self) -> None:
        self._foreign.parts += self._above
        self._above = []

    def _add_checked(self, origin: Origin, name: str) -> None:
        question = ForeignQuestion(origin, name, 0, self._above)
        try:
            tests = read_tests(origin, self._stored[name])
            tests.is_all_or_nothing |= self._is_all_or_nothing
            tests.give_to(question)
        except BadTest as error:
            self._foreign.problems.append(f"{origin}: `{name}`: {error}")
        if question.tests:
            self._foreign.parts.append(question)
            self._above, self._manual = [], None

    def _read_seed(self) -> None:
        file = self._file.parent / "otter_config.json"
        try:
            config = dict(json.loads(file.read_bytes())) if file.is_file() else {}
        except (ValueError, TypeError) as error:
            raise UserError(f"it is not a JSON object ({error})", "Mend it.", file) from None
        if config.get("seed") is not None:
            self._foreign.settings["cell_seed"] = config["seed"]
            self._foreign.settings["seed_variable"] = config.get("seed_variable")


def _checked_by(file: Path) -> set[str]:
    """The questions that a notebook checks. Its text is searched, since it need not be readable."""
    text = file.read_text("utf-8", "replace")
    return set(re.findall(r"""\.(?:check|grade)\(\\?["']([\w.-]+)""", text))


def _checks_in(pair: CellPair) -> list[str]:
    calls = CHECKING.finditer(pair.cell.source) if pair.cell.is_code else ()
    # A question that has only hidden tests is named in the metadata of its answer.
    noted = pair.cell.noted("otter").get("tests")
    silent = [str(name) for name in noted] if isinstance(noted, list) else []
    return [*silent, *(call["question"] for call in calls if call["question"])]


def _without_checking(code: str) -> str:
    """A cell that has only comments left, such as "# Initialize Otter", is left blank."""
    rest = CHECKING.sub("", code)
    has_code = re.search(r"(?m)^\s*[^#\s]", rest)
    return rest.strip("\n") if has_code or rest == code else ""
