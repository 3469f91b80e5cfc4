"""Grade the real students' programs of githubhuyang/refactory (Hu et al., ASE 2019).

Each question becomes an assignment whose checks make its course's own calls through `agrees`.
"""

import ast
import sys
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import yaml

from benchmarks.measure import print_table, run, scratch, stored_results
from grader.authoring.scaffold import start_course
from grader.files import write_files
from grader.model.course import Course

LABELS = ("correct", "wrong")


@dataclass(frozen=True)
class Question:
    folder: zipfile.Path

    @property
    def name(self) -> str:
        return self.folder.name

    def text(self, path: str) -> str:
        file = self.folder / path
        return file.read_text(encoding="utf-8") + "\n" if file.exists() else ""

    def programs(self, label: str) -> dict[str, str]:
        """Each with the code that the course ran before it."""
        files = sorted((self.folder / "code" / label).iterdir(), key=lambda file: file.name)
        prelude = self.text("code/global.py")
        return {file.name[:-3]: prelude + file.read_text(encoding="utf-8") for file in files}

    def examples(self) -> list[tuple[str, str]]:
        """Return each of the course's calls, with the output that it expects."""
        names = sorted(file.name for file in (self.folder / "ans").iterdir())
        inputs = [f"ans/{name}" for name in names if "input" in name]
        return [
            (self.text(file).strip(), self.text(file.replace("input", "output")).strip())
            for file in inputs
        ]

    def write_assignment(self, course: Course) -> None:
        calls: dict[str, list[str]] = {}
        for call, _ in self.examples():
            calls.setdefault(call.partition("(")[0], []).append(call)
        prelude = self.text("code/global.py")
        checks = prelude + "".join(
            f"def test_{function}_{number}(agrees):\n    agrees.{call}\n"
            for function, each in calls.items()
            for number, call in enumerate(each)
        )
        solution = self.text("code/reference/reference.py")
        exercises = [{"name": name, "points": len(each)} for name, each in calls.items()]
        signatures = (
            node for node in ast.parse(solution).body if isinstance(node, ast.FunctionDef)
        )
        files = {
            f"exercises/{self.name}/assignment.yaml": yaml.safe_dump(
                {"format": 2, "title": self.name, "exercises": exercises}
            ),
            f"exercises/{self.name}/{self.name}.py": "".join(
                f"def {node.name}({ast.unparse(node.args)}):\n    pass\n" for node in signatures
            ),
            f"exercises/{self.name}/statement.md": self.text("description.txt"),
            f"exercises/{self.name}/test_{self.name}.py": checks,
            f"reference/checks/test_{self.name}.py": checks,
            f"reference/{self.name}.py": prelude + solution,
        }
        write_files(course.root, {name: text.encode() for name, text in files.items()})


def questions(checkout: Path) -> list[Question]:
    folders = (zipfile.Path(checkout / "data.zip") / "data").iterdir()
    return [Question(each) for each in sorted(folders, key=lambda it: it.name) if each.is_dir()]


def grade(
    question: Question, programs: dict[str, str], root: Path
) -> tuple[dict[str, Any], float, float]:
    """Each program's result, and the seconds until the grades were there, and until the end."""
    question.write_assignment(start_course(root / "course"))
    files = {f"{student}/{question.name}.py": text.encode() for student, text in programs.items()}
    write_files(root / "class", files)
    command = [
        sys.executable,
        "-m",
        "grader",
        "grade",
        question.name,
        "../class",
        "--out",
        "../out",
    ]
    started = time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(run, command, root / "course")
        while not (grading.done() or (root / "out/grades.csv").exists()):
            time.sleep(0.1)
        until_grades = time.monotonic() - started
        cost, _ = grading.result()
    return stored_results(root / "out"), until_grades, cost.seconds


def fate(result: dict[str, Any]) -> str:
    if result["score"] == result["max_score"]:
        return "full marks"
    checks = [check for each in result["exercises"] for check in each["checks"]]
    is_right = checks and all(check["passed"] == check["cases"] for check in checks)
    return "changes an argument" if is_right else "loses marks"


@click.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--list", "lists", is_flag=True, help="Name each program that its label does not fit."
)
@click.option("--label", "labels", type=click.Choice(LABELS), multiple=True, default=LABELS)
def main(checkout: Path, lists: bool, labels: tuple[str, ...]) -> None:
    rows, until_grades, seconds = [], 0.0, 0.0
    columns = ("full marks", "changes an argument", "loses marks")
    for question in questions(checkout):
        labelled = {label: question.programs(label) for label in labels}
        every = {name: code for each in labelled.values() for name, code in each.items()}
        with scratch() as root:
            results, early, taken = grade(question, every, root)
        until_grades += early
        seconds += taken
        for label, programs in labelled.items():
            fates = {student: fate(results[student]) for student in programs}
            counts = Counter(fates.values())
            rows.append([question.name, label, *(str(counts[column]) for column in columns)])
            odd = (
                name for name, it in fates.items() if (it == "loses marks") == (label == "correct")
            )
            for student in odd if lists else ():
                click.echo(f"{student}: {fates[student]}")
    header = ["Question", "Label", *(column.capitalize() for column in columns)]
    print_table(
        f"The grades took {until_grades:.0f} s; with all feedback, {seconds:.0f} s.", header, rows
    )


if __name__ == "__main__":
    main()
