"""Grade with both launchers, and compare: `python -m benchmarks.launchers COURSE [NAME]...`.

Each class is synthetic: the solution, a version with one operator changed, and versions with an
endless loop, a crash and a memory hog. Linux only.
"""

import ast
import io
import resource
import sys
import tokenize
from pathlib import Path
from typing import Any

import click

from benchmarks.measure import print_table, run, scratch, stored_results
from grader.files import write_files
from grader.model.course import Assignment, Course

# Each ends by itself if its guard fails.
_ACCIDENTS = {
    "loop": "while __import__('time').process_time() < 60: pass",
    "crash": "__import__('ctypes').string_at(0)",
    "hog": "hoard = [bytes(10**7) for _ in range(400)]",
}
_OTHER_OPERATOR = {"+": "-", "-": "+", "/": "*", "==": "!=", "<": ">", ">": "<", "+=": "-="}


def _with_line(source: str, line: str) -> str:
    """Put a line before the last statement of the last function, or else in the middle."""
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    after = functions[-1].body[-1] if functions else tree.body[len(tree.body) // 2]
    lines = source.split("\n")
    lines.insert(after.lineno - 1, " " * after.col_offset + line)
    return "\n".join(lines)


def _with_other_operator(source: str) -> str:
    """Change the middle operator. It works on the text, which keeps a notebook's cells."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    operators = [token for token in tokens if token.string in _OTHER_OPERATOR]
    if not operators:
        return _with_line(source, "raise ValueError")
    token, lines = operators[len(operators) // 2], source.split("\n")
    (row, start), (_, end) = token.start, token.end
    lines[row - 1] = lines[row - 1][:start] + _OTHER_OPERATOR[token.string] + lines[row - 1][end:]
    return "\n".join(lines)


def _write_class(course: Course, assignment: Assignment, folder: Path) -> None:
    files = {name: file.read_bytes() for name, file in course.solution_files(assignment).items()}
    files |= {f"{name}.py": course.solution(name).read_bytes() for name in assignment.config.uses}
    right = course.main_solution(assignment).read_text(encoding="utf-8")
    versions = {"right": right, "wrong": _with_other_operator(right)}
    versions |= {name: _with_line(right, line) for name, line in _ACCIDENTS.items()}
    for student, source in versions.items():
        write_files(folder / student, files | {assignment.filename: source.encode()})


def _processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _grade(course: Course, name: str, folder: Path, launcher: str) -> tuple[float, dict[str, Any]]:
    """Return the processor time of `grade`, and each student's result.json."""
    command: list[str | Path] = [sys.executable, "-m", "grader", "grade", name, "class"]
    command += ["--out", launcher, "--course", course.root, "--jobs", "1"]
    start = _processor_seconds()
    run(command, folder, exits=(0, 1), STATGRADE_LAUNCHER=launcher)
    return _processor_seconds() - start, stored_results(folder / launcher)


@click.command()
@click.argument("root", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the results in this folder.")
def main(root: Path, names: tuple[str, ...], keep: Path | None) -> None:
    """Try the named assignments of the course at ROOT, or all. Exits with 1 on a difference."""
    course, rows, differences = Course(root), [], 0
    for name in names or course.names:
        with scratch() as temporary:
            folder = (keep or temporary) / name
            _write_class(course, course.assignment(name), folder / "class")
            forking, forked = _grade(course, name, folder, "fork")
            spawning, spawned = _grade(course, name, folder, "spawn")
        same = sum(result == spawned.get(student) for student, result in forked.items())
        lost = sum(result["score"] != result["max_score"] for result in forked.values())
        differences += len(forked) - same
        times = (f"{forking:.1f}", f"{spawning:.1f}", f"{spawning / forking:.1f}")
        rows.append([f"`{name}`", f"{same}/{len(forked)}", str(lost), *times])
        click.echo(" ".join(rows[-1]), err=True)
    header = ["Assignment", "Same `result.json`", "Lost marks", "Fork, s", "Spawn, s", "Ratio"]
    print_table("Processor time of `grade`, with diagnosis and pages", header, rows)
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
