"""Add another tool's assignment to a course, as a source notebook that has been proved."""

from collections.abc import Sequence
from pathlib import Path

from grader.authoring.drafting import drafting
from grader.authoring.notebooks.foreign import Foreign
from grader.authoring.notebooks.proving import Proof, prove
from grader.authoring.notebooks.reading import Reader, read_any, read_notebooks
from grader.authoring.notebooks.settling import settle
from grader.collecting.choose import listed
from grader.errors import UserError
from grader.files import write_files
from grader.model.course import Course


def import_notebook(
    course_folder: Path | None,
    name: str,
    notebooks: Path | Sequence[Path],
    read: Reader = read_any,
    starters: Sequence[Path] = (),
) -> list[str]:
    """Import solved notebooks, or folders of them, and return what to tell the instructor.

    Raises UserError with all the problems that were found, and then leaves the course as it was.
    """
    files = _notebooks_in([notebooks] if isinstance(notebooks, Path) else notebooks)
    foreign = read_notebooks(files, _notebooks_in(starters), read)
    _require_no_problems(foreign)
    with drafting(course_folder, name) as (draft, root):
        write_files(draft.exercises / name / "given", foreign.given)
        write_files(draft.support(name), foreign.private)
        settle(foreign, draft, name)
        _require_no_problems(foreign)
        proof = prove(foreign, draft, name)
        _require_no_problems(foreign)
    release = f"To hand it out:  statgrade release {name} --out {name}-handout"
    return [
        *_report(foreign, proof),
        f"From now on, edit {Course(root).source(name)}",
        f"After each edit: statgrade stubs {name}",
        *([] if foreign.settings.get("needs_starter") else [release]),
        f"To grade it:     statgrade grade {name} SUBMISSIONS --out graded/{name}",
    ]


def _notebooks_in(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not (found := sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]):
            raise UserError("there is no notebook in this folder", "", path)
        files += found
    return files


def _require_no_problems(foreign: Foreign) -> None:
    if problems := list(dict.fromkeys(foreign.problems)):
        count = "1 problem stops" if len(problems) == 1 else f"{len(problems)} problems stop"
        raise UserError("\n  ".join([f"{count} the import:", *problems]), "Nothing was imported.")


def _report(foreign: Foreign, proof: Proof) -> list[str]:
    questions, settings = foreign.questions, foreign.settings
    count = "1 question" if len(questions) == 1 else f"{len(questions)} questions"
    total = sum(question.points for question in questions)
    lines = [f"Imported {count}, worth {total:g} point{'' if total == 1 else 's'}."]
    if proof.tests:
        lines.append(
            f"Proved tests: {proof.proved} of {proof.tests}. A second run, out of the students'"
            " reach, confirms each pass of a proved test."
        )
    limits = settings.get("limits", {})
    short_facts = {
        "For a person to mark": [question.label for question in questions if question.is_written],
        "For practice, worth 0": [question.label for question in questions if not question.points],
        "The starter holds the solution of": [
            question.label for question in questions if question.shows_solution
        ],
        "Limits that were raised for the solution": [f"{key} {limits[key]}" for key in limits],
        "Handed out to students": _by_folder(foreign.given),
        "Kept with the hidden tests": _by_folder(foreign.private),
    }
    lines += [f"{fact}: {', '.join(items)}" for fact, items in short_facts.items() if items]
    if foreign.left_behind:
        lines.append(
            f"Left behind, as the notebook does not use them: {listed(foreign.left_behind)}"
        )
    long_facts = {
        "These cells fail in the solution, and are passed over": proof.failing_cells,
        "Passed on every wrong variant of the solution, so look at them": proof.weak_tests,
        "Not carried over as it was": list(dict.fromkeys(foreign.losses)),
    }
    lines += ["\n  ".join([f"{fact}:", *items]) for fact, items in long_facts.items() if items]
    if settings.get("needs_starter"):
        lines.append(
            "It can be graded, but not released: no markers say which parts are the solution."
            " To release it, import it with --starter."
        )
    return lines


def _by_folder(files: dict[str, bytes]) -> list[str]:
    """The files' paths, where a folder of many stands for them all."""
    folders: dict[str, list[str]] = {}
    for path in sorted(files):
        folders.setdefault(path.partition("/")[0], []).append(path)
    return [
        f"{top}/ ({len(paths)} files)" if paths[3:] else ", ".join(paths)
        for top, paths in folders.items()
    ]
