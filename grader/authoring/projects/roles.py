"""Decide which of a project's other files students get, and which only the tests do.

A mistake one way gives a secret out, and a mistake the other way only shows in the trial. So a file
is handed out only if the starter has it, or if the code that students write uses it.
"""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.authoring.projects.project import Files, Project
from grader.grading.check_file import CONFTEST
from grader.source.import_graph import files_reached

# For people to read. Each student's run gets its own copy of the project, so these are left out
# unless some code names them.
_DOCUMENT = re.compile(
    r"\.(pdf|docx?|pptx?|tex|md|rst|html|ipynb|gif|png|jpe?g|svg|mp4|zip|tar|gz|lock)$", re.I
)
_CLASS = re.compile(rb"^class ", re.MULTILINE)
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(\.\w+)?", re.IGNORECASE)


def assign_roles(project: Project, others: Files, in_starter: Files) -> None:
    """Fill in the project's `given` and `hidden` files.

    `others` are the solved project's files that are neither the student's nor tests. `in_starter`
    are the same of the starter's folder, if there is one.
    """
    # Where both have a file, students get the starter's: the other may have answers in it.
    available = others | in_starter
    for_students = used_by_students(project, available)
    given = [name for name in available if name in for_students or _LICENCE.fullmatch(name)]
    project.given = {name: available[name] for name in given} | in_starter

    conftests = [name for name in others if PurePosixPath(name).name == CONFTEST]
    everything = available | others | project.solution | project.tests
    for_tests = used_by([*project.tests, *conftests], everything, project)
    for name in others:
        if name in for_students:
            is_kept = name in for_tests and _can_be_copied(name, others, project)
        elif name in for_tests:
            is_kept = name.endswith(".py") or others[name] != in_starter.get(name)
        else:
            is_unneeded = name in project.given or _DOCUMENT.search(name)
            is_kept = not (is_unneeded or _is_copy(name, project))
        if is_kept or name == project.pytest_settings:
            project.hidden[name] = others[name]


def used_by_students(project: Project, files: Files) -> set[str]:
    """Return the files that the solution or the starter uses, as a student's work will."""
    versions = project.solution, project.starter
    return set().union(*(used_by(own, files | own, project) for own in versions))


def used_by(start: Iterable[str], files: Files, project: Project) -> set[str]:
    """Return the files that these import, and the data that any of those names."""
    code = files_reached(start, files, project.python_path)
    text = "\n".join(files[name].decode(errors="replace") for name in code if name.endswith(".py"))
    data = (name for name in files if not name.endswith(".py") and _is_named_in(name, text))
    return {*code, *data}


def _is_named_in(file: str, source: str) -> bool:
    """Tell whether a text in some code names a file of data, or a whole folder that holds it."""
    # Naming one file of a folder does not name the others, which may be expected answers.
    other_file = r"(?!/[\w./-]+\.\w+[\"'])"
    parts = (part for part in PurePosixPath(file).parts if part in source)
    return any(re.search(rf"[\"'/]{re.escape(part)}{other_file}[\"'/]", source) for part in parts)


def _can_be_copied(name: str, others: Files, project: Project) -> bool:
    """Tell whether the tests can have their own copy of a module that students use too.

    The student's code cannot then change how it judges. Two copies of a class would be two
    classes, so a module that has any is shared, as is one inside a package.
    """
    return name.endswith(".py") and all(
        file in others and "/" not in file and not _CLASS.search(others[file])
        for file in files_reached([name], others | project.solution, project.python_path)
    )


def _is_copy(name: str, project: Project) -> bool:
    """Tell whether a file looks like another version of one that students write."""
    path = PurePosixPath(name)
    own = {PurePosixPath(file).stem for file in project.solution} - {"__init__"}
    without_suffix = re.sub(r"[-_ ]?(sol(ution|ved)?s?|answers?|key|ref(erence)?)", "", path.stem)
    return path.suffix == ".py" and (path.stem in own or without_suffix in {*own, ""})
