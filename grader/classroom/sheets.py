"""Read tables as spreadsheets save them, and write tables that spreadsheets open safely."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import UserError
from grader.files import guess_text
from grader.reports.text import printable

Cell = str | float | None

MAX_SHEET_BYTES = 64 * 2**20
_HEADER_WITHIN = 30
_FORMULA = r"(?='*\s*[-=+@])"
_RESAVE = "Save it from the spreadsheet as “CSV UTF-8” or as .xlsx."
# What other alphabets and Polish become when they are read as Western European text.
_GARBLED = re.compile(r"[À-ÖØ-öø-ÿ]{4}|[A-Za-z][£¥¯³¹¿][a-z]|^[A-Z][a-z]+[³¹¿]")


@cache
def heading(text: str) -> str:
    """What is left of a column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def parse_number(text: str, thousands: str = ",") -> float:
    """Read 7.5 or 7,5. ValueError if it is no number, or if `thousands` may be grouping digits."""
    plain = text.strip().replace("−", "-")
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{thousands}]\d{{3}}", plain):
        raise ValueError(f"`{text}` could be thousands or a decimal")
    if not re.fullmatch(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?", plain):
        raise ValueError(f"`{text}` is not a number")
    return float(plain.replace(",", "."))


@dataclass(frozen=True)
class SheetRow:
    """One row of a sheet.

    `cells` is as wide as the header. `row["Full name"]` is "" if there is no such column.
    """

    sheet: "Sheet" = field(repr=False, compare=False)
    line: int
    cells: list[str]
    # A cell that may instead be the end of the free text before it.
    loose_end: str = ""

    def __getitem__(self, column: str | int) -> str:
        index = column if isinstance(column, int) else self.sheet.find(column)
        return "" if index is None else self.cells[index]

    def first(self, *columns: str) -> str:
        """The first of these cells that is filled in."""
        return next(filter(None, (self[column] for column in columns)), "")

    def number(self, column: str | int) -> float | None:
        """None for an empty cell."""
        # Where semicolons separate cells, a point may be the thousands mark.
        thousands = ",." if self.sheet.delimiter == ";" else ","
        try:
            return parse_number(self[column], thousands) if self[column] else None
        except ValueError as error:
            remedy = "Write a plain number with at most two decimals, such as 7.5 or 7,5."
            raise self.error(str(error), remedy, column) from None

    def error(self, problem: str, remedy: str, column: str | int = "") -> UserError:
        name = self.sheet.header[column] if isinstance(column, int) else column
        place = f"line {self.line}" + (f" ({name})" if name else "")
        return UserError(problem, remedy, self.sheet.path, place)


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    delimiter: str
    rows: list[SheetRow] = field(default_factory=list)
    _places: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for index, name in enumerate(self.header):
            self._places.setdefault(heading(name), []).append(index)

    def find(self, column: str) -> int | None:
        """The position of a column, whatever its letter case and spacing."""
        places = self._places.get(heading(column), [])
        if len(places) > 1:
            raise UserError(f"two columns are called `{column}`", "Keep one of them.", self.path)
        return places[0] if places else None


def read_sheet(
    path: Path, columns: Sequence[str] = (), required: Sequence[str] = (), free_text: str = ""
) -> Sheet:
    """Read CSV, TSV or xlsx, every cell as text.

    The header is the row near the top that names most of `columns` and `required`, or else the
    widest. That passes over a title, and settles which character separates the cells.
    `free_text` names a column in which people type the separator without adding quotes.
    """
    known = {heading(name) for name in (*columns, *required)}
    try:
        tables = _tables(path)
    except OSError as error:
        raise UserError(str(error.strerror), "Correct the path.", path) from None
    options = [
        (delimiter, table, index)
        for delimiter, table in tables
        for index in range(min(len(table), _HEADER_WITHIN))
    ]
    if not options:
        raise UserError("the sheet is empty", "Its first row should name the columns.", path)

    def fit(option: tuple[str, _Lines, int]) -> tuple[int, int]:
        names = {heading(cell) for cell in option[1][option[2]].cells} - {""}
        return len(names & known), len(names)

    delimiter, table, top = max(options, key=fit)
    sheet = Sheet(path, table[top].cells, delimiter)
    if absent := [name for name in required if sheet.find(name) is None]:
        remedy = f"The header needs: {', '.join(required)}."
        place = f"line {table[top].number}"
        raise UserError(f"there is no column `{absent[0]}`", remedy, path, place)
    width = len(sheet.header)
    column = sheet.find(free_text) if free_text else None
    for line in table[top + 1 :]:
        cells, loose_end = line.cells, ""
        if column is not None:
            cells, loose_end = _rejoin(sheet, line, column, known)
        row = SheetRow(sheet, line.number, (cells + [""] * width)[:width], loose_end)
        if cells[-1:] == [_UNCLOSED]:
            raise row.error("a quotation mark is never closed", "Close it, or remove it.")
        if any(cells[width:]):
            remedy = f"Put quotes around a value that holds {delimiter!r}, or name the column."
            raise row.error("this row has more cells than the header", remedy)
        if row.cells != sheet.header:
            sheet.rows.append(row)
    return sheet


class _Line(NamedTuple):
    """A row that is not blank. `text` is the row as typed, and is empty in a workbook."""

    number: int
    cells: list[str]
    text: str = ""


_Lines = list[_Line]
_UNCLOSED = "\0"


def _rejoin(sheet: Sheet, line: _Line, column: int, known: set[str]) -> tuple[list[str], str]:
    """The cells with the free text in `column` made whole, and any cell that may yet be its end."""
    cells, width = list(line.cells), len(sheet.header)
    # A spreadsheet writes every cell of a row, so a short row was typed.
    is_short = len(cells) < width
    is_padded = line.text.count(sheet.delimiter) == line.text.count(f"{sheet.delimiter} ")
    while len(cells) > column + 1 and cells[column] and (following := cells[column + 1]):
        gap = rf"\s*{re.escape(sheet.delimiter)}( *)"
        found = re.search(re.escape(cells[column]) + gap + re.escape(following), line.text)
        if not found:  # one of the two is in quotes
            break
        is_prose = (found[1] and (is_short or not is_padded)) or (is_short and " " in following)
        if not (is_prose or len(cells) > width):
            return cells, following if is_short else ""
        # A column that the sheet's owner added is private, and must not be joined on by a guess.
        if not known.issuperset(map(heading, sheet.header[column + 1 :])):
            raise SheetRow(sheet, line.number, cells).error(
                f"`{following}` may belong to this cell or to the next",
                f"Put quotes around the whole {sheet.header[column]}.",
                column,
            )
        cells[column : column + 2] = [found[0]]
    return cells, ""


def _tables(path: Path) -> list[tuple[str, _Lines]]:
    """Each way to read the file: one per delimiter, or one per worksheet."""
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise UserError(f"larger than {MAX_SHEET_BYTES >> 20} MB", "Is it the right file?", path)
    content = path.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        return [(",", table) for table in _worksheets(path, content)]
    if (text := guess_text(content)) is None:
        raise UserError(
            "binary data or NUL characters, or text not saved as Unicode", _RESAVE, path
        )
    words = re.split(r"[\s,;|]", text) if _is_western(content, text) else []
    if word := next(filter(_GARBLED.search, words), ""):
        problem = f"not saved as Unicode, so that a word in it is read as `{word[:40]}`"
        raise UserError(problem, _RESAVE, path)
    return [(delimiter, list(_split(text, delimiter))) for delimiter in ",;\t|"]


def _is_western(content: bytes, text: str) -> bool:
    """Whether the text has accents, and was taken for Windows-1252 for want of Unicode."""
    return not content.isascii() and text.encode("cp1252", "replace") == content


def code_page_warning(path: Path) -> str:
    """A sentence to follow the news that a name matches nobody, if the file may be the cause."""
    content = path.read_bytes()
    if not _is_western(content, guess_text(content) or ""):
        return ""
    return f" `{path.name}` is not saved as Unicode, so its accents may be misread. {_RESAVE}"


def _split(text: str, delimiter: str) -> Iterator[_Line]:
    # The csv module lets an open quote swallow the rest of the file; then it swallows this too.
    lines = [*io.StringIO(text, newline=None), _UNCLOSED]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_UNCLOSED]:
                return
            if cells and cells[-1].endswith(_UNCLOSED):
                break
            if any(tidy := [_unguard(cell.strip()) for cell in cells]):
                yield _Line(line, tidy, "".join(lines[line - 1 : reader.line_num]))
            line = reader.line_num + 1
    except csv.Error:
        pass
    yield _Line(line, [_UNCLOSED])


