"""Make a Project from the folder of a solved one, as `statgrade import project` does."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from grader.authoring.projects import reading
from grader.authoring.projects.kinds import WrittenTests, student_files_of_ok, written_tests
from grader.authoring.projects.project import Files, Project
from grader.authoring.projects.roles import assign_roles, used_by
from grader.authoring.projects.starters import starter_for
from grader.errors import UserError
from grader.grading.check_file import CONFTEST
from grader.model.course import Course
from grader.source.import_graph import files_of_module, files_reached, place_on_path
from grader.source.imports import imports_in, modules_named_by

# An autograder often keeps its answers here, and copies a student's files to its top folder.
_SOLUTION_FOLDERS = ("solution", "solutions")
_IN_TESTS = re.compile(r"(^|/)tests?/")


@dataclass(frozen=True)
class Folders:
    """What the instructor named. Paths in `student` and `tests` are relative to `solved`."""

    solved: Path
    student: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    starter: Path | None = None


def project_in(folders: Folders, name: str, course: Course) -> Project:
    """Read a solved project, and give each file its role. `course` is the one that it will join."""
    is_course = (course.exercises / "course.yaml").is_file()
    ignored = [course.root, course.exercises, course.reference] if is_course else []
    starter_folder = [folders.starter.resolve()] if folders.starter else []
    files = reading.read_project(folders.solved, [*ignored, *starter_folder])
    starter = reading.read_project(folders.starter, ignored) if folders.starter else {}
    on_disk = _answers_from_solution_folder(files, {*map(_normal, folders.student), *starter})
    files |= {file: files[kept_as] for file, kept_as in on_disk.items()}
    _require_present([*folders.student, *folders.tests], files, folders.solved)
    settings_file, settings = reading.pytest_settings(files)

    chosen = _chosen_tests(folders.tests, files, settings)
    named = _named_student_files(folders.student, files, settings)
    student = named or _changed_files(files, starter, settings) or student_files_of_ok(files)
    written = written_tests(files, student, chosen if folders.tests else None)
    origins = {origin for tests in written for origin in tests.origins}
    is_explicit = set(map(_normal, folders.tests)).__contains__
    tests = {
        file: files[file]
        for file in chosen
        if file not in {*origins, *student}
        and (is_explicit(file) or reading.test_files_among([file], files, settings))
    }
    tests |= {made.path: made.source.encode() for made in written}
    _require_tests(tests, folders)
    declared = map(_normal, reading.words_of(settings.get("pythonpath", [])))
    python_path = _python_path(files | tests, [*tests, *student], student, declared)
    student = student or _tested_files(files, tests, written, python_path)
    student = _main_first(student, name, folders)

    project = Project({file: files[file] for file in student}, {}, tests)
    project.python_path, project.pytest_settings = python_path, settings_file
    for file in student:
        solved = folders.solved / on_disk.get(file, file)
        project.starter[file] = (
            starter[file] if file in starter else starter_for(solved, name, project)
        )
    for made in written:
        project.add_written_tests(made)
    made_from = {file: (file,) for file in tests} | {made.path: made.origins for made in written}
    project.public = {
        file for file in tests if _has_starter_all_of(made_from[file], project, files, starter)
    }
    taken = {*student, *tests, *on_disk}
    others = {file: content for file, content in files.items() if file not in taken}
    # Such a file holds all of its tests, and a public one must not bring it into the handout.
    for replaced in origins - {file for made in written for file in made.needed}:
        others.pop(replaced, None)
    in_starter = {file: content for file, content in starter.items() if file not in taken}
    assign_roles(project, others, in_starter)
    project.leave_gradescope_folders()
    project.statement, project.has_starter = _statement(starter), bool(starter)
    return project


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _answers_from_solution_folder(files: Files, named: set[str]) -> dict[str, str]:
    """Return where each answer is kept, if the project has them only in a folder of solutions.

    That shows in a file that is `named`, or imported, at a path where the project lacks it.
    """
    kept = {}
    for name in files:
        folder, _, rest = name.partition("/")
        if folder in _SOLUTION_FOLDERS and rest.endswith(".py") and rest not in files:
            kept[rest] = name
    kept.pop("__init__.py", None)
    outside = (name for name in files if name not in kept.values())
    wanted = named.union(files_reached(outside, files | dict.fromkeys(kept, b"")) if kept else ())
    return {} if wanted.isdisjoint(kept) else kept


def _require_present(paths: Iterable[str], files: Files, folder: Path) -> None:
    missing = [
        f"`{path}`"
        for path in paths
        if not (_normal(path) in files or reading.files_under([_normal(path)], files))
    ]
    if missing:
        remedy = "Give each path as it is from that folder."
        raise UserError(f"it has no {', and no '.join(missing)}", remedy, folder)


def _chosen_tests(paths: tuple[str, ...], files: Files, settings: dict[str, Any]) -> list[str]:
    """Return the files that are named, or that lie in a named folder; or else all that may be."""
    named = list(map(_normal, paths))
    usual = [_normal(path) for path in reading.words_of(settings.get("testpaths", []))]
    found = [name for name in named or usual if name in files]
    found += reading.files_under(named or usual, files)
    return list(dict.fromkeys(found or files))


def _named_student_files(
    paths: tuple[str, ...], files: Files, settings: dict[str, Any]
) -> list[str]:
    """Return the files that are named, and the Python code in each folder that is."""
    named = list(map(_normal, paths))
    in_folders = _code_among(reading.files_under(named, files), files, settings)
    return list(dict.fromkeys([*(name for name in named if name in files), *in_folders]))


def _changed_files(files: Files, starter: Files, settings: dict[str, Any]) -> list[str]:
    """Return the Python code that differs from the starter's, with new files that it imports."""
    # A helper of the tests may differ too, by holding the hidden cases.
    copies = _solved_copies(files)
    outside = (name for name in files if not (name in copies or _IN_TESTS.search(name)))
    in_both = (name for name in _code_among(outside, files, settings) if name in starter)
    changed = [name for name in in_both if not _is_same(files[name], starter[name])]
    folders = {place_on_path(name, files)[0] for name in changed}
    added = (name for name in files_reached(changed, files, folders) if name not in starter)
    return [*changed, *added]


