"""An imported suite on one core: `statgrade grade` against a fresh pytest process per submission.

The suites are Exercism's. Each submission is the example solution with its author's id added, so
that no two have the same code. Three in ten also have one small edit that fails some tests.
"""

import ast
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from benchmarks import graders, imported, oracle
from benchmarks.classroom import is_right
from benchmarks.exercism import Exercise
from benchmarks.measure import pin, scratch

_DEFAULT_EXERCISES = ("bob", "clock", "book-store")
# An edit that makes a test take longer is not used, so that no time limit is waited out.
_CPU_SECONDS = 1
_WRONG_OPERATORS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}


@dataclass(frozen=True)
class Submission:
    """One synthetic student's file."""

    name: str
    source: str
    right: bool


def small_edits(source: str) -> Iterator[str]:
    """Yield the source with one operator, constant or condition changed, in each way in turn."""
    for position, _ in enumerate(ast.walk(ast.parse(source))):
        tree = ast.parse(source)
        if _spoil(list(ast.walk(tree))[position]):
            yield ast.unparse(tree)


def _spoil(node: ast.AST) -> bool:
    """Change a node in place, and return whether there was a way to."""
    match node:
        case ast.Constant(value=bool(value)):
            node.value = not value
        case ast.Constant(value=int(number) | float(number)):
            node.value = number + 1
        case ast.Constant(value=str(text)):
            node.value = text[:-1] or " "
        case ast.If(test=test) | ast.IfExp(test=test):
            node.test = ast.UnaryOp(ast.Not(), test)
        case ast.Compare(ops=[operator]) if type(operator) in _WRONG_OPERATORS:
            vars(node)["ops"] = [_WRONG_OPERATORS[type(operator)]()]
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in _WRONG_OPERATORS:
            vars(node)["op"] = _WRONG_OPERATORS[type(node.op)]()
        case _:
            return False
    return True


def _is_partly_right(exercise: Exercise, source: str) -> bool:
    with scratch() as folder:
        (folder / exercise.starter.name).write_text(source, encoding="utf-8")
        verdicts = oracle.verdicts_of(exercise.copy_tests(folder), _CPU_SECONDS)
    return not verdicts.was_stopped and set(verdicts.passes.values()) == {True, False}


def make_class(exercise: Exercise, size: int) -> list[Submission]:
    """Make the same class in every run. Wrong edits recur if the example allows too few."""
    example = exercise.example.read_text(encoding="utf-8")
    edits = list(small_edits(example))
    random.Random(0).shuffle(edits)
    wrong = itertools.cycle(filter(partial(_is_partly_right, exercise), edits))
    students = []
    for number in range(size):
        name, right = f"s{number + 1:04}", is_right(number)
        if (source := example if right else next(wrong, None)) is None:
            raise click.ClickException(f"no small edit of {exercise.module} fails only some tests")
        students.append(Submission(name, f"{source}\n\n__author__ = {name!r}\n", right))
    return students


def time_exercise(folder: Path, size: int, sample: int | None) -> None:
    """Time both graders on one exercise, and print their table."""
    exercise = Exercise.read(folder)
    students = make_class(exercise, size)
    with scratch() as course, scratch() as checks:
        imported.require_success(exercise.import_into(course))
        count = len(imported.exercises_of(course, exercise.module))
        ours = partial(graders.statgrade, assignment=exercise.module, course=course)
        theirs = partial(
            graders.pytest_on, tests=exercise.copy_tests(checks), file=exercise.starter.name
        )
        ours(students[:2])  # off the clock, Python caches its bytecode
        costs, spread = graders.take_turns(students, sample, ours, theirs)
    wrong = sum(not student.right for student in students)
    caption = f"{folder.name}, {count} tests: {size} distinct synthetic submissions ({wrong} wrong)"
    graders.print_comparison(f"{caption}, on one core. {spread}", costs)


@click.command(context_settings={"show_default": True})
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--size", type=click.IntRange(min=2), default=100, help="Submissions in the class.")
@click.option(
    "--sample",
    type=click.IntRange(min=2),
    help="For a quick look, give pytest only so many. Tens keep the share wrong.",
)
def main(checkout: Path, names: tuple[str, ...], size: int, sample: int | None) -> None:
    """Time the named practice exercises of exercism/python, or bob, clock and book-store."""
    practice = checkout.resolve() / "exercises" / "practice"
    folders = [practice / name for name in names or _DEFAULT_EXERCISES]
    if unknown := [folder.name for folder in folders if not folder.is_dir()]:
        raise click.UsageError(f"there is no practice exercise `{unknown[0]}`")
    pin(1)
    oracle.warm_up()
    for folder in folders:
        time_exercise(folder, size, sample)
        click.echo()


if __name__ == "__main__":
    main()
