"""Tables as spreadsheets save them, and tables that spreadsheets open safely."""

import csv

import openpyxl
import pytest

from grader.classroom.sheets import parse_number, read_sheet, write_sheet
from grader.errors import UserError
from tests.classroom.intake.downloads import write, zipped

CLEAN = [("007", 7.5, "Zoë; well, done"), ("008", None, "")]


def read(path):
    rows = read_sheet(path, ["mark", "comment"], required=["student"]).rows
    return [(row["student"], row.number("mark"), row["comment"]) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        'student,mark,comment\n007,7.5,"Zoë; well, done"\n008,,\n',
        '\ufeffStudent;MARK;Comment\r\n007;7,5;"Zoë; well, done"\r\n008\r\n',
        'sep=;\nMarks, term 1;;\n;;\nstudent;mark;comment;\n007;7,5;"Zoë; well, done";\n;;\n008;;;',
        "comment\tstudent\tmark\rZoë; well, done\t007\t7,5\r\t008\t\r",
        ' student , mark , comment\n007 , "7,5", "Zoë; well, done"\n student , mark , comment\n008',
    ],
)
def test_text_as_spreadsheets_save_it(tmp_path, text):
    assert read(write(tmp_path / "sheet.csv", text)) == CLEAN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["Zoë", "José Muñoz", "Seán O’Brien", "Søren Åberg", "Inês Weiß"])
def test_accents_in_every_encoding_that_sheets_are_saved_in(tmp_path, encoding, name):
    text = f'"student"\t"mark"\r\n"{name}"\t"7"\r\n'
    assert read(write(tmp_path / "sheet.xls", text.encode(encoding))) == [(name, 7, "")]


@pytest.mark.parametrize("title", ["", "Оценки\n", "成績\n", "Évaluation\n", "σ²\n"])
@pytest.mark.parametrize("comment", ["x̄−μ", "σ² ≥ 0 → ✓", "Łukasz 👍", "coding: latin-1 é"])
def test_utf8_is_never_taken_for_a_code_page(tmp_path, title, comment):
    file = write(tmp_path / "sheet.csv", f"{title}student,comment\nZoë,{comment}\n")
    assert read(file) == [("Zoë", None, comment)]


def test_a_workbook_with_a_cover_a_title_and_formatted_ids(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read", "me", "first", "please"])
    page = book.create_sheet()
    for row in (["Marks"], [], ["Student", "Mark", "Comment"], [7, *CLEAN[0][1:]], ["008"]):
        page.append(row)
    page["A4"].number_format = page["Z9000"].number_format = "000"
    book.save(tmp_path / "sheet.xlsx")
    assert read(tmp_path / "sheet.xlsx") == CLEAN


def test_rows_know_their_line(tmp_path):
    sheet = read_sheet(
        write(tmp_path / "s.csv", 'Title\n\nid,note\na,"two\nlines"\n\nb,\n'), ["id"]
    )
    assert [row.line for row in sheet.rows] == [4, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("name,mark\na,1\n", "no column `student`"),
        ("student,mark,Mark\na,1,2\n", "two columns are called `mark`"),
        ("student,mark\na,7,5\n", "line 2: this row has more cells"),
        ('student,comment\na,"oops\nb,fine\n', "line 2: a quotation mark is never closed"),
        ('student,mark\na,"1,234"\n', r"line 2 \(mark\): `1,234` could be thousands"),
        ("student;mark\na;1.234\n", "could be thousands"),
        ("student,mark\na,50%\n", "`50%` is not a number"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "binary data"),
        (zipped({"content.xml": ""}), "not a readable .xlsx"),
    ],
    ids=range(10),
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(write(tmp_path / "sheet.csv", content))


def test_numbers():
    texts = ["7", "7,5", "−2.25", ",5", "0,125", "1.234", "1e2"]
    assert [parse_number(text) for text in texts] == [7, 7.5, -2.25, 0.5, 0.125, 1.234, 100]
    for text in ["nan", "inf", "1_0", "1,2,3", "7/10", "", "1e999"]:
        with pytest.raises(ValueError, match="not a number"):
            parse_number(text)


TEXTS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "'=quoted", "007", "O'Neil", "#N/A"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_what_is_written_is_read_back(tmp_path, name):
    write_sheet(tmp_path / name, ["student", "mark"], [[text, -2.5] for text in TEXTS])
    assert read(tmp_path / name) == [(text, -2.5, "") for text in TEXTS]


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    for name in ("out.csv", "out.xlsx"):
        write_sheet(
            tmp_path / name, ["=h"], [[text, -2.5, None] for text in [*TEXTS, "\t=1", "\x1b"]]
        )
    _, *rows = table = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert not any(row[0].lstrip()[0] in "=+-@\x1b" for row in table)
    assert {tuple(row[1:]) for row in rows} == {("-2.5", "")}
    page = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in page["A"]} == {"s"}
    assert {cell.value for cell in page["B"][1:]} == {-2.5}