def _code_among(names: Iterable[str], files: Files, settings: dict[str, Any]) -> list[str]:
    """Return the Python files that are not tests."""
    code = sorted(name for name in names if name.endswith(".py"))
    tests = reading.test_files_among(code, files, settings)
    return [name for name in code if name not in tests and PurePosixPath(name).name != CONFTEST]


def _is_same(content: bytes, other: bytes | None) -> bool:
    """Compare by lines, since git may have changed their endings in one of the folders."""
    return other is not None and content.rstrip().splitlines() == other.rstrip().splitlines()


def _python_path(
    files: Files, importers: list[str], student: list[str], declared: Iterable[str]
) -> tuple[str, ...]:
    """Return the folders from which the project's modules are imported, such as `src`.

    At home, that may be the work of `pip install -e .`, or of a line in the tests.
    """
    homes = {place_on_path(name, files)[0] for name in student or files if name.endswith(".py")}
    parents = {str(parent) for name in student for parent in PurePosixPath(name).parents}
    candidates = sorted(homes | parents, key=lambda folder: (folder != "src", len(folder), folder))
    found = [*declared]
    for module in dict.fromkeys(_absolute_imports(importers, files)):
        if not any(any(files_of_module(module, folder, files)) for folder in ("", *found)):
            holders = (
                folder
                for folder in candidates
                if set(files_of_module(module, folder, files)) & set(student or files)
            )
            found.append(next(holders, ""))
    return tuple(dict.fromkeys(folder for folder in found if folder not in ("", ".")))


def _absolute_imports(names: list[str], files: Files) -> Iterator[str]:
    conftests = [name for name in files if PurePosixPath(name).name == CONFTEST]
    for name in (name for name in (*names, *conftests) if name.endswith(".py")):
        for node in imports_in(files[name].decode("utf-8-sig", "replace")):
            yield from modules_named_by(node)


