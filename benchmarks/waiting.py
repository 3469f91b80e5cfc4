"""Time every command on a real project, at its size and at ten times it.

The larger assignment has ten copies of each file of tests. The larger class is graded with the
course's own tests. Canvas and GitHub are the tests' stand-ins, which answer without delay.
"""

import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import click
from msgspec.structs import replace

from benchmarks.measure import ENVIRONMENT, print_table, processor_seconds, run, scratch
from benchmarks.real_projects.courses import (
    Course,
    Sources,
    Work,
    lay_out_solved,
    read_courses,
    read_work,
    write_work,
)
from benchmarks.real_projects.wrong_versions import mutated_versions
from grader.classroom.store import Store
from tests.integrations.canvas import standin as canvas_site
from tests.integrations.github import standin as github_site

_STATGRADE = [sys.executable, "-m", "grader"]
_SCALES = (1, 10)
# Of every ten students, so many hand in a version with one change.
_CHANGED_IN_TEN = 3

# A step, with its processor seconds.
Timing = tuple[str, float]


def _seconds(folder: Path, *arguments: str | Path, **variables: str) -> float:
    """Run statgrade, and return its processor seconds."""
    before = processor_seconds()
    run([*_STATGRADE, *arguments], folder, exits=[0], no_proxy="127.0.0.1", **variables)
    return processor_seconds() - before


def _time_authoring(course: Course, sources: Sources, folder: Path, scale: int) -> Iterator[Timing]:
    """Import the project into the course `folder`, with so many copies of its tests."""
    solved, name = folder.with_name(f"{folder.name}-solved"), course.name
    lay_out_solved(course, sources, solved)
    for file in list(solved.rglob("test_*.py")):
        for number in range(1, scale):
            shutil.copy(file, file.with_stem(f"{file.stem}_copy_{number}"))
    folder.mkdir()
    students = [word for file in course.student for word in ("--student", file)]
    yield "`import`", _seconds(folder, "import", "project", name, solved, "--public", *students)
    yield "`verify`", _seconds(folder, "verify", name)
    yield "`release`", _seconds(folder, "release", name, "--out", "handout")
    solution = read_work(solved, course.student)
    for label, work in (("right", solution), ("wrong", next(mutated_versions(solution)))):
        write_work(work, course.student, folder / "handout")
        before = processor_seconds()
        run([sys.executable, "check.py"], folder / "handout", exits=[int(label == "wrong")])
        yield f"`check.py`, on {label} work", processor_seconds() - before


def _class_of(solution: Work, size: int) -> Iterator[dict[str, str]]:
    """Yield each student's files, by their bare names. No two students have the same."""
    changed = cycle(mutated_versions(solution))
    for number in range(size):
        work = next(changed) if number % 10 < _CHANGED_IN_TEN else solution
        yield {Path(name).name: f"{work[name].decode()}\nSTUDENT = {number}\n" for name in work}


def _time_class(name: str, solution: Work, folder: Path, size: int) -> Iterator[Timing]:
    """Take a class from Canvas to its published grades."""
    work, graded = folder / f"work-{size}", folder / f"graded-{size}"
    token = {"CANVAS_TOKEN": canvas_site.TOKEN}
    with closing(canvas_site.StandIn()) as canvas:
        canvas.most_per_page = 100
        for number, files in enumerate(_class_of(solution, size), start=1000):
            canvas.enrol(number)
            canvas.submit(number, files, -24)
        yield "`fetch`, from Canvas", _seconds(folder, "fetch", canvas.url, "--out", work, **token)
        for step in ("`grade`", "`grade` again"):
            yield step, _seconds(folder, "grade", name, work, "--out", graded, "--jobs", "1")
        yield "`review`, to its first page", _time_review(graded)
        for kind, file in (("canvas", "c.csv"), ("feedback", "f.zip"), ("gradebook", "g.xlsx")):
            yield f"`export {kind}`", _seconds(folder, "export", kind, graded, "--out", file)
        published = _seconds(folder, "publish", graded, canvas.url, "--yes", **token)
        yield "`publish`, to Canvas", published
    yield "`publish`, to GitHub", _time_github(Store(graded), folder / f"github-{size}")


def _time_review(graded: Path) -> float:
    before = processor_seconds()
    command = [*_STATGRADE, "review", str(graded), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as server:
        try:
            assert server.stdout
            build_opener(ProxyHandler({})).open(server.stdout.readline().strip()).close()
        finally:
            server.send_signal(signal.SIGTERM)
    return processor_seconds() - before


def _time_github(store: Store, root: Path) -> float:
    """Give each student of a graded class a repository, and publish there."""
    with github_site.StandIn(root) as hub:
        record = store.read_class()
        for student, member in record.members.items():
            hub.bare(f"org/{student}").mkdir(parents=True)
            platform = {"repository": f"org/{student}", "commit": ""}
            member.identity = replace(member.identity, platform=platform)
        store.save_class(replace(record, platform="GitHub", source={}))
        variables = hub.variables | {"GH_TOKEN": github_site.PUBLISH}
        try:
            return _seconds(store.root, "publish", store.root, **variables)
        finally:
            hub.shutdown()


@click.command()
@click.argument(
    "checkouts", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
)
@click.argument("name", default="viewing_party")
@click.option("--size", default=10, show_default=True, help="Students in the smaller class.")
def main(checkouts: Path, name: str, size: int) -> None:
    """NAME is a course of real_projects/courses.yaml whose tests are in `test_*.py`."""
    [course] = [each for each in read_courses() if each.name == name]
    rows: dict[str, list[str]] = {}

    def note(timings: Iterator[Timing]) -> None:
        for step, seconds in timings:
            click.echo(f"{step}: {seconds:.1f} s", err=True)
            rows.setdefault(step, [step]).append(f"{seconds:.1f}")

    with scratch() as root:
        for scale in _SCALES:
            note(_time_authoring(course, Sources(checkouts), root / f"x{scale}", scale))
            solution = read_work(root / "x1-solved", course.student)
            note(_time_class(name, solution, root / "x1", size * scale))
    caption = f"Processor seconds for `{name}`, with {size} students and with ten times as many."
    print_table(caption, ["Command", "At its size", "At ten times"], rows.values())


if __name__ == "__main__":
    main()
