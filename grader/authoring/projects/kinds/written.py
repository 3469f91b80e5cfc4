"""The pytest file that stands for tests of another kind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WrittenTests:
    """A self-contained pytest file, written from a project's tests of another kind."""

    origins: tuple[str, ...]
    """The project's files that it was made from. They are not for pytest, nor for students.

    Only those in `needed` may be put beside the pytest file. The others hold every test, hidden
    or not.
    """
    path: str
    """Where the pytest file goes, relative to the project. No file of the project is there."""
    source: str
    points: dict[str, float]
    """By function name, where the tool gives points."""
    subjects: tuple[str, ...]
    """The Python files that these tests exercise."""
    notes: tuple[str, ...]
    """What is not carried over as it was, for the instructor."""
    needed: tuple[str, ...] = ()
    """Those of `origins` that the tests read or run."""
    secret: tuple[str, ...] = ()
    """The test functions that their tool hides from students, and so are never public."""
