"""Grade Refactory's programs with imported pytest suites, and compare each verdict with pytest's.

Each question becomes a plain pytest file, with a test for each of its course's inputs and outputs.
The tests are hidden, and there is one solution. `--located` measures how many faults get a place.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click
import yaml

from benchmarks import imported, oracle
from benchmarks.engine import explained, prepared
from benchmarks.measure import print_table, scratch
from benchmarks.refactory import LABELS, Question, questions
from benchmarks.repairs import Graded, cpu_seconds
from grader.model.course import Course
from grader.model.work import Work

# Many programs never end, so the limit on a call is low. A test gets twice as much.
_CALL_SECONDS = 0.25
_TEST_SECONDS = 2 * _CALL_SECONDS
_COLUMNS = ("Programs", "Verdicts", "Differ", "Added by salvage", "Programs that wait")


@dataclass(frozen=True)
class Comparison:
    """How statgrade's verdicts on one program stand to pytest's."""

    verdicts: int
    differences: list[str]
    # The tests that pass here although pytest could not import the program.
    salvaged: list[str]
    # Why the score waits for a person, if it does.
    waiting: list[str]

    @property
    def counts(self) -> tuple[int, ...]:
        """What the program adds to each column of the table."""
        return 1, self.verdicts, len(self.differences), len(self.salvaged), bool(self.waiting)


def tests_of(question: Question) -> str:
    """Return a pytest file that makes each of the course's calls, and expects its output."""
    tests = [f"import {question.name}\n{question.text('code/global.py')}"]
    for number, (call, expected) in enumerate(question.examples(), 1):
        tests.append(f"def test_{number:02}():\n    assert {question.name}.{call} == {expected}\n")
    return "\n\n".join(tests)


def import_question(question: Question, course: Path) -> None:
    """Import the question's tests as hidden ones, and lower the limit on time."""
    with scratch() as folder:
        solution, tests = folder / f"{question.name}.py", folder / "test_question.py"
        reference = question.text("code/global.py") + question.text("code/reference/reference.py")
        solution.write_text(reference, encoding="utf-8")
        tests.write_text(tests_of(question), encoding="utf-8")
        options = ("--solution", solution, "--tests", tests)
        imported.require_success(
            imported.statgrade(course, "import", "pytest", question.name, *options)
        )
    file = imported.settings_file(course, question.name)
    settings = yaml.safe_load(file.read_bytes())
    settings.setdefault("limits", {})["seconds"] = _CALL_SECONDS
    file.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")


def plain_verdicts(module: str, tests: str, program: str) -> oracle.Verdicts:
    """Run pytest on one program, in a folder of its own."""
    with scratch() as folder:
        (folder / f"{module}.py").write_text(program, encoding="utf-8")
        (folder / "test_question.py").write_text(tests, encoding="utf-8")
        return oracle.verdicts_of(folder / "test_question.py", _TEST_SECONDS)


def compare(
    result: dict[str, Any], exercises: list[dict[str, Any]], theirs: oracle.Verdicts
) -> Comparison:
    """Compare one program's result with pytest's verdicts."""
    ours = imported.passes(result, exercises)
    salvaged = [] if theirs.is_imported else [test for test in ours if ours[test]]
    expected = {each["test"]: each["test"] in salvaged for each in exercises} | theirs.passes
    waiting = [f"{name}: {doubt}" for name, doubt in imported.doubts(result).items()]
    if not waiting and result["status"] not in ("graded", "timeout"):
        waiting = [f"its status is {result['status']}"]
    return Comparison(len(expected), imported.differences(ours, expected), salvaged, waiting)


def compare_all(question: Question, programs: dict[str, str], jobs: int) -> dict[str, Comparison]:
    """Grade the programs with statgrade and with pytest."""
    with scratch() as course:
        import_question(question, course)
        for student, program in programs.items():
            (course / "class" / student).mkdir(parents=True)
            (course / "class" / student / f"{question.name}.py").write_bytes(program.encode())
        exercises = imported.exercises_of(course, question.name)
        results = imported.grade(course, question.name, jobs)
    with ProcessPoolExecutor(jobs, initializer=oracle.warm_up) as pool:
        run_pytest = partial(plain_verdicts, question.name, tests_of(question))
        verdicts = pool.map(run_pytest, programs.values())
        return {
            student: compare(results[student], exercises, theirs)
            for student, theirs in zip(programs, verdicts, strict=True)
        }