def _tested_files(
    files: Files, tests: Files, written: list[WrittenTests], python_path: tuple[str, ...]
) -> list[str]:
    """Return all the code that the tests reach and that is not their own.

    To hand out a stub of a helper is a nuisance, but to hand out an answer would be a leak.
    """
    subjects = [subject for made in written for subject in made.subjects]
    own = [name for name in tests if name not in {made.path for made in written}]
    conftests = [name for name in files if PurePosixPath(name).name == CONFTEST]
    everything = files | tests
    # What the tests hold their answers against must never be the students' to write.
    of_tests = {*tests, *conftests, *filter(_IN_TESTS.search, files), *_solved_copies(files)}
    only_of_tests = {name: text if name in of_tests else b"" for name, text in everything.items()}
    for name in own:
        named = _modules_quoted_in(name, files)
        subjects += [file for file in named if file not in of_tests]
        imported = files_reached([name, *named, *conftests], only_of_tests, python_path)
        tops = {"".join(file.partition("/")[:2]) for file in imported if file not in of_tests}
        if len(tops) > 1:
            raise UserError(
                f"it uses {', '.join(sorted(tops))}, of which any may be its own helper",
                "Say what students write with --student, or give --starter.",
                name,
            )
    copies = dict.fromkeys(_solved_copies(files), b"")
    reached = files_reached([*subjects, *own, *conftests], everything | copies, python_path)
    return [name for name in reached if name in subjects or name not in of_tests]


def _modules_quoted_in(tests: str, files: Files) -> list[str]:
    """Return the Python files that tests name in a text, to run them or to import them by name."""
    quoted = " ".join(re.findall(r"""["']([^"'\n]*)["']""", files[tests].decode(errors="replace")))
    words = set(re.findall(r"[\w./-]+", quoted))
    folders = ("", posixpath.dirname(tests))
    paths = {_normal(posixpath.join(folder, word)) for word in words for folder in folders}
    paths |= {f"{word.replace('.', '/')}.py" for word in words if "." in word}
    return [name for name in files if name in paths and name.endswith(".py")]


def _solved_copies(files: Files) -> list[str]:
    """Return the files in a folder of solutions that the project has in their own place too."""
    places = (name.partition("/") for name in files)
    return [
        f"{top}/{rest}" for top, _, rest in places if top in _SOLUTION_FOLDERS and rest in files
    ]


def _main_first(student: list[str], name: str, folders: Folders) -> list[str]:
    if not any(file.endswith(".py") for file in student):
        remedy = "Name the Python files that students write with --student."
        raise UserError("no file here seems to be the students' work", remedy, folders.solved)

    def rank(file: str) -> tuple[bool, bool, bool]:
        path = PurePosixPath(file)
        return path.suffix != ".py", path.stem == "__init__", path.stem != name

    return sorted(student, key=rank)


def _require_tests(tests: Files, folders: Folders) -> None:
    if unknown := [f"`{name}`" for name in tests if not name.endswith(".py")]:
        problem = f"{', '.join(unknown)} is no kind of test that can be imported"
    elif not tests:
        problem = "no tests were found here"
    else:
        return
    remedy = (
        "Name them with --tests: files of pytest, unittest, doctests or check50, an"
        " autograding.json, or a script that reports by its exit code."
    )
    raise UserError(problem, remedy, folders.solved)


def _has_starter_all_of(
    tests: Collection[str], project: Project, files: Files, starter: Files
) -> bool:
    """Tell whether students have some tests already. A helper or its data may hold hidden cases."""
    folders = (folder for name in tests for folder in PurePosixPath(name).parents)
    conftests = [str(folder / CONFTEST) for folder in folders if str(folder / CONFTEST) in files]
    unsolved = files | dict.fromkeys(project.solution, b"")
    used = used_by([*tests, *conftests], unsolved, project) - project.solution.keys()
    return all(_is_same(files[name], starter.get(name)) for name in (*tests, *used))


def _statement(starter: Files) -> str:
    """Return the starter's README. The solved project's may be a report of the answers."""
    readmes = (content for name, content in starter.items() if name.lower() == "readme.md")
    return next(readmes, b"").decode("utf-8-sig", "replace")
