"""Grade a class with statgrade or plain pytest. Each confirms its grades before it answers."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import click

from benchmarks.classroom import FILE, ROOT, Student, Work, confirm, make_class, write_class
from benchmarks.measure import Cost, print_table, run, scratch, stored_results

STATGRADE = Path(sys.executable).with_name("statgrade")
_TURN = 10
_PYTEST_FILE = """\
import pytest

import lda
from checks import NAMES, check


@pytest.mark.parametrize("name", NAMES)
def test_lda(name):
    check(name, vars(lda).__getitem__)
"""


def statgrade(
    students: Sequence[Work], jobs: int = 1, assignment: str = "lda", course: Path = ROOT
) -> Cost:
    """Return the cost of grading a class, with its pages."""
    with scratch() as folder:
        submissions = write_class(students, folder / "class", f"{assignment}.py")
        out = folder / "out"
        cost, _ = run(
            [STATGRADE, "grade", assignment, submissions, "--out", out, f"-j{jobs}"], course
        )
        shares = {}
        for student, result in stored_results(out).items():
            if result["status"] != "graded" or not any(out.glob(f"students/{student}/*.html")):
                raise click.ClickException(f"statgrade did not finish {result['student']}")
            shares[result["student"]] = result["score"] / result["max_score"]
    confirm("statgrade", students, shares)
    return cost


def warm_up(jobs: int = 1) -> None:
    """Let Python cache statgrade's bytecode, off the clock."""
    statgrade(make_class(10), jobs)


def write_checks(folder: Path) -> Path:
    """Make `checks` and the reference importable from a folder."""
    (folder / "reference").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "reference" / "lda.py", folder / "reference")
    shutil.copy(ROOT / "benchmarks" / "checks.py", folder)
    return folder


def pytest_share(output: str) -> float:
    summary = output.splitlines()[-1]
    counts = {word: int(n) for n, word in re.findall(r"(\d+) (passed|failed|error)", summary)}
    return counts.get("passed", 0) / sum(counts.values())


def plain_pytest(students: Sequence[Work]) -> Cost:
    """Return the cost of a pytest process for each `lda` submission."""
    with scratch() as folder:
        tests = write_checks(folder) / "test_lda.py"
        tests.write_text(_PYTEST_FILE, encoding="utf-8")
        return pytest_on(students, tests, FILE)


def pytest_on(students: Sequence[Work], tests: Path, file: str) -> Cost:
    """Return the cost of a pytest process for each submission, which is saved as `file`."""
    total, shares = Cost(), {}
    with scratch() as folder:
        command = [sys.executable, "-m", "pytest", "-q", str(tests)]
        # Off the clock, pytest caches its rewritten checks.
        warm = write_class(students[:1], folder / "warm", file)
        run(command, warm / students[0].name, exits=(0, 1))
        submissions = write_class(students, folder / "class", file)
        for student in students:
            cost, output = run(command, submissions / student.name, exits=(0, 1))
            shares[student.name] = pytest_share(output)
            total += cost
    confirm("pytest", students, shares)
    return total


def floor(students: list[Student]) -> Cost:
    with scratch() as folder:
        command = [sys.executable, "-Wignore", "-m", "benchmarks.floor"]
        cost, output = run([*command, write_class(students, folder)], ROOT)
    results = json.loads(output)
    confirm("the floor", students, {name: share for name, (share, _) in results.items()})
    return Cost(sum(seconds for _, seconds in results.values()), cost.peak_mb)


def take_turns(
    students: Sequence[Work],
    sample: int | None,
    with_statgrade: Callable[[Sequence[Work]], Cost],
    with_pytest: Callable[[Sequence[Work]], Cost],
) -> tuple[dict[str, tuple[int, Cost]], str]:
    """Time statgrade on the whole class, then pytest on ten more of the sample, and so on.

    A machine whose speed drifts thus favours neither. Returns the costs, as `print_comparison`
    takes them, and a sentence on how far their ratio varied.
    """
    size, few = len(students), students[:sample]
    turns = [few[start : start + _TURN] for start in range(0, len(few), _TURN)]
    rounds = [(with_statgrade(students), with_pytest(turn)) for turn in turns]
    ours, theirs = (sum(side, Cost()) for side in zip(*rounds, strict=True))
    mean = Cost(ours.seconds / len(rounds), ours.peak_mb)
    costs = {
        f"statgrade, mean of {len(rounds)} runs": (size, mean),
        "pytest, a process each": (len(few), theirs),
    }
    ratios = [
        (plain.seconds / len(turn)) / (own.seconds / size)
        for (own, plain), turn in zip(rounds, turns, strict=True)
    ]
    return costs, f"From turn to turn, pytest's ratio was {min(ratios):.1f} to {max(ratios):.1f}."


def print_comparison(caption: str, costs: Mapping[str, tuple[int, Cost]]) -> None:
    """`costs` holds how many submissions each grader took on. Ratios are to the first."""
    each = {name: cost.seconds / count for name, (count, cost) in costs.items()}
    ours = next(iter(each.values()))
    print_table(
        caption,
        ["Grader", "Submissions", "Total (s)", "Each (ms)", "Ratio", "Largest process (MB)"],
        (
            [
                name,
                str(count),
                f"{cost.seconds:.2f}",
                f"{1000 * each[name]:.1f}",
                f"{each[name] / ours:.2f}",
                f"{cost.peak_mb:.0f}",
            ]
            for name, (count, cost) in costs.items()
        ),
    )
