"""Make an assignment from an existing pytest or unittest file, which is kept as it is."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from grader.authoring.drafting import drafting
from grader.authoring.stubs import StubWriter
from grader.authoring.suite_trial import try_suite
from grader.errors import UserError
from grader.files import read_files, write_files
from grader.grading.check_file import CONFTEST
from grader.grading.course_code import read_source
from grader.model.config import AssignmentConfig, Exercise
from grader.model.course import Assignment, Course


@dataclass(frozen=True)
class Sources:
    """The instructor's files."""

    solution: Path
    tests: Path
    starter: Path | None = None
    support: tuple[Path, ...] = ()


class Refused(UserError):
    """Some tests fail on the solution."""

    def __init__(self, reasons: dict[str, str], tests: Path) -> None:
        self.reasons = reasons
        super().__init__(
            "nothing was imported, since these tests cannot be graded:" + _listed(reasons),
            "Change them, or pass --leave-out-refused to import the others.",
            tests,
        )


def import_pytest(
    course_folder: Path | None, name: str, sources: Sources, *, public: bool, leave_out: bool
) -> list[str]:
    """Add the assignment to a course, and return what to tell the instructor."""
    with drafting(course_folder, name) as (draft, root):
        given, private = _write_files(draft, name, sources)
        try:
            trial = try_suite(draft, name, public=public)
        except UserError as error:
            text = str(error).replace(str(draft.hidden_checks(name)), str(sources.tests))
            raise UserError(text.replace(str(draft.solution(name)), "the solution")) from None
        if (trial.refused and not leave_out) or not trial.exercises:
            reasons = trial.refused or {"(none)": "the file has no test that runs"}
            raise Refused(reasons, sources.tests)
    count, total = len(trial.exercises), sum(exercise.points for exercise in trial.exercises)
    settings = root / "exercises" / name / "assignment.yaml"
    raised = (f"{limit} {value:g}" for limit, value in trial.raised_limits.items())
    practice = (exercise.test for exercise in trial.exercises if not exercise.points)
    secret = [test for test, said in trial.decorators.items() if public and said.is_secret]
    columns = (test for test, said in trial.decorators.items() if said.leaderboard)
    kind = "public test" if public else "hidden test"
    facts = {
        "Worth 0 as on Gradescope, so only for practice": ", ".join(practice),
        "Not public, because of @visibility or @hide_errors": ", ".join(secret),
        "Run, but their values go to no leaderboard": ", ".join(columns),
        "Not proved, so only watched for tampering": _listed(trial.unprovable),
        "Handed out to students": ", ".join(given),
        "Kept with the hidden tests": ", ".join(private),
        "Raised, as the solution needs": ", ".join(raised),
        "pytest plugins that the tests need": ", ".join(trial.plugins),
        "Left out, as pytest skips them or expects them to fail": ", ".join(trial.switched_off),
        "Left out, as they cannot be graded": _listed(trial.refused),
    }
    return [
        f"Imported {count} {'test' if secret else kind}{'' if count == 1 else 's'},"
        f" worth {total:g} point{'' if total == 1 else 's'}.",
        f"Proved: {count - len(trial.unprovable)} of {count}. A pass of a proved test is confirmed"
        " in a run that the student's code cannot tamper with.",
        *(f"{heading}: {text}" for heading, text in facts.items() if text),
        "Verdicts are pytest's, but for salvage: if a student's file does not import, its other"
        " statements still earn marks.",
        f"Points, and which tests are public, are in {settings}",
        "Only a public test can give a student an example, or the line of a repair.",
        f"Next: statgrade grade {name} SUBMISSIONS --out results",
    ]


def _write_files(draft: Course, name: str, sources: Sources) -> tuple[list[str], list[str]]:
    """Returns the supporting files that students get, and those that they do not."""
    assignment = Assignment(name, draft.exercises / name)
    solution, _ = read_source(sources.solution)
    read_source(sources.tests)
    stub = (
        read_source(sources.starter)[0] if sources.starter else _bare_stub(sources.solution, name)
    )
    support = _support(sources)
    given, texts = {}, [solution, stub]
    for text in texts:  # what the solution needs, so will a student's
        for file in [file for file in support if _is_used(file, text)]:
            given[file] = support.pop(file)
            if file.endswith(".py"):
                texts.append(given[file].decode(errors="replace"))
    statement = f"Fill in `{assignment.filename}`.\n"
    write_files(
        assignment.folder, {assignment.filename: stub.encode(), "statement.md": statement.encode()}
    )
    write_files(assignment.folder / "given", given)
    write_files(draft.support(name), support)
    write_files(draft.reference, {assignment.filename: sources.solution.read_bytes()})
    write_files(draft.reference, {f"checks/test_{assignment.filename}": sources.tests.read_bytes()})
    return sorted(given), sorted(support)


def _support(sources: Sources) -> dict[str, bytes]:
    """By their paths from the tests, or else from the solution. A conftest.py comes unasked."""
    homes = [file.resolve().parent for file in (sources.tests, sources.solution)]
    # A folder of helpers may hold these too, and may be handed out whole.
    not_support = {sources.tests.resolve(), sources.solution.resolve()}
    files: dict[str, bytes] = {}
    for path in (*filter(Path.is_file, [homes[0] / CONFTEST]), *map(Path.resolve, sources.support)):
        home = next((home for home in homes if home in path.parents), path.parent)
        own = {path.relative_to(home).as_posix(): path.read_bytes()} if path.is_file() else {}
        files |= own or {
            name: content
            for name, content in read_files(path, home).items()
            if (home / name).resolve() not in not_support
        }
    return files


def _is_used(file: str, source: str) -> bool:
    path = Path(file)
    if path.suffix != ".py":
        # Naming one file of a folder does not name the others, which may be expected answers.
        others = r"(?!/[\w./-]+\.\w+[\"'])"
        named = (rf"[\"'/]{re.escape(part)}{others}[\"'/]" for part in path.parts)
        return any(re.search(pattern, source) for pattern in named)
    package = re.escape(path.parts[0].removesuffix(".py"))
    return bool(re.search(rf"^\s*(from {package}\b|import .*\b{package}\b)", source, re.MULTILINE))


def _bare_stub(solution: Path, name: str) -> str:
    """The signature of each public function, class and method."""
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    nodes = [node for node in read_source(solution)[1].body if isinstance(node, kinds)]
    bases = {ast.unparse(base) for node in nodes for base in getattr(node, "bases", ())}
    public = dict.fromkeys(node.name for node in nodes if node.name[0] != "_" or node.name in bases)
    config = AssignmentConfig(2, name, tuple(Exercise(definition, 1) for definition in public))
    return StubWriter(solution, f"{name}.py", config, is_bare=True).stub(is_main=True)


def _listed(reasons: dict[str, str]) -> str:
    return "".join(f"\n  {test}: {reason}" for test, reason in reasons.items())