def _unguard(cell: str) -> str:
    """Undo the apostrophe of `write_sheet`, and the ="007" by which exports keep zeros."""
    return re.sub(rf"^'{_FORMULA}|^=\"(.*)\"$", r"\1", cell) if cell[:1] in ("'", "=") else cell


def _worksheets(path: Path, content: bytes) -> list[_Lines]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(path).infolist()) > MAX_SHEET_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_SHEET_BYTES >> 20} MB")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [list(_filled(page)) for page in book.worksheets if page.sheet_state == "visible"]
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise UserError(f"not a readable .xlsx workbook ({error})", _RESAVE, path) from None


def _filled(page: Any) -> Iterator[_Line]:
    # One formatted cell in a far corner would otherwise make billions of empty ones.
    page.reset_dimensions()
    for line, row in enumerate(page.iter_rows(), 1):
        if any(cells := [_shown(cell.value, cell.number_format) for cell in row]):
            yield _Line(line, cells)


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if "%" in number_format:
        return f"{value * 100:.15g}%"
    # A format of zeros alone is how a spreadsheet shows the id 7 as 007.
    return f"{value:.15g}".zfill(len(number_format) if set(number_format) == {"0"} else 0)


def write_sheet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], bom: bool = False
) -> None:
    """Write xlsx if the name ends so, else CSV. Pass numbers as numbers: a str is kept as text.

    `bom` makes Excel show the accents of a CSV file, but trips scripts that expect plain UTF-8.
    """
    table = [
        [printable(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (header, *rows)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, table)
        return
    with path.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as file:
        csv.writer(file).writerows([_guard(cell) for cell in row] for row in table)


def looks_like_formula(text: str) -> bool:
    """Whether `write_sheet` puts an apostrophe before this text in CSV."""
    # A lone dash is no formula, and is how Moodle writes "never".
    return bool(re.match(_FORMULA, text)) and text != "-"


def _guard(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if looks_like_formula(cell) else cell
    return "" if cell is None else f"{cell:.15g}"


def _write_workbook(path: Path, table: list[list[Cell]]) -> None:
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    page = book.worksheets[0]
    for line, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            cell = page.cell(line, column, value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    for column, title in enumerate(page[1], 1):
        title.font = Font(bold=True)
        widest = max(len(str(row[column - 1])) for row in table if len(row) >= column)
        page.column_dimensions[get_column_letter(column)].width = min(widest + 3, 50)
    page.freeze_panes = "B2"
    book.save(path)
