"""Make an assignment from an existing pytest or unittest file, which is kept as it is."""

import ast
import math
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
import yaml

from grader.authoring.drafting import drafting
from grader.authoring.stubs import StubWriter
from grader.errors import UserError
from grader.files import read_files, write_files
from grader.grading.cases import ANY_TEST, Case
from grader.grading.check_file import CONFTEST, CheckFile
from grader.grading.course_code import functions_in, read_source
from grader.grading.isolated.rehearsing import Fault
from grader.grading.reference import Reference
from grader.model.config import AssignmentConfig, Exercise, Limits
from grader.model.course import Assignment, Course
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.session import Session

# These would measure the grader's process, not the student's, and so pass any work.
_MEASURING = {
    *("tracemalloc", "settrace", "setprofile", "getsizeof", "getrefcount", "weakref"),
    *("setrecursionlimit", "cProfile", "getrusage", "psutil", "get_objects", "active_count"),
}
_READING_SOURCE = {"getsource", "getsourcelines", "ast", "__file__", "dis"}
_GENEROUS = {"seconds": 30, "memory_mb": 2048, "disk_mb": 256, "answer_mb": 64}
# A student's call may take this many times as long as the solution's slowest.
_TIME_ROOM = 5


@dataclass(frozen=True)
class Sources:
    solution: Path
    tests: Path
    starter: Path | None = None
    support: tuple[Path, ...] = ()


class Refused(UserError):
    """Some tests cannot be run across the boundary, or fail on the solution."""

    def __init__(self, reasons: dict[str, str], tests: Path) -> None:
        self.reasons = reasons
        super().__init__(
            "nothing was imported, since these tests cannot be graded:" + _listed(reasons),
            "Change them, or pass --leave-out-refused to import the others.",
            tests,
        )


@dataclass
class _Trial:
    """What came of taking the solution through the tests."""

    # By test, in the file's order.
    points: dict[str, float] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    switched_off: list[str] = field(default_factory=list)
    slowest: float = 0


