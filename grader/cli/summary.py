"""What a run shows in the terminal."""

import shlex
import statistics
import sys
from collections import Counter
from pathlib import Path

import click

from grader.classroom.batch.run import BatchOutcome
from grader.classroom.store import Store
from grader.model.class_record import BUNDLED_COURSE
from grader.reports.dashboard import waiting_unlisted
from grader.reports.progress_line import ProgressLine
from grader.reports.text import points, printable

LISTED = 10


def announce_grades(out: Path, line: ProgressLine) -> None:
    """Tell somebody who is waiting at a terminal that the grades are ready."""
    if sys.stderr.isatty():
        with line.out_of_the_way():
            click.echo(f"The grades are in {Store(out).grades}. Now the feedback.", err=True)


def summarise(outcome: BatchOutcome, out: Path) -> str:
    record, store = outcome.record, Store(out)
    members = record.members
    statuses = Counter(member.status for member in members.values())
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    lines = [f"{record.assignment}: {counts}."]
    if scores := [member.score for member in members.values() if member.score is not None]:
        spread = f", from {points(min(scores))} to {points(max(scores))}" if scores[1:] else ""
        median = f"{points(statistics.median(scores))} of {points(record.max_score)}"
        lines.append(f"{'Median' if spread else 'Score'} {median}{spread}.")
    if unproved := len(record.unproved):
        tests = len(record.proved)
        lines.append(
            f"Proved: {tests - unproved} of {tests} tests. The rest are only watched for tampering."
        )
    if outcome.kept:
        lines.append(f"Ran {outcome.marked} and kept the stored marks of {outcome.kept}.")
    course = "the bundled one" if record.course == BUNDLED_COURSE else str(outcome.course)
    files = {"Course": course, "Roster": record.roster, "Policy": record.policy}
    lines += [f"{kind}: {file}" for kind, file in files.items() if file]
    if record.group_work:
        lines.append("Group work: one member's work counts for their group.")
    moved = [
        f"{each.student}: {points(each.before) or 'none'} -> {points(each.after) or 'none'}, "
        f"{each.reason}"
        for each in record.changes
    ]
    faults = [
        f"{student}: {fault.strip().splitlines()[-1]}"
        for student, member in members.items()
        for fault in member.faults[:1]
        if fault.strip()
    ]
    lines += _listed("Scores that moved", moved)
    lines += _listed("Grader faults", faults)
    problems = record.subjects_by_problem.items()
    lines += _listed("Needs you", [f"{_some(about)}: {message}" for message, about in problems])
    waiting = waiting_unlisted(record, filter(record.is_open, record.problems))
    lines += _listed("Acknowledged, but without a final score", [_some(waiting)] if waiting else [])
    lines.append("")
    if record.unmarked or problems or waiting:
        task = "Mark the written answers" if record.unmarked else "Settle these"
        lines.append(f"{task} with: statgrade review {shlex.quote(str(out))}")
    if len(members) == 1:
        lines.append(f"Feedback:  {store.page(*members)}")
    lines += [f"Dashboard: {store.dashboard}", f"Grades:    {store.grades}"]
    return printable("\n".join(lines))


def _some(subjects: list[str]) -> str:
    rest = f" and {len(subjects) - LISTED} more" if subjects[LISTED:] else ""
    return ", ".join(subjects[:LISTED]) + rest


def _listed(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    rest = [f"and {len(items) - LISTED} more, on the dashboard"] if items[LISTED:] else []
    # A line break in a file's name must not start a line of its own.
    return ["", f"{heading}:", *(f"  {' '.join(item.split())}" for item in items[:LISTED] + rest)]
