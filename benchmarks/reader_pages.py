"""Measure whether a fresh reader can put wrong work right from its feedback page alone.

    python -m benchmarks.reader_pages write CHECKOUTS PAGES [--statgrade COMMAND] [--keep DIR]
    python -m benchmarks.reader_pages score CHECKOUTS PAGES [--keep DIR]

`write` makes a folder in PAGES for each of 60 pieces of work, with the wrong code as work.py and
its page as page.txt. The reader edits work.py, and `score` grades that. CHECKOUTS holds
githubhuyang/refactory, and the courses of benchmarks.notebook_mistakes.
"""

import ast
import json
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from textwrap import indent
from typing import Any

import click
import msgspec

from benchmarks.measure import print_table, run, scratch, stored_results
from benchmarks.notebook_courses import wrong_answers
from benchmarks.page_text import page_text
from benchmarks.refactory import questions
from grader.authoring.scaffold import start_course
from grader.files import write_files

_SEED = 0
_PROGRAMS, _ALTERNATIVES = 5, 5  # of each Refactory question
_NOTEBOOK_COURSES, _ANSWERS = ("arrays", "homework", "ndarrays", "frames", "elections"), 2
_FAULTS = Path(__file__).parent / "mistakes" / "reader" / "held-out.yaml"
_CELL_HEADING = re.compile(r"(?m)^# %% (?:In \[(\d+)\]|Text)\n")


@dataclass(frozen=True)
class Batch:
    """The wrong pieces of work for one assignment."""

    kind: str
    assignment: str
    course: Path
    # By the name of its folder: each piece as the reader gets it, and its notebook if it is one.
    texts: dict[str, str]
    notebooks: dict[str, dict[str, Any]]

    def grade(
        self, texts: dict[str, str], statgrade: Sequence[str]
    ) -> Iterator[tuple[str, str, bool]]:
        """Grade these versions. Yield each one's name, its page, and whether it is right."""
        files = {}
        for name, text in texts.items():
            if notebook := self.notebooks.get(name):
                files[f"{name}/{self.assignment}.ipynb"] = _with_code_of(text, notebook).encode()
            else:
                files[f"{name}/{self.assignment}.py"] = text.encode()
        with scratch() as folder:
            write_files(folder / "class", files)
            options = "--out", "out", "--jobs", "1", "--course", str(self.course)
            run([*statgrade, "grade", self.assignment, "class", *options], folder, exits=(0, 1))
            results = stored_results(folder / "out")
            for name in texts:
                page = (folder / "out" / "students" / name / "feedback.html").read_text("utf-8")
                checked = (part for part in results[name]["exercises"] if part["checks"])
                yield name, page, {exercise["status"] for exercise in checked} == {"passed"}


def draw(checkouts: Path, bundled: Path, keep: Path, statgrade: Sequence[str]) -> Iterator[Batch]:
    """Yield the same 60 pieces of work every time, and set up their courses in `keep`."""
    for question in questions(checkouts / "githubhuyang" / "refactory"):
        chance, root = Random(_SEED), keep / question.name
        wrong = chance.sample(list(question.programs("wrong").values()), _PROGRAMS)
        right = chance.sample(list(question.programs("correct").items()), _ALTERNATIVES)
        if not root.exists():
            question.write_assignment(start_course(root))
            alternatives = {f"{name}.py": text.encode() for name, text in right}
            write_files(root / "reference" / "alternatives" / question.name, alternatives)
        yield Batch("Refactory", question.name, root, _numbered(question.name, wrong), {})
    for name, bodies in msgspec.yaml.decode(_FAULTS.read_bytes()).items():
        solution = (bundled / "reference" / f"{name}.py").read_text("utf-8")
        wrong = [_with_body(solution, definition, body) for definition, body in bodies.items()]
        yield Batch("Bundled course", name, bundled, _numbered(name, wrong), {})
    held_out = wrong_answers.load_wrong_answers("held-out")
    for name in _NOTEBOOK_COURSES:
        wrong_answers.import_course(name, checkouts, keep / name, statgrade)
        answers = [answer for notebook in held_out[name] for answer in notebook]
        chosen = Random(_SEED).sample(answers, _ANSWERS)
        filled = [wrong_answers.filled_in(name, keep / name, [answer]) for answer in chosen]
        texts = _numbered(name, [_as_text(notebook) for notebook in filled])
        notebooks = dict(zip(texts, filled, strict=True))
        yield Batch("Notebooks", name, keep / name / "course", texts, notebooks)


