"""Time a decision and the next answer on the marking page, in a large synthetic class.

Run `python -m benchmarks.review`. One `credit` submission is graded, and its result is copied with
a different written answer for each student.
"""

import html
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, Request, build_opener

import click
from msgspec.structs import replace

from grader.classroom.journal import Journal
from grader.classroom.store import Store
from grader.files import write_files
from grader.model.class_record import Identity, answer_digests, digest
from grader.model.course import Course
from grader.model.journal import Mark, RubricItem
from grader.paths import BUNDLED

_STATGRADE = [sys.executable, "-m", "grader"]
_ITEM = "item"
_OPEN = build_opener(ProxyHandler({})).open


def _make_class(folder: Path, size: int) -> tuple[Store, str]:
    """The class, with every other answer of one exercise marked; and that exercise."""
    course, store = Course(BUNDLED), Store(folder / "graded")
    assignment = course.assignment("credit")
    names = [assignment.name, *assignment.config.uses]
    write_files(
        folder / "in/s0", {f"{name}.py": course.solution(name).read_bytes() for name in names}
    )
    options = [f"--out={store.root}", f"--course={course.root}"]
    subprocess.run(
        [*_STATGRADE, "grade", "credit", folder / "in", *options], check=True, capture_output=True
    )
    record, first = store.read_class(), store.read_result("s0")
    member, page = record.members["s0"], store.page("s0").read_text(encoding="utf-8")
    written = next(name for name, each in assignment.exercises.items() if each.written)
    marks = []
    for student in (f"s{number}" for number in range(size)):
        exercises = [
            replace(each, answer=each.answer and f"{each.answer} {student}")
            for each in first.exercises
        ]
        result = replace(first, student=student, exercises=exercises)
        store.save(result, page)
        record.members[student] = replace(member, identity=Identity(student))
        basis = answer_digests(result)[written]
        marks.append(Mark(student=student, exercise=written, score=3, basis=basis))
    store.save_class(record)
    journal = Journal(store.journal)
    journal.add("benchmark", [RubricItem(_ITEM, written, 4, "Says why")], seen=0)
    for mark in marks[::2]:
        journal.add("benchmark", [mark], seen=0)
    return store, written


def _fetch(url: str, form: dict[str, str] | None = None) -> tuple[str, float]:
    """The page, after any redirect, and the milliseconds that it took."""
    origin = urljoin(url, "/").rstrip("/")
    headers = {"Origin": origin, "Statgrade-Tab": digest(origin, 16)}
    start = time.perf_counter()
    with _OPEN(Request(url, urlencode(form).encode() if form else None, headers)) as response:
        return response.read().decode(), 1000 * (time.perf_counter() - start)


def _mark(link: str, exercise: str, count: int, pause: float) -> list[float]:
    page, times = _fetch(f"{link}mark?exercise={exercise}")[0], []
    for _ in range(count):
        fields = re.findall(r'name="(at|likeness|entry)" value="([^"]*)"', page)
        form = {name: html.unescape(value) for name, value in fields}
        form |= {"exercise": exercise, "item": _ITEM, "score": "", "comment": ""}
        form["next"] = f"mark?exercise={exercise}&at={form['at']}&go=unmarked"
        page, milliseconds = _fetch(f"{link}mark-answer", form)
        times.append(milliseconds)
        time.sleep(pause)
    return times


@contextmanager
def _serving(store: Store) -> Iterator[str]:
    """Run `statgrade review`, and yield its link."""
    command = [*_STATGRADE, "review", str(store.root), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            link = server.stdout.readline().strip()
            _fetch(f"{link}grades.csv")  # it waits until the earlier marks are written
            yield link
        finally:
            server.terminate()


def _report(case: str, times: list[float]) -> None:
    click.echo(f"{case}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


@click.command()
@click.option("--students", default=2000, show_default=True)
@click.option("--decisions", default=40, show_default=True)
def main(students: int, decisions: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store, exercise = _make_class(Path(folder), students)
        with _serving(store) as link:
            for pause in (0, 0.5):
                _report(f"{pause} s between decisions", _mark(link, exercise, decisions, pause))
            with _serving(store) as second, ThreadPoolExecutor() as markers:
                both = markers.map(lambda one: _mark(one, exercise, decisions, 1), (link, second))
                _report("Two markers, 1 s between decisions", [*chain(*both)])
            click.echo(f"The whole dashboard, to compare: {_fetch(link)[1]:.0f} ms")
        scores = [each.scores[exercise] for each in store.read_class().members.values()]
        if scores.count(4) != 4 * decisions:
            raise click.ClickException(f"only {scores.count(4)} decisions reached the grades")


if __name__ == "__main__":
    main()