def _list(student: str, comparison: Comparison) -> None:
    for line in comparison.differences:
        click.echo(f"{student}: {line}")
    if comparison.salvaged:
        click.echo(f"{student}: salvage passes {', '.join(comparison.salvaged)}")
    for line in comparison.waiting:
        click.echo(f"{student} waits for a person, {line}")


def _row(question: str, label: str, comparisons: list[Comparison]) -> list[str]:
    columns = zip(*(each.counts for each in comparisons), strict=True)
    return [question, label, *(f"{sum(column):,}" for column in columns)]


def explain_wrong(question: Question, programs: dict[str, str]) -> tuple[list[Graded], float]:
    """Mark and explain the programs, and return them with the CPU seconds that this took."""
    with scratch() as course:
        import_question(question, course)
        started = cpu_seconds()
        with prepared(Course(course), question.name) as (_, diagnostics):
            graded = [
                Graded(
                    name, text, explained(diagnostics, Work({f"{question.name}.py": text.encode()}))
                )
                for name, text in programs.items()
            ]
    return graded, cpu_seconds() - started


def _located_row(label: str, graded: list[Graded], seconds: float) -> list[str]:
    failing = [program.kinds for program in graded if program.kinds]
    counts = [
        sum(all("located" in kinds for kinds in tests) for tests in failing),
        sum(any("located" in kinds for kinds in tests) for tests in failing),
    ]
    shares = (f"{count} ({count / len(graded):.0%})" for count in counts)
    return [label, str(len(graded)), str(len(failing)), *shares, f"{seconds / len(graded):.2f}"]


def report_located(chosen: list[Question], every: int, start: int, lists: bool) -> None:
    """Print the share of wrong programs in which every failed test gets a line."""
    rows, everyone, all_seconds = [], list[Graded](), 0.0
    for question in chosen:
        programs = dict(list(question.programs("wrong").items())[start::every])
        graded, seconds = explain_wrong(question, programs)
        for program in graded if lists else ():
            click.echo(program.listing())
        rows.append(_located_row(question.name, graded, seconds))
        everyone, all_seconds = everyone + graded, all_seconds + seconds
    header = ["Question", "Programs", "Fail a test", "Located", "For some test", "CPU s each"]
    caption = "Located means for every test that fails. The time includes marking."
    print_table(caption, header, [*rows, _located_row("all", everyone, all_seconds)])


@click.command(context_settings={"show_default": True})
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--list", "lists", is_flag=True, help="Name what differs, is salvaged or waits.")
@click.option("--every", type=click.IntRange(min=1), default=1, help="Take every Nth program.")
@click.option("--start", type=click.IntRange(min=0), default=0, help="Begin at this program.")
@click.option("--questions", "numbers", default="12345", help="Their numbers, such as 134.")
@click.option("--located", is_flag=True, help="Count the wrong programs that are told a line.")
@click.option("--jobs", type=click.IntRange(min=1), default=2)
def main(
    checkout: Path, lists: bool, every: int, start: int, numbers: str, located: bool, jobs: int
) -> None:
    """Compare verdicts on Refactory's programs. Exit with 1 if any differs, salvage aside."""
    chosen = [question for question in questions(checkout) if question.name[-1] in numbers]
    if located:
        report_located(chosen, every, start, lists)
        return
    rows: list[list[str]] = []
    by_label: dict[str, list[Comparison]] = {label: [] for label in LABELS}
    for question in chosen:
        labelled = {
            label: dict(list(question.programs(label).items())[start::every]) for label in LABELS
        }
        programs = {name: code for each in labelled.values() for name, code in each.items()}
        comparisons = compare_all(question, programs, jobs)
        for student in programs if lists else ():
            _list(student, comparisons[student])
        for label, students in labelled.items():
            own = [comparisons[student] for student in students]
            by_label[label] += own
            rows.append(_row(question.name, label, own))
    rows += [_row("all", label, each) for label, each in by_label.items()]
    caption = (
        f"Verdicts against pytest's, with {_TEST_SECONDS:g} s for a test. Those that salvage "
        "added, where pytest could not import the program, are not counted as differing."
    )
    print_table(caption, ["Question", "Label", *_COLUMNS], rows)
    sys.exit(1 if any(each.differences for own in by_label.values() for each in own) else 0)


if __name__ == "__main__":
    main()
