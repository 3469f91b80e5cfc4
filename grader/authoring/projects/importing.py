"""Add a project to a course once its solution has proved it, and say what came of that."""

import ast
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath

from grader.authoring.drafting import drafting
from grader.authoring.projects.project import Project
from grader.authoring.projects.trial import Choices, Draft, Refused, Trial, listed, try_suite
from grader.errors import UserError
from grader.grading.requirements import MissingLibraries, always_imported, require_installed
from grader.model.course import Course
from grader.model.work import MAX_SOURCE_BYTES
from grader.source.import_graph import files_reached

# A handout, or the assignment's own folder, has files of these names at its top.
_RESERVED = ("check.py", "checks", "conftest.py", "grader", "given", "support")
_MOST_NAMES_SHOWN = 12


def import_project(
    course_folder: Path | None, name: str, read: Callable[[Course], Project], choices: Choices
) -> list[str]:
    """Add an assignment to a course, and return what to tell the instructor.

    `read` makes the project. It is told of the course, which may lie inside the project's folder.
    """
    with drafting(course_folder, name) as (course, root):
        project = read(Course(root))
        if problems := list(_problems_before_running(project, name)):
            raise UserError("\n  ".join(["nothing was imported, since:", *problems]))
        project.write(course, name)
        draft = Draft(course, name, project, choices)
        try:
            trial = try_suite(draft)
        except Refused:
            raise
        except UserError as error:
            raise UserError(_in_own_terms(str(error), draft), "Nothing was imported.") from None
    return _report(draft, trial, Course(root).exercises / name / "assignment.yaml")


def _problems_before_running(project: Project, name: str) -> Iterator[str]:
    """Yield all that can be seen to be wrong by reading, so that it can be mended in one go."""
    files = project.given | project.hidden | project.tests | project.solution
    conftests = (file for file in project.hidden if PurePosixPath(file).name == "conftest.py")
    start = [*project.solution, *project.tests, *conftests]
    libraries: set[str] = set()
    for file in files_reached(start, files, project.python_path):
        shown = project.originals.get(file, file)
        is_students = file in project.solution or file in project.given
        if file in project.solution and file.partition("/")[0] in _RESERVED:
            yield f"{shown}: a handout needs that name for itself. Rename it."
        if not file.endswith(".py"):
            continue
        if is_students and len(files[file]) > MAX_SOURCE_BYTES:
            yield f"{shown}: it is over the limit of {MAX_SOURCE_BYTES // 1024} KB for code."
        try:
            libraries |= always_imported(ast.parse(files[file]))
        except SyntaxError as error:
            yield f"{shown}, line {error.lineno}: SyntaxError: {error.msg}"
    own = {part for file in files for part in file.removesuffix(".py").split("/")}
    try:
        require_installed(name, libraries - own)
    except MissingLibraries as missing:
        yield str(missing).replace("\n", ". ")


def _in_own_terms(message: str, draft: Draft) -> str:
    """Put the instructor's own paths in the place of the draft's, which is about to go."""
    course, name, project = draft.course, draft.name, draft.project
    folders = [course.solution_folder(name), course.support(name), course.support(name).parent]
    for folder in (*folders, course.reference):
        for file, original in project.originals.items():
            message = message.replace(str(folder / file), original)
    for folder in folders[:2]:
        message = message.replace(f"{folder}/", "").replace(str(folder), "the tests")
    return message.replace(f"{course.exercises / name}/", "the starter's ")


def _report(draft: Draft, trial: Trial, settings: Path) -> list[str]:
    project, exercises = draft.project, trial.exercises
    count, total = len(exercises), sum(exercise.points for exercise in exercises)
    public = sum(exercise.public for exercise in exercises)
    kind = {0: "hidden test", count: "public test"}.get(public, "test")
    raised = (f"{limit} {value:g}" for limit, value in trial.raised_limits.items())
    practice = [exercise.test for exercise in exercises if not exercise.points]
    secret = [test for test, said in trial.decorators.items() if public and said.is_secret]
    secret += sorted(project.secret) if public else []
    columns = [test for test, said in trial.decorators.items() if said.leaderboard]
    facts = {
        "Students write": _some(project.solution),
        "Public, as they are in the starter": "" if draft.choices.public else _some(project.public),
        "Worth 0, as in your old tool, so only for practice": ", ".join(practice),
        "Not public, because of @visibility, @hide_errors or `hidden`": ", ".join(secret),
        "Never public, as they import a copy of the solution": ", ".join(project.never_public),
        "Run, but their values go to no leaderboard": ", ".join(columns),
        "Passed on every wrong variant of the solution, so look at them": ", ".join(trial.weak),
        "Not proved, as they do not work in that run. They still count, and are watched for"
        " tampering": listed(trial.unprovable),
        "Handed out to students": _some(project.given),
        "If students are to write one of these, import again and name it as theirs": ", ".join(
            _finished_helpers(project)
        ),
        "Kept with the hidden tests": _some(project.hidden),
        "Limits that were raised for the solution": ", ".join(raised),
        "The tests run in": trial.run_in,
        "pytest plugins that the tests need": ", ".join(trial.plugins),
        "Left out, as pytest skips them or expects them to fail": ", ".join(trial.switched_off),
        "Left out, as they cannot be graded": listed(trial.refused),
        "Not carried over as it was": "".join(f"\n  {note}" for note in project.notes),
    }
    return [
        f"Imported {count} {kind}{'' if count == 1 else 's'},"
        f" worth {total:g} point{'' if total == 1 else 's'}. It can be released and graded.",
        f"Proved: {count - len(trial.unprovable)} of {count}. A pass of a proved test is confirmed"
        " in a second run, which the student's code cannot tamper with.",
        *(f"{heading}: {text}".replace(" \n", "\n") for heading, text in facts.items() if text),
        "Tests pass or fail as under pytest, with one exception: if a student's file does not"
        " import, its broken statements are skipped, and the rest can still earn marks.",
        f"Points, and which tests are public, are in {settings}",
        "Feedback can point at a faulty line for any test, but shows a failing input only for a"
        " public one.",
        f"To hand it out: statgrade release {draft.name} --out {draft.name}-handout",
        f"To grade it:    statgrade grade {draft.name} SUBMISSIONS --out graded/{draft.name}",
    ]


def _finished_helpers(project: Project) -> list[str]:
    """Return the code that is handed out whole only because the solution imports it."""
    return [] if project.has_starter else [name for name in project.given if name.endswith(".py")]


def _some(files: Collection[str]) -> str:
    """List files. If there are many, a folder's name stands for those of them that are in it."""
    if len(files) <= _MOST_NAMES_SHOWN:
        return ", ".join(sorted(files))
    tops = sorted({"".join(file.partition("/")[:2]) for file in files})
    counts = {top: sum(file.startswith(top) for file in files) for top in tops if "/" in top}
    return ", ".join(f"{counts[top]} in {top}" if top in counts else top for top in tops)
