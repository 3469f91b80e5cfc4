"""Turn tests that are not for pytest or unittest into ordinary pytest files."""

from collections.abc import Collection, Mapping

from grader.authoring.projects.kinds.written import WrittenTests

__all__ = ["WrittenTests", "written_tests"]


def written_tests(
    files: Mapping[str, bytes], student: Collection[str], chosen: Collection[str] | None
) -> list[WrittenTests]:
    """Return a pytest file for each of the project's tests that pytest cannot run as they are."""
    return []
