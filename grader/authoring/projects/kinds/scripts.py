"""Write one test for a course's own script, which reports by its exit code or by what it prints."""

import ast
import re
import time
from collections.abc import Mapping
from pathlib import PurePosixPath

from grader.authoring.projects.kinds.commands import command_for, interpreter_of
from grader.authoring.projects.kinds.expected_prints import (
    PrintingCode,
    decorator_source,
    objection_to,
    refusal,
    text_of,
)
from grader.authoring.projects.kinds.printed_values import PrintedValues
from grader.authoring.projects.kinds.project import Project, is_named_like_tests
from grader.authoring.projects.kinds.recording import SURROUNDINGS, Piece, record
from grader.authoring.projects.kinds.reporting_style import OwnCode
from grader.authoring.projects.kinds.writing import (
    file_source,
    function_source,
    helper_source,
    name_for_test,
)
from grader.authoring.projects.kinds.written import WrittenTests
from grader.authoring.projects.kinds.wrong_work import wrong_projects

# Wrong work is taken to be endless after this, and three times the solution's time.
_SPARE_SECONDS = 5


def script_tests(project: Project, path: str) -> WrittenTests:
    """Return the test for a Python script."""
    tree, code = project.tree(path), PrintingCode(project, path)
    own = OwnCode([tree, *map(project.tree, code.helpers)])
    script = _Script(project, path, code.subjects, ["printing"])
    body = [f"_run_script({path!r}, {list(code.subjects)!r})"]
    values = code.printed_values("__main__", tree)
    trial = _Trial(script, script.source(body, decorator_source(0, code, "__main__")), values)
    needed = (path, *code.helpers)
    if trial.failure:
        return script.written([refusal(f"it fails on the solution: {trial.failure}")], needed)
    is_printing = own.shows_a_verdict(tree)
    if (own.can_fail(tree) or not is_printing) and trial.reports_by_exit_code():
        return script.written(body, needed)
    reason = objection_to(trial.first, trial.second, values)
    if reason or not trial.first:
        reason = f"it exits with 0 on wrong work too, and {reason or 'prints nothing'}"
        return script.written([refusal(reason)], needed)
    if not (is_printing or trial.prints_otherwise_on_wrong_work):
        return script.written([refusal("it prints the same whatever the work gives")], needed)
    note = f"{path} only prints its verdict, so it must print what it does on the solution"
    decorator = decorator_source({"": text_of(trial.first)}, code, "__main__")
    return script.written(body, needed, decorator, note)


def shell_script_tests(project: Project, path: str) -> WrittenTests:
    """Return the test for a shell script."""
    command = command_for(project, f"{interpreter_of(project, path)} {path!r}")
    used = command.files | project.named_in(project.text(path)) | {path}
    subjects = project.subjects_among(project.imported_from(used))
    is_hidden = {file: is_named_like_tests(file) or not file.endswith(".py") for file in used}
    needed = tuple(sorted(file for file in used - project.student if is_hidden[file]))
    script = _Script(project, path, subjects, ["commands"])
    draft = _Script(project, path, subjects, ["commands", "printing"], script.new_path)
    trial = _Trial(script, draft.source([f"print({command.call})"], "_prints(0)"), {})
    if not (trial.failure or trial.reports_by_exit_code()):
        return script.written([refusal("it exits with 0 on wrong work too")], needed)
    if trial.failure:
        return script.written([refusal(f"it fails on the solution: {trial.failure}")], needed)
    return script.written([f"require_files({list(needed)!r})", command.call], needed)


class _Script:
    """A script, and the file that is written for it."""

    def __init__(
        self,
        project: Project,
        path: str,
        subjects: tuple[str, ...],
        helpers: list[str],
        new_path: str = "",
    ) -> None:
        self.project = project
        self.subjects = subjects
        self._path = PurePosixPath(path)
        self._helpers = helpers
        stem = self._path.stem.removeprefix("test_")
        self.new_path = new_path or project.free_path(f"{stem}_script")

    def source(self, body: list[str], decorator: str = "") -> str:
        """Return the text of a file whose one test has this body."""
        name = name_for_test(self._path.stem, ())
        test = function_source(name, f"The script {self._path.name} passes", body)
        helpers = map(helper_source, self._helpers)
        return file_source([*helpers, f"@{decorator}\n{test}" if decorator else test])

    def written(
        self, body: list[str], needed: tuple[str, ...], decorator: str = "", note: str = ""
    ) -> WrittenTests:
        """Return the finished file."""
        source, notes = self.source(body, decorator), (note,) if note else ()
        return WrittenTests(needed, self.new_path, source, {}, self.subjects, notes, needed)


class _Trial:
    """What a script does on the solution, twice, and on wrong work."""

    def __init__(self, script: _Script, draft: str, values: Mapping[str, PrintedValues]) -> None:
        self._script, self._draft, self._values = script, draft, values
        started = time.monotonic()
        runs = [record(script.project.files, script.new_path, draft, at) for at in SURROUNDINGS]
        self._seconds = _SPARE_SECONDS + 3 * (time.monotonic() - started) / len(runs)
        self.failure = next((run.report or "it ends" for run in runs if not run.printed), "")
        self.first, self.second = (run.printed.get(0, {}).get("", []) for run in runs)
        self.prints_otherwise_on_wrong_work = False

    def reports_by_exit_code(self) -> bool:
        """Tell whether wrong work makes it fail, and never changes only what it prints."""
        script, has_failed = self._script, False
        for files in wrong_projects(script.project, script.subjects):
            run = record(files, script.new_path, self._draft, seconds=self._seconds)
            if not run.printed:
                has_failed = True
            elif self._says_otherwise(run.printed[0][""]):
                self.prints_otherwise_on_wrong_work = True
                return False
        return has_failed

    def _says_otherwise(self, pieces: list[Piece]) -> bool:
        """Tell whether other lines print than on the solution, or print other words."""
        if {piece[:2] for piece in pieces} != {piece[:2] for piece in self.first}:
            return True
        return self._words(self.first) == self._words(self.second) != self._words(pieces)

    def _words(self, pieces: list[Piece]) -> str:
        """Return what was printed, without the work's own values, and without times."""
        left_out = {
            (module, line)
            for module, line in {piece[:2] for piece in pieces}
            if (values := self._values.get(module))
            and (values.shows_work(line) or values.shows_unspecified(line))
        }
        text = text_of([piece for piece in pieces if piece[:2] not in left_out])
        return re.sub(r"\d+\.\d+", "", text)


def is_script(tree: ast.Module) -> bool:
    """Tell whether running a file does more than define names."""
    for statement in tree.body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            if not ast.unparse(statement).startswith("sys.path."):
                return True
        elif isinstance(statement, ast.If | ast.Try):
            if is_script(ast.Module([*statement.body, *statement.orelse], [])):
                return True
        elif isinstance(statement, ast.Assert | ast.Raise | ast.For | ast.While | ast.With):
            return True
    return False
