"""Import public notebook assignments, and compare every verdict with that of the course's own tool.

    python -m benchmarks.real_notebooks CHECKOUTS [--solutions FOLDER]

CHECKOUTS holds each repository of notebook_courses/courses.py as OWNER/REPOSITORY. Three have no
solution; FOLDER has yours at the same paths. This Python needs otter-grader, nbgrader and the
courses' libraries. The tools run the courses' code unconfined, but without a network.
"""

import re
import shutil
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import msgspec

from benchmarks.measure import print_table, scratch, stored_results
from benchmarks.notebook_courses.courses import FOUND_LATER, KNOWN, RealAssignment
from benchmarks.notebook_courses.synthetic import secrets_in_handout, wrong_version
from benchmarks.notebook_courses.tools import TOTAL, Scores, Workbench, timed

_WRONG_VERSIONS = 3
_SAME, _UNEXPLAINED = "same", "unexplained"
_HEADER = (
    *("Assignment", "Tool", "Import", "Notebooks", "Scores", "The same", "By a rule"),
    *("Unexplained", "Handout", "Import, s", "Theirs, s", "statgrade, s"),
)


@dataclass
class Measured:
    """What came of one assignment."""

    assignment: RealAssignment
    # "whole", "in part" or "refused".
    outcome: str = "refused"
    students: int = 0
    # How many scores are the same, differ by each rule, or differ for no known reason.
    verdicts: Counter[str] = field(default_factory=Counter)
    handout: str = ""
    seconds: list[float] = field(default_factory=list)

    def row(self) -> list[str]:
        """Return its row of the table."""
        verdicts, assignment = self.verdicts, self.assignment
        rules = [f"{count} {rule}" for rule, count in verdicts.items() if rule not in _PLAIN]
        counts = self.students, verdicts.total(), verdicts[_SAME], ", ".join(rules) or 0
        times = [f"{seconds:.1f}" if seconds else "" for seconds in (*self.seconds, 0, 0)[:3]]
        start = [assignment.name, assignment.tool, self.outcome]
        return [*start, *map(str, (*counts, verdicts[_UNEXPLAINED])), self.handout, *times]


_PLAIN = (_SAME, _UNEXPLAINED)


class ToolsRun(msgspec.Struct):
    """What the course's own tool made of an assignment."""

    solved: str
    handout: str | None
    scores: list[tuple[str, str, float]]
    seconds: float


def measure(assignment: RealAssignment, checkouts: Path, solutions: Path, folder: Path) -> Measured:
    """Import one assignment, release it, and have both tools grade the same class."""
    bench, original = Workbench(assignment, folder), checkouts / assignment.folder
    arguments: list[str | Path] = [original / name for name in assignment.notebooks]
    if not bench.source.exists():
        bench.copy_from(original)
    if assignment.is_unsolved:
        [name] = assignment.notebooks
        shutil.copyfile(solutions / assignment.folder / name, bench.source / name)
        arguments = [bench.source / name, "--starter", original / name]
    ours = folder / "statgrade"
    shutil.rmtree(ours, ignore_errors=True)
    ours.mkdir()
    seconds, report = _statgrade(ours, "import", "notebook", assignment.name, *arguments)
    measured = Measured(assignment, seconds=[seconds])
    click.echo(f"== {assignment.name}\n{report}", err=True)
    if not (ours / "course").exists():
        return measured
    left_out = set(re.findall(r"a test of `([^`]+)` is left out", report))
    measured.outcome = "in part" if left_out else "whole"

    theirs = _by_their_tool(bench, checkouts)
    _, output = _statgrade(ours, "release", assignment.name, "--out", "handout")
    if (ours / "handout").exists():
        handout = Path(theirs.handout) if theirs.handout else None
        names = list(assignment.notebooks)
        secrets = secrets_in_handout(ours / "handout", Path(theirs.solved), handout, names)
        click.echo("".join(f"In the handout: {line}\n" for line in secrets), nl=False, err=True)
        measured.handout = f"{len(secrets)} secret lines" if secrets else "clean"
    else:
        measured.handout = "needs a starter" if "--starter" in output else "refused"
    options = "--out", "results", "--jobs", "1"
    seconds, _ = _statgrade(ours, "grade", assignment.name, folder / "class", *options)
    measured.seconds += [theirs.seconds, seconds]
    measured.students = len(list((folder / "class").iterdir()))
    scores = {(student, question): score for student, question, score in theirs.scores}
    measured.verdicts = _compare(scores, stored_results(ours / "results"), left_out)
    return measured


def _statgrade(folder: Path, *arguments: str | Path) -> tuple[float, str]:
    command = [sys.executable, "-m", "grader", *arguments, "--course", "course"]
    return timed(command, folder, (0, 1, 2))


