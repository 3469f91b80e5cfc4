"""A class on one core: `statgrade grade` against a fresh pytest process per submission."""

from pathlib import Path

import click

from benchmarks import graders
from benchmarks.classroom import describe, make_class, write_class
from benchmarks.measure import pin


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--size", type=click.IntRange(min=2), default=100, help="Submissions in the class.")
@click.option(
    "--sample",
    type=click.IntRange(min=2),
    help="For a quick look, give pytest only so many. Tens keep the share wrong.",
)
@click.option(
    "--write",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only write the class to this folder.",
)
def main(size: int, sample: int | None, write: Path | None) -> None:
    students = make_class(size)
    if write:
        click.echo(f"Wrote {describe(students)} to {write_class(students, write)}")
        return
    pin(1)
    graders.warm_up()
    costs, spread = graders.take_turns(students, sample, graders.statgrade, graders.plain_pytest)
    costs["The 40 check bodies alone"] = size, graders.floor(students)
    graders.print_comparison(f"{describe(students)}, on one core. {spread}", costs)


if __name__ == "__main__":
    main()
