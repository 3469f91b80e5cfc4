"""Print a row for each course: `python -m benchmarks.real_projects CHECKOUTS [NAME]...`."""

import sys
from pathlib import Path

import click

from benchmarks.measure import print_table, scratch
from benchmarks.real_projects.courses import Sources, read_courses
from benchmarks.real_projects.trying import Outcome, try_course
from benchmarks.real_projects.verdicts import Agreement

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_HEADER = [
    *("Course", "Shape", "Whole", "Proved", "Submissions"),
    *(agreement.value for agreement in Agreement),
    *("Leaks", "`check.py`", "Import, s", "Grade, s", "Its tool, s"),
]


def _row(outcome: Outcome) -> list[str]:
    return [
        f"`{outcome.course.name}`",
        outcome.course.shape,
        "yes" if outcome.is_whole else "no",
        f"{outcome.proved}/{outcome.tests}",
        str(outcome.submissions),
        *(str(outcome.agreements[agreement]) for agreement in Agreement),
        "" if outcome.leaks is None else str(outcome.leaks),
        {True: "agrees", False: "differs", None: ""}[outcome.check_agrees],
        f"{outcome.import_seconds:.1f}",
        f"{outcome.grade_seconds:.1f}",
        f"{outcome.tool_seconds:.1f}",
    ]


@click.command()
@click.argument("checkouts", type=_FOLDER)
@click.argument("names", nargs=-1)
@click.option("--solutions", type=_FOLDER, help="Solutions of the courses that publish none.")
@click.option("--wrong", default=5, show_default=True, help="Wrong versions of each solution.")
@click.option("--keep", type=_FOLDER, help="Leave each course's files in this empty folder.")
def main(
    checkouts: Path, names: tuple[str, ...], solutions: Path | None, wrong: int, keep: Path | None
) -> None:
    """Try the named courses of courses.yaml, or all. CHECKOUTS holds each as OWNER/REPOSITORY.

    Each course's own tool runs its code unconfined. Exits with 1 on a wrong verdict or a leak.
    """
    courses = {course.name: course for course in read_courses()}
    if unknown := set(names) - set(courses):
        raise click.UsageError(f"there is no course `{min(unknown)}` in courses.yaml")
    outcomes = []
    for name in names or courses:
        with scratch() as temporary:
            folder = (keep or temporary) / name
            try:
                outcome = try_course(courses[name], Sources(checkouts, solutions), folder, wrong)
            except FileNotFoundError as missing:
                click.echo(f"{name}: not tried, for want of {missing}", err=True)
                continue
        outcomes.append(outcome)
        for line in (" | ".join(_row(outcome)[2:]), *outcome.remarks):
            click.echo(f"{name}: {line}", err=True)
    whole = sum(outcome.is_whole for outcome in outcomes)
    verdicts = sum(outcome.agreements.total() for outcome in outcomes)
    caption = f"{whole} of {len(outcomes)} courses import whole. {verdicts:,} verdicts."
    print_table(caption, _HEADER, map(_row, outcomes))
    sys.exit(any(outcome.leaks or outcome.agreements[Agreement.WRONG] for outcome in outcomes))


if __name__ == "__main__":
    main()
