"""The versions of Python and of the packages on which an assignment's marks depend."""

import platform
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata

from grader.model.course import Assignment, Course
from grader.model.released import read_released

PYTHON = "python"
_ALWAYS = ("numpy", "pandas", "pytest")


def versions_for(modules: Iterable[str]) -> dict[str, str]:
    """Return the versions of Python, the core packages and these modules, by distribution.

    A module that is not installed here is left out.
    """
    packages = {module.partition(".")[0] for module in modules} - {*_ALWAYS}
    names = {*_ALWAYS, *(name for package in packages for name in providers_of(package))}
    return {name: installed_version(name) for name in (PYTHON, *sorted(names))}


def providers_of(package: str) -> list[str]:
    """Return the installed distributions from which a package can be imported."""
    return _providers().get(package, [])


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()  # it reads the list of every installed file


def installed_version(name: str) -> str:
    """Return a distribution's version, or "" if it is not installed.

    Python's is given without its patch number.
    """
    if name == PYTHON:
        return ".".join(platform.python_version_tuple()[:2])
    try:
        return metadata.version(name).partition("+")[0]
    except metadata.PackageNotFoundError:
        return ""


def differences(pinned: dict[str, str]) -> Iterator[tuple[str, str, str]]:
    """The (name, pinned version, version here) of each that is not as pinned."""
    for name, version in pinned.items():
        if (own := installed_version(name)) != version:
            yield name.replace(PYTHON, "Python"), version, own or "none"


def release_notice(course: Course, assignment: Assignment) -> str:
    """Return a warning if this machine lacks the versions that the handout pins, or else ""."""
    pinned = read_released(course.released(assignment.name)).versions
    found = ", ".join(f"{name} {own}, not {wanted}" for name, wanted, own in differences(pinned))
    return found and (
        f"This was graded with other versions than the handout pins: {found}. Work that passed at "
        "home may have lost marks. Install the handout's requirements.txt, and grade again."
    )
