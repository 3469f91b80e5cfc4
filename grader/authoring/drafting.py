"""Build an imported assignment apart, and add it to a course only once it has been proved."""

import keyword
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.authoring.scaffold import TAKEN, start_course
from grader.errors import UserError
from grader.files import read_files, write_files
from grader.model.course import Course
from grader.paths import PACKAGE


@contextmanager
def drafting(course_folder: Path | None, name: str) -> Iterator[tuple[Course, Path]]:
    """An empty course to write the assignment in, and the folder of the one that it will join."""
    if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name) or name in TAKEN:
        remedy = "Choose another, of letters, digits and underscores, such as `hw_1`."
        raise UserError(f"`{name}` cannot be an assignment's name, as it names a module", remedy)
    here = [course_folder.resolve()] if course_folder else [Path.cwd(), *Path.cwd().parents]
    root = next((folder for folder in here if _is_course(folder)), here[0])
    target = Course(root)
    # A clone is for pushing, and everybody knows its seed. Only --course can mean it.
    if root.is_relative_to(PACKAGE) or (target.is_bundled and not course_folder):
        raise UserError(
            "this is statgrade's own course, which is public",
            "Import in another folder, or name a private course with --course DIR.",
            root,
        )
    in_reference = (target.solution, target.solution_folder, target.hidden_checks, target.support)
    for taken in (target.exercises / name, *(place(name) for place in in_reference)):
        if taken.exists():
            remedy = (
                f"To import it again, first delete the files and folders named after `{name}` under"
                " exercises/ and reference/. Or choose another name."
            )
            raise UserError("this exists already", remedy, taken)
    with tempfile.TemporaryDirectory(prefix="statgrade-") as folder:
        draft = start_course(Path(folder))
        yield draft, root
        for own in (
            draft.exercises / "course.yaml",
            draft.reference / "seed.yaml",
            draft.root / ".gitignore",
        ):
            own.unlink()
        if not _is_course(root):
            start_course(root)
        write_files(root, read_files(draft.root))


def _is_course(folder: Path) -> bool:
    return (folder / "exercises" / "course.yaml").is_file() and (folder / "reference").is_dir()