def _by_their_tool(bench: Workbench, checkouts: Path) -> ToolsRun:
    """Make the class and have the tool grade it, unless the work folder holds that already."""
    assignment, folder = bench.assignment, bench.folder
    stored, original = folder / "theirs.json", checkouts / assignment.folder
    if not stored.exists():
        solved, handout = bench.versions()
        if assignment.handout or assignment.is_unsolved:
            handout = _handout_in(original, bench)
        _make_class(assignment, checkouts, solved, handout, folder / "class")
        scores, seconds = bench.grade(solved)
        rows = [(student, question, score) for (student, question), score in scores.items()]
        made = ToolsRun(str(solved), str(handout) if handout else None, rows, seconds)
        stored.write_bytes(msgspec.json.encode(made))
    return msgspec.json.decode(stored.read_bytes(), type=ToolsRun)


def _handout_in(original: Path, bench: Workbench) -> Path:
    assignment = bench.assignment
    if assignment.handout or assignment.tool != "otter" or assignment.graded_copy:
        return original / assignment.handout
    # An unsolved master is made into a handout as a solved one is.
    unsolved = Workbench(assignment, bench.folder / "unsolved")
    unsolved.copy_from(original)
    return unsolved.versions()[0]


def _make_class(
    assignment: RealAssignment, checkouts: Path, solved: Path, handout: Path | None, folder: Path
) -> None:
    """Write the solution, the starter, the wrong versions and the copies."""
    for name in assignment.notebooks:
        starter = handout and handout / name
        texts = {"solution": (solved / name).read_text("utf-8")}
        if starter:
            texts["starter"] = starter.read_text("utf-8")
        for number in range(_WRONG_VERSIONS):
            texts[f"wrong{number}"] = wrong_version(solved / name, starter, number)
        for number, copy in enumerate(assignment.copies):
            texts[f"copy{number}"] = (checkouts / copy).read_text("utf-8")
        for student, text in texts.items():
            (folder / student).mkdir(parents=True, exist_ok=True)
            (folder / student / name).write_text(text, encoding="utf-8")


def _compare(theirs: Scores, results: dict[str, Any], left_out: set[str]) -> Counter[str]:
    verdicts = Counter[str]()
    for (student, question), score in sorted(theirs.items()):
        result = results.get(student, {"exercises": [], "notes": []})
        marked = [
            exercise for exercise in result["exercises"] if question in (exercise["name"], TOTAL)
        ]
        ours = sum(map(_score_of, marked))
        if marked and abs(ours - score) < 0.011 and all(map(_is_final, marked)):
            verdicts[_SAME] += 1
            continue
        rule = _UNEXPLAINED
        if left_out.intersection(exercise["title"] or exercise["name"] for exercise in marked):
            rule = "test left out"
        elif not all(map(_is_final, marked)):
            rule = "waiting"
        elif ours > score and any(exercise["stand_ins"] for exercise in marked):
            rule = "follow-through"
        elif ours > score and any("skipped" in note["message"] for note in result["notes"]):
            rule = "salvage"
        verdicts[rule] += 1
        click.echo(f"{student}, {question}: theirs {score:g}, ours {ours:g} ({rule})", err=True)
    return verdicts


def _score_of(exercise: dict[str, Any]) -> float:
    """A practice question counts as a point, as it does in the tool's copy."""
    return float(
        exercise["score"] or 0 if exercise["max_score"] else exercise["status"] == "passed"
    )


def _is_final(exercise: dict[str, Any]) -> bool:
    return exercise["score"] is not None and not exercise["doubt"]


_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_ALL = {assignment.name: assignment for assignment in (*KNOWN, *FOUND_LATER)}


@click.command(help=__doc__)
@click.argument("checkouts", type=_FOLDER)
@click.option("--solutions", type=_FOLDER, help="Without it, the unsolved ones are passed over.")
@click.option("--only", multiple=True, type=click.Choice(list(_ALL)))
@click.option("--keep", type=_FOLDER, help="Work here, and reuse what the tools did last time.")
def main(checkouts: Path, solutions: Path | None, only: tuple[str, ...], keep: Path | None) -> None:
    """Measure each assignment, and print the table."""
    rows = []
    for assignment in (_ALL[name] for name in only or _ALL):
        if solutions or not assignment.is_unsolved:
            with scratch() as temporary:
                folder = (keep or temporary) / assignment.name
                rows.append(measure(assignment, checkouts, solutions or checkouts, folder).row())
            click.echo(" | ".join(rows[-1]), err=True)
    print_table("Times are processor seconds, with one job each.", _HEADER, rows)


if __name__ == "__main__":
    main()