def _numbered(assignment: str, texts: list[str]) -> dict[str, str]:
    return {f"{assignment}-{number}": text for number, text in enumerate(texts, 1)}


def _with_body(source: str, definition: str, body: str) -> str:
    """Replace all but the docstring of a function, or of a method named as `Class.method`."""
    node: Any = ast.parse(source)
    for name in definition.split("."):
        node = next(inner for inner in node.body if getattr(inner, "name", "") == name)
    docstring, lines = node.body[0], source.split("\n")
    lines[docstring.end_lineno : node.end_lineno] = [
        indent(body.rstrip(), " " * docstring.col_offset)
    ]
    return "\n".join(lines)


def _as_text(notebook: dict[str, Any]) -> str:
    """Return a notebook as a file that is easy to edit, with a heading over each cell."""
    return "".join(
        f"# %% In [{cell['execution_count']}]\n{cell['source']}\n\n"
        if cell["cell_type"] == "code"
        else f"# %% Text\n{indent(wrong_answers.cell_text(cell), '# ')}\n\n"
        for cell in notebook["cells"]
    )


def _with_code_of(text: str, notebook: dict[str, Any]) -> str:
    """Return a notebook's JSON, with the code that an edited `_as_text` has for each cell."""
    _, *parts = _CELL_HEADING.split(text)
    code = {int(count): part for count, part in zip(parts[::2], parts[1::2], strict=True) if count}
    cells = [
        cell | {"source": code.get(cell["execution_count"], "").removesuffix("\n\n")}
        if cell["cell_type"] == "code"
        else cell
        for cell in notebook["cells"]
    ]
    return json.dumps(notebook | {"cells": cells})


def _write(batches: Iterator[Batch], pages: Path, statgrade: Sequence[str]) -> None:
    not_wrong = []
    for batch in batches:
        for name, page, is_right in batch.grade(batch.texts, statgrade):
            files = {"work.py": batch.texts[name], "page.txt": page_text(page) + "\n"}
            write_files(pages / name, {file: text.encode() for file, text in files.items()})
            not_wrong += [name] if is_right else []
    if not_wrong:
        raise click.ClickException(f"these are right as they stand: {', '.join(not_wrong)}")


def _score(batches: Iterator[Batch], pages: Path, statgrade: Sequence[str]) -> None:
    drawn, mended = Counter[str](), Counter[str]()
    for batch in batches:
        edited = {name: (pages / name / "work.py").read_text("utf-8") for name in batch.texts}
        for name, _, is_right in batch.grade(edited, statgrade):
            click.echo(f"{name}: {'right' if is_right else 'still wrong'}", err=True)
            drawn.update([batch.kind, "All"])
            mended.update([batch.kind, "All"] if is_right else [])
    rows = [
        [kind, str(drawn[kind]), f"{mended[kind]} ({mended[kind] / drawn[kind]:.0%})"]
        for kind in sorted(drawn, reverse=True)
    ]
    print_table("The reader's edits, graded.", ["Work", "Pages", "Now right"], rows)


_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("action", type=click.Choice(["write", "score"]))
@click.argument("checkouts", type=_FOLDER)
@click.argument("pages", type=_FOLDER)
@click.option("--statgrade", help="The command to grade with. By default, this version's.")
@click.option(
    "--course", type=_FOLDER, default=Path(__file__).parents[1], help="Its bundled course."
)
@click.option("--keep", type=_FOLDER, help="Set the other courses up here, or reuse those here.")
def main(
    action: str, checkouts: Path, pages: Path, statgrade: str, course: Path, keep: Path | None
) -> None:
    """Write the folders, or score them."""
    command = shlex.split(statgrade) if statgrade else [sys.executable, "-m", "grader"]
    with scratch() as temporary:
        batches = draw(checkouts, course, keep or temporary, command)
        (_write if action == "write" else _score)(batches, pages, command)


if __name__ == "__main__":
    main()
