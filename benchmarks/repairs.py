"""How many of the wrong programs of githubhuyang/refactory get a located repair, and at what cost.

There is no catalogue. The alternatives are five right programs a question, drawn at random.
"""

import os
import random
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.engine import explained, prepared
from benchmarks.measure import print_table, scratch
from benchmarks.refactory import Question, questions
from grader.authoring.scaffold import start_course
from grader.files import write_files
from grader.model.result import Result
from grader.model.work import Work

ALTERNATIVES = 5


@dataclass(frozen=True)
class Graded:
    """One wrong program, with its explained result."""

    name: str
    source: str
    result: Result

    @property
    def kinds(self) -> list[set[str]]:
        """The kinds of finding in each exercise that fails a check."""
        return [
            {finding.kind for finding in exercise.findings}
            for exercise in self.result.exercises
            if any(check.passed < check.cases for check in exercise.checks)
        ]

    def listing(self) -> str:
        """Return the numbered program, followed by its findings."""
        numbered = enumerate(self.source.split("\n"), 1)
        lines = [f"# {self.name}", *(f"{n:3} {text}" for n, text in numbered if text.strip())]
        for exercise in self.result.exercises:
            for finding in exercise.findings:
                line = finding.place.line if finding.place else ""
                lines.append(f"  > {finding.kind} {line}: {finding.message}")
        return "\n".join(lines)


def cpu_seconds() -> float:
    """Return the CPU time of this process, and of those that it started that have ended."""
    return sum(os.times()[:4])


def grade(question: Question, sample: int | None, seed: int) -> tuple[list[Graded], float]:
    """Grade a question's wrong programs, and return them with the CPU seconds that this took."""
    wrong = list(question.programs("wrong").items())
    right = random.Random(0).sample(list(question.programs("correct").items()), ALTERNATIVES)
    chosen = random.Random(seed).sample(wrong, min(sample or len(wrong), len(wrong)))
    started = cpu_seconds()
    with scratch() as root:
        course = start_course(root / "course")
        question.write_assignment(course)
        folder = course.reference / "alternatives" / question.name
        write_files(folder, {f"{name}.py": text.encode() for name, text in right})
        assignment = course.assignment(question.name)
        with prepared(course, question.name) as (_, diagnostics):
            works = (
                (name, text, Work({assignment.filename: text.encode()})) for name, text in chosen
            )
            graded = [
                Graded(name, text, explained(diagnostics, work)) for name, text, work in works
            ]
    return graded, cpu_seconds() - started


@click.command(help=__doc__)
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--questions", "numbers", default="12345", help="Their numbers, such as 134.")
@click.option("--sample", type=int, help="Programs a question. By default, all of them.")
@click.option("--seed", default=0, help="Of the sample.")
@click.option("--list", "lists", is_flag=True, help="Show each program with its findings.")
def main(checkout: Path, numbers: str, sample: int | None, seed: int, lists: bool) -> None:
    """Print the share of each question's programs that get a located repair."""
    rows = []
    for question in (question for question in questions(checkout) if question.name[-1] in numbers):
        graded, seconds = grade(question, sample, seed)
        for program in graded if lists else ():
            click.echo(program.listing())
        failing = [program.kinds for program in graded if program.kinds]
        counts = [
            sum(all("located" in kinds for kinds in exercises) for exercises in failing),
            sum(any("located" in kinds for kinds in exercises) for exercises in failing),
            sum(all(exercises) for exercises in failing),
        ]
        shares = (f"{count} ({count / len(graded):.0%})" for count in counts)
        rows.append(
            [
                question.name,
                str(len(graded)),
                str(len(failing)),
                *shares,
                f"{seconds / len(graded):.2f}",
            ]
        )
    header = [
        "Question",
        "Programs",
        "Fail a check",
        "Located",
        "In some function",
        "Any finding",
        "CPU s each",
    ]
    print_table("Located means in every function that fails.", header, rows)


if __name__ == "__main__":
    main()
