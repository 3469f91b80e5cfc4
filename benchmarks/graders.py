"""Grade a class with statgrade or plain pytest. Each confirms its grades before it answers."""

import json
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

import click

from benchmarks.classroom import ROOT, Student, confirm, make_class, write_class
from benchmarks.measure import Cost, print_table, run, scratch, stored_results

STATGRADE = Path(sys.executable).with_name("statgrade")
_PYTEST_FILE = """\
import pytest

import lda
from checks import NAMES, check


@pytest.mark.parametrize("name", NAMES)
def test_lda(name):
    check(name, vars(lda).__getitem__)
"""


def statgrade(students: list[Student], jobs: int = 1) -> Cost:
    with scratch() as folder:
        submissions, out = write_class(students, folder / "class"), folder / "out"
        cost, _ = run([STATGRADE, "grade", "lda", submissions, "--out", out, f"-j{jobs}"], ROOT)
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


def plain_pytest(students: list[Student]) -> Cost:
    total, shares = Cost(), {}
    with scratch() as folder:
        tests = write_checks(folder / "checks") / "test_lda.py"
        tests.write_text(_PYTEST_FILE, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-q", str(tests)]
        # Off the clock, pytest caches its rewritten checks.
        run(command, write_class(students[:1], folder / "warm") / students[0].name, exits=(0, 1))
        submissions = write_class(students, folder / "class")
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
