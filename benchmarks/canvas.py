"""Time `fetch` and `publish` for a synthetic class, against the tests' stand-in for Canvas.

Run `python -m benchmarks.canvas`. Every request is delayed, as a real site's would be. Each step
is timed with one connection, and with as many as statgrade uses.
"""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import click

from benchmarks.measure import print_table, run, scratch
from grader.classroom.store import Store
from grader.integrations.canvas import connection
from grader.integrations.canvas.address import Address
from grader.integrations.canvas.api import connect
from grader.integrations.canvas.fetch import fetch_class
from grader.integrations.canvas.publish import prepare
from tests.integrations.canvas.standin import TOKEN, StandIn
from tests.integrations.github.course import RIGHT, small_course


def _time_steps(folder: Path, size: int, latency: float) -> dict[str, tuple[int, float]]:
    """Return the requests and seconds of each step. One student in three hands in twice."""
    costs = {}
    course = small_course(folder).root
    with closing(StandIn()) as canvas:
        canvas.most_per_page, canvas.latency = 100, latency
        address = Address.from_url(canvas.url)
        for number in range(size):
            canvas.enrol(1000 + number)
            for hours_late in (-24,) if number % 3 else (-48, -24):
                canvas.submit(1000 + number, {"totals.py": RIGHT}, hours_late)

        @contextmanager
        def timed(step: str) -> Iterator[None]:
            requests, start = len(canvas.requests), time.perf_counter()
            yield
            costs[step] = len(canvas.requests) - requests, time.perf_counter() - start

        for step in ("`fetch`", "`fetch` again"):
            with timed(step), connect(address) as api:
                fetch_class(api, course / "work")
        grade = ["grade", "totals", "work", "--out", "graded", "--jobs", "1"]
        run([sys.executable, "-m", "grader", *grade], course)
        for step in ("`publish`", "`publish` again"):
            with timed(step), prepare(Store(course / "graded"), address) as publication:
                publication.write()
        if any(canvas.score(id) != 100 or len(canvas.pages(id)) != 1 for id in canvas.students):
            raise click.ClickException("not every student has their score and one page")
    return costs


@click.command()
@click.option("--students", default=300, show_default=True)
@click.option("--latency", default=0.1, show_default=True, help="Seconds for each request.")
def main(students: int, latency: float) -> None:
    """Print the table."""
    os.environ.update(CANVAS_TOKEN=TOKEN, no_proxy="127.0.0.1")
    with scratch() as folder:
        several = _time_steps(folder / "several", students, latency)
        with patch.object(connection, "CONNECTIONS", 1):
            one = _time_steps(folder / "one", students, latency)
    print_table(
        f"{students} students, {latency * 1000:.0f} ms for each request.",
        ["Step", "Requests", "One connection", f"{connection.CONNECTIONS} connections"],
        [
            [step, str(requests), f"{one[step][1]:.1f} s", f"{seconds:.1f} s"]
            for step, (requests, seconds) in several.items()
        ],
    )


if __name__ == "__main__":
    main()
