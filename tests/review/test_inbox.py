"""Each item of "Needs you" is settled where it is shown."""

import json

from grader.review.answers import address_of
from tests.classroom.term.classroom import source, write
from tests.classroom.term.test_partial_downloads import download


def item(words):
    return f'.problem:has-text("{words}")'


def needy_class(room):
    room.hand_in("fine")
    room.hand_in("held", double="'needs scipy'")
    room.hand_in("nickname")
    write(room.inbox / "two/first.py", source(double="x"))
    write(room.inbox / "two/second.py", source())
    write(room.inbox / "report/report.pdf", "%PDF")
    write(room.inbox / "notes.txt", "Nobody's")
    room.decide("everyone,explain,5,")
    return write(room.root / "roster.csv", "id\nfine\nheld\ns9\ntwo\nreport\nabsent\n")


def test_the_inbox_is_emptied_and_stays_so_until_the_work_changes(room, review):
    room.grade("--roster", needy_class(room))
    tab = review.start("inbox")
    review.click("Grade second.py")
    tab.select_option("#match-nickname select", "s9")
    review.click("Match")
    review.fill("#score-held-double", score="8", comment="Read by eye")
    review.fill("#score-report-", score="7", comment="From the report")
    review.click("Acknowledge", item("notes.txt"))
    assert tab.is_visible("#empty") and tab.inner_text("#missing a") == "absent"
    expected = {
        "absent": "",
        "fine": "20",
        "held": "18",
        "report": "7",
        "s9": "20",
        "two": "20",
    }
    assert review.grades() == expected
    assert 'id="attention"' not in (room.out / "index.html").read_text(encoding="utf-8")

    assert "Needs you" not in room.grade()
    assert room.grades() == expected
    assert review.open("inbox").is_visible("#empty")

    write(room.inbox / "two/second.py", source(square="x"))
    room.hand_in("nickname", square="x")
    room.hand_in("held", double="'needs scipy'", square="x")
    room.grade()
    assert room.problems().count("was made before this work changed") == 3
    review.open("inbox")
    for _ in range(3):
        review.click("Keep it")
    assert tab.is_visible("#empty")
    assert review.grades() == expected | {"two": "15", "s9": "15", "held": "13"}


def test_undoing_a_match_brings_the_row_back(room, review):
    room.hand_in("nickname")
    room.grade("--roster", write(room.root / "roster.csv", "id\ns9\n"))
    review.start("inbox").select_option("select", "s9")
    review.click("Match")
    assert list(review.grades()) == ["s9"]
    review.press("u")
    assert list(review.grades()) == ["nickname", "s9"]
    assert room.problems().startswith("nickname: Not on the roster")


def test_a_decision_from_before_a_match_is_replaced_under_the_new_id(room, review):
    room.hand_in("nickname")
    room.grade("--roster", write(room.root / "roster.csv", "id\ns9\n"))
    tab = review.start("mark?exercise=explain")
    review.press("l", "f")
    review.open("inbox").select_option("select", "s9")
    review.click("Match")
    review.open(f"mark?exercise=explain&at={address_of('s9')}")
    review.press("l", "0")
    assert review.grades() == {"s9": "15"} and "Later" in tab.inner_text("#answer")


def test_an_extension_releases_late_work_and_outlasts_a_download(room, review):
    room.hand_in("s1.work")
    late = {"submitted_at": "2026-10-11T12:00:00Z", "time_source": "first seen"}
    clones = [
        {"student": "s1", "folder": "s1.work", **late},
        {"student": "s2", "status": "missing"},
    ]
    write(room.inbox / "fetched.json", json.dumps({"format": 1, "students": clones}))
    room.grade("--policy", room.policy())
    assert room.grades()["s1"] == "11"
    tab = review.start("inbox")
    review.fill("#time-s1", time="2026-10-01T12:00")
    assert "not later" in tab.inner_text("#note")
    review.fill("#time-s1", time="2026-10-12T12:00")
    assert tab.is_visible("#empty") and review.grades() == {"s1": "15", "s2": ""}
    room.grade()
    assert (room.grades()["s1"], room.problems()) == ("15", "")


def test_where_the_sheet_disagrees_the_score_waits_for_a_choice(room, review):
    room.hand_in("s1")
    room.grade()
    review.start("mark?exercise=explain")
    review.press("f")
    for sheet, choice, score in (("2", "Use this", "20"), ("3", "Use the sheet's 3", "18")):
        room.decide(f"s1,explain,{sheet},From the sheet")
        typed = (room.out / "decisions.csv").read_bytes()
        assert f"gives explain {sheet}, and the marking page 5" in review.open("inbox").inner_text(
            "main"
        )
        assert review.grades("not_final")["s1"] == "two decisions give different scores"
        review.click(choice)
        room.grade()
        assert (room.grades()["s1"], room.grades("not_final")["s1"], room.problems()) == (
            score,
            "",
            "",
        )
        assert ("From the sheet" in room.page("s1")) == (score == "18")
        assert (room.out / "decisions.csv").read_bytes() == typed


def test_held_work_is_run_again_from_the_page(room, review, marker):
    room.hand_in("s1", double="'needs scipy'")
    room.hand_in("s2")
    room.grade()
    review.start("inbox")
    review.click("Run it again")
    assert marker.marked == ["s1"]


def test_a_team_gets_each_decision_and_a_marker_chooses_its_attempt(room, review):
    roster = write(room.root / "roster.csv", "id,group\ns1,Red\ns2,Red\ns3,Red\n")
    room.decide("everyone,explain,5,")
    download(room, {"red_11_901_sums.py": source(square="x")})
    room.grade("--roster", roster, "--policy", room.policy())
    download(room, {"red_LATE_11_902_sums.py": source()})
    room.grade()
    assert set(room.grades("not_final").values()) == {
        "the work is late, and it is not known by how much"
    }
    tab = review.start("inbox")
    assert "handed_in" not in tab.inner_text("main") and tab.locator(".subject").count() == 1
    review.fill("#time-s1", time="2026-10-12T12:00")
    assert tab.is_visible("#empty") and set(review.grades().values()) == {"20"}

    review.open("student?id=s3").fill("#score-s3- [name=score]", "3")
    tab.fill("#score-s3- [name=comment]", "Took no part")
    review.click("Save for this student only", "#score-s3-")
    review.open("student?id=s1")
    review.fill("#score-s1-", score="19", comment="Untidy")
    assert review.grades() == {"s1": "19", "s2": "19", "s3": "3"}
    assert "Gave 19 of 20" in tab.inner_text("footer")

    review.click("Count this")
    assert set(review.grades("not_final").values()) == {
        "a decision was made before the work changed"
    }
    assert review.open("inbox").locator(".diff .added").first.inner_text().endswith("return x")
    review.click("Take it back")
    review.click("Keep it")
    assert review.grades() == {"s1": "15", "s2": "15", "s3": "3"}
    assert set(review.grades("not_final").values()) == {""}
