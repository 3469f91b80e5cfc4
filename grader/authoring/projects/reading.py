"""Read a project's folder, and find its tests."""

import configparser
import os
import re
import tomllib
from collections.abc import Collection, Iterable
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

from grader.authoring.projects.project import Files
from grader.errors import UserError

MAX_PROJECT_BYTES = 256 * 2**20
MAX_PROJECT_FILES = 10_000

# What tools leave behind. A few hidden files and folders do say how a project is tested.
_CLUTTER = re.compile(
    r"\.(?!github$|cs50\.ya?ml$|pytest\.(ini|toml)$).*|__pycache__|__MACOSX|node_modules"
    r"|site-packages|.*\.(pyc|egg-info)|Thumbs\.db"
)
# What is inside the folder of a virtual environment.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# In the order in which pytest looks for them, each with the section that it reads.
_SETTINGS_FILES = {
    **dict.fromkeys(("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"), "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
_USUAL_NAMES = ("test*.py", "*_test.py", "*_tests.py")
_TEST_FUNCTION = re.compile(rb"^[ \t]*(async +)?def +test", re.MULTILINE)
_TEST_CASE = re.compile(rb"^class +\w+\(.*TestCase\w*\s*[,)]", re.MULTILINE)


def read_project(folder: Path, ignored: Collection[Path] = ()) -> Files:
    """Return a project's files, without caches, version control and virtual environments."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder.resolve()):
        folders[:] = [name for name in folders if _is_of_project(Path(parent, name), ignored)]
        found += [Path(parent, name) for name in names if not _CLUTTER.fullmatch(name)]
        if len(found) > MAX_PROJECT_FILES:
            problem = f"it has more than {MAX_PROJECT_FILES:,} files"
            raise UserError(problem, "Name the folder of one assignment.", folder)
    files = sorted(filter(Path.is_file, found))
    if sum(file.stat().st_size for file in files) > MAX_PROJECT_BYTES:
        problem = f"its files pass the limit of {MAX_PROJECT_BYTES >> 20} MB"
        raise UserError(problem, "Move out what the tests do not need.", folder)
    return {file.relative_to(folder.resolve()).as_posix(): file.read_bytes() for file in files}


def _is_of_project(folder: Path, ignored: Collection[Path]) -> bool:
    is_environment = any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)
    return not (is_environment or folder in ignored or _CLUTTER.fullmatch(folder.name))


def files_under(paths: Iterable[str], files: Files) -> list[str]:
    """Return the files that lie in these folders."""
    folders = [PurePosixPath(path) for path in paths]
    return [name for folder in folders for name in files if folder in PurePosixPath(name).parents]


def pytest_settings(files: Files) -> tuple[str | None, dict[str, Any]]:
    """Return the file from which pytest would take the project's settings, and those settings."""
    for name in (name for name in _SETTINGS_FILES if name in files):
        try:
            settings = _section(name, files[name].decode("utf-8-sig"))
        except (ValueError, configparser.Error) as error:
            raise UserError(f"it cannot be read: {error}", "Mend it.", Path(name)) from None
        if settings:
            return name, settings
    return None, {}


def _section(name: str, text: str) -> dict[str, Any]:
    section = _SETTINGS_FILES[name]
    if name.endswith(".toml"):
        table = tomllib.loads(text)
        for key in section.split("."):
            table = table.get(key, {})
        return dict(table.get("ini_options", table))
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return dict(parser[section]) if section in parser else {}


def words_of(setting: str | list[str]) -> list[str]:
    """Return the items of one of pytest's settings that holds several."""
    return setting.split() if isinstance(setting, str) else setting


def test_files_among(names: Iterable[str], files: Files, settings: dict[str, Any]) -> list[str]:
    """Return those of these files in which pytest or unittest would find a test."""
    patterns = words_of(settings.get("python_files", []))

    def holds_tests(name: str) -> bool:
        path, content = PurePosixPath(name), files[name]
        if path.suffix != ".py" or path.name == "conftest.py":
            return False
        if any(map(path.match, patterns)):
            return True
        is_named = any(fnmatch(path.name, pattern) for pattern in _USUAL_NAMES)
        is_case = _TEST_CASE.search(content)
        # A class may inherit all of its tests, and a file of another name may be run by unittest.
        return sum(map(bool, [is_named, is_case, _TEST_FUNCTION.search(content)])) >= 2

    return list(filter(holds_tests, names))
