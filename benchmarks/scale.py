"""Larger classes and more jobs: time per submission, and the largest process."""

import click

from benchmarks import graders
from benchmarks.classroom import make_class
from benchmarks.measure import Cost, pin, print_table


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--small", type=click.IntRange(min=2), default=500, help="The smaller class.")
@click.option("--large", type=click.IntRange(min=2), default=5000, help="The larger class.")
@click.option("--jobs", type=click.IntRange(min=2), default=2, help="Jobs to set against one.")
@click.option("--rounds", type=click.IntRange(min=1), default=1, help="Turns to take the mean of.")
def main(small: int, large: int, jobs: int, rounds: int) -> None:
    # One job gets as many cores as several do, as it would on a teacher's machine.
    pin(jobs)
    graders.warm_up(jobs)
    costs = {(size, count): Cost() for size in (small, large) for count in (1, jobs)}
    for size, count in [*costs] * rounds:
        cost = graders.statgrade(make_class(size), count)
        costs[size, count] += Cost(cost.seconds / rounds, cost.peak_mb)
    print_table(
        "Distinct synthetic submissions, three in ten wrong.",
        [
            "Submissions",
            "Jobs",
            "Total (s)",
            "Each (ms)",
            f"Each, against {small}",
            "Speed against one job",
            "Largest process (MB)",
        ],
        (
            [
                str(size),
                str(count),
                f"{cost.seconds:.1f}",
                f"{1000 * cost.seconds / size:.1f}",
                f"{cost.seconds / size / (costs[small, count].seconds / small):.2f}",
                f"{costs[size, 1].seconds / cost.seconds:.2f}",
                f"{cost.peak_mb:.0f}",
            ]
            for (size, count), cost in costs.items()
        ),
    )


if __name__ == "__main__":
    main()
