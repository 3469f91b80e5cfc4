"""Import each practice exercise of exercism/python, and compare its verdicts with pytest's."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import click

from benchmarks import imported, oracle
from benchmarks.measure import print_table, scratch

# The oracle's limits, which are no lower than those that an import may grant.
_CPU_SECONDS = 120
_MEMORY_MB = 2048


@dataclass(frozen=True)
class Exercise:
    """The files of one of Exercism's exercises."""

    starter: Path
    example: Path
    tests: Path
    support: list[Path]

    @classmethod
    def read(cls, folder: Path) -> "Exercise":
        """Find the files that the exercise's settings name."""
        files = json.loads((folder / ".meta/config.json").read_text(encoding="utf-8"))["files"]
        files.setdefault("example", files.get("exemplar"))
        keys = ("solution", "example", "test")
        starter, example, tests = (folder / files[key][0] for key in keys)
        support = [file for file in folder.glob("*.py") if file not in (starter, tests)]
        return cls(starter, example, tests, support)

    @property
    def module(self) -> str:
        """The module that the tests import, which is also the assignment's name."""
        return self.starter.stem

    def import_into(self, course: Path) -> subprocess.CompletedProcess[str]:
        """Run `statgrade import pytest` in a folder, which becomes a course."""
        options = ["--solution", self.example, "--tests", self.tests, "--starter", self.starter]
        options += [word for file in self.support for word in ("--support", file)]
        # In two exercises the starter already works, and the task is to tidy it.
        return imported.statgrade(
            course, "import", "pytest", self.module, "--refactoring", *options
        )

    def copy_tests(self, folder: Path) -> Path:
        """Copy the tests and their support into a folder, and return the tests' new path."""
        for file in self.support:
            shutil.copy(file, folder)
        return Path(shutil.copy(self.tests, folder))


@dataclass
class Outcome:
    """What came of importing one exercise, and of grading its example and its starter."""

    exercise: str
    refusal: str = ""
    tests: int = 0
    unproved: int = 0
    verdicts: int = 0
    differences: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)

    @property
    def remarks(self) -> list[str]:
        """A line for each thing that fell short."""
        unproved = f"{self.unproved} of {self.tests} tests are not proved" * bool(self.unproved)
        return list(filter(None, [self.refusal, *self.differences, *self.waiting, unproved]))


def compare(folder: Path) -> Outcome:
    """Grade an exercise's example and its starter, with statgrade and with pytest."""
    exercise, outcome = Exercise.read(folder), Outcome(folder.name)
    works = {"example": exercise.example, "starter": exercise.starter}
    with scratch() as root:
        done = exercise.import_into(root)
        if done.returncode:
            outcome.refusal = " ".join(done.stderr.split("\n")[1:2]).strip() or done.stderr.strip()
            return outcome
        tests = imported.exercises_of(root, exercise.module)
        outcome.tests, outcome.unproved = len(tests), sum(not each.get("proved") for each in tests)
        for student, file in works.items():
            (root / "class" / student).mkdir(parents=True)
            shutil.copy(file, root / "class" / student / exercise.starter.name)
        results = imported.grade(root, exercise.module, jobs=1)
        for student in works:
            ours = imported.passes(results[student], tests)
            copy = exercise.copy_tests(root / "class" / student)
            theirs = oracle.verdicts_of(copy, _CPU_SECONDS, _MEMORY_MB)
            outcome.verdicts += len(ours)
            outcome.differences += [
                f"{student}, {line}" for line in imported.differences(ours, theirs.passes)
            ]
            outcome.waiting += [
                f"{student}, {name} waits for a person: {doubt}"
                for name, doubt in imported.doubts(results[student]).items()
            ]
    return outcome


@click.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--track", type=click.Choice(["practice", "concept"]), default="practice")
@click.option("--jobs", default=2, show_default=True)
def main(checkout: Path, names: tuple[str, ...], jobs: int, track: str) -> None:
    """Compare verdicts on the named exercises, or on all. Exit with 1 if any differs."""
    folders = sorted(
        file.parents[1]
        for file in (checkout.resolve() / "exercises" / track).glob("*/.meta/config.json")
    )
    if unknown := set(names) - {each.name for each in folders}:
        raise click.UsageError(f"there is no {track} exercise `{min(unknown)}`")
    with ProcessPoolExecutor(jobs, initializer=oracle.warm_up) as pool:
        outcomes = list(
            pool.map(compare, [each for each in folders if each.name in names or not names])
        )
    for each in outcomes:
        for line in each.remarks:
            click.echo(f"{each.exercise}: {line}")
    fates = Counter(
        "Refused at import" if each.refusal else "Differ" if each.differences else "Same as pytest"
        for each in outcomes
    )
    tests = sum(each.tests for each in outcomes)
    proved = tests - sum(each.unproved for each in outcomes)
    caption = (
        f"{sum(each.verdicts for each in outcomes):,} verdicts, on examples and starters, of which "
        f"{sum(len(each.waiting) for each in outcomes):,} wait for a person. "
        f"{proved:,} of {tests:,} tests are proved ({proved / max(tests, 1):.1%})."
    )
    print_table(
        caption, ["Exercises", "Count"], [[fate, str(count)] for fate, count in fates.items()]
    )
    sys.exit(1 if fates["Differ"] else 0)


if __name__ == "__main__":
    main()
