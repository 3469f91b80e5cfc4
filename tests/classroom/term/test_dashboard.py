import pytest

from grader.model.result import Diagnosis
from tests.classroom.term.classroom import write

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def dashboard(room, page):
    doubles = ["2 * x", "x + 2", "x + 2", "2 + x", "x + 3", "3 + x", "x", "'break the check'"]
    for number, double in enumerate(doubles, 1):
        square = "x + 2" if number == 1 else "x"
        room.hand_in(
            f"s{number}", double=double, square=square, explain=f"Answer {number} {MARKUP}"
        )
    names = "".join(f"s{number},Student {number}\n" for number in range(2, 10))
    roster = write(room.root / "roster.csv", f"student,name\ns1,Zoë {MARKUP}\n{names}")
    room.decide(f"s2,explain,4,{MARKUP}")
    room.grade("--roster", roster, exits=1)
    page.goto((room.out / "index.html").as_uri())
    return page


def listed(page):
    return page.locator("#students tbody a").all_inner_texts()


def test_shows_what_the_class_did_and_what_needs_a_person(dashboard):
    def texts(selector):
        return dashboard.locator(selector).all_inner_texts()

    assert texts(".bins b") == ["5", "", "1", "", "", "1", "", "", "", ""]
    assert texts("#difficulty .number") == ["14%", "0%", "–"]
    assert texts("#misconceptions p code") == ["2", "2"]
    assert texts("#misconceptions li b") == ["3", "1"]
    assert texts("#misconceptions li strong") == ["double", "square"]
    assert texts("#groups summary strong") == ["square", "double", "double"]
    assert dashboard.locator(".group").nth(1).locator("a").all_text_contents() == [
        "Student 5",
        "Student 6",
    ]
    attention = dashboard.inner_text("#attention")
    assert "KeyError: HIDDEN" in attention
    assert "8 of 8: Gets square of five." in attention
    assert "statgrade similarity" in dashboard.inner_text("#similarity")


def test_sorts_searches_and_leads_to_a_student(dashboard):
    score = dashboard.get_by_role("button", name="Score")
    score.click()
    assert listed(dashboard)[-4:] == ["s2", "s1", "s8", "s9"]
    score.click()
    assert listed(dashboard)[:2] + listed(dashboard)[-2:] == ["s1", "s2", "s8", "s9"]
    for words, found in (("missing", ["s9"]), ("ZOE", ["s1"]), ("student s2", ["s2"])):
        dashboard.fill("#search", words)
        assert listed(dashboard) == found
    dashboard.click("#students tbody a")
    assert MARKUP in dashboard.inner_text("#decisions")


def test_names_and_answers_stay_text_and_fit_a_phone(dashboard):
    assert f"Answer 3 {MARKUP}" in dashboard.inner_text("#written")
    assert f"Zoë {MARKUP}" in dashboard.inner_text("#students")
    assert dashboard.locator("img").count() == 0
    dashboard.set_viewport_size({"width": 360, "height": 700})
    assert dashboard.evaluate("document.documentElement.scrollWidth") == 360


def test_two_thousand_students_are_laid_out_only_on_request(room, page):
    for number in range(2000):
        room.hand_in(f"s{number:04}", double=f"x + {number % 50}")
    room.grade()
    page.goto((room.out / "index.html").as_uri())
    rows = page.locator("#students tbody tr")
    assert rows.count() == 100
    page.fill("#search", "s1999")
    assert listed(page) == ["s1999"]
    page.fill("#search", "")
    page.click("#more")
    assert rows.count() == 2000


def test_the_table_finds_names_as_they_are_typed_and_keeps_its_view(room, page):
    people = "s1,Bjørn Łoś,b@example.edu\ns2,Ana Zimmer,az@example.edu\ns3,Aa Bb,c@example.org"
    for student in ("s1", "s2", "s3"):
        room.hand_in(student)
    room.grade("--roster", write(room.root / "roster.csv", f"id,name,email\n{people}"))
    page.goto((room.out / "index.html").as_uri())
    for words, found in (("Bjorn Los", "s1"), ("Zimmer, Ana", "s2"), ("c@example.org", "s3")):
        page.fill("#search", words)
        assert listed(page) == [found]
    page.fill("#search", "example.edu")
    page.get_by_role("button", name="Name").click()
    page.click("#students tbody a")
    page.go_back()
    assert (listed(page), page.input_value("#search")) == (["s2", "s1"], "example.edu")


def test_a_misconception_counts_all_who_hold_it(room, marker, page, monkeypatch):
    mistakes = "@mistake('double')\ndef gives_nan(x): ...\n"
    write(room.course / "reference/mistakes/sums.py", mistakes)
    held = [("error", "gives-nan")] * 7 + [("mistake", "a"), ("mistake", "a+b")] * 3
    held.append(("error", "exception"))
    mark = marker._mark

    def diagnosed(student, work):
        result = mark(student, work)
        result.exercises[0].findings = [Diagnosis(*held[int(student)], "So.")]
        return result

    monkeypatch.setattr(marker, "_mark", diagnosed)
    for number in range(len(held)):
        room.hand_in(str(number), double="x")
    room.grade()
    page.goto((room.out / "index.html").as_uri())
    assert page.locator("#misconceptions li b").all_inner_texts() == ["7", "6", "3"]
    assert page.locator("#misconceptions li small").all_inner_texts() == ["gives-nan", "a", "b"]
    assert page.locator("#errors li small").all_inner_texts() == ["exception"]
    assert page.locator("#misconceptions a").first.get_attribute("href").endswith("#double")
