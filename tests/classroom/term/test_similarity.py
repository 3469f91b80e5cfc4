import random
import re

import pytest
from click.testing import CliRunner

from grader.cli.main import main
from grader.model.course import Course
from tests.classroom.term.classroom import source, write

similarity = pytest.importorskip("grader.classroom.similarity", reason="needs the similarity extra")


def helper(seed):
    """Twelve lines that nobody would write by chance."""
    rng = random.Random(seed)
    lines = [
        f"    total {rng.choice('+-*')}= {rng.choice(['abs', 'min', 'sum'])}"
        f"(items[{rng.randrange(99)}:]) {rng.choice('+-*/%')} {rng.randrange(99)}"
        for _ in range(12)
    ]
    return "\n".join(["def helper(items, total):", *lines, ""])


def compare(room, extras):
    for student, extra in extras.items():
        write(room.inbox / student / "sums.py", source() + extra)
    room.grade()
    pairs = similarity.compare_class(Course(room.course), room.out).pairs
    return [(pair.first, pair.second) for pair in pairs]


def test_a_disguised_copy_is_found_and_shown_side_by_side(room, page):
    disguised = re.sub(r"(?m)$", "  # <b>mine</b>\n", helper(0).replace("total", "acc"))
    extras = {f"s{number}": helper(number) for number in range(8)} | {"copier": disguised}
    assert compare(room, extras) == [("copier", "s0")]
    assert set(room.grades().values()) == {"15"}

    page.goto((room.out / "index.html").as_uri())
    page.get_by_role("link", name="Similarity").click()
    copy, original = (
        page.locator(f".code .rare:nth-child({side})").all() for side in ("odd", "even")
    )
    assert len(copy) >= 12
    assert [line.bounding_box()["y"] for line in copy] == [
        line.bounding_box()["y"] for line in original
    ]
    assert "<b>mine</b>" in page.inner_text(".code")


def test_identical_files_and_copies_of_the_reference_are_listed_however_many(room):
    solution = helper(97) + helper(98) + helper(99)
    write(room.course / "reference/sums.py", source() + solution)
    copies = [f"c{number}" for number in range(8)]
    extras = {f"s{number}": helper(number) for number in range(26)} | {"t": helper(0)}
    pairs = compare(room, extras | dict.fromkeys(copies, solution) | {"x": solution + "# mine"})
    assert {first for first, second in pairs if second == similarity.REFERENCE} == {*copies, "x"}
    identical = similarity.compare_class(Course(room.course), room.out).identical
    assert identical == [[similarity.REFERENCE, *copies], ["s0", "t"]]


@pytest.mark.parametrize("size", [1, 2, 10])
def test_short_right_answers_are_not_evidence(room, size):
    assert compare(room, {f"s{number}": "" for number in range(size)}) == []


def test_starter_code_is_ignored(room):
    extras = {f"s{number}": helper(number) for number in range(6)} | {"t": helper(0)}
    assert compare(room, extras) == [("s0", "t")]
    write(room.course / "exercises/sums/sums.py", helper(0))
    assert compare(room, extras) == []


def test_team_mates_are_not_a_pair(room):
    room.hand_in("s0")
    room.grade(
        "--group-work", "--roster", write(room.root / "roster.csv", "student,team\ns0,A\nmate,A\n")
    )
    assert compare(room, {f"s{number}": helper(number) for number in range(6)}) == []
    assert room.grades()["mate"] == "15"


def test_the_reference_is_a_source(room):
    write(room.course / "reference/sums.py", source() + helper(3))
    extras = {f"s{number}": helper(number) for number in range(6)}
    assert compare(room, extras) == [("s3", similarity.REFERENCE)]


def test_rare_code_outranks_what_many_share(room):
    extras = {f"s{number:02}": helper("lecture") for number in range(12)}
    extras |= {f"t{number}": helper(number) for number in range(8)} | {"u": helper(0)}
    assert compare(room, extras) == [("t0", "u")]


def test_a_ring_is_listed_without_all_of_its_pairs(room):
    ring = {f"r{number}": helper("ring") for number in range(5)}
    pairs = compare(room, ring | {f"s{number}": helper(number) for number in range(40)})
    assert len(pairs) == 4
    assert {name for pair in pairs for name in pair} == set(ring)


def test_the_dashboard_says_when_the_comparison_is_out_of_date(room):
    compare(room, {"s1": "", "s2": ""})
    for outdated in (False, True):
        room.grade()
        text = (room.out / "index.html").read_text(encoding="utf-8")
        assert ("Submissions have changed" in text) == outdated
        assert ('id="stale">' in (room.out / "similarity.html").read_text("utf-8")) == outdated
        room.hand_in("s3")


def test_the_command_needs_a_graded_class(tmp_path):
    run = CliRunner().invoke(main, ["similarity", str(tmp_path / "nowhere")])
    assert run.exit_code == 2
    assert "no class has been graded" in run.output
    assert list(tmp_path.iterdir()) == []