def import_pytest(
    course_folder: Path | None, name: str, sources: Sources, *, public: bool, leave_out: bool
) -> list[str]:
    """Returns what to tell the instructor."""
    with drafting(course_folder, name) as (draft, root):
        given, private = _write_files(draft, name, sources)
        limits: dict[str, Any] = {}
        trial = _try(draft, name, limits, sources.tests)
        if exceeded := set(re.findall(r"limits: \{(\w+)", " ".join(trial.refused.values()))):
            limits = {limit: _GENEROUS[limit] for limit in sorted(exceeded)}
            trial = _try(draft, name, limits, sources.tests)
        limits.pop("seconds", None)
        if (seconds := math.ceil(_TIME_ROOM * trial.slowest)) > Limits().seconds:
            limits["seconds"] = seconds
        if (trial.refused and not leave_out) or not trial.points:
            raise Refused(
                trial.refused or {"(none)": "the file has no test that runs"}, sources.tests
            )
        left_out = [*trial.refused, *trial.switched_off]
        _write_settings(draft, name, _exercises(trial.points, public), limits, left_out)
    settings = root / "exercises" / name / "assignment.yaml"
    total, kind = sum(trial.points.values()), "public" if public else "hidden"
    facts = {
        "Handed out to students": ", ".join(given),
        "Kept with the hidden tests": ", ".join(private),
        "Raised, as the solution needs": ", ".join(f"{key} {it}" for key, it in limits.items()),
        "Left out, as pytest skips them or expects them to fail": ", ".join(trial.switched_off),
        "Left out, as they cannot be graded": _listed(trial.refused),
    }
    return [
        f"Imported {len(trial.points)} {kind} test{'s' * (len(trial.points) != 1)},"
        f" worth {total:g} points.",
        *(f"{heading}: {text}" for heading, text in facts.items() if text),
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
            texts += [given[file].decode(errors="replace")] * file.endswith(".py")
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
    files: dict[str, bytes] = {}
    for path in (*filter(Path.is_file, [homes[0] / CONFTEST]), *map(Path.resolve, sources.support)):
        home = next((home for home in homes if home in path.parents), path.parent)
        own = {path.relative_to(home).as_posix(): path.read_bytes()} if path.is_file() else {}
        files |= own or read_files(path, home)
    return files


def _is_used(file: str, source: str) -> bool:
    path = Path(file)
    if path.suffix != ".py":
        return any(re.search(rf"[\"'/]{re.escape(part)}[\"'/]", source) for part in path.parts)
    package = re.escape(path.parts[0].removesuffix(".py"))
    return bool(re.search(rf"^\s*(from {package}\b|import .*\b{package}\b)", source, re.MULTILINE))


def _bare_stub(solution: Path, name: str) -> str:
    """The signature of each public function, class and method."""
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    nodes = [node for node in read_source(solution)[1].body if isinstance(node, kinds)]
    bases = {ast.unparse(base) for node in nodes for base in getattr(node, "bases", ())}
    public = dict.fromkeys(node.name for node in nodes if node.name[0] != "_" or node.name in bases)
    config = AssignmentConfig(2, name, tuple(Exercise(each, 1) for each in public))
    return StubWriter(solution, f"{name}.py", config, is_bare=True).stub(is_main=True)


def _try(draft: Course, name: str, limits: dict[str, Any], original: Path) -> _Trial:
    _write_settings(draft, name, [{"name": "any", "points": 1, "test": ANY_TEST}], limits, [])
    assignment = draft.assignment(name)
    with (
        closing(launcher_for(make_policy(draft, assignment, "optional"))) as launcher,
        Reference(draft, assignment, launcher) as reference,
    ):
        try:
            suite, rehearser = reference.try_out(reference.hidden_file, draft.seed)
        except UserError as error:
            text = str(error).replace(str(draft.hidden_checks(name)), str(original))
            raise UserError(text.replace(str(draft.solution(name)), "the solution")) from None
        file, cases = reference.hidden_file, suite.rehearsal.cases
        if (
            not any(path.partition(".")[0] == name for path in file.imports.values())
            and name not in file.words
        ):
            raise UserError(
                f"it never imports `{name}`", "NAME is the module that the tests import.", original
            )
        refused = {fault.test: _reason(fault, file) for fault in rehearser.faults}
        refused |= _measuring(file, cases)
        # A second run, as a student's would be, shows what passes only by luck.
        with Session(launcher, assignment.config, reference.code(reference.sources)) as session:
            sound = [case for case in cases if case.test not in refused]
            unsteady = [
                case for case in sound if suite.run(case, session, rehearser.budget()).error
            ]
            items = {id.rpartition("[")[0]: item for id, item in suite.items.items()}
            suite.close()
    refused |= {case.test: "passed on the solution once, and then failed" for case in unsteady}
    counts = Counter(case.test for case in cases if case.test not in refused)
    points = {test: _points(items.get(test), count) for test, count in counts.items()}
    off = [
        test for test in dict.fromkeys(rehearser.switched_off) if test not in (*points, *refused)
    ]
    return _Trial(points, refused, off, suite.rehearsal.slowest)


def _reason(fault: Fault, file: CheckFile) -> str:
    line = fault.place.partition(", ")[2]
    reason = fault.reason.replace("the reference", "the solution") + (
        f" (at {line})" if line else ""
    )
    if _words_of(fault.test, file) & _READING_SOURCE:
        reason += ". A test cannot read the student's source: use `forbid_names` instead"
    return reason


def _measuring(file: CheckFile, cases: list[Case]) -> dict[str, str]:
    found = {case.test: _words_of(case.test, file) & _MEASURING for case in cases}
    reason = "uses `{}`, which cannot see into the student's process"
    return {test: reason.format(min(words)) for test, words in found.items() if words}


def _words_of(test: str, file: CheckFile) -> set[str]:
    """The names in a test, and in the functions and imports of the file that it names."""
    functions = {
        name: node for tree in reversed(file.trees) for name, node in functions_in(tree).items()
    }
    words: set[str] = set()
    wanted = [
        test.replace("::", "."),
        *(name for name in functions if re.search("set_?up", name, re.I)),
    ]
    for name in wanted:
        nodes = ast.walk(functions[name]) if name in functions else ()
        words |= {
            getattr(node, key)
            for node in nodes
            for key in ("id", "attr", "arg")
            if hasattr(node, key)
        }
        wanted += [
            each for each in functions if each not in wanted and each.rpartition(".")[2] in words
        ]
    return words.union(*(file.imports.get(word, "").split(".") for word in words))


def _points(item: pytest.Function | None, cases: int) -> float:
    """One for each case, unless gradescope-utils' `@weight` says otherwise."""
    weight = getattr(item and item.function, "__weight__", None)
    return weight if isinstance(weight, int | float) and weight > 0 else cases


def _exercises(points: dict[str, float], public: bool) -> list[dict[str, Any]]:
    """Each is named as its test, with the class in front where two would be alike."""
    short = Counter(test.rpartition("::")[2] for test in points)
    return [
        {
            "name": own if short[own := test.rpartition("::")[2]] == 1 else test.replace("::", "_"),
            "points": worth,
            "public": public,
            "test": test,
        }
        for test, worth in points.items()
    ]


def _write_settings(
    draft: Course,
    name: str,
    exercises: list[dict[str, Any]],
    limits: dict[str, Any],
    left_out: list[str],
) -> None:
    settings = {
        "format": 2,
        "title": name,
        "limits": limits,
        "exercises": exercises,
        "left_out": left_out,
    }
    text = yaml.safe_dump(
        {key: it for key, it in settings.items() if it}, sort_keys=False, allow_unicode=True
    )
    (draft.exercises / name / "assignment.yaml").write_text(text, encoding="utf-8")


def _listed(reasons: dict[str, str]) -> str:
    return "".join(f"\n  {test}: {reason}" for test, reason in reasons.items())
